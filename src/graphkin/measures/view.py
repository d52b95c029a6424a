"""A view: the flat graph that a hierarchy mode makes of a machine, as the arrays that solvers take."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from graphkin.graph import Edge, Node
from graphkin.measures.content import Classes, Content, values_of

CONTAINS, NEXT, INITIAL = LINKS = ("<contains>", "<next>", "<initial>")
"""The kinds of the edges that stand for nesting, the order of children, and the initial mark."""

Ranges = Mapping[str, tuple[float, float]]


class View(Struct, gc=False):
    """The nodes and edges that take part in a comparison, each numbered by its class."""

    nodes: Sequence[Node]
    edges: Sequence[Edge]
    node_rows: np.ndarray  # int32[n]: each node's position in node_classes
    edge_rows: np.ndarray  # int32[m, 3]: the positions of source and target in nodes, and of the edge in edge_classes
    node_classes: Classes
    edge_classes: Classes
    node_weight: float
    edge_weight: float
    tiers: Sequence[dict[str, "View"]] = ()
    """The distinct sub-machines one level down, two levels down and so on, by hash. Neighbours share their classes."""

    def positions(self) -> dict[str, int]:
        """Where each node stands in `nodes`, by its id."""
        return {node.id: at for at, node in enumerate(self.nodes)}

    def signature(self) -> tuple[Any, ...]:
        """Orders views by content, small ones first. It is equal for views that differ only in ids."""
        return (
            len(self.nodes),
            len(self.edges),
            self.node_rows.tobytes(),
            self.edge_rows.tobytes(),
            self.node_classes.contents,
            self.edge_classes.contents,
        )


def contents_of(
    elements: Sequence[Node] | Sequence[Edge], ranges: Ranges, unnamed_weight: float = 1.0
) -> list[Content]:
    """The class of each node or edge."""
    discount = unnamed_weight != 1.0
    return [
        Content(
            x.label,
            x.kind,
            values_of(x.attributes, ranges) if x.attributes else (),
            x.weight * unnamed_weight if discount and is_unnamed(x) else x.weight,
        )
        for x in elements
    ]


def is_unnamed(element: Node | Edge | Content) -> bool:
    """Whether its label says no more than its kind. Links have a weight of their own, and do not count."""
    if element.label:
        return element.kind != "" and element.label.lower() == element.kind.lower()
    return element.kind not in LINKS


def numbered(contents: list[Content], elements: Sequence[Any] | None = None) -> tuple[list[int], Classes]:
    """Each element's class number, and the classes. If the elements are given, each is a class of its own."""
    if elements is not None:
        return list(range(len(contents))), Classes(contents, elements)
    numbers: dict[Content, int] = {}
    return [numbers.setdefault(content, len(numbers)) for content in contents], Classes(list(numbers))


def assemble(
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    node_numbers: list[int],
    node_classes: Classes,
    edge_numbers: list[int],
    edge_classes: Classes,
) -> View:
    """The view of nodes and edges whose classes are known."""
    position = {node.id: at for at, node in enumerate(nodes)}
    columns = [0] * (3 * len(edges))
    columns[0::3] = [position[edge.source] for edge in edges]
    columns[1::3] = [position[edge.target] for edge in edges]
    columns[2::3] = edge_numbers
    return View(
        nodes,
        edges,
        np.array(node_numbers, np.int32),
        np.array(columns, np.int32).reshape(-1, 3),
        node_classes,
        edge_classes,
        sum([node_classes.contents[at].weight for at in node_numbers]),
        sum([edge_classes.contents[at].weight for at in edge_numbers]),
    )
