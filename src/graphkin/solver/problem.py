"""From two graphs and their gain tables to the candidate pairs and links that the search works on.

A *pair* is a node of A with a node of B. All edges between two nodes form an adjacency, seen from each end as an
*arc*. A *link* is an adjacency of A with one of B, aligned one way: it earns its gain if both its pairs are chosen.
A *lane* is a constraint with a price. Each node has one (it joins at most one pair), and each pair has one for each arc
of either node (the arc joins at most one link, and only if the pair is chosen).
"""

from typing import Any

import numpy as np

from graphkin.solver.assignment import ENTRY, VERTEX, clear, connect, match
from graphkin.solver.budget import STOPPED
from graphkin.solver.jit import builder, inner, record, spend

PAIR = record(
    [
        ("gain", "f8"),
        ("value", "f8"),  # the gain plus the smooth prices of its lanes
        ("use", "f8"),  # how much of it the relaxation has lately used, from 0 to 1
        ("loss", "f8"),  # how far below the bound any mapping with this pair must lie
        ("support", "f8"),  # its gain and that of its links to the pairs of the mapping being built
        ("row", "u4"),  # the lane of its node in A, which is that node's number
        ("column", "u4"),  # the lane of its node in B, which is that node's number plus the size of A
        ("start", "u4"),  # the lanes start:middle are for its arcs in A, and middle:stop for those in B
        ("middle", "u4"),
        ("stop", "u4"),
    ],
)
LINK = record(
    [("gain", "f8"), ("p", "u4"), ("q", "u4"), ("p_a", "u4"), ("p_b", "u4"), ("q_a", "u4"), ("q_b", "u4")]
)  # its two pairs, and at each the lanes of its arcs in A and in B

# Edge e has the ends 2e, at its source, and 2e + 1. A self-loop has only the first.
_NODE = record([("start", "i4"), ("stop", "i4"), ("loops", "i4"), ("first", "i4"), ("slot", "i4")])
_ARC = record([("head", "i4"), ("first", "i4"), ("edges", "i4")])
_END = record([("kind", "i4"), ("next", "i4"), ("arc", "i4")])


@builder
def build(
    a_nodes: np.ndarray,
    a_edges: np.ndarray,
    b_nodes: np.ndarray,
    b_edges: np.ndarray,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    directed: bool,
    candidates: np.ndarray,
    meter: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, int]:
    """The pairs in order of their node in A, the links, and the number of lanes. See `one_to_one.maximise`."""
    n, m, ends = len(a_nodes), len(b_nodes), 2 * (len(a_edges) + len(b_edges))
    graph = np.empty(n + m, _NODE), np.empty(ends, _ARC), np.empty(ends, _END)
    widest_a = _gather_arcs(graph, a_edges, np.int64(0), n, np.int64(0))
    widest_b = _gather_arcs(graph, b_edges, n, n + m, 2 * len(a_edges))
    scratch = np.empty(widest_a + widest_b, VERTEX), np.empty(widest_a * widest_b, ENTRY)
    pairs = np.empty(len(candidates) if len(candidates) else n * m, PAIR)
    pairs = pairs[: _list_pairs(pairs, a_nodes, b_nodes, node_gain, candidates)]
    lanes, most_links = _number_lanes(pairs, graph, n)
    links = np.empty(most_links, LINK)
    return pairs, links[: _list_links(links, pairs, graph, n, edge_gain, directed, scratch, meter)], lanes


@inner
def _gather_arcs(graph: tuple, edges: np.ndarray, start: int, stop: int, offset: int) -> int:
    """Fill in the nodes start:stop, and their arcs and ends from `offset` on. Returns the most edges in one arc."""
    nodes, arcs, ends = graph
    for i in range(start, stop):
        nodes[i].first = nodes[i].loops = nodes[i].slot = -1
    for end in range(2 * len(edges)):
        if end & 1 == 0 or edges[end >> 1, 0] != edges[end >> 1, 1]:
            node = nodes[start + edges[end >> 1, end & 1]]
            ends[offset + end].kind, ends[offset + end].next = edges[end >> 1, 2], node.first
            node.first = offset + end
    widest, forward, backward = 0, offset, offset + 2 * len(edges)  # loops are kept apart, at the far end
    for i in range(start, stop):
        nodes[i].start, end = forward, nodes[i].first
        while end >= 0:
            head = start + edges[(end - offset) >> 1, 1 - (end & 1)]
            arc = nodes[i].loops if head == i else nodes[head].slot
            if arc < nodes[i].start:
                if head == i:
                    backward -= 1
                    arc = nodes[i].loops = backward
                else:
                    arc = nodes[head].slot = forward
                    forward += 1
                arcs[arc].head, arcs[arc].first, arcs[arc].edges = head, -1, 0
            following = ends[end].next
            ends[end].arc, ends[end].next, arcs[arc].first = arc, arcs[arc].first, end
            arcs[arc].edges += 1
            widest, end = max(widest, arcs[arc].edges), following
        nodes[i].stop = forward
    return widest


