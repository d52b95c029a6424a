"""Behaviour trees of the `py_trees` package, in the same terms as BehaviorTree.CPP's."""

import inspect
from enum import Enum
from functools import cache
from math import isfinite
from typing import Any

from graphkin.formats.objects.plain import name_of
from graphkin.graph import Graph, Node
from graphkin.graph.limits import check_size

_KINDS = {"Selector": "Fallback", "Parallel": "parallel"}


def from_tree(tree: Any) -> Graph:
    root = tree if hasattr(tree, "children") else tree.root
    nodes: dict[str, Node] = {}
    pending: list[tuple[Any, str | None, int]] = [(root, None, 1)]
    while pending:
        behaviour, parent, depth = pending.pop()
        check_size(nodes=len(nodes), depth=depth)
        id, label, kind = behaviour.name, " ".join(behaviour.name.split()), type(behaviour).__name__
        while id in nodes:
            id += f"#{len(nodes)}"
        ordered = bool(behaviour.children)
        nodes[id] = Node(id, label, _KINDS.get(kind, kind), _settings(behaviour), parent=parent, ordered=ordered)
        pending += [(child, id, depth + 1) for child in reversed(behaviour.children)]
    return Graph(tuple(nodes.values()), name=root.name)


def _settings(behaviour: Any) -> dict[str, Any]:
    """The constructor's arguments that the behaviour keeps under their own names. What ticks change is left out."""
    kept = vars(behaviour)
    settings = {key: _setting(kept[key]) for key in _parameters(behaviour.__class__) if key in kept}
    if settings.get("memory") is True:  # as in BehaviorTree.CPP's Sequence and Fallback
        del settings["memory"]
    return {key: value for key, value in settings.items() if value is not None}


@cache
def _parameters(kind: type) -> list[str]:
    constructors = [vars(base)["__init__"] for base in kind.__mro__ if inspect.isfunction(vars(base).get("__init__"))]
    names = {name for constructor in constructors for name in inspect.signature(constructor).parameters}
    names |= {f"{name}_generator" for name in names}
    return sorted(names - {"name", "children", "child", "status"})


def _setting(value: Any, depth: int = 0) -> Any:
    """A value as JSON, or None for a live object such as a ROS node."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, str | int | float):
        return str(value) if isinstance(value, float) and not isfinite(value) else value
    if hasattr(value, "tick_once"):
        return value.name
    if inspect.isfunction(value) and value.__module__.startswith("py_trees.") and len(value.__closure__ or ()) == 1:
        return _setting(*inspect.getclosurevars(value).nonlocals.values())  # py_trees wraps a constant in a function
    if callable(value):
        return name_of(value)
    if depth > 4:
        return None
    if isinstance(value, list | tuple):
        return [_setting(item, depth + 1) for item in value]
    if type(value).__module__ == "py_trees.common":  # a policy or a comparison
        value = {"type": type(value).__name__, **vars(value)}
    return {str(key): _setting(item, depth + 1) for key, item in value.items()} if isinstance(value, dict) else None
