"""Sub-machines and subtrees that occur more than once in a library."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec import structs

from graphkin.graph import Edge, Graph, Node
from graphkin.library.results import Clusters, Entry, Part, Parts, Place
from graphkin.measures.flattening import keeps_its_own_meaning
from graphkin.measures.hierarchy import Mode, new_view


class _Occurrence(NamedTuple):
    place: Place
    kind: int
    """Its position among the distinct parts."""
    around: int | None
    """The nearest occurrence that holds this one."""


def repeated_parts(
    graphs: Iterable[tuple[Entry, Graph]], min_nodes: int, cluster: Callable[[list[Graph]], Clusters], equal_only: bool
) -> Parts:
    """Cut every graph into its parts, and group those that are copies or that `cluster` puts together."""
    kinds, outlines, occurrences = _occurrences(graphs, min_nodes)
    shared = Counter(outlines)
    open_ = [kind for kind, outline in enumerate(outlines) if not equal_only or shared[outline] > 1]
    clusters = cluster([kinds[kind] for kind in open_])
    typical = {open_[member.index]: open_[found.typical.index] for found in clusters for member in found.members}
    groups: dict[int, list[int]] = defaultdict(list)
    for number, occurrence in enumerate(occurrences):
        groups[typical.get(occurrence.kind, occurrence.kind)].append(number)
    for group, numbers in groups.items():
        numbers.sort(key=lambda number: abs(len(kinds[occurrences[number].kind].nodes) - len(kinds[group].nodes)))
        numbers[:] = sorted(_disjoint(numbers, occurrences))
    kept = {number: group for group, numbers in groups.items() for number in numbers}
    parts = [
        Part(kinds[group], tuple(occurrences[number].place for number in numbers))
        for group, numbers in groups.items()
        if len(numbers) > 1 and not _follows_from_larger([occurrences[number] for number in numbers], kept)
    ]
    parts.sort(key=lambda part: -len(part.graph.nodes) * (len(part.places) - 1))
    return Parts(parts, clusters.undecided)


def _follows_from_larger(group: list[_Occurrence], group_of: dict[int, int]) -> bool:
    """Whether a part is repeated only because it lies, once each, in the repetitions of one larger part."""
    around = {occurrence.around for occurrence in group}
    outer_groups = {None if outer is None else group_of.get(outer) for outer in around}
    return len(around) == len(group) and len(outer_groups) == 1 and None not in outer_groups


def _disjoint(numbers: list[int], occurrences: list[_Occurrence]) -> set[int]:
    """Of occurrences that lie one inside the other, the first listed: being like its surroundings is no repetition."""
    kept: set[int] = set()
    holding: set[int] = set()
    for number in numbers:
        outer = [number]
        while (around := occurrences[outer[-1]].around) is not None:
            outer.append(around)
        if number not in holding and kept.isdisjoint(outer):
            kept.add(number)
            holding.update(outer)
    return kept


def _occurrences(
    graphs: Iterable[tuple[Entry, Graph]], min_nodes: int
) -> tuple[list[Graph], list[int], list[_Occurrence]]:
    """The distinct parts, a hash for each that equal parts share, and every place at which one occurs.

    Copies that are listed alike count as one part.
    """
    kinds: list[Graph] = []
    outlines: list[int] = []
    numbers: dict[tuple, int] = {}
    occurrences: list[_Occurrence] = []
    for entry, graph in graphs:
        inside: dict[str | None, int | None] = {}  # each composite's occurrence, or the nearest one around it
        for composite, part in _parts_of(graph):
            around = inside[composite] = None if composite is None else inside[graph.by_id[composite].parent]
            if part is not None and len(part.nodes) >= min_nodes:
                *arrays, node_contents, edge_contents = new_view(part, Mode("across")).signature()
                kind = numbers.setdefault((part.directed, *arrays, *node_contents, None, *edge_contents), len(kinds))
                if kind == len(kinds):
                    kinds.append(part)
                    outlines.append(hash((*arrays[:2], frozenset(node_contents), frozenset(edge_contents))))
                inside[composite] = len(occurrences)
                occurrences.append(_Occurrence(Place(entry, composite), kind, around))
    return kinds, outlines, occurrences


def _parts_of(graph: Graph) -> Iterator[tuple[str | None, Graph | None]]:
    """The whole graph and what each composite holds, outer ones first; None where that is just the next one in.

    A plain composite only names its sub-machine, and is left out. An ordered or parallel one is the root of its part.
    """
    nodes: dict[str | None, list[Node]] = {composite: [] for composite in graph.children}
    edges: dict[str | None, list[Edge]] = {composite: [] for composite in graph.children}
    holders: dict[str, list[str | None]] = {}
    for node in graph.nodes:
        holders[node.id] = [*(outer.id for outer in graph.ancestors(node.id)), None]
        if node.id in graph.children and keeps_its_own_meaning(node):
            holders[node.id].append(node.id)
        for holder in holders[node.id]:
            if holder == node.id:
                nodes[holder].append(structs.replace(node, parent=None, initial=False))
            else:
                is_top = node.parent == holder and (holder is None or holder not in holders[holder])
                nodes[holder].append(structs.replace(node, parent=None) if is_top else node)
    for edge in graph.edges:
        for holder in set(holders[edge.source]).intersection(holders[edge.target]):
            edges[holder].append(edge)
    for composite, children in graph.children.items():
        only = children[0].id if len(children) == 1 else ""
        if only in nodes and (len(nodes[only]), len(edges[only])) == (len(nodes[composite]), len(edges[composite])):
            yield composite, None
            continue
        name = graph.name if composite is None else graph.by_id[composite].label or composite
        contents = tuple(nodes[composite]), tuple(edges[composite])
        yield composite, Graph(*contents, name, {}, graph.ranges, graph.directed, graph.path)
