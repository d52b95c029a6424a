"""Making a list of changes to a graph."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace as replace_fields
from typing import Any, TypeVar

from msgspec.structs import replace

from graphkin.diffing.change import TREE, Change
from graphkin.diffing.gains import literal_content
from graphkin.diffing.priorities import PRIORITY
from graphkin.graph import Edge, Graph, Node

Element = TypeVar("Element", Node, Edge)


def patch(graph: Graph, changes: Iterable[Change], ids: dict[str, str]) -> Graph:
    """The graph after the changes. `ids` gives the id that each surviving node has in the changes' second graph."""
    changes = list(changes)
    gone = {
        node.id for change in changes if (change.change, change.what) == ("removed", "node") for node in change.nodes
    }
    nodes = {
        ids[node.id]: replace(node, id=ids[node.id], parent=None if node.parent is None else ids.get(node.parent))
        for node in graph.nodes
        if node.id not in gone
    }
    edges = {
        index: replace(edge, source=ids.get(edge.source, ""), target=ids.get(edge.target, ""))
        for index, edge in enumerate(graph.edges)
    }
    lost = {index for index, edge in enumerate(graph.edges) if edge.source in gone or edge.target in gone}
    added: list[Edge] = []
    positions: dict[str, int] = {}
    for change in changes:
        if change.change == "added":
            added += change.edges
        if change.what == "node" or (change.builtin and change.attribute == "initial"):
            _change_nodes(change, nodes, positions)
        elif change.what == "graph":
            graph = _modified_graph(graph, change)
        elif isinstance(change.a, int) and change.change == "removed":
            del edges[change.a]
        elif isinstance(change.a, int):
            edges[change.a] = _modified_edge(edges[change.a], change)
            lost.discard(change.a)
        for index, priority in change.priorities:
            attributes = _with_attribute(edges[index].attributes, PRIORITY, priority, priority is None)
            edges[index] = replace(edges[index], attributes=attributes)
    kept = [edge for index, edge in edges.items() if index not in lost] + added
    for change in changes:
        if change.builtin and change.attribute == "directed" and change.new:
            kept = _pointed(kept, change.edges)
    return replace_fields(graph, nodes=_listed(nodes, positions), edges=tuple(kept), path=None)


def _pointed(edges: list[Edge], models: Iterable[Edge]) -> list[Edge]:
    """Edges that had no direction, each turned the way that one of the models points."""
    wanted = Counter((edge.source, edge.target, literal_content(edge)) for edge in models)
    pointed = []
    for edge in edges:
        key = edge.source, edge.target, literal_content(edge)
        wanted[key] -= 1
        pointed.append(edge if wanted[key] >= 0 else replace(edge, source=edge.target, target=edge.source))
    return pointed


def _change_nodes(change: Change, nodes: dict[str, Node], positions: dict[str, int]) -> None:
    node_id = str(change.b)
    if change.position is not None:
        positions[node_id] = change.position
    if change.change == "added":
        for node in change.nodes:
            nodes[node.id] = node
    elif change.change == "moved":
        nodes[node_id] = _moved(nodes[node_id], change)
    elif change.change == "renamed":
        nodes[node_id] = replace(
            nodes[node_id], label=change.new, kind=change.new if change.attribute else nodes[node_id].kind
        )
    elif change.builtin and change.attribute == "initial":
        for node in change.nodes:
            if node.id in nodes:
                nodes[node.id] = replace(nodes[node.id], initial=node.initial)
    elif change.change == "modified":
        nodes[node_id] = _modified(nodes[node_id], change)
        positions.update((child.id, position) for position, child in enumerate(change.nodes))


def _moved(node: Node, change: Change) -> Node:
    model, attributes = change.nodes[0], node.attributes
    if change.attribute == TREE:
        attributes = _with_attribute(attributes, TREE, model.attributes.get(TREE), TREE not in model.attributes)
    return replace(node, parent=model.parent, initial=model.initial, attributes=attributes)


def _modified(element: Element, change: Change) -> Element:
    if change.builtin:
        return replace(element, **{str(change.attribute): change.new})
    return replace(element, attributes=_modified_attributes(element.attributes, change))


def _modified_edge(edge: Edge, change: Change) -> Edge:
    if change.edges:
        return replace(edge, source=change.edges[0].source, target=change.edges[0].target)
    return _modified(edge, change)


def _modified_graph(graph: Graph, change: Change) -> Graph:
    if change.builtin:
        return replace_fields(graph, **{str(change.attribute): change.new})
    return replace_fields(graph, attributes=_modified_attributes(graph.attributes, change))


def _modified_attributes(attributes: dict[str, Any], change: Change) -> dict[str, Any]:
    return _with_attribute(attributes, str(change.attribute), change.new, change.missing == "new")


def _with_attribute(attributes: dict[str, Any], name: str, value: Any, absent: bool) -> dict[str, Any]:
    return {key: kept for key, kept in attributes.items() if key != name} if absent else attributes | {name: value}


def _listed(nodes: dict[str, Node], positions: dict[str, int]) -> tuple[Node, ...]:
    """Parents before children. Nodes with a position take it, and their siblings keep their order around them."""
    children: dict[str | None, list[Node]] = {}
    for node in nodes.values():
        if node.id not in positions:
            children.setdefault(node.parent, []).append(node)
    for node_id in sorted(positions, key=positions.__getitem__):
        children.setdefault(nodes[node_id].parent, []).insert(positions[node_id], nodes[node_id])
    listed, stack = [], children.get(None, [])[::-1]
    while stack:
        listed.append(stack.pop())
        stack += children.get(listed[-1].id, [])[::-1]
    return tuple(listed)
