"""The upper bound: the linear relaxation of the matching problem, evaluated through its dual.

Split each link's gain into two *shares*, one for each of its pairs. A pair's *star* is its own gain plus the best
matching of its arcs' shares, and the best assignment over stars bounds every mapping, whatever the split. The best
split reaches the linear relaxation of the FORI integer program for graph edit distance.
"""

from typing import NamedTuple

import numpy as np

from graphkin.solver.assignment import ENTRY, VERTEX, clear, connect, match
from graphkin.solver.jit import builder, inner, record

LANE = record(
    [
        ("price", "f8"),
        ("settled", "f8"),  # the price without its momentum
        ("flow", "f8"),  # how much the lane is used at present prices
    ]
)


class Relaxation(NamedTuple):
    """The part of a problem that is still open.

    `live` and `links` are the fronts of longer arrays. Closing a pair or link swaps it behind the front, so taking a
    longer front again reopens it.
    """

    pairs: np.ndarray  # PAIR
    live: np.ndarray  # uint32: the numbers of the open pairs
    links: np.ndarray  # LINK: the open links
    lanes: np.ndarray  # LANE: the smooth prices, which set the shares
    vertices: np.ndarray  # VERTEX: the exact prices and matchings, one for each lane
    entries: np.ndarray  # ENTRY: one for each pair, then two for each open link
    n: int  # nodes of A
    nodes: int  # nodes of A and B


@builder
def relax(pairs: np.ndarray, links: np.ndarray, lanes: int, n: int, nodes: int) -> Relaxation:
    """A whole problem, with every link's gain shared equally."""
    live, prices = np.empty(len(pairs), np.uint32), np.empty(lanes, LANE)
    for p in range(len(pairs)):
        live[p], pairs[p].use = p, 0.0
    for lane in prices:
        lane.price = lane.settled = lane.flow = 0.0
    vertices, entries = np.empty(lanes, VERTEX), np.empty(len(pairs) + 2 * len(links), ENTRY)
    return Relaxation(pairs, live, links, prices, vertices, entries, n, nodes)


@builder
def narrowed(whole: Relaxation, pairs: int, links: int) -> Relaxation:
    """The problem with only its first so many pairs and links open."""
    live, lanes = whole.live[:pairs], whole.lanes
    return Relaxation(
        whole.pairs, live, whole.links[:links], lanes, whole.vertices, whole.entries, whole.n, whole.nodes
    )


@inner
def bound(state: Relaxation, margin: float) -> float:
    """Prices that cover the best assignment over stars under the present shares. Leaves each open pair's loss.

    With an infinite `margin`, the smaller graph's nodes choose partners from nothing. Otherwise they start at their
    smooth prices less the margin and are chosen, which takes far fewer steps. One that finds no partner at that price
    only loosens the bound.
    """
    pairs, lanes, vertices, entries = state.pairs, state.lanes, state.vertices, state.entries
    clear(vertices, np.int64(0), state.nodes)
    for p in state.live:
        clear(vertices, np.int64(pairs[p].start), np.int64(pairs[p].stop))
    index = len(pairs)
    for link in state.links:
        lead = lanes[link.p_a].settled + lanes[link.p_b].settled - lanes[link.q_a].settled - lanes[link.q_b].settled
        connect(vertices, entries, index, link.p_a, link.p_b, (link.gain + lead) / 2)
        connect(vertices, entries, index + 1, link.q_a, link.q_b, (link.gain - lead) / 2)
        index += 2
    a_chooses = (2 * state.n <= state.nodes) == (margin == np.inf)
    for p in state.live:
        pair = pairs[p]
        star = pair.gain + match(vertices, entries, np.int64(pair.start), np.int64(pair.middle))
        chooser, offered = (pair.row, pair.column) if a_chooses else (pair.column, pair.row)
        connect(vertices, entries, np.int64(p), chooser, offered, star)
    total = 0.0
    for node in range(state.nodes):
        if (node < state.n) != a_chooses:
            vertices[node].price = max(lanes[node].settled - margin, 0.0)
            total += vertices[node].price
    total += match(vertices, entries, 0 if a_chooses else state.n, state.n if a_chooses else state.nodes)
    for p in state.live:
        pairs[p].loss = vertices[pairs[p].row].price + vertices[pairs[p].column].price - entries[p].weight
    return total


@inner
def prune(state: Relaxation, room: float) -> tuple[int, int]:
    """Close the pairs and links that would cost more than `room` of the bound, and return how many of each stay.

    A link is closed alone when no mapping worth finding holds both its pairs, so dropping its gain loses nothing.
    """
    pairs, live, links, vertices = state.pairs, state.live, state.links, state.vertices
    open_pairs, open_links = len(live), len(links)
    for place in range(len(live) - 1, -1, -1):
        if pairs[live[place]].loss > room:
            open_pairs -= 1
            live[place], live[open_pairs] = live[open_pairs], live[place]
    for index in range(len(links) - 1, -1, -1):
        link = links[index]
        prices = vertices[link.p_a].price + vertices[link.p_b].price + vertices[link.q_a].price
        slack = max(prices + vertices[link.q_b].price - link.gain, 0.0)
        if pairs[link.p].loss + pairs[link.q].loss + slack > room:
            open_links -= 1
            last = links[open_links]
            link.gain, link.p, link.q, last.gain, last.p, last.q = last.gain, last.p, last.q, link.gain, link.p, link.q
            link.p_a, link.p_b, last.p_a, last.p_b = last.p_a, last.p_b, link.p_a, link.p_b
            link.q_a, link.q_b, last.q_a, last.q_b = last.q_a, last.q_b, link.q_a, link.q_b
    return open_pairs, open_links
