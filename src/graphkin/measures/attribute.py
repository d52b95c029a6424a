"""The attribute measure, in which structure plays no part."""

from graphkin.errors import GraphkinError
from graphkin.graph import Graph
from graphkin.measures.content import Classes, Content, values_of
from graphkin.measures.match import Match
from graphkin.measures.measure import DIGITS, Measure
from graphkin.solver.budget import Budget


def own_content(graph: Graph) -> Content:
    """A graph's own attributes as a class, so that one table can score many graphs."""
    return Content("", "", values_of(graph.attributes, graph.ranges), 1.0)


class Attribute(Measure):
    """The similarity of two graphs' own attributes."""

    def compare(self, a: Graph, b: Graph, floor: float = 0.0, budget: Budget | None = None) -> Match:
        if not a.attributes and not b.attributes:
            names = " nor ".join(repr(graph.name or graph.path or unnamed) for graph, unnamed in ((a, "a"), (b, "b")))
            raise GraphkinError(f"the attribute measure compares graphs' own attributes, and neither {names} has any")
        table = self.similarity.of_attributes(Classes([own_content(a)]), Classes([own_content(b)]))
        similarity = round(float(table[0, 0]), DIGITS)
        return Match(similarity, similarity, True, [], a, b, self.options)
