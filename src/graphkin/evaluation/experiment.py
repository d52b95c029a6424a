"""The experiment of Flórez-Puga et al. (2010): each machine ranks all the others by each measure."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from statistics import fmean, pstdev
from time import perf_counter
from typing import Any, NamedTuple

from graphkin.errors import GraphkinError, OptionError
from graphkin.evaluation.enumeration import correspondences, enumerating
from graphkin.evaluation.inputs import machines_of, named_measures
from graphkin.evaluation.metrics import agreement
from graphkin.graph import Graph
from graphkin.measures.measure import Measure
from graphkin.measures.options import PAPER_MEASURES

SOCCERBOTS = "example:soccerbots"
MEASURES = (*PAPER_MEASURES, "default")
BUDGET = 20_000
"""The default for each pair. It is below that of `compare`, as there are thousands of pairs in a small folder."""
MOST_ENUMERATED = 1 << 20
"""The most correspondences that are enumerated for one pair; for one measure, sixty-four times as many."""

_QUICK = 0.02
"""A comparison that takes fewer seconds is run again, and the shortest of three times counts."""


class Trial(NamedTuple):
    """One query ranking all the other machines by one measure."""

    query: str
    agreement: float
    seconds: float
    unproven: int
    """The number of machines that were ranked by a lower bound."""
    correspondences: int
    """How many enumeration would score. There are none for the attribute measure."""
    enumeration_seconds: float | None
    """None unless enumeration could rank every machine."""


class Enumeration(NamedTuple):
    """Enumeration beside the solver, over the pairs of machines that it could finish."""

    pairs: int
    seconds: float
    solver_seconds: float
    disagreements: int
    """The pairs whose enumerated score lies outside the solver's bounds. Any is a fault."""
    pairs_left: int
    most_correspondences: int
    """Of any one pair, finished or not."""


class Outcome(NamedTuple):
    """How one measure did."""

    measure: str
    trials: list[Trial]
    enumeration: Enumeration | None

    @property
    def agreement(self) -> float:
        """The mean over the queries."""
        return fmean(trial.agreement for trial in self.trials)

    @property
    def deviation(self) -> float:
        """The standard deviation of the agreement over the queries."""
        return pstdev(trial.agreement for trial in self.trials)

    @property
    def seconds(self) -> float:
        """The mean time of a query."""
        return fmean(trial.seconds for trial in self.trials)


class Experiment(NamedTuple):
    """Each measure's agreement with the ranking by `reference`, and its time."""

    machines: int
    reference: str
    outcomes: list[Outcome]


class _Run(NamedTuple):
    similarity: float
    upper_bound: float
    seconds: float


_Pair = tuple[int, int]


