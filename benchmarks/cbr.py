"""The cbrkit plug-in beside cbrkit's own exact graph measures, on equal scores. It needs Python 3.13 and cbrkit.

python -m benchmarks.cbr [--quick]

Each pair is two new random cbrkit graphs, so graphkin's time includes converting them. A rival that takes more than
the time limit for a pair drops out.
"""

import argparse
import random
import signal
import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

import cbrkit
from cbrkit.sim import graphs
from rapidfuzz.distance import Levenshtein

from graphkin import cbr

AS_CBRKIT = {"measure": "weighted", "contains": True, "labels": "levenshtein"}
"""The options under which graphkin scores as cbrkit does: paired nodes and edges over all those of the query."""

SIZES = ((4, 6), (6, 9), (8, 12), (10, 15), (10, 20), (12, 18), (15, 22))
VERBS = ("find", "grab", "lift", "move", "open", "check", "wait", "drop")
THINGS = ("box", "door", "ball", "goal", "cup", "key")
EVENTS = ("done", "failed", "timeout", "seen", "lost", "ready", "blocked")


def random_case(rng: random.Random, size: int, transitions: int | None = None) -> Any:
    """A connected machine, by default with one and a half transitions a state."""
    ends = [(rng.randrange(node), node) for node in range(1, size)]
    ends += [tuple(rng.sample(range(size), 2)) for _ in range((transitions or size * 3 // 2) - len(ends))]
    nodes = {f"n{node}": f"{rng.choice(VERBS)} {rng.choice(THINGS)}" for node in range(size)}
    edges = {
        f"e{number}": {"source": f"n{source}", "target": f"n{target}", "value": rng.choice(EVENTS)}
        for number, (source, target) in enumerate(ends)
    }
    return cbrkit.model.graph.from_dict({"nodes": nodes, "edges": edges, "value": None})


def exact_measures() -> dict[str, Callable[[Any, Any], Any]]:
    text = Levenshtein.normalized_similarity
    parts = {
        "node_sim_func": lambda x, y: text(x, y),
        "edge_sim_func": graphs.SemanticEdgeSim(0, 0, lambda x, y: text(x, y)),
    }
    return {
        "brute_force": graphs.brute_force(**parts),
        "astar": graphs.astar.build(**parts, partial_mapping=True),
        "qap": graphs.qap(**parts),
    }


def _give_up(*_: object) -> None:
    raise TimeoutError


def timed(function: Callable[..., Any], *arguments: Any, time_limit: float = 0.0) -> tuple[Any, float]:
    """The result and the CPU seconds of one call. Raises TimeoutError soon after a time limit other than 0."""
    signal.signal(signal.SIGALRM, _give_up)
    signal.setitimer(signal.ITIMER_REAL, time_limit)
    try:
        started = time.process_time()
        return function(*arguments), time.process_time() - started
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def pairs(sizes: tuple[tuple[int, int], ...], count: int, time_limit: float) -> None:
    rng, ours, rivals = random.Random(2014), cbr.similarity(**AS_CBRKIT), exact_measures()
    names = list(rivals)
    for function in (ours, *rivals.values()):
        function(random_case(rng, 3), random_case(rng, 3))
    print(f"Mean ms for {count} pairs of each size; the limit for a pair is {time_limit:g} s")
    print(f"{'nodes':>5} {'edges':>5} {'graphkin':>9}", *(f"{name:>20}" for name in names))
    for size, transitions in sizes:
        cases = [(random_case(rng, size, transitions), random_case(rng, size, transitions)) for _ in range(count)]
        scores, seconds = zip(*(timed(ours, *pair) for pair in cases), strict=True)
        cells = dict.fromkeys(names, "past the limit")
        for name, rival in list(rivals.items()):
            try:
                expected, theirs = zip(*(timed(rival, *pair, time_limit=time_limit) for pair in cases), strict=True)
            except TimeoutError:
                del rivals[name]
                continue
            # HiGHS stops within 1e-4 of the optimum, as cbrkit sets no gap.
            if not all(x.proven and -1e-6 < x.value - y.value < 1e-4 for x, y in zip(scores, expected, strict=True)):
                raise SystemExit(f"graphkin and {name} disagree at {size} nodes")
            cells[name] = f"{fmean(theirs) * 1e3:,.1f} ({fmean(theirs) / fmean(seconds):,.0f}x)"
        print(
            f"{size:5} {transitions:5} {fmean(seconds) * 1e3:9.2f}",
            *(f"{cell:>20}" for cell in cells.values()),
            flush=True,
        )


def retrieval(count: int) -> None:
    rng = random.Random(2025)
    casebase = {number: random_case(rng, rng.randint(6, 14)) for number in range(count)}
    first, query = random_case(rng, 10), random_case(rng, 10)
    print(f"\nThe best 5 of {count:,} cases, for a second query, with graphkin's measure")
    heads = []
    for name, retriever in (
        ("cbrkit.retrieval.build(similarity)", cbrkit.retrieval.build(cbr.similarity(**AS_CBRKIT))),
        ("retriever", cbr.retriever(5, **AS_CBRKIT)),
    ):
        cbrkit.retrieval.apply_query(casebase, first, retriever)
        result, seconds = timed(cbrkit.retrieval.apply_query, casebase, query, retriever)
        heads.append([round(result.similarities[key].value, 9) for key in result.ranking[:5]])
        if heads[-1] != heads[0]:
            raise SystemExit("the retriever misses some of the best cases")
        print(f"{name:36} {seconds * 1e3:8.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    pairs(*((((4, 6), (10, 15)), 3, 3.0) if args.quick else (SIZES, 10, 10.0)))
    retrieval(200 if args.quick else 2000)


if __name__ == "__main__":
    main()
