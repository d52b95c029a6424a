"""Branch and bound over correspondences: first on whether a node splits, then on the pairs of single nodes."""

import numpy as np

from graphkin.solver.jit import builder, inner, spend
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
from graphkin.solver.many_pairing import (
    TOLERANCE,
    Pairing,
    clear,
    extend,
    include,
    partner,
    score,
    trim,
    try_pair,
)

MOST_CELLS = 6_000_000
_MOST_SAVED = 8_000_000

_LEVEL = np.dtype([("bound", "f8"), ("node", "i8"), ("side", "i8"), ("splits", "i8")])


@inner
def needed(gain: float, floor: float, grain: float) -> float:
    """The least bound under which a better correspondence may still exist."""
    if grain > 0.0:
        return (np.floor(max(gain + TOLERANCE, floor) / grain) + 1.0) * grain - TOLERANCE
    return max(gain + TOLERANCE, floor)


@inner
def record(pairing: Pairing, best: np.ndarray) -> None:
    """Write the pairs into `best`, after a row that holds their number."""
    used = 0
    for v in range(pairing.n):
        for place in range(pairing.nodes[v].count):
            used += 1
            best[used, 0], best[used, 1] = v, partner(pairing, v, place)
    best[0, 0] = used


@builder
def search(pairing, best, ceiling, directed, floor, grain, meter, T):
    gain = score(pairing)
    sides, lanes, offers = sizes(pairing, directed)
    if 3 * sides + lanes + offers > MOST_CELLS:
        return ceiling, False
    bonus = 0.0
    pin_bonus = len(pairing.nodes) * (1 + pairing.split_cost) + len(pairing.ports)
    for v in range(len(pairing.nodes)):
        bonus += pin_bonus * pairing.nodes[v].pinned
    state = relax(pairing, sides, lanes, offers, pin_bonus)
    levels = np.empty(2 * len(pairing.nodes) + 1, _LEVEL)
    saved = np.empty((min(len(levels), _MOST_SAVED // (sides + lanes)), sides + lanes), np.float64)
    gather(pairing, state)
    halve_gains(state)
    depth, root = 0, True
    while True:
        work = gather(pairing, state)
        spend(meter, sides + work)
        pace, idle, turn, lowest, mark = T[0], 0, 0, np.inf, np.inf
        while True:
            value = bound(state, pairing.split_cost, T[1]) - bonus
            T[18] += 1
            turn += 1
            if value < lowest:
                lowest, idle = value, 0
            else:
                idle += 1
                if idle >= T[2]:
                    pace, idle = pace * T[3], 0
            ceiling = min(ceiling, value)
            goal = needed(gain, floor, grain)
            going = spend(meter, work)
            if ceiling < goal or not going:
                break
            if turn % int(T[4] if root else T[5]) == 0:
                _round(pairing, state, meter)
                if score(pairing) > gain - T[11]:
                    extend(pairing, meter)
                if score(pairing) > gain + TOLERANCE:
                    gain = score(pairing)
                    record(pairing, best)
                    T[17] = T[18]
                    goal = needed(gain, floor, grain)
                    if ceiling < goal:
                        break
                if mark - lowest < (T[6] if root else T[7]) * (lowest - goal):
                    break
                mark = lowest
            if turn % 4 == 0 and rule_out(state, pairing.n, value - goal, depth):
                work = gather(pairing, state)
            move_prices(state, pace * min(value - max(gain, floor) + T[9], T[14] * value), T[8])
        root = False
        if ceiling >= goal:
            if not going:
                return levels[0].bound if depth else ceiling, False
            level = levels[depth]
            T[19] += 1
            if _pick_branch(state, level, T):
                level.bound = ceiling
                if depth < len(saved):
                    _copy_prices(state, saved[depth], depth >= 0)
                depth += 1
                _branch(state, level, depth, depth >= 0)
                continue
            clear(pairing, meter)
            for v in range(pairing.n):
                for place in range(state.choices[v].first, state.choices[v].stop):
                    include(pairing, v, np.int64(state.sides[state.live[place]].partner), meter)
            if score(pairing) > gain + TOLERANCE:
                gain = score(pairing)
                record(pairing, best)
        while depth > 0 and levels[depth - 1].bound < needed(gain, floor, grain):
            depth -= 1
        if depth == 0:
            return max(gain, floor), True
        depth -= 1
        ceiling = levels[depth].bound
        _reopen(state, depth)
        if depth < len(saved):
            _copy_prices(state, saved[depth], depth < 0)
        _branch(state, levels[depth], depth, depth < 0)


@inner
def _round(pairing: Pairing, state: Relaxation, meter: np.ndarray) -> None:
    """Take the pairs that both their nodes have mostly chosen of late, then try those that they chose at times."""
    clear(pairing, meter)
    for sweep in range(2):
        for v in range(pairing.n):
            for place in range(state.choices[v].first, state.choices[v].stop):
                side = state.sides[state.live[place]]
                usage = side.usage + state.sides[side.twin].usage
                if sweep == 0 and usage > 0.9:
                    include(pairing, v, np.int64(side.partner), meter)
                elif sweep == 1 and usage > 0.3:
                    try_pair(pairing, v, np.int64(side.partner), meter)
        if sweep == 0:
            trim(pairing, TOLERANCE, meter)


@inner
def _pick_branch(state, level, T) -> bool:
    top = -1.0
    for v in range(len(state.choices)):
        choice = state.choices[v]
        if choice.stop - choice.first < 2 or choice.no_single != OPEN:
            continue
        undecided = choice.no_split == OPEN
        weight = choice.lanes ** T[12]
        if undecided:
            merit = T[10] * weight * min(choice.splitting, 1 - choice.splitting)
            if merit > top:
                top, level.node, level.side, level.splits = merit, v, -1, choice.splitting > 0.5
        for place in range(choice.first, choice.stop):
            usage = state.sides[state.live[place]].usage
            merit = weight * min(usage, 1 - usage + T[13])
            if merit > top:
                top, level.node, level.side, level.splits = (
                    merit,
                    v,
                    -1 if undecided else np.int64(state.live[place]),
                    choice.splitting > 0.5,
                )
    return top >= 0.0


@inner
def _branch(state, level, depth, first):
    choice = state.choices[level.node]
    if level.side < 0:
        if first == (level.splits != 0):
            choice.no_single = depth
        else:
            choice.no_split = depth
        return
    side = state.sides[level.side]
    if not first:
        side.closed = state.sides[side.twin].closed = depth
        return
    kept = level.side
    for _ in range(2):
        for place in range(choice.first, choice.stop if choice.no_split != OPEN else 0):
            rival = state.sides[state.live[place]]
            if state.live[place] != kept:
                rival.closed = state.sides[rival.twin].closed = depth
        choice, kept = state.choices[side.partner], np.int64(side.twin)


@inner
def _reopen(state, depth):
    for v in range(len(state.choices)):
        choice = state.choices[v]
        choice.no_single = OPEN if choice.no_single > depth else choice.no_single
        choice.no_split = OPEN if choice.no_split > depth else choice.no_split
    for index in range(len(state.sides)):
        if state.sides[index].closed > depth:
            state.sides[index].closed = OPEN


@inner
def _copy_prices(state, saved, save):
    for index in range(len(state.sides)):
        if save:
            saved[index] = state.sides[index].price
        state.sides[index].price, state.sides[index].drift = saved[index], 0.0
    for index in range(len(state.lanes)):
        if save:
            saved[len(state.sides) + index] = state.lanes[index].price
        state.lanes[index].price, state.lanes[index].drift = saved[len(state.sides) + index], 0.0
