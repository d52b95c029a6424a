"""Retrieval quality against groups of machines that are known to belong together."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from graphkin.errors import GraphkinError, ReadError
from graphkin.evaluation.baseline import tf_idf
from graphkin.evaluation.group_file import read_groups
from graphkin.evaluation.inputs import machines_of, named_measures, real_path
from graphkin.evaluation.metrics import Retrieval, retrieval
from graphkin.formats import table
from graphkin.formats.source import open_source
from graphkin.graph import Graph
from graphkin.library.executors import run_all
from graphkin.measures.measure import Measure

BASELINE = "TF-IDF"
ALL_FORMATS = "all"


class Quality(NamedTuple):
    """How well one measure finds the other members of each query's group, among the machines of one format."""

    format: str
    measure: str
    machines: int
    queries: int
    precision_at_1: float
    mean_average_precision: float
    ndcg: float
    unproven: int
    """The number of pairs that were ranked by a lower bound."""


class _Collection(NamedTuple):
    """Machines that are ranked against each other."""

    format: str
    graphs: list[Graph]
    groups: np.ndarray  # a number for each graph; one in no group has a number of its own
    queries: list[int]


def evaluate_groups(
    source: Any,
    groups: str | os.PathLike[str] | Mapping[str, str],
    *,
    measures: str | Iterable[str] = ("default",),
    hide_labels: bool = False,
    max_nodes: int | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    **options: Any,
) -> list[Quality]:
    """Precision at 1, MAP and nDCG of some measures and of a TF-IDF baseline, for each format and over all.

    `source` is a Library or anything that one can be made from. `groups` gives the group of a machine's path or name:
    a mapping, or a table whose paths are relative to it. Each machine that shares its group is a query, and ranks all
    the others of its format; formats that a group spans count as one. `hide_labels` blanks the labels and attributes
    of nodes and edges, which leaves kinds and shape. The other options are those of `compare`.

    >>> groups = {"Goalkeeper": "goal", "UnblockableGoalkeeper": "goal"}
    >>> [(row.measure, row.precision_at_1) for row in evaluate_groups("example:soccerbots", groups)]
    [('TF-IDF', 1.0), ('default', 1.0)]
    """
    chosen = named_measures(measures, options)
    folder, known = ("", groups) if isinstance(groups, Mapping) else (os.path.dirname(groups), read_groups(groups))
    graphs = machines_of(source, None)
    members = [
        (without_labels(graph) if hide_labels else graph, group)
        for graph, group in zip(graphs, _groups_of(graphs, known, folder), strict=True)
        if max_nodes is None or len(graph.nodes) <= max_nodes
    ]
    collections = [collection for collection in _by_format(members) if collection.queries]
    if not collections:
        raise GraphkinError("no group has two members among these machines, so there is nothing to retrieve")
    pairs = [(c, q, k) for c in collections for q, k in _pairs(c)]
    work = [(measure, c.graphs[q], c.graphs[k]) for measure in chosen.values() for c, q, k in pairs]
    scores = iter(run_all(_score, work, workers=workers, executor=None, progress=progress))
    rows = [_quality(c, BASELINE, tf_idf(c.graphs, c.queries), 0) for c in collections]
    rows += [_quality(c, name, *_matrix(c, [next(scores) for _ in _pairs(c)])) for name in chosen for c in collections]
    overall = [_overall([row for row in rows if row.measure == name]) for name in (BASELINE, *chosen)]
    return sorted(rows, key=lambda row: row.format) + (overall if len(collections) > 1 else [])


def _groups_of(graphs: Sequence[Graph], known: Mapping[str, str], folder: str) -> list[str | None]:
    """Each graph's group, by its file or else by its name."""
    by_path = {os.path.realpath(os.path.join(folder, key)): key for key in known if "\0" not in os.fspath(key)}
    keys = [by_path.get(real_path(graph) or "", graph.name) for graph in graphs]
    if missing := sorted(map(str, set(known) - set(keys))):
        warnings.warn(f"{len(missing)} of the grouped machines were not found, such as {missing[0]!r}", stacklevel=3)
    return [known.get(key) for key in keys]


