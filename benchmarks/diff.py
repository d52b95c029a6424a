"""The diff: its speed beside a bare parse, its memory, how it grows, and how often it finds the edits that were made.

python -m benchmarks.diff --data FOLDER [--quick]

FOLDER holds `machines/`. Each case runs in a process of its own, after one small diff that loads the solver. Times are
CPU time, the best of three where that is quick, and include reading both files. The baseline is lxml's parse of both
files and one Python visit of every element. Memory is the peak of the whole process.
"""

import argparse
import copy
import random
import resource
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

from lxml import etree

import graphkin as gk
from tests.diffing.edits import disguised, edited, word

SCXML = "{http://www.w3.org/2005/07/scxml}"


def widened(chart: Any, times: int) -> Any:
    """The chart with every region of its parallel state repeated, under new names."""
    chart = copy.deepcopy(chart)
    parallel = chart.find(f"{SCXML}parallel")
    regions = parallel.findall(f"{SCXML}state")
    for number in range(1, times):
        for region in map(copy.deepcopy, regions):
            for state in region.iter(f"{SCXML}state"):
                state.set("id", f"{state.get('id')}_{number}")
            parallel.append(region)
    return chart


def with_ten_edits(chart: Any, rng: random.Random) -> Any:
    """Two each of: rename a state, add a state, add a transition, remove a transition, add an entry action."""
    chart = copy.deepcopy(chart)
    parallel = chart.find(f"{SCXML}parallel")
    states = rng.sample(
        [state for state in parallel.iter(f"{SCXML}state") if state.find(f"{SCXML}state") is not None], 8
    )
    for transition in rng.sample(list(parallel.iter(f"{SCXML}transition")), 2):
        transition.getparent().remove(transition)
    for renamed, parent, source, entered in states[:4], states[4:]:
        renamed.set("id", word(rng))
        etree.SubElement(parent, f"{SCXML}state", id=word(rng))
        etree.SubElement(source, f"{SCXML}transition", event=word(rng), target=parent.get("id"))
        etree.SubElement(etree.SubElement(entered, f"{SCXML}onentry"), f"{SCXML}raise", event=word(rng))
    return chart


def random_chart(size: int, rng: random.Random) -> Any:
    """States with random names, nested at random, each with one transition to any other."""
    names = [f"{word(rng)}{number}" for number in range(size)]
    holders = [etree.Element(f"{SCXML}scxml")]
    for name in names:
        holders.append(etree.SubElement(rng.choice(holders), f"{SCXML}state", id=name))
        etree.SubElement(holders[-1], f"{SCXML}transition", event=word(rng)[:2], target=rng.choice(names))
    return holders[0]


def cases(machines: Path, folder: Path, quick: bool) -> Iterator[tuple[str, Path, Path, int | None]]:
    """Each case's name, two files, and the number of changes if that is known."""

    def saved(name: str, chart: Any) -> Path:
        (folder / name).write_bytes(etree.tostring(chart))
        return folder / name

    rng, bolero = random.Random(0), machines / "revisions/bolero-busy"
    yield "bolero-busy, a real revision", bolero / "before.scxml", bolero / "after.scxml", 5
    original = etree.parse(str(machines / "scxml/uscxml/LCCA.64.scxml")).getroot()
    for times in (1,) if quick else (1, 10):
        chart = widened(original, times)
        first = saved("first.scxml", chart)
        yield "ten edits", first, saved("second.scxml", with_ten_edits(chart, rng)), 10
        yield "unrelated", first, saved("second.scxml", random_chart(4098 * times, rng)), None


def best_seconds(run: Callable[[], Any]) -> tuple[Any, float]:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        started = time.process_time()
        result = run()
        times.append(time.process_time() - started)
    return result, min(times)


def measured(name: str, first: Path, second: Path, changes: int | None) -> str:
    gk.diff("example:soccerbots/Goalkeeper.yaml", "example:soccerbots/Forward.yaml")
    _, baseline = best_seconds(lambda: sum(1 for path in (first, second) for _ in etree.parse(str(path)).iter()))
    found, seconds = best_seconds(lambda: gk.diff(first, second))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    assert changes in (None, len(found.changes)), found
    assert not gk.diff(found.apply(found.a), found.b)
    match, comparing = best_seconds(lambda: gk.compare(found.a, found.b))
    verdicts = ["proven" if x.proven else f"{x.similarity:.5f} to {x.upper_bound:.5f}" for x in (found, match)]
    cells = (
        f"{len(found.a.nodes):,}",
        f"{len(found.changes):,}",
        verdicts[0],
        f"{seconds:.3f}",
        f"{seconds / baseline:.0f}",
    )
    return f"| {name} | {' | '.join(cells)} | {megabytes:.0f} | {comparing:.3f} | {verdicts[1]} |"


def seeded_edits(machines: Path, quick: bool) -> str:
    with warnings.catch_warnings(action="ignore"):
        graphs = gk.read_all(machines, expand=False)[:: 10 if quick else 1]
    rng, trials, concise, proven, seconds = random.Random(0), 0, 0, 0, []
    for graph in graphs:
        assert not gk.diff(graph, disguised(graph, rng)), graph.path
        for edits in range(1, 6):
            other = disguised(edited(graph, edits, rng), rng)
            started = time.process_time()
            found = gk.diff(graph, other)
            seconds.append(time.process_time() - started)
            trials, concise, proven = trials + 1, concise + (len(found.changes) <= edits), proven + found.proven
    return (
        f"{len(graphs)} real graphs with new ids, shuffled: no diff has changes. With 1 to 5 seeded edits on top, "
        f"{concise / trials:.1%} of {trials:,} diffs have no more changes than edits, "
        f"{proven / trials:.1%} are proven, and the median takes {median(seconds) * 1e3:.1f} ms."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--quick", action="store_true", help="leave out the tenfold sizes and most of the real files")
    args = parser.parse_args()
    print("| case | states | changes | mapping | diff, s | x bare parse | MB | compare, s | its score |")
    print("|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(args.data / "machines", Path(folder), args.quick):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(process.submit(measured, *case).result(), flush=True)
    print("\n" + seeded_edits(args.data / "machines", args.quick))


if __name__ == "__main__":
    main()
