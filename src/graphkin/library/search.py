"""Exact search: candidates pass ever tighter bounds, the most promising first, and only the last few are solved."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from threading import Event
from time import monotonic
from typing import Any

import numpy as np

from graphkin.errors import OptionError
from graphkin.graph import Graph
from graphkin.library.pack import Pack
from graphkin.library.screening import Screen, Screening
from graphkin.library.shelf import Shelf
from graphkin.library.standings import Found, Goal, Standings
from graphkin.measures import Options
from graphkin.measures.attribute import own_content
from graphkin.measures.comparison import measure_for
from graphkin.measures.content import Classes
from graphkin.measures.hierarchy import view_of
from graphkin.measures.measure import DIGITS, Score
from graphkin.solver.budget import DEFAULT_STEPS, LEFT, VISITS_PER_STEP, Budget

TRIAL_STEPS = 2000
"""Each candidate first gets only this many solver steps. By the time a hard one is resumed, the bar may have risen."""
MOST_CELLS = 1 << 23
"""A library is searched in pieces where one table of a query's classes against all of its own would be larger."""

_MOST_TRIAL_PAIRS = 40_000
_FIRST_BATCH = 32
_UNLIMITED = 1 << 50


class Searcher:
    """One measure on one shelf. It can answer many queries, from many threads, and be sent to another process."""

    def __init__(self, shelf: Shelf, options: Options) -> None:
        if options.pins:
            raise OptionError("pins name the nodes of two graphs, so they apply to compare and diff, not to a library")
        self.shelf, self.options = shelf, options
        self.measure = measure_for(options)
        self._pieces: dict[int, list[tuple[int, Screen]]] = {}
        if options.recipe.measure == "attribute":
            self._attributes = Classes([own_content(head) for head in shelf.heads])  # type: ignore[arg-type]
        else:
            self._pack = shelf.pack(self.measure.mode)
            self._pieces[1] = [(0, Screen(self.measure, self._pack))]

    def __reduce__(self) -> tuple[Any, ...]:
        return Searcher, (self.shelf, self.options)

    def search(
        self,
        query: Graph | int,
        goal: Goal,
        graphs: np.ndarray,
        cancel: Event | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> tuple[list[Found], list[Found]]:
        """The hits and the undecided among `graphs`, an array of rising positions. The query may be a position too."""
        standings = Standings(goal)
        if goal.k == 0 or len(graphs) == 0:
            return [], []
        if self.options.recipe.measure == "attribute":
            self._score_attributes(self.graph(query), graphs, standings)
            return standings.answer()
        if isinstance(query, Graph):
            packed = Pack.of_view(view_of(query, self.measure.mode), query.directed)
        else:
            packed = self._pack.take([query])
        run = _Run(self, query, standings, cancel, progress, len(graphs))
        pieces = self._pieces_for(packed)
        for first, screen in pieces:
            chosen = graphs
            if len(pieces) > 1:
                chosen = graphs[(graphs >= first) & (graphs < first + len(screen.pack))] - first
            if len(chosen):
                run.sift(Screening(screen, packed), first, chosen)
        return standings.answer()

    def graph(self, query: Graph | int) -> Graph:
        """The query as a graph."""
        return query if isinstance(query, Graph) else self.shelf[query]

    def _pieces_for(self, query: Pack) -> list[tuple[int, Screen]]:
        """Screens that together cover the library, each with the position of its first graph."""
        pack = self._pack
        cells = len(query.node_classes) * len(pack.node_classes) + len(query.edge_classes) * len(pack.edge_classes)
        count = min(4 ** math.ceil(math.log(cells / MOST_CELLS, 4)), len(pack)) if cells > MOST_CELLS else 1
        if count not in self._pieces:
            parts = np.array_split(np.arange(len(pack)), count)
            self._pieces[count] = [(int(part[0]), Screen(self.measure, pack.take(part))) for part in parts]
        return self._pieces[count]

    def _score_attributes(self, query: Graph, graphs: np.ndarray, standings: Standings) -> None:
        if not query.attributes:
            for index in graphs[self._attributes.attribute_counts[graphs] == 0][:1]:
                self.measure.compare(query, self.shelf[index])  # raises the error that names both
        scores = self.measure.similarity.of_attributes(Classes([own_content(query)]), self._attributes)[0, graphs]
        k, least = standings.goal
        if k is not None and k < len(scores):
            least = max(least, np.partition(scores, -k)[-k])
        near = scores >= least - 2 * 10**-DIGITS
        for index, score in zip(graphs[near].tolist(), scores[near].tolist(), strict=True):
            standings.enter(index, Score(round(score, DIGITS), round(score, DIGITS), []))


class _Run:
    """The search for one query. Its queue holds (-similarity bound, graph, gain bound, total, whether it was tried)."""

    def __init__(
        self,
        searcher: Searcher,
        query: Graph | int,
        standings: Standings,
        cancel: Event | None,
        progress: Callable[[int, int], object] | None,
        graphs: int,
    ) -> None:
        self._searcher, self._query, self._standings = searcher, query, standings
        self._cancel, self._progress = cancel, progress
        self._graphs = self._unseen = self._open = graphs
        options = searcher.options
        self._steps = DEFAULT_STEPS if options.budget is None else options.budget
        # A search shares its time among all candidates. Pairs within the library each have the whole of it.
        self._pair_time = options.time_limit
        self._shared_time = options.time_limit if isinstance(query, Graph) else None
        self._deadline = math.inf if self._shared_time is None else monotonic() + self._shared_time
        self._trial = Budget(_UNLIMITED, self._shared_time, cancel=cancel)

    def sift(self, screening: Screening, first: int, graphs: np.ndarray) -> None:
        """Settle these graphs of a piece of the library that starts at the position `first`."""
        standings = self._standings
        self._unseen -= len(graphs)
        graphs, bounds = screening.first_bounds(graphs, standings.bar)
        hopes = screening.similarities(bounds, screening.totals(graphs))
        if standings.goal.k is None:
            order, batch = np.arange(len(graphs)), len(graphs)
        else:
            order, batch = np.argsort(-hopes, kind="stable"), _FIRST_BATCH
        queue: list[tuple[float, int, float, float, bool]] = []
        while queue or len(order):
            if len(order) and (not queue or hopes[order[0]] > -queue[0][0]):
                if hopes[order[0]] < standings.bar - 1e-6:
                    order = order[:0]
                    continue
                chosen, order, batch = order[:batch], order[batch:], 2 * batch
                for candidate in self._refined(screening, first, graphs[chosen], bounds[chosen]):
                    heappush(queue, candidate)
                continue
            _, graph, bound, total, tried = heappop(queue)
            if (score := self._settle(screening, first, graph, bound, total, tried)) is not None:
                heappush(queue, (-score.upper_bound, graph, bound, total, True))
            self._report(len(queue) + len(order))
        self._report(0)

    def _report(self, open_here: int) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise KeyboardInterrupt
        self._open = open_here + self._unseen
        self._tick()

    def _tick(self, _: float = 0.0) -> None:
        if self._progress is not None:
            self._progress(self._graphs - self._open, self._graphs)

    def _refined(self, screening: Screening, first: int, graphs: np.ndarray, bounds: np.ndarray) -> Any:
        """Entries for the queue: the graphs that also pass the second bound."""
        standings, totals = self._standings, screening.totals(graphs)
        needed = screening.needed(standings.bar, totals, standings.is_late(first + graphs))
        if standings.goal != Goal():
            self._trial.meter[LEFT] = _UNLIMITED
            bounds = screening.second_bounds(graphs, bounds, needed, self._trial)
        kept = bounds >= needed
        graphs, bounds, totals = graphs[kept], bounds[kept], totals[kept]
        hopes = -screening.similarities(bounds, totals)
        return zip(
            hopes.tolist(), graphs.tolist(), bounds.tolist(), totals.tolist(), [False] * len(graphs), strict=True
        )

    def _settle(
        self, screening: Screening, first: int, graph: int, bound: float, total: float, tried: bool
    ) -> Score | None:
        """Work on one candidate. Returns its score so far if it has to be resumed."""
        standings, index = self._standings, first + graph
        needed = screening.needed(standings.bar, total, standings.is_late(index))
        if bound < needed:
            return None
        if monotonic() >= self._deadline:
            standings.enter(index, screening.unsolved(bound, total))
            return None
        # A perfect bound nearly always means an equal graph, which `compare` knows at a glance.
        if tried or bound >= total or not screening.can_solve(graph) or screening.size(graph) > _MOST_TRIAL_PAIRS:
            standings.enter(index, screening.unsolved(bound, total))
            standings.enter(index, self._compared(index))
            return None
        self._trial.meter[LEFT] = min(self._steps, TRIAL_STEPS) * VISITS_PER_STEP
        score = screening.solve(graph, total, needed, self._trial)
        if score is None:
            return None
        standings.enter(index, score)
        return score if score.similarity < score.upper_bound else None

    def _compared(self, index: int) -> Score:
        """The score from `compare` itself, with its whole budget, and the bar as its floor."""
        measure, a, b = self._searcher.measure, self._searcher.graph(self._query), self._searcher.shelf[index]
        seconds = self._pair_time if self._shared_time is None else self._deadline - monotonic()
        budget = Budget(self._steps, seconds, progress=self._tick, cancel=self._cancel)
        match = measure.compare(a, b, self._standings.bar, budget)
        first, second = ({node.id: at for at, node in enumerate(view_of(x, measure.mode).nodes)} for x in (a, b))
        pairs = [(first[x], second[y]) for x, y in match.pairs]
        return Score(match.similarity, match.upper_bound, pairs, match.distance, match.distance_lower_bound)
