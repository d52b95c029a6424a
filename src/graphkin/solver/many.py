"""The many-to-many solver: the correspondence under which nodes and edges earn most, less a cost for each split."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphkin.solver.budget import LEFT, Budget
from graphkin.solver.jit import kernel
from graphkin.solver.many_incumbent import GOAL, offer, restore
from graphkin.solver.many_pairing import TOLERANCE, Pairing, cover, extend, include, lay_out, trim
from graphkin.solver.many_search import search


class Side(NamedTuple):
    """One graph. A's rows are rows of the similarity tables, and B's are columns."""

    nodes: np.ndarray  # int32[n]: each node's row
    edges: np.ndarray  # int32[m, 3]: source, target, row
    node_weights: np.ndarray  # float64[n], from 0 to 1
    edge_weights: np.ndarray  # float64[m]


class Solution(NamedTuple):
    """The best correspondence found. None gains more than `upper`."""

    gain: float
    upper: float
    pairs: list[tuple[int, int]]  # sorted; no pair is there that adds nothing, unless it is pinned
    proven: bool  # the search ended: the correspondence is the best, or none gains more than the floor


def solve(
    a: Side,
    b: Side,
    node_similarity: np.ndarray,
    edge_similarity: np.ndarray,
    *,
    split_cost: float,
    directed: bool,
    budget: Budget,
    grain: float = 0.0,
    floor: float = -np.inf,
    pins: Sequence[tuple[int, int]] = (),
    start: Sequence[tuple[int, int]] = (),
) -> Solution:
    """Find the best set of node pairs. The worst case is exponential; with a split cost of 0 it is quadratic.

    Each node and edge of both graphs earns half its weight times its best similarity with a partner, and each node with
    several partners costs `split_cost`. The tables are C-contiguous float64, from 0 to 1. The pairs in `pins` are
    always included, and the search begins with those in `start`.

    Every total must be a multiple of `grain`, unless that is 0. Gains up to `floor` are not sought: if there is no
    greater one, the result is proven with `upper` at most the floor, and its pairs may be poor ones.

    Memory is bounded: graphs too large to search get local improvement of `start`, and a simple bound.
    """
    n = len(a.nodes)
    gain, upper, found, proven = _maximise(
        np.concatenate((a.nodes, b.nodes)),
        np.concatenate((a.edges, b.edges + np.array((n, n, 0), np.int32))),
        np.concatenate((a.node_weights, b.node_weights, a.edge_weights, b.edge_weights)),
        n,
        node_similarity,
        edge_similarity,
        bool(directed),
        float(split_cost),
        float(grain),
        float(floor),
        np.array([*pins, *start], np.int64).reshape(-1, 2),
        len(pins),
        budget.meter,
    )
    return Solution(gain, upper, sorted([(i, k - n) for i, k in found[1 : 1 + found[0, 0]].tolist()]), proven)


@kernel
def _maximise(
    rows: np.ndarray,
    edges: np.ndarray,
    weights: np.ndarray,
    n: int,
    node_similarity: np.ndarray,
    edge_similarity: np.ndarray,
    directed: bool,
    split_cost: float,
    grain: float,
    floor: float,
    start: np.ndarray,
    pins: int,
    meter: np.ndarray,
) -> tuple[float, float, np.ndarray, bool]:
    nodes, ports, partners = lay_out(rows, edges, weights, n, directed)
    pairing = Pairing(nodes, ports, partners, node_similarity, edge_similarity, n, split_cost)
    best = np.empty((len(partners) + 1, 2), np.int32)
    goals = np.empty(1, GOAL)
    goal = goals[0]  # it points into `goals`, which the last line keeps alive
    goal.gain, goal.floor, goal.grain, goal.bonus = -np.inf, floor, grain, 0.0
    for index in range(len(start)):
        v, k = start[index, 0], n + start[index, 1]
        include(pairing, v, k, meter)
        if index < pins:
            nodes[v].pinned, nodes[k].pinned = nodes[v].count, nodes[k].count
    held_back = meter[LEFT] // 2  # on very large graphs the bound must leave steps for the correspondence
    meter[LEFT] -= held_back
    upper = cover(pairing, meter)
    meter[LEFT] = max(meter[LEFT], 0) + held_back
    offer(pairing, goal, best)
    while upper >= goal.needed and extend(pairing, meter):
        offer(pairing, goal, best)
    if upper >= goal.needed:
        upper = search(pairing, goal, best, upper, directed, meter)
        restore(pairing, best, meter)
    proven = upper < goal.needed
    trim(pairing, np.float64(-1e-12), meter)  # pairs that add nothing
    goal.gain = -np.inf
    offer(pairing, goal, best)
    if grain > 0.0:
        upper = np.floor((upper + TOLERANCE) / grain) * grain
    return goals[0].gain, max(goals[0].gain, floor if proven else upper), best, proven
