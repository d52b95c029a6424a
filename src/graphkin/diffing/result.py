"""What comparing two graphs, or two folders of them, returns."""

from dataclasses import dataclass
from typing import Any, Literal

from graphkin.diffing.change import Change
from graphkin.errors import GraphkinError
from graphkin.graph import Graph
from graphkin.graph.drawable import Drawable


@dataclass(frozen=True, repr=False)
class Diff(Drawable):
    """The changes that turn graph `a` into graph `b`. It is false exactly when the two are equal."""

    changes: list[Change]
    a: Graph
    b: Graph
    pairs: list[tuple[str, str]]
    """The nodes that are in both graphs, as (id in a, id in b). Every other node was added or removed."""
    edge_pairs: list[tuple[int, int]]
    """The edges that are in both, as indices into `a.edges` and `b.edges`. One may have been given another end."""
    similarity: float
    """The mapping's score: under the measure named in the options, or else the share of all facts that it keeps."""
    upper_bound: float
    proven: bool
    """Whether the mapping behind the changes is known to be a best one. The changes are correct either way."""

    def __bool__(self) -> bool:
        return bool(self.changes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.changes))

    def __repr__(self) -> str:
        return f"<Diff of {self.a.name!r} and {self.b.name!r}: {len(self.changes)} changes>"

    def apply(self, a: Graph) -> Graph:
        """Make the changes to `a`, the first graph. The result is equal to the second, and has its ids."""
        from graphkin.diffing.patch import patch

        if a.nodes != self.a.nodes or a.edges != self.a.edges:
            raise GraphkinError(f"these changes apply only to the graph they were found in, {self.a.name!r}")
        return patch(a, self.changes, dict(self.pairs))

    def to_dict(self) -> dict[str, Any]:
        """The diff as JSON values."""
        return {
            "changes": [change.to_dict() for change in self.changes],
            "similarity": self.similarity,
            "upper_bound": self.upper_bound,
            "proven": self.proven,
            "pairs": [list(pair) for pair in self.pairs],
        }


@dataclass(frozen=True)
class FileDiff:
    """A graph that differs between two folders. An added or removed one is compared with an empty graph."""

    status: Literal["added", "removed", "renamed", "modified"]
    old: str | None
    """The file's path inside the first folder, followed by `#name` if it holds several graphs."""
    new: str | None
    diff: Diff

    @property
    def name(self) -> str:
        """The path in the second folder if there is one, else in the first."""
        return self.new or self.old or ""

    @property
    def changes(self) -> list[Change]:
        """One change for a whole added or removed graph; else its renaming, if any, and the changes inside it."""
        if self.status in ("added", "removed"):
            graph = self.diff.b if self.status == "added" else self.diff.a
            return [Change(self.status, "graph", self.name, nodes=graph.nodes, edges=graph.edges)]
        renamed = [Change("renamed", "graph", self.name, old=self.old, new=self.new)] * (self.status == "renamed")
        return renamed + self.diff.changes


@dataclass(frozen=True)
class FolderDiff:
    """The graphs that differ between two folders, in order of path. It is false when there are none."""

    files: list[FileDiff]
    unchanged: int
    """How many graphs are equal, and in the same place, in both folders."""
    unreadable: list[str]
    """The files that differ, but hold a machine that cannot be read. They make the diff true."""

    @property
    def changes(self) -> list[Change]:
        """The changes of all files."""
        return [change for file in self.files for change in file.changes]

    @property
    def proven(self) -> bool:
        """Whether every file's diff is."""
        return all(file.diff.proven for file in self.files)

    def __bool__(self) -> bool:
        return bool(self.files or self.unreadable)

    def __str__(self) -> str:
        return "\n".join(f"{file.name}: {change}" for file in self.files for change in file.changes)

    def to_dict(self) -> dict[str, Any]:
        """The diff as JSON values. Each change names its `file`."""
        return {
            "changes": [change.to_dict() | {"file": file.name} for file in self.files for change in file.changes],
            "files": [
                {"status": file.status, "old": file.old, "new": file.new, "proven": file.diff.proven}
                for file in self.files
            ],
            "unchanged": self.unchanged,
            "unreadable": self.unreadable,
            "proven": self.proven,
        }
