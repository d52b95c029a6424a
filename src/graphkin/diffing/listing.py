"""The changes that a mapping implies, said as a person would say them."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from graphkin.diffing.change import TREE, Change
from graphkin.diffing.order import out_of_order
from graphkin.diffing.paths import Paths
from graphkin.diffing.priorities import with_renumbering_folded
from graphkin.graph import Edge, Graph, Node
from graphkin.measures.content import spelling


def list_changes(a: Graph, b: Graph, pairs: dict[str, str], edge_pairs: dict[int, int]) -> list[Change]:
    """The changes to the graph itself, then to nodes, then to edges. Of each, removals come first."""
    listing = _Listing(a, b, pairs)
    return [
        *listing.of_graph(),
        *listing.of_nodes(),
        *with_renumbering_folded(list(listing.of_edges(edge_pairs)), a, b, pairs, edge_pairs),
    ]


def _attribute_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The fields of a Change for each attribute that differs."""
    for name in sorted(old.keys() | new.keys()):
        missing = "old" if name not in old else "new" if name not in new else None
        if missing or spelling(old[name]) != spelling(new[name]):
            yield {"attribute": name, "old": old.get(name), "new": new.get(name), "missing": missing}


def _content_changes(old: Any, new: Any, *builtin: str) -> list[dict[str, Any]]:
    """The same for these parts of the model, and then for the attributes."""
    found = [
        {"attribute": name, "builtin": True, "old": getattr(old, name), "new": getattr(new, name)}
        for name in builtin
        if getattr(old, name) != getattr(new, name)
    ]
    return (
        found + list(_attribute_changes(old.attributes, new.attributes)) if old.attributes or new.attributes else found
    )


def _mark_changed_by_move(old: Node, new: Node) -> str | None:
    """What a node gains or loses only because it has another parent."""
    if old.initial != new.initial:
        return "initial"
    roots = [node for node in (old, new) if node.parent is None]
    return TREE if roots and roots == [node for node in (old, new) if TREE in node.attributes] else None


class _Lonely:
    """The subtrees of one graph that have no partner, by their tops, with the edges inside each."""

    def __init__(self, graph: Graph, paired: Mapping[str, str]) -> None:
        self.tops: dict[str | None, str] = {}
        self.nodes: dict[str, list[Node]] = {}
        self.edges: dict[str, list[Edge]] = {}
        for node in graph.nodes:
            if node.id not in paired:
                top = self.tops[node.id] = self.tops.get(node.parent, node.id)
                self.nodes.setdefault(top, []).append(node)
        for edge in filter(self.holds, graph.edges):
            self.edges.setdefault(self.tops[edge.source], []).append(edge)

    def holds(self, edge: Edge) -> bool:
        return edge.source in self.tops and self.tops[edge.source] == self.tops.get(edge.target)

    def content(self, top: str) -> dict[str, Any]:
        return {"nodes": tuple(self.nodes[top]), "edges": tuple(self.edges.get(top, ()))}


