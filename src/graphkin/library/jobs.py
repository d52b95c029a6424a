"""The work that is spread over threads or machines. A job is pickled whole, and then called with one item at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np

from graphkin.graph import Graph
from graphkin.library.executors import Progress
from graphkin.library.search import Searcher
from graphkin.library.standings import Found, Goal


@dataclass(frozen=True)
class Queries:
    """Answers a query."""

    searcher: Searcher
    goal: Goal
    graphs: np.ndarray
    progress: Progress | None = None

    def __call__(self, query: Graph, cancel: Event) -> tuple[list[Found], list[Found]]:
        return self.searcher.search(query, self.goal, self.graphs, cancel, self.progress)


class Partners(Queries):
    """Finds the partners of the graph `graphs[row]`: among the later graphs, or all others if order matters."""

    def __call__(self, row: int, cancel: Event) -> tuple[list[Found], list[Found]]:  # type: ignore[override]
        others = self.graphs[row + 1 :] if self.searcher.measure.symmetric else np.delete(self.graphs, row)
        return self.searcher.search(int(self.graphs[row]), self.goal, others, cancel)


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
