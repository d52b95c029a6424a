"""Solving for a few nodes exactly while all other pairs stay as they are."""

from typing import TYPE_CHECKING

import numpy as np

from graphkin.measures.large import limits
from graphkin.measures.large.problem import Problem
from graphkin.solver.budget import Budget

if TYPE_CHECKING:
    from graphkin.solver.one_to_one import Solution


class Region:
    """Some nodes of A and of B, which may pair in any way, and the fixed pairs next to them.

    The nodes are numbered afresh: first the fixed neighbours, in the same order on each side, then the region's own.
    The solver looks for edge pairs from their lower end, so a hub in the region costs no more than its edges.
    """

    def __init__(
        self, problem: Problem, mapping: np.ndarray, inverse: np.ndarray, rows: np.ndarray, columns: np.ndarray
    ) -> None:
        """`rows` and `columns` are sorted, and hold the partners of each other's paired nodes."""
        self.problem, self.mapping, self.inverse, self.rows, self.columns = problem, mapping, inverse, rows, columns
        a_edges, b_edges = problem.a.edges_at(rows), problem.b.edges_at(columns)
        beside = np.setdiff1d(a_edges[:, :2], rows)
        self.fixed = beside[np.isin(mapping[beside], b_edges[:, :2])]
        self.a_edges, self.a_classes = _renumbered(a_edges, np.concatenate([self.fixed, rows]))
        self.b_edges, self.b_classes = _renumbered(b_edges, np.concatenate([mapping[self.fixed], columns]))

    @staticmethod
    def might_fit(rows: np.ndarray, columns: np.ndarray) -> bool:
        """A quick test: whether the solver would have the memory for these nodes if they had no edges."""
        return limits.solver_bytes(len(rows), 0, len(columns), 0) <= limits.MOST_BYTES

    @property
    def fits(self) -> bool:
        """Whether the solver has the memory for it."""
        n, m, fixed = len(self.rows), len(self.columns), len(self.fixed)
        inner, at_fixed, widest = [], [], []
        for edges, size in (self.a_edges, fixed + n), (self.b_edges, fixed + m):
            ends = np.sort(edges[:, :2]).astype(np.int64)
            adjacencies, widths = np.unique(ends[:, 0] * size + ends[:, 1], return_counts=True)
            lower = adjacencies // max(size, 1)
            inner.append(int((lower >= fixed).sum()))
            at_fixed.append(np.bincount(lower[lower < fixed], minlength=fixed))
            widest.append(widths.max(initial=0))
        borders = 60.0 * (m * at_fixed[0].sum() + n * at_fixed[1].sum()) + 80.0 * (at_fixed[0] @ at_fixed[1])
        tables = 40.0 * len(self.a_classes) * len(self.b_classes)
        needed = limits.solver_bytes(n, inner[0], m, inner[1]) + borders + tables
        return bool(needed <= limits.MOST_BYTES and widest[0] * widest[1] <= limits.MOST_PARALLEL**2)

    def improve(self, budget: Budget) -> float:
        """Search for better pairs than the region has, and write them into the mapping and its inverse.

        Returns the most that any other choice in the region could add, which is 0 if the search ended.
        """
        problem, rows, columns = self.problem, self.rows, self.columns
        if not (len(rows) and len(columns)):
            return 0.0
        gains, grain = problem.node_gains(rows, columns), problem.grain
        namesakes = problem.namesakes[rows][:, None] == columns
        if namesakes.any():  # all the bonuses together are less than any real difference
            grain /= namesakes.sum() + 1
            gains += grain * namesakes
        edge_gains = problem.edge_gains(self.a_classes, self.b_classes)
        present = self.mapping[rows][:, None] == columns
        floor = self._solve(present, gains, edge_gains, Budget(), 0.0, -1.0).gain if present.any() else -1.0
        found = self._solve(np.ones_like(present), gains, edge_gains, budget, grain, floor)
        if found.gain > floor + 1e-9:
            partners = np.maximum(found.mapping[len(self.fixed) :] - len(self.fixed), -1)
            self.mapping[rows], self.inverse[columns] = np.where(partners >= 0, columns[partners], -1), -1
            self.inverse[columns[partners[partners >= 0]]] = rows[partners >= 0]
        reached = np.array([max(found.gain, floor), found.upper])
        if problem.grain:
            reached = np.floor(reached / problem.grain + 1e-6) * problem.grain
        return 0.0 if found.proven else max(float(reached[1] - reached[0]), 0.0)

    def _solve(
        self, allowed: np.ndarray, gains: np.ndarray, edge_gains: np.ndarray, budget: Budget, grain: float, floor: float
    ) -> "Solution":
        fixed = _identity(len(self.fixed))
        pairs = np.concatenate([fixed, np.argwhere(allowed) + len(fixed)])
        pair_gains = np.concatenate([np.zeros(len(fixed)), gains[allowed]])
        sides = (len(self.rows) + len(fixed), self.a_edges), (len(self.columns) + len(fixed), self.b_edges)
        return _solve(*sides, pairs, pair_gains, edge_gains, self.problem.directed, budget, grain, floor)


def edge_gain(problem: Problem, mapping: np.ndarray, a_edges: np.ndarray, b_edges: np.ndarray) -> float:
    """What these edges of A and of B gain at best, if the mapping pairs their ends."""
    ends = np.unique(a_edges[:, :2])
    (a_edges, a_classes), (b_edges, b_classes) = _renumbered(a_edges, ends), _renumbered(b_edges, mapping[ends])
    sides, gains = ((len(ends), a_edges), (len(ends), b_edges)), problem.edge_gains(a_classes, b_classes)
    return _solve(*sides, _identity(len(ends)), np.zeros(len(ends)), gains, problem.directed, Budget(), 0.0, -1.0).gain


def _identity(size: int) -> np.ndarray:
    return np.arange(size).repeat(2).reshape(-1, 2)


def _renumbered(edges: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges among these nodes, with ends as places in `nodes` and classes as places in the second result."""
    order = np.argsort(nodes)
    edges = edges[np.isin(edges[:, :2], nodes).all(axis=1)]
    classes, numbers = np.unique(edges[:, 2], return_inverse=True)
    ends = order[np.searchsorted(nodes[order], edges[:, :2])]
    return np.ascontiguousarray(np.column_stack([ends, numbers]), np.int32), classes


def _solve(
    a: tuple[int, np.ndarray],
    b: tuple[int, np.ndarray],
    pairs: np.ndarray,
    pair_gains: np.ndarray,
    edge_gains: np.ndarray,
    directed: bool,
    budget: Budget,
    grain: float,
    floor: float,
) -> "Solution":
    """Call the solver on two graphs, each a number of nodes and its edges. Until then Numba is not loaded."""
    from graphkin.solver.one_to_one import solve

    graphs = np.zeros(a[0], np.int32), a[1], np.zeros(b[0], np.int32), b[1]
    tables = pair_gains, np.ascontiguousarray(edge_gains, np.float64)
    candidates = np.ascontiguousarray(pairs, np.int32)
    return solve(*graphs, *tables, directed=directed, budget=budget, grain=grain, floor=floor, candidates=candidates)
