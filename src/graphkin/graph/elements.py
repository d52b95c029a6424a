"""Nodes and edges. Both are immutable, so graphs may share them."""

from typing import Any

from msgspec import Struct


class Node(Struct, frozen=True, gc=False):
    """A state, task or tree node. An empty label or kind means that it has none."""

    id: str
    label: str = ""
    kind: str = ""
    attributes: dict[str, Any] = {}
    weight: float = 1.0
    parent: str | None = None
    """The id of the composite that holds this node, or None at the top level."""
    ordered: bool = False
    """Whether the order of this node's children means something."""
    initial: bool = False


class Edge(Struct, frozen=True, gc=False):
    """A transition or flow between the nodes with the ids `source` and `target`."""

    source: str
    target: str
    label: str = ""
    kind: str = ""
    attributes: dict[str, Any] = {}
    weight: float = 1.0
