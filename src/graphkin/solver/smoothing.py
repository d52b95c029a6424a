"""The search for good shares: accelerated Sinkhorn steps on the relaxation with an entropy term.

At a given temperature, a pair or link is used to the amount 2 ** (its gain net of prices / temperature), and each
lane's price moves by the logarithm of its use over its capacity. All prices move at once and ties are shared out
evenly, which is where subgradient methods stall. As the temperature falls the prices approach the dual optimum.
Any prices give a valid bound, so the approximate arithmetic here cannot harm a proof.
"""

from typing import Any

import numpy as np

from graphkin.solver.jit import inlined, inner
from graphkin.solver.relaxation import Relaxation

# A link feels four lanes and a pair two nodes. Steps much larger than the inverses of those numbers diverge.
STIFFNESS = 4.0
NODE_STEP = 0.5
MOMENTUM = 0.965
MEMORY = 0.75  # of a pair's past use, from one sweep to the next
FEW_LANES = 6  # up to which one Newton step finds a pair's level closely enough
MOST_NEWTON_STEPS = 8


@inner
def warm(state: Relaxation) -> None:
    """Start from prices under which no pair or link gains anything."""
    lanes = state.lanes
    for link in state.links:
        for lane in (link.p_a, link.p_b, link.q_a, link.q_b):
            lanes[lane].price = lanes[lane].settled = max(lanes[lane].price, link.gain / 4)
    for p in state.live:
        pair = state.pairs[p]
        pair.value = pair.gain
        for lane in range(pair.start, pair.stop):
            pair.value += lanes[lane].price
        row = lanes[pair.row]
        row.price = row.settled = max(row.price, pair.value / 2)
    for p in state.live:
        pair = state.pairs[p]
        column = lanes[pair.column]
        column.price = column.settled = max(column.price, pair.value - lanes[pair.row].price)


@inner
def sweep(state: Relaxation, temperature: float) -> None:
    """Move every price once."""
    lanes, cold = state.lanes, 1.0 / temperature
    for link in state.links:
        p_a, p_b, q_a, q_b = lanes[link.p_a], lanes[link.p_b], lanes[link.q_a], lanes[link.q_b]
        use = _exp2((link.gain - (p_a.price + p_b.price) - (q_a.price + q_b.price)) * cold)
        p_a.flow += use
        p_b.flow += use
        q_a.flow += use
        q_b.flow += use
    for p in state.live:
        pair = state.pairs[p]
        row, column = lanes[pair.row], lanes[pair.column]
        level = _level(lanes, pair, (pair.value - row.price - column.price) * cold, STIFFNESS * cold)
        value, use = pair.gain, _exp2(level)
        for index in range(pair.start, pair.stop):
            value += _move(lanes[index], (_log2(lanes[index].flow) - level) * (temperature / STIFFNESS))
        pair.value, pair.use = value, MEMORY * pair.use + (1 - MEMORY) * min(use, 1.0)
        row.flow += use
        column.flow += use
    for node in range(np.uint64(state.nodes)):
        _move(lanes[node], _log2(lanes[node].flow) * temperature * NODE_STEP)


@inlined
def _level(lanes: np.ndarray, pair: Any, level: float, reach: float) -> float:
    """The logarithm of a pair's use once its lanes have moved, found by Newton's method from its present `level`.

    The pair's use is the capacity of all its lanes and grows with each of their prices, so they cannot move
    independently. A lane that would fall below 0 gives up its whole price and no more.
    """
    moved, pulling, steps = level, 0.0, 0
    while True:
        total, count = STIFFNESS * level, STIFFNESS
        for index in range(pair.start, pair.stop):
            wanted, whole_price = _log2(lanes[index].flow), -lanes[index].price * reach
            free = wanted - moved > whole_price
            total += wanted if free else whole_price
            count += free
        moved = total / count
        if count == pulling or steps == MOST_NEWTON_STEPS or pair.stop - pair.start <= FEW_LANES:
            return moved
        pulling, steps = count, steps + 1


@inlined
def _move(lane: Any, step: float) -> float:
    """Take a step with Nesterov's momentum, keeping the price at or above 0."""
    settled = max(lane.price + step, 0.0)
    price = max(settled + MOMENTUM * (settled - lane.settled), 0.0)
    lane.price, lane.settled, lane.flow = price, settled, 0.0
    return price


@inlined
def _exp2(x: float) -> float:
    """2 ** x, interpolated linearly between whole numbers by writing x into a float's exponent."""
    return np.int64((min(max(x, -900.0), 900.0) + 1023.0) * 2.0**52).view(np.float64)


@inlined
def _log2(x: float) -> float:
    """The inverse of `_exp2`."""
    return np.float64(x).view(np.int64) * 2.0**-52 - 1023.0
