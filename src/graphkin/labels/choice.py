"""From the value of the `labels` option to a label similarity."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from graphkin.labels.custom import FromFunction, FromMatrix
from graphkin.labels.spelling import Exact, Levenshtein
from graphkin.labels.words import Words


class LabelSimilarity(Protocol):
    """Scores every label of one list against every label of another."""

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        """A new float64[len(rows), len(columns)]."""


BY_SPELLING: dict[str, LabelSimilarity] = {"exact": Exact(), "levenshtein": Levenshtein(), "words": Words()}


def label_similarity(labels: Any) -> LabelSimilarity:
    """The similarity for a name, an object with `label_matrix` or `matrix`, or a function of two labels.

    >>> label_similarity("levenshtein").matrix(["kick"], ["kick", "pick"]).tolist()
    [[1.0, 0.75]]
    """
    if isinstance(labels, str) and labels.startswith("embedding"):
        from graphkin.labels.embedding import DEFAULT_MODEL, Embedding

        return Embedding(labels.partition(":")[2] or DEFAULT_MODEL)
    if isinstance(labels, str):
        return BY_SPELLING[labels]
    method = getattr(labels, "label_matrix", None) or getattr(labels, "matrix", None)
    return FromMatrix(method) if method else FromFunction(labels)
