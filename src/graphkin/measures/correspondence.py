"""The correspondence measure (after Champin and Solnon), in which a node may have several partners."""

import math
from functools import partial

import numpy as np

from graphkin.measures.content import Classes
from graphkin.measures.details import cells
from graphkin.measures.edge_pairs import candidate_edges
from graphkin.measures.measure import DIGITS, Measure, Score, Task
from graphkin.measures.one_to_one import TIE, Weighted
from graphkin.measures.options import Options
from graphkin.measures.similarity import Inside
from graphkin.measures.tables import Tables
from graphkin.measures.view import View
from graphkin.solver import many

Pairs = list[tuple[int, int]]

_MOST_CELLS = 10_000_000
"""Graphs whose tables would be larger get no splits but those that pins make."""
_FEW_PAIRS = 100
"""Up to this many node pairs, the search finds a good correspondence sooner without the one-to-one optimum."""


class Correspondence(Measure):
    """What every node and edge of both graphs earns with its best partner, less the splits, as a share of the most."""

    one_to_one = False

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._plain = Weighted(options)  # the same similarities of nodes and edges, paired one to one

    def node_gains(self, rows: Classes, columns: Classes, inside: Inside | None = None) -> np.ndarray:
        return self._cut(super().node_gains(rows, columns, inside))

    def edge_gains(self, rows: Classes, columns: Classes) -> np.ndarray:
        return self._cut(super().edge_gains(rows, columns))

    def _cut(self, scores: np.ndarray) -> np.ndarray:
        if self.options.threshold:
            scores[scores < self.options.threshold - 10**-DIGITS] = 0.0
        return scores

    def total(self, a: View, b: View) -> float:
        """The gain that would make the similarity 1."""
        if self.options.use_weights:
            return max(a.node_weight, b.node_weight) + max(a.edge_weight, b.edge_weight)
        return max(len(a.nodes), len(b.nodes)) + max(len(a.edges), len(b.edges))

    def side(self, view: View) -> many.Side:
        """A view as the solver takes it."""
        nodes, edges = view.node_rows, view.edge_rows
        if self.options.use_weights:
            return many.Side(nodes, edges, view.node_classes.weights[nodes], view.edge_classes.weights[edges[:, 2]])
        return many.Side(nodes, edges, np.ones(len(nodes)), np.ones(len(edges)))

    def best(self, a: View, b: View, tables: Tables, task: Task) -> Score:
        total = self.total(a, b)
        floor = task.floor * total - TIE if task.floor > 0 else -math.inf
        if len(a.nodes) * len(b.nodes) <= _FEW_PAIRS:
            return self._search(a, b, tables, task, floor, [])
        # Splits have to pay for themselves, so the best one-to-one mapping is a good start.
        with task.budget.share(0.1):
            start = self._plain.best(a, b, self._weighed(a, b, tables), _unpinned(task, task.floor)).pairs
        return self._search(a, b, tables, task, floor, start)

    def too_large(self, a: View, b: View) -> bool:
        return self._plain.too_large(a, b)

    def best_of_large(self, a: View, b: View, inside: Inside, task: Task) -> Score:
        with task.budget.share(0.5):
            start = self._plain.best_of_large(a, b, inside, _unpinned(task, 0.0)).pairs
        if len(a.node_classes) * len(b.node_classes) + len(a.edge_classes) * len(b.edge_classes) <= _MOST_CELLS:
            return self._search(a, b, self.tables(a, b, inside), task, -math.inf, start)
        return self._rescored(a, b, inside, task, sorted([*task.pins, *_beside_pins(start, task)]))

    def _search(self, a: View, b: View, tables: Tables, task: Task, floor: float, start: Pairs) -> Score:
        # A feature earns half a similarity, so totals move by half the tables' grain, if the split cost does too.
        grain, split_cost = 0.0 if self.options.use_weights else tables.grain / 2, self.options.split_cost
        gain, upper, pairs, proven = many.solve(
            self.side(a),
            self.side(b),
            tables.nodes,
            tables.edges,
            split_cost=split_cost,
            directed=task.directed,
            budget=task.budget,
            grain=grain if grain and abs(math.remainder(split_cost, grain)) < 1e-12 else 0.0,
            floor=floor,
            pins=task.pins,
            start=_beside_pins(start, task),
        )
        return _scaled(gain, gain if proven and gain > floor else upper, self.total(a, b), pairs)

    def _weighed(self, a: View, b: View, tables: Tables) -> Tables:
        """What a pair earns on both its sides together."""
        if not self.options.use_weights:
            return tables
        nodes = tables.nodes * (a.node_classes.weights[:, None] + b.node_classes.weights) / 2
        return Tables(nodes, tables.edges * (a.edge_classes.weights[:, None] + b.edge_classes.weights) / 2, 0.0)

    def _rescored(self, a: View, b: View, inside: Inside, task: Task, pairs: Pairs) -> Score:
        """The score of given pairs without any table, under the bound that every feature has a perfect partner."""
        first, second = self.side(a), self.side(b)
        nodes, edges = np.array(pairs, np.intp).reshape(-1, 2), candidate_edges(a, b, pairs, task.directed)
        node_cells = np.column_stack((first.nodes[nodes[:, 0]], second.nodes[nodes[:, 1]]))
        edge_cells = np.column_stack((first.edges[edges[:, 0], 2], second.edges[edges[:, 1], 2]))
        node_scores = cells(partial(self.node_gains, inside=inside), a.node_classes, b.node_classes, node_cells)
        edge_scores = cells(self.edge_gains, a.edge_classes, b.edge_classes, edge_cells)
        gain = most = 0.0
        for column, side in enumerate((first, second)):
            gain -= self.options.split_cost * np.count_nonzero(np.bincount(nodes[:, column]) > 1)
            for paired, scores, weights in (
                (nodes, node_scores, side.node_weights),
                (edges, edge_scores, side.edge_weights),
            ):
                best = np.zeros(len(weights))
                np.maximum.at(best, paired[:, column], scores)
                gain, most = gain + float(best @ weights) / 2, most + float(weights.sum()) / 2
        return _scaled(gain, most, self.total(a, b), pairs)


def _scaled(gain: float, upper: float, total: float, pairs: Pairs) -> Score:
    if total == 0:
        return Score(1.0, 1.0, pairs)
    # Only pins can force splits that cost more than everything earns.
    low, high = (round(min(max(float(value) / total, 0.0), 1.0), DIGITS) for value in (gain, upper))
    return Score(low, high, pairs)


def _unpinned(task: Task, floor: float) -> Task:
    """The task for a one-to-one measure, which could not obey pins that split a node."""
    return Task(task.directed, task.budget, floor)


def _beside_pins(pairs: Pairs, task: Task) -> Pairs:
    firsts, seconds = {i for i, _ in task.pins}, {k for _, k in task.pins}
    return [(i, k) for i, k in pairs if i not in firsts and k not in seconds]
