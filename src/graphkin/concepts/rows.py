"""A sparse matrix with a row for each concept: kept whole if it is small enough, and otherwise made on demand."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, vstack

KEPT_ENTRIES = 12_000_000
BLOCK_ENTRIES = 1_000_000


def spans(sizes: np.ndarray, limit: float) -> list[slice]:
    """Consecutive slices of `sizes`, each of which adds up to about `limit`, or holds just one item."""
    block = (np.cumsum(sizes) - sizes) // limit
    cuts = [0, *(np.flatnonzero(np.diff(block)) + 1).tolist(), len(sizes)]
    return list(map(slice, cuts, cuts[1:]))


class Rows:
    """`build` makes the rows of some concepts; `sizes` bounds the number of entries in each row."""

    def __init__(self, build: Callable[[np.ndarray], csr_array], sizes: np.ndarray) -> None:
        self._build, self._sizes = build, sizes
        self._whole: csr_array | None = None
        self._calls = 0
        self.row = lru_cache(maxsize=max(2, int(BLOCK_ENTRIES // sizes.mean())))(self._row)
        """One row as a dict, in the order of its columns."""

    def __getitem__(self, concepts: np.ndarray) -> csr_array:
        whole = self._kept(len(concepts))
        return self._sorted(concepts) if whole is None else whole[concepts]

    def blocks(self) -> Iterator[csr_array]:
        """All rows in order, a bounded number of entries at a time."""
        every = np.arange(len(self._sizes))
        self._kept(len(every))
        return (self[every[span]] for span in spans(self._sizes, BLOCK_ENTRIES))

    def _kept(self, asked: int) -> csr_array | None:
        """The whole matrix, from when it pays to make it: a single question needs only a few rows."""
        if self._whole is None:
            self._calls += 1
            if (self._calls > 8 or asked > len(self._sizes) / 4) and self._sizes.sum() <= KEPT_ENTRIES:
                every = np.arange(len(self._sizes))
                self._whole = vstack([self._sorted(every[span]) for span in spans(self._sizes, BLOCK_ENTRIES)], "csr")
        return self._whole

    def _sorted(self, concepts: np.ndarray) -> csr_array:
        rows = self._build(concepts)
        rows.sort_indices()
        return rows

    def _row(self, concept: int) -> dict[int, float]:
        rows, at = self._kept(1), concept
        if rows is None:
            rows, at = self._sorted(np.array([concept])), 0
        start, end = rows.indptr[at : at + 2].tolist()
        return dict(zip(rows.indices[start:end].tolist(), rows.data[start:end].tolist(), strict=True))
