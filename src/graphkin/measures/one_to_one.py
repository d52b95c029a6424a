"""The weighted and edit measures. Both seek the one-to-one mapping that gains most, and differ in gains and scale."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphkin.errors import OptionError
from graphkin.labels.custom import number_from
from graphkin.measures.content import Classes
from graphkin.measures.edge_pairs import best_one_to_one, candidate_edges
from graphkin.measures.large import limits
from graphkin.measures.measure import DIGITS, Measure, Score, Task
from graphkin.measures.options import MOST_COST, Options
from graphkin.measures.similarity import Inside, with_sub_machines
from graphkin.measures.tables import Tables
from graphkin.measures.view import View
from graphkin.solver.one_to_one import Solution, solve

TIE = 1e-6
"""A gain this far below the wanted one is still sought, so that rounding cannot lose a tie."""


class OneToOne(Measure):
    """A measure whose score rises with the total gain of a one-to-one mapping, on a scale that `total` sets."""

    def total(self, a: View, b: View) -> float:
        """The gain that would make the similarity 1."""
        raise NotImplementedError

    def gain_for(self, similarity: float, total: float) -> float:
        """The gain at which a similarity above 0 is reached."""
        raise NotImplementedError

    def scaled(self, gain: float, upper: float, total: float, pairs: list[tuple[int, int]]) -> Score:
        """The score of a mapping, from its gain and a bound on the best."""
        raise NotImplementedError

    def best(self, a: View, b: View, tables: Tables, task: Task) -> Score:
        total = self.total(a, b)
        floor = self.gain_for(task.floor, total) - TIE if task.floor > 0 else -1.0
        if task.pins:
            found = _solve_pinned(a, b, tables, task, floor)
        else:
            found = _solve(a.node_rows, a, b.node_rows, b, tables, task, floor)
        return self.score_of(found, total, floor)

    def too_large(self, a: View, b: View) -> bool:
        return limits.solver_bytes(len(a.nodes), len(a.edges), len(b.nodes), len(b.edges)) > limits.MOST_BYTES

    def best_of_large(self, a: View, b: View, inside: Inside, task: Task) -> Score:
        from graphkin.measures.large.isomorphism import isomorphism
        from graphkin.measures.large.measured import Measured
        from graphkin.measures.large.search import search

        problem, total = Measured(self, a, b, task, inside), self.total(a, b)
        if (mapping := isomorphism(problem, task.budget)) is not None:
            return self.score_of(Solution(total, total, mapping, True), total)
        return self.score_of(Solution(*search(problem, task.budget)), total)

    def score_of(self, found: Solution, total: float, floor: float = -1.0) -> Score:
        """What the solver found, as a score."""
        gain, upper, mapping, proven = found
        pairs = [pair for pair in enumerate(mapping.tolist()) if pair[1] >= 0]
        return self.scaled(gain, gain if proven and gain > floor else max(gain, upper), total, pairs)


class Weighted(OneToOne):
    """The weight of what pairs, each pair at its similarity, as a share of all weight (after Wang and Ishii)."""

    def node_gains(self, rows: Classes, columns: Classes, inside: Inside | None = None) -> np.ndarray:
        return self._weighed(super().node_gains(rows, columns, inside), rows, columns)

    def edge_gains(self, rows: Classes, columns: Classes) -> np.ndarray:
        return self._weighed(super().edge_gains(rows, columns), rows, columns)

    def _weighed(self, scores: np.ndarray, rows: Classes, columns: Classes) -> np.ndarray:
        if self.options.contains:
            scores *= rows.weights[:, None]
        elif self.options.recipe.divisor == "mean":
            # The arithmetic mean would fill this divisor even where the weights differ.
            scores *= np.sqrt(rows.weights)[:, None] * np.sqrt(columns.weights)
        else:
            scores *= (rows.weights[:, None] + columns.weights) / 2
        return scores

    def total(self, a: View, b: View) -> float:
        if self.options.contains:
            return a.node_weight + a.edge_weight
        if self.options.recipe.divisor == "mean":
            return ((a.node_weight + a.edge_weight) + (b.node_weight + b.edge_weight)) / 2
        return max(a.node_weight, b.node_weight) + max(a.edge_weight, b.edge_weight)

    def gain_for(self, similarity: float, total: float) -> float:
        return similarity * total

    def scaled(self, gain: float, upper: float, total: float, pairs: list[tuple[int, int]]) -> Score:
        if total == 0:
            return Score(1.0, 1.0, pairs)
        return Score(round(min(gain / total, 1.0), DIGITS), round(min(upper / total, 1.0), DIGITS), pairs)


class Edit(OneToOne):
    """Graph edit distance: the cost of deleting and inserting everything, less what each pair saves of that."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.symmetric = (
            options.node_delete == options.node_insert
            and options.edge_delete == options.edge_insert
            and not callable(options.node_relabel)
            and not callable(options.edge_relabel)
        )

    def costs(self, name: str, classes: Classes) -> np.ndarray:
        """The cost of deleting or inserting an element of each class. `name` is the option's."""
        cost = getattr(self.options, name)
        if not callable(cost):
            return np.full(len(classes), float(cost))
        return np.array([self._called(name, element) for element in classes.elements], np.float64)

    def node_gains(self, rows: Classes, columns: Classes, inside: Inside | None = None) -> np.ndarray:
        cost = self.options.node_relabel
        if callable(cost):
            relabel = 1.0 - with_sub_machines(
                1.0 - self._relabel_table("node_relabel", rows, columns), rows, columns, inside
            )
        else:
            relabel = cost * (1.0 - super().node_gains(rows, columns, inside))
        return _saved(self.costs("node_delete", rows), self.costs("node_insert", columns), relabel)

    def edge_gains(self, rows: Classes, columns: Classes) -> np.ndarray:
        cost, pairable = self.options.edge_relabel, self.similarity.pairable(rows, columns)
        if callable(cost):
            relabel = self._relabel_table("edge_relabel", rows, columns, pairable)
        else:
            relabel = cost * (1.0 - super().edge_gains(rows, columns))
        return _saved(self.costs("edge_delete", rows), self.costs("edge_insert", columns), relabel) * pairable

    def _relabel_table(self, name: str, rows: Classes, columns: Classes, wanted: Any = True) -> np.ndarray:
        table = np.zeros((len(rows), len(columns)))
        for row, column in np.argwhere(np.broadcast_to(wanted, table.shape)).tolist():
            table[row, column] = self._called(name, rows.elements[row], columns.elements[column])
        return table

    def _called(self, name: str, *elements: Any) -> float:
        cost = number_from(getattr(self.options, name), name, *elements)
        # Relabelling may cost anything, even infinity, since deleting and inserting is then cheaper.
        most = MOST_COST if len(elements) == 1 else np.inf
        if not 0 <= cost <= most:
            shown = " and ".join(map(repr, elements))
            raise OptionError(f"{name} returned {cost} for {shown}; it must be a number from 0 to {most:,}")
        return cost

    def total(self, a: View, b: View) -> float:
        options: Any = self.options
        if not self.mode.separate:
            nodes = options.node_delete * len(a.nodes) + options.node_insert * len(b.nodes)
            return float(nodes + options.edge_delete * len(a.edges) + options.edge_insert * len(b.edges))
        nodes = self._sum("node_delete", a.nodes) + self._sum("node_insert", b.nodes)
        return nodes + self._sum("edge_delete", a.edges) + self._sum("edge_insert", b.edges)

    def _sum(self, name: str, elements: Sequence[Any]) -> float:
        cost = getattr(self.options, name)
        return sum(self._called(name, element) for element in elements) if callable(cost) else cost * len(elements)

    def gain_for(self, similarity: float, total: float) -> float:
        return total - (1.0 / similarity - 1.0)

    def scaled(self, gain: float, upper: float, total: float, pairs: list[tuple[int, int]]) -> Score:
        distance = _distance(total - gain)
        least = distance if upper == gain else _distance(total - upper)
        return Score(1.0 / (1.0 + distance), 1.0 / (1.0 + least), pairs, distance, least)

    def perfect(self, view: View) -> Score:
        return self.scaled(0.0, 0.0, 0.0, super().perfect(view).pairs)


