"""A square table of similarities, with a frame around each cluster."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from graphkin.report.drawing.painting import Drawing, element, group
from graphkin.report.drawing.planning import text_width
from graphkin.report.phrases import score_phrase
from graphkin.report.text import printable, tail

Cells = Mapping[tuple[int, int], tuple[float, float]]
"""The similarity and its upper bound, by row and column. A cell that is missing stays blank."""

_CELL = 28
_BORDER = 20
_NAME_COLUMNS = 40
_PALEST, _DARKEST = (247, 251, 255), (8, 48, 107)


def heat_map(names: Sequence[str], cells: Cells, cluster_sizes: Sequence[int]) -> Drawing:
    """The clusters take the first rows, and cluster n has the key `kn`. Each cell shows its score as a percentage."""
    labels = [tail(printable(name), _NAME_COLUMNS) for name in names]
    margin = max((text_width(label, 11) for label in labels), default=0.0) + 8
    side = len(names) * _CELL
    parts = [
        *_labels(labels),
        *(_cell(row, column, *score, labels) for (row, column), score in cells.items()),
        element("rect", width=side, height=side, fill="none", class_="rule"),
        *_frames(cluster_sizes),
    ]
    left, top = _BORDER + margin, _BORDER + 0.72 * margin
    content = element("g", "\n".join(parts), transform=f"translate({left:.0f} {top:.0f})")
    return Drawing(left + side + top, top + side + _BORDER, content)


def _labels(labels: list[str]) -> Iterator[str]:
    for number, label in enumerate(labels):
        middle = number * _CELL + _CELL // 2
        yield element("text", escape(label), x=-6, y=middle + 4, class_="end", data_keys=f"row{number}")
        slant = f"translate({middle} -6) rotate(-45)"
        yield element("text", escape(label), transform=slant, class_="start", data_keys=f"column{number}")


def _cell(row: int, column: int, similarity: float, upper_bound: float, labels: list[str]) -> str:
    x, y, proven = column * _CELL, row * _CELL, similarity == upper_bound
    shade = "".join(
        f"{round(pale + (dark - pale) * similarity):02x}" for pale, dark in zip(_PALEST, _DARKEST, strict=True)
    )
    percent = f"{'' if proven else '≥'}{int(similarity * 100 + 1e-7)}"
    parts = [
        element("rect", x=x, y=y, width=_CELL, height=_CELL, fill=f"#{shade}"),
        element("text", percent, x=x + _CELL // 2, y=y + 18, class_="on-dark" if similarity > 0.5 else "on-pale"),
    ]
    tip = f"{labels[row]}\n{labels[column]}\nsimilarity {score_phrase(similarity, upper_bound, proven)}"
    return group(parts, [], [f"row{row}", f"column{column}"], tip)


def _frames(sizes: Sequence[int]) -> Iterator[str]:
    corner = 0
    for number, size in enumerate(sizes, 1):
        yield group(
            [element("rect", x=corner, y=corner, width=size * _CELL, height=size * _CELL)], ["cluster"], [f"k{number}"]
        )
        corner += size * _CELL
