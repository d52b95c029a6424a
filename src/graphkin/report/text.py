"""Users' text, made harmless for a terminal, a Markdown page or a spreadsheet; and tables of it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

# Controls, line and paragraph separators, marks that reverse the direction of text, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")
_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}


def printable(text: str) -> str:
    r"""The text on one line, with each character that a terminal would obey written as its escape.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


Paint = Callable[[str, str], str]
"""Gives printable text a style, or leaves it plain."""


def painted(text: str, style: str, colour: bool) -> str:
    """Printable text in a terminal style such as `bold` or `red`, if colour is on."""
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour and text else text


def shortened(text: str, limit: int) -> str:
    """The text, cut to `limit` characters with an ellipsis."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def tail(path: str, limit: int) -> str:
    """The end of a path, cut to `limit` characters with an ellipsis."""
    return path if len(path) <= limit else "…" + path[1 - limit :]


def listed(items: Sequence[str], columns: int) -> str:
    """As many items as fit in about that many columns, and the number of the rest. Repeats are counted: `C ×6`."""
    shown, rest = [], len(items)
    for item, count in Counter(items).items():
        shown.append(shortened(item, columns) + (f" ×{count}" if count > 1 else ""))
        rest -= count
        if sum(map(len, shown)) + 2 * len(shown) > 0.7 * columns:
            break
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def counted(count: int, noun: str) -> str:
    """A count with its noun: `1 node`, `2,000 nodes`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def width(text: str) -> int:
    """The number of terminal columns that printable text takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def table(rows: Iterable[Sequence[object]], *, right: Collection[int] = ()) -> list[str]:
    """Printable lines with aligned columns; those numbered in `right` are aligned to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - width(cell))
        return gap + cell if column in right else cell + gap

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]


def markdown_code(text: str) -> str:
    """The text as a code span, the one place where Markdown makes no markup, link, mention or emoji of it."""
    text = printable(text)
    fence = "`" * _fence_length(text)
    padding = " " if text != text.strip(" `") or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_block(lines: Sequence[str], language: str) -> list[str]:
    """Printable lines as a fenced code block."""
    fence = "`" * max(3, _fence_length("\n".join(lines)))
    return [fence + language, *lines, fence]


def _fence_length(text: str) -> int:
    return 1 + max(map(len, re.findall("`+", text)), default=0)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers are untouched."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return buffer.getvalue()


def _csv_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return ("'" if _FORMULA_START.match(cell) else "") + printable(cell)
