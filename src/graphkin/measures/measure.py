"""What the structural measures share: views in a fixed order, tables, sub-machines, and the Match."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, groupby, product
from threading import Event
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from graphkin.graph import Graph
from graphkin.measures.content import Classes
from graphkin.measures.hierarchy import Mode, view_of
from graphkin.measures.match import Match
from graphkin.measures.options import Options
from graphkin.measures.pins import positions
from graphkin.measures.similarity import Inside, Similarity
from graphkin.measures.tables import TableMaker, Tables, grain_of
from graphkin.measures.view import View
from graphkin.solver.budget import DEFAULT_STEPS, LEFT, STOPPED, VISITS_PER_STEP, Budget

DIGITS = 12
"""Scores are rounded to this many decimals, so that the order of a sum cannot break a tie or miss 1."""
_FREE_PAIRS = 10_000
"""This many pairs of sub-machines are compared however small the budget is."""


class Task(Struct, gc=False):
    """What a solver is asked, beside the two views and their tables."""

    directed: bool
    budget: Budget
    floor: float = 0.0
    """Only similarities of at least this are sought. If there is none, the score's upper bound says so."""
    pins: Sequence[tuple[int, int]] = ()
    """Positions of nodes that must be paired."""


class Score(Struct, gc=False):
    """A Match between views: its pairs are positions in them, in order."""

    similarity: float
    upper_bound: float
    pairs: list[tuple[int, int]]
    distance: float | None = None
    distance_lower_bound: float | None = None


