"""Label similarities that look only at characters."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import distance, process

from graphkin.labels.texts import equality_matrix


class Exact:
    """1 for identical text, otherwise 0."""

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        return equality_matrix(rows, columns).astype(np.float64)


class Levenshtein:
    """1 - edit distance / length of the longer label."""

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        return process.cdist(rows, columns, scorer=distance.Levenshtein.normalized_similarity, dtype=np.float64)