def _distance(cost: float) -> float:
    """Distances are sums of many terms, so they keep fewer decimals than similarities."""
    if cost <= 0:
        return 0.0
    return cost if cost.is_integer() else round(cost, DIGITS - 2)


def _saved(delete: np.ndarray, insert: np.ndarray, relabel: np.ndarray) -> np.ndarray:
    return np.maximum(delete[:, None] + insert - relabel, 0.0)


def _solve(
    a_rows: np.ndarray, a: View, b_rows: np.ndarray, b: View, tables: Tables, task: Task, floor: float
) -> Solution:
    return solve(
        a_rows,
        a.edge_rows,
        b_rows,
        b.edge_rows,
        tables.nodes,
        tables.edges,
        directed=task.directed,
        budget=task.budget,
        grain=tables.grain,
        floor=floor,
    )


def _solve_pinned(a: View, b: View, tables: Tables, task: Task, floor: float) -> Solution:
    """Forbid a pinned node every other partner. No gain is negative, so pairing it then loses nothing."""
    firsts, seconds = (list(side) for side in zip(*task.pins, strict=True))
    gains = tables.nodes.take(a.node_rows, axis=0).take(b.node_rows, axis=1)
    pinned = gains[firsts, seconds]
    gains[firsts, :] = gains[:, seconds] = -1.0
    gains[firsts, seconds] = pinned
    a_rows, b_rows = (np.arange(size, dtype=np.int32) for size in gains.shape)
    found = _solve(a_rows, a, b_rows, b, Tables(gains, tables.edges, tables.grain), task, floor)
    if found.mapping[firsts].tolist() == seconds:
        return found
    found.mapping[firsts] = seconds
    pairs = [(i, k) for i, k in enumerate(found.mapping.tolist()) if k >= 0]
    candidates = candidate_edges(a, b, pairs, task.directed)
    edge_gains = tables.edges[a.edge_rows[candidates[:, 0], 2], b.edge_rows[candidates[:, 1], 2]]
    gain = sum(gains[pair] for pair in pairs) + edge_gains[best_one_to_one(candidates, edge_gains)].sum()
    return found._replace(gain=float(gain))
