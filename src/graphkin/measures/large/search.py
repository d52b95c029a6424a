"""The best mapping of two graphs that are large, or nearly equal."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphkin.measures.large.anchors import certify
from graphkin.measures.large.growth import first_mapping
from graphkin.measures.large.problem import Problem
from graphkin.measures.large.regions import Region
from graphkin.measures.large.scoring import total_gain
from graphkin.solver.budget import LEFT, VISITS_PER_STEP, Budget

_ONE_WINDOW = 160
"""Up to this many nodes near differences, both graphs counted, are solved together."""
_WINDOW = 48
_WINDOW_SETUP = 500 * VISITS_PER_STEP
"""What the Python around one window is charged."""
_VISITS_PER_WINDOW_NODE = 20 * VISITS_PER_STEP
_TOLERANCE = 1e-7


class Found(NamedTuple):
    """A mapping and its gain. No mapping of the two whole graphs gains more than `upper`."""

    gain: float
    upper: float
    mapping: np.ndarray
    proven: bool


def search(problem: Problem, budget: Budget) -> Found:
    """Find a good mapping, and prove it best where that can be done without a table of all pairs."""
    mapping = first_mapping(problem)
    if region := _undecided(problem, mapping):
        gap = region.improve(budget)
    else:
        gap = np.inf
        _polish(problem, mapping, budget)
    gain, exact = total_gain(problem, mapping)
    gap = gap if exact else np.inf
    upper = min(gain + gap, problem.ceiling()) if gap else gain
    proven = upper <= gain + _TOLERANCE
    return Found(gain, gain if proven else upper, mapping, proven)


def _undecided(problem: Problem, mapping: np.ndarray) -> Region | None:
    """A region outside which the mapping is proven right, if there is one that the solver can take."""
    margins = problem.margins(mapping)
    inverse = problem.inverse(mapping)
    for anchors in [problem.pinned()] if margins is None else certify(problem, mapping, margins):
        free = np.flatnonzero(anchors < 0), np.flatnonzero(problem.inverse(anchors) < 0)
        if not Region.might_fit(*free):
            return None
    region = Region(problem, mapping, inverse, *free)
    return region if region.fits else None


def _polish(problem: Problem, mapping: np.ndarray, budget: Budget) -> None:
    """Solve again, a window at a time, wherever the mapping is not perfect."""
    inverse = problem.inverse(mapping)
    windows = list(filter(None, _windows(problem, mapping, inverse)))
    for done, window in enumerate(windows):
        budget.poll()
        if budget.spent:
            break
        nodes, n = np.array(window), len(mapping)
        region = Region(problem, mapping, inverse, np.sort(nodes[nodes < n]), np.sort(nodes[nodes >= n]) - n)
        if region.fits:
            left = int(budget.meter[LEFT])
            wanted = _VISITS_PER_WINDOW_NODE * len(window) if len(windows) > 1 else left // 4
            budget.meter[LEFT] = allowed = min(wanted, left // (len(windows) - done))
            region.improve(budget)
            budget.meter[LEFT] += left - allowed - _WINDOW_SETUP


def _windows(problem: Problem, mapping: np.ndarray, inverse: np.ndarray) -> Iterator[list[int]]:
    """Groups of nearby nodes, each with its partner, that cover all differences. B's nodes are numbered after A's."""
    a, b, n = problem.a, problem.b, len(mapping)
    partners = np.concatenate([np.where(mapping >= 0, mapping + n, -1), inverse])
    classes = np.concatenate([a.nodes, b.nodes, [-1]])
    ends = np.concatenate([a.edges[:, :2], b.edges[:, :2] + n])
    near = classes[:-1] != classes[partners]
    near[ends[~np.concatenate(problem.settled(mapping))]] = True
    near[partners[near & (partners >= 0)]] = True
    for first, second in problem.pins.items():
        near[[first, second + n]] = False
    if near.sum() <= _ONE_WINDOW:
        yield np.flatnonzero(near).tolist()
        return
    neighbours: dict[int, list[int]] = {node: [] for node in np.flatnonzero(near).tolist()}
    for source, target in ends[near[ends].all(axis=1)].tolist():
        neighbours[source].append(target)
        neighbours[target].append(source)
    partner, window = partners.tolist(), []
    for seed in list(neighbours):
        queue = [seed]
        for node in queue:
            for member in (node, partner[node]) if node in neighbours else ():
                if member >= 0:
                    window.append(member)
                    queue += neighbours.pop(member)
            if len(window) >= _WINDOW:
                yield window
                window = []
                break
    yield window
