"""A few cheap steps from the star bound towards the solver's, which settle most graphs that only look alike locally.

The star bound gives half of an edge pair's gain to each of its two node pairs. Any other split is valid too. Here each
node pair has a *pull*, and an edge pair's gain moves by the difference of the pulls at its ends. Pairs that the last
assignment disliked pull harder: they have room to spare, and what they take is lost to the pairs that it chose.
"""

from typing import Any, NamedTuple

import numpy as np

from graphkin.solver.census import EITHER, LOOP, ROLES
from graphkin.solver.jit import builder, inlined, inner, record
from graphkin.solver.transport import transport, workspace

_STEP = 0.6  # the share of its spare room that a pair takes up in one round
_PATIENCE = 12.0  # stop once this many more rounds at the recent pace would not be enough
_CLOSED = 1e300  # the pull of a pair that no mapping with the needed gain can have

_END = record([("head", "u4"), ("arm", "u4")])


class Neighbours(NamedTuple):
    """The edges at node i are `ends[start[i]:start[i + 1]]`: each one's far node, and its arm as in the census."""

    start: np.ndarray
    ends: np.ndarray


class Probe(NamedTuple):
    """The query, room for any one graph, and room for the pairs of their nodes."""

    ours: Neighbours
    theirs: Neighbours
    arms: np.ndarray  # the query's distinct arms; its ends hold positions in this
    halves: np.ndarray  # float64[arms, their ends]: `arm_gain`
    pull: np.ndarray  # float64[our nodes, their nodes]
    node_space: tuple
    arm_space: tuple


