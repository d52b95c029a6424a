"""From the arguments of a call to a searcher that is ready for it."""

from typing import Any

import numpy as np

from graphkin.errors import OptionError
from graphkin.library.filters import Where, chosen, goal_of, threshold
from graphkin.library.jobs import Queries
from graphkin.library.search import Searcher
from graphkin.library.shelf import Shelf
from graphkin.library.sweep import Sweep
from graphkin.library.vectors import load_vectors
from graphkin.measures import Options
from graphkin.measures.comparison import PLAIN_TYPES

_MOST_KEPT = 4


class Searchers:
    """The searchers of one shelf. The latest few are kept, so that a run of queries prepares only once."""

    def __init__(self, shelf: Shelf, stored: list[str]) -> None:
        self._shelf, self._stored = shelf, stored
        self._all = np.arange(len(shelf))
        self._kept: dict[Any, Searcher] = {}

    def searcher(self, keywords: dict[str, Any]) -> Searcher:
        """The searcher for these measure options."""
        types = tuple(map(type, keywords.values()))
        key = (*keywords.items(), types) if PLAIN_TYPES.issuperset(types) else None
        searcher = self._kept.get(key)
        if searcher is None:
            options = Options.from_keywords(keywords)
            load_vectors(self._stored, options.recipe.labels)
            searcher = Searcher(self._shelf, options)
            if key is not None:
                self._kept = dict([*self._kept.items(), (key, searcher)][-_MOST_KEPT:])
        return searcher

    def graphs(self, where: Where) -> np.ndarray:
        """The positions of the graphs that pass a filter."""
        return self._all if where is None else chosen(self._shelf, where)

    def queries(
        self, k: int | None, similarity: float | None, distance: float | None, where: Where, keywords: dict[str, Any]
    ) -> Queries:
        """The job that answers queries."""
        searcher = self.searcher(keywords)
        return Queries(searcher, goal_of(k, threshold(similarity, distance, searcher.options)), self.graphs(where))

    @staticmethod
    def required(similarity: float | None, distance: float | None, sweep: Sweep) -> float:
        """The threshold of a call that must have one."""
        least = threshold(similarity, distance, sweep.searcher.options)
        if least is None:
            raise OptionError("give min_similarity or max_distance; `matrix` scores all pairs")
        return least
