"""The similarity of attributes, nodes and edges, for every class of one list against every class of another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphkin.labels import label_similarity
from graphkin.labels.texts import equality_matrix
from graphkin.measures.content import NUMBER, TEXT, Classes, Numbered
from graphkin.measures.options import Options
from graphkin.measures.view import NEXT

WILDCARD = "*"
_LABEL, _KIND, _ATTRIBUTES = 1, 2, 4  # the bits of Classes.parts


class Inside:
    """The similarity of pairs of sub-machines, by their hashes. Without a table, it is `equal` or `other`."""

    def __init__(
        self,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        table: np.ndarray | None = None,
        *,
        equal: float = 1.0,
        other: float = 0.0,
    ) -> None:
        self._rows, self._columns = ({name: at for at, name in enumerate(side)} for side in (rows, columns))
        self._table, self._equal, self._other = table, equal, other

    def among(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        """float64[len(rows), len(columns)]."""
        if self._table is None:
            return np.where(equality_matrix(rows, columns), self._equal, self._other)
        table = self._table.take([self._rows[name] for name in rows], axis=0)
        return table.take([self._columns[name] for name in columns], axis=1)


class Similarity:
    """Makes tables float64[len(rows), len(columns)]. With `contains`, the rows are the query's."""

    def __init__(self, options: Options) -> None:
        self.recipe = options.recipe
        self.contains = options.contains
        self.labels = label_similarity(self.recipe.labels)
        label, kind, attributes = self.recipe.part_weights
        self._node_shares = _shares(label, kind, attributes)
        self._edge_shares = _shares(label, 0.0, attributes)

    def of_nodes(self, rows: Classes, columns: Classes, inside: Inside | None = None) -> np.ndarray:
        """Without `inside`, any two sub-machines are taken to be alike, which makes the table an upper bound."""
        scores = self._mean_of_parts(rows, columns, self._node_shares, attributes_alone=self.recipe.paper)
        return with_sub_machines(scores, rows, columns, inside)

    def of_edges(self, rows: Classes, columns: Classes) -> np.ndarray:
        """Edges that cannot pair score 0."""
        scores = self._mean_of_parts(rows, columns, self._edge_shares, attributes_alone=False)
        if structure := self.recipe.edge_structure:
            scores = 1.0 - (1.0 - structure) * (1.0 - scores)
        return scores * self.pairable(rows, columns)

    def pairable(self, rows: Classes, columns: Classes) -> np.ndarray:
        """Which edges may pair: those of one kind, and a query's plain arrow with the link to a next sibling."""
        same = equality_matrix(rows.kinds.texts, columns.kinds.texts)
        if self.contains and "" in rows.kinds.texts and NEXT in columns.kinds.texts:
            same[rows.kinds.texts.index(""), columns.kinds.texts.index(NEXT)] = True
        return _spread(same, rows.kinds, columns.kinds)

    def of_attributes(self, rows: Classes, columns: Classes) -> np.ndarray:
        """The sum over the attributes that both have, divided by the size of the larger set; 0 if either has none."""
        sums = np.zeros((len(rows), len(columns)))
        for key in sorted(rows.fields.found.keys() & columns.fields.found.keys()):
            first, second = rows.fields[key], columns.fields[key]
            if key[1] == NUMBER:
                scores = _of_numbers(first.values[:, :, None], second.values)
            else:
                scores = (self._of_texts if key[1] == TEXT else _equal)(first.values, second.values)
            sums[first.owners[:, None], second.owners] += scores
        sizes = np.maximum(rows.attribute_counts, 1.0)[:, None]
        sums /= sizes if self._is_sketch else np.maximum(sizes, columns.attribute_counts)
        return sums

    @property
    def _is_sketch(self) -> bool:
        """Under the default measure, what a query leaves unsaid does not count against its match."""
        return self.contains and self.recipe.tuned

    def _of_texts(self, rows: Numbered, columns: Numbered) -> np.ndarray:
        scores = self.labels.matrix(rows.texts, columns.texts)
        if self.contains and WILDCARD in rows.texts:
            scores[rows.texts.index(WILDCARD)] = 1.0
        return _spread(scores, rows, columns)

    def _mean_of_parts(self, rows: Classes, columns: Classes, shares: np.ndarray, attributes_alone: bool) -> np.ndarray:
        """Sums what each part falls short of 1, so that equal content, and a mean over no parts, give exactly 1."""
        present = rows.parts[:, None] if self._is_sketch else rows.parts[:, None] | columns.parts
        label_share, kind_share, attribute_share = shares.take(present, axis=1)
        shortfall = label_share * (1.0 - self._of_texts(rows.labels, columns.labels))
        if kind_share.any():
            shortfall += kind_share * ~_equal(rows.kinds, columns.kinds)
        if rows.fields.found or columns.fields.found:
            attribute_shortfall = 1.0 - self.of_attributes(rows, columns)
            shortfall += attribute_share * attribute_shortfall
            if attributes_alone:
                both = rows.parts[:, None] & columns.parts & _ATTRIBUTES
                shortfall = np.where(both, attribute_shortfall, shortfall)
        return np.maximum(1.0 - shortfall, 0.0)


def with_sub_machines(scores: np.ndarray, rows: Classes, columns: Classes, inside: Inside | None) -> np.ndarray:
    """Give two composites the similarity of their sub-machines, averaged with their own if either has a meaning."""
    if not rows.composites or not columns.composites:
        return scores
    cells = np.ix_(rows.composites, columns.composites)
    own = rows.own_meaning[:, None] | columns.own_meaning
    below: Any = 1.0
    if inside is not None:
        below = inside.among(*([side.contents[at].inside for at in side.composites] for side in (rows, columns)))
    scores[cells] = np.where(own, (scores[cells] + below) / 2, below)
    return scores


def _shares(*weights: float) -> np.ndarray:
    """float64[3, 8]: each part's share of the mean, for each set of parts that are present."""
    present = (np.arange(8) & np.array([[_LABEL], [_KIND], [_ATTRIBUTES]])) > 0
    counted = present * np.array(weights)[:, None]
    totals = counted.sum(axis=0)
    return counted / np.where(totals > 0, totals, 1.0)


def _spread(table: np.ndarray, rows: Numbered, columns: Numbered) -> np.ndarray:
    """From a table over distinct texts to one over the classes that have them."""
    return table.take(rows.numbers, axis=0).take(columns.numbers, axis=1)


def _equal(rows: Numbered, columns: Numbered) -> np.ndarray:
    return _spread(equality_matrix(rows.texts, columns.texts), rows, columns)


def _of_numbers(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """1 - |x - y| / L, at least 0. L spans the declared ranges, or without any is the larger magnitude."""
    (x, x_low, x_high), (y, y_low, y_high) = first, second
    span = np.maximum(x_high, y_high) - np.minimum(x_low, y_low)
    length = np.where(span >= 0, span, np.maximum(np.abs(x), np.abs(y)))
    gap = np.abs(x - y)
    return 1.0 - np.divide(gap, np.maximum(length, gap), out=np.zeros_like(gap), where=gap > 0)
