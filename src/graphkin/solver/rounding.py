"""From the relaxation to real mappings, and the best of them so far.

A mapping under construction is `chosen`: the pair of each node of either graph, or -1. These functions walk the lists
that `bound` leaves behind, so they run after it and before `prune`.
"""

from typing import NamedTuple

import numpy as np

from graphkin.solver.jit import builder, inner
from graphkin.solver.relaxation import Relaxation

TOLERANCE = 1e-7
"""Gains closer than this count as equal. It shrinks with gains below 1, and grows with those that floats blur."""
LEAST_USE = 0.035  # below which a pair only fills gaps
WINDOW = 1024  # how many likely pairs compete for each place, which keeps rounding linear on large graphs


class Incumbent(NamedTuple):
    """The best mapping so far, what a better one must gain, and room to build one."""

    best: np.ndarray  # int32[nodes of A]: each node's partner in B, or -1
    gain: np.ndarray  # float64[1]
    floor: float
    grain: float
    scale: float  # the largest single gain
    tolerance: float
    links: np.ndarray  # every link, open or not
    chosen: np.ndarray  # int32[nodes of A and B]
    likely: np.ndarray  # int32[pairs]


@builder
def empty_incumbent(state: Relaxation, floor: float, grain: float) -> Incumbent:
    """The mapping that pairs nothing."""
    best, gain, scale = np.empty(state.n, np.int32), np.empty(1, np.float64), 0.0
    gain[0] = 0.0
    for i in range(state.n):
        best[i] = -1
    for pair in state.pairs:
        scale = max(scale, pair.gain)
    for link in state.links:
        scale = max(scale, link.gain)
    chosen, likely = np.empty(state.nodes, np.int32), np.empty(len(state.pairs), np.int32)
    scale = scale if scale > 0.0 else 1.0
    tolerance = max(TOLERANCE * min(scale, 1.0), 1e-12 * scale)
    return Incumbent(best, gain, floor, grain, scale, tolerance, state.links, chosen, likely)


