"""A library against itself: its similar pairs, its matrix and its clusters."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from graphkin.library.executors import Job
from graphkin.library.jobs import Partners, Scores
from graphkin.library.results import Cluster, Clusters, Entry, Matrix, Pair, Pairs
from graphkin.library.search import Searcher

_RUNS, _SHORTEST_RUN, _LONGEST_RUN, _SIZE_RATIO = 32, 4, 256, 1.05

CONTENDERS = 32
"""In a larger cluster, only so many members, those with the most similar pairs, may be the most typical."""


class Sweep(NamedTuple):
    """Some graphs of a library, a measure, and a way to run a job on many items."""

    searcher: Searcher
    graphs: np.ndarray
    run: Callable[[Job, Sequence[Any]], list[Any]]

    def pairs(self, least: float) -> Pairs:
        """The pairs whose similarity is at least `least`."""
        entries = {index: Entry(self.searcher.shelf, index) for index in self.graphs.tolist()}
        sizes = self.searcher.sizes(self.graphs)
        order = np.argsort(sizes, kind="stable")
        answers = self.run(Partners(self.searcher, least, self.graphs[order]), list(_runs(sizes[order])))
        known, undecided = (
            [
                Pair(entries[a], entries[b], self.searcher.measure, score)
                for answer in answers
                for a, b, score in answer[side]
            ]
            for side in (0, 1)
        )
        return Pairs(sorted(known, key=_rank), sorted(undecided, key=_rank))

    def matrix(self) -> Matrix:
        """Every score. Under a symmetric measure each pair is compared once."""
        graphs, size, symmetric = self.graphs, len(self.graphs), self.searcher.measure.symmetric
        items = [(index, graphs[row + 1 :] if symmetric else graphs) for row, index in enumerate(graphs.tolist())]
        cells = np.zeros((3, size, size))
        cells[:2] = 1.0
        for row, scores in enumerate(self.run(Scores(self.searcher), items)):
            if symmetric:
                cells[:, row, row + 1 :] = cells[:, row + 1 :, row] = scores
            else:
                cells[:, row] = scores
        return Matrix([Entry(self.searcher.shelf, index) for index in graphs.tolist()], *cells)

    def clusters(self, least: float) -> Clusters:
        """The connected groups of the pairs whose similarity is at least `least`."""
        pairs = self.pairs(least)
        known: dict[int, dict[int, float]] = defaultdict(dict)
        for pair in pairs:
            known[pair.a.index][pair.b.index] = pair.similarity
            if self.searcher.measure.symmetric:
                known[pair.b.index][pair.a.index] = pair.similarity
        groups = _connected([(pair.a.index, pair.b.index) for pair in pairs])
        shelf = self.searcher.shelf
        found = [
            Cluster(tuple(Entry(shelf, index) for index in group), Entry(shelf, typical))
            for group, typical in zip(groups, self._most_typical(groups, known), strict=True)
        ]
        return Clusters(found, pairs)

    def _most_typical(self, groups: list[list[int]], known: dict[int, dict[int, float]]) -> list[int]:
        """Each group's member with the greatest sum of similarities to the others; of several, the first."""
        sums = {index: sum(known[index].values()) for group in groups for index in group}
        contenders = [sorted(group, key=lambda index: -round(sums[index], 9))[:CONTENDERS] for group in groups]
        items = [
            (index, others)
            for group, some in zip(groups, contenders, strict=True)
            for index in some
            if (others := [other for other in group if other != index and other not in known[index]])
        ]
        for (index, _), scores in zip(items, self.run(Scores(self.searcher), items), strict=True):
            sums[index] += float(scores[0].sum())
        return [min(some, key=lambda index: (-round(sums[index], 9), index)) for some in contenders]


def _runs(sizes: np.ndarray) -> Iterator[slice]:
    """Cut rising sizes into runs of about one size. They do not depend on the workers, so neither do the results."""
    start, longest = 0, min(len(sizes) // _RUNS, _LONGEST_RUN)
    while start < len(sizes):
        alike = int(np.searchsorted(sizes, sizes[start] * _SIZE_RATIO, side="right"))
        stop = max(min(alike, start + longest), start + _SHORTEST_RUN)
        yield slice(start, stop)
        start = stop


def _rank(pair: Pair) -> tuple[float, int, int]:
    return -pair.similarity, pair.a.index, pair.b.index


def _connected(links: list[tuple[int, int]]) -> list[list[int]]:
    """The connected components, each sorted, the largest first."""
    groups: dict[int, list[int]] = {}
    for a, b in links:
        smaller, larger = sorted((groups.setdefault(a, [a]), groups.setdefault(b, [b])), key=len)
        if smaller is not larger:
            larger += smaller
            groups.update(dict.fromkeys(smaller, larger))
    distinct = [sorted(group) for member, group in groups.items() if group[0] == member]
    return sorted(distinct, key=lambda group: (-len(group), group[0]))
