"""The method of Flórez-Puga et al. (2010), to time beside the solvers: score every correspondence, and keep the best.

It works on the measures' own views and tables, and scores all correspondences of a pair at once in NumPy.
"""

import math
from collections.abc import Callable
from copy import copy
from functools import lru_cache, partial
from itertools import chain, permutations, product

import numpy as np

from graphkin.graph import Graph
from graphkin.measures.correspondence import Correspondence
from graphkin.measures.hierarchy import view_of
from graphkin.measures.measure import Measure, Score, Task
from graphkin.measures.one_to_one import OneToOne
from graphkin.measures.tables import Tables
from graphkin.measures.view import View
from graphkin.solver.one_to_one import Solution


def correspondences(measure: Measure, a: Graph, b: Graph) -> int:
    """How many correspondences enumeration scores for two graphs, including those of their distinct sub-machines."""
    first, second = view_of(a, measure.mode), view_of(b, measure.mode)
    tiers = (product(x.values(), y.values()) for x, y in zip(first.tiers, second.tiers, strict=False))
    sizes = [sorted((len(x.nodes), len(y.nodes))) for x, y in chain([(first, second)], *tiers)]
    return sum(math.perm(more, fewer) if measure.one_to_one else 2 ** (fewer * more) for fewer, more in sizes)


def enumerating(measure: Measure) -> Measure:
    """The same measure by enumeration. Its matches have the right similarity, and no pairs."""
    twin = copy(measure)
    best: Callable[..., Score] = _best_mapping if measure.one_to_one else _best_relation
    twin.best = partial(best, measure)  # type: ignore[method-assign]
    twin.score = partial(Measure.score, twin)  # type: ignore[method-assign]
    return twin


def _best_mapping(measure: OneToOne, a: View, b: View, tables: Tables, task: Task) -> Score:
    """No gain is negative, so only the mappings that pair every node of the smaller graph are tried."""
    total, nodes, edges = measure.total(a, b), tables.nodes, tables.edges
    if len(a.nodes) > len(b.nodes):
        a, b, nodes, edges = b, a, nodes.T, edges.T
    images = _injections(len(a.nodes), len(b.nodes))
    gains = np.zeros(images.shape[1])
    for row, image in zip(a.node_rows, images, strict=True):
        gains += nodes[row, b.node_rows][image]
    theirs = _bundles(b, task.directed)
    for (i, j), rows in _bundles(a, task.directed).items():
        if task.directed or i <= j:
            table = np.zeros((len(b.nodes), len(b.nodes)))
            for ends, columns in theirs.items():
                table[ends] = _matched(edges, rows, columns)
            gains += table[images[i], images[j]]
    gain = float(gains.max())
    return measure.score_of(Solution(gain, gain, np.empty(0, np.int32), True), total)


@lru_cache(maxsize=16)
def _injections(n: int, m: int) -> np.ndarray:
    """int32[n, m! / (m - n)!]: the image of each node under each mapping."""
    images = np.fromiter(chain.from_iterable(permutations(range(m), n)), np.int32)
    return images.reshape(math.perm(m, n), n).T.copy()


def _bundles(view: View, directed: bool) -> dict[tuple[int, int], list[int]]:
    """The classes of the edges from each node to each other."""
    bundles: dict[tuple[int, int], list[int]] = {}
    for source, target, row in view.edge_rows.tolist():
        for ends in {(source, target)} if directed else {(source, target), (target, source)}:
            bundles.setdefault(ends, []).append(row)
    return bundles


def _matched(gains: np.ndarray, rows: list[int], columns: list[int]) -> float:
    """The most that two bundles of parallel edges gain, paired one to one."""
    if len(rows) == len(columns) == 1:
        return gains[rows[0], columns[0]]
    from scipy.optimize import linear_sum_assignment

    block = gains[np.ix_(rows, columns)]
    return block[linear_sum_assignment(block, maximize=True)].sum()


def _best_relation(measure: Correspondence, a: View, b: View, tables: Tables, task: Task) -> Score:
    """A correspondence is a number with one bit for each pair of nodes."""
    n, m = len(a.nodes), len(b.nodes)
    relations = np.arange(1 << n * m)
    holds = np.array([relations >> bit & 1 for bit in range(n * m)], np.bool_).reshape(n, m, len(relations))
    gains = np.zeros(len(relations))
    sides = (a, b, holds, tables.nodes, tables.edges), (b, a, holds.swapaxes(0, 1), tables.nodes.T, tables.edges.T)
    for own, other, paired, nodes, edges in sides:
        side, theirs = measure.side(own), _bundles(other, task.directed)
        gains -= measure.options.split_cost * (paired.sum(axis=1, dtype=np.uint8) > 1).sum(axis=0, dtype=np.uint8)
        for partners, row, weight in zip(paired, side.nodes, side.node_weights, strict=True):
            gains += weight / 2 * (partners * nodes[row, other.node_rows, None]).max(axis=0, initial=0.0)
        for (i, j, row), weight in zip(side.edges.tolist(), side.edge_weights, strict=True):
            best = np.zeros(len(relations))
            for (k, h), columns in theirs.items():
                np.maximum(best, (paired[i, k] & paired[j, h]) * max(edges[row, at] for at in columns), out=best)
            gains += weight / 2 * best
    total = measure.total(a, b)
    similarity = float(gains.max()) / total if total else 1.0
    return Score(similarity, similarity, [])
