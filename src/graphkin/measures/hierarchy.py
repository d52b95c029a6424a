"""The four hierarchy modes, each of which turns a graph into a view."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import chain, islice, pairwise
from typing import NamedTuple

from msgspec import msgpack, structs

from graphkin.graph import Edge, Graph, Node
from graphkin.measures.content import Content
from graphkin.measures.flattening import flatten, keeps_its_own_meaning
from graphkin.measures.view import CONTAINS, INITIAL, NEXT, View, assemble, contents_of, numbered

_BATCH = 512
"""How many nodes, or edges, the sub-machines that share their classes may have together."""


class Mode(NamedTuple):
    """All that decides a graph's view."""

    hierarchy: str
    depth: int | None = None
    separate: bool = False
    """Give each node and edge a class of its own, as a cost function may look at more than content."""
    link_weight: float = 1.0
    unnamed_weight: float = 1.0


def view_of(graph: Graph, mode: Mode) -> View:
    """The graph as a mode sees it. The view is kept with the graph."""
    view = graph.derived.get(mode)
    if view is None:
        view = graph.derived[mode] = new_view(graph, mode)
    return view


def new_view(graph: Graph, mode: Mode) -> View:
    """As `view_of`, without keeping the view."""
    if mode.hierarchy == "across":
        return _plain_view(graph, graph.nodes, with_links(graph, mode.link_weight), mode)
    if mode.hierarchy == "flat":
        graph = flatten(graph, mode.depth)
    edges = _edges_by_level(graph, mode.link_weight)
    if mode.hierarchy == "attribute":
        return _plain_view(graph, graph.children[None], edges[None], mode)
    return _nested_view(graph, edges, mode)


def _plain_view(graph: Graph, nodes: Sequence[Node], edges: Sequence[Edge], mode: Mode) -> View:
    return assemble(
        nodes,
        edges,
        *numbered(contents_of(nodes, graph.ranges, mode.unnamed_weight), nodes if mode.separate else None),
        *numbered(contents_of(edges, graph.ranges, mode.unnamed_weight), edges if mode.separate else None),
    )


def with_links(graph: Graph, weight: float = 1.0) -> Sequence[Edge]:
    """Every edge, and a link for each containment, each next sibling and each initial mark."""
    linked = [node for node in graph.nodes if node.parent is not None or node.initial]
    if not linked:
        return graph.edges
    return [
        *graph.edges,
        *[Edge(node.parent, node.id, "", CONTAINS, weight=weight) for node in linked if node.parent is not None],
        *[Edge(node.id, node.id, "", INITIAL, weight=weight) for node in linked if node.initial],
        *_sibling_links(graph, weight),
    ]


def _sibling_links(graph: Graph, weight: float) -> list[Edge]:
    return [
        Edge(first.id, second.id, "", NEXT, weight=weight)
        for node in graph.nodes
        if node.ordered
        for first, second in pairwise(graph.children.get(node.id, ()))
    ]


def _edges_by_level(graph: Graph, link_weight: float) -> dict[str | None, list[Edge]]:
    """The edges among the children of each composite, and under None those among the top-level nodes.

    An edge between levels is lifted until its ends are siblings. One between a composite and its own descendant
    joins no siblings, and is hidden.
    """
    depth: dict[str | None, int] = {None: 0}
    for node in graph.nodes:
        depth[node.id] = depth[node.parent] + 1
    levels: dict[str | None, list[Edge]] = {composite: [] for composite in graph.children}
    for edge in chain(graph.edges, _sibling_links(graph, link_weight)):
        source, target = graph.by_id[edge.source], graph.by_id[edge.target]
        if source.parent == target.parent:
            levels[source.parent].append(edge)
            continue
        while source.parent != target.parent:
            if depth[source.id] >= depth[target.id]:
                source = graph.by_id[source.parent or ""]
            else:
                target = graph.by_id[target.parent or ""]
        if source is not target:
            levels[source.parent].append(structs.replace(edge, source=source.id, target=target.id))
    return levels