def evaluate(
    source: Any = SOCCERBOTS,
    *,
    measures: str | Iterable[str] | None = None,
    reference: str | None = None,
    queries: int | None = None,
    max_nodes: int | None = None,
    enumeration: bool = True,
    progress: Callable[[int, int], object] | None = None,
    **options: Any,
) -> Experiment:
    """Rank the other machines for each query, by the paper's ten measures and the default one, or by `measures`.

    `source` is a Library or anything that one can be made from. Each ranking is compared with that of `reference`:
    ATTR, or the default measure if the machines lack attributes of their own. `queries` takes only so many machines as
    queries, evenly spread. The other options are those of `compare`.

    >>> [outcome] = evaluate(measures="WSS", enumeration=False).outcomes
    >>> len(outcome.trials), 0.5 < outcome.agreement < 1
    (15, True)
    """
    graphs = machines_of(source, max_nodes)
    if len(graphs) < 3:
        raise GraphkinError(f"comparing rankings takes at least 3 machines, not {len(graphs)}")
    if queries is not None and queries < 1:
        raise OptionError(f"queries must be 1 or more, not {queries}")
    described = sum(not graph.attributes for graph in graphs) < 2
    if reference is None and not described:
        warnings.warn("these machines have no attributes of their own: the default measure replaces ATTR", stacklevel=2)
    reference = reference or ("ATTR" if described else "default")
    options = {"budget": BUDGET} | options
    chosen = named_measures(MEASURES[0 if described else 1 :] if measures is None else measures, options)
    # Options that shape the measures under test, such as the hierarchy, must not move what they are tested against.
    [standard] = named_measures(reference, {"budget": options["budget"]}).values()
    wanted = min(queries or len(graphs), len(graphs))
    asked = [at * len(graphs) // wanted for at in range(wanted)]
    pairs = sorted({(min(q, k), max(q, k)) for q in asked for k in range(len(graphs)) if k != q})
    done, total = count(1), len(pairs) * (1 + 2 * len(chosen))
    bench = _Bench(graphs, asked, pairs, lambda: progress and progress(next(done), total))
    expected = bench.runs(standard, pairs)
    return Experiment(
        len(graphs), reference, [bench.outcome(*named, expected, enumeration) for named in chosen.items()]
    )


class _Bench(NamedTuple):
    """The machines, the queries among them, and each pair that a query is in. A pair's time counts for both."""

    graphs: list[Graph]
    queries: list[int]
    pairs: list[_Pair]
    advance: Callable[[], object]

    def runs(self, measure: Measure, pairs: Sequence[_Pair]) -> dict[_Pair, _Run]:
        runs = {}
        for i, k in pairs:
            runs[i, k] = _timed(measure, self.graphs[i], self.graphs[k])
            self.advance()
        return runs

    def outcome(self, name: str, measure: Measure, expected: dict[_Pair, _Run], enumeration: bool) -> Outcome:
        structural = measure.options.recipe.measure != "attribute"
        counts = {
            (i, k): correspondences(measure, self.graphs[i], self.graphs[k]) if structural else 0 for i, k in self.pairs
        }
        for i, k in {min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)}:
            measure.compare(self.graphs[i], self.graphs[k])  # loads or compiles the kernels before any clock runs
        runs = self.runs(measure, self.pairs)
        feasible = _feasible(counts) if structural and enumeration else []
        enumerated = self.runs(enumerating(measure), feasible)
        for _ in range(len(self.pairs) - len(feasible)):
            self.advance()
        trials = []
        for query in self.queries:
            own = [(min(query, k), max(query, k)) for k in range(len(self.graphs)) if k != query]
            trials.append(
                Trial(
                    self.graphs[query].name,
                    agreement(*([scores[pair].similarity for pair in own] for scores in (expected, runs))),
                    sum(runs[pair].seconds for pair in own),
                    sum(runs[pair].similarity != runs[pair].upper_bound for pair in own),
                    sum(counts[pair] for pair in own),
                    sum(enumerated[pair].seconds for pair in own) if enumerated.keys() >= set(own) else None,
                )
            )
        return Outcome(name, trials, _beside(enumerated, runs, counts) if structural and enumeration else None)


def _timed(measure: Measure, a: Graph, b: Graph) -> _Run:
    seconds = math.inf
    for _ in range(3):
        started = perf_counter()
        match = measure.compare(a, b)
        seconds = min(seconds, perf_counter() - started)
        if seconds > _QUICK:
            break
    return _Run(match.similarity, match.upper_bound, seconds)


def _feasible(counts: dict[_Pair, int]) -> list[_Pair]:
    """The pairs to enumerate, from the easiest."""
    pairs, left = [], 64 * MOST_ENUMERATED
    for pair in sorted(counts, key=counts.__getitem__):
        if counts[pair] > min(left, MOST_ENUMERATED):
            break
        pairs.append(pair)
        left -= counts[pair]
    return pairs


def _beside(enumerated: dict[_Pair, _Run], runs: dict[_Pair, _Run], counts: dict[_Pair, int]) -> Enumeration:
    return Enumeration(
        len(enumerated),
        sum(run.seconds for run in enumerated.values()),
        sum(runs[pair].seconds for pair in enumerated),
        sum(
            not runs[pair].similarity - 1e-6 <= run.similarity <= runs[pair].upper_bound + 1e-6
            for pair, run in enumerated.items()
        ),
        len(runs) - len(enumerated),
        max(counts.values()),
    )
