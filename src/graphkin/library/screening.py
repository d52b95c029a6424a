"""One measure on one pack: a query's gain tables, and bounds on what it can score against each graph."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from graphkin.library.pack import Pack
from graphkin.measures.content import Classes, Content
from graphkin.measures.measure import Score
from graphkin.measures.one_to_one import TIE
from graphkin.measures.tables import Grain, Tables, grain_of
from graphkin.solver.budget import Budget
from graphkin.solver.one_to_one import Solution, solve
from graphkin.solver.screen import count_bounds, star_bounds

FEWEST_FOR_KERNELS = 64
"""A smaller library gets only a simple bound, which spares loading, or at first compiling, the kernels."""

_MOST_CELLS_KEPT = 1 << 23
_MOST_SCREENED = 1 << 21
"""Beyond this `size`, stars take too much time and memory, and are left to the solver."""
_LEAD = 1e-11
"""A gain beats another only by more than this share of the total."""


class _Rows:
    """The gains of a query's classes against all of a library's. Rows are kept, as the same classes come again."""

    def __init__(self, compute: Callable[[Classes, Classes], np.ndarray], columns: Classes, keep: bool) -> None:
        self._compute, self._columns, self._keep = compute, columns, keep and len(columns) > 0
        self._known: dict[Content, tuple[np.ndarray, Grain]] = {}

    def table(self, rows: Classes) -> tuple[np.ndarray, Grain]:
        if not (self._keep and len(rows)):
            table = np.ascontiguousarray(self._compute(rows, self._columns))
            return table, grain_of(table)
        known = self._learn(rows)
        found, grains = zip(*[known[content] for content in rows.contents], strict=True)
        return np.array(found), None if None in grains else math.gcd(*grains)

    def expect(self, rows: Classes) -> None:
        """Work out as many rows as there is room to keep, which costs less than a few for each query."""
        if self._keep:
            room = min(len(rows), _MOST_CELLS_KEPT // len(self._columns) * 3 // 4)
            step = _MOST_CELLS_KEPT // len(self._columns) // 16 + 1
            for start in range(0, room, step):
                self._learn(Classes(rows.contents[start : start + step]))

    def _learn(self, rows: Classes) -> dict[Content, tuple[np.ndarray, Grain]]:
        if len(self._known) * len(self._columns) > _MOST_CELLS_KEPT:
            self._known = {}
        known = self._known  # another thread may start afresh meanwhile
        if new := [content for content in rows.contents if content not in known]:
            for content, row in zip(new, self._compute(Classes(new), self._columns), strict=True):
                known[content] = row, grain_of(row)
        return known


class Screen:
    """What a measure needs of a pack for any query. Graphs of one *shape* have the same size and scale of scores."""

    def __init__(self, measure: Any, pack: Pack) -> None:
        self.measure, self.pack = measure, pack
        self.node_rows = _Rows(measure.node_gains, pack.node_classes, measure.built_in)
        self.edge_rows = _Rows(measure.edge_gains, pack.edge_classes, measure.built_in)
        self.class_amounts = self.amounts(pack, "insert")
        outline = _outline(pack, self.class_amounts)
        sizes, sums = outline[:2], outline[2:]
        self.compiled = measure.one_to_one and len(pack) >= FEWEST_FOR_KERNELS
        self.elements = sizes[0] + sizes[1] + 1
        samples, self.shapes = _distinct_rows(outline)
        self.sizes = np.column_stack([size[samples] for size in sizes])
        self._sums = np.array([column[samples] for column in sums])

    def amounts(self, pack: Pack, edit: str) -> tuple[np.ndarray, np.ndarray]:
        """What a node, and an edge, of each class adds to the scale: its cost of that edit, its weight, or 1."""
        options, nodes, edges = self.measure.options, pack.node_classes, pack.edge_classes
        if options.recipe.measure == "edit":
            return self.measure.costs(f"node_{edit}", nodes), self.measure.costs(f"edge_{edit}", edges)
        if options.recipe.measure == "weighted" or options.use_weights:
            return nodes.weights, edges.weights
        return np.ones(len(nodes)), np.ones(len(edges))

    def totals(self, nodes: float, edges: float) -> np.ndarray:
        """For each shape, the gain that would make the similarity 1 for a query with these sums of amounts."""
        options, (their_nodes, their_edges) = self.measure.options, self._sums
        if options.recipe.measure == "edit":
            return their_nodes + their_edges + (nodes + edges)
        if options.contains:
            return np.full(len(their_nodes), nodes + edges)
        if options.recipe.divisor == "mean":
            return ((their_nodes + their_edges) + (nodes + edges)) / 2
        return np.maximum(their_nodes, nodes) + np.maximum(their_edges, edges)

    def gain_for(self, similarity: float, totals: Any) -> Any:
        """The gain at which a similarity above 0 is reached."""
        return self.measure.gain_for(similarity, totals) if self.measure.one_to_one else similarity * totals

    def within_reach(self, queries: Pack, similarity: float) -> np.ndarray:
        """bool[graphs]: which may reach a similarity with some query, going by size alone. This needs no tables."""
        options = self.measure.options
        if similarity <= 0.0 or not self.measure.one_to_one or options.recipe.cost_functions:
            return np.ones(len(self.pack), np.bool_)
        reached = np.zeros(len(self.sizes), np.bool_)
        for shape in set(zip(*_outline(queries, self.amounts(queries, "delete")), strict=True)):
            paired, ours = np.minimum(self.sizes, shape[:2]).T, np.array(shape[2:])[:, None]
            if options.recipe.measure == "edit":
                gains = [options.node_delete + options.node_insert, options.edge_delete + options.edge_insert] @ paired
            else:  # a weight is at most 1, and a pair gains at most the mean of its two, or with `contains` the query's
                theirs = ours if options.contains else self._sums
                gains = (np.minimum(paired, ours) + np.minimum(paired, theirs)).sum(axis=0) / 2
            totals = self.totals(*shape[2:])
            reached |= gains >= self.gain_for(similarity, totals) - TIE - _LEAD * totals
        return reached[self.shapes]


class Screening:
    """One query against a screen's pack. Every bound is on the gain, and graphs are positions in the pack."""

    def __init__(self, screen: Screen, query: Pack) -> None:
        self._screen, self._query, self._pack, self._measure = screen, query, screen.pack, screen.measure
        self._edit = screen.measure.options.recipe.measure == "edit"
        nodes, node_grain = screen.node_rows.table(query.node_classes)
        edges, edge_grain = screen.edge_rows.table(query.edge_classes)
        self._tables = Tables.of(nodes, edges, node_grain, edge_grain)
        self._arguments = (query.census, screen.pack.census, nodes, edges) if screen.compiled else ()
        amounts = zip(screen.amounts(query, "delete"), query.sides, strict=True)
        self._amounts = [of_classes[classes] for of_classes, (_, classes) in amounts]
        self._totals = screen.totals(*(sum(amounts.tolist()) for amounts in self._amounts))
        self._size = len(query.nodes) + len(query.edges) + 1
        self._nested, self._directed = bool(query.nested[0]), bool(query.directed[0])
        exact = self._measure.one_to_one and not self._nested
        self._grain = self._tables.grain if exact and self._tables.grain > 20 * TIE else 0.0

    def totals(self, graphs: Any) -> Any:
        """The gain that would make the similarity 1, for one graph or an array of them."""
        return self._totals[self._screen.shapes[graphs]]

    def needed(self, similarity: float, totals: Any, strictly: Any = False) -> Any:
        """The least gain that may reach a similarity, or `strictly` beat it. Takes numbers or arrays."""
        if similarity <= 0.0:
            return totals * 0.0 - 1.0
        gain = self._screen.gain_for(similarity, totals)
        gain += strictly * (TIE + 2 * _LEAD * totals) - (TIE + _LEAD * totals)
        if self._grain:
            gain = -(-gain // self._grain) * self._grain - TIE
        return gain

    def similarities(self, gains: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """What these gains would score, for putting candidates in order."""
        if self._edit:
            return 1.0 / (1.0 + np.maximum(totals - gains, 0.0))
        return np.divide(gains, totals, out=np.ones(len(gains)), where=gains < totals)

    def first_bounds(self, graphs: np.ndarray, similarity: float) -> tuple[np.ndarray, np.ndarray]:
        """Those of the graphs that may reach a similarity, by the cheapest bound, and their bounds."""
        needed, shapes = self.needed(similarity, self._totals), self._screen.shapes
        if self._screen.compiled:
            return count_bounds(*self._arguments, graphs, shapes, self._screen.sizes, needed)
        bounds = self._best_partner_bounds()[graphs]
        kept = bounds >= needed[shapes[graphs]]
        return graphs[kept], bounds[kept]

    def _best_partner_bounds(self) -> np.ndarray:
        """Bounds from letting every node and edge, of either graph, have its best partner in the other."""
        bounds = np.zeros(len(self._pack))
        for side, table in enumerate((self._tables.nodes, self._tables.edges)):
            (_, our_classes), (start, their_classes) = self._query.sides[side], self._pack.sides[side]
            # A one-to-one measure has its weights in the table.
            weights = (
                (None, 1.0) if self._measure.one_to_one else (self._amounts[side], self._screen.class_amounts[side])
            )
            theirs = _sums((table.max(axis=0, initial=0.0) * weights[1])[their_classes], start)
            ours, filled = np.zeros(len(bounds)), np.flatnonzero(np.diff(start))
            for row, weight in zip(table, np.bincount(our_classes, weights[0], len(table)), strict=True):
                ours[filled] += weight * np.maximum.reduceat(row[their_classes], start[filled])
            bounds += np.minimum(ours, theirs) if self._measure.one_to_one else (ours + theirs) / 2
        return bounds

    def second_bounds(
        self, graphs: np.ndarray, bounds: np.ndarray, needed: np.ndarray, rounds: int, budget: Budget
    ) -> np.ndarray:
        """Tighter bounds for graphs that have passed the first."""
        if not self._screen.compiled or not len(graphs):
            return bounds
        small = self.size(graphs) <= _MOST_SCREENED
        arrays = *self._arguments, self._query.structure, self._pack.structure
        bounds[small] = np.minimum(
            bounds[small], star_bounds(*arrays, graphs[small], needed[small], rounds, budget.meter)
        )
        return bounds

    def can_solve(self, graph: int) -> bool:
        """Whether the tables hold the true gains against this graph, and the solver needs nothing else."""
        return self._measure.one_to_one and not (self._nested and self._pack.nested[graph])

    def size(self, graphs: Any) -> Any:
        """The nodes and edges of the query times those of a graph, or of each of an array of them."""
        return self._size * self._screen.elements[graphs]

    def solve(self, graph: int, bound: float, total: float, needed: float, budget: Budget) -> Score | None:
        """The best score found within the budget, or None if the needed gain is proven to be out of reach."""
        query, tables = self._query, self._tables
        nodes, edges = self._pack.arrays(graph)
        if bound >= total - TIE and self._is_copy(nodes, edges, total):
            return self._measure.score_of(Solution(total, total, np.arange(len(nodes)), True), total)
        found = solve(
            query.nodes,
            query.edges,
            nodes,
            edges,
            tables.nodes,
            tables.edges,
            directed=self._directed and self._pack.directed[graph],
            budget=budget,
            grain=tables.grain,
            floor=needed,
        )
        if found.proven and found.gain <= needed:
            return None
        return self._measure.score_of(found, total, needed)

    def _is_copy(self, nodes: np.ndarray, edges: np.ndarray, total: float) -> bool:
        """Whether pairing the nodes and edges in their listed order gains all there is."""
        query, tables = self._query, self._tables
        if len(nodes) != len(query.nodes) or edges[:, :2].tobytes() != query.edges[:, :2].tobytes():
            return False
        gain = tables.nodes[query.nodes, nodes].sum() + tables.edges[query.edges[:, 2], edges[:, 2]].sum()
        return bool(gain >= total * (1.0 - _LEAD / 100))

    def unsolved(self, bound: float, total: float) -> Score:
        """The score of the empty mapping, under a bound."""
        if self._measure.one_to_one:
            return self._measure.score_of(Solution(0.0, bound, np.empty(0, np.int32), False), total)
        return Score(0.0, min(bound / total + _LEAD, 1.0), []) if total else Score(1.0, 1.0, [])


def _outline(pack: Pack, amounts: tuple[np.ndarray, np.ndarray]) -> list[np.ndarray]:
    """For each graph: its numbers of nodes and of edges, and the sums of their classes' amounts."""
    sums = [_sums(of_classes[classes], start) for of_classes, (start, classes) in zip(amounts, pack.sides, strict=True)]
    return [np.diff(pack.node_start), np.diff(pack.edge_start), *sums]


def _sums(values: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The sum of each run `values[start[g]:start[g + 1]]`."""
    sums, filled = np.zeros(len(start) - 1), np.flatnonzero(np.diff(start))
    sums[filled] = np.add.reduceat(values, start[filled])
    return sums


def _distinct_rows(columns: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """One row of each distinct kind, and each row's kind."""
    order = np.lexsort(columns)
    new = np.ones(len(order), np.bool_)
    new[1:] = np.any([np.diff(column[order]) != 0 for column in columns], axis=0)
    kinds = np.empty(len(order), np.int32)
    kinds[order] = np.cumsum(new) - 1
    return order[new], kinds
