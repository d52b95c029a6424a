"""Label similarities that look only at characters."""

from collections.abc import Hashable, Sequence

import numpy as np
from rapidfuzz import distance, process


def equality_matrix(rows: Sequence[Hashable], columns: Sequence[Hashable]) -> np.ndarray:
    """bool[len(rows), len(columns)]: where the two values are equal."""
    numbers = {value: number for number, value in enumerate(rows)}
    row_numbers = np.array([numbers[value] for value in rows], np.int32)
    return row_numbers[:, None] == np.array([numbers.get(value, -1) for value in columns], np.int32)


class Exact:
    """1 for identical text, otherwise 0."""

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        return equality_matrix(rows, columns).astype(np.float64)


class Levenshtein:
    """1 - edit distance / length of the longer label."""

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        return process.cdist(rows, columns, scorer=distance.Levenshtein.normalized_similarity, dtype=np.float64)
