"""The Graph: a flat list of nodes that name their parents, and a list of edges."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.graph.drawable import Drawable
from graphkin.graph.elements import Edge, Node


@dataclass(frozen=True, repr=False)
class Graph(Drawable):
    """A hierarchical, labelled multigraph. Treat it and its attributes as read-only.

    A parent is listed before its children, and the children of an ordered composite are listed in their order.
    """

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    name: str = ""
    attributes: dict[str, Any] = field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    directed: bool = True
    path: str | None = field(default=None, compare=False)
    """The file that this graph was read from."""

    def __post_init__(self) -> None:
        seen: set[str] = set()
        for node in self.nodes:
            if node.id in seen:
                raise InvalidGraphError(f"two nodes have the id {node.id!r}")
            if node.parent is not None and node.parent not in seen:
                raise InvalidGraphError(f"node {node.id!r} is not listed after its parent {node.parent!r}")
            if not 0.0 <= node.weight <= 1.0:
                raise InvalidGraphError(f"node {node.id!r} has weight {node.weight}, outside [0, 1]")
            seen.add(node.id)
        for edge in self.edges:
            if edge.source not in seen or edge.target not in seen:
                unknown = edge.target if edge.source in seen else edge.source
                raise InvalidGraphError(f"edge {edge.source!r} -> {edge.target!r} names the unknown node {unknown!r}")
            if not 0.0 <= edge.weight <= 1.0:
                raise InvalidGraphError(
                    f"edge {edge.source!r} -> {edge.target!r} has weight {edge.weight}, outside [0, 1]"
                )

    def __repr__(self) -> str:
        return f"<Graph {self.name!r}: {len(self.nodes)} nodes, {len(self.edges)} edges>"

    @staticmethod
    def from_dict(document: dict[str, Any]) -> "Graph":
        """Build a graph from one machine in the native format. A node with `uses` stays a leaf.

        >>> Graph.from_dict({"name": "Lamp", "nodes": [{"id": "on"}], "edges": [{"source": "on", "target": "on"}]})
        <Graph 'Lamp': 1 nodes, 1 edges>
        """
        from graphkin.graph.document import parse_document

        return parse_document(document).graph

    def to_dict(self) -> dict[str, Any]:
        """This graph in the native format, ready to be written as JSON or YAML. `from_dict` reads it back."""
        from graphkin.graph.document import to_document

        return to_document(self)

    @cached_property
    def by_id(self) -> dict[str, Node]:
        """Every node, by its id."""
        return {node.id: node for node in self.nodes}

    @cached_property
    def children(self) -> dict[str | None, list[Node]]:
        """The children of each composite, by its id; the top-level nodes are under None. Leaves have no entry."""
        children: dict[str | None, list[Node]] = {None: []}
        for node in self.nodes:
            children.setdefault(node.parent, []).append(node)
        return children

    @cached_property
    def derived(self) -> dict[Any, Any]:
        """Where other layers keep what they work out from this graph. It is not pickled."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def ancestors(self, node_id: str) -> Iterable[Node]:
        """The composites around a node, from its parent outwards."""
        node = self.by_id[node_id]
        while node.parent is not None:
            node = self.by_id[node.parent]
            yield node
