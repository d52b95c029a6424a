"""Readers number the transitions that one event can trigger. Inserting one renumbers its rivals, but reorders none."""

from dataclasses import replace
from itertools import pairwise

from graphkin.diffing.change import Change
from graphkin.graph import Graph

PRIORITY = "priority"


def with_renumbering_folded(
    changes: list[Change], a: Graph, b: Graph, pairs: dict[str, str], edge_pairs: dict[int, int]
) -> list[Change]:
    """The changes to edges, where priorities that only follow from another change have become part of that one."""
    renumbered: dict[str, list[Change]] = {}
    causes: dict[str | None, int] = {}
    for at, change in enumerate(changes):
        source = b.edges[change.b].source if isinstance(change.b, int) else None
        if source is not None and change.attribute == PRIORITY:
            renumbered.setdefault(source, []).append(change)
        elif change.attribute in (None, "label", "source", "after", "guard"):
            causes.setdefault(source, at)
            if isinstance(change.a, int):
                causes.setdefault(pairs.get(a.edges[change.a].source), at)
    if not renumbered.keys() & causes.keys():
        return changes
    ranks: dict[str, list[tuple[object, object]]] = {}
    for first, second in edge_pairs.items():
        old, new = a.edges[first], b.edges[second]
        ranks.setdefault(new.source, []).append((old.attributes.get(PRIORITY), new.attributes.get(PRIORITY)))
    folded: set[int] = set()
    changes = changes.copy()
    for source, found in renumbered.items():
        if source in causes and _same_order(ranks[source]) and all(map(_is_ranking, found)):
            cause = changes[causes[source]]
            priorities = tuple((change.a, change.new) for change in found if isinstance(change.a, int))
            changes[causes[source]] = replace(cause, priorities=cause.priorities + priorities)
            folded.update(map(id, found))
    return [change for change in changes if id(change) not in folded]


def _is_ranking(change: Change) -> bool:
    """Whether the values are what a reader would count, and not a user's own."""
    sides = {"old": change.old, "new": change.new}
    return all(side == change.missing or (type(rank) is int and rank > 0) for side, rank in sides.items())


def _same_order(ranks: list[tuple[object, object]]) -> bool:
    both = sorted((old, new) for old, new in ranks if isinstance(old, int) and isinstance(new, int))
    return all(first[1] <= second[1] for first, second in pairwise(both))
