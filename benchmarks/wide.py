"""Every command, public function, measure, hierarchy mode and label similarity, at three sizes.

python -m benchmarks.wide [--only TEXT] [--embedding] [--seed N] [--quick]

The sizes are 12, 120 and 1,200 nodes for one machine, 30, 300 and 3,000 machines for a library, and 200, 2,000 and
20,000 concepts. Each cell is the wall time of one call in a fresh fork of a process that has loaded its solvers, or of
one whole command. `*` marks a result that is not proven. Memory is the greatest peak in the row.
"""

import argparse
import json
import multiprocessing
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import graphkin as gk
from benchmarks import wide_samples as samples
from graphkin.measures.options import HIERARCHIES

SCALES = (1, 10, 100)
PATIENCE = 30  # seconds
MEASURES = ("default", "weighted", "edit", "correspondence")
SHAPES = (samples.statechart, samples.tree, samples.deep_statechart, samples.automaton, samples.symmetric)

Prepare = Callable[[int, random.Random], Callable[[], Any]]
"""From a scale and a seed, makes the inputs and returns the work to time."""


def on_pair(work: Callable[..., Any], shape: Any = samples.statechart, related: bool = True, **options: Any) -> Prepare:
    def prepare(scale: int, rng: random.Random) -> Callable[[], Any]:
        a = shape(12 * scale, rng)
        return partial(work, a, samples.edited(a if related else shape(12 * scale, rng), rng), **options)

    return prepare


def on_library(work: Callable[..., Any], **options: Any) -> Prepare:
    def prepare(scale: int, rng: random.Random) -> Callable[[], Any]:
        graphs = samples.families(30 * scale, rng)
        return partial(work, gk.Library(graphs), samples.edited(graphs[0], rng), **options)

    return prepare


def on_concepts(work: Callable[..., Any]) -> Prepare:
    def prepare(scale: int, rng: random.Random) -> Callable[[], Any]:
        document = samples.ontology(200 * scale, rng)
        names = [names[0] for names in rng.sample(list(document["nodes"].values()), 10 * scale)]
        return lambda: work(gk.Concepts.from_dict(document), names)

    return prepare


def on_files(arguments: str, folder: Path) -> Prepare:
    def prepare(scale: int, rng: random.Random) -> Callable[[], Any]:
        here = folder / str(scale)
        if not here.exists():
            a, graphs = samples.statechart(12 * scale, rng), samples.families(30 * scale, rng)
            files = {"a": a, "b": samples.edited(a, rng), "query": samples.edited(graphs[0], rng)}
            files |= {f"machines/{graph.name}": graph for graph in graphs}
            (here / "machines").mkdir(parents=True)
            for name, graph in files.items():
                (here / f"{name}.json").write_text(json.dumps(graph.to_dict()))
            (here / "concepts.json").write_text(json.dumps(samples.ontology(200 * scale, rng)))
            rows = (f"machines/{graph.name}.json\t{number // 5}\n" for number, graph in enumerate(graphs))
            (here / "groups.tsv").write_text("path\tgroup\n" + "".join(rows))
        return partial(command, arguments, here)

    return prepare


def command(arguments: str, folder: Path) -> None:
    line = [sys.executable, "-m", "graphkin", *arguments.split()]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, timeout=PATIENCE - 1)
    if done.returncode > 1:
        raise gk.GraphkinError(done.stderr)


def comparisons(embedding: bool) -> Iterator[tuple[str, Prepare]]:
    for measure, hierarchy in product(MEASURES, HIERARCHIES):
        yield f"compare, {measure}, {hierarchy}", on_pair(gk.compare, measure=measure, hierarchy=hierarchy)
    yield "compare, attribute", on_pair(gk.compare, measure="attribute")
    yield "compare, contains", on_pair(gk.compare, contains=True)
    labels: dict[str, Any] = {"exact": "exact", "levenshtein": "levenshtein", "a function": lambda x, y: x[:4] == y[:4]}
    labels["concepts"] = gk.Concepts.from_dict(samples.ontology(2000, random.Random(0)))
    for name, similarity in (labels | ({"embedding": "embedding"} if embedding else {})).items():
        yield f"compare, labels by {name}", on_pair(gk.compare, labels=similarity)
        yield f"search, labels by {name}", on_library(gk.Library.search, k=5, labels=similarity)
    for shape, related, work in product(SHAPES, (True, False), (gk.compare, gk.diff)):
        kin = "edited" if related else "unrelated"
        yield f"{work.__name__}, {kin} {shape.__name__.replace('_', ' ')}", on_pair(work, shape, related)
    for hierarchy in ("structural", "flat"):
        yield f"compare, deep, {hierarchy}", on_pair(gk.compare, samples.deep_statechart, hierarchy=hierarchy)


