"""Pairs, clusters, repeated parts and matrices of a library, as lines for a terminal, JSON values and CSV."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from graphkin.report.hits import UNDECIDED, entry_document, score_cells
from graphkin.report.phrases import entry_place, node_path, node_title, size_phrase
from graphkin.report.text import Paint, counted, printable, table

if TYPE_CHECKING:
    from graphkin.library import Cluster, Library, Pair, Part


def distinct_names(library: Library) -> list[str]:
    """What to call each graph: its name, or its file where names repeat, or both where a file holds several."""
    names, paths = Counter(library.names), Counter(library.paths)
    return [
        name if names[name] == 1 or not path else path if paths[path] == 1 else f"{path}#{name}"
        for name, path in zip(library.names, library.paths, strict=True)
    ]


def pair_documents(pairs: Sequence[Pair]) -> list[dict[str, Any]]:
    """Each pair's two graphs and its match."""
    return [{"a": entry_document(pair.a), "b": entry_document(pair.b)} | pair.match.to_dict() for pair in pairs]


def pair_rows(pairs: Sequence[Pair], undecided: Sequence[Pair]) -> Iterator[list[object]]:
    """A heading, then a row for each pair."""
    yield ["a", "b", "a_path", "b_path", "similarity", "upper_bound", "proven", "distance", "undecided"]
    for group, is_undecided in ((pairs, False), (undecided, True)):
        for pair in group:
            score = [pair.similarity, pair.upper_bound, pair.proven, pair.distance]
            yield [pair.a.name, pair.b.name, pair.a.path, pair.b.path, *score, is_undecided]


def pair_lines(pairs: Sequence[Pair], names: Sequence[str]) -> list[str]:
    """A row for each pair."""
    return table([*score_cells(pair.match), names[pair.a.index], names[pair.b.index]] for pair in pairs)


def undecided_lines(pairs: Sequence[Pair], names: Sequence[str], paint: Paint) -> Iterator[str]:
    """The pairs that the budget left open, if there are any."""
    if pairs:
        yield from ("", f"{paint(f'{len(pairs):,} undecided', 'yellow')}: {UNDECIDED}")
        yield from pair_lines(pairs, names)


def cluster_documents(clusters: Sequence[Cluster]) -> list[dict[str, Any]]:
    """Each cluster's most typical member, and all of its members."""
    return [
        {"typical": entry_document(cluster.typical), "members": list(map(entry_document, cluster.members))}
        for cluster in clusters
    ]


def cluster_lines(clusters: Sequence[Cluster], paint: Paint) -> Iterator[str]:
    """Each cluster's members; a star marks the most typical."""
    for number, cluster in enumerate(clusters, 1):
        yield from ("", paint(f"cluster {number}: {counted(len(cluster.members), 'graph')}", "bold"))
        yield from table(
            (" *" * (member.index == cluster.typical.index), member.name, entry_place(member))
            for member in cluster.members
        )


def part_title(part: Part) -> str:
    """What the root of a repeated part is called where it first occurs."""
    first = part.places[0]
    return node_title(first.entry.graph.by_id[first.node])


def part_documents(parts: Sequence[Part]) -> list[dict[str, Any]]:
    """Each part in the native format, and where it occurs."""
    return [
        {
            "name": part_title(part),
            "graph": part.graph.to_dict(),
            "places": [entry_document(place.entry) | {"node": place.node} for place in part.places],
        }
        for part in parts
    ]


def part_lines(parts: Sequence[Part], names: Sequence[str], paint: Paint) -> Iterator[str]:
    """Each part and the places where it occurs."""
    for part in parts:
        yield ""
        yield f"{paint(printable(part_title(part)), 'bold')} ({size_phrase(part.graph)}) in {len(part.places):,} places"
        yield from table(
            ("", names[place.entry.index], node_path(place.entry.graph, place.node)) for place in part.places
        )
