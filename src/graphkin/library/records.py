"""How a graph is written in a stored library. docs/library.md describes the encoding, which must not change."""

import json
import zlib
from typing import Any, NamedTuple

from graphkin.errors import InvalidGraphError, ReadError
from graphkin.graph import Edge, Graph, Node

# Each column with the value that it holds throughout if it is left out, in the order of the fields of Node and Edge.
_NODE_COLUMNS: dict[str, Any] = {
    "id": None,
    "label": "",
    "kind": "",
    "attributes": {},
    "weight": 1.0,
    "parent": None,
    "ordered": False,
    "initial": False,
}
_EDGE_COLUMNS: dict[str, Any] = {
    "source": None,
    "target": None,
    "label": "",
    "kind": "",
    "attributes": {},
    "weight": 1.0,
}
# The standard library's JSON keeps infinities, integers of any size and file names that are not UTF-8.
to_json = json.JSONEncoder(separators=(",", ":")).encode


class Head(NamedTuple):
    """What can be known of a stored graph without decoding its nodes and edges."""

    name: str
    path: str | None
    attributes: dict[str, Any]
    ranges: dict[str, Any]
    directed: bool


Record = tuple[str, bytes]


def encode(graph: Graph) -> Record:
    """A graph's head as JSON, and its nodes and edges as compressed JSON."""
    head = Head(graph.name, graph.path, graph.attributes, graph.ranges, graph.directed)
    body = {"nodes": _columns(graph.nodes, _NODE_COLUMNS), "edges": _columns(graph.edges, _EDGE_COLUMNS)}
    try:
        return to_json(head._asdict()), zlib.compress(to_json(body).encode())
    except (TypeError, ValueError) as error:
        raise InvalidGraphError(f"{graph.name or 'a graph'} cannot be stored: {error}") from None


def decode_head(record: Record) -> Head:
    """The head of a record."""
    try:
        return Head(**json.loads(record[0]))
    except (TypeError, ValueError) as error:
        raise ReadError(f"a stored graph is damaged ({error}); index its files into a new library") from None


def decode(record: Record) -> Graph:
    """The graph that `encode` was given."""
    head = decode_head(record)
    try:
        body = json.loads(zlib.decompress(record[1]))
        nodes, edges = _rows(Node, body["nodes"], _NODE_COLUMNS), _rows(Edge, body["edges"], _EDGE_COLUMNS)
        ranges = {name: (low, high) for name, (low, high) in head.ranges.items()}
        return Graph(nodes, edges, head.name, head.attributes, ranges, head.directed, head.path)
    except (KeyError, TypeError, ValueError, zlib.error) as error:
        raise ReadError(f"the stored graph {head.name!r} is damaged ({error}); index it into a new library") from None


def _columns(elements: tuple[Node, ...] | tuple[Edge, ...], defaults: dict[str, Any]) -> dict[str, list[Any]]:
    columns = {name: [getattr(element, name) for element in elements] for name in defaults}
    return {name: column for name, column in columns.items() if column.count(defaults[name]) < len(column)}


def _rows(kind: type, columns: dict[str, list[Any]], defaults: dict[str, Any]) -> tuple[Any, ...]:
    size = max(map(len, columns.values()), default=0)
    return tuple(map(kind, *(columns.get(name) or [default] * size for name, default in defaults.items())))
