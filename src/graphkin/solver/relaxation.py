"""The upper bound: the linear relaxation of the matching problem, solved through its dual without an LP solver.

Split each link's gain into two *shares*, one for each of its pairs. A pair's *star* is its own gain plus the best
matching of its arcs' shares, and the best assignment over stars bounds every mapping, whatever the split: `bound`
computes that exactly. `smooth` only looks for a good split, so its approximate arithmetic cannot harm a proof.
"""

from typing import NamedTuple

import numpy as np

from graphkin.solver.assignment import clear, connect, match
from graphkin.solver.jit import inner

LANE = np.dtype(
    [
        ("price", "f8"),
        ("settled", "f8"),  # the price without its momentum
        ("flow", "f8"),  # how much the lane is used at present prices
    ]
)


class Relaxation(NamedTuple):
    """The part of a problem that is still open. Closed pairs and links lie behind the open ones in their arrays."""

    pairs: np.ndarray  # PAIR
    order: np.ndarray  # uint32: the numbers of the pairs, live ones first
    links: np.ndarray  # LINK
    lanes: np.ndarray  # LANE: smooth prices
    vertices: np.ndarray  # VERTEX: exact prices and matchings, one for each lane
    entries: np.ndarray  # ENTRY: one for each pair, then two for each live link
    n: int  # nodes of A
    nodes: int  # nodes of A and B


@inner
def rough_exp2(x: float) -> float:
    """2 ** x, interpolated linearly between whole numbers by writing x into a float's exponent."""
    return np.int64((min(max(x, -900.0), 900.0) + 1023.0) * 2.0**52).view(np.float64)


@inner
def _rough_log2(x: float) -> float:
    """The inverse of `rough_exp2`."""
    return np.float64(x).view(np.int64) * 2.0**-52 - 1023.0


@inner
def _move(lane: np.void, step: float, momentum: float) -> float:
    """Take a step with Nesterov's momentum, keeping the price at or above 0."""
    settled = max(lane.price + step, 0.0)
    lane.price = max(settled + momentum * (settled - lane.settled), 0.0)
    lane.settled, lane.flow = settled, 0.0
    return lane.price


@inner
def smooth(state: Relaxation, live_pairs: int, live_links: int, temperature: float, sweeps: int, T) -> None:
    """Improve all prices at once, by Sinkhorn steps on the relaxation with an entropy term.

    A pair or link is used to the amount 2 ** (its gain net of prices / temperature). Each lane's price moves by the
    logarithm of its use over its capacity. Ties are thereby shared out evenly, which is where subgradient methods stall.
    """
    pairs, links, lanes = state.pairs, state.links, state.lanes
    cold = 1.0 / temperature
    stiffness, momentum, node_step, wx = T[0], T[1], T[2], T[3]
    coldx = cold / wx
    for _ in range(sweeps):
        for index in range(np.uint64(live_links)):
            link = links[index]
            p_a, p_b, q_a, q_b = lanes[link.p_a], lanes[link.p_b], lanes[link.q_a], lanes[link.q_b]
            use = rough_exp2((link.gain - (p_a.price + p_b.price) - (q_a.price + q_b.price)) * cold)
            p_a.flow += use
            p_b.flow += use
            q_a.flow += use
            q_b.flow += use
        for place in range(np.uint64(live_pairs)):
            pair = pairs[state.order[place]]
            row, column = lanes[pair.row], lanes[pair.column]
            level = (pair.value - row.price - column.price) * coldx
            # Raising one of its lanes' prices raises the capacity of them all, so solve for the new level first.
            excess, pulling = 0.0, stiffness * wx
            for index in range(pair.start, pair.stop):
                lane = lanes[index]
                lane.flow = _rough_log2(lane.flow)
                over = lane.flow - level
                least = -lane.price * cold * stiffness
                excess += max(over, least)
                pulling += 1.0 if over > least else 0.0
            level += excess / pulling
            value = pair.gain
            for index in range(pair.start, pair.stop):
                lane = lanes[index]
                value += _move(lane, (lane.flow - level) * (temperature / stiffness), momentum)
            pair.value = value
            use = rough_exp2(level)
            row.flow += use
            column.flow += use
        for node in range(np.uint64(state.nodes)):
            _move(lanes[node], _rough_log2(lanes[node].flow) * temperature * node_step, momentum)


@inner
def bound(state: Relaxation, live_pairs: int, live_links: int) -> float:
    """The best assignment over stars under the present shares. Leaves each live pair's loss."""
    pairs, links, lanes, vertices, entries = state.pairs, state.links, state.lanes, state.vertices, state.entries
    clear(vertices, np.int64(0), state.nodes)
    for place in range(live_pairs):
        pair = pairs[state.order[place]]
        clear(vertices, np.int64(pair.start), np.int64(pair.stop))
    for index in range(live_links):
        link = links[index]
        lead = lanes[link.p_a].settled + lanes[link.p_b].settled - lanes[link.q_a].settled - lanes[link.q_b].settled
        connect(vertices, entries, len(pairs) + 2 * index, link.p_a, link.p_b, (link.gain + lead) / 2)
        connect(vertices, entries, len(pairs) + 2 * index + 1, link.q_a, link.q_b, (link.gain - lead) / 2)
    for place in range(live_pairs):
        pair = pairs[state.order[place]]
        star = pair.gain + match(vertices, entries, np.int64(pair.start), np.int64(pair.middle))
        connect(vertices, entries, np.int64(state.order[place]), pair.row, pair.column, star)
    total = match(vertices, entries, np.int64(0), state.n)
    for place in range(live_pairs):
        pair = pairs[state.order[place]]
        pair.loss = vertices[pair.row].price + vertices[pair.column].price - entries[state.order[place]].weight
    return total


@inner
def prune(state: Relaxation, live_pairs: int, live_links: int, room: float) -> tuple[int, int]:
    """Close the pairs and links that would cost more than `room` of the bound, and return how many stay."""
    pairs, links, vertices, order = state.pairs, state.links, state.vertices, state.order
    for place in range(live_pairs - 1, -1, -1):
        if pairs[order[place]].loss > room:
            live_pairs -= 1
            order[place], order[live_pairs] = order[live_pairs], order[place]
    for index in range(live_links - 1, -1, -1):
        link = links[index]
        prices = (
            vertices[link.p_a].price + vertices[link.p_b].price + vertices[link.q_a].price + vertices[link.q_b].price
        )
        if pairs[link.p].loss + pairs[link.q].loss + max(prices - link.gain, 0.0) > room:
            live_links -= 1
            last = links[live_links]
            link.gain, last.gain = last.gain, link.gain
            link.p, link.q, last.p, last.q = last.p, last.q, link.p, link.q
            link.p_a, link.p_b, last.p_a, last.p_b = last.p_a, last.p_b, link.p_a, link.p_b
            link.q_a, link.q_b, last.q_a, last.q_b = last.q_a, last.q_b, link.q_a, link.q_b
    return live_pairs, live_links
