"""The results of a search, as lines for a terminal and as JSON values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from graphkin.report.phrases import (
    coverage_phrase,
    distance_phrase,
    entry_place,
    node_path,
    node_title,
    similarity_phrase,
    size_phrase,
)
from graphkin.report.text import Paint, counted, listed, printable, table

if TYPE_CHECKING:
    from graphkin.library import Hit, Hits, Pair
    from graphkin.measures import Match

_ALIKE = 0.3
"""Nodes less similar than this owe their pairing to their place in the graph."""
_LIST_COLUMNS = 100
_MOST_EXPLAINED = 200


def search_document(results: Sequence[Hits]) -> dict[str, Any]:
    """`query`, `hits` and `undecided`; for several queries, a list of those under `results`."""
    documents = [
        {
            "query": {"name": hits.query.name, "path": hits.query.path},
            "hits": [hit.to_dict() for hit in hits],
            "undecided": [hit.to_dict() for hit in hits.undecided],
        }
        for hits in results
    ]
    return documents[0] if len(documents) == 1 else {"results": documents}


def search_lines(results: Sequence[Hits], searched: int, paint: Paint) -> Iterator[str]:
    """For each query, its ranked hits with what matched in each, then its undecided candidates.

    Many hits for many queries get only a line each.
    """
    brief = len(results) > 1 and sum(map(len, results)) > _MOST_EXPLAINED
    for number, hits in enumerate(results):
        if number:
            yield ""
        name = paint(printable(hits.query.name), "bold")
        yield f"{name} ({size_phrase(hits.query)}): {counted(len(hits), 'hit')} in {counted(searched, 'graph')}"
        for hit, row in zip(hits, _rows(hits, ranked=True), strict=True):
            if brief:
                yield f"{row}  {counted(len(hit.pairs), 'pair')} of nodes"
                continue
            yield from ("", paint(row, "bold"))
            indent = " " * (len(str(len(hits))) + 3)
            yield from (indent + printable(line) for line in explanation(hit.match))
        yield from undecided_lines(_rows(hits.undecided, ranked=False), paint)


def undecided_lines(rows: list[str], paint: Paint) -> Iterator[str]:
    """The rows of the candidates that the budget left open, under a heading; nothing if there are none."""
    if rows:
        count = paint(f"{len(rows):,} undecided", "yellow")
        yield from ("", f"{count}: neither ruled in nor out; a larger --budget may settle them", *rows)


def score_cells(match: Hit | Pair) -> list[str]:
    """The similarity and, for the edit measure, the distance."""
    cells = [similarity_phrase(match) + ("" if match.proven else " (not proven)")]
    return cells if match.distance is None else [*cells, f"distance {distance_phrase(match)}"]


def _rows(hits: Sequence[Hit], *, ranked: bool) -> list[str]:
    rows = [[f"{rank}." * ranked, *score_cells(hit), hit.name, entry_place(hit)] for rank, hit in enumerate(hits, 1)]
    return table(rows, right=[0])


def explanation(match: Match) -> Iterator[str]:
    """How much of the query was matched and where, which nodes pair, and which of the query's do not."""
    details = match.details
    if not details.nodes and not details.nodes_only_in_a:
        return
    yield f"matched {coverage_phrase(match)}{_whereabouts(match)}"
    pairs = sorted(details.nodes, key=lambda pair: -pair.similarity)
    titles = [(node_title(pair.a), node_title(pair.b), pair.similarity >= _ALIKE) for pair in pairs]
    groups = {
        "same": [ours for ours, theirs, _ in titles if ours == theirs],
        "similar": [f"{ours} ~ {theirs}" for ours, theirs, alike in titles if ours != theirs and alike],
        "by shape": [f"{ours} ~ {theirs}" for ours, theirs, alike in titles if ours != theirs and not alike],
        "missing": [node_title(node) for node in details.nodes_only_in_a],
    }
    yield from (f"{name + ':':<9} {listed(items, _LIST_COLUMNS)}" for name, items in groups.items() if items)


def _whereabouts(match: Match) -> str:
    """The innermost composite of the hit that holds all that was matched, and how much else the hit has."""
    lineages = [[node.id for node in match.b.ancestors(pair.b.id)][::-1] for pair in match.details.nodes]
    shared = [level[0] for level in zip(*lineages, strict=False) if len(set(level)) == 1]
    extra = len(match.details.nodes_only_in_b)
    inside = f", inside {node_path(match.b, shared[-1])}" if shared else ""
    return inside + (f"; the hit has {counted(extra, 'other node')}" if extra else "")
