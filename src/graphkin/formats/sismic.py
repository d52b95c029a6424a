"""Sismic statecharts in YAML."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from graphkin.errors import InvalidGraphError
from graphkin.formats.code import python_script
from graphkin.formats.source import Source
from graphkin.formats.statechart import Statechart
from graphkin.formats.uml_labels import duration
from graphkin.graph import Graph
from graphkin.graph.document import Scalar, as_text, validated

_Text = Scalar | None
_Contract = list[dict[Literal["before", "after", "always"], Scalar]]
_CONDITIONS = {"before": "precondition", "after": "postcondition", "always": "invariant"}
_TIMER = re.compile(r"after\(([\d.]+)\)")


class _Transition(Struct, forbid_unknown_fields=True):
    target: _Text = None
    event: _Text = None
    guard: _Text = None
    action: _Text = None
    contract: _Contract = []
    priority: int | Literal["high", "low"] = 0

    def urgency(self) -> int:
        return self.priority if isinstance(self.priority, int) else 1 if self.priority == "high" else -1


class _State(Struct, forbid_unknown_fields=True, rename=lambda field: field.replace("_", " ")):
    name: Scalar
    type: Literal["final", "shallow history", "deep history"] | None = None
    on_entry: _Text = None
    on_exit: _Text = None
    transitions: list[_Transition] = []
    contract: _Contract = []
    initial: _Text = None
    memory: _Text = None
    states: "list[_State]" = []
    parallel_states: "list[_State]" = []


class _Chart(Struct, forbid_unknown_fields=True, rename={"root": "root state"}):
    root: _State
    name: _Text = None
    description: _Text = None
    preamble: _Text = None


class _File(Struct):
    statechart: _Chart


def read(source: Source) -> Iterator[Graph]:
    file = validated(source.document, _File).statechart
    chart, root = Statechart(), file.root
    attributes = {"data": code} if (code := _code(file.preamble)) else {}
    if root.states and not root.parallel_states and as_text(root.name) not in _targets(root):
        # Sismic wants one state around the whole machine. Other formats have none, so it stands for the machine.
        attributes |= _attributes(root)
        _add_content(chart, root, None)
    else:
        _add_state(chart, root, None, initial=True)
    yield chart.graph(as_text(file.name), attributes)


def _targets(state: _State) -> set[str]:
    return {as_text(transition.target) for transition in state.transitions}.union(
        *map(_targets, state.states + state.parallel_states)
    )


def _add_state(chart: Statechart, state: _State, parent: str | None, *, initial: bool) -> None:
    name, attributes = as_text(state.name), _attributes(state)
    if state.states and state.parallel_states:
        raise InvalidGraphError(f"state {name!r} has both `states` and `parallel states`; keep one")
    depth, _, kind = (state.type or ("parallel" if state.parallel_states else "")).rpartition(" ")
    if depth:
        attributes["depth"] = depth
    chart.state(name, name, kind, attributes, parent, initial)
    if state.memory is not None:
        chart.transition(name, [as_text(state.memory)])
    _add_content(chart, state, name)


def _add_content(chart: Statechart, state: _State, id: str | None) -> None:
    initial = None if state.initial is None or not state.states else as_text(state.initial)
    if initial is not None and all(as_text(child.name) != initial for child in state.states):
        raise InvalidGraphError(f"the initial state {initial!r} is not a child of {state.name!r}")
    for child in state.states or state.parallel_states:
        _add_state(chart, child, id, initial=as_text(child.name) == initial)
    for transition in sorted(state.transitions, key=_Transition.urgency, reverse=True):
        attributes = _with_contract({"guard": transition.guard, "action": transition.action}, transition.contract)
        if transition.event is None and (timer := _TIMER.fullmatch(attributes.get("guard", ""))):
            del attributes["guard"]
            attributes["after"] = duration(f"{timer[1]}s")
        targets = [] if transition.target is None else [as_text(transition.target)]
        chart.transition(id, targets, as_text(transition.event).strip(), attributes)


def _attributes(state: _State) -> dict[str, Any]:
    return _with_contract({"entry": state.on_entry, "exit": state.on_exit}, state.contract)


def _with_contract(fields: dict[str, _Text], contract: _Contract) -> dict[str, Any]:
    attributes = {key: code for key, value in fields.items() if (code := _code(value))}
    for when, key in _CONDITIONS.items():
        if conditions := [_code(value) for clause in contract for name, value in clause.items() if name == when]:
            attributes[key] = "; ".join(conditions)
    return attributes


def _code(text: _Text) -> str:
    return python_script(as_text(text))
