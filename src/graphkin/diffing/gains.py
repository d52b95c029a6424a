"""The measure behind a diff: a mapping gains for each literal fact that it spares the reviewer from reading.

A measure made for retrieval would rather call a wrapped leaf renamed than break the links around it, and cannot see
weights, order flags or 1 against true. Here two nodes or edges gain the weight of the facts they share. Gains of that
form obey the inequality that `measures.large.anchors` needs, so that large diffs can be proven.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from graphkin.graph import Edge, Graph, Node
from graphkin.labels import LabelSimilarity
from graphkin.measures.content import OTHER, Classes, Content, Value, spelling
from graphkin.measures.hierarchy import with_links
from graphkin.measures.large.problem import Problem
from graphkin.measures.view import CONTAINS, INITIAL, NEXT, View, assemble, numbered

Fact = tuple[object, ...]

NODE_LABEL, EDGE_LABEL = 14, 4
"""For equal labels. Different ones gain up to half of it by their similarity; more would break the inequality."""
NAME = 26
"""Extra for the only node of each graph with some label, or else with that label and those attributes."""
NODE_KIND = 8
EDGE = 5
NODE_VALUE, EDGE_VALUE = 4, 1
LINKS = {CONTAINS: 5, NEXT: 2, INITIAL: 1}
SMALL = 1
"""For an attribute's name, for lacking a label or kind, and for being equal altogether."""
_ID = 1e-6
"""Stands for the preference for equal ids, which is less than any other gain."""


def literal_content(element: Node | Edge) -> Content:
    """The class of a node or edge, equal only for those that a diff finds nothing to say about."""
    attributes = element.attributes
    values = tuple(Value(name, OTHER, spelling(attributes[name])) for name in sorted(attributes)) if attributes else ()
    return Content(element.label, element.kind, values, element.weight, "", type(element) is Node and element.ordered)


def literal_view(graph: Graph) -> View:
    """Every node of every level, and every edge and link."""
    edges = with_links(graph)
    nodes, classes = numbered(list(map(literal_content, graph.nodes))), numbered(list(map(literal_content, edges)))
    return assemble(graph.nodes, edges, *nodes, *classes)


