"""Search in large libraries, beside AStar-BMao and beside comparing with each graph.

python -m benchmarks.search --data FOLDER [--ged PROGRAM] [--seed N] [--only PART...] [--quick]

FOLDER holds `molecules/` and `machines/`. PROGRAM is `ged` from GitHub LijunChang/Graph_Edit_Distance. Queries are
drawn afresh from each collection. Times are CPU time on one core, after one search that loads the kernels, except that
whole commands and two cores are timed by the clock. The peer reports its own search time; the rest of its run is
loading. The part `tenfold` builds a library of 430,000 graphs, and runs only if named.
"""

import argparse
import csv
import random
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from msgspec import structs

import graphkin as gk
from benchmarks.pairs import molecule_text

EDIT = {"measure": "edit", "labels": "exact"}
QUERIES = {"aids": {1: 100, 3: 100, 5: 100, 7: 100}, "pubchem": {3: 100, 5: 100}}
MACHINES = 10_000
PARTS = ("molecules", "machines", "tenfold")
# Runs a command as a child, so that the peak memory is its own.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def timed(work: Callable[..., Any], *arguments: Any, clock: Any = time.process_time, **keywords: Any) -> Any:
    started = clock()
    result = work(*arguments, **keywords)
    return result, clock() - started


def astar(program: str, library: Path, queries: Path, distance: int) -> tuple[int, float, float]:
    """AStar-BMao's number of hits, its seconds of search, and those of its whole run."""
    command = [program, "-m", "search", "-p", "astar", "-l", "BMao", "-d", library, "-q", queries, "-t", str(distance)]
    run, whole = timed(subprocess.run, command, capture_output=True, text=True, check=True, clock=time.perf_counter)
    microseconds = re.findall(r"Total time: ([\d,]+)", run.stdout)[0].replace(",", "")
    return int(re.findall(r"#matches: (\d+)", run.stdout)[0]), int(microseconds) / 1e6, whole


def whole_command(queries: Path, library: Path, distance: int) -> tuple[float, float]:
    """The seconds and megabytes of `graphkin search` on one core."""
    flags = ["--measure", "edit", "--labels", "exact", "--max-distance", str(distance), "--workers", "1", "--json"]
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "graphkin", "search", queries, library, *flags]
    seconds, megabytes = subprocess.run(command, capture_output=True, check=True).stdout.split()
    return float(seconds), float(megabytes)


def check_known_answers(library: gk.Library, folder: Path, name: str, distance: int) -> None:
    with open(folder / f"range_{name}_tau{distance}.tsv") as file:
        known = {
            (int(row["query_index"]), row["graph_id"], int(row["ged"])) for row in csv.DictReader(file, delimiter="\t")
        }
    answers = library.search_many(folder / f"{name}_query100.txt", max_distance=distance, **EDIT)
    assert {(at, hit.name, hit.distance) for at, hits in enumerate(answers) for hit in hits} == known, "wrong hits"


