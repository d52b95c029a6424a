"""The one-to-one solver: branch and bound for the partial mapping with the greatest node gains plus edge gains."""

from typing import NamedTuple

import numpy as np

from graphkin.solver.assignment import ENTRY, VERTEX
from graphkin.solver.budget import STOPPED, Budget
from graphkin.solver.jit import inner, kernel, spend
from graphkin.solver.problem import build
from graphkin.solver.relaxation import LANE, Relaxation, bound, prune, smooth
from graphkin.solver.rounding import grow, total_gain

TOLERANCE = 1e-7
"""Gains closer than this, as a share of the largest single gain, count as equal."""
ALL_PAIRS = np.empty((0, 2), np.int32)
TUNING = np.array([3.0, 0.8, 0.7, 1.0, 0.7, 0.15, 10, 0.1, 0.3, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])

_LEVEL = np.dtype([("bound", "f8"), ("pair", "i8"), ("live_pairs", "i8"), ("live_links", "i8"), ("saved", "i8")])


class Solution(NamedTuple):
    """The best mapping found. No mapping gains more than `upper`, which is infinite if time ran out very early."""

    gain: float
    upper: float
    mapping: np.ndarray  # int32[nodes of A]: the partner in B, or -1
    proven: bool  # the search ended: the mapping is the best, or none gains more than the floor


def solve(
    a_nodes: np.ndarray,
    a_edges: np.ndarray,
    b_nodes: np.ndarray,
    b_edges: np.ndarray,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    *,
    directed: bool,
    budget: Budget,
    grain: float = 0.0,
    floor: float = -1.0,
    candidates: np.ndarray | None = None,
) -> Solution:
    """Find the partial one-to-one mapping from A to B that gains most. The worst case is exponential.

    `a_nodes` is int32[n], each node's row in `node_gain`; `a_edges` is int32[m, 3], each edge's source, target and row
    in `edge_gain`. B's are columns. Both tables are C-contiguous float64 and at least 0, except that a negative node
    gain forbids the pair. Self-loops and parallel edges are allowed.

    Every total must be a multiple of `grain`, unless that is 0. Gains up to `floor` are not sought: if there is no
    greater one, the result is proven with `upper` at most the floor, and its mapping may be a poor or empty one.

    With `candidates`, int32[c, 2] sorted by the node of A, only those pairs are allowed, and `node_gain` is
    float64[c]. Time and memory then depend on c, not on the product of the sizes.
    """
    if candidates is None:
        candidates = ALL_PAIRS
    elif len(candidates):
        node_gain = node_gain.reshape(1, -1)
    else:
        return Solution(0.0, 0.0, np.full(len(a_nodes), -1, np.int32), True)
    arrays = a_nodes, a_edges, b_nodes, b_edges, node_gain, edge_gain
    return Solution(*maximise(*arrays, bool(directed), float(grain), float(floor), candidates, budget.meter))


@kernel
def maximise(a_nodes, a_edges, b_nodes, b_edges, node_gain, edge_gain, directed, grain, floor, candidates, meter):
    """`solve` for other kernels: `candidates` is empty for all pairs, and otherwise `node_gain` is float64[1, c]."""
    return tuned(a_nodes, a_edges, b_nodes, b_edges, node_gain, edge_gain, directed, grain, floor, candidates, meter, TUNING.copy())


