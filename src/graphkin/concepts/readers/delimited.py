"""Tables: a column of children and one of parents, or one path a row with a column for each level."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice

from graphkin.concepts.lookup import folded
from graphkin.concepts.taxonomy import Taxonomy, Term, from_terms
from graphkin.formats.source import Source

_HEADER_ROWS = 20
"""How far down the header may be, below titles and notes."""
_PARENT = re.compile(r"(parents?|broader|is ?a|superclass|hypernym) ?(id|code|key|name|label|term|concept|category)?")
_IDS = [
    re.compile(r"(unique|child|concept|term|category|node|class)? ?(id|code|key)"),
    re.compile(r"child|narrower|subclass|hyponym"),
]
_NAME = re.compile(r"(child|concept|term|category|preferred)? ?(name|label|title)|concept|term|category")
_SYNONYMS = re.compile(r"synonyms?|alias(es)?")
_LEVEL = re.compile(r"(?:level|tier|l) ?(\d\d?)")
_NO_PARENT = ("null", "none", "na", "n/a", "nan", "-", "0", "-1", "\\n")
"""What exports write for a root's parent. Each is taken so only if it is no row's id."""

Rows = Iterator[tuple[int, list[str]]]
"""Line numbers and cells."""


def read(source: Source) -> Taxonomy:
    if taxonomy := read_if_table(source):
        return taxonomy
    raise source.error(
        "no header was found; name the columns `child` and `parent`, or `id`, `parent` and `name`, "
        "or `level 1`, `level 2` and so on"
    )


def read_if_table(source: Source) -> Taxonomy | None:
    """None if no header is found, with any of the usual separators."""
    for separator in "\t,;|":
        rows = _rows(source, separator)
        for _, cells in islice(rows, _HEADER_ROWS):
            header = [folded(cell.replace("-", " ")) for cell in cells]
            parent, name = _column(header, _PARENT), _column(header, _NAME)
            child = next((at for at in (*(_column(header, id) for id in _IDS), name) if at is not None), None)
            if parent is not None and child is not None:
                return _from_edges(source, rows, child, parent, name, _column(header, _SYNONYMS))
            levels = {int(found[1]): at for at, title in enumerate(header) if (found := _LEVEL.fullmatch(title))}
            if len(levels) > 1:
                return _from_levels(source, rows, [levels[level] for level in sorted(levels)])
    return None


def _rows(source: Source, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(source.text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield reader.line_num, cells
    except csv.Error as error:
        raise source.error(f"malformed table: {error}", reader.line_num) from None


def _column(header: list[str], title: re.Pattern[str]) -> int | None:
    return next((at for at, cell in enumerate(header) if title.fullmatch(cell)), None)


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _from_edges(
    source: Source, rows: Rows, child: int, parent: int, name: int | None, synonyms: int | None
) -> Taxonomy:
    """A child has a row for each of its parents. A parent is given by id or by name, and needs no row of its own."""
    terms: dict[str, Term] = {}
    for line, cells in rows:
        if not (id := _cell(cells, child)):
            raise source.error("the row has no child or id", line)
        term = terms.setdefault(id, Term(id))
        term.name = term.name or _cell(cells, name)
        term.parents += filter(None, [_cell(cells, parent)])
        term.synonyms += filter(None, map(str.strip, re.split("[|;]", _cell(cells, synonyms))))
    _resolve_parents(source, terms)
    return from_terms(terms)


def _resolve_parents(source: Source, terms: dict[str, Term]) -> None:
    """Turn each parent into an id, and add a term for one that has no row."""
    ids: dict[str, list[str]] = {}
    names: dict[str, list[str]] = {}
    for term in terms.values():
        ids.setdefault(_key(term.id), []).append(term.id)
        names.setdefault(_key(term.name), []).append(term.id)

    def resolved(text: str) -> list[str]:
        key = _key(text)
        found = [text] if text in terms else ids.get(key) or names.get(key)
        if not found and key not in _NO_PARENT:
            terms[text] = Term(text)
            found = ids[key] = [text]
        if found and len(found) > 1:
            raise source.error(f"the parent {text!r} is the name of several rows; give its id")
        return found or []

    listed = list(terms.values())
    for term in listed:
        term.parents = [id for text in term.parents for id in resolved(text)]
    if (added := list(terms)[len(listed) :]) and not all(term.parents for term in listed):
        # A table that gives some roots a row would give one to all, so this is most likely a slip of the pen.
        cause = f"the parent {added[0]!r} has no row, and is taken as one more root"
        warnings.warn(str(source.error(cause + f" ({len(added):,} such)" * (len(added) > 1))), stacklevel=2)


def _key(text: str) -> str:
    """A column of numbers that has gaps is often exported as `1.0`."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(text))


def _from_levels(source: Source, rows: Rows, levels: list[int]) -> Taxonomy:
    """A name is one concept wherever it occurs. Empty cells that start a row repeat the row above."""
    terms: dict[str, Term] = {}
    above: list[str] = []
    for line, cells in rows:
        path = [_cell(cells, level) for level in levels]
        indent = next((at for at, name in enumerate(path) if name), None)
        if indent is None:
            continue
        if indent > len(above):
            raise source.error(f"{path[indent]!r} has no concept at the level before it", line)
        above, parent = above[:indent] + path[indent:], ""
        while not above[-1]:
            above.pop()
        for name in filter(None, above):
            term = terms.setdefault(folded(name), Term(name))
            if parent not in ("", term.id):
                term.parents.append(parent)
            parent = term.id
    return from_terms({term.id: term for term in terms.values()})