def without_labels(graph: Graph) -> Graph:
    """The graph with only the kinds and shape of its nodes and edges."""
    return replace(
        graph,
        nodes=tuple(structs.replace(node, label="", attributes={}) for node in graph.nodes),
        edges=tuple(structs.replace(edge, label="", attributes={}) for edge in graph.edges),
    )


def _format_of(path: str | None) -> str:
    if path is None or not os.path.isfile(path):  # made in Python, or stored in a library whose files have gone
        return "other"
    try:
        with open_source(path) as source:
            return table.recognise(source).name
    except ReadError:
        return "other"


def _by_format(members: Sequence[tuple[Graph, str | None]]) -> list[_Collection]:
    formats = {path: _format_of(path) for path in {graph.path for graph, _ in members}}
    pools = {name: {name} for name in formats.values()}
    first_format: dict[str, str] = {}
    for graph, group in members:
        if group is not None:
            joined = pools[formats[graph.path]] | pools[first_format.setdefault(group, formats[graph.path])]
            pools |= dict.fromkeys(joined, joined)
    pooled: dict[str, list[tuple[Graph, str | None]]] = {}
    for graph, group in members:
        pooled.setdefault("+".join(sorted(pools[formats[graph.path]])), []).append((graph, group))
    return [_collection(name, pool) for name, pool in pooled.items()]


def _collection(name: str, members: Sequence[tuple[Graph, str | None]]) -> _Collection:
    first: dict[str, int] = {}
    numbers = [at if group is None else first.setdefault(group, at) for at, (_, group) in enumerate(members)]
    sizes = Counter(numbers)
    queries = [at for at, number in enumerate(numbers) if sizes[number] > 1]
    return _Collection(name, [graph for graph, _ in members], np.array(numbers), queries)


def _pairs(collection: _Collection) -> list[tuple[int, int]]:
    """Each query with each other machine, but two queries only once."""
    queries = set(collection.queries)
    return [(q, k) for q in collection.queries for k in range(len(collection.graphs)) if k > q or k not in queries]


def _score(work: tuple[Measure, Graph, Graph], cancel: Event) -> tuple[float, bool]:
    measure, a, b = work
    match = measure.compare(a, b, budget=measure.new_budget(cancel))
    return match.similarity, match.proven


def _matrix(collection: _Collection, scores: Sequence[tuple[float, bool]]) -> tuple[np.ndarray, int]:
    """float64[queries, machines] from the scores of `_pairs`, and how many of them are unproven."""
    rows = {query: row for row, query in enumerate(collection.queries)}
    matrix = np.zeros((len(rows), len(collection.graphs)))
    for (q, k), (similarity, _) in zip(_pairs(collection), scores, strict=True):
        matrix[rows[q], k] = similarity
        if k in rows:
            matrix[rows[k], q] = similarity
    return matrix, sum(not proven for _, proven in scores)


def _quality(collection: _Collection, measure: str, matrix: np.ndarray, unproven: int) -> Quality:
    name, graphs, groups, queries = collection
    results = [
        retrieval(np.delete(scores, query), np.delete(groups, query) == groups[query])
        for query, scores in zip(queries, matrix, strict=True)
    ]
    return Quality(name, measure, len(graphs), len(queries), *Retrieval(*np.mean(results, axis=0).tolist()), unproven)


def _overall(rows: Sequence[Quality]) -> Quality:
    """The rows of one measure together, in which every query counts the same."""
    _, measures, machines, queries, *scores, unproven = zip(*rows, strict=True)
    means = Retrieval(*np.average(scores, axis=1, weights=queries).tolist())
    return Quality(ALL_FORMATS, measures[0], sum(machines), sum(queries), *means, sum(unproven))
