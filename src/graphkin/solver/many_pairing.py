"""A correspondence that knows its own score, and the local moves that improve it.

The nodes of both graphs share one numbering, A's first, so that each step is written once for both sides. An edge is
two *ports*, one at each end. Nodes and edges are the *features* that earn.
"""

from typing import Any, NamedTuple

import numpy as np

from graphkin.solver.jit import builder, inlined, inner, record, spend

TOLERANCE = 1e-7
"""Totals closer than this count as equal. No feature earns more than 1/2."""
_PARTNER_SLOTS = 4_000_000

NODE = record(
    [
        ("worth", "f8"),  # what it earns at similarity 1
        ("earned", "f8"),
        ("row", "i8"),  # in the similarity table; a column for B
        ("first", "i8"),  # its ports are first:stop
        ("stop", "i8"),
        ("slot", "i8"),  # its partners are partners[slot:slot + count]
        ("count", "i8"),
        ("room", "i8"),  # the most partners it may have: no limit, unless the graphs are far too large to search
        ("pinned", "i8"),  # this many of its partners, the first, must stay
    ]
)
PORT = record(
    [
        ("worth", "f8"),
        ("earned", "f8"),
        ("row", "i8"),
        ("head", "i8"),  # the node at the other end
        ("twin", "i8"),  # the port at the other end
        ("role", "i8"),  # only ports of one role pair: 1 at the target of a directed edge, else 0
    ]
)


class Pairing(NamedTuple):
    """Two graphs and a correspondence between them."""

    nodes: np.ndarray  # NODE[nodes of A and B]
    ports: np.ndarray  # PORT[2 x edges of A and B], sorted by node
    partners: np.ndarray  # int32
    node_similarity: np.ndarray
    edge_similarity: np.ndarray
    n: int  # the number of nodes of A
    split_cost: float


