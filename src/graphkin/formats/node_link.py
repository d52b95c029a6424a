"""The node-link JSON of networkx and D3, and the model behind it, which networkx's own graphs are read through."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.formats.properties import PropertyGraph
from graphkin.formats.source import Source
from graphkin.formats.values import as_list, copied, expect, inside
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.document import validated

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
        try:
            yield _parse(expect(document, dict, "$"))
        except InvalidGraphError as error:
            raise inside(f"[{index}]" if isinstance(source.document, list) else "", error) from None


def _parse(document: Data) -> Graph:
    listed = _entries(document, "nodes")
    nodes = [(_key(data.pop("id", index), "nodes", index, "id"), data) for index, data in enumerate(listed)]
    edges, field = [], "links" if "links" in document else "edges"
    keyed = document.get("multigraph", True)
    for index, data in enumerate(_entries(document, field)):
        if keyed:
            data.pop("key", None)
        source, target = data.pop("source", None), data.pop("target", None)
        edges.append((_key(source, field, index, "source"), _key(target, field, index, "target"), data))
    if _count_positions(edges, {key for key, _ in nodes}):
        edges = [(nodes[source][0], nodes[target][0], data) for source, target, data in edges]
    graph = document.get("graph") or {}
    if isinstance(graph, list):  # networkx 1 wrote pairs
        graph = dict(validated(graph, list[tuple[str, Any]], "$.graph"))
    directed = expect(document.get("directed", False), bool, "$.directed")
    return assemble(nodes, edges, copied(expect(graph, dict, "$.graph")), directed)


def _entries(document: Data, field: str) -> list[Data]:
    return [copied(entry) for entry in validated(document.get(field), list[dict], f"$.{field}")]


def _key(value: Any, field: str, index: int, role: str) -> Any:
    if type(value) is list:
        return tuple(_key(item, field, index, role) for item in value)
    if value is None or type(value) is dict:
        raise InvalidGraphError(f"at $.{field}[{index}].{role}: expected the id of a node")
    return value


def _count_positions(edges: list[tuple[Any, Any, Data]], keys: set[Hashable]) -> bool:
    """Whether the ends of the edges are positions in the list of nodes, as in D3 and networkx 1, and not ids."""
    if not all(type(end) is int and 0 <= end < len(keys) for edge in edges for end in edge[:2]):
        return False
    return not all(source in keys and target in keys for source, target, _ in edges)


def assemble(
    nodes: list[tuple[Hashable, Data]], edges: Iterable[tuple[Hashable, Hashable, Data]], data: Data, directed: bool
) -> Graph:
    """A graph from nodes with any keys. An end that is not listed is a node without data, as in networkx."""
    builder = PropertyGraph(directed)
    ids: dict[Hashable, str] = {key: key for key, _ in nodes if type(key) is str}
    taken = set(ids)

    def new_id(key: Hashable) -> str:
        id = str(key)
        while id in taken:  # 1 and "1" are two nodes
            id += "'"
        taken.add(id)
        return ids.setdefault(key, id)

    for key in [key for key, _ in nodes if key not in ids]:
        new_id(key)
    for key, fields in nodes:
        parent = fields.get("parent")
        nested = type(parent) in (str, int) and parent != key and parent in ids
        builder.node(ids[key], fields, ids[fields.pop("parent")] if nested else None)
    for source, target, fields in edges:
        for end in (source, target):
            if end not in ids:
                builder.node(new_id(end), {})
        builder.edge(ids[source], ids[target], fields)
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
