"""A list of labels that remembers what similarities work out about it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class Texts(tuple[str, ...]):
    """Labels that are compared many times, such as a library's. They are split or indexed only once."""


def prepared(labels: Sequence[str], prepare: Callable[[Sequence[str]], T]) -> T:
    """`prepare(labels)`, remembered if the labels are Texts."""
    if not isinstance(labels, Texts):
        return prepare(labels)
    known: dict[Any, T] = labels.__dict__
    if prepare not in known:
        known[prepare] = prepare(labels)
    return known[prepare]


def equality_matrix(rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
    """bool[len(rows), len(columns)]: where the two labels are the same text."""
    positions, numbers = prepared(columns, _numbered)
    return np.array([positions.get(label, -1) for label in rows], np.int32)[:, None] == numbers


def _numbered(labels: Sequence[str]) -> tuple[dict[str, int], np.ndarray]:
    positions = {label: at for at, label in enumerate(labels)}
    return positions, np.array([positions[label] for label in labels], np.int32)
