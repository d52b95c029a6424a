"""Exact, fast similarity search and diff for state machines, behaviour trees, workflows and labelled graphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphkin.concepts import Concepts as Concepts
    from graphkin.diffing import Change as Change
    from graphkin.diffing import Diff as Diff
    from graphkin.diffing import diff as diff
    from graphkin.errors import GraphkinError as GraphkinError
    from graphkin.evaluation import evaluate as evaluate
    from graphkin.evaluation import evaluate_groups as evaluate_groups
    from graphkin.formats import read as read
    from graphkin.formats import read_all as read_all
    from graphkin.formats.objects.networkx import from_networkx as from_networkx
    from graphkin.formats.objects.networkx import to_networkx as to_networkx
    from graphkin.graph import Edge as Edge
    from graphkin.graph import Graph as Graph
    from graphkin.graph import Node as Node
    from graphkin.library import Library as Library
    from graphkin.measures import Match as Match
    from graphkin.measures import compare as compare
    from graphkin.measures import flatten as flatten

# Each name is imported on first use, so that `import graphkin` costs nothing.
_HOMES = {
    "Change": "diffing",
    "Concepts": "concepts",
    "Diff": "diffing",
    "Edge": "graph",
    "Graph": "graph",
    "GraphkinError": "errors",
    "Library": "library",
    "Match": "measures",
    "Node": "graph",
    "compare": "measures",
    "diff": "diffing",
    "evaluate": "evaluation",
    "evaluate_groups": "evaluation",
    "flatten": "measures",
    "from_networkx": "formats.objects.networkx",
    "read": "formats",
    "read_all": "formats",
    "to_networkx": "formats.objects.networkx",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphkin' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"graphkin.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
