"""How fast each format is read: against a bare parse plus one Python visit of every element, and at ten times the size.

python -m benchmarks.reading [--quick] [--data FOLDER]

FOLDER holds `machines/` (real files, listed in its `expected.tsv`) and `molecules/aids.txt.gz`.
"""

import argparse
import csv
import gc
import gzip
import json
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lxml import etree
from ruamel.yaml import YAML

import graphkin as gk
from benchmarks.reading_samples import WRITERS

LARGEST_REAL_MACHINE = 4_098


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The least CPU time of several runs."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def visit(value: Any) -> None:
    if isinstance(value, dict):
        value = value.values()
    elif not isinstance(value, list):
        return
    for item in value:
        visit(item)


def bare_parse(path: Path) -> bool:
    """Parse a file with its usual library and visit each element (in XML, its tag and attributes).

    False unless it is XML, JSON or YAML.
    """
    data = path.read_bytes()
    if path.suffix == ".json":
        visit(json.loads(data))
    elif path.suffix == ".yaml":
        visit(YAML(typ="safe").load(data))
    elif path.suffix in (".xml", ".scxml", ".bpmn", ".graphml", ".gxl"):
        for element in etree.fromstring(data).iter():
            _ = element.tag, element.items()
    else:
        return False
    return True


def time_files(paths: list[Path], repeats: int) -> tuple[float, str]:
    """The time to read some files, and its ratio to their bare parse."""
    ours = seconds(lambda: [gk.read(path, expand=False) for path in paths], repeats)
    if not bare_parse(paths[0]):
        return ours, "-"
    return ours, f"{ours / seconds(lambda: [bare_parse(path) for path in paths], repeats):.1f}x"


def generated_files(folder: Path, size: int, repeats: int, only: list[str]) -> None:
    print(f"\n| generated | {size:,} states, ms | of bare parse | {10 * size:,} states, ms | of bare parse | growth |")
    print("|---|---|---|---|---|---|")
    for name, write in WRITERS.items():
        if only and not any(word in name for word in only):
            continue
        results = []
        for states in (size, 10 * size):
            path = folder / name
            path.write_text(write(states))
            graph = gk.read(path)
            assert len(graph.nodes) >= states and (name == "btcpp.xml" or len(graph.edges) == 2 * states), name
            del graph
            results.append(time_files([path], 1 if name.endswith(".yaml") and states > size else repeats))
        (small, small_ratio), (large, large_ratio) = results
        cells = f"{small * 1e3:.0f} | {small_ratio} | {large * 1e3:.0f} | {large_ratio} | {large / small:.1f}x"
        print(f"| {name} | {cells} |", flush=True)


def real_files(machines: Path, repeats: int) -> None:
    by_format: dict[str, list[Path]] = {}
    with open(machines / "expected.tsv", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if not row["note"]:
                assert len(gk.read(machines / row["path"], expand=False).nodes) >= int(row["nodes"]), row["path"]
                by_format.setdefault(row["format"], []).append(machines / row["path"])
    print(
        "\n| real files | count | ms for all | of bare parse | largest, ms | of bare parse |\n|---|---|---|---|---|---|"
    )
    for name, paths in by_format.items():
        total, ratio = time_files(paths, repeats)
        one, one_ratio = time_files([max(paths, key=lambda path: path.stat().st_size)], 3 * repeats)
        print(f"| {name} | {len(paths)} | {total * 1e3:.0f} | {ratio} | {one * 1e3:.1f} | {one_ratio} |", flush=True)
    count = len(gk.read_all(machines, on_error=id))
    whole = seconds(lambda: gk.read_all(machines, on_error=id), repeats)
    print(f"\nThe whole folder, references expanded: {count} machines in {whole:.2f} s")


def molecules(collection: Path, folder: Path, copies: int) -> None:
    larger = folder / "larger.txt"
    with open(larger, "wb") as file:
        for _ in range(copies):
            file.write(gzip.decompress(collection.read_bytes()))
    print("\n| molecules | s | peak memory of the process, MB |\n|---|---|---|")
    for path in (collection, larger):
        start = time.process_time()
        count = len(gk.read_all(path))
        taken, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"| {count:,} | {taken:.2f} | {peak} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="the folder of real files")
    parser.add_argument("--quick", action="store_true", help="a tenth of the sizes")
    parser.add_argument("--only", nargs="+", default=[], help="generate only the files with one of these in their name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.data:
            molecules(options.data / "molecules" / "aids.txt.gz", Path(scratch), 1 if options.quick else 10)
            real_files(options.data / "machines", 3)
        generated_files(Path(scratch), LARGEST_REAL_MACHINE // (10 if options.quick else 1), 3, options.only)


if __name__ == "__main__":
    main()
