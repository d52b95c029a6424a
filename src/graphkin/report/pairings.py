"""Pairs, clusters, repeated parts and matrices of a library, as lines for a terminal, JSON values and CSV rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from graphkin.library import Clusters, Library, Matrix, Pair, Pairs, Parts, Place
from graphkin.report.hits import score_cells, undecided_lines
from graphkin.report.phrases import entry_place, node_path, short_path, size_phrase
from graphkin.report.text import Paint, counted, printable, table


def distinct_names(library: Library) -> list[str]:
    """What to call each graph: its file if it is alone there, else its name, and both if the name is repeated."""
    names, paths = Counter(library.names), Counter(library.paths)

    def called(name: str, path: str | None) -> str:
        if path and paths[path] == 1:
            return short_path(path)
        return f"{short_path(path)}#{name}" if path and names[name] > 1 else name

    return list(map(called, library.names, library.paths))


def _documents(pairs: Sequence[Pair]) -> list[dict[str, Any]]:
    return [pair.to_dict() for pair in pairs]


def _rows(pairs: Sequence[Pair], names: Sequence[str]) -> list[str]:
    return table([*score_cells(pair), names[pair.a.index], names[pair.b.index]] for pair in pairs)


def pairs_document(pairs: Pairs) -> dict[str, Any]:
    """`pairs` and `undecided`."""
    return {"pairs": _documents(pairs), "undecided": _documents(pairs.undecided)}


def pairs_lines(pairs: Pairs, names: Sequence[str], paint: Paint) -> Iterator[str]:
    """A row for each pair."""
    if pairs:
        yield from ("", *_rows(pairs, names))
    yield from undecided_lines(_rows(pairs.undecided, names), paint)


def pair_rows(pairs: Pairs) -> Iterator[list[object]]:
    """A heading, then a row for each pair, the undecided ones last."""
    yield ["a", "b", "a_path", "b_path", "similarity", "upper_bound", "proven", "distance", "undecided"]
    for group in (pairs, pairs.undecided):
        for pair in group:
            score = [pair.similarity, pair.upper_bound, pair.proven, pair.distance]
            yield [pair.a.name, pair.b.name, pair.a.path, pair.b.path, *score, group is not pairs]


def clusters_document(clusters: Clusters) -> dict[str, Any]:
    """`clusters`, each with its `typical` member and all its `members`, and the `undecided` pairs."""
    documents = [
        {"typical": typical.to_dict(), "members": [member.to_dict() for member in members]}
        for members, typical in clusters
    ]
    return {"clusters": documents, "undecided": _documents(clusters.undecided)}


def clusters_lines(clusters: Clusters, names: Sequence[str], paint: Paint) -> Iterator[str]:
    """Each cluster's members, the most typical first."""
    for number, (members, typical) in enumerate(clusters, 1):
        yield from ("", paint(f"cluster {number}: {counted(len(members), 'graph')}", "bold"))
        yield printable(f"  {names[typical.index]} (most typical)")
        yield from (printable(f"  {names[member.index]}") for member in members if member.index != typical.index)
    yield from undecided_lines(_rows(clusters.undecided, names), paint)


def parts_document(parts: Parts) -> dict[str, Any]:
    """`parts`, each with its `graph` in the native format and its `places`, and the `undecided` pairs."""
    documents = [
        {"graph": graph.to_dict(), "places": [entry.to_dict() | {"node": node} for entry, node in places]}
        for graph, places in parts
    ]
    return {"parts": documents, "undecided": _documents(parts.undecided)}


def place_phrase(place: Place) -> str:
    """Where in its graph a part occurs."""
    return "the whole graph" if place.node is None else node_path(place.entry.graph, place.node)


def parts_lines(parts: Parts, names: Sequence[str], paint: Paint) -> Iterator[str]:
    """Each part and the places where it occurs."""
    for graph, places in parts:
        yield from ("", f"{paint(printable(graph.name), 'bold')} ({size_phrase(graph)}) in {len(places):,} places")
        yield from table(("", names[place.entry.index], place_phrase(place)) for place in places)
    rows = [
        [*score_cells(pair), pair.a.name, entry_place(pair.a), pair.b.name, entry_place(pair.b)]
        for pair in parts.undecided
    ]
    yield from undecided_lines(table(rows), paint)


def matrix_rows(names: Sequence[str], cells: Any) -> Iterator[list[object]]:
    """The cells, with the names above and to the left of them."""
    yield ["", *names]
    yield from ([name, *row.tolist()] for name, row in zip(names, cells, strict=True))


def matrix_document(matrix: Matrix) -> dict[str, Any]:
    """The `graphs` in the order of the rows, and the cells that are `unproven` as [row, column]."""
    rows, columns = (~matrix.proven).nonzero()
    unproven = list(zip(rows.tolist(), columns.tolist(), strict=True))
    return {"graphs": [entry.to_dict() for entry in matrix.entries], "unproven": unproven}
