"""The best-match average of sets of concepts."""

from math import isqrt

import numpy as np

from graphkin.concepts.measures import Measure
from graphkin.concepts.products import Groups, best_match_average
from graphkin.concepts.rows import spans

_BATCH_CELLS = 4_000_000
"""Pairs of members that are scored at a time."""
_FEW_CELLS = 300
"""Up to this many pairs of members, scoring them one by one beats the fixed cost of a table."""


def set_score(measure: Measure, a: list[int], b: list[int]) -> float:
    if len(a) * len(b) > _FEW_CELLS or measure.is_distance:
        return float(set_table(measure, [a], [b])[0, 0])
    of_a, of_b = measure.best_scores(a, b)
    return (sum(of_a) / len(a) + sum(of_b) / len(b)) / 2


def set_table(measure: Measure, rows: list[list[int]], columns: list[list[int]]) -> np.ndarray:
    """Each distinct concept of a batch of sets is scored once, however many of the sets hold it."""
    table = np.empty((len(rows), len(columns)))
    best = np.minimum if measure.is_distance else np.maximum
    row_batches = _batches(rows, isqrt(_BATCH_CELLS))
    tallest = max(1, *(len(sets.members) for _, sets, _ in row_batches))
    for column_span, column_sets, column_concepts in _batches(columns, _BATCH_CELLS / tallest):
        for row_span, row_sets, row_concepts in row_batches:
            scores = measure.table(row_concepts, column_concepts)
            table[row_span, column_span] = best_match_average(scores, row_sets, column_sets, best)
    return table


def _batches(sets: list[list[int]], members: float) -> list[tuple[slice, Groups, np.ndarray]]:
    return [(span, *Groups.of(sets[span])) for span in spans(np.array(list(map(len, sets))), members)]
