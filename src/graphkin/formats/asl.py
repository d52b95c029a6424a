"""The Amazon States Language (https://states-language.net), as JSON or YAML."""

from collections.abc import Iterator
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.formats.source import Source
from graphkin.formats.statechart import Statechart
from graphkin.formats.values import compact, expect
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
_BODIES = ("ItemProcessor", "Iterator")
_STRUCTURE = {"Type", "Next", "End", "Default", "Choices", "Catch", "Branches", "StartAt", "States", *_BODIES}
_EFFECTS = ("Assign", "Output")
"""The fields of a choice rule that are not part of its condition."""


def read(source: Source) -> Iterator[Graph]:
    chart, document = Statechart(), expect(source.document, dict, "$")
    _add_states(chart, document, None, "$")
    yield chart.graph(attributes=_attributes(document, "Version"))


def _add_states(chart: Statechart, machine: dict[str, Any], parent: str | None, place: str) -> None:
    """Add the states of the whole machine, a branch or the body of a Map. Transitions stay among these."""
    states = expect(machine.get("States"), dict, f"{place}.States")
    start = expect(machine.get("StartAt"), str, f"{place}.StartAt")
    ids = {}
    for name, state in states.items():
        ids[name] = _new_id(chart, name)
        _add_state(chart, ids[name], name, state, parent, f"{place}.States.{name}")
    for name, state in states.items():
        for target, events, attributes in _exits(state, f"{place}.States.{name}"):
            if target not in ids:
                ids[target] = _new_id(chart, target)
                chart.state(ids[target], target, "external", parent=parent)
            chart.transition(ids[name], [ids[target]], events, attributes)
    if start not in states:
        raise InvalidGraphError(f"at {place}.StartAt: {start!r} is not one of the States beside it")
    chart.mark_initial(ids[start])


def _new_id(chart: Statechart, name: str) -> str:
    """Names should be unique in the whole machine, but branches that were copied often repeat them."""
    return chart.unused_id(f"{name}#{len(chart.nodes)}") if name in chart.nodes else name


def _add_state(chart: Statechart, id: str, name: str, state: Any, parent: str | None, place: str) -> None:
    type_name = expect(expect(state, dict, place).get("Type"), str, f"{place}.Type")
    if type_name not in _KINDS:
        raise InvalidGraphError(f"at {place}.Type: unknown type {type_name!r}; the types are {', '.join(_KINDS)}")
    attributes = _attributes(state)
    if "Resource" in attributes:
        attributes["invoke"] = attributes.pop("Resource")
    if type_name == "Fail":
        attributes["fails"] = True
    bodies = {key: expect(state[key], dict, f"{place}.{key}") for key in _BODIES if key in state}
    for body in bodies.values():
        attributes |= _attributes(body)
    chart.state(id, name, _KINDS[type_name], attributes, parent)
    for key, body in bodies.items():
        _add_states(chart, body, id, f"{place}.{key}")
    for number, (branch, inner) in enumerate(_items(state, "Branches", place), 1):
        region = _new_id(chart, f"{name}[{number}]")
        chart.state(region, "", "", {"branch": number, **_attributes(branch)}, id)  # its place in the result
        _add_states(chart, branch, region, inner)


def _items(state: dict[str, Any], key: str, place: str) -> Iterator[tuple[dict[str, Any], str]]:
    """The objects in a list field, each with its place."""
    if key in state:
        for index, item in enumerate(expect(state[key], list, f"{place}.{key}")):
            yield expect(item, dict, inner := f"{place}.{key}[{index}]"), inner


def _exits(state: dict[str, Any], place: str) -> Iterator[tuple[str, list[str], dict[str, Any]]]:
    """The target, events and attributes of each transition, in the order in which they are tried."""
    for rule, inner in _items(state, "Choices", place):
        effects = _attributes({key: rule[key] for key in _EFFECTS if key in rule})
        yield expect(rule.get("Next"), str, f"{inner}.Next"), [], {"guard": _condition(rule, inner), **effects}
    for key in ("Next", "Default"):
        if key in state:
            yield expect(state[key], str, f"{place}.{key}"), [], {}
    catchers = [(catcher, inner, _errors(catcher, inner)) for catcher, inner in _items(state, "Catch", place)]
    # States.TaskFailed catches most other errors too, so with it the order decides. States.ALL must come last.
    overlap = len(catchers) > 1 and any("States.TaskFailed" in errors for _, _, errors in catchers)
    for number, (catcher, inner, errors) in enumerate(catchers, 1):
        attributes = _attributes(catcher, "ErrorEquals") | ({"priority": number} if overlap else {})
        yield expect(catcher.get("Next"), str, f"{inner}.Next"), errors, attributes


def _errors(catcher: dict[str, Any], place: str) -> list[str]:
    place += ".ErrorEquals"
    return [expect(name, str, place) for name in expect(catcher.get("ErrorEquals"), list, place)]


def _condition(rule: dict[str, Any], place: str) -> str:
    """A choice rule as text, such as `($.size NumericLessThan 5) and (not ($.done BooleanEquals true))`."""
    for key in ("And", "Or"):
        if key in rule:
            return f" {key.lower()} ".join(f"({_condition(*item)})" for item in _items(rule, key, place))
    if "Not" in rule:
        return f"not ({_condition(expect(rule['Not'], dict, f'{place}.Not'), f'{place}.Not')})"
    if isinstance(rule.get("Condition"), str):
        return " ".join(rule["Condition"].split())
    tests = sorted(rule.keys() - {"Variable", "Next", "Comment", *_EFFECTS})
    return " ".join([str(rule.get("Variable", "")), *(f"{key} {compact(rule[key])}" for key in tests)]).strip()


def _attributes(fields: dict[str, Any], *left_out: str) -> dict[str, Any]:
    """Objects are opened by one level (`Parameters.Bucket`), so that one changed parameter is one difference."""
    attributes: dict[str, Any] = {}
    for key, value in fields.items():
        if key in _STRUCTURE or key == "Comment" or key in left_out:
            continue
        if key == "Retry" and isinstance(value, list):
            value = [
                {k: v for k, v in each.items() if k != "Comment"} if isinstance(each, dict) else each for each in value
            ]
        if isinstance(value, dict) and value:
            attributes |= {f"{key}.{name}": item for name, item in value.items()}
        else:
            attributes[key] = value
    return json_value(attributes)
