"""Scores for rankings. A ranking is given by each item's similarity, and no tie is broken by the order of the items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphkin.errors import GraphkinError

_DIGITS = 9
"""Similarities that agree in this many decimals are tied."""

Scores = Sequence[float] | np.ndarray


class Retrieval(NamedTuple):
    """How early a ranking lists the relevant items. Each score is 1 if they come first."""

    precision_at_1: float
    average_precision: float
    ndcg: float


def agreement(first: Scores, second: Scores) -> float:
    """The mean over n items of 1 - |position in one ranking - position in the other| / n (Flórez-Puga et al., 2010).

    Tied items share the mean of their positions. Equal rankings score 1, unrelated ones about 2/3, opposite ones 1/2.

    >>> agreement([0.9, 0.5, 0.2, 0.1], [0.1, 0.2, 0.5, 0.9])
    0.5
    """
    if len(first) != len(second):
        raise GraphkinError(f"two rankings of the same items are needed, not of {len(first)} and {len(second)}")
    if not len(first):
        return 1.0
    return float(1 - np.abs(_positions(first) - _positions(second)).mean() / len(first))


def retrieval(scores: Scores, relevant: np.ndarray) -> Retrieval:
    """The mean scores over all ways to order the tied items. At least one item must be relevant."""
    tie, sizes = _ties(scores)
    hits = np.bincount(tie, weights=relevant)
    # From here on there is one entry for each position, describing the tie that covers it.
    size, found, earlier, start = (
        np.repeat(column, sizes) for column in (sizes, hits, hits.cumsum() - hits, sizes.cumsum() - sizes)
    )
    position = np.arange(1, len(scores) + 1)
    chance = found / size
    found_so_far = earlier + 1 + (position - 1 - start) * (found - 1) / np.maximum(size - 1, 1)
    discount, total = 1 / np.log2(position + 1), int(relevant.sum())
    return Retrieval(
        float(chance[0]),
        float((chance * found_so_far / position).sum() / total),
        float((chance * discount).sum() / discount[:total].sum()),
    )


def _ties(scores: Scores) -> tuple[np.ndarray, np.ndarray]:
    """The number of each item's tie, from the best, and the size of each tie."""
    _, tie, sizes = np.unique(-np.round(scores, _DIGITS), return_inverse=True, return_counts=True)
    return tie, sizes


def _positions(scores: Scores) -> np.ndarray:
    tie, sizes = _ties(scores)
    return (sizes.cumsum() - (sizes - 1) / 2)[tie]
