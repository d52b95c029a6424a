"""Label similarities that the user supplies. Their answers are checked, as the solver's bounds rely on them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from graphkin.errors import GraphkinError, OptionError
from graphkin.labels.texts import equality_matrix

ROUNDING = 1e-6
"""How far a score may stray outside [0, 1] and be clipped: a cosine in single precision does."""


def number_from(function: Callable[..., Any], role: str, *arguments: Any) -> float:
    """Call a user's function. If it raises or returns no number, say which function and on what."""
    try:
        value = function(*arguments)
    except Exception as error:
        raise OptionError(f"{role} raised {error!r} for {' and '.join(map(repr, arguments))}") from error
    if not hasattr(value, "__float__") or getattr(value, "ndim", 0) > 0:
        raise OptionError(f"{role} returned {value!r} for {' and '.join(map(repr, arguments))}; it must be a number")
    return float(value)


class FromMatrix:
    """A method that scores two lists of labels at once."""

    def __init__(self, method: Callable[[Sequence[str], Sequence[str]], Any]) -> None:
        self.method = method

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        if not rows or not columns:
            return np.zeros((len(rows), len(columns)))
        try:
            scores = np.array(self.method(rows, columns), np.float64, order="C")
        except GraphkinError:
            raise
        except Exception as error:
            raise OptionError(f"the label similarity raised {error!r}") from error
        if scores.shape != (len(rows), len(columns)):
            raise OptionError(f"the label similarity returned shape {scores.shape}, not {(len(rows), len(columns))}")
        return _checked(scores, rows, columns)


class FromFunction:
    """A function of two labels. It gets them in sorted order, so that the similarity is symmetric."""

    def __init__(self, function: Callable[[str, str], float]) -> None:
        self.function = function

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        scores = np.empty((len(rows), len(columns)))
        for at, row in enumerate(rows):
            scores[at] = [
                number_from(self.function, "the label similarity", min(row, column), max(row, column))
                for column in columns
            ]
        return _checked(scores, rows, columns)


def _checked(scores: np.ndarray, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
    valid = (scores >= -ROUNDING) & (scores <= 1 + ROUNDING)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise OptionError(
            f"the label similarity returned {scores[row, column]} for {rows[row]!r} and {columns[column]!r}; "
            "it must be a number from 0 to 1"
        )
    scores[equality_matrix(rows, columns)] = 1.0
    return scores.clip(0.0, 1.0, out=scores)
