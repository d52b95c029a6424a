"""A library against itself: a heat map with its clusters, and its repeated parts."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from graphkin.library import Clusters, Matrix, Pairs, Parts
from graphkin.measures.comparison import measure_for
from graphkin.report.drawing.heat_map import Cells, heat_map
from graphkin.report.drawing.painting import draw
from graphkin.report.drawing.scene import scene_of
from graphkin.report.page import Entry, Page, Pane
from graphkin.report.pairings import place_phrase
from graphkin.report.phrases import match_phrase, size_phrase
from graphkin.report.pictures import MOST_VIEWS, WIDE
from graphkin.report.pictures.matches import match_views
from graphkin.report.text import counted, listed

_MOST_ROWS = 100
_MOST_PAIRS = 20


def clusters_page(clusters: Clusters, matrix: Matrix | None, names: Sequence[str], summary: str) -> Page:
    """The heat map, a list of the clusters, and the closest pairs side by side.

    Without a matrix, the map has only the graphs that are in a cluster, and only the cells of their pairs.
    """
    pairs, names = clusters.pairs, _without_shared_folder(names)
    rows = [member.index for cluster in clusters for member in cluster.members]
    rows += [] if matrix is None else _unclustered(matrix, set(rows))
    caption = "Similarity in percent; clusters are framed" + (
        "" if matrix else "; blank cells are not known to meet the threshold"
    )
    if len(rows) > _MOST_ROWS:
        caption, rows = f"{caption}; the first {_MOST_ROWS} of {len(rows):,} graphs", rows[:_MOST_ROWS]
    sizes = list(_sizes_within(clusters, len(rows)))
    cells = _cells_of_pairs(pairs, rows) if matrix is None else _cells_of_matrix(matrix, rows)
    views = [[Pane(caption, heat_map([names[index] for index in rows], cells, sizes))]]
    entries = [Entry("Clusters", mark="file")]
    for number, (members, typical) in enumerate(clusters[:_MOST_ROWS], 1):
        others = listed([names[member.index] for member in members if member.index != typical.index], 200)
        context = f"{len(members):,} graphs; most typical:"
        entries.append(Entry(names[typical.index], others, 0, f"k{number}", str(number), context=context))
    closest = pairs[:_MOST_PAIRS]
    entries += [Entry("Closest pairs", view=1, mark="file")] if closest else []
    for view, pair in enumerate(closest, 1):
        entries.append(Entry(f"{names[pair.a.index]} ↔ {names[pair.b.index]}", match_phrase(pair), view))
    summary += f"; {counted(len(pairs.undecided), 'pair')} undecided" if pairs.undecided else ""
    views += match_views([pair.match for pair in closest])
    return Page("Similar graphs", summary, views, entries, svg_views=1)


def _without_shared_folder(names: Sequence[str]) -> list[str]:
    folder = os.path.dirname(min(names, default=""))
    while folder.strip(os.sep) and not all(name.startswith(folder + os.sep) for name in names):
        folder = os.path.dirname(folder)
    return [name.removeprefix(folder + os.sep) if folder.strip(os.sep) else name for name in names]


def _unclustered(matrix: Matrix, clustered: set[int]) -> list[int]:
    """The other graphs, each followed by the one most like it, so that lesser likenesses show as blocks too."""
    waiting = [place for place, entry in enumerate(matrix.entries) if entry.index not in clustered]
    order = [waiting.pop(0)] if waiting else []
    while waiting and len(order) < _MOST_ROWS:
        order.append(waiting.pop(int(np.argmax(matrix.similarity[order[-1], waiting]))))
    return [matrix.entries[place].index for place in order + waiting]


def _sizes_within(clusters: Clusters, room: int) -> Iterator[int]:
    for cluster in clusters:
        if room > 0:
            yield min(len(cluster.members), room)
        room -= len(cluster.members)


def _cells_of_matrix(matrix: Matrix, rows: list[int]) -> Cells:
    place_of = {entry.index: place for place, entry in enumerate(matrix.entries)}
    places = list(enumerate(place_of[index] for index in rows))
    return {
        (row, column): (float(matrix.similarity[i, k]), float(matrix.upper_bound[i, k]))
        for row, i in places
        for column, k in places
    }


def _cells_of_pairs(pairs: Pairs, rows: list[int]) -> Cells:
    row_of = {index: row for row, index in enumerate(rows)}
    symmetric = bool(pairs) and measure_for(pairs[0].match.options).symmetric
    cells = {(row, row): (1.0, 1.0) for row in range(len(rows))}
    for pair in pairs:
        if pair.a.index in row_of and pair.b.index in row_of:
            row, column = row_of[pair.a.index], row_of[pair.b.index]
            cells[row, column] = pair.similarity, pair.upper_bound
            if symmetric:
                cells[column, row] = cells[row, column]
    return cells


def parts_page(parts: Parts, names: Sequence[str], summary: str) -> Page:
    """Each part's drawing, and the places where it occurs."""
    shown, names = parts[:MOST_VIEWS], _without_shared_folder(names)
    drawings = draw([scene_of(part.graph, detailed=True) for part in shown], WIDE)
    views, entries = [], []
    for view, ((graph, places), drawing) in enumerate(zip(shown, drawings, strict=True)):
        facts = f"{size_phrase(graph)}, in {len(places):,} places"
        views.append([Pane(f"{graph.name}: {facts}", drawing)])
        entries.append(Entry(graph.name, facts, view, mark="file"))
        entries += [Entry(names[place.entry.index], place_phrase(place), view) for place in places[:_MOST_PAIRS]]
    cut = f"; the first {MOST_VIEWS} are drawn" if len(parts) > MOST_VIEWS else ""
    return Page("Repeated parts", summary + cut, views, entries)
