"""Matching the graphs that left a folder with those that came, without comparing every two."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import takewhile
from operator import eq, itemgetter
from typing import NamedTuple

from graphkin.diffing.gains import literal_content
from graphkin.diffing.graphs import diff_graphs
from graphkin.diffing.result import Diff
from graphkin.graph import Graph
from graphkin.measures import Options

RENAMED = 0.5
"""The share of their labels, or else of their similarity, that two graphs must have in common to be one renamed."""
_LEAST_OVERLAP = 0.2
_SHORTLIST = 50
_TRIES = 3


def renamed(gone: dict[str, Graph], come: dict[str, Graph], options: Options) -> list[tuple[str, str, Diff]]:
    """The old name, new name and diff of each graph that was renamed. The most alike are matched first."""
    found: list[tuple[str, str, Diff]] = []
    tries, taken = dict.fromkeys(gone, _TRIES), set()
    for likeness, old, new in sorted(_likely_pairs(gone, come), key=itemgetter(0), reverse=True):
        if tries[old] and new not in taken:
            tries[old] -= 1
            result = diff_graphs(gone[old], come[new], options)
            if max(likeness.overlap, result.similarity) >= RENAMED and (result.pairs or not result):
                found.append((old, new, result))
                tries[old] = 0
                taken.add(new)
    return found


class _Likeness(NamedTuple):
    """Orders the candidates for a renaming."""

    overlap: float  # the share of labels and edges in common
    same_content: bool  # attributes and all, though perhaps joined in another way
    same_ending: int  # how many parts at the end of the two paths agree


class _Traits:
    """What a graph is known by, without its structure."""

    def __init__(self, name: str, graph: Graph) -> None:
        names = {node.id: node.label or node.kind for node in graph.nodes}
        edges = [(edge.label, *sorted((names[edge.source], names[edge.target]))) for edge in graph.edges]
        self.path = name.split("/")[::-1]
        self.counts: Counter[Hashable] = Counter([*names.values(), *edges] or [""])
        self.content = frozenset(
            Counter([*map(literal_content, graph.nodes), *map(literal_content, graph.edges)]).items()
        )

    @property
    def clues(self) -> list[Hashable]:
        return [("file", self.path[0]), ("content", self.content), *self.counts]

    def likeness(self, other: "_Traits") -> _Likeness:
        overlap = 2 * (self.counts & other.counts).total() / (self.counts.total() + other.counts.total())
        ending = sum(takewhile(bool, map(eq, self.path, other.path)))
        return _Likeness(overlap, self.content == other.content, ending)


def _likely_pairs(gone: dict[str, Graph], come: dict[str, Graph]) -> Iterator[tuple[_Likeness, str, str]]:
    """Each graph that is gone, with the new ones that have its rarest clues."""
    traits = {name: _Traits(name, graph) for name, graph in come.items()} if gone else {}
    holders: dict[Hashable, list[str]] = {}
    for name in traits:
        for clue in traits[name].clues:
            holders.setdefault(clue, []).append(name)
    for turn, (old, graph) in enumerate(gone.items()):
        ours, shortlist = _Traits(old, graph), dict[str, None]()
        for names in sorted((holders[clue] for clue in ours.clues if clue in holders), key=len):
            if len(shortlist) < _SHORTLIST:  # many copies of one graph must not all ask for the same few
                shortlist |= {names[(turn + step) % len(names)]: None for step in range(min(len(names), _SHORTLIST))}
        for new in shortlist:
            if (likeness := ours.likeness(traits[new])).overlap >= _LEAST_OVERLAP:
                yield likeness, old, new
