"""The graph model, which every reader produces and every measure consumes."""

from graphkin.graph.elements import Edge, Node
from graphkin.graph.model import Graph

__all__ = ["Edge", "Graph", "Node"]
