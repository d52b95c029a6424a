"""Tables of gains, the grain that they share, and a memory of the small ones."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from msgspec import Struct

from graphkin.measures.content import Classes, Content

_TICKS = 3600
"""A grain is looked for among the multiples of 1 / this, which cover halves to sixths, tenths and hundredths."""
_SMALL = 64
_MOST_ROWS = 2048

Grain = int | None
"""The most ticks that divide every gain of a table: 0 if all gains are 0, and None if one is no multiple of a tick."""


class Tables(Struct, gc=False):
    """What each pair of classes earns, as a solver takes it."""

    nodes: np.ndarray  # float64[node classes of A, of B]
    edges: np.ndarray  # float64[edge classes of A, of B]
    grain: float
    """Every total is a multiple of this, which lets a solver round its bounds down; 0 if there is no such number."""

    @classmethod
    def of(cls, nodes: np.ndarray, edges: np.ndarray, node_grain: Grain, edge_grain: Grain) -> "Tables":
        known = node_grain is not None and edge_grain is not None
        return cls(nodes, edges, math.gcd(node_grain or 0, edge_grain or 0) / _TICKS if known else 0.0)


def grain_of(gains: np.ndarray) -> Grain:
    """The grain of a table. Most tables have none, which their first cells show."""
    cells = gains.reshape(-1)
    for sample in (cells[:_SMALL], cells):
        ticks = sample * _TICKS
        whole = np.rint(ticks)
        if (np.abs(ticks - whole) > 1e-9).any() or (whole > 2**53).any():
            return None
    return int(np.gcd.reduce(whole.astype(np.int64)))


class TableMaker:
    """Can remember the cells of small tables, which recur, and cost far less to look up than to compute with NumPy."""

    def __init__(self, remember: bool) -> None:
        self._most_cells = _SMALL if remember else -1
        self._cells: dict[Content, dict[Content, float]] = {}

    def table(
        self, rows: Classes, columns: Classes, compute: Callable[[Classes, Classes], np.ndarray]
    ) -> tuple[np.ndarray, Grain]:
        """`compute(rows, columns)` and its grain."""
        known, seconds = self._cells, columns.contents
        if len(rows.contents) * len(seconds) > self._most_cells:
            gains = compute(rows, columns)
            return gains, grain_of(gains)
        try:
            cells = [row[second] for row in [known[first] for first in rows.contents] for second in seconds]
        except KeyError:
            cells = self._learn(rows, columns, compute)
        return np.array(cells).reshape(len(rows.contents), len(seconds)), _grain_of_values(frozenset(cells))

    def _learn(self, rows: Classes, columns: Classes, compute: Callable[[Classes, Classes], np.ndarray]) -> list[float]:
        gains = compute(rows, columns)
        if len(self._cells) > _MOST_ROWS:
            self._cells = {}
        for first, row in zip(rows.contents, gains.tolist(), strict=True):
            cells = self._cells.get(first)
            if cells is None or len(cells) > 4 * _SMALL:
                cells = self._cells[first] = {}
            cells.update(zip(columns.contents, row, strict=True))
        return gains.reshape(-1).tolist()


@lru_cache(maxsize=256)
def _grain_of_values(values: frozenset[float]) -> Grain:
    return grain_of(np.array(list(values)))
