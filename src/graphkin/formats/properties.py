"""Graphs whose nodes and edges carry free key-value data, as in GraphML, GXL and networkx."""

import re
from typing import Any

from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.document import as_text
from graphkin.graph.limits import check_size

_COUNTER = re.compile(r"(?:n|v|node)?_?\d+(?:::n\d+)*")
_LABEL_KEYS = ("label", "name", "Label")


class PropertyGraph:
    """Collects nodes and edges in any order; `graph` ends it. It keeps the dicts that it is given, of JSON values.

    The keys `label` (or else `name`), `kind`, `initial` and `ordered` mean what they do in the native format, and
    the others are attributes. A node without a label takes its id, unless that is only a counter such as `n3`.
    """

    def __init__(self, directed: bool = True) -> None:
        self.directed = directed
        self.nodes: dict[str, Node] = {}
        self._edges: list[Edge] = []
        self._other_way: list[Edge] = []
        """Edges that are directed in an undirected graph, or the reverse."""

    def node(self, id: str, data: dict[str, Any], parent: str | None = None) -> None:
        if id in self.nodes:
            raise InvalidGraphError(f"duplicate id {id!r}")
        label = _pop_label(data)
        if label is None:
            label = "" if _COUNTER.fullmatch(id) else id
        kind, ordered, initial = _pop(data, "kind", ""), _pop(data, "ordered", False), _pop(data, "initial", False)
        self.nodes[id] = Node(id, label, kind, data, 1.0, parent, ordered, initial)

    def edge(self, source: str, target: str, data: dict[str, Any], directed: bool | None = None) -> None:
        """Add an edge. `directed` overrides the graph's own setting."""
        edge = Edge(source, target, _pop_label(data) or "", _pop(data, "kind", ""), data)
        (self._edges if directed in (None, self.directed) else self._other_way).append(edge)

    def graph(self, data: dict[str, Any] | None = None, name: str = "") -> Graph:
        """The graph, with `data` as its attributes. Among directed edges, an undirected one becomes one each way."""
        data = data or {}
        one_way, two_way = (self._edges, self._other_way) if self.directed else (self._other_way, self._edges)
        directed = bool(one_way) or (self.directed and not two_way)
        edges = one_way + two_way
        if directed:
            edges += [replace(e, source=e.target, target=e.source) for e in two_way if e.source != e.target]
        check_size(len(self.nodes), len(edges))
        return Graph(self._parents_first(), tuple(edges), _pop(data, "name", name), data, {}, directed)

    def _parents_first(self) -> tuple[Node, ...]:
        children: dict[str | None, list[Node]] = {}
        for node in self.nodes.values():
            children.setdefault(node.parent, []).append(node)
        level, depth = children.pop(None, []), 1
        nodes = list(level)
        while children and (level := [child for node in level for child in children.pop(node.id, ())]):
            nodes += level
            depth += 1
            check_size(depth=depth)
        for parent, (child, *_) in children.items():
            raise InvalidGraphError(f"the parent {parent!r} of node {child.id!r} is unknown or lies inside it")
        return tuple(nodes)


def _pop_label(data: dict[str, Any]) -> str | None:
    for key in _LABEL_KEYS:
        if key in data and isinstance(data[key], str | int | float):
            return as_text(data.pop(key))
    return None


def _pop(data: dict[str, Any], key: str, default: Any) -> Any:
    """Take a value out if it has the type of the default. Otherwise it means something else, and stays."""
    return data.pop(key) if key in data and type(data[key]) is type(default) else default
