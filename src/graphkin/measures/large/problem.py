"""A matching problem whose gain tables are never built whole."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphkin.measures.content import Classes
from graphkin.measures.view import View, numbered


@dataclass(frozen=True)
class Side:
    """One graph. Classes and labels are numbered alike on both sides, so equal numbers mean equal content."""

    ids: Sequence[str]
    nodes: np.ndarray  # int32[n]: each node's class
    labels: np.ndarray  # intp[n]: each node's label
    edges: np.ndarray  # int32[m, 3]: source, target and class

    @cached_property
    def _incidence(self) -> tuple[np.ndarray, np.ndarray]:
        ends = self.edges[:, :2].ravel()
        order = np.argsort(ends, kind="stable")
        return np.searchsorted(ends[order], np.arange(len(self.nodes) + 1)), order >> 1

    def edges_at(self, nodes: np.ndarray) -> np.ndarray:
        """The rows of `edges` with an end at one of these nodes, in time that depends on their number alone."""
        start, edges = self._incidence
        sizes = start[nodes + 1] - start[nodes]
        places = np.arange(sizes.sum()) + np.repeat(start[nodes] - np.cumsum(sizes) + sizes, sizes)
        return self.edges[np.unique(edges[places])]

    def arcs(self, directed: bool) -> list[list[tuple[int, int]]]:
        """For each node, the other end of each of its edges, and 2 x the edge's class, plus 1 if it points here."""
        arcs: list[list[tuple[int, int]]] = [[] for _ in range(len(self.nodes))]
        for source, target, content in self.edges.tolist():
            arcs[source].append((target, 2 * content))
            arcs[target].append((source, 2 * content + directed))
        return arcs


class Problem(ABC):
    """Two views, and what pairing their nodes and edges gains. A mapping is int32[nodes of A], -1 for no partner."""

    node_worth: np.ndarray
    """What two nodes of each class gain."""
    edge_worth: np.ndarray
    """What two edges of each class gain."""
    grain = 0.0
    """Every gain is a multiple of this, unless it is 0."""
    keep_ids = False
    """Among equally good mappings, prefer the one that pairs most nodes of equal id. Needs a grain."""

    def __init__(self, a: View, b: View, directed: bool, pins: Iterable[tuple[int, int]]) -> None:
        self.directed, self.pins = directed, dict(pins)
        self.node_classes, *node_numbers = _merged(a.node_classes, b.node_classes)
        self.edge_classes, *edge_numbers = _merged(a.edge_classes, b.edge_classes)
        self.edge_kinds = self.edge_classes.kinds.numbers
        """A number for each edge class. Edges with different ones gain nothing."""
        self.a, self.b = map(self._side, (a, b), node_numbers, edge_numbers)

    def _side(self, view: View, node_numbers: np.ndarray, edge_numbers: np.ndarray) -> Side:
        nodes = node_numbers[view.node_rows]
        edges = np.column_stack([view.edge_rows[:, :2], edge_numbers[view.edge_rows[:, 2]]])
        return Side([node.id for node in view.nodes], nodes, self.node_classes.labels.numbers[nodes], edges)

    @abstractmethod
    def node_gains(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A new table for these nodes of A and of B."""

    @abstractmethod
    def edge_gains(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A new table for these classes of A's edges and of B's."""

    @abstractmethod
    def ceiling(self) -> float:
        """A gain that no mapping exceeds."""

    def margins(self, mapping: np.ndarray) -> np.ndarray | None:
        """For each paired node of A, the margin that `anchors.certify` describes; None if the gains allow none."""
        return None

    @cached_property
    def namesakes(self) -> np.ndarray:
        """The mapping that pairs equal ids, if they are to be kept; else an empty mapping."""
        places = {node_id: place for place, node_id in enumerate(self.b.ids)} if self.keep_ids else {}
        return np.array([places.get(node_id, -1) for node_id in self.a.ids], np.int32)

    def pinned(self) -> np.ndarray:
        """A new mapping of the pins alone."""
        mapping = np.full(len(self.a.nodes), -1, np.int32)
        mapping[list(self.pins)] = list(self.pins.values())
        return mapping

    def inverse(self, mapping: np.ndarray) -> np.ndarray:
        """The same pairs, from B to A."""
        inverse = np.full(len(self.b.nodes), -1, np.int32)
        paired = np.flatnonzero(mapping >= 0)
        inverse[mapping[paired]] = paired
        return inverse

    def end_keys(self, mapping: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A number for each edge of A and of B, equal for two edges whose ends are paired. -1 if an end in A is not."""
        a_ends, b_ends = mapping[self.a.edges[:, :2]].astype(np.int64), self.b.edges[:, :2].astype(np.int64)
        if not self.directed:
            a_ends, b_ends = np.sort(a_ends), np.sort(b_ends)
        digits = np.array([len(self.b.nodes), 1])
        return np.where((a_ends < 0).any(axis=1), -1, a_ends @ digits), b_ends @ digits

    def settled(self, mapping: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which edges of A, and of B, have a partner of their own class under the mapping."""
        a_keys, b_keys = self.end_keys(mapping)
        a_keys = a_keys * len(self.edge_kinds) + self.a.edges[:, 2]
        b_keys = b_keys * len(self.edge_kinds) + self.b.edges[:, 2]
        return _answered(a_keys, b_keys), _answered(b_keys, a_keys)


def _merged(first: Classes, second: Classes) -> tuple[Classes, np.ndarray, np.ndarray]:
    """One list of classes for two, and the place in it of each class of the first and of the second."""
    elements = [*first.elements, *second.elements] or None
    numbers, classes = numbered([*first.contents, *second.contents], elements)
    return classes, np.array(numbers[: len(first)], np.int32), np.array(numbers[len(first) :], np.int32)


def _answered(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which keys find an equal one among the others, if each of those answers only once."""
    order, others = np.argsort(keys, kind="stable"), np.sort(others)
    ranked = keys[order]
    answered = np.empty(len(keys), np.bool_)
    repeats = np.arange(len(keys)) - np.searchsorted(ranked, ranked)
    answered[order] = repeats < np.searchsorted(others, ranked, "right") - np.searchsorted(others, ranked)
    return answered
