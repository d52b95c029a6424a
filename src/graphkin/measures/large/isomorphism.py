"""Whether two graphs are equal but for their numbering, by colour refinement and individualisation."""

from collections.abc import Generator
from typing import Any

import numpy as np

from graphkin.measures.large.problem import Problem
from graphkin.solver.budget import LEFT, Budget

_VISITS_PER_RETRY = 200
"""What one node's or arc's share of a failed attempt is charged, Python being that much slower than a kernel."""

Search = Generator[Any, bool, bool]


def isomorphism(problem: Problem, budget: Budget) -> np.ndarray | None:
    """A mapping that keeps the pins and pairs every node and edge with one of its class, or None if there is none.

    It takes about (nodes + edges) x log(nodes), however symmetric the graphs are, unless refinement cannot tell unlike
    nodes apart. Only attempts that fail are charged to the budget; when that runs out the answer is None.
    """
    a, b = problem.a, problem.b
    if not (_same_items(a.nodes, b.nodes) and _same_items(a.edges[:, 2], b.edges[:, 2])):
        return None
    if any(a.nodes[first] != b.nodes[second] for first, second in problem.pins.items()):
        return None
    for guess in problem.namesakes, _in_order_of_class(a.nodes, b.nodes):
        fits = (guess >= 0).all() and all(guess[first] == second for first, second in problem.pins.items())
        if fits and (a.nodes == b.nodes[guess]).all() and problem.settled(guess)[0].all():
            return guess
    if len(np.unique(a.nodes)) == len(a.nodes):
        return None
    partition = _Partition(problem, budget)
    if not partition.refine(set(partition.cell)) or not _run(partition.pair_all(list(range(len(a.nodes))))):
        return None
    return np.array([partition.order[1][place] - len(a.nodes) for place in partition.place[: len(a.nodes)]], np.int32)


def _same_items(first: np.ndarray, second: np.ndarray) -> bool:
    return len(first) == len(second) and np.array_equal(np.sort(first), np.sort(second))


def _in_order_of_class(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    mapping = np.empty(len(first), np.int32)
    mapping[np.argsort(first, kind="stable")] = np.argsort(second, kind="stable")
    return mapping


def _run(search: Search) -> bool:
    """Run a generator that yields the generators it would call, so that its depth is not limited."""
    stack, answer = [search], None
    while stack:
        try:
            stack.append(stack[-1].send(answer))  # type: ignore[arg-type]
            answer = None
        except StopIteration as stop:
            stack.pop()
            answer = stop.value
    return bool(answer)


class _Partition:
    """The nodes of both graphs in cells, each with as many of A as of B. B's nodes are numbered after A's.

    A cell is the same range of places in both lists of `order`, and is named by its first place.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.n = n = len(problem.a.nodes)
        self.budget, self.work = budget, 0
        self.namesakes = [other + n if other >= 0 else -1 for other in problem.namesakes.tolist()]
        self.arcs = problem.a.arcs(problem.directed)
        self.arcs += [[(head + n, role) for head, role in arcs] for arcs in problem.b.arcs(problem.directed)]
        colours = np.concatenate([problem.a.nodes, problem.b.nodes])
        for number, (first, second) in enumerate(problem.pins.items()):
            colours[[first, second + n]] = -1 - number
        orders = np.argsort(colours[:n], kind="stable"), np.argsort(colours[n:], kind="stable") + n
        self.order = [order.tolist() for order in orders]
        self.place = np.concatenate([np.argsort(order) for order in orders]).tolist()
        ranked = colours[orders[0]]
        self.cell = np.searchsorted(ranked, colours).tolist()
        self.stop = np.searchsorted(ranked, ranked, "right").tolist()
        self.trail: list[tuple[int, int]] = []

    def size(self, node: int) -> int:
        return self.stop[self.cell[node]] - self.cell[node]

    def pair_all(self, nodes: list[int]) -> Search:
        """Give each of these nodes of A a cell of its own.

        The undecided nodes fall into connected components. Once one has found an equal component of B, that choice is
        never reconsidered, since equal components are interchangeable.
        """
        for node in sorted(nodes, key=self._lacks_namesake):
            if self.size(node) > 1 and not (yield self._pair_component(self._component(node))):
                return False
        return True

    def _pair_component(self, nodes: list[int]) -> Search:
        node = min(nodes, key=lambda node: (self.size(node), self._lacks_namesake(node)))
        cell, mark, work = self.cell[node], len(self.trail), self.work
        first = self.order[1][cell] if self._lacks_namesake(node) else self.namesakes[node]
        others = [first]
        for other in others:
            if self.refine({self._split(cell, [node, other])}) and (yield self.pair_all(nodes)):
                return True
            self._undo(mark)
            self.budget.meter[LEFT] -= (self.work - work) * _VISITS_PER_RETRY
            self.work = work
            self.budget.poll()
            if self.budget.spent:
                break
            if other == first:
                others += [rest for rest in self.order[1][cell : self.stop[cell]] if rest != first]
        return False

    def _lacks_namesake(self, node: int) -> bool:
        return self.namesakes[node] < 0 or self.cell[self.namesakes[node]] != self.cell[node]

    def _component(self, node: int) -> list[int]:
        found, seen = [node], {node}
        for member in found:
            for head, _ in self.arcs[member]:
                if head not in seen and self.size(head) > 1:
                    seen.add(head)
                    found.append(head)
        return found

    def refine(self, pending: set[int]) -> bool:
        """Split cells until all nodes of one have like arcs into every other. False if A and B come apart."""
        while pending:
            for cell, groups in self._by_arcs_into(pending.pop()).items():
                parts = [cell]
                for group in groups.values():
                    if 2 * sum(node < self.n for node in group) != len(group):
                        return False
                    if len(group) < 2 * (self.stop[cell] - cell):
                        parts.append(self._split(cell, group))
                if cell not in pending:  # Hopcroft: the largest part tells nothing that the others do not
                    parts.remove(max(parts, key=lambda part: self.stop[part] - part))
                pending.update(parts)
        return True

    def _by_arcs_into(self, cell: int) -> dict[int, dict[tuple[int, ...], list[int]]]:
        roles: dict[int, list[int]] = {}
        for order in self.order:
            for member in order[cell : self.stop[cell]]:
                for head, role in self.arcs[member]:
                    roles.setdefault(head, []).append(role)
        self.work += 1 + len(roles)
        cells: dict[int, dict[tuple[int, ...], list[int]]] = {}
        for node, found in roles.items():
            cells.setdefault(self.cell[node], {}).setdefault(tuple(sorted(found)), []).append(node)
        return cells

    def _split(self, cell: int, nodes: list[int]) -> int:
        """Move these nodes to a new cell at the end of theirs, and return it."""
        stop = self.stop[cell]
        part = stop - len(nodes) // 2
        free = [part, part]
        for node in nodes:
            side = node >= self.n
            order, old, new = self.order[side], self.place[node], free[side]
            order[old], order[new] = order[new], node
            self.place[order[old]], self.place[node], self.cell[node] = old, new, part
            free[side] += 1
        self.stop[cell], self.stop[part] = part, stop
        self.trail.append((cell, part))
        return part

    def _undo(self, mark: int) -> None:
        while len(self.trail) > mark:
            cell, part = self.trail.pop()
            self.stop[cell] = self.stop[part]
            for order in self.order:
                for node in order[part : self.stop[part]]:
                    self.cell[node] = cell
