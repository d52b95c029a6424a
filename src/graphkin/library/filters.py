"""What a call asks for: how many graphs, how similar, and with which attributes."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from graphkin.errors import OptionError
from graphkin.library.shelf import Shelf
from graphkin.library.standings import Goal
from graphkin.measures import Options

DEFAULT_K = 10

Where = Mapping[str, Any] | Callable[[dict[str, Any]], object] | None


def threshold(min_similarity: float | None, max_distance: float | None, options: Options) -> float | None:
    """The least similarity that meets both limits, or None if neither is given."""
    limits: list[float] = []
    if min_similarity is not None:
        if not (isinstance(min_similarity, Real) and 0 <= min_similarity <= 1):
            raise OptionError(f"min_similarity must be a number from 0 to 1, not {min_similarity!r}")
        limits.append(float(min_similarity))
    if max_distance is not None:
        if not isinstance(max_distance, Real) or math.isnan(max_distance) or max_distance < 0:
            raise OptionError(f"max_distance must be a number, 0 or more, not {max_distance!r}")
        if options.recipe.measure != "edit":
            raise OptionError("max_distance applies to the edit measure; name that measure, or give min_similarity")
        limits.append(1.0 / (1.0 + float(max_distance)))
    return max(limits, default=None)


def goal_of(k: int | None, least: float | None) -> Goal:
    """The best `k` at or above a threshold. Without either, the best ten."""
    if k is not None and (not isinstance(k, Integral) or k < 0):
        raise OptionError(f"k must be a whole number, 0 or more, not {k!r}")
    return Goal(DEFAULT_K if k is None else k) if least is None else Goal(k, least)


def chosen(shelf: Shelf, where: Where) -> np.ndarray:
    """The positions of the graphs whose own attributes pass a filter."""
    if isinstance(where, Mapping):
        passed = [_has(head.attributes, where) for head in shelf.heads]
    elif callable(where):
        passed = [bool(where(head.attributes)) for head in shelf.heads]
    else:
        raise OptionError(f"where must map attribute names to values or tests, or be a function, not {where!r}")
    return np.flatnonzero(passed)


def _has(attributes: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(
        name in attributes and (test(attributes[name]) if callable(test) else attributes[name] == test)
        for name, test in wanted.items()
    )
