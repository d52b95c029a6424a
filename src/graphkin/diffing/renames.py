"""Matching the graphs that left a folder with those that came, without comparing every two."""

import posixpath
from collections import Counter
from collections.abc import Hashable, Iterator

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
    for overlap, _, old, new in sorted(_likely_pairs(gone, come), key=lambda pair: (-pair[0], -pair[1])):
        if tries[old] and new not in taken:
            tries[old] -= 1
            result = diff_graphs(gone[old], come[new], options)
            if max(overlap, result.similarity) >= RENAMED and (result.pairs or not result):
                found.append((old, new, result))
                tries[old] = 0
                taken.add(new)
    return found


def _likely_pairs(gone: dict[str, Graph], come: dict[str, Graph]) -> Iterator[tuple[float, bool, str, str]]:
    """Each graph that is gone with the new ones that have its rarest traits: their overlap, and if the names agree."""
    traits = {name: _traits(graph) for name, graph in come.items()}
    holders: dict[Hashable, list[str]] = {}
    for name, counts in traits.items():
        for trait in _clues(name, counts):
            holders.setdefault(trait, []).append(name)
    for turn, (old, graph) in enumerate(gone.items()):
        counts, shortlist = _traits(graph), dict[str, None]()
        for names in sorted((holders[clue] for clue in _clues(old, counts) if clue in holders), key=len):
            if len(shortlist) < _SHORTLIST:  # many copies of one graph must not all ask for the same few
                shortlist |= {names[(turn + step) % len(names)]: None for step in range(min(len(names), _SHORTLIST))}
        for new in shortlist:
            overlap = 2 * (counts & traits[new]).total() / (counts.total() + traits[new].total())
            if overlap >= _LEAST_OVERLAP:
                yield overlap, posixpath.basename(old) == posixpath.basename(new), old, new


def _traits(graph: Graph) -> Counter[Hashable]:
    names = {node.id: node.label or node.kind for node in graph.nodes}
    edges = [(edge.label, *sorted((names[edge.source], names[edge.target]))) for edge in graph.edges]
    return Counter([*names.values(), *edges] or [None])


def _clues(name: str, traits: Counter[Hashable]) -> list[Hashable]:
    return [("file", posixpath.basename(name)), frozenset(traits.items()), *traits]
