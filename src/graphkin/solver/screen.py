"""Upper bounds on what one query can gain against each graph of a library, from the two censuses alone.

Rows of the gain tables are the query's classes and columns are the library's. Each bound drops constraints from the
matching problem and adds none, so it holds for any tables. The query's census is that of a library of one graph.
"""

import numpy as np

from graphkin.solver.census import EITHER, LOOP, ROLES
from graphkin.solver.jit import builder, inner, kernel, spend
from graphkin.solver.transport import transport, workspace

_MEMO_CELLS = 1 << 22

# What a class of the library can gain: with the `room` members of its favourite class, and with any other.
_OFFER = np.dtype([("best", "f8"), ("second", "f8"), ("room", "i8")])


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
def _widest(bags: tuple, chosen: np.ndarray) -> int:
    widest = 0
    for g in chosen:
        widest = max(widest, bags[0][g + 1] - bags[0][g])
    return widest


@kernel
def star_bounds(
    query: tuple,
    library: tuple,
    node_gain: np.ndarray,
    edge_gain: np.ndarray,
    graphs: np.ndarray,
    needed: np.ndarray,
    meter: np.ndarray,
) -> np.ndarray:
    """A bound for each of `graphs`: the best matching of stars, or a weaker one that is already below `needed`.

    An edge gives half its gain at each end, so a mapping gains no more than the stars of its pairs do. Each of the
    library's stars is compared with the query's once, when it is first met.
    """
    stars, (start, entries) = query[2][1], library[2]
    height = max(_widest(library[2], graphs), _widest(library[1], graphs))
    space = workspace(height, max(len(stars), len(query[1][1])))
    arm_space = workspace(3 * height, 3 * len(query[1][1]))
    rows, columns, gain, _ = space
    slots = np.empty(len(library[4]), np.int32)
    for star in range(len(slots)):
        slots[star] = -1
    memo = np.empty((min(len(slots), _MEMO_CELLS // (len(stars) + 1)) + 1, len(stars)), np.float64)
    best = np.empty(len(stars), np.float64)
    for c in range(len(stars)):
        best[c] = 0.0
    bounds, used = np.empty(len(graphs), np.float64), 0
    for place, g in enumerate(graphs):
        first, size, fresh = start[g], start[g + 1] - start[g], 0
        for r in range(size):
            fresh += slots[entries[first + r, 0]] < 0
        if not spend(meter, size * len(stars)):
            bounds[place] = np.inf
            continue
        if 2 * fresh > size:  # matching the classes costs less than comparing these stars would
            bound = _class_bound(query[1][1], library[1], g, edge_gain, space, -np.inf)
            bound += _class_bound(query[0][1], library[0], g, node_gain, space, needed[place] - bound)
            if bound < needed[place]:
                bounds[place] = bound
                continue
        for r in range(np.uint64(size)):
            star, rows[r].count = entries[first + np.int64(r), 0], entries[first + np.int64(r), 1]
            slot = np.int64(slots[star])
            if slot < 0:
                slot = used
                for c in range(len(stars)):
                    memo[slot, c] = _star_gain(query, c, library, np.int64(star), node_gain, edge_gain, arm_space)
                    best[c] = max(best[c], memo[slot, c])
                spend(meter, 8 * len(stars))
                if used + 1 < len(memo):  # the last row is for stars that there is no room to remember
                    slots[star] = used
                    used += 1
            for column in range(np.uint64(len(stars))):
                gain[r, column] = memo[np.uint64(slot), column]
        for c in range(len(stars)):
            columns[c].count, columns[c].price = stars[c, 1], best[c] / 2
        bounds[place] = transport(space, size, len(stars), needed[place])
    return bounds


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
            gain[r, c] = _arm_gain(our_arms[c, 0], their_arms[r, 0], edge_gain)
    return centre + transport(space, len(their_arms), len(our_arms), -np.inf)


@inner
def _arm_gain(ours: int, theirs: int, edge_gain: np.ndarray) -> float:
    gain, our_role, their_role = edge_gain[ours // ROLES, theirs // ROLES], ours % ROLES, theirs % ROLES
    if our_role == LOOP or their_role == LOOP:
        return gain if our_role == their_role else 0.0
    return 0.0 if our_role != their_role and max(our_role, their_role) < EITHER else gain / 2