def functions() -> Iterator[tuple[str, Prepare]]:
    yield "flatten", on_pair(lambda a, _: gk.flatten(a))
    yield "to_dict, from_dict", on_pair(lambda a, _: gk.Graph.from_dict(a.to_dict()))
    yield "to_networkx, from_networkx", on_pair(lambda a, _: gk.from_networkx(gk.to_networkx(a)))
    yield "diff, apply", on_pair(lambda a, b: gk.diff(a, b).apply(a))
    for measure, hierarchy in product(MEASURES, HIERARCHIES):
        yield (
            f"search, {measure}, {hierarchy}",
            on_library(gk.Library.search, k=5, measure=measure, hierarchy=hierarchy),
        )
    yield "search, attribute", on_library(gk.Library.search, measure="attribute")
    yield "search_many, 20 queries", on_library(lambda library, _: library.search_many(list(library)[:20], k=5))
    yield "pairs", on_library(lambda library, _: library.pairs(0.8))
    yield "clusters", on_library(lambda library, _: library.clusters(0.8))
    yield "parts", on_library(lambda library, _: library.parts())
    yield "matrix of a tenth", on_library(lambda library, _: gk.Library(list(library)[::10]).matrix())
    yield "concepts, similarity", on_concepts(lambda concepts, names: concepts.similarity(*names[:2]))
    yield "concepts, explain", on_concepts(lambda concepts, names: concepts.explain(*names[:2]))
    yield "concepts, similar", on_concepts(lambda concepts, names: concepts.similar(names[0]))
    yield "concepts, matrix of a twentieth", on_concepts(gk.Concepts.matrix)
    yield "concepts, cluster of a twentieth", on_concepts(gk.Concepts.cluster)
    yield "concepts, set_matrix", on_concepts(lambda c, names: c.set_matrix(zip(*[iter(names)] * 10, strict=True)))


COMMANDS = (
    "show a.json",
    "show a.json --svg out.svg",
    "compare a.json b.json",
    "compare a.json b.json --html out.html",
    "diff a.json b.json",
    "diff a.json b.json --html out.html",
    "search query.json machines",
    "search --sketch kick->*->wait machines",
    "index all.gkin machines",
    "index all.gkin",
    "search query.json all.gkin --html out.html",
    "pairs all.gkin --min-similarity 0.8 --clusters",
    "pairs all.gkin --min-similarity 0.8 --html out.html",
    "evaluate machines --groups groups.tsv --max-nodes 12",
    "concepts similar concepts.json ball",
    "concepts compare concepts.json ball goal",
    "concepts matrix concepts.json ball goal door",
    "concepts cluster concepts.json ball goal door",
)


def measure_once(prepare: Prepare, scale: int, seed: int, pipe: Any) -> None:
    work = prepare(scale, random.Random(seed))
    started = time.perf_counter()
    try:
        result = work()
        unproven = getattr(result, "proven", True) is False or getattr(result, "undecided", ())
        cell = f"{(time.perf_counter() - started) * 1e3:,.1f}{'*' if unproven else ''}"
    except gk.GraphkinError:
        cell = "refused"
    except subprocess.TimeoutExpired:
        cell = f"over {PATIENCE} s"
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    pipe.send((cell, peak // 1024))


def measured(prepare: Prepare, scale: int, seed: int) -> tuple[str, int]:
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=measure_once, args=(prepare, scale, seed, theirs))
    child.start()
    theirs.close()
    result = ours.recv() if ours.poll(PATIENCE + 10) else (f"over {PATIENCE} s", 0)
    child.kill()
    child.join()
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the rows whose name holds this text")
    parser.add_argument("--embedding", action="store_true", help="also time the sentence model, which is downloaded")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--quick", action="store_true", help="leave out the largest size")
    args = parser.parse_args()
    print("| work | small, ms | large, ms | ten times large, ms | MB |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        commands = [(f"`graphkin {line}`", on_files(line, Path(folder))) for line in COMMANDS]
        for name, prepare in [*comparisons(args.embedding), *functions(), *commands]:
            if args.only in name:
                if not name.startswith("`"):
                    prepare(3, random.Random(args.seed + 1))()  # loads, or compiles, what this work needs
                cells = [measured(prepare, scale, args.seed) for scale in SCALES[: 2 if args.quick else 3]]
                print(
                    f"| {name} | {' | '.join(cell for cell, _ in cells)} | {max(mb for _, mb in cells)} |", flush=True
                )


if __name__ == "__main__":
    main()
