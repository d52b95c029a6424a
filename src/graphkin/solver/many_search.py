"""Branch and bound over correspondences: on whether a node splits, and on the partner of a node that does not."""

from typing import Any

import numpy as np

from graphkin.solver.budget import LEFT
from graphkin.solver.jit import builder, inner, record, spend
from graphkin.solver.many_bound import (
    OPEN,
    Relaxation,
    bound,
    gather,
    halve_gains,
    move_prices,
    relax,
    rule_out,
    sizes,
)
from graphkin.solver.many_incumbent import anneal, offer
from graphkin.solver.many_pairing import TOLERANCE, Pairing, clear, extend, include, score, trim, try_pair

_LEVEL = record([("bound", "f8"), ("node", "i8"), ("side", "i8"), ("splits", "?")])

_MOST_CELLS = 6_000_000
"""A relaxation of more 16-byte cells than this is not built."""
_MOST_SAVED = 8_000_000
"""Levels below those that fit in this many prices go on from whatever prices they find, which are valid too."""

# A schedule: steps between roundings; steps without progress before the pace drops; and the share of the gap that the
# steps between two roundings must close for more to be worth it.
_AT_ROOT = 25, 5, 0.1
_IN_BRANCH = 15, 5, 0.8
_AT_LAST = 50, 20, -1.0
_LAST_STEPS = 2500
_FIRST_BURST = 8_000_000
"""A search that takes long gets bursts of annealing for a better incumbent: the longer, the less hope of a proof."""