class Measure:
    """A measure with its options. A subclass supplies `best`, and gains if they are not just the similarities."""

    one_to_one = True
    """Whether a node has at most one partner."""

    def __init__(self, options: Options) -> None:
        recipe = options.recipe
        self.options = options
        self.mode = Mode(
            recipe.hierarchy, options.depth, recipe.cost_functions, recipe.link_weight, recipe.unnamed_weight
        )
        self.similarity = Similarity(options)
        self.symmetric = not options.contains
        self.steps = DEFAULT_STEPS if options.budget is None else options.budget
        # A user's function or object may change, and has to be asked at least once for its faults to show.
        self.built_in = isinstance(recipe.labels, str) and not recipe.cost_functions
        self._node_tables, self._edge_tables = TableMaker(self.built_in), TableMaker(self.built_in)

    def node_gains(self, rows: Classes, columns: Classes, inside: Inside | None = None) -> np.ndarray:
        """What pairing two nodes earns. Without `inside`, the cells of two composites are upper bounds."""
        return self.similarity.of_nodes(rows, columns, inside)

    def edge_gains(self, rows: Classes, columns: Classes) -> np.ndarray:
        """What pairing two edges earns."""
        return self.similarity.of_edges(rows, columns)

    def best(self, a: View, b: View, tables: Tables, task: Task) -> Score:
        """Search for the best mapping of two views, whose rows and columns are those of the tables."""
        raise NotImplementedError

    def too_large(self, a: View, b: View) -> bool:
        """Whether `best_of_large` must take the place of `best`."""
        return False

    def best_of_large(self, a: View, b: View, inside: Inside, task: Task) -> Score:
        """As `best`, without tables of all pairs."""
        raise NotImplementedError

    def perfect(self, view: View) -> Score:
        """The score of a view against itself."""
        return Score(1.0, 1.0, [(at, at) for at in range(len(view.nodes))])

    def new_budget(self, cancel: Event | None = None) -> Budget:
        """The budget for one pair of graphs."""
        return Budget(self.steps, self.options.time_limit, cancel=cancel)

    def compare(self, a: Graph, b: Graph, floor: float = 0.0, budget: Budget | None = None) -> Match:
        """Compare two graphs. Below `floor` the best mapping is not sought, and the upper bound ends below it too."""
        task = Task(a.directed and b.directed, budget or self.new_budget(), floor)
        first, second = view_of(a, self.mode), view_of(b, self.mode)
        if self.options.pins:
            task.pins = positions(self.options.pins, first, second, self.one_to_one)
        # The search depends on which view comes first, so content decides that, and not the order of the arguments.
        here, there = first.signature(), second.signature()
        if here == there and self.built_in and not task.pins:
            score = self.perfect(first)
        elif self.symmetric and (there < here or (there == here and _swapped(task.pins) < list(task.pins))):
            task.pins = _swapped(task.pins)
            score = self.score(second, first, task)
            score.pairs = _swapped(score.pairs)
        else:
            score = self.score(first, second, task)
        return self.match(a, b, first, second, score)

    def match(self, a: Graph, b: Graph, first: View, second: View, score: Score) -> Match:
        """The public form of a score between the views of two graphs."""
        a_nodes, b_nodes = first.nodes, second.nodes
        return Match(
            score.similarity,
            score.upper_bound,
            score.similarity == score.upper_bound and score.distance == score.distance_lower_bound,
            [(a_nodes[i].id, b_nodes[k].id) for i, k in score.pairs],
            a,
            b,
            self.options,
            score.distance,
            score.distance_lower_bound,
        )

    def score(self, a: View, b: View, task: Task) -> Score:
        """Score two views, and first their sub-machines."""
        if not ((a.tiers and b.tiers) or self.too_large(a, b)):
            return self.best(a, b, self.tables(a, b), task)
        return self._bounded(a, b, _Level(self, a, b, self.sub_machines(a, b, task)), task)

    def tables(self, a: View, b: View, inside: Inside | None = None) -> Tables:
        """The gains of all classes of two views."""
        rows, columns = a.node_classes, b.node_classes
        if inside is not None and rows.composites and columns.composites:
            nodes = self.node_gains(rows, columns, inside)
            node_grain = grain_of(nodes)
        else:
            nodes, node_grain = self._node_tables.table(rows, columns, self.node_gains)
        edges, edge_grain = self._edge_tables.table(a.edge_classes, b.edge_classes, self.edge_gains)
        return Tables.of(nodes, edges, node_grain, edge_grain)

    def sub_machines(self, a: View, b: View, task: Task) -> list[Inside]:
        """The similarity of each pair of sub-machines one level down: lower bounds, and upper bounds if they differ.

        They are worked out from the deepest tier up, so there is no recursion. A pair takes at least a step, and the
        tiers that the budget cannot pay for, which are the deepest, are known only where their hashes are equal.
        """
        tiers = list(zip(a.tiers, b.tiers, strict=False))
        affordable = max(int(task.budget.meter[LEFT]) // VISITS_PER_STEP, _FREE_PAIRS)
        paid = bisect_right(list(accumulate(len(first) * len(second) for first, second in tiers)), affordable)
        insides = [Inside()]
        if paid < len(tiers):
            insides = [Inside(equal=0.0 if self.mode.separate else 1.0), Inside(other=1.0)]
        for tier_a, tier_b in reversed(tiers[:paid]):
            bounds = np.empty((2, len(tier_a), len(tier_b)))
            for rows, columns in product(_batches(tier_a), _batches(tier_b)):
                level = _Level(self, rows[0].view, columns[0].view, insides)
                for x, y in product(rows, columns):
                    same = x.hash == y.hash and not self.mode.separate
                    bounds[:, x.position, y.position] = 1.0 if same else self._sub_score(x.view, y.view, level, task)
            distinct = bounds[:1] if (bounds[0] == bounds[1]).all() else bounds
            insides = [Inside(list(tier_a), list(tier_b), table) for table in distinct]
        return insides

    def _sub_score(self, a: View, b: View, level: "_Level", task: Task) -> tuple[float, float]:
        budget = task.budget
        budget.poll()
        if budget.meter[STOPPED]:
            return 0.0, 1.0
        # One hard pair must not leave the others, and the levels above, without any steps.
        with budget.share(0.5):
            score = self._bounded(a, b, level, Task(task.directed, budget))
        return score.similarity, score.upper_bound

    def _bounded(self, a: View, b: View, level: "_Level", task: Task) -> Score:
        """Scores grow with the gains, so bounds on the sub-machines give bounds on the whole."""
        if self.too_large(a, b):
            scores = [self.best_of_large(a, b, inside, task) for inside in level.insides]
        else:
            scores = [self.best(a, b, tables, task) for tables in level.tables]
        score, most = scores[0], scores[-1]
        score.upper_bound, score.distance_lower_bound = most.upper_bound, most.distance_lower_bound
        return score


class _Level:
    """The classes that two batches of machines share, with what is known of the sub-machines below them."""

    def __init__(self, measure: Measure, a: View, b: View, insides: list[Inside]) -> None:
        self._measure, self._views, self.insides = measure, (a, b), insides

    @cached_property
    def tables(self) -> list[Tables]:
        return [self._measure.tables(*self._views, inside) for inside in self.insides]


class _SubMachine(NamedTuple):
    position: int
    hash: str
    view: View


def _batches(tier: dict[str, View]) -> list[list[_SubMachine]]:
    """The runs of sub-machines that share their classes."""
    machines = (_SubMachine(position, *item) for position, item in enumerate(tier.items()))
    return [list(run) for _, run in groupby(machines, key=lambda machine: machine.view.node_classes)]


def _swapped(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    return sorted([(second, first) for first, second in pairs])
