"""Machines of the `transitions` package, flat or hierarchical."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from graphkin.formats.objects.plain import guard, named_calls
from graphkin.formats.statechart import Statechart
from graphkin.graph import Graph


def from_machine(machine: Any) -> Graph:
    chart = Statechart()
    separator = getattr(machine.state_cls, "separator", "")
    scopes = [("", machine), *_add_states(chart, machine, None, separator)]
    for prefix, scope in scopes:
        for trigger, event in scope.events.items():
            automatic = machine.auto_transitions and trigger.startswith("to_") and trigger[3:] in chart.nodes
            for transitions in event.transitions.values():
                for transition in transitions:
                    attributes = guard((each.func, each.target) for each in transition.conditions)
                    attributes |= named_calls(
                        prepare=transition.prepare, action=[*transition.before, *transition.after]
                    )
                    if not (automatic and transition.dest == trigger[3:] and not attributes):
                        targets = [] if transition.dest is None else [prefix + transition.dest]
                        chart.transition(prefix + transition.source, targets, trigger, attributes)
    for name in _names(machine.initial):
        state = name if name in chart.nodes else None
        while state is not None:
            parent = chart.nodes[state].parent
            if parent is None or chart.nodes[parent].kind != "parallel":
                chart.mark_initial(state)
            state = parent
    attributes = named_calls(
        prepare=machine.prepare_event,
        action=[*machine.before_state_change, *machine.after_state_change],
        finalize=machine.finalize_event,
    )
    return chart.graph(machine.name.removesuffix(": "), attributes)


def _add_states(chart: Statechart, scope: Any, parent: str | None, separator: str) -> Iterator[tuple[str, Any]]:
    """Add the states in a scope. Yields each composite, with the prefix that makes its local names global."""
    marked = _names(scope.initial) if parent is not None and chart.nodes[parent].kind != "parallel" else []
    for name, state in scope.states.items():
        id = name if parent is None else parent + separator + name
        children = getattr(state, "states", ())
        parallel = len(children) > 1 and set(_names(state.initial)) == set(children)
        kind = "parallel" if parallel else "final" if getattr(state, "final", False) else ""
        attributes = named_calls(
            entry=state.on_enter,
            exit=state.on_exit,
            on_final=getattr(state, "on_final", ()),
            on_timeout=getattr(state, "on_timeout", ()),
        )
        if timeout := getattr(state, "timeout", 0):
            attributes["timeout"] = timeout
        chart.state(id, name, kind, attributes, parent, name in marked)
        if children:
            yield id + separator, state
            yield from _add_states(chart, state, id, separator)


def _names(states: Any) -> list[str]:
    """The names in an `initial`: none, one or nested lists, each a name, an enum member or a state."""
    if isinstance(states, Iterable) and not isinstance(states, str | Enum):
        return [name for state in states for name in _names(state)]
    return [] if states is None else [getattr(states, "name", states)]
