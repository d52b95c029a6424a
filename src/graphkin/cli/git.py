"""What git passes to a diff driver and to a difftool."""

import os
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from graphkin.errors import ReadError
from graphkin.formats import read
from graphkin.graph import Graph
from graphkin.report.phrases import from_to
from graphkin.report.text import Paint, markdown_block, printable

_LINE_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def is_absent(path: str) -> bool:
    """Whether a path is git's stand-in for the missing side of an added or deleted file."""
    return path in ("/dev/null", os.devnull)


def _called_by_git() -> bool:
    return "GIT_DIFF_PATH_COUNTER" in os.environ


def difftool_title() -> str | None:
    """The path in the repository of the file whose temporary copies `git difftool` is showing."""
    return os.environ.get("BASE") if _called_by_git() else None


class Side(NamedTuple):
    """A version of a file: its path in the repository, and the file that holds it for now."""

    name: str
    file: str

    def content(self) -> bytes:
        return b"" if is_absent(self.file) else Path(self.file).read_bytes()


class DriverCall(NamedTuple):
    """One file that git wants compared. An unmerged file has no sides."""

    title: str
    sides: list[Side]

    def graphs(self, format: str | None) -> list[Graph]:
        """The old and the new graph."""
        if not self.sides:
            raise ReadError("the file is unmerged")
        return [
            Graph() if is_absent(side.file) else read(side.name, format=format, expand=False, data=side.content())
            for side in self.sides
        ]

    def text_diff(self, cause: str, markdown: bool, paint: Paint) -> Iterator[str]:
        """The changed lines, under a heading that says why there is no structural diff."""
        heading = printable(f"{self.title}: shown as text ({cause})")
        old, new = [side.content().decode(errors="replace").splitlines() for side in self.sides] or ([], [])
        lines = [printable(line.expandtabs()) for line in unified_diff(old, new, lineterm="")][2:]
        if markdown:
            yield from markdown_block([heading, *lines], "diff")
        else:
            yield paint(heading, "bold")
            yield from (paint(line, _LINE_STYLES[line[0]]) if line[0] in _LINE_STYLES else line for line in lines)


def driver_call(arguments: Sequence[str]) -> DriverCall | None:
    """The call, if the arguments are those that git gives to an external diff command.

    They are the path, then file, hash and mode of each side, then for a renamed file its new path and a message.
    For an unmerged file there is only the path.
    """
    if len(arguments) == 1 and _called_by_git():
        return DriverCall(arguments[0], [])
    if len(arguments) not in (7, 8, 9) or not all(mode == "." or mode.isdigit() for mode in arguments[3:7:3]):
        return None
    old, new = Side(arguments[0], arguments[1]), Side(arguments[7 if arguments[7:] else 0], arguments[4])
    title = old.name if old.name == new.name else from_to(old.name, new.name)
    status = " (added)" if is_absent(old.file) else " (deleted)" if is_absent(new.file) else ""
    return DriverCall(title + status, [old, new])
