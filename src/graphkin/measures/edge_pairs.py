"""Which edges pair, once the nodes have."""

from collections.abc import Sequence

import numpy as np

from graphkin.measures.view import View
from graphkin.solver.budget import Budget
from graphkin.solver.one_to_one import solve


def candidate_edges(a: View, b: View, pairs: Sequence[tuple[int, int]], directed: bool) -> np.ndarray:
    """int32[c, 2], sorted: each edge of `a` with each edge of `b` whose ends are partners of its ends."""
    partners: dict[int, list[int]] = {}
    for first, second in pairs:
        partners.setdefault(first, []).append(second)
    between: dict[tuple[int, int], list[int]] = {}
    for edge, (source, target, _) in enumerate(b.edge_rows.tolist()):
        between.setdefault((source, target), []).append(edge)
        if not directed:
            between.setdefault((target, source), []).append(edge)
    found = {
        (edge, other)
        for edge, (source, target, _) in enumerate(a.edge_rows.tolist())
        for start in partners.get(source, ())
        for end in partners.get(target, ())
        for other in between.get((start, end), ())
    }
    return np.array(sorted(found), np.int32).reshape(-1, 2)


def best_one_to_one(candidates: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """bool[c]: the candidates that gain most together, using each edge once. That is an assignment problem."""
    if not len(candidates):
        return np.zeros(0, np.bool_)
    firsts, seconds = (np.zeros(size + 1, np.int32) for size in candidates.max(axis=0))
    no_edges, no_gains = np.zeros((0, 3), np.int32), np.zeros((0, 0))
    found = solve(
        firsts, no_edges, seconds, no_edges, gains, no_gains, directed=True, budget=Budget(), candidates=candidates
    )
    return found.mapping[candidates[:, 0]] == candidates[:, 1]


def best_for_each(candidates: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """bool[c]: for each edge of either side, its first best candidate."""
    chosen = np.zeros(len(candidates), np.bool_)
    order = np.argsort(-gains, kind="stable")
    for side in candidates[order].T:
        chosen[order[np.unique(side, return_index=True)[1]]] = True
    return chosen
