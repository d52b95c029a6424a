"""The best correspondence found so far, and simulated annealing to better it."""

from typing import Any

import numpy as np

from graphkin.solver.budget import LEFT
from graphkin.solver.jit import inner, record, spend
from graphkin.solver.many_pairing import (
    TOLERANCE,
    Pairing,
    clear,
    edge_gain,
    extend,
    include,
    opposite,
    partner,
    score,
    toggle,
    try_pair,
)

GOAL = record(
    [
        ("gain", "f8"),  # of the best correspondence so far
        ("floor", "f8"),
        ("grain", "f8"),
        ("needed", "f8"),  # the least bound under which a better one may still exist
        ("bonus", "f8"),  # what the pins add to the relaxation's bound
    ]
)

_HOT, _COLD = 0.3, 0.05
_COOLING_PER_NODE = 30_000
"""Visits from hot to cold. Many short coolings beat one long one, in which every node ends up split."""
_MODULUS = 2**31 - 1
"""Of the random numbers, which depend only on the work done, and so are the same in every run."""


@inner
def offer(pairing: Pairing, goal: Any, best: np.ndarray) -> None:
    """If the correspondence is the best so far, write its pairs into `best`, after a row that holds their number."""
    gain = score(pairing)
    if gain <= goal.gain + TOLERANCE:
        return
    goal.gain, goal.needed = gain, max(gain + TOLERANCE, goal.floor)
    if goal.grain > 0.0:
        goal.needed = (np.floor(goal.needed / goal.grain) + 1.0) * goal.grain - TOLERANCE
    used = 0
    for v in range(pairing.n):
        for place in range(pairing.nodes[v].count):
            used += 1
            best[used, 0], best[used, 1] = v, partner(pairing, v, place)
    best[0, 0] = used


@inner
def restore(pairing: Pairing, best: np.ndarray, meter: np.ndarray) -> None:
    """Go back to the correspondence that `offer` wrote."""
    clear(pairing, meter)
    for index in range(1, 1 + best[0, 0]):
        include(pairing, np.int64(best[index, 0]), np.int64(best[index, 1]), meter)


@inner
def anneal(pairing: Pairing, goal: Any, best: np.ndarray, visits: int, meter: np.ndarray) -> None:
    """Wander from the best correspondence by random moves that may lose, for so many visits."""
    restore(pairing, best, meter)
    end, seed = max(meter[LEFT] - visits, 0), visits % _MODULUS
    while meter[LEFT] > end and spend(meter, len(pairing.nodes)):
        cooling = min(_COOLING_PER_NODE * len(pairing.nodes), meter[LEFT] - end + 1)
        gain, cold_at = score(pairing), meter[LEFT] - cooling
        while spend(meter, 20) and meter[LEFT] > cold_at:
            seed = (seed * 48271 + 11) % _MODULUS
            chance, seed = (seed + 1) / _MODULUS, (seed * 48271 + 11) % _MODULUS
            temperature = _COLD * (_HOT / _COLD) ** ((meter[LEFT] - cold_at) / cooling)
            gain += _random_move(pairing, seed, temperature * np.log(chance), meter)
            if gain > goal.gain + TOLERANCE:
                offer(pairing, goal, best)
        extend(pairing, meter)
        offer(pairing, goal, best)


@inner
def _random_move(pairing: Pairing, seed: int, least: float, meter: np.ndarray) -> float:
    """Drop a pair, or try one that is mostly next to another, if the score changes by more than `least`."""
    nodes, ports = pairing.nodes, pairing.ports
    seed, kind = divmod(seed, 8)
    seed, v = divmod(seed, len(nodes))
    if kind > 0 and nodes[v].count > 0:
        seed, place = divmod(seed, nodes[v].count)
        k = partner(pairing, v, place)
        if kind == 1 and place >= nodes[v].pinned:
            change = toggle(pairing, v, k, meter)
            return change if change > least else change + toggle(pairing, v, k, meter)
        if nodes[v].first < nodes[v].stop and nodes[k].first < nodes[k].stop:
            seed, p = divmod(seed, nodes[v].stop - nodes[v].first)
            p, q = nodes[v].first + p, nodes[k].first + seed % (nodes[k].stop - nodes[k].first)
            return (
                try_pair(pairing, ports[p].head, ports[q].head, least, meter) if edge_gain(pairing, p, q) > 0 else 0.0
            )
    low, high = opposite(pairing, v)
    return try_pair(pairing, v, low + seed % (high - low), least, meter)
