"""What the screen knows of each graph: how many nodes, edges and stars it has of each class.

A *bag* is a multiset, as rows of (item, count). A list of bags is `(start, entries)`: bag i is
`entries[start[i]:start[i + 1]]`. A *star* is a node's class with the bag of its *arms*, and an arm is an edge's class
with the role that the edge has at this node. Few distinct stars occur, so they are numbered like classes.
"""

import numpy as np

from graphkin.solver.jit import builder, inner, kernel, record

OUT, IN, EITHER, LOOP = range(4)
ROLES = 4  # an arm is the number ROLES * class + role

# Stars are the leaves of a trie: its roots are the node classes, and each step down adds an arm, in rising order.
_STEP = record([("parent", "i4"), ("arm", "i4"), ("child", "i4"), ("star", "i4")])


@kernel
def take_census(
    node_start: np.ndarray,
    nodes: np.ndarray,
    edge_start: np.ndarray,
    edges: np.ndarray,
    directed: np.ndarray,
    node_classes: int,
    edge_classes: int,
) -> tuple:
    """Each graph's bags of node classes, edge classes and stars; each star's arms and node class; each node's star.

    Graph g has the nodes `node_start[g]:node_start[g + 1]`, and likewise edges, whose ends count from its first node.
    Time and memory are linear.
    """
    kinds, owners = np.empty(len(edges), np.int32), np.empty(2 * len(edges), np.int32)
    first, following = np.empty(ROLES * edge_classes, np.int32), np.empty(2 * len(edges), np.int32)
    for arm in range(len(first)):
        first[arm] = -1
    for g in range(len(directed)):
        for e in range(edge_start[g], edge_start[g + 1]):
            kinds[e], loop = edges[e, 2], edges[e, 0] == edges[e, 1]
            for side in range(1 if loop else 2):
                arm, end = ROLES * kinds[e] + (LOOP if loop else side if directed[g] else EITHER), 2 * e + side
                owners[end], following[end], first[arm] = node_start[g] + edges[e, side], first[arm], end
    trie, stars = np.empty(node_classes + len(owners), _STEP), np.empty(len(nodes), np.int32)
    _descend(trie, stars, nodes, node_classes, owners, first, following)
    arms, centres = _number_stars(trie, stars, len(owners))
    return (
        _tally(node_start, nodes, node_classes),
        _tally(edge_start, kinds, edge_classes),
        _tally(node_start, stars, len(centres)),
        arms,
        centres,
        stars,
    )


@inner
def _descend(
    trie: np.ndarray,
    places: np.ndarray,
    nodes: np.ndarray,
    roots: int,
    owners: np.ndarray,
    first: np.ndarray,
    following: np.ndarray,
) -> None:
    """Move every node down the trie, one arm at a time. Only a step's latest child can be for the present arm."""
    for root in range(roots):
        trie[root].parent = trie[root].arm = trie[root].child = trie[root].star = -1
    for node in range(len(nodes)):
        places[node] = nodes[node]
    size = roots
    for arm in range(len(first)):
        end = first[arm]
        while end >= 0:
            step = trie[places[owners[end]]]
            if step.child < 0 or trie[step.child].arm != arm:
                child = trie[size]
                child.parent, child.arm, child.child, child.star = places[owners[end]], arm, -1, -1
                step.child = size
                size += 1
            places[owners[end]], end = step.child, following[end]


@builder
def _number_stars(trie: np.ndarray, places: np.ndarray, ends: int) -> tuple:
    """Replace each node's place in the trie by its star's number. Returns the stars' arms and node classes."""
    start, entries = np.empty(len(places) + 1, np.int64), np.empty((ends, 2), np.int32)
    centres = np.empty(len(places), np.int32)
    stars = size = start[0] = 0
    for node in range(len(places)):
        place = places[node]
        leaf = trie[place]
        if leaf.star < 0:
            while trie[place].parent >= 0:
                if size == start[stars] or entries[size - 1, 0] != trie[place].arm:
                    entries[size, 0], entries[size, 1] = trie[place].arm, 0
                    size += 1
                entries[size - 1, 1] += 1
                place = trie[place].parent
            leaf.star, centres[stars], start[stars + 1] = stars, place, size
            stars += 1
        places[node] = leaf.star
    return (start[: stars + 1], entries[:size]), centres[:stars]


@builder
def _tally(groups: np.ndarray, items: np.ndarray, kinds: int) -> tuple:
    """The bag of each group `items[groups[g]:groups[g + 1]]`, in order of first appearance."""
    start, entries = np.empty(len(groups), np.int64), np.empty((len(items), 2), np.int32)
    latest = np.empty(kinds, np.int64)
    for kind in range(kinds):
        latest[kind] = -1
    size = start[0] = 0
    for g in range(len(groups) - 1):
        for index in range(groups[g], groups[g + 1]):
            item = items[index]
            if latest[item] < start[g]:
                latest[item], entries[size, 0], entries[size, 1] = size, item, 0
                size += 1
            entries[latest[item], 1] += 1
        start[g + 1] = size
    return start, entries[:size]
