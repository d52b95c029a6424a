"""Which edges of two graphs are the same edge, once their nodes are paired."""

from collections.abc import Callable, Hashable, Iterable, Mapping

from graphkin.diffing.gains import literal_content
from graphkin.diffing.priorities import PRIORITY
from graphkin.graph import Edge, Graph
from graphkin.measures.content import Content

Ends = tuple[str | None, str | None]
Key = Callable[[Edge, Ends, Content], Iterable[Hashable]]
"""The keys of an edge, from itself, its ends as ids of the second graph (None for a removed node), and its class."""


def pair_edges(a: Graph, b: Graph, pairs: dict[str, str]) -> dict[int, int]:
    """Indices into `a.edges` and `b.edges`. Edges that join paired nodes come first, then those given another end."""
    edges = _Unpaired(a, b, pairs)
    edges.pair(lambda edge, ends, content: [(ends, content)])
    edges.pair(lambda edge, ends, content: [(ends, edge.label, edge.kind, _without_priority(content))])
    edges.pair(lambda edge, ends, content: [(ends, edge.label, value) for value in _without_priority(content)])
    edges.pair(lambda edge, ends, content: [(ends, edge.label)])
    edges.pair(lambda edge, ends, content: [(ends, edge.kind, _without_priority(content))])
    edges.pair(lambda edge, ends, content: [ends])
    if a.directed and b.directed:
        edges.pair(lambda edge, ends, content: [(ends[0], edge.label, edge.kind, _without_priority(content))])
        edges.pair_around_nodes()
        edges.pair(lambda edge, ends, content: [(ends[1], content)] if edge.label and ends[1] is not None else [])
    return dict(sorted(edges.partners.items()))


def _without_priority(content: Content) -> tuple[Hashable, ...]:
    return tuple(value for value in content.attributes if value.name != PRIORITY)


class _Unpaired:
    """The edges that have no partner yet, each with its ends and class."""

    def __init__(self, a: Graph, b: Graph, pairs: dict[str, str]) -> None:
        def described(edge: Edge, source: str | None, target: str | None) -> tuple[Edge, Ends, Content]:
            turn = not (a.directed and b.directed) and (source or "") > (target or "")
            return edge, (target, source) if turn else (source, target), literal_content(edge)

        self.pairs = pairs
        self.partners: dict[int, int] = {}
        self.ours = {at: described(e, pairs.get(e.source), pairs.get(e.target)) for at, e in enumerate(a.edges)}
        self.theirs = {at: described(edge, edge.source, edge.target) for at, edge in enumerate(b.edges)}

    def pair(self, keys: Key) -> None:
        """Pair edges that share a key."""
        self._pair_by(*({at: keys(*edge) for at, edge in side.items()} for side in (self.ours, self.theirs)))

    def pair_around_nodes(self) -> None:
        """Pair an edge with the first of two that replace it by way of an added node, or the reverse."""
        pairs, survivors = self.pairs, set(self.pairs.values())
        beyond_removed: dict[str, list[str | None]] = {}
        beyond_added: dict[str, list[str | None]] = {}
        for edge, ends, _ in self.ours.values():
            if ends[0] is None:
                beyond_removed.setdefault(edge.source, []).append(ends[1])
        for edge, ends, _ in self.theirs.values():
            if edge.source not in survivors:
                beyond_added.setdefault(edge.source, []).append(ends[1])
        ours = {
            at: [(ends[0], end, edge.kind) for end in beyond_removed.get(edge.target, [ends[1]])]
            for at, (edge, ends, _) in self.ours.items()
            if edge.source in pairs
        }
        theirs = {
            at: [(ends[0], end, edge.kind) for end in beyond_added.get(edge.target, [ends[1]])]
            for at, (edge, ends, _) in self.theirs.items()
        }
        self._pair_by(ours, theirs)

    def _pair_by(self, ours: Mapping[int, Iterable[Hashable]], theirs: Mapping[int, Iterable[Hashable]]) -> None:
        # In order of content, so that the order of listing decides nothing.
        waiting: dict[Hashable, list[int]] = {}
        for at in sorted(theirs, key=lambda at: self.theirs[at][2])[::-1]:
            for key in theirs[at]:
                waiting.setdefault(key, []).append(at)
        for at in sorted(ours, key=lambda at: self.ours[at][2]):
            for key in ours[at]:
                offers = waiting.get(key)
                while offers and at in self.ours:
                    if self.theirs.pop(other := offers.pop(), None):
                        self.partners[at] = other
                        del self.ours[at]
