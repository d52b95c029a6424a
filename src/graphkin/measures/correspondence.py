"""The correspondence measure (after Champin and Solnon), in which a node may have several partners."""

import math

import numpy as np

from graphkin.measures.content import Classes
from graphkin.measures.measure import DIGITS, Measure, Score, Task
from graphkin.measures.similarity import Inside
from graphkin.measures.tables import Tables
from graphkin.measures.view import View
from graphkin.solver import many, one_to_one
from graphkin.solver.budget import LEFT

_TIE = 1e-6
"""The solver's floor is this much lower than the wanted gain, so that a tie is found."""
_FEW_PAIRS = 100
"""Up to this many node pairs, the search finds a good correspondence sooner without the one-to-one optimum."""


class Correspondence(Measure):
    """What every node and edge of both graphs earns with its best partner, less the splits, as a share of the most."""

    one_to_one = False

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
        if total == 0:
            return Score(1.0, 1.0, list(task.pins))
        floor = task.floor * total - _TIE if task.floor > 0 else -math.inf
        gain, upper, pairs, proven = many.solve(
            self.side(a),
            self.side(b),
            tables.nodes,
            tables.edges,
            split_cost=self.options.split_cost,
            directed=task.directed,
            budget=task.budget,
            grain=self._grain(tables),
            floor=floor,
            pins=task.pins,
            start=self._start(a, b, tables, task, floor),
        )
        # Only pins can force splits that cost more than everything earns.
        low, high = (round(min(max(value / total, 0.0), 1.0), DIGITS) for value in (gain, upper))
        return Score(low, low if proven and gain > floor else high, pairs)

    def _grain(self, tables: Tables) -> float:
        """A feature earns half a similarity, so totals move by half the tables' grain, if the split cost does too."""
        grain = 0.0 if self.options.use_weights else tables.grain / 2
        return grain if grain and abs(math.remainder(self.options.split_cost, grain)) < 1e-12 else 0.0

    def _start(self, a: View, b: View, tables: Tables, task: Task, floor: float) -> list[tuple[int, int]]:
        """The best one-to-one mapping, sought with a quarter of the steps. Splits have to pay for themselves on it."""
        if len(a.nodes) * len(b.nodes) <= _FEW_PAIRS:
            return []
        nodes, edges, grain = tables.nodes, tables.edges, tables.grain
        if self.options.use_weights:
            nodes = nodes * (a.node_classes.weights[:, None] + b.node_classes.weights) / 2
            edges, grain = edges * (a.edge_classes.weights[:, None] + b.edge_classes.weights) / 2, 0.0
        held_back = max(int(task.budget.meter[LEFT]), 0) * 3 // 4
        task.budget.meter[LEFT] -= held_back
        arrays = a.node_rows, a.edge_rows, b.node_rows, b.edge_rows, nodes, edges
        found = one_to_one.solve(*arrays, directed=task.directed, budget=task.budget, grain=grain, floor=max(floor, -1))
        task.budget.meter[LEFT] += held_back
        pinned_a, pinned_b = {i for i, _ in task.pins}, {k for _, k in task.pins}
        return [
            (i, k) for i, k in enumerate(found.mapping.tolist()) if k >= 0 and i not in pinned_a and k not in pinned_b
        ]
