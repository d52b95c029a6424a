"""The Amazon States Language (https://states-language.net), as JSON or YAML."""

from collections.abc import Iterator
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.formats.code import expression
from graphkin.formats.source import Source
from graphkin.formats.statechart import Statechart
from graphkin.formats.values import compact, copied, expect, inside
from graphkin.graph import Graph
from graphkin.graph.document import json_value

_KINDS = {
    "Task": "",
    "Pass": "pass",
    "Wait": "wait",
    "Choice": "choice",
    "Parallel": "parallel",
    "Map": "map",
    "Succeed": "final",
    "Fail": "final",
}
_NOT_ATTRIBUTES = {
    *("Type", "Next", "End", "Default", "Choices", "Catch", "Comment"),
    *("Branches", "ItemProcessor", "Iterator", "StartAt", "States"),
}
_OPENED = {"Parameters", "Arguments", "Assign", "Output", "ResultSelector", "ItemSelector", "ProcessorConfig"}
_EFFECTS = ("Assign", "Output")
"""The fields of a choice rule that are not part of its condition."""

_Exit = tuple[str, str | list[str], dict[str, Any]]
"""The target, events and attributes of a transition."""


def read(source: Source) -> Iterator[Graph]:
    chart, document = Statechart(), expect(source.document, dict, "$")
    _add_states(chart, document, None, "")
    yield chart.graph(attributes=_attributes(document, "Version"))


def _add_states(chart: Statechart, machine: dict[str, Any], parent: str | None, step: str) -> None:
    """Add the states of the whole machine, a branch or the body of a Map. Transitions stay among these."""
    states = expect(machine.get("States"), dict, f"${step}.States")
    start = expect(machine.get("StartAt"), str, f"${step}.StartAt")
    if start not in states:
        raise InvalidGraphError(f"at ${step}.StartAt: {start!r} is not one of the States beside it")
    ids = {}
    try:
        for name, state in states.items():
            ids[name] = _add_state(chart, name, expect(state, dict, "$"), parent, name == start)
        for name, state in states.items():
            for target, events, attributes in _exits(state):
                if target not in ids:
                    ids[target] = _new_id(chart, target)
                    chart.state(ids[target], target, "external", parent=parent)
                chart.transition(ids[name], (ids[target],), events, attributes)
    except InvalidGraphError as error:
        raise inside(f"{step}.States.{name}", error) from None


def _new_id(chart: Statechart, name: str) -> str:
    """Names should be unique in the whole machine, but branches that were copied often repeat them."""
    return chart.unused_id(f"{name}#{len(chart.nodes)}") if name in chart.nodes else name


def _add_state(chart: Statechart, name: str, state: dict[str, Any], parent: str | None, initial: bool) -> str:
    type_name = expect(state.get("Type"), str, "$.Type")
    if type_name not in _KINDS:
        raise InvalidGraphError(f"at $.Type: unknown type {type_name!r}; the types are {', '.join(_KINDS)}")
    id, attributes = _new_id(chart, name), _attributes(state)
    if type_name == "Fail":
        attributes["fails"] = True
    if "ItemProcessor" in state and "Iterator" in state:
        raise InvalidGraphError("at $: the state has both ItemProcessor and Iterator; keep one")
    body = "ItemProcessor" if "ItemProcessor" in state else "Iterator"
    if body in state:
        attributes |= _attributes(expect(state[body], dict, f"$.{body}"))
    chart.state(id, name, _KINDS[type_name], attributes, parent, initial)
    if body in state:
        _add_states(chart, state[body], id, f".{body}")
    if "Branches" in state:
        for index, branch in enumerate(_objects(state, "Branches")):
            region = _new_id(chart, f"{name[:80]}[{index + 1}]")
            chart.state(region, "", "", {"branch": index + 1, **_attributes(branch)}, id)  # its place in the result
            _add_states(chart, branch, region, f".Branches[{index}]")
    return id


def _objects(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = fields[key]
    for item in items if type(items) is list else expect(items, list, f"$.{key}"):
        if type(item) is not dict:
            expect(item, dict, f"$.{key}[{items.index(item)}]")
    return items


def _exits(state: dict[str, Any]) -> list[_Exit]:
    """The transitions of a state, in the order in which they are tried."""
    exits: list[_Exit] = []
    if "Choices" in state:
        for rule in _objects(state, "Choices"):
            attributes = {"guard": _condition(rule), **_attributes({key: rule[key] for key in _EFFECTS if key in rule})}
            exits.append((expect(rule.get("Next"), str, "$.Choices[].Next"), "", attributes))
    if "Next" in state:
        exits.append((expect(state["Next"], str, "$.Next"), "", {}))
    if "Default" in state:
        exits.append((expect(state["Default"], str, "$.Default"), "", {}))
    if "Catch" in state:
        exits += _catches(_objects(state, "Catch"))
    return exits


def _catches(catchers: list[dict[str, Any]]) -> list[_Exit]:
    exits: list[_Exit] = []
    for catcher in catchers:
        errors = expect(catcher.get("ErrorEquals"), list, "$.Catch[].ErrorEquals")
        for error in errors:
            expect(error, str, "$.Catch[].ErrorEquals")
        target = expect(catcher.get("Next"), str, "$.Catch[].Next")
        exits.append((target, errors, _attributes(catcher, "ErrorEquals") if len(catcher) > 2 else {}))
    # States.TaskFailed catches most other errors too, so with it the order decides. States.ALL must come last.
    if len(exits) > 1 and any("States.TaskFailed" in errors for _, errors, _ in exits):
        for number, (_, _, attributes) in enumerate(exits, 1):
            attributes["priority"] = number
    return exits


def _condition(rule: dict[str, Any]) -> str:
    """A choice rule as text, such as `($.size NumericLessThan 5) and (not ($.done BooleanEquals true))`."""
    for key in ("And", "Or"):
        if key in rule:
            return f" {key.lower()} ".join(f"({_condition(part)})" for part in _objects(rule, key))
    if "Not" in rule:
        return f"not ({_condition(expect(rule['Not'], dict, '$.Choices[].Not'))})"
    if isinstance(rule.get("Condition"), str):
        return expression(rule["Condition"])
    tests = sorted(rule.keys() - {"Variable", "Next", "Comment", *_EFFECTS})
    return " ".join([str(rule.get("Variable", "")), *(f"{key} {compact(rule[key])}" for key in tests)]).strip()


def _attributes(fields: dict[str, Any], left_out: str = "") -> dict[str, Any]:
    """Some objects are opened by one level (`Parameters.Bucket`), so that one changed parameter is one difference."""
    attributes: dict[str, Any] = {}
    for key, value in fields.items():
        if key in _NOT_ATTRIBUTES or key == left_out:
            continue
        if type(value) is str:
            attributes["invoke" if key == "Resource" else key] = value
        elif key == "Retry":
            attributes[key] = [_attributes(retrier) for retrier in _objects(fields, key)]
        elif key == "ErrorEquals" and type(value) is list:
            attributes[key] = sorted(json_value(value), key=str)
        elif key in _OPENED and type(value) is dict and value:
            attributes |= {f"{key}.{name}": item for name, item in copied(value).items()}
        else:
            attributes[key] = json_value(value)
    return attributes
