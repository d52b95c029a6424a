"""The correspondence measure beside an integer program on HiGHS, and how far it reaches on real files.

python -m benchmarks.correspondence [--quick] [--data FOLDER]

FOLDER holds `machines/`. graphkin is timed through `compare` on graphs that it has not seen, so with its views and
tables; HiGHS is timed on a finished program.
"""

import argparse
import random
import time
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import highspy
import numpy as np

import graphkin as gk
from graphkin.measures import Options
from graphkin.measures.correspondence import Correspondence
from graphkin.measures.hierarchy import view_of
from graphkin.solver.many import Side

FORMATS = ("behavior-trees", "bpmn", "scxml")
SIZES = ((5, 10), (11, 20), (21, 40), (41, 120))


def integer_program(
    a: Side, b: Side, nodes: np.ndarray, edges: np.ndarray, split_cost: float, directed: bool, time_limit: float
) -> tuple[float | None, float]:
    """The best gain, or None if it is not proven in time, and the seconds that HiGHS took.

    There is a binary for each node pair and each split, and a fraction for each partner that a node or edge may count.
    """
    highs = highspy.Highs()
    for option, value in {
        "output_flag": False,
        "mip_rel_gap": 0.0,
        "threads": 1,
        "time_limit": float(time_limit),
    }.items():
        highs.setOptionValue(option, value)
    pairs = {pair: highs.addBinary() for pair in product(range(len(a.nodes)), range(len(b.nodes)))}
    turned = {(k, i): variable for (i, k), variable in pairs.items()}
    for own, other, paired, of_nodes, of_edges in ((a, b, pairs, nodes, edges), (b, a, turned, nodes.T, edges.T)):
        partners = range(len(other.nodes))
        for i, (row, weight) in enumerate(zip(own.nodes, own.node_weights, strict=True)):
            split = highs.addBinary(obj=-split_cost)
            alone = [highs.addVariable(0, 1) for _ in partners]
            highs.addConstr(highs.qsum(alone) + split <= 1)
            for k in partners:
                highs.addConstr(paired[i, k] <= alone[k] + split)
            _count_once(highs, paired, [(weight * of_nodes[row, other.nodes[k]], [(i, k)]) for k in partners])
        theirs = other.edges.tolist() + ([] if directed else other.edges[:, [1, 0, 2]].tolist())
        for (i, j, row), weight in zip(own.edges.tolist(), own.edge_weights, strict=True):
            _count_once(highs, paired, [(weight * of_edges[row, column], [(i, k), (j, h)]) for k, h, column in theirs])
    highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
    started = time.process_time()
    highs.run()
    proven = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return highs.getObjectiveValue() if proven else None, time.process_time() - started


def _count_once(highs: Any, paired: dict[Any, Any], offers: list[tuple[float, list[tuple[int, int]]]]) -> None:
    """Let a feature earn from one offer. All the offers that need one pair share it, which tightens the relaxation."""
    taken, needing = [], defaultdict(list)
    for similarity, ends in offers:
        if similarity > 0:
            taken.append(highs.addVariable(0, 1, obj=similarity / 2))
            for end in enumerate(ends):
                needing[end].append(taken[-1])
    if taken:
        highs.addConstr(highs.qsum(taken) <= 1)
    for (_, pair), variables in needing.items():
        highs.addConstr(highs.qsum(variables) <= paired[pair])


def by_highs(a: gk.Graph, b: gk.Graph, name: str, time_limit: float) -> tuple[float | None, float]:
    measure = Correspondence(Options(measure=name))
    first, second = view_of(a, measure.mode), view_of(b, measure.mode)
    tables = measure.tables(first, second)
    sides = measure.side(first), measure.side(second)
    gain, seconds = integer_program(*sides, tables.nodes, tables.edges, 1.0, True, time_limit)
    return gain and gain / measure.total(first, second), seconds


def by_graphkin(a: gk.Graph, b: gk.Graph, name: str) -> tuple[gk.Match, float]:
    a, b = replace(a), replace(b)
    started = time.process_time()
    match = gk.compare(a, b, measure=name)
    return match, time.process_time() - started


def check(match: gk.Match, expected: float | None) -> None:
    if expected is not None and not match.similarity - 1e-6 <= expected <= match.upper_bound + 1e-6:
        raise SystemExit(f"{match.a.path} and {match.b.path}: {match}, but HiGHS finds {expected}")


def hardest_case(repeats: int) -> None:
    a, b = (gk.read(f"example:soccerbots/{name}.yaml") for name in ("Goalkeeper", "AdvancedGoalkeeper"))
    match, first = by_graphkin(a, b, "CSF")
    expected, theirs = min((by_highs(a, b, "CSF", 60) for _ in range(repeats)), key=lambda result: result[1])
    check(match, expected)
    ours = min(by_graphkin(a, b, "CSF")[1] for _ in range(10 * repeats))
    print(f"CSF, Goalkeeper against AdvancedGoalkeeper (2^45 correspondences): {match}")
    print(f"  graphkin {ours * 1e3:.2f} ms, HiGHS {theirs * 1e3:.0f} ms: {theirs / ours:.0f}x")
    print(f"  the first call, which loads or compiles the solver: {first:.1f} s")


def real_files(folder: Path, count: int, time_limit: float) -> None:
    print(
        f"\nRandom pairs of real files at the default budget; HiGHS has {time_limit:g} s for a pair of up to 20 nodes"
    )
    print("format            nodes  proven  median ms  widest gap  HiGHS proven  median ms")
    rng = random.Random(2010)
    for name in FORMATS:
        graphs = gk.read_all(folder / name, on_error=lambda _: None)
        gk.compare(*sorted(graphs, key=lambda graph: abs(len(graph.nodes) - 12))[:2])  # loads the other solver
        for low, high in SIZES:
            fitting = [graph for graph in graphs if low <= len(graph.nodes) <= high]
            pairs = [rng.sample(fitting, 2) for _ in range(count if high <= 40 else max(count // 2, 1))]
            matches, ours = zip(*(by_graphkin(a, b, "correspondence") for a, b in pairs), strict=True)
            proven, gap = sum(m.proven for m in matches), max(m.upper_bound - m.similarity for m in matches)
            line = (
                f"{name:15} {f'{low}-{high}':>7} {f'{proven}/{len(pairs)}':>7} {median(ours) * 1e3:10.1f} {gap:11.3f}"
            )
            if high <= 20:
                scores, theirs = zip(*(by_highs(a, b, "correspondence", time_limit) for a, b in pairs), strict=True)
                for match, score in zip(matches, scores, strict=True):
                    check(match, score)
                line += f" {f'{len(pairs) - scores.count(None)}/{len(pairs)}':>13} {median(theirs) * 1e3:10.0f}"
            print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--data", type=Path)
    args = parser.parse_args()
    hardest_case(1 if args.quick else 5)
    if args.data:
        real_files(args.data / "machines", *((1, 1.0) if args.quick else (6, 3.0)))


if __name__ == "__main__":
    main()