@inlined
def arm_gain(ours: int, theirs: int, edge_gain: np.ndarray) -> float:
    """Half the gain of two edges, or all that of two self-loops, if their roles at two nodes let them pair."""
    gain, our_role, their_role = edge_gain[ours // ROLES, theirs // ROLES], ours % ROLES, theirs % ROLES
    if our_role == LOOP or their_role == LOOP:
        return gain if our_role == their_role else 0.0
    return 0.0 if our_role != their_role and max(our_role, their_role) < EITHER else gain / 2


@builder
def new_probe(nodes: int, edges: np.ndarray, directed: bool, classes: int, most_nodes: int, most_edges: int) -> Probe:
    """Prepare a query with so many nodes and classes of edges, for graphs up to a size."""
    ours = Neighbours(np.empty(nodes + 2, np.uint32), np.empty(2 * len(edges), _END))
    theirs = Neighbours(np.empty(most_nodes + 2, np.uint32), np.empty(2 * most_edges, _END))
    _gather(ours, nodes, edges, directed)
    arms, places, count = np.empty(2 * len(edges), np.int32), np.empty(ROLES * classes, np.int32), 0
    for arm in range(len(places)):
        places[arm] = -1
    for end in range(ours.start[nodes]):
        arm = ours.ends[end].arm
        if places[arm] < 0:
            arms[count], places[arm] = arm, count
            count += 1
        ours.ends[end].arm = places[arm]
    halves, pull = np.empty((count, 2 * most_edges), np.float64), np.empty((nodes, most_nodes), np.float64)
    return Probe(
        ours, theirs, arms[:count], halves, pull, workspace(nodes, most_nodes), workspace(len(edges), most_edges)
    )


@inner
def _gather(graph: Neighbours, nodes: int, edges: np.ndarray, directed: bool) -> None:
    start, ends = graph
    for node in range(nodes + 2):
        start[node] = 0
    for e in range(len(edges)):
        start[edges[e, 0] + 2] += 1
        start[edges[e, 1] + 2] += edges[e, 0] != edges[e, 1]
    for node in range(nodes):
        start[node + 2] += start[node + 1]
    for e in range(len(edges)):
        loop = edges[e, 0] == edges[e, 1]
        for side in range(1 if loop else 2):
            end = ends[start[edges[e, side] + 1]]
            end.head, end.arm = (
                edges[e, 1 - side],
                ROLES * edges[e, 2] + (LOOP if loop else side if directed else EITHER),
            )
            start[edges[e, side] + 1] += 1


@inner
def probe_bound(
    probe: Probe,
    our_nodes: np.ndarray,
    their_nodes: np.ndarray,
    their_edges: np.ndarray,
    directed: bool,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    bound: float,
    needed: float,
    rounds: int,
) -> float:
    """Lower a bound, given the assignment of stars that made it in `node_space`. Below `needed` it means only that."""
    n, m = len(our_nodes), len(their_nodes)
    rows, columns, stars, _ = probe.node_space
    _gather(probe.theirs, m, their_edges, directed)
    for arm in range(len(probe.arms)):
        for end in range(probe.theirs.start[m]):
            probe.halves[arm, end] = arm_gain(probe.arms[arm], probe.theirs.ends[end].arm, edge_gain)
    for i in range(np.uint64(n)):
        for k in range(np.uint64(m)):
            probe.pull[i, k] = 0.0
    value, pace = bound, 0.0
    for _ in range(rounds):
        _strengthen(probe, n, m, value - needed)
        for i in range(n):
            rows[i].count = 1
            _fill_stars(probe, i, their_nodes, node_gain[our_nodes[i]], stars[i])
        lowest = columns[m].price if n > m else 0.0  # `transport` starts its spare column at the price 0
        for k in range(m):
            columns[k].count = 1
            columns[k].price -= lowest
        value = transport(probe.node_space, n, m, needed)
        pace, bound = pace / 2 + max(bound - value, 0.0), min(bound, value)
        if bound < needed or pace / 2 * _PATIENCE < bound - needed:
            break
    return bound


@inner
def _strengthen(probe: Probe, n: int, m: int, room: float) -> None:
    """Let each pair pull by how far its star lies below its prices, and close it if that is more than the room."""
    rows, columns, stars, _ = probe.node_space
    ours, theirs = probe.ours.start, probe.theirs.start
    for i in range(np.uint64(n)):
        price, degree = rows[i].price, max(np.int32(ours[i + np.uint64(1)] - ours[i]), np.int32(1))
        for k in range(np.uint64(m)):
            loss = price + columns[k].price - stars[i, k]
            arms = min(degree, max(np.int32(theirs[k + np.uint64(1)] - theirs[k]), np.int32(1)))
            probe.pull[i, k] = _CLOSED if loss > room else probe.pull[i, k] + _STEP * loss / arms


@inlined
def _share(probe: Probe, ours: Any, end: int, pull: float) -> float:
    """The part of an edge pair's gain that goes to the node pair with this pull."""
    half = probe.halves[ours.arm, end]
    return half + min(max(pull - probe.pull[ours.head, probe.theirs.ends[end].head], -half), half)


@inner
def _fill_stars(probe: Probe, i: int, their_nodes: np.ndarray, node_gain: np.ndarray, stars: np.ndarray) -> None:
    """The stars of the query's node i with every node of the graph."""
    ours, start = probe.ours.ends[probe.ours.start[i] : probe.ours.start[i + 1]], probe.theirs.start
    for k in range(np.uint64(len(their_nodes))):
        pull, first, last = probe.pull[np.uint64(i), k], start[k], start[k + np.uint64(1)]
        if pull >= _CLOSED:
            stars[k] = 0.0
            continue
        arms = (
            _few_arms(probe, ours, first, last, pull) if len(ours) <= 3 else _many_arms(probe, ours, first, last, pull)
        )
        stars[k] = max(node_gain[np.uint32(their_nodes[k])], 0.0) + arms


@inlined
def _few_arms(probe: Probe, ours: np.ndarray, first: int, last: int, pull: float) -> float:
    """The best matching of up to three arms x, y and z, by keeping the best total for each subset of them."""
    x = y = z = xy = xz = yz = xyz = 0.0
    if len(ours) == 1:
        for end in range(first, last):
            x = max(x, _share(probe, ours[0], end, pull))
        return x
    if len(ours) == 2:
        for end in range(first, last):
            a, b = _share(probe, ours[0], end, pull), _share(probe, ours[1], end, pull)
            x, y, xy = max(x, a), max(y, b), max(xy, x + b, y + a)
        return xy
    if len(ours) == 3:
        for end in range(first, last):
            a, b = _share(probe, ours[0], end, pull), _share(probe, ours[1], end, pull)
            c = _share(probe, ours[2], end, pull)
            xyz = max(xyz, xy + c, xz + b, yz + a)
            xy, xz, yz = max(xy, x + b, y + a), max(xz, x + c, z + a), max(yz, y + c, z + b)
            x, y, z = max(x, a), max(y, b), max(z, c)
    return xyz


@inner
def _many_arms(probe: Probe, ours: np.ndarray, first: int, last: int, pull: float) -> float:
    rows, columns, gain, _ = probe.arm_space
    if first == last:
        return 0.0
    for c in range(np.int64(last - first)):
        columns[c].count, columns[c].price = 1, 0.0
        for r in range(len(ours)):
            rows[r].count, gain[r, c] = 1, _share(probe, ours[r], first + c, pull)
    return transport(probe.arm_space, len(ours), np.int64(last - first), -np.inf)