class SharedFacts(Problem):
    """The matching problem of a diff."""

    grain = 1.0
    keep_ids = True

    def __init__(
        self, a: View, b: View, directed: bool, pins: Iterable[tuple[int, int]], labels: LabelSimilarity
    ) -> None:
        super().__init__(a, b, directed, pins)
        self._similarity = labels
        self._empty = np.array([not content.label for content in self.node_classes.contents], np.bool_)
        # For each class: whether its label, or failing that the class itself, occurs just once in each graph.
        self._only_label = _once_in_each(self.a.labels, self.b.labels)[self.node_classes.labels.numbers] & ~self._empty
        self._only_class = _once_in_each(self.a.nodes, self.b.nodes) & ~self._only_label & ~self._empty
        self.node_worth = _node_worths(self.node_classes) + NAME * (self._only_label | self._only_class)
        self.edge_worth = np.array([sum(self._edge_facts(at).values()) for at in range(len(self.edge_classes))], float)

    def _node_facts(self, number: int) -> dict[Fact, int]:
        content = self.node_classes.contents[number]
        facts = _facts(content, number, NODE_LABEL, NODE_VALUE) | {
            ("kind", content.kind): NODE_KIND if content.kind else SMALL
        }
        facts["label", content.label] += NAME * bool(self._only_label[number])
        facts["class", number] += NAME * bool(self._only_class[number])
        return facts

    def _edge_facts(self, number: int) -> dict[Fact, int]:
        content = self.edge_classes.contents[number]
        if content.kind in LINKS:
            return {("kind", content.kind): LINKS[content.kind]}
        facts = _facts(content, number, EDGE_LABEL, EDGE_VALUE) | {("kind",): EDGE}
        return {(content.kind, *fact): weight for fact, weight in facts.items()}

    def node_gains(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        rows, columns = self.a.nodes[rows], self.b.nodes[columns]
        shared = _shared([*map(self._node_facts, rows.tolist())], [*map(self._node_facts, columns.tolist())])
        return shared + self._near_labels(self.node_classes, rows, columns, NODE_LABEL)

    def edge_gains(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        shared = _shared([*map(self._edge_facts, rows.tolist())], [*map(self._edge_facts, columns.tolist())])
        return shared + (shared > 0) * self._near_labels(self.edge_classes, rows, columns, EDGE_LABEL)

    def _near_labels(self, classes: Classes, rows: np.ndarray, columns: np.ndarray, weight: int) -> np.ndarray:
        first, second = (classes.subset(numbers.tolist()).labels for numbers in (rows, columns))
        if not (any(first.texts) and any(second.texts)):
            return np.zeros((len(rows), len(columns)))
        scores = np.rint(self._similarity.matrix(first.texts, second.texts) * (weight // 2))
        scores *= np.outer([*map(bool, first.texts)], [*map(bool, second.texts)])
        different = classes.labels.numbers[rows][:, None] != classes.labels.numbers[columns]
        return scores[np.ix_(first.numbers, second.numbers)] * different

    def margins(self, mapping: np.ndarray) -> np.ndarray:
        """A name is gained by its pair alone. A fact that only one of the two has may be gained with another node."""
        a, b = self.a, self.b
        margins = np.full(len(mapping), -np.inf)
        rows = np.flatnonzero(mapping >= 0)
        rows = rows[a.labels[rows] == b.labels[mapping[rows]]]
        first, second = a.nodes[rows], b.nodes[mapping[rows]]
        margins[rows] = NAME * (self._only_label[first] | (self._only_class[first] & (first == second)))
        for at in np.flatnonzero(first != second).tolist():
            unshared = self._node_facts(int(first[at])).items() ^ self._node_facts(int(second[at])).items()
            margins[rows[at]] -= sum(weight for _, weight in unshared)
        namesakes = self.namesakes
        rivals = (namesakes[rows] >= 0).astype(int) + (self.inverse(namesakes)[mapping[rows]] >= 0)
        margins[rows] += _ID * np.where(namesakes[rows] == mapping[rows], 1, -rivals)
        return margins

    def ceiling(self) -> float:
        """Each fact is gained at most as often as it occurs in the graph that has it less."""
        a, b = self.a, self.b
        total = 0.0
        for facts, first, second in (
            (self._node_facts, a.nodes, b.nodes),
            (self._edge_facts, a.edges[:, 2], b.edges[:, 2]),
        ):
            counts: list[Counter[tuple[Fact, int]]] = [Counter(), Counter()]
            for count, classes in zip(counts, (first, second), strict=True):
                for number, times in Counter(classes.tolist()).items():
                    count.update(dict.fromkeys(facts(number).items(), times))
            total += sum(weight * times for (_, weight), times in (counts[0] & counts[1]).items())
        return total + self._most_from_near_labels()

    def _most_from_near_labels(self) -> float:
        """Labels that have an equal one gain nothing by seeking two similar ones, so only the others count."""
        a, b = self.a, self.b
        total = 0
        for classes, first, second, weight in (
            (self.node_classes, a.nodes, b.nodes, NODE_LABEL),
            (self.edge_classes, a.edges[:, 2], b.edges[:, 2], EDGE_LABEL),
        ):
            labels = [(content.label, content.kind * (weight == EDGE_LABEL)) for content in classes.contents]
            here, there = (Counter(labels[at] for at in side.tolist() if labels[at][0]) for side in (first, second))
            total += weight // 2 * min((here - there).total(), (there - here).total())
        return total

    @property
    def most(self) -> float:
        """What the larger graph would gain with itself."""
        sides = self.a, self.b
        return float(max(self.node_worth[s.nodes].sum() + self.edge_worth[s.edges[:, 2]].sum() for s in sides))


def _facts(content: Content, number: int, label_weight: int, value_weight: int) -> dict[Fact, int]:
    facts: dict[Fact, int] = {
        ("class", number): SMALL,
        ("label", content.label): label_weight if content.label else SMALL,
    }
    for value in content.attributes:
        facts["has", value.name], facts["is", value.name, value.text] = SMALL, value_weight
    return facts


def _node_worths(classes: Classes) -> np.ndarray:
    """The sum of `_facts` and the kind for each class, without listing them."""
    labels, kinds = np.where(classes.parts & 1, NODE_LABEL, SMALL), np.where(classes.parts & 2, NODE_KIND, SMALL)
    return labels + kinds + SMALL + (SMALL + NODE_VALUE) * classes.attribute_counts


def _shared(rows: Sequence[dict[Fact, int]], columns: Sequence[dict[Fact, int]]) -> np.ndarray:
    """The weight of the facts that each row shares with each column."""
    holders: dict[Fact, list[int]] = {}
    for column, facts in enumerate(columns):
        for fact in facts:
            holders.setdefault(fact, []).append(column)
    places = {fact: np.array(found) for fact, found in holders.items()}
    table = np.zeros((len(rows), len(columns)))
    for line, facts in zip(table, rows, strict=True):
        for fact in facts.keys() & places.keys():
            line[places[fact]] += facts[fact]
    return table


def _once_in_each(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    size = max(first.max(initial=-1), second.max(initial=-1)) + 1
    return (np.bincount(first, minlength=size) == 1) & (np.bincount(second, minlength=size) == 1)