@builder
def lay_out(
    rows: np.ndarray, edges: np.ndarray, weights: np.ndarray, n: int, directed: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes, ports and partners of an empty Pairing. `weights` holds those of the nodes and then of the edges."""
    count = len(rows)
    nodes, ports = np.empty(count, NODE), np.empty(2 * len(edges), PORT)
    slots = 0
    for v in range(count):
        node, own = nodes[v], n if v < n else count - n
        node.slot, node.room = slots, min(count - own, max(_PARTNER_SLOTS // own, 16))
        slots += node.room
        node.worth, node.earned, node.row = weights[v] / 2, 0.0, rows[v]
        node.stop = node.count = node.pinned = 0
    for e in range(len(edges)):
        nodes[edges[e, 0]].stop += 1
        nodes[edges[e, 1]].stop += 1
    used = 0
    for v in range(count):
        nodes[v].first, nodes[v].stop, used = used, used, used + nodes[v].stop
    for e in range(len(edges)):
        for end in range(2):
            nodes[edges[e, end]].stop += 1
            port = ports[nodes[edges[e, end]].stop - 1]
            port.worth, port.earned, port.row = weights[count + e] / 2, 0.0, edges[e, 2]
            port.head, port.role = edges[e, 1 - end], end if directed else 0
        at_source = nodes[edges[e, 0]].stop - (2 if edges[e, 0] == edges[e, 1] else 1)
        at_target = nodes[edges[e, 1]].stop - 1
        ports[at_source].twin, ports[at_target].twin = at_target, at_source
    return nodes, ports, np.empty(slots, np.int32)


@inlined
def node_similarity(pairing: Pairing, v: int, k: int) -> float:
    """The similarity of two nodes on opposite sides."""
    return pairing.node_similarity[pairing.nodes[min(v, k)].row, pairing.nodes[max(v, k)].row]


@inlined
def edge_gain(pairing: Pairing, p: int, q: int) -> float:
    """What the edge of port p earns if that port corresponds to port q."""
    ports = pairing.ports
    if ports[p].role != ports[q].role:
        return 0.0
    return ports[p].worth * pairing.edge_similarity[ports[min(p, q)].row, ports[max(p, q)].row]


@inlined
def opposite(pairing: Pairing, v: int) -> tuple[int, int]:
    """The range of nodes on the other side from v."""
    return (pairing.n, len(pairing.nodes)) if v < pairing.n else (0, pairing.n)


@inlined
def partner(pairing: Pairing, v: int, place: int) -> Any:
    """One of the partners of v."""
    return np.int64(pairing.partners[pairing.nodes[v].slot + place])


@inlined
def place_of(pairing: Pairing, v: int, k: int) -> int:
    """Where k stands among the partners of v, or -1."""
    for place in range(pairing.nodes[v].count):
        if partner(pairing, v, place) == k:
            return place
    return -1


@inner
def _rescore(pairing: Pairing, v: int, meter: np.ndarray) -> float:
    """Find the best partners of v and of its edges, and return the change in what they earn."""
    nodes, ports, node = pairing.nodes, pairing.ports, pairing.nodes[v]
    best, visits = 0.0, 4
    for place in range(node.count):
        best = max(best, node.worth * node_similarity(pairing, v, partner(pairing, v, place)))
    change, node.earned = best - node.earned, best
    for p in range(node.first, node.stop):
        port, best = ports[p], 0.0
        for place in range(node.count):
            other = nodes[partner(pairing, v, place)]
            visits += 1 + (other.stop - other.first) * (1 + nodes[port.head].count // 2)
            for q in range(other.first, other.stop):
                if place_of(pairing, port.head, ports[q].head) >= 0:
                    best = max(best, edge_gain(pairing, p, q))
        change += best - port.earned
        port.earned = ports[port.twin].earned = best
    spend(meter, visits)
    return change


@inner
def _can_add(pairing: Pairing, v: int, k: int) -> bool:
    nodes = pairing.nodes
    return nodes[v].count < nodes[v].room and nodes[k].count < nodes[k].room and place_of(pairing, v, k) < 0


@inner
def toggle(pairing: Pairing, v: int, k: int, meter: np.ndarray) -> float:
    """Add a pair, or remove it if it is there, and return the change in score."""
    change = 0.0
    for _ in range(2):
        node, place = pairing.nodes[v], place_of(pairing, v, k)
        if place < 0:
            pairing.partners[node.slot + node.count] = k
            node.count += 1
            change -= pairing.split_cost if node.count == 2 else 0.0
        else:
            node.count -= 1
            pairing.partners[node.slot + place] = pairing.partners[node.slot + node.count]
            change += pairing.split_cost if node.count == 1 else 0.0
        change += _rescore(pairing, v, meter)
        v, k = k, v
    return change


@inner
def include(pairing: Pairing, v: int, k: int, meter: np.ndarray) -> None:
    """Add a pair, unless it is there or cannot be."""
    if _can_add(pairing, v, k):
        toggle(pairing, v, k, meter)


@inner
def clear(pairing: Pairing, meter: np.ndarray) -> None:
    """Remove every pair that is not pinned."""
    for v in range(len(pairing.nodes)):
        pairing.nodes[v].count = pairing.nodes[v].pinned
    for v in range(len(pairing.nodes)):
        _rescore(pairing, v, meter)


@inner
def score(pairing: Pairing) -> float:
    """What all features earn, less the cost of the splits."""
    total = 0.0
    for v in range(len(pairing.nodes)):
        total += pairing.nodes[v].earned - (pairing.split_cost if pairing.nodes[v].count > 1 else 0.0)
    for p in range(len(pairing.ports)):
        total += pairing.ports[p].earned / 2
    return total


@inner
def try_pair(pairing: Pairing, v: int, k: int, least: float, meter: np.ndarray) -> float:
    """Bring in the pair (v, k) beside the partners they have, in place of either or both, or as a swap.

    Eight toggles visit all these variants and lead back to the start. The walk stops at the first that changes the
    score by more than `least`, and returns the change.
    """
    if not _can_add(pairing, v, k):
        return 0.0
    old_k, old_v = _sole_partner(pairing, v), _sole_partner(pairing, k)
    swaps = old_k >= 0 and old_v >= 0 and place_of(pairing, old_v, old_k) < 0
    change = 0.0
    for step in range(8):
        left = old_v if step in (2, 3, 4, 6) else v
        right = old_k if step in (1, 3, 4, 5) else k
        if left >= 0 and right >= 0 and (swaps or step not in (3, 4)):
            change += toggle(pairing, left, right, meter)
            if change > least:
                return change
    return 0.0


@inner
def _sole_partner(pairing: Pairing, v: int) -> int:
    node = pairing.nodes[v]
    return partner(pairing, v, 0) if node.count == 1 and node.pinned == 0 else -1


@inner
def trim(pairing: Pairing, least: float, meter: np.ndarray) -> None:
    """Remove each pair without which the score rises by more than `least`, the latest partners first."""
    for v in range(len(pairing.nodes)):
        for place in range(pairing.nodes[v].count - 1, pairing.nodes[v].pinned - 1, -1):
            k = partner(pairing, v, place)
            if toggle(pairing, v, k, meter) <= least:
                toggle(pairing, v, k, meter)


@inner
def extend(pairing: Pairing, meter: np.ndarray) -> bool:
    """Try every pair that would give some edge a better partner, next to a pair already made. Say if any paid."""
    nodes, ports, improved = pairing.nodes, pairing.ports, False
    for v in range(len(nodes)):
        for p in range(nodes[v].first, nodes[v].stop):
            place = 0
            while place < nodes[v].count and spend(meter, 1):
                other = nodes[partner(pairing, v, place)]
                place += 1
                for q in range(other.first, other.stop):
                    if edge_gain(pairing, p, q) > ports[p].earned:
                        improved |= try_pair(pairing, ports[p].head, ports[q].head, np.float64(TOLERANCE), meter) > 0.0
    return improved


@inner
def cover(pairing: Pairing, meter: np.ndarray) -> float:
    """Return what the features would earn if each had its best partner, which no correspondence can exceed.

    Where splits are free, also give each feature that partner, which reaches the bound.
    """
    nodes, ports, total = pairing.nodes, pairing.ports, 0.0
    for v in range(len(nodes)):
        node, (low, high) = nodes[v], opposite(pairing, v)
        best, choice = node.earned, -1
        if best < node.worth and not spend(meter, high - low):
            best = node.worth
        for k in range(low, high if best < node.worth else low):
            if node.worth * node_similarity(pairing, v, k) > best:
                best, choice = node.worth * node_similarity(pairing, v, k), k
        if choice >= 0 and pairing.split_cost == 0.0:
            include(pairing, v, choice, meter)
        total += best
        for p in range(node.first, node.stop):
            if p < ports[p].twin and low < high:
                total += _cover_edge(pairing, v, p, meter)
    return total


@inner
def _cover_edge(pairing: Pairing, v: int, p: int, meter: np.ndarray) -> float:
    nodes, ports, port = pairing.nodes, pairing.ports, pairing.ports[p]
    low, high = opposite(pairing, v)
    if port.earned == port.worth or not spend(meter, nodes[high - 1].stop - nodes[low].first):
        return port.worth
    best, choice = port.earned, -1
    for q in range(nodes[low].first, nodes[high - 1].stop):
        gain = edge_gain(pairing, p, q)
        if gain > best:
            best, choice = gain, q
    if choice >= 0 and pairing.split_cost == 0.0:
        include(pairing, v, ports[ports[choice].twin].head, meter)
        include(pairing, port.head, ports[choice].head, meter)
    return best