class _Listing:
    def __init__(self, a: Graph, b: Graph, pairs: dict[str, str]) -> None:
        self.a, self.b, self.pairs = a, b, pairs
        self.origins = {y: x for x, y in pairs.items()}
        self.old_paths, self.paths = Paths(a), Paths(b)
        self.removed, self.added = _Lonely(a, pairs), _Lonely(b, self.origins)
        self.moved = {y for x, y in pairs.items() if self._image(a.by_id[x].parent) != b.by_id[y].parent}

    def _image(self, parent: str | None) -> str | bool | None:
        return None if parent is None else self.pairs.get(parent, False)

    def of_graph(self) -> Iterator[Change]:
        a, b = self.a, self.b
        modified = partial(Change, "modified", "graph", "")
        if a.directed != b.directed:
            yield modified(
                attribute="directed", builtin=True, old=a.directed, new=b.directed, edges=b.edges * b.directed
            )
        if spelling(a.ranges) != spelling(b.ranges):
            yield modified(attribute="ranges", builtin=True, old=a.ranges, new=b.ranges)
        yield from (modified(**fields) for fields in _attribute_changes(a.attributes, b.attributes))
        if None in self._handovers:
            yield modified(**self._handover(None))

    def of_nodes(self) -> Iterator[Change]:
        for top in self.removed.nodes:
            yield Change("removed", "node", self.old_paths.of_node(top), a=top, **self.removed.content(top))
        for node in self.b.nodes:
            if node.id in self.origins:
                yield from self._of_pair(self.a.by_id[self.origins[node.id]], node)
            elif node.id in self.added.nodes:
                path, position = self.paths.of_node(node.id), self._position(node)
                yield Change("added", "node", path, b=node.id, position=position, **self.added.content(node.id))

    def _of_pair(self, old: Node, new: Node) -> Iterator[Change]:
        def change(verb: Any, **fields: Any) -> Change:
            return Change(verb, "node", self.paths.of_node(new.id), old.id, new.id, **fields)

        named_by_kind = old.label == old.kind and new.label == new.kind  # as a tree's node is, if it has no name
        if old.label != new.label:
            kind = "kind" if named_by_kind else None
            yield change("renamed", old=old.label, new=new.label, attribute=kind, builtin=named_by_kind)
        mark = _mark_changed_by_move(old, new) if new.id in self.moved else None
        if new.id in self.moved:
            parents = {"old": self.old_paths.of_node(old.parent), "new": self.paths.of_node(new.parent)}
            yield change(
                "moved",
                **parents,
                attribute=mark,
                builtin=mark == "initial",
                nodes=(new,),
                position=self._position(new),
            )
        elif old.id in self._reordered:
            places = {"old": self._old_places[old.id] + 1, "new": self._places[new.id] + 1}
            yield change("reordered", **places, position=self._places[new.id])
        if old.initial != new.initial and new.id not in self.moved and new.parent not in self._handovers:
            yield change("modified", attribute="initial", builtin=True, old=old.initial, new=new.initial, nodes=(new,))
        if new.id in self._handovers:
            yield change("modified", **self._handover(new.id))
        if old.ordered != new.ordered:
            children = tuple(self.b.children.get(new.id, ())) * new.ordered
            yield change(
                "modified", attribute="ordered", builtin=True, old=old.ordered, new=new.ordered, nodes=children
            )
        for fields in _content_changes(old, new, *["kind"] * (not named_by_kind), "weight"):
            if not mark == fields["attribute"] == TREE:
                yield change("modified", **fields)

    @cached_property
    def _handovers(self) -> dict[str | None, list[Node]]:
        """The composites in which one child stopped being initial and another started, with those two."""
        flipped: dict[str | None, list[Node]] = {}
        for x, y in self.pairs.items():
            if self.a.by_id[x].initial != (node := self.b.by_id[y]).initial and y not in self.moved:
                flipped.setdefault(node.parent, []).append(node)
        return {
            parent: sorted(nodes, key=lambda node: node.initial)
            for parent, nodes in flipped.items()
            if len(nodes) == 2 and nodes[0].initial != nodes[1].initial
        }

    def _handover(self, parent: str | None) -> dict[str, Any]:
        nodes = self._handovers[parent]
        old, new = (self.paths.name(node.id) for node in nodes)
        return {"attribute": "initial", "builtin": True, "old": old, "new": new, "nodes": tuple(nodes)}

    @cached_property
    def _reordered(self) -> set[str]:
        a, b = self.a, self.b
        ordered = [(x, y) for x, y in self.pairs.items() if a.by_id[x].ordered and b.by_id[y].ordered]
        return {c for x, y in ordered for c in out_of_order(a.children.get(x, ()), b.children.get(y, ()), self.pairs)}

    @cached_property
    def _places(self) -> dict[str, int]:
        return _places(self.b)

    @cached_property
    def _old_places(self) -> dict[str, int]:
        return _places(self.a)

    def _position(self, node: Node) -> int | None:
        return self._places[node.id] if node.parent is not None and self.b.by_id[node.parent].ordered else None

    def of_edges(self, edge_pairs: dict[int, int]) -> Iterator[Change]:
        for at, edge in enumerate(self.a.edges):
            if at not in edge_pairs and not self.removed.holds(edge):
                yield Change("removed", "edge", self.old_paths.of_edge(edge), a=at, edges=(edge,))
        origins = {second: first for first, second in edge_pairs.items()}
        for at, edge in enumerate(self.b.edges):
            if at in origins:
                old = self.a.edges[origins[at]]
                for fields in self._end_changes(old, edge) + _content_changes(old, edge, "label", "kind", "weight"):
                    yield Change("modified", "edge", self.paths.of_edge(edge), origins[at], at, **fields)
            elif not self.added.holds(edge):
                yield Change("added", "edge", self.paths.of_edge(edge), b=at, edges=(edge,))

    def _end_changes(self, old: Edge, new: Edge) -> list[dict[str, Any]]:
        source, target = self.pairs.get(old.source), self.pairs.get(old.target)
        if (source, target) == (new.source, new.target) or not (self.a.directed and self.b.directed):
            return []
        end, other = ("target", "source") if source == new.source else ("source", "target")
        before = self.old_paths.seen_from(getattr(old, end), getattr(old, other))
        after = self.paths.seen_from(getattr(new, end), getattr(new, other))
        return [{"attribute": end, "builtin": True, "old": before, "new": after, "edges": (new,)}]


def _places(graph: Graph) -> dict[str, int]:
    return {child.id: at for children in graph.children.values() for at, child in enumerate(children)}
