"""The result of a comparison."""

from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from graphkin.graph import Edge, Graph, Node
from graphkin.graph.drawable import Drawable
from graphkin.measures.options import Options


class NodePair(NamedTuple):
    """Two paired nodes and their similarity."""

    a: Node
    b: Node
    similarity: float


class EdgePair(NamedTuple):
    """Two paired edges and their similarity. Their ends are as the hierarchy mode sees them."""

    a: Edge
    b: Edge
    similarity: float


class Details(NamedTuple):
    """What a mapping pairs and leaves over, among the nodes and edges that take part.

    The edges include the links that the hierarchy mode adds, whose kinds are in `measures.view.LINKS`.
    """

    nodes: list[NodePair]
    edges: list[EdgePair]
    nodes_only_in_a: list[Node]
    nodes_only_in_b: list[Node]
    edges_only_in_a: list[Edge]
    edges_only_in_b: list[Edge]


class Match(Struct, Drawable, frozen=True, dict=True):
    """How alike two graphs are, and the mapping that shows it.

    The true similarity lies between `similarity`, which `pairs` reaches, and `upper_bound`. They are equal if `proven`.
    """

    similarity: float
    upper_bound: float
    proven: bool
    pairs: list[tuple[str, str]]
    """(id in a, id in b) for each pair of nodes, in a's listing order."""
    a: Graph
    b: Graph
    options: Options
    distance: float | None = None
    """For the edit measure, the cost of the edits that `pairs` implies."""
    distance_lower_bound: float | None = None
    """For the edit measure, a cost that no mapping goes below."""

    def __repr__(self) -> str:
        distance = "" if self.distance is None else f", distance {self.distance:g}"
        status = "proven" if self.proven else f"at most {self.upper_bound:.4g}"
        return f"<Match: similarity {self.similarity:.4g} ({status}){distance}, {len(self.pairs)} pairs>"

    @cached_property
    def details(self) -> Details:
        """The similarity of each pair of nodes and of edges, and what is left unpaired. Computed on first use."""
        from graphkin.measures.details import details_of

        return details_of(self)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values."""
        document = {
            "similarity": self.similarity,
            "upper_bound": self.upper_bound,
            "proven": self.proven,
            "pairs": [list(pair) for pair in self.pairs],
        }
        if self.distance is not None:
            document |= {"distance": self.distance, "distance_lower_bound": self.distance_lower_bound}
        return document
