"""Answers about concepts as lines for a terminal, and a dendrogram as lines or as SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

import msgspec

from graphkin.report.text import Paint, counted, csv_text, printable, shortened, table, width

if TYPE_CHECKING:
    from graphkin.concepts.results import Concept, Dendrogram, Explanation, Scored

_ANCESTORS_SHOWN = 10
_DEEPEST_INDENT = 60
_ROW, _TREE_WIDTH, _MARGIN, _LETTER = 18, 480, 24, 7.3
"""In pixels."""


def similar_lines(query: "Concept", found: Sequence["Scored"], measure: str, paint: Paint) -> Iterator[str]:
    yield f"{paint(printable(str(query)), 'bold')}, by {measure}"
    yield from table([f"{other.score:.4f}", other.concept] for other in found) or ["no other concept scores above 0"]


def explanation_lines(explanation: "Explanation", paint: Paint) -> Iterator[str]:
    a, b, measure, score, ancestors = explanation
    yield f"{measure} {paint(f'{score:.4f}', 'bold')}: {printable(str(a))} and {printable(str(b))}"
    rows = [[f"{share:.1%}", ", ".join(map(str, held))] for held, share in ancestors[:_ANCESTORS_SHOWN]]
    yield from (f"  {line}" for line in table(rows, right=[0]))
    if len(ancestors) > _ANCESTORS_SHOWN:
        yield paint(f"  and {len(ancestors) - _ANCESTORS_SHOWN:,} more", "dim")


def matrix_lines(rows: Sequence["Concept"], columns: Sequence["Concept"], scores: list[list[float]]) -> list[str]:
    body = ([row.name, *(f"{score:.4f}" for score in line)] for row, line in zip(rows, scores, strict=True))
    return table([["", *(shortened(column.name, 20) for column in columns)], *body], right=range(1, len(columns) + 1))


def csv_row(id: str, scores: list[float]) -> bytes:
    """Numbers need no quoting, and a JSON encoder writes them many times faster than the csv module."""
    return csv_text([[id]]).encode()[:-1] + b"," + msgspec.json.encode(scores)[1:-1] + b"\n"


def group_lines(groups: Sequence[Sequence["Concept"]], paint: Paint) -> Iterator[str]:
    for number, group in enumerate(groups, 1):
        yield paint(f"group {number}: {counted(len(group), 'concept')}", "bold")
        yield from (f"  {printable(str(concept))}" for concept in group)


def dendrogram_lines(dendrogram: "Dendrogram", paint: Paint) -> Iterator[str]:
    """An outline in which each join shows its distance. A run of joins at one distance is one join."""
    count, joins = len(dendrogram.concepts), dendrogram.linkage.tolist()
    waiting = [(2 * count - 2, "", "")]
    while waiting:
        cluster, branch, indent = waiting.pop()
        if cluster < count:
            yield branch + printable(str(dendrogram.concepts[cluster]))
            continue
        yield branch + paint(f"{joins[cluster - count][2]:.4f}", "dim")
        *others, last = _joined(cluster, count, joins)
        indent = indent[-3 * _DEEPEST_INDENT :]
        waiting.append((last, f"{indent}└─ ", f"{indent}   "))
        waiting += [(other, f"{indent}├─ ", f"{indent}│  ") for other in reversed(others)]


def _joined(cluster: int, count: int, joins: list[list[float]]) -> Iterator[int]:
    """The concepts and closer clusters that are joined at this cluster's distance."""
    distance, waiting = joins[cluster - count][2], [cluster]
    while waiting:
        part = waiting.pop()
        if part >= count and distance - joins[part - count][2] < 1e-12:
            waiting += [int(joins[part - count][1]), int(joins[part - count][0])]
        else:
            yield part


def dendrogram_svg(dendrogram: "Dendrogram") -> str:
    """The root is at the left and the concepts are at the right, under an axis of distance."""
    from scipy.cluster.hierarchy import leaves_list

    joins = dendrogram.linkage.tolist()
    labels = [printable(str(concept)) for concept in dendrogram.concepts]
    top = max((join[2] for join in joins), default=0.0) or 1.0

    def across(distance: float) -> float:
        return _MARGIN + _TREE_WIDTH * (1 - distance / top)

    order = leaves_list(dendrogram.linkage).tolist() if joins else [0]
    points = {leaf: (across(0), _MARGIN + _ROW * (row + 1.0)) for row, leaf in enumerate(order)}
    texts = [f'<text x="{x + 6}" y="{y + 4}">{escape(labels[leaf])}</text>' for leaf, (x, y) in points.items()]
    strokes = [f"M{across(top)} {_MARGIN}H{across(0)}"]
    for tick in (top * step / 4 for step in range(5)):
        strokes.append(f"M{across(tick):.1f} {_MARGIN}v-4")
        texts.append(f'<text x="{across(tick):.1f}" y="{_MARGIN - 8}" text-anchor="middle">{tick:.2f}</text>')
    for cluster, (first, second, distance, _) in enumerate(joins, len(labels)):
        (x1, y1), (x2, y2) = points[int(first)], points[int(second)]
        points[cluster] = across(distance), (y1 + y2) / 2
        strokes.append(f"M{x1:.1f} {y1:.1f}H{across(distance):.1f}V{y2:.1f}H{x2:.1f}")
    size = round(across(0) + _LETTER * max(map(width, labels)) + _MARGIN), 2 * _MARGIN + _ROW * len(labels)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}"'
            f' viewBox="0 0 {size[0]} {size[1]}" font-family="monospace" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<path d="{"".join(strokes)}" fill="none" stroke="#57606a"/>',
            *texts,
            "</svg>\n",
        ]
    )
