"""Dense tables from sparse rows.

Sums run in a fixed order, never through BLAS, so a cell's last bit does not depend on what else is in the table.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

_PANEL_CELLS = 1 << 17
"""A dense panel of this size stays in the processor's cache."""


class Groups(NamedTuple):
    """Group g is members[bounds[g] : bounds[g + 1]]."""

    members: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, groups: Sequence[Sequence[int]]) -> tuple["Groups", np.ndarray]:
        """The groups, with each member replaced by its position among the distinct members; and those members."""
        distinct, members = np.unique(np.fromiter(chain.from_iterable(groups), np.intp), return_inverse=True)
        return cls(members, np.cumsum([0, *map(len, groups)])), distinct

    def reduce(self, combine: np.ufunc, table: np.ndarray) -> np.ndarray:
        """A row for each group: the table's rows for its members, combined in order. An empty group gets zeros."""
        sizes = np.diff(self.bounds)
        longest_first = np.argsort(-sizes, kind="stable")
        starts = self.bounds[longest_first]
        result = np.zeros((len(sizes), table.shape[1]), table.dtype)
        for step, unfinished in enumerate((len(sizes) - np.cumsum(np.bincount(sizes)))[:-1].tolist()):
            rows = table[self.members[starts[:unfinished] + step]]
            if step:
                combine(result[:unfinished], rows, out=result[:unfinished])
            else:
                result[:unfinished] = rows
        return result[np.argsort(longest_first)]


def best_match_average(table: np.ndarray, rows: Groups, columns: Groups, best: np.ufunc = np.maximum) -> np.ndarray:
    """For each two groups: each member's best score in the other group, averaged in each group, then over the two."""

    def one_way(table: np.ndarray, averaged: Groups, searched: Groups) -> np.ndarray:
        bests = np.ascontiguousarray(searched.reduce(best, table).T)
        return averaged.reduce(np.add, bests) / np.maximum(np.diff(averaged.bounds), 1)[:, None]

    return (one_way(np.ascontiguousarray(table.T), rows, columns) + one_way(table, columns, rows).T) / 2


def dot_products(a: csr_array, b: csr_array) -> np.ndarray:
    """a @ b.T."""
    if a.shape[0] * 4 < b.shape[0]:
        return dot_products(b, a).T
    table = np.empty((a.shape[0], b.shape[0]))
    shared = _shared_columns(a, b)
    a = a[:, shared]
    for span, panel in _panels(b[:, shared], _PANEL_CELLS):
        table[:, span] = a @ panel
    return table


def best_shared(a: csr_array, b: csr_array, values: np.ndarray) -> np.ndarray:
    """For each row of a and of b, the greatest value of a column in which both have an entry, or 0."""
    if a.shape[0] * 4 < b.shape[0]:
        return best_shared(b, a, values).T
    shared = _shared_columns(a, b)
    a, b = a[:, shared], b[:, shared]
    # Maxima are taken over ranks, which are a quarter or an eighth of the size of the values.
    distinct, ranks = np.unique(values[shared], return_inverse=True)
    b.data = (ranks + 1).astype(np.min_scalar_type(len(distinct)))[b.indices]
    best = np.empty((a.shape[0], b.shape[0]), b.dtype)
    for span, panel in _panels(b, 32 * _PANEL_CELLS):
        best[:, span] = Groups(a.indices, a.indptr).reduce(np.maximum, panel)
    return np.append(0.0, distinct)[best]


def _shared_columns(a: csr_array, b: csr_array) -> np.ndarray:
    used = np.zeros((2, a.shape[1]), bool)
    used[0, a.indices] = used[1, b.indices] = True
    return np.flatnonzero(used[0] & used[1])


def _panels(rows: csr_array, cells: int) -> Iterator[tuple[slice, np.ndarray]]:
    """A few rows at a time, as the columns of a dense array."""
    count, width = rows.shape
    step = max(16, cells // max(width, 1))
    for start in range(0, count, step):
        bounds = rows.indptr[start : start + step + 1]
        entries, size = slice(bounds[0], bounds[-1]), len(bounds) - 1
        panel = np.zeros((width, size), rows.dtype)
        panel[rows.indices[entries], np.repeat(np.arange(size), np.diff(bounds))] = rows.data[entries]
        yield slice(start, start + size), panel
