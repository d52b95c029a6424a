"""Exact comparison of two graphs, beside AStar-BMao and the FORI integer program on HiGHS.

python -m benchmarks.pairs --data FOLDER [--ged PROGRAM] [--seed N] [--quick]

FOLDER holds `molecules/` and `machines/`. PROGRAM is `ged` from GitHub LijunChang/Graph_Edit_Distance. graphkin is
timed through `compare` on graphs that it has not seen, on one core, after one call that loads its solver. The peers
report their own time, without loading. HiGHS gets only the first pairs of a set, and its ratio is to graphkin's time
on those same pairs. A pair that it does not finish counts as its time limit.
"""

import argparse
import random
import re
import subprocess
import tempfile
import time
import warnings
from pathlib import Path
from statistics import mean, median

import graphkin as gk
from benchmarks import fori

ASTAR_SIZES = (10, 15, 20)
PROGRAM_PAIRS = {30: 10}
PROGRAM_SECONDS = 30.0

Pairs = list[tuple[gk.Graph, gk.Graph]]


def timed(pairs: Pairs, **options: str) -> tuple[list[gk.Match], list[float]]:
    matches, seconds = [], []
    for a, b in pairs:
        started = time.process_time()
        matches.append(gk.compare(a, b, **options))
        seconds.append(time.process_time() - started)
    return matches, seconds


def molecule_text(graphs: list[gk.Graph]) -> str:
    lines = []
    for number, graph in enumerate(graphs):
        lines += [f"t # {number}", *(f"v {node.id} {node.label}" for node in graph.nodes)]
        lines += [f"e {edge.source} {edge.target} {edge.label}" for edge in graph.edges]
    return "\n".join(lines) + "\n"


def astar(program: str, pairs: Pairs) -> tuple[list[int], float]:
    """AStar-BMao's distances and its seconds in all."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in "ab"]
        for file, graphs in zip(files, zip(*pairs, strict=True), strict=True):
            file.write_text(molecule_text(list(graphs)))
        command = [program, "-m", "pair", "-p", "astar", "-l", "BMao", "-d", files[0], "-q", files[1], "-g"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    microseconds = re.findall(r"Total time: ([\d,]+)", output)[0].replace(",", "")
    return [int(distance) for distance in re.findall(r"^(\d+)\s*$", output, re.MULTILINE)], int(microseconds) / 1e6


def summary(matches: list[gk.Match], seconds: list[float]) -> str:
    proven = f"{sum(match.proven for match in matches)} of {len(matches)}"
    return f"{proven} | {median(seconds) * 1e3:.2f} | {mean(seconds) * 1e3:.2f}"


def molecule_row(name: str, size: int, pairs: Pairs, ged: str | None, share: float) -> str:
    matches, seconds = timed(pairs, measure="edit", labels="exact")
    peer = ""
    if ged and size in ASTAR_SIZES:
        distances, total = astar(ged, pairs)
        assert distances == [match.distance for match in matches], "AStar-BMao disagrees"
        peer = f"AStar-BMao: {total / len(pairs) * 1e3:,.2f} ms, {total / sum(seconds):,.1f}x"
    elif size in PROGRAM_PAIRS:
        count = max(1, int(PROGRAM_PAIRS[size] * share))
        results = [fori.edit_distance(a, b, PROGRAM_SECONDS) for a, b in pairs[:count]]
        assert all(found in (None, match.distance) for (found, _), match in zip(results, matches, strict=False))
        total = sum(spent for _, spent in results)
        peer = f"FORI on HiGHS, {count} pairs: {total / count * 1e3:,.0f} ms, {total / sum(seconds[:count]):,.0f}x"
    return f"| {name} | {summary(matches, seconds)} | {peer} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--ged")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    share, rng = 0.1 if args.quick else 1.0, random.Random(args.seed)
    count = int(100 * share)

    aids = gk.read_all(args.data / "molecules" / "aids.txt.gz")
    started = time.process_time()
    gk.compare(aids.pop(), aids.pop(), measure="edit", labels="exact", budget=1)
    print(f"first call, loading or compiling the solver: {time.process_time() - started:.2f} s\n")
    print("| pairs | proven | median, ms | mean, ms | peer's mean, and its ratio to ours |\n|---|---|---|---|---|")
    for size in (10, 15, 20, 30, 50):
        files = [args.data / "molecules" / "pairs" / f"aids_n{size}_{side}.txt" for side in "ab"]
        if files[0].exists():
            pairs = list(zip(*map(gk.read_all, files), strict=True))[:count]
            print(molecule_row(f"AIDS, {size} nodes, fixed set", size, pairs, args.ged, share), flush=True)
        drawn = rng.sample([graph for graph in aids if abs(len(graph.nodes) - size) <= 2], 2 * count)
        pairs = list(zip(drawn[:count], drawn[count:], strict=True))
        print(molecule_row(f"AIDS, {size} nodes, drawn afresh", size, pairs, args.ged, share), flush=True)

    warnings.simplefilter("ignore")
    for folder in sorted((args.data / "machines").iterdir()):
        if folder.is_dir() and not folder.name.startswith(("_", "revisions")):
            machines = [graph for graph in gk.read_all(folder) if 4 <= len(graph.nodes) <= 120]
            pairs = [(a, b) for a, b in (rng.sample(machines, 2) for _ in range(2 * count))]
            print(f"| {folder.name}, 4 to 120 nodes, default measure | {summary(*timed(pairs))} | |", flush=True)


if __name__ == "__main__":
    main()