@kernel
def tuned(
    a_nodes: np.ndarray,
    a_edges: np.ndarray,
    b_nodes: np.ndarray,
    b_edges: np.ndarray,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    directed: bool,
    grain: float,
    floor: float,
    candidates: np.ndarray,
    meter: np.ndarray,
    T,
) -> tuple[float, float, np.ndarray, bool]:
    n, nodes = len(a_nodes), len(a_nodes) + len(b_nodes)
    pairs, links, lanes = build(a_nodes, a_edges, b_nodes, b_edges, node_gain, edge_gain, directed, candidates, meter)
    state = Relaxation(
        pairs,
        np.empty(len(pairs), np.uint32),
        links,
        np.empty(lanes, LANE),
        np.empty(lanes, VERTEX),
        np.empty(len(pairs) + 2 * len(links), ENTRY),
        n,
        nodes,
    )
    best, chosen, queue = np.empty(nodes, np.int32), np.empty(nodes, np.int32), np.empty(n, np.int32)
    levels, saved = np.empty(n + 1, _LEVEL), np.empty(0, np.float64)
    whole = meter[STOPPED] == 0
    for node in range(nodes):
        best[node] = -1
    for lane in range(lanes):
        state.lanes[lane].price = state.lanes[lane].settled = state.lanes[lane].flow = 0.0
    scale = 0.0
    for p in range(len(pairs)):
        state.order[p] = p
        scale = max(scale, pairs[p].gain)
    for index in range(len(links)):
        scale = max(scale, links[index].gain)
    tolerance = TOLERANCE * scale
    live_pairs, live_links, depth, used, rounds = len(pairs), len(links), 0, 0, 0
    gain, upper, proven, ceiling = 0.0, np.inf, False, np.inf
    while True:
        previous, turn, closed, going = np.inf, 0, False, True
        while True:
            if rounds > 0:
                temperature = T[5] * (ceiling - max(gain, floor)) / min(n, nodes - n)
                if rounds == 1:
                    _start(state, live_pairs, live_links, T)
                sweeps = int(T[6] if depth == 0 else T[9])
                smooth(state, live_pairs, live_links, temperature, sweeps, T)
                spend(meter, sweeps * (live_pairs + live_links))
            value = bound(state, live_pairs, live_links)
            going = spend(meter, 3 * (live_pairs + live_links))
            rounds += 1
            ceiling = min(ceiling, value)
            if n > 0 and ceiling >= _needed(gain, floor, grain, tolerance):
                for attempt in range(2):
                    if attempt == 0:
                        for i in range(n):
                            chosen[i] = state.vertices[i].mate
                        found = total_gain(state, chosen, live_links)
                    else:
                        found = grow(state, live_pairs, chosen, queue, rounds * 7919 % n, T)
                    if found > gain + tolerance:
                        gain = total_gain(state, chosen, len(links))
                        T[17] = rounds
                        for i in range(n):
                            best[i] = chosen[i]
            needed = _needed(gain, floor, grain, tolerance)
            if ceiling < needed or ceiling <= gain:
                closed = True
                break
            if not going:
                break
            live_pairs, live_links = prune(state, live_pairs, live_links, value - needed)
            turn += 1
            if turn > T[10] + 1 and previous - ceiling < (T[7] if depth == 0 else T[8]) * (ceiling - needed):
                break
            previous = ceiling
        if not closed:
            if not going:
                upper = levels[0].bound if depth else ceiling
                break
            pair = _branch_pair(state, live_pairs, chosen, T)
            T[18] += 1
            if pair >= 0:
                level = levels[depth]
                level.bound, level.pair, level.saved = ceiling, pair, used
                level.live_pairs, level.live_links = live_pairs, live_links
                depth += 1
                if used + lanes > len(saved):
                    larger = np.empty(2 * (used + lanes), np.float64)
                    for place in range(used):
                        larger[place] = saved[place]
                    saved = larger
                used = _copy_prices(state, live_pairs, saved, used, rounds > 0)
                live_pairs, live_links = _decide(state, live_pairs, live_links, pair, rounds > 0)
                continue
            for i in range(n):
                chosen[i] = -1
            for place in range(live_pairs):
                chosen[pairs[state.order[place]].row] = state.order[place]
            found = total_gain(state, chosen, len(links))
            if found > gain + tolerance:
                gain = found
                for i in range(n):
                    best[i] = chosen[i]
        while depth > 0 and levels[depth - 1].bound < _needed(gain, floor, grain, tolerance):
            depth -= 1
        if depth == 0:
            upper, proven = max(gain, floor), True
            break
        depth -= 1
        level = levels[depth]
        used, ceiling = level.saved, level.bound
        _copy_prices(state, level.live_pairs, saved, used, rounds < 0)
        live_pairs, live_links = _decide(state, level.live_pairs, level.live_links, level.pair, rounds < 0)
    T[19] = rounds
    if not proven and grain > 0.0:
        upper = np.floor((upper + tolerance) / grain) * grain
    if not whole:
        upper, proven = np.inf, False
    for i in range(n):
        queue[i] = np.int64(pairs[best[i]].column) - n if best[i] >= 0 else -1
    return gain, max(upper, gain), queue, proven


@inner
def _needed(gain: float, floor: float, grain: float, tolerance: float) -> float:
    """The least bound under which a better mapping may still exist."""
    if grain > 0.0:
        return (np.floor(max(gain + tolerance, floor) / grain) + 1.0) * grain - tolerance
    return max(gain + tolerance, floor)


@inner
def _start(state, live_pairs, live_links, T):
    for index in range(live_links):
        link = state.links[index]
        for lane in (link.p_a, link.p_b, link.q_a, link.q_b):
            state.lanes[lane].price = state.lanes[lane].settled = max(state.lanes[lane].price, link.gain / 4)
    for place in range(live_pairs):
        pair = state.pairs[state.order[place]]
        pair.value = pair.gain
        for lane in range(pair.start, pair.stop):
            pair.value += state.lanes[lane].price
        state.lanes[pair.row].price = max(state.lanes[pair.row].price, pair.value / 2)
    for place in range(live_pairs):
        pair = state.pairs[state.order[place]]
        state.lanes[pair.column].price = max(state.lanes[pair.column].price, pair.value - state.lanes[pair.row].price)
    for node in range(state.nodes):
        state.lanes[node].settled = state.lanes[node].price


@inner
def _branch_pair(state, live_pairs, rivals, T):
    for node in range(state.nodes):
        rivals[node] = 0
    for place in range(live_pairs):
        pair = state.pairs[state.order[place]]
        rivals[pair.row] += 1
        rivals[pair.column] += 1
    choice, top = -1, -np.inf
    for place in range(live_pairs):
        pair = state.pairs[state.order[place]]
        if rivals[pair.row] + rivals[pair.column] > 2:
            merit = pair.value - state.lanes[pair.row].price - state.lanes[pair.column].price
            merit = min(merit, T[11]) + T[12] * (pair.value - pair.gain)
            if merit > top:
                choice, top = state.order[place], merit
    return choice


@inner
def _copy_prices(state, live_pairs, saved, used, save):
    for place in range(-1, live_pairs):
        pair = state.pairs[state.order[max(place, 0)]]
        start, stop = (np.int64(pair.start), np.int64(pair.stop)) if place >= 0 else (0, state.nodes)
        value = pair.gain
        for lane in range(start, stop):
            if save:
                saved[used] = state.lanes[lane].settled
            state.lanes[lane].price = state.lanes[lane].settled = saved[used]
            value += saved[used]
            used += 1
        pair.value = value
    return used


@inner
def _decide(state, live_pairs, live_links, chosen, fix):
    row, column = state.pairs[chosen].row, state.pairs[chosen].column
    for place in range(live_pairs):
        pair = state.pairs[state.order[place]]
        closed = state.order[place] == chosen
        if fix:
            closed = not closed and (pair.row == row or pair.column == column)
        pair.loss = np.inf if closed else 0.0
    return prune(state, live_pairs, live_links, 1e300)