class _Machine(NamedTuple):
    """The children of one composite, the edges among them, and their contents."""

    nodes: list[Node]
    edges: list[Edge]
    node_contents: list[Content]
    edge_contents: list[Content]


def _nested_view(graph: Graph, edges: dict[str | None, list[Edge]], mode: Mode) -> View:
    """The top level, where a composite's class holds a hash of its sub-machine. Built from the deepest tier up."""
    composites: list[list[str | None]] = [[None]]
    while composites[-1]:
        inside = (child.id for composite in composites[-1] for child in graph.children[composite])
        composites.append([child for child in inside if child in graph.children])
    hashes: dict[str | None, str] = {}
    tiers = []
    for tier in reversed(composites[1:-1]):
        machines = {}
        for composite in tier:
            machine = _in_order_of_content(_machine(graph, graph.children[composite], edges[composite], hashes, mode))
            hashes[composite] = f"/{composite}" if mode.separate else _hash(machine)
            machines[hashes[composite]] = machine
        views = [view for batch in _batches(machines.values()) for view in _views(batch, mode.separate)]
        tiers.append(dict(zip(machines, views, strict=True)))
    [view] = _views([_machine(graph, graph.children[None], edges[None], hashes, mode)], mode.separate)
    view.tiers = tiers[::-1]
    return view


def _machine(graph: Graph, nodes: list[Node], edges: list[Edge], hashes: dict[str | None, str], mode: Mode) -> _Machine:
    contents = contents_of(nodes, graph.ranges, mode.unnamed_weight)
    for at, node in enumerate(nodes):
        if node.id in hashes:
            contents[at] = structs.replace(
                contents[at], inside=hashes[node.id], own_meaning=keeps_its_own_meaning(node)
            )
    return _Machine(nodes, edges, contents, contents_of(edges, graph.ranges, mode.unnamed_weight))


def _in_order_of_content(machine: _Machine) -> _Machine:
    """Sorted nodes give equal sub-machines the same hash, however they are listed, unless they have equal nodes."""
    order = sorted(range(len(machine.nodes)), key=machine.node_contents.__getitem__)
    return machine._replace(
        nodes=[machine.nodes[at] for at in order], node_contents=[machine.node_contents[at] for at in order]
    )


def _hash(machine: _Machine) -> str:
    position = {node.id: at for at, node in enumerate(machine.nodes)}
    ends = [(position[edge.source], position[edge.target]) for edge in machine.edges]
    edges = sorted(zip(ends, machine.edge_contents, strict=True))
    try:
        encoded = msgpack.encode((machine.node_contents, edges))
    except UnicodeEncodeError:  # half of a surrogate pair
        encoded = ascii((machine.node_contents, edges)).encode()
    return blake2b(encoded, digest_size=16).hexdigest()


def _batches(machines: Iterable[_Machine]) -> Iterator[list[_Machine]]:
    """Runs of machines whose shared tables stay small."""
    batch: list[_Machine] = []
    size = 0
    for machine in machines:
        own_size = max(len(machine.nodes), len(machine.edges))
        if batch and size + own_size > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(machine)
        size += own_size
    yield batch


def _views(machines: list[_Machine], separate: bool) -> list[View]:
    """Views that share their classes, so that one pair of tables serves them all."""
    nodes, edges, node_contents, edge_contents = (list(chain(*column)) for column in zip(*machines, strict=True))
    node_numbers, node_classes = numbered(node_contents, nodes if separate else None)
    edge_numbers, edge_classes = numbered(edge_contents, edges if separate else None)
    next_nodes, next_edges = iter(node_numbers), iter(edge_numbers)
    return [
        assemble(
            machine.nodes,
            machine.edges,
            list(islice(next_nodes, len(machine.nodes))),
            node_classes,
            list(islice(next_edges, len(machine.edges))),
            edge_classes,
        )
        for machine in machines
    ]
