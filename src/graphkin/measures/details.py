"""What a Match pairs, element by element."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from graphkin.measures.comparison import measure_for
from graphkin.measures.content import Classes
from graphkin.measures.edge_pairs import best_for_each, best_one_to_one, candidate_edges
from graphkin.measures.hierarchy import view_of
from graphkin.measures.match import Details, EdgePair, Match, NodePair
from graphkin.measures.measure import DIGITS, Measure, Task
from graphkin.measures.view import View

T = TypeVar("T")
_BLOCK = 64
_NUDGE = 1e-5
"""Added to the gain of edges that may pair, so that they are shown as a pair even if nothing else is alike."""


def details_of(match: Match) -> Details:
    """Pair the edges as the score did, and look up the similarity of every pair."""
    if match.options.recipe.measure == "attribute":
        return Details([], [], [], [], [], [])
    measure = measure_for(match.options)
    a, b = view_of(match.a, measure.mode), view_of(match.b, measure.mode)
    first, second = a.positions(), b.positions()
    nodes = [(first[x], second[y]) for x, y in match.pairs]
    task = Task(match.a.directed and match.b.directed, measure.new_budget())
    of_nodes = partial(measure.similarity.of_nodes, inside=measure.sub_machines(a, b, task)[0])
    node_classes = [(a.node_rows[i], b.node_rows[k]) for i, k in nodes]
    node_scores = cells(of_nodes, a.node_classes, b.node_classes, np.array(node_classes).reshape(-1, 2))
    edges, edge_scores = _paired_edges(measure, a, b, candidate_edges(a, b, nodes, task.directed))
    return Details(
        [NodePair(a.nodes[i], b.nodes[k], score) for (i, k), score in zip(nodes, _rounded(node_scores), strict=True)],
        [EdgePair(a.edges[e], b.edges[f], score) for (e, f), score in zip(edges, _rounded(edge_scores), strict=True)],
        _left_over(a.nodes, {i for i, _ in nodes}),
        _left_over(b.nodes, {k for _, k in nodes}),
        _left_over(a.edges, {e for e, _ in edges}),
        _left_over(b.edges, {f for _, f in edges}),
    )


def cells(
    table: Callable[[Classes, Classes], np.ndarray], rows: Classes, columns: Classes, wanted: np.ndarray
) -> np.ndarray:
    """`table(rows, columns)` at the cells in `wanted`, int[c, 2], in time and memory that grow only with c."""
    distinct, spread = np.unique(wanted, axis=0, return_inverse=True)
    values = np.empty(len(distinct))
    for start in range(0, len(distinct), _BLOCK):
        block = distinct[start : start + _BLOCK]
        (firsts, row), (seconds, column) = (np.unique(side, return_inverse=True) for side in block.T)
        values[start : start + _BLOCK] = table(rows.subset(firsts.tolist()), columns.subset(seconds.tolist()))[
            row, column
        ]
    return values[spread.reshape(-1)]


def _paired_edges(measure: Measure, a: View, b: View, candidates: np.ndarray) -> tuple[list[list[int]], np.ndarray]:
    def look_up(table: Callable[[Classes, Classes], np.ndarray], pairs: np.ndarray) -> np.ndarray:
        wanted = np.column_stack((a.edge_rows[pairs[:, 0], 2], b.edge_rows[pairs[:, 1], 2]))
        return cells(table, a.edge_classes, b.edge_classes, wanted)

    candidates = candidates[look_up(measure.similarity.pairable, candidates) > 0]
    choose = best_one_to_one if measure.one_to_one else best_for_each
    chosen = candidates[choose(candidates, look_up(measure.edge_gains, candidates) + _NUDGE)]
    return chosen.tolist(), look_up(measure.similarity.of_edges, chosen)


def _rounded(scores: np.ndarray) -> list[float]:
    return scores.round(DIGITS).tolist()


def _left_over(elements: Sequence[T], paired: set[int]) -> list[T]:
    return [element for at, element in enumerate(elements) if at not in paired]
