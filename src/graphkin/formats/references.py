"""Machines that refer to other machines.

A reader of such a format has `EXTENSIONS`, those of the files where a look-up in a folder may find a machine;
`parse(source) -> Unit`, which depends on no other file; and `link(unit, links) -> Iterable[Graph]`, where `links` is
None if references are to stay leaves.
"""

from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Unit:
    """A parsed file whose references have not been followed."""

    machines: dict[str, list[Any]]
    """What it defines under each name. More than one makes the name ambiguous."""
    content: Any
    """Whatever else the reader needs to link it."""
    format: str = field(default="", init=False)
    path: str = field(default="", init=False)
