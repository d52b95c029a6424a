"""The native format as plain dicts and lists, to and from a Graph."""

from collections.abc import Mapping
from math import isfinite
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.graph.elements import Edge, Node
from graphkin.graph.limits import MAX_DEPTH, check_size
from graphkin.graph.model import Graph

T = TypeVar("T")
Scalar = str | int | float | bool
"""YAML reads `id: 1` and `label: true` as other types than text; they are meant as text."""


class EdgeEntry(Struct, forbid_unknown_fields=True):
    source: Scalar
    target: Scalar
    label: Scalar | None = None
    kind: str | None = None
    attributes: dict[Any, Any] | None = None
    weight: float = 1.0


class Level(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a graph and a composite both have."""

    attributes: dict[Any, Any] | None = None
    initial: Scalar | list[Scalar] | None = None
    nodes: "list[NodeEntry] | None" = None
    edges: list[EdgeEntry] | None = None


class NodeEntry(Level):
    id: Scalar
    label: Scalar | None = None
    kind: str | None = None
    weight: float = 1.0
    uses: Scalar | None = None
    ordered: bool = False


class GraphEntry(Level):
    name: Scalar | None = None
    ranges: dict[str, tuple[float, float]] | None = None
    directed: bool = True


class Use(NamedTuple):
    """A node's reference to another machine."""

    machine: str
    attributes: dict[str, Any] | None
    """The node's own, or None if it takes that machine's."""


class Draft(NamedTuple):
    """A machine whose references to other machines are still leaves."""

    graph: Graph
    uses: dict[str, Use]
    """By the id of the node that refers."""
    inner_ends: dict[int, tuple[str, str]]
    """For each edge (by index) that names a node inside a used machine, the path ids of its ends."""


def parse_document(document: Any, *, name: str = "", place: str = "$") -> Draft:
    """Check one machine in the native format. `place` is where it stands in its file, for messages."""
    entry = validated(document, GraphEntry, place)
    parser = _Parser()
    parser.add_level(entry, None, place, 1)
    edges = parser.edges()
    check_size(len(parser.nodes), len(edges))
    for key, (low, high) in (entry.ranges or {}).items():
        if not (isfinite(low) and isfinite(high) and low < high):
            raise _invalid(f"{place}.ranges", f"the range of {key!r} must be [low, high] with low < high")
    graph = Graph(
        tuple(parser.nodes.values()),
        tuple(edges),
        name if entry.name is None else as_text(entry.name),
        _attributes(entry.attributes, place),
        entry.ranges or {},
        entry.directed,
    )
    return Draft(graph, parser.uses, parser.inner_ends)


def to_document(graph: Graph) -> dict[str, Any]:
    """Nodes nested under `nodes`, all edges in the top `edges`, and defaults other than `label` left out."""
    document: dict[str, Any] = {"name": graph.name}
    if graph.attributes:
        document["attributes"] = json_value(graph.attributes)
    if graph.ranges:
        document["ranges"] = {key: list(bounds) for key, bounds in graph.ranges.items()}
    document["directed"] = graph.directed
    entries: dict[str | None, dict[str, Any]] = {None: document}
    for node in graph.nodes:
        entries[node.id] = _describe(node, {"id": node.id})
        if node.ordered:
            entries[node.id]["ordered"] = True
    for parent, children in graph.children.items():
        if initial := [child.id for child in children if child.initial]:
            entries[parent]["initial"] = initial if len(initial) > 1 else initial[0]
        entries[parent]["nodes"] = [entries[child.id] for child in children]
    document["edges"] = [_describe(edge, {"source": edge.source, "target": edge.target}) for edge in graph.edges]
    return document


def validated(value: Any, schema: type[T], place: str = "$") -> T:
    """Part of a document as an instance of a msgspec type."""
    try:
        return msgspec.convert(value, schema)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `$")
        raise _invalid(place + inner.rstrip("`"), cause.replace("Object contains u", "u")) from None
    except RecursionError:
        raise _invalid(place, f"the content is nested deeper than the limit of {MAX_DEPTH} levels") from None


def as_text(value: Scalar | None) -> str:
    """A scalar as it was most likely written."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def json_value(value: Any, depth: int = 0) -> Any:
    """A copy of an attribute value made of JSON's types alone, so that it survives being written and read again."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, str | int):  # a subclass, such as a member of an enum
        return "".join(value) if isinstance(value, str) else int(value)
    if isinstance(value, float):
        if not isfinite(value):
            raise InvalidGraphError(f"an attribute is {value}; numbers must be finite")
        return float(value)
    if depth > MAX_DEPTH:
        raise InvalidGraphError(f"an attribute is nested deeper than the limit of {MAX_DEPTH} levels")
    if isinstance(value, Mapping):
        return {as_text(key): json_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays
        return json_value(value.tolist(), depth + 1)
    raise InvalidGraphError(f"an attribute is a {type(value).__name__}; use text, numbers, booleans, lists or dicts")


def _describe(element: Node | Edge, entry: dict[str, Any]) -> dict[str, Any]:
    entry["label"] = element.label
    if element.kind:
        entry["kind"] = element.kind
    if element.attributes:
        entry["attributes"] = json_value(element.attributes)
    if element.weight != 1.0:
        entry["weight"] = element.weight
    return entry


def _invalid(place: str, cause: str) -> InvalidGraphError:
    return InvalidGraphError(f"at {place}: {cause[0].lower()}{cause[1:]}")


def _attributes(given: dict[Any, Any] | None, place: str) -> dict[str, Any]:
    try:
        return json_value(given) if given else {}
    except InvalidGraphError as error:
        raise _invalid(f"{place}.attributes", str(error)) from None


def _weight(entry: NodeEntry | EdgeEntry, place: str) -> float:
    if not 0.0 <= entry.weight <= 1.0:
        raise _invalid(f"{place}.weight", f"the weight {entry.weight} is outside [0, 1]")
    return entry.weight


class _Parser:
    """Collects the nodes of every level first, because an edge may name a node that is listed later."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.uses: dict[str, Use] = {}
        self.inner_ends: dict[int, tuple[str, str]] = {}
        self._edge_lists: list[tuple[list[EdgeEntry], str]] = []

    def add_level(self, level: Level, parent: str | None, place: str, depth: int) -> None:
        if level.edges:
            self._edge_lists.append((level.edges, place))
        if level.nodes:
            check_size(len(self.nodes) + len(level.nodes), depth=depth)
        for index, entry in enumerate(level.nodes or ()):
            inner = f"{place}.nodes[{index}]"
            node_id = self._add_node(entry, parent, inner)
            if entry.nodes or entry.edges or entry.initial is not None:
                self.add_level(entry, node_id, inner, depth + 1)
        if level.initial is not None:
            for name in level.initial if isinstance(level.initial, list) else [level.initial]:
                child = self.nodes.get(as_text(name))
                if child is None or child.parent != parent:
                    owner = "a top-level node" if parent is None else f"a child of {parent!r}"
                    raise _invalid(f"{place}.initial", f"the initial node {name!r} is not {owner}")
                self.nodes[child.id] = replace(child, initial=True)

    def _add_node(self, entry: NodeEntry, parent: str | None, place: str) -> str:
        node_id = label = as_text(entry.id)
        if node_id in self.nodes:
            raise _invalid(place, f"duplicate id {node_id!r}; ids must be unique in the whole graph")
        attributes = _attributes(entry.attributes, place)
        if entry.uses is not None:
            if entry.nodes:
                raise _invalid(place, f"node {node_id!r} has both `uses` and `nodes`; keep one")
            label = as_text(entry.uses)
            self.uses[node_id] = Use(label, None if entry.attributes is None else dict(attributes))
            if entry.label is not None and as_text(entry.label) != label:
                attributes["uses"] = label  # while it stays a leaf, nothing else says which machine it stands for
        if entry.label is not None:
            label = as_text(entry.label)
        self.nodes[node_id] = Node(
            node_id, label, entry.kind or "", attributes, _weight(entry, place), parent, entry.ordered
        )
        return node_id

    def edges(self) -> list[Edge]:
        edges: list[Edge] = []
        for entries, owner in self._edge_lists:
            for index, entry in enumerate(entries):
                place = f"{owner}.edges[{index}]"
                source, target = as_text(entry.source), as_text(entry.target)
                if source not in self.nodes or target not in self.nodes:
                    self.inner_ends[len(edges)] = (source, target)
                    source, target = self._holder(source, "source", place), self._holder(target, "target", place)
                attributes = _attributes(entry.attributes, place)
                edges.append(
                    Edge(source, target, as_text(entry.label), entry.kind or "", attributes, _weight(entry, place))
                )
        return edges

    def _holder(self, end: str, role: str, place: str) -> str:
        """The node itself or, for a path id such as `return/Wait`, the node whose `uses` will bring it in."""
        if end in self.nodes:
            return end
        steps = end.split("/", MAX_DEPTH)
        for count in range(1, len(steps)):
            if (holder := "/".join(steps[:count])) in self.uses:
                return holder
        known = ", ".join(map(repr, list(self.nodes)[:8])) + (", ..." if len(self.nodes) > 8 else "")
        raise _invalid(place, f"unknown {role} {end!r}; the ids are {known or 'none'}")
