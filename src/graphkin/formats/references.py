"""Machines that refer to other machines.

A reader of such a format has `EXTENSIONS`, those of the only files that a reference can lead to;
`parse(source) -> Unit`, which depends on no other file; and `link(unit, links) -> Iterable[Graph]`, where `links` is
None if references are to stay leaves.
"""

from dataclasses import dataclass, field
from typing import Any

from graphkin.errors import InvalidGraphError

MAX_COPIED = 100_000
"""Nodes and edges that references may bring into one graph."""


@dataclass(eq=False)
class Unit:
    """A parsed file whose references have not been followed."""

    machines: dict[str, list[Any]]
    """What it defines under each name. More than one makes the name ambiguous."""
    content: Any
    """Whatever else the reader needs to link it."""
    format: str = field(default="", init=False)
    path: str = field(default="", init=False)


def check_copied(count: int) -> None:
    """Refuse an expansion that has grown past the limit, as a few machines that each use the next twice soon do."""
    if count > MAX_COPIED:
        raise InvalidGraphError(f"references expand to more than the limit of {MAX_COPIED:,} nodes and edges")
