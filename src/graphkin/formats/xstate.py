"""XState machines as JSON: the configurations of versions 4 and 5, and what `JSON.stringify(machine)` writes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from graphkin.errors import InvalidGraphError
from graphkin.formats.source import Source
from graphkin.formats.statechart import Statechart
from graphkin.formats.uml_labels import duration
from graphkin.formats.values import as_list, compact, expect
from graphkin.graph import Graph
from graphkin.graph.document import as_text, json_value

_KINDS = {"atomic": "", "compound": "", "parallel": "parallel", "final": "final", "history": "history"}
_ACTION_LISTS = {"entry": "entry", "onEntry": "entry", "exit": "exit", "onExit": "exit", "activities": "invoke"}
_STRUCTURE = {"states", "initial", "type", "parallel", "history", "target", "on", "after", "always", "onDone", "id"}
_REMARKS = {"description", "meta", "$schema", "schema", "schemas", "types", "tsTypes", "version", "key", "order"}
_OUTCOMES = {"onDone": "done.invoke", "onError": "error.invoke", "onSnapshot": "snapshot.invoke"}
_NOT_OF_STATES = _STRUCTURE | _REMARKS | {"predictableActionArguments", "preserveActionOrder"}
_NOT_OF_TRANSITIONS = _REMARKS | {"target", "event", "eventType", "source", "delay"}
_NOT_OF_SERVICES = _REMARKS | {"src", "id", "type", *_OUTCOMES}
_STEP = re.compile(r"(?:[^.\\]++|\\.)++")


class _State(NamedTuple):
    id: str | None
    """None for the machine itself."""
    parent: "_State | None"
    config: dict[str, Any]
    place: str
    children: "dict[str, _State]"


def read(source: Source) -> Iterator[Graph]:
    yield _Reader().read(expect(source.document, dict, "$"))


class _Reader:
    def __init__(self) -> None:
        self.chart = Statechart(by_prefix=True)
        self.states: list[tuple[str, _State]] = []
        self.by_id: dict[str, _State] = {}

    def read(self, config: dict[str, Any]) -> Graph:
        expect(config.get("states"), dict, "$.states")
        name = as_text(config.get("id", config.get("key")))
        if _kind(config, "$") == "parallel":
            root, attributes = self._add(name, "(machine)", None, config, "$", initial=True), {}
        else:
            root, attributes = _State(None, None, config, "$", {}), _state_attributes(config, "", "$")
            self._add_children(name, root)
        self.by_id.setdefault(name or "(machine)", root)
        for key, state in self.states:
            self._add_transitions(key, state)
        return self.chart.graph(name, attributes)

    def _add(self, key: str, id: str, parent: _State | None, config: Any, place: str, *, initial: bool) -> _State:
        state = _State(self.chart.unused_id(id), parent, expect(config, dict, place), place, {})
        kind = _kind(config, place)
        attributes = _state_attributes(config, kind, place)
        self.chart.state(state.id or "", key, kind, attributes, parent.id if parent else None, initial)
        self._add_children(key, state)
        return state

    def _add_children(self, name: str, state: _State) -> None:
        self.states.append((name, state))
        config, place = state.config, state.place
        if "id" in config:
            self.by_id[expect(config["id"], str, f"{place}.id")] = state
        children = expect(config.get("states", {}), dict, f"{place}.states")
        initial = _initial(config, children, place) if children and _kind(config, place) != "parallel" else None
        for key, child in children.items():
            id = f"{state.id}.{key}" if state.parent else key
            state.children[key] = self._add(key, id, state, child, f"{place}.states.{key}", initial=key == initial)

    def _add_transitions(self, key: str, state: _State) -> None:
        config, place = state.config, state.place
        for event, value in _handlers(config.get("on") or {}, f"{place}.on"):
            self._add_choices(state, event, value, f"{place}.on.{event}")
        if "always" in config:
            self._add_choices(state, "", config["always"], f"{place}.always")
        if "onDone" in config:
            self._add_choices(state, f"done.state.{key}", config["onDone"], f"{place}.onDone")
        for delay, value in _pairs(config.get("after") or {}, "delay", f"{place}.after"):
            self._add_choices(state, "", value, f"{place}.after.{delay}", after=duration(delay))
        services = [service for service in as_list(config.get("invoke")) if isinstance(service, dict)]
        for service in services:
            name = _service_id(service) or (_call(service.get("src")) if len(services) > 1 else "")
            for field, event in _OUTCOMES.items():
                if field in service:
                    self._add_choices(state, f"{event}.{name}".rstrip("."), service[field], f"{place}.invoke.{field}")
        if "target" in config:  # a history state's default
            self._add_choices(state, "", {"target": config["target"]}, place)

    def _add_choices(self, state: _State, event: str, value: Any, place: str, **timer: Any) -> None:
        """Add a transition, or a list of alternatives. Null stands for a transition that only consumes the event."""
        for choice in value if isinstance(value, list) else [value]:
            if choice is None or isinstance(choice, str):
                paths, attributes = as_list(choice), timer
            else:
                paths = as_list(expect(choice, dict, place).get("target"))
                attributes = timer | _transition_attributes(choice)
            targets = [self._target(state, expect(path, str, f"{place}.target")) for path in paths if path != ""]
            self.chart.transition(state.id, targets, event, attributes)

    def _target(self, source: _State, path: str) -> str:
        """The id of the state that a path leads to. One that leads nowhere is the id of an external node."""
        start = source if path[0] == "." else source.parent or source
        if path in start.children:
            return start.children[path].id or ""
        steps = [re.sub(r"\\(.)", r"\1", step) if "\\" in step else step for step in _STEP.findall(path)]
        state: _State | None = start
        if path[0] == "#":
            state, steps = (
                (self.by_id[path[1:]], []) if path[1:] in self.by_id else (self.by_id.get(steps[0][1:]), steps[1:])
            )
        for step in steps:
            state = state and state.children.get(step)
        if state and state.id is None:  # to enter the machine is to enter its initial state
            state = next((child for child in state.children.values() if self.chart.nodes[child.id or ""].initial), None)
        return state.id or "" if state else self.chart.unused_id(path)


def _kind(config: dict[str, Any], place: str) -> str:
    name = config.get("type") or ("parallel" if config.get("parallel") else "history" if config.get("history") else "")
    if name and expect(name, str, f"{place}.type") not in _KINDS:
        raise InvalidGraphError(f"at {place}.type: unknown type {name!r}; the types are {', '.join(_KINDS)}")
    return _KINDS.get(name, "")


def _initial(config: dict[str, Any], children: dict[str, Any], place: str) -> str | None:
    initial = config.get("initial")
    if isinstance(initial, dict):
        initial = next(iter(as_list(initial.get("target"))), None)
    if initial is None or (name := as_text(initial)) in children:
        return None if initial is None else name
    for key, child in children.items():
        if name == f".{key}" or (isinstance(child, dict) and name == f"#{child.get('id')}"):
            return key
    raise InvalidGraphError(f"at {place}.initial: the initial state {initial!r} is not one of this state's `states`")


def _pairs(field: Any, key: str, place: str) -> list[tuple[str, Any]]:
    """The entries of `on` or `after`. Version 4 also allows a list of transitions that each name their trigger."""
    if isinstance(field, list):
        return [(as_text(expect(item, dict, place).get(key)), item) for item in field]
    return list(expect(field, dict, place).items())


def _handlers(field: Any, place: str) -> list[tuple[str, Any]]:
    """Whatever the order of the keys, XState tries the exact event first, then ever wider wildcards."""
    pairs = _pairs(field, "event", place)
    if isinstance(field, dict):
        pairs.sort(key=lambda pair: (pair[0].endswith("*"), -len(pair[0])))
    return pairs


def _state_attributes(config: dict[str, Any], kind: str, place: str) -> dict[str, Any]:
    """Every field that is neither structure nor remark, so a field that XState does not define still shows."""
    attributes: dict[str, Any] = {}
    for key, value in config.items():
        if key in _NOT_OF_STATES or value in (None, [], {}) or (key == "transitions" and "order" in config):
            continue
        if key in _ACTION_LISTS:
            attributes[_ACTION_LISTS[key]] = _calls(value)
        elif key == "invoke":
            attributes[key] = "; ".join(_service(service, f"{place}.invoke") for service in as_list(value))
        elif key == "context" and isinstance(value, dict):
            attributes["data"] = "; ".join(f"{name} = {compact(item)}" for name, item in sorted(value.items()))
        elif key == "tags":
            attributes[key] = " ".join(sorted(map(as_text, as_list(value))))
        else:
            attributes["output" if key == "data" else key] = json_value(value)
    if kind == "history":
        attributes["depth"] = "deep" if config.get("history") == "deep" else "shallow"
    if isinstance(initial := config.get("initial"), dict) and initial.get("actions"):
        attributes["initial_action"] = _calls(initial["actions"])
    return attributes


def _transition_attributes(config: dict[str, Any]) -> dict[str, Any]:
    attributes: dict[str, Any] = {}
    for key, value in config.items():
        if key in _NOT_OF_TRANSITIONS or value in (None, []):
            continue
        if key in ("guard", "cond"):
            attributes["guard"] = _call(value)
        elif key == "actions":
            attributes["action"] = _calls(value)
        elif key == "reenter":
            attributes |= {"reenter": True} if value else {}
        elif key == "internal":
            attributes |= _direction(config, bool(value))
        else:
            attributes[key] = json_value(value)
    return attributes


def _direction(config: dict[str, Any], internal: bool) -> dict[str, Any]:
    """Version 4's `internal`, where it is not the default for the target."""
    targets = as_list(config.get("target"))
    if not targets or internal == any(as_text(target).startswith(".") for target in targets):
        return {}
    return {"type": "internal"} if internal else {"reenter": True}


def _calls(value: Any) -> str:
    return "; ".join(map(_call, as_list(value)))


def _call(value: Any) -> str:
    """An action, guard or service: its name, then its parameters in brackets."""
    if not isinstance(value, dict):
        return " ".join(value.split()) if isinstance(value, str) else compact(value)
    rest = {key: item for key, item in value.items() if key not in ("type", "description") and item not in (None, {})}
    name = rest.pop("name", "") if value.get("type") == "xstate.guard" else value.get("type", "")
    return f"{name}({compact(rest['params'] if rest.keys() == {'params'} else rest)})" if rest else as_text(name)


def _service(service: Any, place: str) -> str:
    if isinstance(service, str):
        return service
    options = {key: value for key, value in expect(service, dict, place).items() if key not in _NOT_OF_SERVICES}
    return _call({**options, "type": _call(service.get("src", ""))})


def _service_id(service: dict[str, Any]) -> str:
    """The id that the author gave, not one such as `door.open:invocation[0]` that a tool made up."""
    id = as_text(service.get("id"))
    return "" if ":invocation[" in id else id
