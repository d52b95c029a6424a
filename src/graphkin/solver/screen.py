"""Upper bounds on what one query can gain against each graph of a library, from the two censuses alone.

Rows of the gain tables are the query's classes and columns are the library's. Each bound drops constraints from the
matching problem and adds none, so it holds for any tables. The query's census is that of a library of one graph.
"""

from typing import NamedTuple

import numpy as np

from graphkin.solver.jit import builder, inner, kernel, record, spend
from graphkin.solver.probe import arm_gain, new_probe, probe_bound
from graphkin.solver.transport import transport, workspace

_MEMO_CELLS = 1 << 22

# What a class of the library can gain: with the `room` members of its favourite class, and with any other.
_OFFER = record([("best", "f8"), ("second", "f8"), ("room", "i8")])


@kernel
def count_bounds(
    query: tuple,
    library: tuple,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    graphs: np.ndarray,
    shapes: np.ndarray,
    sizes: np.ndarray,
    needed: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Those of `graphs` that may gain what they need, going by sizes and class counts, and their bounds.

    Graph g has the shape `s = shapes[g]`, which has `sizes[s]` nodes and edges and needs the gain `needed[s]`.
    """
    node_offers, node_base, node_top, n = _offers(query[0][1], node_gain)
    edge_offers, edge_base, edge_top, m = _offers(query[1][1], edge_gain)
    fits = np.empty(len(sizes), np.bool_)
    for s in range(len(sizes)):
        fits[s] = min(n, sizes[s, 0]) * node_top + min(m, sizes[s, 1]) * edge_top >= needed[s]
    kept, bounds = np.empty(len(graphs), np.int64), np.empty(len(graphs), np.float64)
    fitting = count = 0
    for g in graphs:
        kept[np.uint64(fitting)] = g
        fitting += fits[np.uint64(shapes[np.uint64(g)])]
    for g in kept[:fitting]:
        s = shapes[g]
        nodes, edges = min(n, sizes[s, 0]), min(m, sizes[s, 1])
        bound = min(nodes * node_base + _excess(library[0], g, node_offers), nodes * node_top)
        if bound + edges * edge_top >= needed[s]:
            bound += min(edges * edge_base + _excess(library[1], g, edge_offers), edges * edge_top)
            kept[count], bounds[count] = g, bound
            count += bound >= needed[s]
    return kept[:count], bounds[:count]


@builder
def _offers(bag: np.ndarray, gain: np.ndarray) -> tuple[np.ndarray, float, float, int]:
    """Each column's offer over and above the least gain; the least and the greatest gain; the size of the bag."""
    offers = np.empty(gain.shape[1], _OFFER)
    for column in range(len(offers)):
        offers[column].best, offers[column].second, offers[column].room = 0.0, 0.0, 0
    base, top, size = np.inf, 0.0, 0
    for entry in range(len(bag)):
        size += bag[entry, 1]
        for column in range(len(offers)):
            offer, value = offers[column], max(gain[bag[entry, 0], column], 0.0)
            base = min(base, value)
            offer.second = max(offer.second, min(value, offer.best))
            if value > offer.best:
                offer.best, offer.room, top = value, bag[entry, 1], max(top, value)
    base = min(base, top)
    for column in range(len(offers)):
        offers[column].best -= base
        offers[column].second = max(offers[column].second - base, 0.0)
    return offers, base, top, size


@inner
def _excess(bags: tuple, g: int, offers: np.ndarray) -> float:
    start, entries = bags
    total = 0.0
    for entry in range(np.uint64(start[g]), np.uint64(start[g + 1])):
        offer, count = offers[np.uint32(entries[entry, 0])], entries[entry, 1]
        total += count * offer.second + min(count, offer.room) * (offer.best - offer.second)
    return total


@builder
def _longest(start: np.ndarray, chosen: np.ndarray) -> int:
    longest = 0
    for g in chosen:
        longest = max(longest, start[g + 1] - start[g])
    return longest


class _StarTable(NamedTuple):
    """The gains of the library's stars against the query's. Each is worked out when it is first met."""

    slots: np.ndarray  # int32[library stars]: the row in `gains`, or -1
    gains: np.ndarray  # float64[rows, query stars]; the last row is for stars that there is no room to remember
    used: np.ndarray  # int64[1]
    best: np.ndarray  # float64[query stars]: the greatest gain so far
    places: np.ndarray  # int32[library stars]: the position in the present graph's bag
    arm_space: tuple


@kernel
def star_bounds(
    query: tuple,
    library: tuple,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    our_arrays: tuple,
    their_arrays: tuple,
    graphs: np.ndarray,
    needed: np.ndarray,
    rounds: int,
    meter: np.ndarray,
) -> np.ndarray:
    """A bound for each of `graphs`, or some number below `needed` if that gain is out of reach.

    An edge gives half its gain at each end, so a mapping gains no more than the stars of its pairs do: the bound is
    the best matching of stars, tightened by up to so many rounds of `probe`. The arrays are those that each
    census was taken of.
    """
    (_, our_nodes, _, our_edges, our_direction), (node_start, nodes, edge_start, edges, directed) = (
        our_arrays,
        their_arrays,
    )
    most_nodes, most_edges, stars = _longest(node_start, graphs), _longest(edge_start, graphs), len(query[4])
    space = workspace(max(most_nodes, most_edges), max(stars, len(query[1][1])))
    table = _new_star_table(len(library[4]), stars, workspace(most_edges, len(our_edges)))
    probe = new_probe(len(our_nodes), our_edges, our_direction[0], len(edge_gain), most_nodes, most_edges)
    bounds = np.empty(len(graphs), np.float64)
    for place, g in enumerate(graphs):
        bag, bound = library[2][1][library[2][0][g] : library[2][0][g + 1]], np.inf
        going = spend(meter, len(bag) * stars)
        if going and _mostly_new(table, bag):  # then matching the classes costs less than comparing the stars
            bound = _class_bound(query[1][1], library[1], g, edge_gain, space, -np.inf)
            bound += _class_bound(query[0][1], library[0], g, node_gain, space, needed[place] - bound)
        if going and bound >= needed[place]:
            _lay_out(table, bag, query, library, node_gain, edge_gain, space, meter)
            bound = transport(space, len(bag), stars, needed[place])
            if bound >= needed[place]:
                first, last, theirs = node_start[g], node_start[g + 1], edges[edge_start[g] : edge_start[g + 1]]
                spend(meter, rounds * len(our_edges) * len(theirs))
                _spread(space, len(bag), table.places, query[5], library[5][first:last], probe.node_space)
                graph = our_nodes, nodes[first:last], theirs, directed[g]
                bound = probe_bound(probe, *graph, node_gain, edge_gain, bound, needed[place], rounds)
        bounds[place] = bound
    return bounds


@builder
def _new_star_table(theirs: int, ours: int, arm_space: tuple) -> _StarTable:
    slots, best, used = np.empty(theirs, np.int32), np.empty(ours, np.float64), np.empty(1, np.int64)
    for star in range(theirs):
        slots[star] = -1
    for star in range(ours):
        best[star] = 0.0
    used[0] = 0
    gains = np.empty((min(theirs, _MEMO_CELLS // (ours + 1)) + 1, ours), np.float64)
    return _StarTable(slots, gains, used, best, np.empty(theirs, np.int32), arm_space)


@inner
def _mostly_new(table: _StarTable, bag: np.ndarray) -> bool:
    new = 0
    for r in range(len(bag)):
        new += table.slots[bag[r, 0]] < 0
    return 2 * new > len(bag)


@inner
def _lay_out(
    table: _StarTable,
    bag: np.ndarray,
    query: tuple,
    library: tuple,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    space: tuple,
    meter: np.ndarray,
) -> None:
    """Set up the matching of a graph's bag of stars, as rows, with the query's."""
    rows, columns, gain, _ = space
    ours = query[2][1]
    for r in range(len(bag)):
        star, rows[r].count = np.int64(bag[r, 0]), bag[r, 1]
        slot, table.places[star] = np.int64(table.slots[star]), r
        if slot < 0:
            slot = table.used[0]
            for c in range(len(ours)):
                table.gains[slot, c] = _star_gain(query, c, library, star, node_gain, edge_gain, table.arm_space)
                table.best[c] = max(table.best[c], table.gains[slot, c])
            spend(meter, 8 * len(ours))
            if slot + 1 < len(table.gains):
                table.slots[star], table.used[0] = slot, slot + 1
        for column in range(np.uint64(len(ours))):
            gain[np.uint64(r), column] = table.gains[np.uint64(slot), column]
    for c in range(len(ours)):
        columns[c].count, columns[c].price = ours[c, 1], table.best[c] / 2


@inner
def _spread(space: tuple, height: int, places: np.ndarray, ours: np.ndarray, theirs: np.ndarray, nodes: tuple) -> None:
    """Write out a solved matching of stars node by node, with the query's as rows. `ours` and `theirs` name stars."""
    rows, columns, gain, _ = space
    for k in range(np.uint64(len(theirs))):
        r = np.uint32(places[theirs[k]])
        nodes[1][k].price = rows[r].price
        for i in range(np.uint64(len(ours))):
            nodes[2][i, k] = gain[r, np.uint32(ours[i])]
    for node in range(len(ours)):
        nodes[0][node].price = columns[ours[node]].price
    if len(ours) > len(theirs):
        nodes[1][len(theirs)].price = rows[height].price


@inner
def _class_bound(bag: np.ndarray, bags: tuple, g: int, table: np.ndarray, space: tuple, needed: float) -> float:
    """The best matching of the query's nodes with a graph's, or of their edges, whatever they are joined to."""
    (start, entries), (rows, columns, gain, _) = bags, space
    for c in range(len(bag)):
        columns[c].count, columns[c].price = bag[c, 1], 0.0
        for r in range(start[g + 1] - start[g]):
            rows[r].count = entries[start[g] + r, 1]
            gain[r, c] = max(table[bag[c, 0], entries[start[g] + r, 0]], 0.0)
    if len(bag) == 0:
        return 0.0
    return transport(space, start[g + 1] - start[g], len(bag), needed)


@inner
def _star_gain(
    query: tuple, ours: int, library: tuple, theirs: int, node_gain: np.ndarray, edge_gain: np.ndarray, space: tuple
) -> float:
    """The gain of two stars' centres plus that of the best matching of their arms."""
    centre = node_gain[query[4][ours], library[4][theirs]]
    our_arms = query[3][1][query[3][0][ours] : query[3][0][ours + 1]]
    their_arms = library[3][1][library[3][0][theirs] : library[3][0][theirs + 1]]
    if centre < 0.0 or len(our_arms) == 0:
        return max(centre, 0.0)
    rows, columns, gain, _ = space
    for c in range(len(our_arms)):
        columns[c].count, columns[c].price = our_arms[c, 1], 0.0
        for r in range(len(their_arms)):
            rows[r].count = their_arms[r, 1]
            gain[r, c] = arm_gain(our_arms[c, 0], their_arms[r, 0], edge_gain)
    return centre + transport(space, len(their_arms), len(our_arms), -np.inf)
