"""The one-to-one solver: branch and bound for the partial mapping with the greatest node gains plus edge gains."""

from typing import NamedTuple

import numpy as np

from graphkin.solver.branching import FIRST_IMPACT, LEVEL, choose_pair, decide, learn, restore_prices, save_prices
from graphkin.solver.budget import STOPPED, Budget
from graphkin.solver.jit import builder, inner, kernel, spend
from graphkin.solver.problem import build
from graphkin.solver.relaxation import Relaxation, bound, narrowed, prune, relax
from graphkin.solver.rounding import Incumbent, empty_incumbent, needed, offer, round_off
from graphkin.solver.smoothing import sweep, warm

ALL_PAIRS = np.empty((0, 2), np.int32)

# A round is some sweeps and then an exact bound. The bound exceeds the relaxation's optimum by about the temperature
# for each node, so temperatures are given as shares of the gap per node.
SWEEPS = 7
HEAT, LEAST_HEAT, COOLING = 0.2, 0.006, 0.83
ROOT_ROUNDS, BRANCH_ROUNDS = 9, 2  # before slow progress may lead to branching
MARGIN = 3.0  # in temperatures: how far a node's smooth price may lie above its exact one
SLOW = 0.14  # the share of the gap that a round should close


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
def maximise(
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
) -> tuple[float, float, np.ndarray, bool]:
    """`solve` for other kernels: `candidates` is empty for all pairs, and otherwise `node_gain` is float64[1, c]."""
    pairs, links, lanes = build(a_nodes, a_edges, b_nodes, b_edges, node_gain, edge_gain, directed, candidates, meter)
    whole = relax(pairs, links, lanes, len(a_nodes), len(a_nodes) + len(b_nodes))
    incumbent = empty_incumbent(whole, floor, grain)
    complete = meter[STOPPED] == 0  # otherwise links are missing, and a bound would mean nothing
    upper = _search(whole, incumbent, meter)
    gain = incumbent.gain[0]
    if not complete:
        return gain, np.inf, incumbent.best, False
    if upper < needed(incumbent):
        return gain, max(gain, floor), incumbent.best, True
    return gain, (upper + incumbent.tolerance) // grain * grain if grain > 0.0 else upper, incumbent.best, False


@builder
def _search(whole: Relaxation, incumbent: Incumbent, meter: np.ndarray) -> float:
    """Search depth first until nothing better is left or the budget ends. Returns a bound on what is left."""
    levels, depth = np.empty(whole.n + 1, LEVEL), 0
    stack, top = np.empty(0, np.float64), np.int64(0)
    impact = np.empty(whole.nodes, np.float64)
    for node in range(whole.nodes):
        impact[node] = FIRST_IMPACT
    state, ceiling, pair = whole, np.inf, -1
    while True:
        before, gap = ceiling, ceiling - needed(incumbent)
        state, ceiling = _tighten(state, incumbent, ceiling, meter)
        if pair >= 0 and gap > 0.0:
            learn(impact, whole.pairs[pair], (before - ceiling) / gap)
        pair = -1
        if ceiling >= needed(incumbent):
            if not spend(meter, len(state.live)):
                return levels[0].bound if depth else ceiling
            pair = choose_pair(state, impact, incumbent.chosen)
            if pair < 0:
                _offer_all(state, incumbent)
        fix = pair >= 0
        if fix:
            level = levels[depth]
            level.bound, level.pair, level.saved = ceiling, pair, top
            level.pairs, level.links = len(state.live), len(state.links)
            stack, top = save_prices(state, stack, top)
            depth += 1
        else:
            while depth > 0 and levels[depth - 1].bound < needed(incumbent):
                depth -= 1
            if depth == 0:
                return -np.inf
            depth -= 1
            level = levels[depth]
            ceiling, pair, top = level.bound, level.pair, level.saved
            state = narrowed(whole, level.pairs, level.links)
            restore_prices(state, stack, top)
        pairs, links = decide(state, pair, fix)
        state = narrowed(state, pairs, links)


@builder
def _tighten(state: Relaxation, incumbent: Incumbent, ceiling: float, meter: np.ndarray) -> tuple[Relaxation, float]:
    """Lower a problem's ceiling, closing pairs and trying mappings on the way, until it is settled or stalls."""
    root = ceiling == np.inf
    temperature, lowest, pace, turn = np.inf, np.inf, 0.0, 0
    while True:
        size = len(state.live) + len(state.links) + state.nodes
        if ceiling < np.inf:  # the very first bound shares gains equally, which settles the easy cases
            temperature = _temperature(state, incumbent, ceiling, np.inf if turn == root else temperature)
            for _ in range(SWEEPS):
                if spend(meter, size):
                    sweep(state, temperature)
        value = bound(state, np.inf if turn % 4 == 2 else MARGIN * temperature)  # exact now and then
        ceiling = min(ceiling, value)
        if ceiling >= needed(incumbent):
            round_off(state, incumbent, ceiling, len(state.links) + turn)
        if not spend(meter, 4 * size) or ceiling < needed(incumbent):
            return state, ceiling
        pairs, links = prune(state, value - needed(incumbent))
        state = narrowed(state, pairs, links)
        if root and turn == 0:
            warm(state)
        pace = (pace + (max(lowest - value, 0.0) if turn else 0.0)) / 2
        lowest, turn = min(lowest, value), turn + 1
        if turn > (ROOT_ROUNDS if root else BRANCH_ROUNDS) and pace <= SLOW * (ceiling - needed(incumbent)):
            return state, ceiling


@inner
def _temperature(state: Relaxation, incumbent: Incumbent, ceiling: float, last: float) -> float:
    """The temperature of the next round. `last` is that of the round before, or infinite."""
    gain, size = incumbent.gain[0], min(state.n, state.nodes - state.n)
    gap = ceiling - max(gain, incumbent.floor) + incumbent.tolerance
    # A floor just under the ceiling does not mean that the prices are nearly right, so it must not freeze them.
    start = HEAT * max(gap, min(ceiling - gain, incumbent.scale / 2))
    return max(LEAST_HEAT * gap / size, COOLING * last if last < np.inf else start / size)


@builder
def _offer_all(state: Relaxation, incumbent: Incumbent) -> None:
    """With no rivals left, the open pairs are the one best mapping."""
    for i in range(state.n):
        incumbent.chosen[i] = -1
    for p in state.live:
        incumbent.chosen[state.pairs[p].row] = p
    offer(state, incumbent)
