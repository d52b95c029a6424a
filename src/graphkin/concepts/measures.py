"""The measures, on numbered concepts. docs/concepts.md defines each."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import e, inf, log

import numpy as np
from scipy.sparse import csr_array

from graphkin.concepts.products import Groups, best_shared, dot_products
from graphkin.concepts.rows import BLOCK_ENTRIES, KEPT_ENTRIES, spans
from graphkin.concepts.tables import SAME_NODE, Tables

Parts = list[tuple[np.ndarray | list[int], float]]
"""What a score is made of: for each part, the concepts that name it and its weight."""


class Measure(ABC):
    is_distance = False
    is_directed = False
    top = 1.0
    """No similarity is greater."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    @abstractmethod
    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The scores of two lists of concepts, neither empty, whose sparse rows fit in memory."""

    @abstractmethod
    def pair(self, a: int, b: int) -> float:
        """One score, without the fixed cost of a table."""

    @abstractmethod
    def parts(self, a: int, b: int) -> Parts: ...

    def table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if not len(rows) or not len(columns):
            return np.zeros((len(rows), len(columns)))
        row_spans, column_spans = self._spans(rows), self._spans(columns)
        if len(row_spans) == len(column_spans) == 1:
            return np.ascontiguousarray(self._table(rows, columns))
        table = np.empty((len(rows), len(columns)))
        for down in row_spans:
            for across in column_spans:
                table[down, across] = self._table(rows[down], columns[across])
        return table

    def pairs(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """The score of each first concept with its second."""
        return np.fromiter(map(self.pair, firsts.tolist(), seconds.tolist()), np.float64)

    def best_scores(self, a: list[int], b: list[int]) -> tuple[Iterable[float], Iterable[float]]:
        """For two short lists, each concept's greatest score with one of the other list."""
        return _maxima([[self.pair(first, second) for second in b] for first in a])

    def distances(self, concepts: np.ndarray) -> np.ndarray:
        """The upper triangle of a matrix of distances, row after row, as SciPy's clustering takes it."""
        scores, filled = np.empty(len(concepts) * (len(concepts) - 1) // 2), 0
        for start in range(0, len(concepts), 512):
            rows, columns = concepts[start : start + 512], concepts[start:]
            table = self.table(rows, columns)
            if self.is_directed:
                np.maximum(table, self.table(columns, rows).T, out=table)
            triangle = table[np.arange(len(rows))[:, None] < np.arange(len(columns))]
            scores[filled : filled + len(triangle)] = triangle
            filled += len(triangle)
        return scores if self.is_distance else np.subtract(self.top, scores, out=scores).clip(0.0, out=scores)

    def _spans(self, concepts: np.ndarray) -> list[slice]:
        """Limited in entries, for memory; and in concepts, so that no step keeps Ctrl-C waiting."""
        return spans(np.maximum(self.tables.entries[concepts], BLOCK_ENTRIES / 4096), BLOCK_ENTRIES)

    def _held_by(self, node: int) -> np.ndarray:
        members = self.tables.members
        return members.indices[members.indptr[node] : members.indptr[node + 1]]


def _maxima(table: list[list[float]]) -> tuple[Iterable[float], Iterable[float]]:
    """Those of the rows, and those of the columns."""
    return map(max, table), map(max, zip(*table, strict=True))


class Profile(Measure):
    """log(1 + n × cosine of two profiles) / log(1 + n), for n nodes. The cosines span orders of magnitude."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self._scale = 1 / log(1 + tables.node_count)

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        table = self._rescaled(dot_products(self.tables.profiles[rows], self.tables.profiles[columns]))
        table[rows.astype(np.int32)[:, None] == columns.astype(np.int32)] = 1.0
        return table

    def pairs(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        profiles, entries = self.tables.profiles, self.tables.entries
        cosines = np.empty(len(firsts))
        for span in spans(entries[firsts] + entries[seconds], BLOCK_ENTRIES) if len(firsts) else ():
            cosines[span] = profiles[firsts[span]].multiply(profiles[seconds[span]]).sum(axis=1)
        return np.where(firsts == seconds, 1.0, self._rescaled(cosines))

    def pair(self, a: int, b: int) -> float:
        if a == b:
            return 1.0
        first, second = self.tables.profiles.row(a), self.tables.profiles.row(b)
        if len(first) > len(second):
            first, second = second, first
        cosine = 0.0
        for node in first:
            if node in second:
                cosine += first[node] * second[node]
        return self._score(cosine)

    def best_scores(self, a: list[int], b: list[int]) -> tuple[Iterable[float], Iterable[float]]:
        """Visits only the nodes that two profiles share, and rescales only the best cosines."""
        row = self.tables.profiles.row
        holders: dict[int, list[tuple[int, float]]] = {}
        for column, concept in enumerate(b):
            for node, weight in row(concept).items():
                holders.setdefault(node, []).append((column, weight))
        table = []
        for concept in a:
            cosines = [0.0] * len(b)
            for node, weight in row(concept).items():
                for column, other in holders.get(node, ()):
                    cosines[column] += weight * other
            if concept in b:
                cosines[b.index(concept)] = inf
            table.append(cosines)
        of_a, of_b = _maxima(table)
        return map(self._score, of_a), map(self._score, of_b)

    def _score(self, cosine: float) -> float:
        return min(1.0, log(1 + self.tables.node_count * cosine) * self._scale)

    def parts(self, a: int, b: int) -> Parts:
        first, second = self.tables.profiles.row(a), self.tables.profiles.row(b)
        return [(self._held_by(node), weight * second[node]) for node, weight in first.items() if node in second]

    def _rescaled(self, cosines: np.ndarray) -> np.ndarray:
        cosines *= self.tables.node_count
        cosines += 1.0
        np.log(cosines, out=cosines)
        cosines *= self._scale
        return np.minimum(cosines, 1.0, out=cosines)


class Resnik(Measure):
    """The information content of the most informative concept that leads to both."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self.top = log(tables.count)

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        information = self.tables.information
        return best_shared(self.tables.leads[rows], self.tables.leads[columns], information)

    def pair(self, a: int, b: int) -> float:
        return max(map(self._information.__getitem__, self._common(a, b)), default=0.0)

    def parts(self, a: int, b: int) -> Parts:
        best = Resnik.pair(self, a, b)
        return [([concept], 1.0) for concept in sorted(self._common(a, b)) if self._information[concept] == best]

    @cached_property
    def _information(self) -> list[float]:
        return self.tables.information.tolist()

    def _common(self, a: int, b: int) -> set[int]:
        return self.tables.leads.row(a).keys() & self.tables.leads.row(b).keys()


class Lin(Resnik):
    """Resnik's score of the two, over the mean of each one's score with itself.

    That is its own information content, unless it has several senses: then a concept above one of them may be more
    informative, and the usual divisor would let the score exceed 1.
    """

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self.top = 1.0

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        table = super()._table(rows, columns)
        means = self._own(rows)[:, None] / 2 + self._own(columns) / 2
        return np.divide(table, means, out=np.ones_like(table), where=means > 0)

    def pair(self, a: int, b: int) -> float:
        mean = super().pair(a, a) / 2 + super().pair(b, b) / 2
        return super().pair(a, b) / mean if mean else 1.0

    def _own(self, concepts: np.ndarray) -> np.ndarray:
        leads = self.tables.leads[concepts]
        return np.maximum.reduceat(self.tables.information[leads.indices], leads.indptr[:-1])


class WuPalmer(Measure):
    """The level of the deepest common ancestor, over the mean level of the two nodes; the best over their senses."""

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        (row_senses, row_nodes), (column_senses, column_nodes) = map(self.tables.senses_of, (rows, columns))
        levels = self.tables.levels
        by_node = best_shared(self.tables.lineages(row_nodes), self.tables.lineages(column_nodes), 2 * levels)
        by_node /= levels[row_nodes][:, None] + levels[column_nodes]
        if by_node.shape == (len(rows), len(columns)):
            return by_node
        by_row = Groups(row_senses.indices, row_senses.indptr).reduce(np.maximum, by_node)
        return Groups(column_senses.indices, column_senses.indptr).reduce(np.maximum, by_row.T).T

    def pair(self, a: int, b: int) -> float:
        return max(self._by_ancestor(a, b).values(), default=0.0)

    def parts(self, a: int, b: int) -> Parts:
        best = self.pair(a, b)
        return [(self._held_by(node), 1.0) for node, score in sorted(self._by_ancestor(a, b).items()) if score == best]

    @cached_property
    def _levels(self) -> list[float]:
        return self.tables.levels.tolist()

    def _by_ancestor(self, a: int, b: int) -> dict[int, float]:
        first, second, levels = self.tables.shallowest.row(a), self.tables.shallowest.row(b), self._levels
        return {node: 2 * levels[node] / (first[node] + second[node]) for node in first.keys() & second.keys()}


class Probability(Measure):
    """Pr(a ⇝ b)."""

    is_directed = True

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.led_to(columns)[:, rows].T.toarray()

    def pair(self, a: int, b: int) -> float:
        return self.tables.leads.row(b).get(a, 0.0)

    def parts(self, a: int, b: int) -> Parts:
        holders = self.tables.taxonomy.senses[a]
        weights = dict.fromkeys(holders, 0.0)
        nodes = self.tables.taxonomy.senses[b]
        for node, reach in zip(nodes, self.tables.reach(np.array(nodes))[:, list(holders)].toarray(), strict=True):
            if node in weights:
                weights[node] += SAME_NODE
            else:
                for holder, weight in zip(holders, reach / max(1.0, reach.sum()), strict=True):
                    weights[holder] += weight
        return [(self._held_by(node), weight) for node, weight in weights.items() if weight]

    def led_to(self, concepts: np.ndarray) -> csr_array:
        return self.tables.leads[concepts]


class Information(Probability):
    """−p log p."""

    top = 1 / e

    def pair(self, a: int, b: int) -> float:
        probability = super().pair(a, b)
        return probability and abs(probability * log(probability))

    def led_to(self, concepts: np.ndarray) -> csr_array:
        leads = self.tables.leads[concepts]
        leads.data = np.abs(leads.data * np.log(leads.data))
        return leads


class Subsumption(Probability):
    """Whether a leads to b at all: 1 from above, 1/2 only from within a node, and otherwise 0."""

    def pair(self, a: int, b: int) -> float:
        return self.tables.subsumers.row(b).get(a, 0.0)

    def led_to(self, concepts: np.ndarray) -> csr_array:
        return self.tables.subsumers[concepts]


class Euclidean(Measure):
    """The distance between two rows of the matrix of a directed measure."""

    is_distance = True

    def __init__(self, directed: Probability) -> None:
        super().__init__(directed.tables)
        self._directed = directed

    def table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self._table(rows, columns)

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        squares = np.zeros((len(rows), len(columns)))
        for block in self._kept or self._blocks():
            first, second = block[rows], block[columns]
            squares += first.power(2).sum(axis=1)[:, None] + second.power(2).sum(axis=1)
            squares -= 2 * (first @ second.T).toarray()
        squares[rows[:, None] == columns] = 0.0
        return np.sqrt(np.maximum(squares, 0.0, out=squares), out=squares)

    def pairs(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        steps = spans(np.ones(len(firsts)), 256)
        return np.concatenate([self._table(firsts[span], seconds[span]).diagonal() for span in steps])

    def pair(self, a: int, b: int) -> float:
        return float(self._table(np.array([a]), np.array([b]))[0, 0])

    def parts(self, a: int, b: int) -> Parts:
        first, second = self._directed.table(np.array([a, b]), np.arange(self.tables.count))
        return [
            ([concept], (first[concept] - second[concept]) ** 2) for concept in np.flatnonzero(first != second).tolist()
        ]

    @cached_property
    def _kept(self) -> list[csr_array]:
        return list(self._blocks()) if self.tables.entries.sum() <= KEPT_ENTRIES else []

    def _blocks(self) -> Iterator[csr_array]:
        """The directed measure's matrix, a few columns at a time."""
        every = np.arange(self.tables.count)
        return (self._directed.led_to(every[span]).T.tocsr() for span in spans(self.tables.entries, BLOCK_ENTRIES))


def all_measures(tables: Tables) -> dict[str, Measure]:
    """By the names in `options.MEASURES`. None does any work until it is used."""
    return {
        "profile": Profile(tables),
        "resnik": Resnik(tables),
        "lin": Lin(tables),
        "wu-palmer": WuPalmer(tables),
        "probability": Probability(tables),
        "information": Information(tables),
        "subsumption": Subsumption(tables),
        "euclidean": Euclidean(Probability(tables)),
        "euclidean-information": Euclidean(Information(tables)),
    }