@inner
def needed(incumbent: Incumbent) -> float:
    """The least bound under which a mapping worth finding may still exist."""
    least, grain = max(incumbent.gain[0] + incumbent.tolerance, incumbent.floor), incumbent.grain
    return (least // grain + 1.0) * grain - incumbent.tolerance if grain > 0.0 else least


@inner
def offer(state: Relaxation, incumbent: Incumbent) -> None:
    """Keep the chosen mapping if it is the best so far."""
    pairs, chosen, total = state.pairs, incumbent.chosen, 0.0
    for i in range(state.n):
        if chosen[i] >= 0:
            total += pairs[chosen[i]].gain
    for link in incumbent.links:
        if chosen[pairs[link.p].row] == link.p and chosen[pairs[link.q].row] == link.q:
            total += link.gain
    if total > incumbent.gain[0]:
        incumbent.gain[0] = total
        for i in range(state.n):
            incumbent.best[i] = np.int64(pairs[chosen[i]].column) - state.n if chosen[i] >= 0 else -1


@inner
def round_off(state: Relaxation, incumbent: Incumbent, ceiling: float, seed: int) -> None:
    """Try the bound's own assignment and, unless that reaches the ceiling, a mapping grown from the likeliest pairs."""
    chosen = incumbent.chosen
    for grown in (False, True):
        for node in range(state.nodes):
            chosen[node] = -1
        for p in state.live:
            state.pairs[p].support = state.pairs[p].gain
        total = 0.0
        if grown:
            total = _take_likely(state, incumbent, seed) + _fill_gaps(state, chosen)
            total += _swap(state, chosen)
        else:
            for i in range(state.n):
                total += _toggle(state, chosen, np.int64(state.vertices[i].mate), 1.0)
        if total > incumbent.gain[0] + incumbent.tolerance / 2:
            offer(state, incumbent)
        if ceiling < needed(incumbent):
            return


@inner
def _toggle(state: Relaxation, chosen: np.ndarray, p: int, sign: float) -> float:
    """Add (sign 1) or drop (sign -1) pair p, unless it is -1, and return the change in gain."""
    if p < 0:
        return 0.0
    pairs = state.pairs
    pair = pairs[p]
    chosen[pair.row] = chosen[pair.column] = p if sign > 0 else -1
    for lane in range(pair.start, pair.middle):
        index = state.vertices[lane].first
        while index >= 0:
            link = state.links[np.uint32(index - len(pairs)) >> 1]
            pairs[link.q if link.p == p else link.p].support += sign * link.gain
            index = state.entries[np.uint32(index)].next
    return sign * pair.support


@inner
def _take_likely(state: Relaxation, incumbent: Incumbent, seed: int) -> float:
    """Take the pairs that the relaxation uses, best first.

    Links to pairs already taken count, which keeps the mapping in one piece where the relaxation mixes several equally
    good ones. A little noise, set by `seed`, makes each attempt a different one.
    """
    pairs, chosen, likely = state.pairs, incumbent.chosen, incumbent.likely
    count, total, noise, unit = 0, 0.0, np.uint64(seed), 1.0 / incumbent.scale
    for p in state.live:
        if pairs[p].use > LEAST_USE:
            likely[count] = p
            count += 1
    while count > 0:
        best, top, place = -1, -1.0, 0
        while place < min(count, WINDOW):
            pair = pairs[np.uint32(likely[place])]
            if chosen[pair.row] >= 0 or chosen[pair.column] >= 0:
                count -= 1
                likely[place] = likely[count]
                continue
            noise = noise * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            linked = (pair.support - pair.gain) * unit
            merit = pair.use * (1.0 + 0.35 * 2.0**-24 * np.int64(noise >> np.uint64(40))) * (1.0 + 4.0 * linked)
            if merit + 0.06 * linked > top:
                best, top = np.int64(likely[place]), merit + 0.06 * linked
            place += 1
        total += _toggle(state, chosen, best, 1.0)
    return total


@inner
def _fill_gaps(state: Relaxation, chosen: np.ndarray) -> float:
    """Give each node that has none the free partner that earns most and loses least of the bound."""
    total = 0.0
    for node in range(state.nodes):
        best, top, p = -1, -np.inf, state.vertices[node].first
        while p >= 0 and chosen[node] < 0:
            pair = state.pairs[np.uint32(p)]
            if chosen[pair.row] < 0 and chosen[pair.column] < 0 and pair.support - pair.loss > top:
                best, top = np.int64(p), pair.support - pair.loss
            p = state.entries[np.uint32(p)].next
        total += _toggle(state, chosen, best, 1.0)
    return total


@inner
def _swap(state: Relaxation, chosen: np.ndarray) -> float:
    """Exchange partners wherever that loses nothing, until a pass gains nothing; return the gain."""
    pairs, total = state.pairs, 0.0
    for _ in range(3):
        before = total
        for p in state.live:
            pair = pairs[p]
            own, rival = np.int64(chosen[pair.row]), np.int64(chosen[pair.column])
            change = pair.support - (pairs[own].support if own >= 0 else 0.0)
            if own == p or change < 0.0:
                continue
            other = _pair_of(state, pairs[rival].row, pairs[own].column) if own >= 0 and rival >= 0 else -1
            change += (pairs[other].support if other >= 0 else 0.0) - (pairs[rival].support if rival >= 0 else 0.0)
            if change >= 0.0:
                total += _toggle(state, chosen, own, -1.0) + _toggle(state, chosen, rival, -1.0)
                total += _toggle(state, chosen, np.int64(p), 1.0) + _toggle(state, chosen, other, 1.0)
        if total <= before:
            break
    return total


@inner
def _pair_of(state: Relaxation, row: int, column: int) -> int:
    """The open pair of two nodes, or -1. Only the nodes of one graph have lists."""
    p = max(state.vertices[row].first, state.vertices[column].first)
    while p >= 0 and (state.pairs[np.uint32(p)].row != row or state.pairs[np.uint32(p)].column != column):
        p = state.entries[np.uint32(p)].next
    return np.int64(p)
