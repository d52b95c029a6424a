"""The best matching between two multisets: a small, dense transportation problem.

Screening a library matches *kinds* of things, each with a count, so its tables are far smaller than those of the
assignment they stand for. It also asks only whether the total can reach a mark. Prices therefore bound the total from
the first step, and the work ends as soon as they fall short.
"""

import numpy as np

from graphkin.solver.jit import builder, inner, record

SIDE = record(
    [
        ("price", "f8"),
        ("distance", "f8"),
        ("count", "i4"),
        ("spare", "i4"),  # how much of the count is not matched yet
        ("via", "i4"),  # the row or column from which the present search came here
        ("settled", "i4"),
    ]
)
_TIGHT = 1e-12


@builder
def workspace(most_rows: int, most_columns: int) -> tuple:
    """Room for `transport`: its rows, columns, gains and flows, with one spare row and column."""
    shape = most_rows + 1, most_columns + 1
    return np.empty(shape[0], SIDE), np.empty(shape[1], SIDE), np.empty(shape, np.float64), np.empty(shape, np.int32)


@inner
def transport(space: tuple, height: int, width: int, needed: float) -> float:
    """The greatest total gain, or else a bound on it that is below `needed`.

    The caller fills in gains of at least 0, every count, and a guess at each column's price. Any guess is valid.
    """
    rows, columns, gain, flow = space
    surplus = 0
    for r in range(height):
        surplus += rows[r].count
    for c in range(width):
        surplus -= columns[c].count
    # Whatever finds no partner goes to a last row or column that gains nothing.
    if surplus > 0:
        columns[width].count, columns[width].price = surplus, 0.0
        for r in range(height):
            gain[r, width] = 0.0
        width += 1
    elif surplus < 0:
        rows[height].count = -surplus
        for c in range(width):
            gain[height, c] = 0.0
        height += 1
    total = _first_prices(space, height, width)
    if total < needed:
        return total
    for r in range(np.uint64(height)):
        row = rows[r]
        for c in range(np.uint64(width)):
            tight = row.price + columns[c].price - gain[r, c] <= _TIGHT
            flow[r, c] = amount = min(row.spare, columns[c].spare) * tight
            row.spare -= amount
            columns[c].spare -= amount
    for root in range(height):
        while rows[root].spare > 0 and total >= needed:
            total -= _augment(space, height, width, root)
    return total


@inner
def _first_prices(space: tuple, height: int, width: int) -> float:
    """Lower the prices until each row and column only just covers its gains, and return the bound that they give."""
    rows, columns, gain, _ = space
    total = 0.0
    for r in range(np.uint64(height)):
        price = -np.inf
        for c in range(np.uint64(width)):
            price = max(price, gain[r, c] - columns[c].price)
        rows[r].price, rows[r].spare = price, rows[r].count
        total += price * rows[r].count
    for c in range(np.uint64(width)):
        price = -np.inf
        for r in range(np.uint64(height)):
            price = max(price, gain[r, c] - rows[r].price)
        columns[c].price, columns[c].spare = price, columns[c].count
        total += price * columns[c].count
    return total


@inner
def _augment(space: tuple, height: int, width: int, root: int) -> float:
    """Send flow from a row to the nearest column with room, and return how much that lowers the bound."""
    rows, columns, gain, flow = space
    for r in range(np.uint64(height)):
        rows[r].settled = 0
    for c in range(np.uint64(width)):
        column = columns[c]
        column.distance, column.via, column.settled = rows[root].price + column.price - gain[root, c], root, 0
    rows[root].distance, rows[root].settled = 0.0, 1
    while True:
        end, reach = np.uint64(0), np.inf
        for c in range(np.uint64(width)):
            # Among equally near columns, one with room ends the search.
            distance = np.inf if columns[c].settled else columns[c].distance - _TIGHT * (columns[c].spare > 0)
            if distance < reach:
                end, reach = np.uint64(c), distance
        reach = columns[end].distance
        if columns[end].spare > 0:
            break
        columns[end].settled = 1
        for r in range(np.uint64(height)):
            if flow[r, end] > 0 and not rows[r].settled:
                rows[r].distance, rows[r].via, rows[r].settled = reach, end, 1
                for c in range(np.uint64(width)):
                    distance = reach + rows[r].price + columns[c].price - gain[r, c]
                    if distance < columns[c].distance and not columns[c].settled:
                        columns[c].distance, columns[c].via = distance, r
    fall = 0.0
    for r in range(np.uint64(height)):
        if rows[r].settled:
            rows[r].price -= reach - rows[r].distance
            fall += (reach - rows[r].distance) * rows[r].spare
    for c in range(np.uint64(width)):
        if columns[c].settled:
            columns[c].price += reach - columns[c].distance
    _push(space, root, np.int64(end))
    return fall


@inner
def _push(space: tuple, root: int, end: int) -> None:
    """Send as much as fits along the path that the search found from `root` to the column `end`."""
    rows, columns, _, flow = space
    amount, r = min(rows[root].spare, columns[end].spare), columns[end].via
    while r != root:
        amount, r = min(amount, flow[r, rows[r].via]), columns[rows[r].via].via
    rows[root].spare -= amount
    columns[end].spare -= amount
    r = columns[end].via
    flow[r, end] += amount
    while r != root:
        c = rows[r].via
        flow[r, c] -= amount
        r = columns[c].via
        flow[r, c] += amount
