"""How nodes, edges, scores and changes are put into words. The results still hold users' text as it is."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import ceil, floor
from typing import TYPE_CHECKING, Any

import msgspec

from graphkin.formats.paths import EXAMPLE, locate
from graphkin.report.text import counted, shortened

if TYPE_CHECKING:
    from graphkin.diffing import Change, Diff, FolderDiff
    from graphkin.graph import Edge, Graph, Node
    from graphkin.library import Entry, Hit, Pair
    from graphkin.measures import Match

SIGNS = {"added": "+", "removed": "−", "modified": "Δ", "renamed": "Aa", "moved": "→", "reordered": "↕"}

_CAPTION_PARTS = {"after": "after {}", "guard": "[{}]", "action": "/ {}"}
_LONGEST_DETAIL = 400


def value_text(value: Any) -> str:
    """An attribute's value: text as it is, anything else as JSON."""
    return value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=str).decode()


def attribute_phrases(attributes: Mapping[str, Any]) -> list[str]:
    """Each attribute as `name: value`."""
    return [f"{name}: {value_text(value)}" for name, value in attributes.items()]


def node_title(node: Node) -> str:
    """What a node is called: its label or, lacking one, its kind or its id."""
    return node.label or node.kind or node.id


def node_path(graph: Graph, node_id: str) -> str:
    """The titles of the composites around a node and its own, as `Outer/Inner/Node`."""
    return "/".join(map(node_title, reversed([graph.by_id[node_id], *graph.ancestors(node_id)])))


def edge_caption(edge: Edge) -> str:
    """An edge as a statechart captions it: `event [guard] / action`."""
    parts = [
        form.format(value_text(edge.attributes[name]))
        for name, form in _CAPTION_PARTS.items()
        if name in edge.attributes
    ]
    return " ".join(filter(None, [edge.label, *parts]))


def size_phrase(graph: Graph) -> str:
    """`12 nodes, 15 edges`; a tree has only nodes."""
    return counted(len(graph.nodes), "node") + (f", {counted(len(graph.edges), 'edge')}" if graph.edges else "")


def source_name(graph: Graph) -> str:
    """The file that a graph came from or, lacking one, its name."""
    return short_path(graph.path) if graph.path else graph.name or "unnamed graph"


def from_to(old: str, new: str) -> str:
    """Two paths, with the folders that they share written once, as git does: `charts/{old.scxml → new.scxml}`."""
    shared = old.rfind("/", 0, _common_start(old, new)) + 1
    if shared > 1 and old != new and old[shared:] and new[shared:]:
        return f"{old[:shared]}{{{old[shared:]} → {new[shared:]}}}"
    return f"{old} → {new}"


def entry_place(entry: Entry) -> str:
    """The file of a library's graph; empty for one that was added from Python."""
    return short_path(entry.path or "")


def short_path(path: str) -> str:
    """A path as a user would type it: one of the packaged examples goes by its `example:` name."""
    examples = locate(EXAMPLE) + os.sep
    return EXAMPLE + path.removeprefix(examples) if path.startswith(examples) else path


def score_phrase(similarity: float, upper_bound: float, proven: bool) -> str:
    """A proven score as one number, which is 1.000 only for a full match; any other as a range, rounded outwards."""
    if proven:
        return f"{similarity if similarity > 1 - 1e-9 else min(similarity, 0.999):.3f}"
    return f"{floor(similarity * 1000) / 1000:.3f} to {ceil(upper_bound * 1000) / 1000:.3f}"


def similarity_phrase(match: Match | Hit | Pair) -> str:
    """The similarity of a match, as `score_phrase` words it."""
    return score_phrase(match.similarity, match.upper_bound, match.proven)


def distance_phrase(match: Match | Hit | Pair) -> str:
    """The edit distance of a match. Unless it is proven, the true one may be less."""
    return f"{'' if match.proven else 'at most '}{round(match.distance or 0.0, 3):.12g}"


def match_phrase(match: Match | Hit | Pair) -> str:
    """The whole score, and whether it is proven."""
    distance = "" if match.distance is None else f", distance {distance_phrase(match)}"
    return f"similarity {similarity_phrase(match)}{distance} ({'proven' if match.proven else 'not proven'})"


def coverage_phrase(match: Match) -> str:
    """How much of the first graph is paired: `4 of 5 nodes, 3 of 6 edges`. Links of the hierarchy are not counted."""
    from graphkin.measures.view import LINKS

    details = match.details
    nodes = len({pair.a.id for pair in details.nodes})
    edges = len({id(pair.a) for pair in details.edges if pair.a.kind not in LINKS})
    all_edges = edges + sum(edge.kind not in LINKS for edge in details.edges_only_in_a)
    phrase = f"{nodes:,} of {counted(nodes + len(details.nodes_only_in_a), 'node')}"
    return f"{phrase}, {edges:,} of {counted(all_edges, 'edge')}" if all_edges else phrase


def differing_parts(old: str, new: str, context: int) -> tuple[str, str]:
    """Two texts with their common start and end cut to `context` characters, so that the difference is in view."""
    start = _common_start(old, new)
    end = _common_start(old[start:][::-1], new[start:][::-1])

    def cut(text: str) -> str:
        if end > context + 1:
            text = text[: len(text) - end + context] + "…"
        return "…" + text[start - context :] if start > context + 1 else text

    return cut(old), cut(new)


def _common_start(first: str, second: str) -> int:
    differences = (at for at, (x, y) in enumerate(zip(first, second, strict=False)) if x != y)
    return next(differences, min(len(first), len(second)))


def change_detail(change: Change) -> str:
    """The detail of a change, in which a long value is cut down to the part that differs."""
    if change.change == "modified" and not change.missing and len(change.detail) > _LONGEST_DETAIL / 2:
        old, new = differing_parts(value_text(change.old), value_text(change.new), 30)
        return replace(change, old=shortened(old, _LONGEST_DETAIL), new=shortened(new, _LONGEST_DETAIL)).detail
    return shortened(change.detail, _LONGEST_DETAIL)


def tally(changes: Iterable[Change]) -> str:
    """`3 changes: 2 added, 1 moved`, or `no changes`."""
    counts = Counter[str](change.change for change in changes)
    kinds = ", ".join(f"{counts[verb]:,} {verb}" for verb in SIGNS if counts[verb])
    return f"{counted(counts.total(), 'change')}: {kinds}" if counts else "no changes"


def diff_summary(diff: Diff | FolderDiff) -> str:
    """The tally of a diff, and a caution if the solver ran out of budget."""
    return tally(diff.changes) + ("" if diff.proven else " (not proven: a shorter list may exist)")
