"""cbrkit's graph objects."""

from typing import Any

from graphkin.formats.cbrkit import from_values
from graphkin.formats.objects.plain import plain
from graphkin.graph import Graph


def from_graph(graph: Any) -> Graph:
    nodes = [(key, plain(node.value, "node", key)) for key, node in graph.nodes.items()]
    edges = [(edge.source.key, edge.target.key, plain(edge.value, "edge", key)) for key, edge in graph.edges.items()]
    return from_values(nodes, edges, plain(graph.value, "the graph"))


def from_serialized(graph: Any) -> Graph:
    nodes = [(key, plain(value, "node", key)) for key, value in graph.nodes.items()]
    edges = [(edge.source, edge.target, plain(edge.value, "edge", key)) for key, edge in graph.edges.items()]
    return from_values(nodes, edges, plain(graph.value, "the graph"))
