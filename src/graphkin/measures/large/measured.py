"""The weighted and edit measures as large problems."""

from collections.abc import Callable
from functools import partial

import numpy as np

from graphkin.measures.content import Classes, Content
from graphkin.measures.large.problem import Problem
from graphkin.measures.measure import Measure, Task
from graphkin.measures.similarity import Inside
from graphkin.measures.view import NEXT, View

Gains = Callable[[Classes, Classes], np.ndarray]

_MOST_PRICED = 64
"""How many classes that only one graph has are compared with every class of the other, to tighten the ceiling."""


class Measured(Problem):
    """Two views under a measure. Its similarities may break the triangle inequality, so no margins are known."""

    def __init__(self, measure: Measure, a: View, b: View, task: Task, inside: Inside | None) -> None:
        super().__init__(a, b, task.directed, task.pins)
        self._measure = measure
        self._node_gains: Gains = partial(measure.node_gains, inside=inside)
        self.node_worth = self._worths(self.node_classes, measure.node_gains)
        self.edge_worth = self._worths(self.edge_classes, measure.edge_gains)
        kinds = self.edge_classes.kinds.texts
        if measure.options.contains and "" in kinds and NEXT in kinds:  # a query's arrow may pair with a sibling link
            self.edge_kinds = np.where(self.edge_kinds == kinds.index(NEXT), kinds.index(""), self.edge_kinds)

    def _worths(self, classes: Classes, gains: Gains) -> np.ndarray:
        """Equal content has similarity 1, so its gain depends on the weight alone, and grows evenly with it."""
        if self._measure.mode.separate:  # the two graphs share no class
            return np.zeros(len(classes))
        blanks = Classes([Content("", "", (), 0.0), Content("", "", (), 1.0)])
        return np.interp(classes.weights, (0.0, 1.0), gains(blanks, blanks).diagonal())

    def node_gains(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return _table(self._node_gains, self.node_classes, self.a.nodes[rows], self.b.nodes[columns])

    def edge_gains(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return _table(self._measure.edge_gains, self.edge_classes, rows, columns)

    def ceiling(self) -> float:
        if self._measure.mode.separate:
            return np.inf
        total = self._most(self._node_gains, self.node_classes, self.node_worth, self.a.nodes, self.b.nodes)
        first, second = self.a.edges[:, 2], self.b.edges[:, 2]
        for kind in np.intersect1d(self.edge_kinds[first], self.edge_kinds[second]).tolist():
            rows, columns = first[self.edge_kinds[first] == kind], second[self.edge_kinds[second] == kind]
            total += self._most(self._measure.edge_gains, self.edge_classes, self.edge_worth, rows, columns)
        return total

    def _most(self, gains: Gains, classes: Classes, worth: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> float:
        """A bound for pairing two lists of classes one to one: each at its best, and only as many as can pair."""
        count = min(len(rows), len(columns))
        if count == 0:
            return 0.0

        def best(values: np.ndarray) -> float:
            return float(np.sort(values)[-count:].sum())

        if self._measure.options.contains:
            by_row, by_column, evenly = worth.copy(), np.full(len(worth), worth[rows].max()), np.inf
        else:
            by_row, by_column = (worth + worth[columns].max()) / 2, (worth + worth[rows].max()) / 2
            evenly = (best(worth[rows]) + best(worth[columns])) / 2
        only_rows, only_columns = np.setdiff1d(rows, columns), np.setdiff1d(columns, rows)
        if 0 < len(only_rows) <= _MOST_PRICED:
            by_row[only_rows] = _table(gains, classes, only_rows, np.unique(columns)).max(axis=1)
        if 0 < len(only_columns) <= _MOST_PRICED:
            by_column[only_columns] = _table(gains, classes, np.unique(rows), only_columns).max(axis=0)
        return min(evenly, best(by_row[rows]), best(by_column[columns]))


def _table(gains: Gains, classes: Classes, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    if not (len(rows) and len(columns)):
        return np.zeros((len(rows), len(columns)))
    (firsts, row), (seconds, column) = np.unique(rows, return_inverse=True), np.unique(columns, return_inverse=True)
    return gains(classes.subset(firsts.tolist()), classes.subset(seconds.tolist()))[np.ix_(row, column)]