@inner
def _list_pairs(
    pairs: np.ndarray, a_nodes: np.ndarray, b_nodes: np.ndarray, node_gain: np.ndarray, candidates: np.ndarray
) -> int:
    count = i = k = 0
    for place in range(len(pairs)):
        if len(candidates):
            i, k, gain = candidates[place, 0], candidates[place, 1], node_gain[0, place]
        else:
            gain = node_gain[a_nodes[i], b_nodes[k]]
        if gain >= 0.0:
            pairs[count].gain, pairs[count].row, pairs[count].column = gain, i, len(a_nodes) + k
            count += 1
        k += 1
        if k == len(b_nodes):
            i, k = i + 1, 0
    return count


@inner
def _number_lanes(pairs: np.ndarray, graph: tuple, n: int) -> tuple[int, int]:
    """Returns the number of lanes and a limit on that of links. Leaves each A node's pairs at first:slot."""
    nodes, arcs, _ = graph
    lanes, most_links = len(nodes), 0
    for i in range(n):
        nodes[i].first = nodes[i].slot = 0
    for p in range(len(pairs)):
        pair = pairs[p]
        a, b = nodes[pair.row], nodes[pair.column]
        if a.slot == 0:
            a.first = p
        a.slot = p + 1
        pair.start, pair.middle = lanes, lanes + a.stop - a.start
        pair.stop = lanes = pair.middle + b.stop - b.start
    for p in range(len(pairs)):
        pair = pairs[p]
        for h in range(nodes[pair.row].start, nodes[pair.row].stop):
            if arcs[h].head > pair.row:
                head = nodes[arcs[h].head]
                most_links += min(np.int64(pair.stop - pair.middle), head.slot - head.first)
    return lanes, most_links


@inner
def _list_links(
    links: np.ndarray,
    pairs: np.ndarray,
    graph: tuple,
    n: int,
    edge_gain: np.ndarray,
    directed: bool,
    scratch: tuple,
    meter: np.ndarray,
) -> int:
    """Fill in the links that gain anything, and add the gain of self-loops to their pairs."""
    nodes, arcs, ends = graph
    count = 0
    for i in range(n):
        a = nodes[i]
        if a.loops >= 0:
            for p in range(a.first, a.slot):
                if nodes[pairs[p].column].loops >= 0 and meter[STOPPED] == 0:
                    loops = arcs[a.loops], arcs[nodes[pairs[p].column].loops]
                    pairs[p].gain += _parallel_gain(loops[0], loops[1], ends, edge_gain, directed, scratch, meter)
        for h in range(a.start, a.stop):
            j = arcs[h].head
            if j < i or meter[STOPPED]:
                continue
            for q in range(nodes[j].first, nodes[j].slot):
                nodes[pairs[q].column].slot = q
            end_a, before = arcs[h].first, count
            for p in range(a.first, a.slot):
                b = nodes[pairs[p].column]
                for g in range(b.start, b.stop):
                    head, end_b = nodes[arcs[g].head], arcs[g].first
                    q = head.slot
                    if q < nodes[j].first or q >= nodes[j].slot or pairs[q].column != arcs[g].head:
                        continue
                    if arcs[h].edges + arcs[g].edges > 2:
                        gain = _parallel_gain(arcs[h], arcs[g], ends, edge_gain, directed, scratch, meter)
                    elif directed and (end_a ^ end_b) & 1:
                        continue
                    else:
                        gain = edge_gain[ends[end_a].kind, ends[end_b].kind]
                    if gain > 0.0:
                        link = links[count]
                        link.gain, link.p, link.q = gain, p, q
                        link.p_a, link.p_b = pairs[p].start + h - a.start, pairs[p].middle + g - b.start
                        link.q_a = pairs[q].start + ends[end_a ^ 1].arc - nodes[j].start
                        link.q_b = pairs[q].middle + ends[end_b ^ 1].arc - head.start
                        count += 1
            spend(meter, count - before + a.slot - a.first)
    return count


@inner
def _parallel_gain(
    arc_a: Any,
    arc_b: Any,
    ends: np.ndarray,
    edge_gain: np.ndarray,
    directed: bool,
    scratch: tuple,
    meter: np.ndarray,
) -> float:
    """The gain of the best one-to-one matching between the edges of two arcs."""
    vertices, entries = scratch
    rows, count, end_a = np.int64(arc_a.edges), 0, arc_a.first
    clear(vertices, np.int64(0), rows + arc_b.edges)
    for row in range(rows):
        end_b = arc_b.first
        for column in range(rows, rows + arc_b.edges):
            if not (directed and (end_a ^ end_b) & 1):
                connect(vertices, entries, count, row, column, edge_gain[ends[end_a].kind, ends[end_b].kind])
                count += 1
            end_b = ends[end_b].next
        end_a = ends[end_a].next
    spend(meter, count)
    return match(vertices, entries, np.int64(0), rows)