@builder
def search(pairing: Pairing, goal: Any, best: np.ndarray, ceiling: float, directed: bool, meter: np.ndarray) -> float:
    """Improve on `best`, and return a bound no higher than `ceiling`. It is below `goal.needed` if the search ended."""
    sides, lanes, offers = sizes(pairing, directed)
    if 3 * sides + lanes + offers > _MOST_CELLS or not spend(meter, sides + lanes):
        return ceiling
    pin_bonus = len(pairing.nodes) * (1 + pairing.split_cost) + len(pairing.ports)  # more than any pair can lose
    for v in range(len(pairing.nodes)):
        goal.bonus += pin_bonus * pairing.nodes[v].pinned
    state = relax(pairing, sides, lanes, offers, pin_bonus)
    levels = np.empty(2 * len(pairing.nodes) + 1, _LEVEL)  # on the way down, a node is branched on at most twice
    saved = np.empty((min(len(levels), _MOST_SAVED // (sides + lanes)), sides + lanes), np.float64)
    # If the search cannot end, its last steps are better spent on the incumbent and on the bound at the root.
    held_back = min(meter[LEFT] // 3 * 2, _LAST_STEPS * gather(pairing, state))
    meter[LEFT] -= held_back
    halve_gains(state)
    depth, schedule, at_start, next_burst = np.int64(0), _AT_ROOT, meter[LEFT], _FIRST_BURST
    while True:
        ceiling = _tighten(pairing, state, goal, best, ceiling, depth, schedule, meter)
        if schedule[2] < 0.0:
            return ceiling
        if ceiling >= goal.needed and at_start - meter[LEFT] > next_burst:
            gap = (levels[0].bound if depth else ceiling) - goal.needed
            anneal(pairing, goal, best, np.int64((at_start - meter[LEFT]) * min(gap / 5, 3.0)), meter)
            next_burst = 4 * (at_start - meter[LEFT])
        schedule, going = _IN_BRANCH, spend(meter, sides)
        if going and ceiling >= goal.needed:
            if _pick_branch(state, levels[depth]):
                levels[depth].bound = ceiling
                _copy_prices(state, saved, depth, going)
                depth += 1
                _branch(state, levels[depth - 1], depth, going)
                continue
            _round(pairing, state, np.float64(-1.0), meter)  # the open pairs are a correspondence, so the best one here
            offer(pairing, goal, best)
            ceiling = -np.inf
        while depth > 0 and levels[depth - 1].bound < goal.needed:
            depth, ceiling = depth - 1, -np.inf
        if depth == 0 and ceiling < goal.needed:
            meter[LEFT] += held_back
            return ceiling
        if not going:
            meter[LEFT], schedule = max(meter[LEFT], 0) + held_back, _AT_LAST
            anneal(pairing, goal, best, held_back // 5 * 3, meter)
        if depth > 0:
            depth = depth - 1 if going else np.int64(0)
            ceiling = levels[depth].bound
            _reopen(state, depth)
            _copy_prices(state, saved, depth, depth < 0)
            if going:
                _branch(state, levels[depth], depth, not going)


@inner
def _tighten(
    pairing: Pairing,
    state: Relaxation,
    goal: Any,
    best: np.ndarray,
    ceiling: float,
    depth: int,
    schedule: tuple[int, int, float],
    meter: np.ndarray,
) -> float:
    """Lower the bound on the open choices until it closes them, stalls, or the budget ends, and return it."""
    between_roundings, patience, least_progress = schedule
    work = gather(pairing, state)
    pace, idle, turn, lowest, earlier = 1.0, 0, 0, np.inf, np.inf
    while True:
        value = bound(state, pairing.split_cost) - goal.bonus
        turn, idle = turn + 1, 0 if value < lowest else idle + 1
        lowest, ceiling = min(lowest, value), min(ceiling, value)
        if not spend(meter, work) or ceiling < goal.needed:
            return ceiling
        if turn % between_roundings == 0:
            _round(pairing, state, np.float64(0.9), meter)
            while score(pairing) > goal.gain + TOLERANCE:
                offer(pairing, goal, best)
                extend(pairing, meter)
            if ceiling < goal.needed or earlier - lowest < least_progress * (lowest - goal.needed):
                return ceiling
            earlier = lowest
        if turn % 4 == 0 and rule_out(state, pairing.n, value - goal.needed, depth):
            work = gather(pairing, state)
        if idle >= patience:
            pace, idle = pace * 0.7, 0
        # Aim a little below the incumbent, so as to get there; but not far, as the incumbent may be poor.
        move_prices(state, pace * min(value - max(goal.gain, goal.floor) + 0.08, 0.15 * abs(value) + 0.08))


@inner
def _round(pairing: Pairing, state: Relaxation, least_usage: float, meter: np.ndarray) -> None:
    """Take the open pairs that their two nodes have lately used more than so much, then try those used at times."""
    clear(pairing, meter)
    for trying in range(2):
        for v in range(pairing.n):
            for place in range(state.choices[v].first, state.choices[v].stop):
                side = state.sides[state.live[place]]
                usage = side.usage + state.sides[side.twin].usage
                if trying and usage > 0.3:
                    try_pair(pairing, v, np.int64(side.partner), np.float64(TOLERANCE), meter)
                elif not trying and usage > least_usage:
                    include(pairing, v, np.int64(side.partner), meter)
        trim(pairing, np.float64(TOLERANCE), meter)


@inner
def _pick_branch(state: Relaxation, level: Any) -> bool:
    """Find a node that may stay single but has several open pairs. One with many edges that wavers is best."""
    top = -1.0
    for v in range(len(state.choices)):
        choice = state.choices[v]
        if choice.stop - choice.first < 2 or choice.no_single != OPEN:
            continue
        undecided, reach = choice.no_split == OPEN, float(choice.lanes)
        for place in range(choice.first, choice.stop):  # the edges of its partners depend on it too
            side = state.sides[state.live[place]]
            reach += side.usage * state.choices[side.partner].lanes
        for place in range(choice.first, choice.stop):
            usage = state.sides[state.live[place]].usage
            doubt = max(min(usage, 1.13 - usage), min(choice.splitting, 1.0 - choice.splitting) if undecided else 0.0)
            merit = doubt * reach**4
            if merit > top:
                top, level.node, level.splits = merit, v, choice.splitting > 0.5
                level.side = -1 if undecided else np.int64(state.live[place])
    return top >= 0.0


@inner
def _branch(state: Relaxation, level: Any, depth: int, first: bool) -> None:
    """Enter the first or second branch of a level. The second leaves no alternative, so it stays at its depth."""
    choice = state.choices[level.node]
    if level.side < 0:
        if first == level.splits:
            choice.no_single = depth
        else:
            choice.no_split = depth
        return
    side, kept = state.sides[level.side], level.side
    if not first:
        side.closed = state.sides[side.twin].closed = depth
        return
    for _ in range(2):  # the pair is taken, so each of its nodes that is single has no other
        for place in range(choice.first, choice.stop if choice.no_split != OPEN else 0):
            rival = state.sides[state.live[place]]
            if state.live[place] != kept:
                rival.closed = state.sides[rival.twin].closed = depth
        choice, kept = state.choices[side.partner], np.int64(side.twin)


@inner
def _reopen(state: Relaxation, depth: int) -> None:
    """Undo all that was ruled out below a depth."""
    for v in range(len(state.choices)):
        choice = state.choices[v]
        choice.no_single = OPEN if choice.no_single > depth else choice.no_single
        choice.no_split = OPEN if choice.no_split > depth else choice.no_split
    for index in range(len(state.sides)):
        if state.sides[index].closed > depth:
            state.sides[index].closed = OPEN


@inner
def _copy_prices(state: Relaxation, saved: np.ndarray, depth: int, save: bool) -> None:
    """Save the prices for a depth, or else restore them, and forget the drifts."""
    if depth >= len(saved):
        return
    sides, lanes = state.sides, state.lanes
    for index in range(len(sides)):
        if save:
            saved[depth, index] = sides[index].price
        sides[index].price, sides[index].drift = saved[depth, index], 0.0
    for index in range(len(lanes)):
        if save:
            saved[depth, len(sides) + index] = lanes[index].price
        lanes[index].price, lanes[index].drift = saved[depth, len(sides) + index], 0.0
