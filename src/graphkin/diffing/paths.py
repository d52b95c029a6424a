"""How a diff names nodes and edges: by their labels from the top down, never by position in the file."""

from collections import Counter

from graphkin.graph import Edge, Graph, Node


class Paths:
    """The paths in one graph. Only those that are asked for are worked out."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._names: dict[str, str] = {}

    def name(self, node_id: str) -> str:
        """A node's label, or else its kind. Like-named siblings add their count if ordered, and their id if not."""
        if node_id not in self._names:
            parent = self._graph.by_id[node_id].parent
            siblings = self._graph.children[parent]
            ordered = parent is not None and self._graph.by_id[parent].ordered
            totals, seen = Counter(map(_plain_name, siblings)), Counter[str]()
            for sibling in siblings:
                name = _plain_name(sibling)
                seen[name] += 1
                mark = f"[{seen[name]}]" if ordered else f"#{sibling.id}"
                self._names[sibling.id] = name + mark * (totals[name] > 1)
        return self._names[node_id]

    def of_node(self, node_id: str | None) -> str:
        """`Outer/Inner`; empty for the top level."""
        if node_id is None:
            return ""
        outwards = [node_id, *(node.id for node in self._graph.ancestors(node_id))]
        return "/".join(map(self.name, reversed(outwards)))

    def seen_from(self, node_id: str, other: str) -> str:
        """A node's name if it is a sibling of the other, and else its path."""
        siblings = self._graph.by_id[node_id].parent == self._graph.by_id[other].parent
        return self.name(node_id) if siblings else self.of_node(node_id)

    def of_edge(self, edge: Edge) -> str:
        """`Outer/source -> target [label]`."""
        arrow = "->" if self._graph.directed else "--"
        path = f"{self.of_node(edge.source)} {arrow} {self.seen_from(edge.target, edge.source)}"
        return f"{path} [{_one_line(edge.label)}]" if edge.label else path


def _plain_name(node: Node) -> str:
    return _one_line(node.label) or f"({node.kind or 'unnamed'})"


def _one_line(text: str) -> str:
    return " ".join(text.split())
