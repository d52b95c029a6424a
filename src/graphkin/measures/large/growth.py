"""A first mapping at about linear cost: pair the nodes whose surroundings are unique, then spread along the edges."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain

import numpy as np

from graphkin.measures.large.problem import Problem

RADII = (1, 2, 3, 4, 8, 16, 32, 64)


def first_mapping(problem: Problem) -> np.ndarray:
    """A mapping that keeps the pins and pairs as many nodes as there can be. It is a guess, and proves nothing.

    Nodes are compared by a series of *colourings*, from the strictest (equal content for many edges around) to the
    loosest (any two nodes). Each pairs what it can before the next is asked.
    """
    a, b = problem.a, problem.b
    growth = _Growth(problem)
    content, labels = np.concatenate([a.nodes, b.nodes]), np.concatenate([a.labels, b.labels])
    growth.pair_unique(content)
    growth.pair_unique(labels)
    edges = np.concatenate([a.edges, b.edges + np.array([len(a.nodes), len(a.nodes), 0], np.int32)])
    for colours, roles in (content, edges[:, 2]), (np.zeros_like(content), problem.edge_kinds[edges[:, 2]]):
        if growth.done:
            break
        colourings = _colourings(colours, edges, roles, problem.directed)
        for colouring in colourings + [labels] * (colours is content):
            growth.spread(colouring)
    for colouring in growth.colourings:
        growth.pair_any(colouring)
    return growth.mapping()


def _colourings(colours: np.ndarray, edges: np.ndarray, roles: np.ndarray, directed: bool) -> list[np.ndarray]:
    """The nodes coloured by what lies within each of the RADII, widest first, and last by themselves alone."""
    found, hashes = [colours], _mixed(colours.astype(np.uint64) + np.uint64(1))
    outward, inward = (_mixed((2 * roles + end + 1).astype(np.uint64)) for end in (0, int(directed)))
    for radius in range(1, RADII[-1] + 1):
        total = hashes * np.uint64(3)
        np.add.at(total, edges[:, 0], _mixed(hashes[edges[:, 1]] ^ outward))
        np.add.at(total, edges[:, 1], _mixed(hashes[edges[:, 0]] ^ inward))
        hashes = _mixed(total)
        if radius in RADII:
            distinct, numbers = np.unique(hashes, return_inverse=True)
            if len(distinct) == len(np.unique(found[-1])):
                break
            found.append(numbers)
    return found[::-1]


def _mixed(values: np.ndarray) -> np.ndarray:
    values = values * np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return values ^ (values >> np.uint64(32))


class _Growth:
    """A mapping that only gains pairs. B's nodes are numbered after A's."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.n = problem, len(problem.a.nodes)
        self.partner = [-1] * (self.n + len(problem.b.nodes))
        self.unpaired = min(self.n, len(problem.b.nodes))
        self.namesakes = [other + self.n if other >= 0 else -1 for other in problem.namesakes.tolist()]
        self.colourings: list[np.ndarray] = []
        self._colours: list[list[int]] = []
        for first, second in problem.pins.items():
            self._pair(first, second + self.n)

    @property
    def done(self) -> bool:
        return self.unpaired == 0

    def mapping(self) -> np.ndarray:
        return np.maximum(np.array(self.partner[: self.n], np.int32) - self.n, -1)

    def pair_unique(self, colouring: np.ndarray) -> None:
        """Pair the nodes whose colour no other unpaired node of their graph has."""
        firsts, seconds = (_alone(nodes, colouring) for nodes in self._open(colouring))
        _, here, there = np.intersect1d(colouring[firsts], colouring[seconds], assume_unique=True, return_indices=True)
        for first, second in zip(firsts[here].tolist(), seconds[there].tolist(), strict=True):
            self._pair(first, second)

    def spread(self, colouring: np.ndarray) -> None:
        """Allow a looser colouring: grow from the pairs there are, then from those that it makes unique."""
        if self.done:
            return
        self.colourings.append(colouring)
        self._colours.append(colouring.tolist())
        self._grow_towards(colouring)
        unpaired = self.unpaired
        self.pair_unique(colouring)
        if self.unpaired < unpaired:
            self._grow_towards(colouring)

    def pair_any(self, colouring: np.ndarray) -> None:
        """Pair nodes of one colour where nothing tells which goes with which, growing after each choice."""
        if self.done:
            return
        firsts, seconds = self._open(colouring)
        for first, second in self._alike(firsts.tolist(), seconds.tolist(), colouring.tolist()):
            self._pair(first, second)
            self._grow([first])

    def _pair(self, first: int, second: int) -> None:
        self.partner[first], self.partner[second] = second, first
        self.unpaired -= 1

    def _open(self, colouring: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The unpaired nodes of A, and of B, whose colour an unpaired node of the other has."""
        nodes = np.flatnonzero(np.array(self.partner) < 0)
        firsts, seconds = nodes[nodes < self.n], nodes[nodes >= self.n]
        here, there = colouring[firsts], colouring[seconds]
        return firsts[np.isin(here, there)], seconds[np.isin(there, here)]

    @cached_property
    def _arcs(self) -> list[list[tuple[int, int]]]:
        return self.problem.a.arcs(self.problem.directed) + self.problem.b.arcs(self.problem.directed)

    @cached_property
    def _roles(self) -> list[list[int]]:
        """Two ways to group arcs: by class and direction, then by kind and direction."""
        roles = np.arange(2 * len(self.problem.edge_kinds))
        return [roles.tolist(), (2 * self.problem.edge_kinds[roles >> 1] + (roles & 1)).tolist()]

    def _grow_towards(self, colouring: np.ndarray) -> None:
        ends = np.unique(self.problem.a.edges_at(self._open(colouring)[0])[:, :2])
        self._grow([node for node in ends.tolist() if self.partner[node] >= 0])

    def _grow(self, queue: list[int]) -> None:
        """Pair neighbours of paired nodes. A choice among several waits until all that is forced has followed."""
        choices: deque[Iterator[tuple[int, int]]] = deque()
        while queue or choices:
            for node in queue:
                for firsts, seconds in self._neighbours(node):
                    if len(firsts) + len(seconds) > 2:
                        choices.append(chain.from_iterable(map(partial(self._alike, firsts, seconds), self._colours)))
                    elif any(colours[firsts[0]] == colours[seconds[0]] for colours in reversed(self._colours)):
                        self._pair_if_free(firsts[0], seconds[0], queue)
            queue = []
            while choices and not queue:
                if pair := next(choices[0], None):
                    self._pair_if_free(*pair, queue)
                else:
                    choices.popleft()

    def _pair_if_free(self, first: int, second: int, queue: list[int]) -> None:
        if self.partner[first] == self.partner[second] == -1:
            self._pair(first, second)
            queue.append(first)

    def _neighbours(self, node: int) -> Iterator[tuple[list[int], list[int]]]:
        """The unpaired neighbours of a node and of its partner, in groups that are joined to them alike."""
        for roles in self._roles:
            if not (ours := self._unpaired_neighbours(node, roles, 0)):
                break
            theirs = self._unpaired_neighbours(self.partner[node], roles, self.n)
            yield from ((firsts, theirs[role]) for role, firsts in ours.items() if role in theirs)

    def _unpaired_neighbours(self, node: int, roles: list[int], offset: int) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for head, role in self._arcs[node]:
            if self.partner[head + offset] < 0:
                found.setdefault(roles[role], []).append(head + offset)
        return found

    def _alike(self, firsts: list[int], seconds: list[int], colours: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs of one colour, those of equal id first. Each is unpaired at the time when it is given."""
        partner = self.partner
        firsts = [first for first in firsts if partner[first] < 0]
        offered = set(seconds) if firsts else set()
        for first in firsts:
            second = self.namesakes[first]
            if second in offered and colours[first] == colours[second] and partner[first] == partner[second] == -1:
                yield first, second
        waiting: dict[int, list[int]] = {}
        for second in reversed(seconds) if firsts else ():
            waiting.setdefault(colours[second], []).append(second)
        for first in firsts:
            stack = waiting.get(colours[first])
            while stack and partner[first] < 0:
                if partner[second := stack.pop()] < 0:
                    yield first, second


def _alone(nodes: np.ndarray, colouring: np.ndarray) -> np.ndarray:
    _, places, counts = np.unique(colouring[nodes], return_index=True, return_counts=True)
    return nodes[places[counts == 1]]
