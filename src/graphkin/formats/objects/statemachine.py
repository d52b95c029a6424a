"""Classes of the `python-statemachine` package, versions 2 and 3, and their instances."""

from collections.abc import Iterable
from typing import Any

from graphkin.formats.objects.plain import guard, named_calls
from graphkin.formats.statechart import Statechart
from graphkin.graph import Graph


def from_machine(machine: Any) -> Graph:
    definition: Any = machine if isinstance(machine, type) else type(machine)
    chart = Statechart()
    for state in definition.states:
        if getattr(state, "parent", None) is None:
            _add_state(chart, definition, state, None)
    return chart.graph(definition.__name__)


def _add_state(chart: Statechart, definition: type, state: Any, parent: str | None) -> None:
    attributes = named_calls(
        entry=_callbacks(definition, state.enter),
        exit=_callbacks(definition, state.exit),
        invoke=_callbacks(definition, getattr(state, "invoke", ())),
    )
    kind = "parallel" if getattr(state, "parallel", False) else "final" if state.final else ""
    if getattr(state, "is_history", False):
        kind, attributes["depth"] = "history", state.type.value
    initial = state.initial and (parent is None or chart.nodes[parent].kind != "parallel")
    chart.state(state.id, state.id, kind, attributes, parent, initial)
    for child in (*getattr(state, "states", ()), *getattr(state, "history", ())):
        _add_state(chart, definition, child, state.id)
    for transition in state.transitions:
        if not getattr(transition, "initial", False):
            _add_transition(chart, definition, transition)


def _add_transition(chart: Statechart, definition: type, transition: Any) -> None:
    attributes = guard((spec.func, spec.expected_value) for spec in transition.cond)
    attributes |= named_calls(
        validators=_callbacks(definition, transition.validators),
        action=_callbacks(definition, (*transition.before, *transition.on, *transition.after)),
    )
    targets = [state.id for state in getattr(transition, "targets", [transition.target]) if state is not None]
    if transition.internal and targets == [transition.source.id]:
        targets = []
    elif transition.internal and targets:
        attributes["type"] = "internal"
    events = list(transition.events)
    if delay := max((getattr(event, "delay", 0) for event in events), default=0):
        attributes["after"] = delay
    chart.transition(transition.source.id, targets, [str(event) for event in events], attributes)


def _callbacks(definition: type, specs: Iterable[Any]) -> list[Any]:
    """Those that were given, and those such as `on_enter_open` that the class defines under a conventional name."""
    return [spec.func for spec in specs if not spec.is_convention or hasattr(definition, spec.func)]
