"""Exact search: candidates pass ever tighter bounds, the most promising first, and only the last few are solved."""

import math
from heapq import heappop, heappush
from itertools import repeat
from threading import Event
from time import monotonic
from typing import NamedTuple

import numpy as np

from graphkin.graph import Graph
from graphkin.library.executors import Progress
from graphkin.library.screening import Screening
from graphkin.library.shelf import Shelf
from graphkin.library.standings import Goal, Standings
from graphkin.measures.hierarchy import view_of
from graphkin.measures.measure import Measure, Score
from graphkin.solver.budget import LEFT, VISITS_PER_STEP, Budget

TRIAL_STEPS = 300
"""For the best k, a candidate first gets only so many steps. By the time a hard one is resumed, the bar has risen."""

_MOST_TRIED = 200_000  # the `size` beyond which a trial would end before its problem is set up
_LONG_TRIAL = 8  # where the bar is fixed, a trial gets one part in so many of the budget
_TRIALS_PER_HIT = 4
_FIRST_BATCH, _LARGEST_BATCH = 32, 1024
_BEST_AT_ONCE = 16
_SLACK = 1e-6
_UNLIMITED = 1 << 50

# How far a candidate has come. A long screen pays only against a good bar, so for the best k a glance comes first.
GLANCED, SCREENED, TRIED = range(3)
_ROUNDS = {GLANCED: 1, SCREENED: 24}


class Candidate(NamedTuple):
    """A graph that the bounds have not ruled out. Candidates sort with the most promising first."""

    rank: float  # minus its bound on the similarity
    graph: int
    bound: float  # on the gain
    total: float
    stage: int


