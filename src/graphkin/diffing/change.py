"""One difference between two graphs, as data and as a sentence."""

from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from graphkin.graph import Edge, Node

Verb = Literal["added", "removed", "renamed", "modified", "moved", "reordered"]
Subject = Literal["node", "edge", "graph"]
TREE = "tree"
"""The attribute that names a behaviour tree on its root, so that it passes to whichever node becomes the root."""


@dataclass(frozen=True, slots=True)
class Change:
    """One thing that a reviewer should know. `str(change)` says it in one line.

    | change    | `old` and `new`                                            |
    |-----------|------------------------------------------------------------|
    | renamed   | the labels                                                 |
    | modified  | the values of `attribute`; None where there is none        |
    | moved     | the paths of the parents; empty for the top level          |
    | reordered | the places among the siblings, counted from 1              |
    """

    change: Verb
    what: Subject
    path: str
    """Where it is: `Outer/Inner` for a node, `source -> target [label]` for an edge, empty for the graph."""
    a: str | int | None = None
    """The node's id in the first graph, or the edge's index in its `edges`. None for what was added."""
    b: str | int | None = None
    """The same in the second graph. None for what was removed."""
    attribute: str | None = None
    """What was modified: the name of an attribute or, if `builtin`, of a part of the model.

    A move has `initial` or `tree` here if the node gained or lost that mark on the way, and a renaming has `kind` if
    the node is named by its kind, which therefore changed too.
    """
    builtin: bool = False
    """Whether `attribute` is label, kind, weight, ordered, initial, source, target, directed or ranges."""
    old: Any = None
    new: Any = None
    missing: Literal["old", "new"] | None = None
    """The side that lacks the attribute altogether, which is not the same as holding null."""
    nodes: tuple[Node, ...] = ()
    """The subtree that was added or removed, its root first; or the nodes of the second graph that are put in place."""
    edges: tuple[Edge, ...] = ()
    """The edges inside that subtree; or the edge that was added, removed or given another end."""
    position: int | None = None
    """The index that an added, moved or reordered node takes among the children of an ordered composite."""
    priorities: tuple[tuple[int, int | None], ...] = ()
    """Rival edges that this one renumbers without reordering: each one's index in the first graph, and new priority."""

    @property
    def size(self) -> int:
        """The number of nodes that were added or removed."""
        return len(self.nodes) if self.change in ("added", "removed") else 0

    @property
    def detail(self) -> str:
        """The sentence without its verb, subject and path. May be empty."""
        renumbered = f"renumbers {_count(len(self.priorities), 'rival')}" if self.priorities else ""
        return "; ".join(filter(None, (self._values(), renumbered)))

    def _values(self) -> str:
        if self.change in ("added", "removed"):
            return self._content()
        if self.change == "moved":
            return f"from {self.old or 'the top level'}{self._mark()}"
        values = f"{_literal(self.old, self.missing == 'old')} -> {_literal(self.new, self.missing == 'new')}"
        if self.change == "reordered":
            return f"place {values}"
        return values if self.change == "renamed" else f"{self.attribute}: {values}"

    def _mark(self) -> str:
        node = self.nodes[0]
        if self.attribute == TREE:
            return f", now the root of {node.attributes[TREE]}" if TREE in node.attributes else ", no longer a root"
        return f", {'now' if node.initial else 'no longer'} initial" if self.attribute else ""

    def _content(self) -> str:
        if self.what == "graph":
            return f"{_count(self.size, 'node')}, {_count(len(self.edges), 'edge')}"
        if self.what == "node" and (self.size > 1 or self.edges):
            return _count(self.size, "node") + (f", {_count(len(self.edges), 'edge')}" if self.edges else "")
        element = self.nodes[0] if self.what == "node" else self.edges[0]
        parts = [f"{name}={_literal(value)}" for name, value in element.attributes.items()]
        return ", ".join([element.kind, *parts] if element.kind not in ("", element.label) else parts)

    def __str__(self) -> str:
        subject = " ".join(filter(None, (self.change, self.what, self.path)))
        detail = self.detail
        return " ".join((f"{subject}: {detail}" if detail else subject).splitlines())

    def to_dict(self) -> dict[str, Any]:
        """The change as JSON values, with only the keys that apply to it."""
        result: dict[str, Any] = {"change": self.change, "what": self.what, "path": self.path, "a": self.a, "b": self.b}
        if self.attribute is not None:
            result["attribute"] = self.attribute
        if self.change not in ("added", "removed"):
            result |= {"old": self.old, "new": self.new}
        elif self.what != "edge":
            result["size"] = self.size
        return result | {"text": str(self)}


def _literal(value: Any, missing: bool = False) -> str:
    return "(none)" if missing else msgspec.json.encode(value, enc_hook=str).decode()


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
