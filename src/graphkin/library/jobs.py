"""The work that is spread over threads or machines. A job is pickled whole, and then called with one item at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np
from msgspec import structs

from graphkin.graph import Graph
from graphkin.library.executors import Progress
from graphkin.library.search import Searcher
from graphkin.library.standings import Found, Goal
from graphkin.measures.measure import Score

Link = tuple[int, int, Score]
"""The positions of two graphs, and their score."""


@dataclass(frozen=True)
class Queries:
    """Answers a query."""

    searcher: Searcher
    goal: Goal
    graphs: np.ndarray
    progress: Progress | None = None

    def __call__(self, query: Graph, cancel: Event) -> tuple[list[Found], list[Found]]:
        return self.searcher.search(query, self.goal, self.graphs, cancel, self.progress)


@dataclass(frozen=True)
class Partners:
    """Finds the partners of a run of `graphs`: among the later ones, or among all others if order matters."""

    searcher: Searcher
    least: float
    graphs: np.ndarray

    def __call__(self, run: slice, cancel: Event) -> tuple[list[Link], list[Link]]:
        queries, symmetric = self.graphs[run], self.searcher.measure.symmetric
        near, band = self.searcher.around(queries, self.graphs[run.start if symmetric else 0 :], self.least)
        answer: tuple[list[Link], list[Link]] = [], []
        others = np.ones(len(band), np.bool_)
        for query, place in zip(queries.tolist(), np.searchsorted(band, queries).tolist(), strict=True):
            others[place] = False
            found = near.search(place, Goal(None, self.least), np.flatnonzero(others), cancel)
            others[place] = not symmetric
            for links, some in zip(answer, found, strict=True):
                links += [_link(query, int(band[other]), score, symmetric) for other, score in some]
        return answer


def _link(first: int, second: int, score: Score, symmetric: bool) -> Link:
    if symmetric and second < first:
        return second, first, structs.replace(score, pairs=sorted((k, i) for i, k in score.pairs))
    return first, second, score


@dataclass(frozen=True)
class Scores:
    """Scores one graph against some others, as float64[3, others]: similarity, upper bound and distance."""

    searcher: Searcher

    def __call__(self, item: tuple[int, Sequence[int]], cancel: Event) -> np.ndarray:
        graph, others = item
        found = sorted(self.searcher.search(graph, Goal(), np.asarray(others, np.int64), cancel)[0])
        rows = [
            (s.similarity, s.upper_bound, 1.0 - s.similarity if s.distance is None else s.distance) for _, s in found
        ]
        return np.array(rows).reshape(-1, 3).T
