"""networkx graphs, both ways."""

from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats.node_link import EXTRAS, assemble
from graphkin.formats.objects.plain import plain
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.document import json_value

_RESERVED = frozenset(
    {"label", "name", "kind", "initial", "ordered", "parent", "id", "source", "target", "key", EXTRAS}
)


def from_networkx(graph: Any) -> Graph:
    """A Graph from a networkx Graph, DiGraph, MultiGraph or MultiDiGraph.

    The data keys `label` (or else `name`), `kind`, `initial`, `ordered` and `parent` (the node that holds this one)
    are taken as such. All others, `weight` too, are attributes.
    """
    nodes = [(key, plain(data, "node", key)) for key, data in graph.nodes(data=True)]
    edges = [(a, b, plain(data, "edge", (a, b))) for a, b, data in graph.edges(data=True)]
    return assemble(nodes, edges, plain(graph.graph, "the graph"), graph.is_directed())


def to_networkx(graph: Graph, *, multigraph: bool | None = None) -> Any:
    """A networkx graph that `from_networkx` turns back into an equal Graph.

    It is a MultiDiGraph or MultiGraph if `multigraph` is true or, by default, if two edges join the same nodes, and
    otherwise a DiGraph or Graph.
    """
    try:
        import networkx
    except ImportError:
        raise GraphkinError("to_networkx needs networkx; install it with `pip install networkx`") from None
    pair = tuple if graph.directed else frozenset
    parallel = len({pair((edge.source, edge.target)) for edge in graph.edges}) < len(graph.edges)
    if parallel and multigraph is False:
        raise GraphkinError(f"{graph.name or 'the graph'} has parallel edges, which only a multigraph can hold")
    result = getattr(networkx, "Multi" * (multigraph or parallel) + "Di" * graph.directed + "Graph")()
    nodes = [(node.id, _node_data(node)) for node in graph.nodes]
    edges = [(edge.source, edge.target, _data(edge)) for edge in graph.edges]
    result.add_nodes_from(nodes)
    result.add_edges_from(edges)
    result.graph |= _flat(graph.attributes, {"ranges": json_value(graph.ranges)} if graph.ranges else {})
    if graph.name:
        result.graph["name"] = graph.name
    if any(EXTRAS in element[-1] for element in (*nodes, *edges)):
        result.graph.setdefault(EXTRAS, {})
    return result


def _node_data(node: Node) -> dict[str, Any]:
    data = _data(node) | {flag: True for flag in ("initial", "ordered") if getattr(node, flag)}
    return data if node.parent is None else data | {"parent": node.parent}


def _data(element: Node | Edge) -> dict[str, Any]:
    data = {"label": element.label} | ({"kind": element.kind} if element.kind else {})
    return data | _flat(element.attributes, {} if element.weight == 1.0 else {"weight": element.weight})


def _flat(attributes: dict[str, Any], extras: dict[str, Any]) -> dict[str, Any]:
    data: dict[str, Any] = json_value(attributes)
    if reserved := {key: data.pop(key) for key in attributes if key in _RESERVED}:
        extras["attributes"] = reserved
    return data | {EXTRAS: extras} if extras else data
