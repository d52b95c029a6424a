"""cbrkit's graphs as JSON or YAML: one graph, or a case base of them."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from msgspec import Struct

from graphkin.errors import InvalidGraphError
from graphkin.formats.node_link import Data, assemble
from graphkin.formats.source import Source
from graphkin.graph import Graph
from graphkin.graph.document import Scalar, as_text, json_value, validated


class _Edge(Struct, forbid_unknown_fields=True):
    source: Scalar
    target: Scalar
    value: Any = None


class _Graph(Struct):
    nodes: dict[str, Any]
    edges: dict[str, _Edge]
    value: Any = None


def read(source: Source) -> Iterator[Graph]:
    document = source.document
    if isinstance(document, list):
        cases = [("", f"$[{index}]", case) for index, case in enumerate(document)]
    elif isinstance(document, dict) and "nodes" not in document:
        cases = [(name, f"$.{name}", case) for name, case in document.items()]
    else:
        cases = [("", "$", document)]
    for name, place, case in cases:
        graph = validated(case, _Graph, place)
        edges = [(as_text(edge.source), as_text(edge.target), json_value(edge.value)) for edge in graph.edges.values()]
        if unknown := {end for edge in edges for end in edge[:2]} - graph.nodes.keys():
            raise InvalidGraphError(f"at {place}.edges: unknown node {min(unknown)!r}")
        yield from_values(json_value(graph.nodes).items(), edges, json_value(graph.value), name)


def from_values(
    nodes: Iterable[tuple[Hashable, Any]], edges: Iterable[tuple[Hashable, Hashable, Any]], value: Any, name: str = ""
) -> Graph:
    """A graph whose parts each have one JSON value: an object is its data, and text or a number is its label."""
    data = value if isinstance(value, dict) else {} if value is None else {"value": value}
    return assemble(
        [(key, _data(value)) for key, value in nodes],
        [(source, target, _data(value)) for source, target, value in edges],
        {"name": name} | data,
        directed=True,
    )


def _data(value: Any) -> Data:
    if isinstance(value, dict):
        return value
    return {} if value is None else {"value" if isinstance(value, list) else "label": value}