class Sifting:
    """The search for one query, which is a graph or a position on the shelf."""

    def __init__(
        self,
        measure: Measure,
        shelf: Shelf,
        query: Graph | int,
        standings: Standings,
        graphs: int,
        cancel: Event | None,
        progress: Progress | None,
    ) -> None:
        self._measure, self._shelf, self._query, self._standings = measure, shelf, query, standings
        self._cancel, self._progress = cancel, progress
        self._graphs = self._unseen = self._open = graphs
        self._trial_steps = min(measure.steps, TRIAL_STEPS) if standings.goal.k else measure.steps // _LONG_TRIAL
        # A search shares its time among all candidates. Pairs within the library each have the whole of it.
        seconds = measure.options.time_limit if isinstance(query, Graph) else None
        self._deadline = math.inf if seconds is None else monotonic() + seconds
        self._trial = Budget(_UNLIMITED, seconds, cancel=cancel)

    def sift(self, screening: Screening, first: int, graphs: np.ndarray) -> None:
        """Settle these graphs of a piece of the library that starts at the position `first`."""
        standings = self._standings
        self._unseen -= len(graphs)
        graphs, bounds = screening.first_bounds(graphs, standings.bar)
        if standings.goal.k is None:
            queue = self._refined(screening, first, graphs, bounds, SCREENED)
            while queue:
                queue += self._advance(screening, first, queue.pop())
                self._report(len(queue))
        else:
            self._best_first(screening, first, graphs, bounds)
        self._report(0)

    def compare(self, index: int) -> None:
        """Settle one graph of the library without a screen."""
        self._standings.enter(index, self._compared(index))
        self._unseen -= 1
        self._report(0)

    def finish(self) -> None:
        """Count the graphs that were never brought up as settled."""
        self._unseen = 0
        self._report(0)

    def _best_first(self, screening: Screening, first: int, graphs: np.ndarray, bounds: np.ndarray) -> None:
        """Always work on the highest bound, so that the bar rises early and most graphs need only their first."""
        standings, hopes = self._standings, screening.similarities(bounds, screening.totals(graphs))
        order, batch, k = np.argsort(-hopes, kind="stable"), _FIRST_BATCH, standings.goal.k or 0
        queue: list[Candidate] = []
        # Hard candidates wait for a few more trials, as any of those may raise the bar and make them easy.
        waiting: list[Candidate] = []
        waited = eager = 0
        while True:
            least, top = standings.bar - _SLACK, -queue[0].rank if queue else -1.0
            # First bounds are loose, so the best of a batch get their turn before the next batch is screened.
            hurry = eager > 0 and top >= least and queue[0].stage < TRIED and screening.can_solve(queue[0].graph)
            found = []
            if len(order) and hopes[order[0]] >= max(top, least) and not hurry:
                chosen, order, batch = order[:batch], order[batch:], min(2 * batch, _LARGEST_BATCH)
                found = self._refined(screening, first, graphs[chosen], bounds[chosen], GLANCED)
                eager = k if len(chosen) > _FIRST_BATCH else 0
            elif waiting and (top < least or waited > _TRIALS_PER_HIT * k):
                found, waiting, waited = waiting, [], 0
            elif top < least:
                return
            elif queue[0].stage == GLANCED:
                found, eager = self._screen_the_best(screening, first, queue), eager - 1
            else:
                waiting += self._advance(screening, first, heappop(queue))
                waited, eager = waited + bool(waiting), eager - 1
            for candidate in found:
                heappush(queue, candidate)
            self._report(min(len(queue) + len(waiting) + len(order), self._open - self._unseen))

    def _screen_the_best(self, screening: Screening, first: int, queue: list[Candidate]) -> list[Candidate]:
        """Take the leading candidates that have had only a glance, and return those that pass the full screen."""
        best: list[Candidate] = []
        while queue and queue[0].stage == GLANCED and len(best) < _BEST_AT_ONCE:
            best.append(heappop(queue))
        graphs, bounds = np.array([each.graph for each in best]), np.array([each.bound for each in best])
        return self._refined(screening, first, graphs, bounds, SCREENED)

    def _refined(
        self, screening: Screening, first: int, graphs: np.ndarray, bounds: np.ndarray, stage: int
    ) -> list[Candidate]:
        """The graphs that also pass the second bound."""
        standings, totals = self._standings, screening.totals(graphs)
        needed = screening.needed(standings.bar, totals, standings.is_late(first + graphs))
        if standings.goal != Goal():
            self._trial.meter[LEFT] = _UNLIMITED
            bounds = screening.second_bounds(graphs, bounds, needed, _ROUNDS[stage], self._trial)
        kept = bounds >= needed
        graphs, bounds, totals = graphs[kept], bounds[kept], totals[kept]
        ranks = -screening.similarities(bounds, totals)
        return list(map(Candidate, ranks.tolist(), graphs.tolist(), bounds.tolist(), totals.tolist(), repeat(stage)))

    def _advance(self, screening: Screening, first: int, candidate: Candidate) -> list[Candidate]:
        """Work on a candidate, and return it if its trial does not settle it."""
        rank, graph, bound, total, stage = candidate
        tried = stage == TRIED
        standings, index = self._standings, first + graph
        needed = screening.needed(standings.bar, total, standings.is_late(index))
        if bound < needed or (tried and not standings.wants(index, -rank)):
            standings.rule_out(index)
        elif monotonic() >= self._deadline:
            standings.enter(index, screening.unsolved(bound, total))
        elif tried or not screening.can_solve(graph) or screening.size(graph) > _MOST_TRIED:
            standings.enter(index, screening.unsolved(bound, total))
            standings.enter(index, self._compared(index))
        else:
            self._trial.meter[LEFT] = self._trial_steps * VISITS_PER_STEP
            score = screening.solve(graph, bound, total, needed, self._trial)
            if score is not None:
                standings.enter(index, score)
                if score.similarity < score.upper_bound:
                    return [candidate._replace(rank=-score.upper_bound, stage=TRIED)]
        return []

    def _compared(self, index: int) -> Score:
        """The score from `compare` itself, with its whole budget, and the bar as its floor."""
        measure, b = self._measure, self._shelf[index]
        a = self._query if isinstance(self._query, Graph) else self._shelf[self._query]
        seconds = measure.options.time_limit if self._deadline == math.inf else self._deadline - monotonic()
        budget = Budget(measure.steps, seconds, progress=self._tick, cancel=self._cancel)
        match = measure.compare(a, b, self._standings.bar, budget)
        first, second = view_of(a, measure.mode).positions(), view_of(b, measure.mode).positions()
        pairs = [(first[x], second[y]) for x, y in match.pairs]
        return Score(match.similarity, match.upper_bound, pairs, match.distance, match.distance_lower_bound)

    def _report(self, still_open: int) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise KeyboardInterrupt
        self._open = still_open + self._unseen
        self._tick()

    def _tick(self, _: float = 0.0) -> None:
        if self._progress is not None:
            self._progress(self._graphs - self._open, self._graphs)
