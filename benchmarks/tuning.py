"""Choose the default measure's parameters on groups of related machines, and check them on groups left out.

python -m benchmarks.tuning [--quick] [--data FOLDER] [--camunda FOLDER]

FOLDER holds `machines/`, with `groups.tsv` and `expected.tsv`. Each grouped file of up to 110 nodes is a query, and
ranks all the others of its format. A setting's merit is its mean average precision (MAP), averaged over the formats
with labels shown and with labels hidden as by `graphkin evaluate --hide-labels`.

`--camunda` names a checkout of github.com/camunda/bpmn-for-research, on a sample of which the default is then scored.
"""

import argparse
import csv
import random
from itertools import combinations, islice, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import graphkin as gk
from graphkin.evaluation.baseline import tf_idf
from graphkin.evaluation.group_file import read_groups
from graphkin.evaluation.groups import without_labels
from graphkin.evaluation.metrics import retrieval
from graphkin.measures.comparison import measure_for
from graphkin.measures.hierarchy import view_of
from graphkin.measures.options import Options

FORMATS = ("bpmn", "scxml", "behavior-tree")
MOST_NODES = 110
BUDGET = 200
GRID = {
    "divisor": ["max", "mean"],
    "unnamed_weight": [0.5, 1.0],
    "link_weight": [0.1, 0.2, 0.4],
    "part_weights": [(0.5, 0.3, 0.2), (0.4, 0.2, 0.4)],
}
ABLATIONS = {"divisor": "max", "unnamed_weight": 1, "link_weight": 1, "edge_structure": 0}
DRAWINGS = 15
"""How many of Camunda's diagrams are taken for each process and language."""


class Collection(NamedTuple):
    name: str
    graphs: list[gk.Graph]
    groups: np.ndarray  # each graph's group; one in no group has its path

    @property
    def queries(self) -> list[int]:
        return [at for at, group in enumerate(self.groups) if (self.groups == group).sum() > 1]


def collections(folder: Path) -> list[Collection]:
    groups = read_groups(folder / "groups.tsv")
    with open(folder / "expected.tsv", encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if int(row["nodes"]) <= MOST_NODES]
    readable = {Path(graph.path): graph for graph in gk.read_all(folder, on_error=print)}
    found = []
    for name in FORMATS:
        paths = [row["path"] for row in rows if row["format"] == name and folder / row["path"] in readable]
        graphs = [readable[folder / path] for path in paths]
        shown = Collection(name, graphs, np.array([groups.get(path, path) for path in paths]))
        found += [shown, shown._replace(name="hidden", graphs=[without_labels(graph) for graph in shown.graphs])]
    return found


def drawings(folder: Path) -> tuple[Collection, np.ndarray]:
    """A seeded sample of Camunda's diagrams, grouped by process, and the language of each. Empty ones are left out."""
    rng, found = random.Random(2027), []
    for process in sorted((folder / "BPMN for Research").glob("*/0*")):
        paths = sorted(process.glob("02-*/*.bpmn"))
        graphs = (graph for graph in map(gk.read, rng.sample(paths, len(paths))) if graph.nodes)
        found += [(graph, process.name[:2], process.parent.name) for graph in islice(graphs, DRAWINGS)]
    if not found:
        raise SystemExit(f"{folder} is not a checkout of bpmn-for-research")
    chosen, processes, languages = zip(*found, strict=True)
    return Collection("camunda", list(chosen), np.array(processes)), np.array(languages)


def similarities(collection: Collection, options: dict[str, Any]) -> np.ndarray:
    """A machine that ranks below all of a query's kin cannot change its precision, so its score is not sought."""
    measure, (_, graphs, groups) = measure_for(Options(**options, budget=BUDGET)), collection
    views = [view_of(graph, measure.mode) for graph in graphs]
    scores, worst_kin = np.zeros((len(graphs), len(graphs))), np.full(len(graphs), 2.0)
    for i, k in sorted(combinations(range(len(graphs)), 2), key=lambda pair: groups[pair[0]] != groups[pair[1]]):
        a, b, kin = views[i], views[k], groups[i] == groups[k]
        floor = 0.0 if kin else min(worst_kin[i], worst_kin[k])
        nodes, edges = min(len(a.nodes), len(b.nodes)), min(len(a.edges), len(b.edges))
        most = sum(min(nodes, view.node_weight) + min(edges, view.edge_weight) for view in (a, b)) / 2
        if most >= floor * measure.total(a, b):
            scores[i, k] = scores[k, i] = measure.compare(graphs[i], graphs[k], floor).similarity
        if kin:
            worst_kin[[i, k]] = np.minimum(worst_kin[[i, k]], scores[i, k])
    return scores[collection.queries]


def precisions(collection: Collection, scores: np.ndarray, ranked: Any = True) -> np.ndarray:
    """Each query's average precision among the other machines, or those of them in `ranked`, bool[queries, graphs]."""
    groups, queries = collection.groups, collection.queries
    others = ranked & (np.arange(len(groups)) != np.array(queries)[:, None])
    return np.array(
        [
            retrieval(row[among], groups[among] == groups[query]).average_precision
            for query, row, among in zip(queries, scores, others, strict=True)
        ]
    )


def held_out(data: list[Collection], tried: list[list[np.ndarray]]) -> list[np.ndarray]:
    """Score each group with the setting that is best on all the other groups."""
    groups = [collection.groups[collection.queries] for collection in data]
    result = [np.zeros(len(column)) for column in groups]
    for group in np.unique(np.concatenate(groups)):
        left_out = [column == group for column in groups]
        merits = [sum(x[~out].mean() for x, out in zip(row, left_out, strict=True)) for row in tried]
        for scores, chosen, out in zip(result, tried[int(np.argmax(merits))], left_out, strict=True):
            scores[out] = chosen[out]
    return result


def report(title: str, row: list[np.ndarray]) -> None:
    means = [scores.mean() for scores in row]
    print(f"{title:32}" + "".join(f"{mean:14.3f}" for mean in (*means, np.mean(means))), flush=True)


def heading(columns: list[str]) -> None:
    print(f"{'MAP':32}" + "".join(f"{name:>14}" for name in (*columns, "mean")))


def camunda(folder: Path) -> None:
    collection, languages = drawings(folder)
    same = languages[:, None] == languages
    heading(["all diagrams", "same language", "the other"])
    for title, scores in (
        ("TF-IDF", tf_idf(collection.graphs, collection.queries)),
        ("default", similarities(collection, {})),
        ("default, max and no discount", similarities(collection, {"divisor": "max", "unnamed_weight": 1})),
    ):
        report(title, [precisions(collection, scores, ranked) for ranked in (True, same, ~same)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="score only the default, without the grid")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--camunda", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if arguments.camunda:
        camunda(arguments.camunda)
    data = collections(arguments.data / "machines")
    heading([collection.name for collection in data])
    report("TF-IDF", [precisions(c, tf_idf(c.graphs, c.queries)) for c in data])
    report("default", [precisions(c, similarities(c, {})) for c in data])
    if arguments.quick:
        return
    for name, value in ABLATIONS.items():
        report(f"with {name}={value}", [precisions(c, similarities(c, {name: value})) for c in data])
    tried = []
    for values in product(*GRID.values()):
        tried.append([precisions(c, similarities(c, dict(zip(GRID, values, strict=True)))) for c in data])
        report(" ".join(map(str, values)), tried[-1])
    report("each group left out of tuning", held_out(data, tried))


if __name__ == "__main__":
    main()
