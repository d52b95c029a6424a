"""Proving that most pairs of a mapping belong to a best mapping, without looking at any other pair.

Call the chosen pairs *anchors* and all other nodes *free*. An edge is *settled* if it joins anchors and has a partner
of its own class. Take any mapping, and the anchors that it *breaks*. Restore them, and wherever it led from a free
node through broken anchors to a free node (x to k', k to l', l to y), pair those two (x to y). If that never loses
anything, some best mapping has all the anchors, and only the free nodes are left to solve.

Nodes. An anchor (k, k') has the *margin* m if restoring it gains at least m: for all other x and y, absent ones too,
gain(x, k') + gain(k, y) <= gain(k, k') + gain(x, y) - m, and likewise when broken anchors only trade partners.

Edges. They must obey the same inequality with m = 0, and no edge may gain more than with its own class. The old
mapping's edge pairs then form chains through settled edges, each worth at most those edges plus the pairing of its
first edge with its last. The new mapping has that pairing too, unless one of the two is an unsettled edge at a broken
anchor. So a broken anchor costs at most the worth of its unsettled edges: its *demand*. And if anchor k is broken while
its neighbour l is not, a settled edge between them had no partner, provided that k is l's only neighbour by that kind
and direction of edge. Restoring it gains its worth: the *support* that l gives k.

It remains to show that every set of broken anchors has margins and outside support at least equal to its demands. By
the max-flow min-cut theorem, that is so if margins can flow along the supports to meet all demands.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from graphkin.measures.large.problem import Problem, Side

_TINY = 1e-9
_VISITS_PER_NODE = 20
"""Limits the search for a flow. Anchors whose demand is still unmet then are given up, which is always safe."""


def certify(problem: Problem, mapping: np.ndarray, margins: np.ndarray) -> Iterator[np.ndarray]:
    """Ever smaller parts of the mapping. The last is proven to be part of a best mapping."""
    margins = np.where(problem.pinned() >= 0, np.inf, margins)
    anchors = np.where(margins > -np.inf, mapping, -1)
    sole = None
    for turn in count():
        yield anchors
        settled = problem.settled(anchors)
        surplus = np.where(anchors >= 0, margins - _demands(problem, anchors, settled), 0.0)
        if surplus.min(initial=0.0) >= 0.0:
            return
        sole = sole or (_sole_neighbours(problem, problem.a), _sole_neighbours(problem, problem.b))
        starved = _starved(surplus, _supports(problem, anchors, settled[0], *sole))
        if not starved:
            return
        _release(problem, anchors, np.array(starved), margins, rings=2**turn // 8)


def _release(problem: Problem, anchors: np.ndarray, nodes: np.ndarray, margins: np.ndarray, rings: int) -> None:
    """Free these anchors. Neighbours without a margin would follow them a ring at a time, so some rings go at once."""
    anchors[nodes] = -1
    while rings and len(nodes):
        nodes = np.unique(problem.a.edges_at(nodes)[:, :2])
        nodes = nodes[(anchors[nodes] >= 0) & (margins[nodes] < problem.grain)]
        anchors[nodes] = -1
        rings -= 1


def _demands(problem: Problem, anchors: np.ndarray, settled: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    totals = []
    for side, kept in zip((problem.a, problem.b), settled, strict=True):
        edges = side.edges[~kept]
        worth = np.repeat(problem.edge_worth[edges[:, 2]], 2)
        totals.append(np.bincount(edges[:, :2].ravel(), worth, len(side.nodes) + 1))
    return totals[0][:-1] + totals[1][anchors]


def _roles(problem: Problem, nodes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """For the two ends of each edge, a number that stands for the node, the kind of edge and its direction."""
    kinds = nodes.astype(np.int64) * len(problem.edge_kinds) + problem.edge_kinds[classes][:, None]
    return 2 * kinds + np.array([0, problem.directed])


def _sole_neighbours(problem: Problem, side: Side) -> np.ndarray:
    """The roles in which a node has just one neighbour."""
    edges = side.edges[side.edges[:, 0] != side.edges[:, 1]]
    roles, heads = _roles(problem, edges[:, :2], edges[:, 2]).ravel(), edges[:, 1::-1].ravel()
    _, first, numbers = np.unique(roles, return_index=True, return_inverse=True)
    return np.setdiff1d(roles, roles[heads != heads[first][numbers]])


def _supports(
    problem: Problem, anchors: np.ndarray, settled: np.ndarray, sole_a: np.ndarray, sole_b: np.ndarray
) -> Callable[[int], dict[int, float]]:
    """A function that gives the neighbours that support an anchor, and by how much, as a new dictionary."""
    edges = problem.a.edges[settled & (problem.a.edges[:, 0] != problem.a.edges[:, 1])]
    ends, classes = edges[:, :2], edges[:, 2]
    gives = np.isin(_roles(problem, ends, classes), sole_a) & np.isin(_roles(problem, anchors[ends], classes), sole_b)
    givers, takers = ends[gives], ends[:, ::-1][gives]
    amounts = problem.edge_worth[classes[np.nonzero(gives)[0]]]
    order = np.argsort(takers, kind="stable")
    start = np.searchsorted(takers[order], np.arange(len(anchors) + 1))

    def supports(node: int) -> dict[int, float]:
        found: dict[int, float] = {}
        places = order[start[node] : start[node + 1]]
        for giver, amount in zip(givers[places].tolist(), amounts[places].tolist(), strict=True):
            found[giver] = found.get(giver, 0.0) + amount
        return found

    return supports


def _starved(surplus: np.ndarray, supports: Callable[[int], dict[int, float]]) -> list[int]:
    """Meet every negative surplus by augmenting paths. Returns the anchors behind a cut that is too narrow."""
    spare: list[float] = surplus.tolist()
    room: dict[int, dict[int, float]] = {}
    starved: set[int] = set()
    visits = _VISITS_PER_NODE * (len(spare) + 1000)
    for needy in np.flatnonzero(surplus < -_TINY).tolist():
        while spare[needy] < -_TINY and needy not in starved:
            feeds, reached = {needy: needy}, [needy]
            for node in reached:
                visits -= 1
                if node not in room:
                    room[node] = supports(node)
                if spare[node] > _TINY:
                    _push(node, feeds, spare, room)
                    break
                for giver, amount in room[node].items():
                    if amount > _TINY and visits > 0 and giver not in feeds and giver not in starved:
                        feeds[giver] = node
                        reached.append(giver)
            else:
                starved.update(reached)
    return sorted(starved)


def _push(source: int, feeds: dict[int, int], spare: list[float], room: dict[int, dict[int, float]]) -> None:
    path, node = [], source
    while feeds[node] != node:
        path.append((node, feeds[node]))
        node = feeds[node]
    amount = min(spare[source], -spare[node], *(room[taker][giver] for giver, taker in path))
    spare[source] -= amount
    spare[node] += amount
    for giver, taker in path:
        room[taker][giver] -= amount
        room[giver][taker] = room[giver].get(taker, 0.0) + amount
