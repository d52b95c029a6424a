"""Objects of other libraries. Each is known by its class, so none of those libraries is imported here."""

from importlib import import_module
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.graph import Graph

# By the package and the name of a base class: the module beside this one, and its function.
_CONVERTERS = {
    ("networkx", "Graph"): ("networkx", "from_networkx"),
    ("transitions", "Machine"): ("transitions", "from_machine"),
    ("statemachine", "StateChart"): ("statemachine", "from_machine"),
    ("statemachine", "StateMachine"): ("statemachine", "from_machine"),
    ("py_trees", "Behaviour"): ("py_trees", "from_tree"),
    ("py_trees", "BehaviourTree"): ("py_trees", "from_tree"),
    ("cbrkit", "Graph"): ("cbrkit", "from_graph"),
    ("cbrkit", "SerializedGraph"): ("cbrkit", "from_serialized"),
}


def to_graph(value: Any) -> Graph:
    """The graph of a supported object. A python-statemachine class serves as well as its instances."""
    is_class = isinstance(value, type)
    for base in (value if is_class else type(value)).__mro__:
        package = base.__module__.partition(".")[0]
        if (converter := _CONVERTERS.get((package, base.__name__))) and (package == "statemachine" or not is_class):
            module, function = converter
            graph: Graph = getattr(import_module(f"{__name__}.{module}"), function)(value)
            return graph
    what = f"the class {value.__name__}" if is_class else f"a value of type {type(value).__name__}"
    raise InvalidGraphError(
        f"{what} is not a graph; give a Graph, a path, a dict in the native format, or a graph, machine or tree of "
        "networkx, cbrkit, transitions, python-statemachine or py_trees"
    )
