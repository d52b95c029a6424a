"""The node-link JSON of networkx and D3, and the model behind it, which networkx's own graphs are read through."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.formats.properties import PropertyGraph
from graphkin.formats.source import Source
from graphkin.formats.values import as_list, expect
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.document import json_value, validated

EXTRAS = "graphkin"
"""The key of what has no place among plain data: weights, ranges, and attributes with names such as `label`."""

Data = dict[str, Any]
Element = TypeVar("Element", Node, Edge)


class _Extras(Struct):
    attributes: Data = {}
    weight: float = 1.0
    ranges: dict[str, tuple[float, float]] = {}


def read(source: Source) -> Iterator[Graph]:
    for index, document in enumerate(as_list(source.document)):
        place = f"$[{index}]" if isinstance(source.document, list) else "$"
        yield _parse(expect(document, dict, place), place)


def _parse(document: Data, place: str) -> Graph:
    nodes = []
    for index, data in enumerate(_entries(document, "nodes", place)):
        nodes.append((_key(data.pop("id", index), f"{place}.nodes[{index}].id"), data))
    edges, field = [], "links" if "links" in document else "edges"
    for index, data in enumerate(_entries(document, field, place)):
        inner = f"{place}.{field}[{index}]"
        if document.get("multigraph", True):
            data.pop("key", None)
        edges.append(
            (_key(data.pop("source", None), f"{inner}.source"), _key(data.pop("target", None), f"{inner}.target"), data)
        )
    ends = {end for edge in edges for end in edge[:2]}
    by_position: dict[Hashable, Hashable] = {index: key for index, (key, _) in enumerate(nodes)}
    if ends <= by_position.keys() and not ends <= set(by_position.values()):  # D3 and networkx 1 count positions
        edges = [(by_position[source], by_position[target], data) for source, target, data in edges]
    data = validated(document.get("graph") or {}, dict[str, Any] | list[tuple[str, Any]], f"{place}.graph")  # type: ignore[arg-type]
    return assemble(
        nodes, edges, json_value(dict(data)), expect(document.get("directed", False), bool, f"{place}.directed")
    )


def _entries(document: Data, field: str, place: str) -> Iterator[Data]:
    for entry in expect(document.get(field), list, f"{place}.{field}"):
        yield json_value(expect(entry, dict, f"{place}.{field}"))


def _key(value: Any, place: str) -> Hashable:
    if value is None or isinstance(value, dict):
        raise InvalidGraphError(f"at {place}: expected the id of a node")
    return tuple(_key(item, place) for item in value) if isinstance(value, list) else value


def assemble(
    nodes: list[tuple[Hashable, Data]], edges: Iterable[tuple[Hashable, Hashable, Data]], data: Data, directed: bool
) -> Graph:
    """A graph from nodes with any keys. An end that is not listed is a node without data, as in networkx."""
    builder = PropertyGraph(directed)
    ids: dict[Hashable, str] = {}
    taken = {key for key, _ in nodes if isinstance(key, str)}

    def id_of(key: Hashable) -> str:
        if key not in ids:
            id = key if isinstance(key, str) else str(key)
            while not isinstance(key, str) and id in taken:  # 1 and "1" are two nodes
                id += "'"
            taken.add(id)
            ids[key] = id
        return ids[key]

    for key, _ in nodes:
        id_of(key)
    for key, fields in nodes:
        parent = fields.get("parent")
        nested = isinstance(parent, str | int) and parent != key and parent in ids
        builder.node(ids[key], fields, ids[fields.pop("parent")] if nested else None)
    for source, target, fields in edges:
        ends = id_of(source), id_of(target)
        for end in ends:
            if end not in builder.nodes:
                builder.node(end, {})
        builder.edge(*ends, fields)
    return _with_extras(builder.graph(data))


def _with_extras(graph: Graph) -> Graph:
    if EXTRAS not in graph.attributes:
        return graph
    extras = validated(graph.attributes.pop(EXTRAS), _Extras, EXTRAS)
    nodes, edges = tuple(map(_restored, graph.nodes)), tuple(map(_restored, graph.edges))
    return Graph(nodes, edges, graph.name, graph.attributes | extras.attributes, extras.ranges, graph.directed)


def _restored(element: Element) -> Element:
    if EXTRAS not in element.attributes:
        return element
    extras = validated(element.attributes.pop(EXTRAS), _Extras, EXTRAS)
    return replace(element, weight=extras.weight, attributes=element.attributes | extras.attributes)
