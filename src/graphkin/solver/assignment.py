"""Maximum-weight matching in a sparse bipartite graph, by shortest augmenting paths.

One routine serves every matching in the solver: nodes to nodes, the arcs around two nodes, and parallel edges.
Rows and columns are records of one array. Their prices stay at or above 0 and cover every entry's weight, so once all
rows are matched the prices sum to the best total.
"""

import numpy as np

from graphkin.solver.jit import inner, record

VERTEX = record(
    [
        ("price", "f8"),
        ("distance", "f8"),
        ("first", "i4"),  # a row's first entry, or -1
        ("mate", "i4"),  # the entry that matches this row or column, or -1
        ("via", "i4"),  # the entry by which the present search reached this column, or -1
        ("queue", "u4"),  # the columns that the present search has reached, stored across the array from its start
    ]
)
ENTRY = record([("weight", "f8"), ("row", "u4"), ("column", "u4"), ("next", "i4")])


@inner
def clear(vertices: np.ndarray, start: int, stop: int) -> None:
    """Make these vertices unmatched and without entries."""
    for index in range(np.uint64(start), np.uint64(stop)):
        vertex = vertices[index]
        vertex.price = 0.0
        vertex.first = vertex.mate = vertex.via = -1


@inner
def connect(vertices: np.ndarray, entries: np.ndarray, index: int, row: int, column: int, weight: float) -> None:
    """Use the entry at `index` to offer `weight` for matching a row with a column."""
    entry = entries[np.uint64(index)]
    entry.weight, entry.row, entry.column, entry.next = weight, row, column, vertices[row].first
    vertices[row].first = index


@inner
def match(vertices: np.ndarray, entries: np.ndarray, start: int, stop: int) -> float:
    """Match the rows start:stop, whose columns must be unmatched, and return the best total weight."""
    total = 0.0
    for row in range(np.uint64(start), np.uint64(stop)):
        vertex = vertices[row]
        profit, choice, index = 0.0, -1, vertex.first
        while index >= 0:
            entry = entries[np.uint32(index)]
            column = vertices[entry.column]
            offer = entry.weight - column.price
            if offer > profit or (offer == profit and offer > 0.0 and column.mate < 0):
                profit, choice = offer, index
            index = entry.next
        vertex.price = profit
        if choice >= 0:
            column = vertices[entries[np.uint32(choice)].column]
            if column.mate < 0:
                vertex.mate = column.mate = choice
            else:
                _augment(vertices, entries, row)
        total += vertex.price
    return total


@inner
def _augment(vertices: np.ndarray, entries: np.ndarray, root: int) -> None:
    """Bring in a row by the cheapest chain of displacements, which ends at a free column or a row that drops out."""
    reached = settled = np.uint64(0)
    row, distance = np.uint32(root), 0.0
    leaver, cheapest, end = row, np.inf, np.int32(-1)
    while True:
        base = distance + vertices[row].price
        if base < cheapest:
            leaver, cheapest, end = row, base, np.int32(-1)
        index = vertices[row].first
        while index >= 0:
            entry = entries[np.uint32(index)]
            column = vertices[entry.column]
            cost = max(base + column.price - entry.weight, distance)
            if cost < cheapest:
                if column.mate < 0:
                    cheapest, end = cost, index
                elif column.via < 0:
                    column.distance, column.via = cost, index
                    vertices[reached].queue = entry.column
                    reached += np.uint64(1)
                elif cost < column.distance:
                    column.distance, column.via = cost, index
            index = entry.next
        nearest, distance = settled, cheapest
        for place in range(settled, reached):
            if vertices[vertices[place].queue].distance < distance:
                nearest, distance = place, vertices[vertices[place].queue].distance
        if distance >= cheapest:
            break
        vertices[settled].queue, vertices[nearest].queue = vertices[nearest].queue, vertices[settled].queue
        row = entries[np.uint32(vertices[vertices[settled].queue].mate)].row
        settled += np.uint64(1)

    vertices[root].price -= cheapest
    for place in range(settled):
        column = vertices[vertices[place].queue]
        column.price += cheapest - column.distance
        vertices[entries[np.uint32(column.mate)].row].price -= cheapest - column.distance
    if end < 0 and leaver != root:
        end = vertices[entries[np.uint32(vertices[leaver].mate)].column].via
        vertices[leaver].mate = -1
    while end >= 0:
        entry = entries[np.uint32(end)]
        given_up = vertices[entry.row].mate
        vertices[entry.row].mate = vertices[entry.column].mate = end
        end = vertices[entries[np.uint32(given_up)].column].via if given_up >= 0 else np.int32(-1)
    for place in range(reached):
        vertices[vertices[place].queue].via = -1