def molecules(name: str, args: argparse.Namespace, work: Path) -> None:
    folder, stored, text, asked = args.data / "molecules", work / f"{name}.gkin", work / "all.txt", work / "queries.txt"
    _, indexing = timed(gk.Library.open(stored, create=True).index, folder / f"{name}.txt.gz")
    library, opening = timed(gk.Library, stored)
    _, first = timed(library.search, library[0], 3, **EDIT)
    _, preparing = timed(gk.Library(stored).search, library[0], max_distance=0, **EDIT)
    print(
        f"\n{name}: {len(library):,} graphs, {stored.stat().st_size / 1e6:.0f} MB stored, indexed in {indexing:.1f} s,"
    )
    print(f"opened in {opening:.3f} s, prepared by the first query in {preparing:.3f} s", end=" ")
    print(f"({first:.2f} s with loading or compiling kernels)\n")
    check_known_answers(library, folder, name, 3 if args.quick else 5)
    if args.ged:
        text.write_text(molecule_text(list(library)))
    print("| distance | queries | hits | graphkin, s | AStar-BMao, s | ratio | its loading, s |\n|" + "---|" * 7)
    drawn, notes = random.Random(args.seed).sample(range(len(library)), 100), []
    for distance, count in QUERIES[name].items():
        asked.write_text(molecule_text([library[at] for at in drawn[: count // 5 if args.quick else count]]))
        queries = gk.read_all(asked)
        answers, ours = timed(library.search_many, queries, max_distance=distance, workers=1, **EDIT)
        assert all(not hits.undecided and all(hit.proven for hit in hits) for hits in answers), "not all proven"
        hits, peer, whole = sum(map(len, answers)), "| |", None
        if args.ged:
            found, theirs, whole = astar(args.ged, text, asked, distance)
            assert found == hits, "AStar-BMao disagrees"
            peer = f"{theirs:.3f} | {theirs / ours:.1f}x | {whole - theirs:.2f}"
        print(f"| {distance} | {len(queries)} | {hits} | {ours:.3f} | {peer} |", flush=True)
        if distance == 5:
            seconds, megabytes = whole_command(asked, stored, distance)
            against = f"; AStar-BMao's whole run {whole:.2f} s, {whole / seconds:.1f}x" if whole else ""
            notes += [f"whole command at distance 5: {seconds:.2f} s, {megabytes:.0f} MB{against}"]
            notes += [two_cores(library, 3 * queries, max_distance=distance, **EDIT)]
    seconds = [timed(library.search, query, 5, time_limit=5, **EDIT)[1] for query in queries[:11]]
    print("", *notes, f"the nearest 5, median of {len(seconds)} queries: {median(seconds) * 1e3:.0f} ms", sep="\n")


def two_cores(library: gk.Library, queries: list[gk.Graph], **keywords: Any) -> str:
    runs = [timed(library.search_many, queries, workers=n, clock=time.perf_counter, **keywords)[1] for n in (1, 2) * 3]
    one, two = median(runs[::2]), median(runs[1::2])
    return f"two cores, median of 3: {two:.2f} s against {one:.2f} s on one, {one / two:.2f}x"


def mutated(graph: gk.Graph, rng: random.Random, labels: list[str]) -> gk.Graph:
    """A copy with up to a third of its nodes renamed, removed or given a new neighbour."""
    nodes, edges = list(graph.nodes), list(graph.edges)
    for step in range(rng.randint(1, max(len(nodes) // 3, 1))):
        at, choice = rng.randrange(len(nodes)), rng.random()
        node = nodes[at]
        label = rng.choice(labels) if rng.random() < 0.8 else f"{node.label} {rng.choice(labels)}"
        if choice < 0.5:
            nodes[at] = structs.replace(node, label=label)
        elif choice < 0.75 or len(nodes) < 4 or any(other.parent == node.id for other in nodes):
            nodes.append(gk.Node(f"new {step}", label, node.kind, parent=node.parent))
            edges += [gk.Edge(node.id, f"new {step}")] if graph.edges else []
        else:
            del nodes[at]
            edges = [edge for edge in edges if node.id not in (edge.source, edge.target)]
    return replace(graph, nodes=tuple(nodes), edges=tuple(edges))


def machines(args: argparse.Namespace) -> None:
    rng = random.Random(args.seed)
    real = [graph for graph in gk.read_all(args.data / "machines") if 4 <= len(graph.nodes) <= 120]
    labels = [node.label for graph in real for node in graph.nodes]
    graphs = real + [mutated(rng.choice(real), rng, labels) for _ in range(MACHINES - len(real))]
    queries = [mutated(graph, rng, labels) for graph in rng.sample(real, 20 if args.quick else 100)]
    library = gk.Library(graphs)
    _, preparing = timed(library.search, graphs[0], 5)
    answers, ours = timed(library.search_many, queries, 5, workers=1)
    # Comparing with each takes minutes for each query, so a sample stands for the library. It also checks the hits.
    each, size = 0.0, 20
    for hits in answers:
        for at in rng.sample(range(len(graphs)), size):
            match, seconds = timed(gk.compare, hits.query, graphs[at])
            each += seconds * len(graphs) / size
            assert match.similarity <= hits[-1].similarity or at in [hit.index for hit in hits], "a hit was missed"
        assert all(gk.compare(hits.query, hit.graph).similarity == hit.similarity for hit in hits), "a wrong score"
    open_ = sum(len(hits.undecided) + sum(not hit.proven for hit in hits) for hits in answers)
    print(f"\n{len(graphs):,} machines ({len(real)} real, the rest mutations), prepared in {preparing:.1f} s")
    print(f"top 5, default measure, {len(queries)} queries: {ours / len(queries) * 1e3:.1f} ms each, {open_} unproven")
    print(f"comparing with each, from {size} a query: {each / len(queries):.1f} s each, {each / ours:,.0f}x")
    print(two_cores(library, queries, k=5))
    if not args.quick:
        pairs, seconds = timed(gk.Library(graphs[:2000]).pairs, 0.9, workers=1)
        print(f"pairs at 0.9 among 2,000: {len(pairs):,} in {seconds:.1f} s, {len(pairs.undecided)} undecided")


def tenfold(args: argparse.Namespace, work: Path) -> None:
    """AIDS, and AIDS with nine more copies in each of which every molecule has one atom changed."""
    rng, graphs = random.Random(args.seed), gk.read_all(args.data / "molecules" / "aids.txt.gz")
    (work / "queries.txt").write_text(molecule_text(rng.sample(graphs, 100)))
    library = gk.Library.open(work / "tenfold.gkin", create=True)
    print()
    for copies in range(1, 11):
        library.add(graphs if copies == 1 else [with_one_atom_changed(graph, rng) for graph in graphs])
        if copies in (1, 10):
            seconds, megabytes = whole_command(work / "queries.txt", work / "tenfold.gkin", 5)
            print(f"whole command at distance 5 on {len(library):,} graphs: {seconds:.2f} s, {megabytes:.0f} MB")


def with_one_atom_changed(graph: gk.Graph, rng: random.Random) -> gk.Graph:
    nodes, at = list(graph.nodes), rng.randrange(len(graph.nodes))
    nodes[at] = structs.replace(nodes[at], label=rng.choice(nodes).label)
    return replace(graph, nodes=tuple(nodes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--ged")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS[:2])
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as work:
        for name in QUERIES if "molecules" in args.only else ():
            molecules(name, args, Path(work))
        if "machines" in args.only:
            machines(args)
        if "tenfold" in args.only:
            tenfold(args, Path(work))


if __name__ == "__main__":
    main()
