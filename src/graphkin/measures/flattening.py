"""Flattening: dissolve composite states into their children."""

from dataclasses import replace
from typing import Any

from msgspec import structs

from graphkin.errors import GraphkinError
from graphkin.graph import Edge, Graph, Node
from graphkin.measures.options import Options

MAX_COPIED_EDGES = 1_000_000


def flatten(graph: Any, depth: int | None = None) -> Graph:
    """The graph with its composites dissolved, from the top down to `depth` levels (by default, all).

    An edge into a composite goes to its initial children, or to every child if none is marked. An edge out of it is
    copied to leave every child. Parallel and ordered composites stay, with all that they hold.

    >>> inner = {"id": "on", "initial": "dim", "nodes": [{"id": "dim"}, {"id": "bright"}]}
    >>> lamp = Graph.from_dict({"nodes": [{"id": "off"}, inner], "edges": [{"source": "on", "target": "off"}]})
    >>> [(edge.source, edge.target) for edge in flatten(lamp).edges]
    [('dim', 'off'), ('bright', 'off')]
    """
    Options(hierarchy="flat", depth=depth)  # refuses a depth that is not a count
    if not isinstance(graph, Graph):
        from graphkin.formats import as_graph

        graph = as_graph(graph)
    dissolved = _dissolved(graph, depth)
    if not dissolved:
        return graph
    exits, entries = _exits_and_entries(graph, dissolved)
    starts = {start for top in graph.children[None] if top.initial for start in entries.get(top.id, [top.id])}
    nodes = [
        structs.replace(node, parent=None, initial=node.id in starts) if node.parent in dissolved else node
        for node in graph.nodes
        if node.id not in dissolved
    ]
    return replace(graph, nodes=tuple(nodes), edges=tuple(_copied_edges(graph, exits, entries)))


def keeps_its_own_meaning(composite: Node) -> bool:
    """Whether a composite says more than "one of my children is active", so that its children cannot stand for it."""
    return composite.ordered or composite.kind == "parallel"


def _dissolved(graph: Graph, depth: int | None) -> dict[str, int]:
    """The level of each composite to remove, by id, outer ones first."""
    levels: dict[str, int] = {}
    for node in graph.nodes:
        if node.id in graph.children and not keeps_its_own_meaning(node):
            if node.parent is not None and node.parent not in levels:
                continue
            level = 1 if node.parent is None else levels[node.parent] + 1
            if depth is None or level <= depth:
                levels[node.id] = level
    return levels


def _exits_and_entries(graph: Graph, dissolved: dict[str, int]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """For each dissolved composite, the remaining nodes that its edges leave, and those that its edges enter."""
    exits: dict[str, list[str]] = {}
    entries: dict[str, list[str]] = {}
    for composite in reversed(dissolved):
        children = graph.children[composite]
        initial = [child for child in children if child.initial] or children
        exits[composite] = [end for child in children for end in exits.get(child.id, [child.id])]
        entries[composite] = [end for child in initial for end in entries.get(child.id, [child.id])]
    return exits, entries


def _copied_edges(graph: Graph, exits: dict[str, list[str]], entries: dict[str, list[str]]) -> list[Edge]:
    ends = [(exits.get(edge.source, [edge.source]), _targets(edge, entries)) for edge in graph.edges]
    count = sum(len(sources) * (len(targets) or 1) for sources, targets in ends)
    if count - len(graph.edges) > MAX_COPIED_EDGES:
        raise GraphkinError(
            f"{graph.path or graph.name or 'the graph'}: flattening would make {count:,} edges, past the limit of "
            f"{MAX_COPIED_EDGES:,} copies; give a smaller depth, or use the hierarchy 'across'"
        )
    return [
        structs.replace(edge, source=source, target=target)
        for edge, (sources, targets) in zip(graph.edges, ends, strict=True)
        for source in sources
        for target in targets or [source]
    ]


def _targets(edge: Edge, entries: dict[str, list[str]]) -> list[str]:
    """None for a transition without a target: it enters nothing, so each copy stays a self-loop."""
    if edge.kind == "internal" and edge.source == edge.target:
        return []
    return entries.get(edge.target, [edge.target])
