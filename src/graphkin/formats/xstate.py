"""XState machines as JSON: what `createMachine` takes in versions 4 and 5."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.formats.code import expression
from graphkin.formats.source import Source
from graphkin.formats.statechart import Statechart
from graphkin.formats.uml_labels import duration
from graphkin.formats.values import as_list, compact, expect, inside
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
_OTHER_TRIGGERS = frozenset({"always", "onDone", "after", "target", "invoke"})
_LONGEST_PATH = 500
"""A state's id is its path, unless that is longer than this."""
_STEP = re.compile(r"(?:[^.\\]++|\\.)++")


class _State:
    __slots__ = ("children", "config", "id", "key", "parent")

    def __init__(self, id: str | None, key: str, parent: "_State | None", config: dict[str, Any]) -> None:
        self.id, self.key, self.parent, self.config = id, key, parent, config  # the machine itself has no id
        self.children: dict[str, _State] = {}


def read(source: Source) -> Iterator[Graph]:
    yield _Reader().read(expect(source.document, dict, "$"))


class _Reader:
    """In a message, `$` is the state that is being read, until `inside` has put that state's own path before it."""

    def __init__(self) -> None:
        self.chart = Statechart(by_prefix=True)
        self.by_id: dict[str, _State] = {}
        self.start: str | None = None
        """Where a transition to the machine itself leads."""

    def read(self, config: dict[str, Any]) -> Graph:
        expect(config.get("states"), dict, "$.states")
        name = as_text(config.get("id", config.get("key")))
        if _kind(config) == "parallel":
            root, attributes = self._add("(machine)", name, None, config, True), {}
        else:
            root, attributes = _State(None, name, None, config), _state_attributes(config, "")
            self._add_children(root, "")
            self.start = _initial(config)
        self.by_id[name or "(machine)"] = root
        self._add_transitions(root)
        return self.chart.graph(name, attributes)

    def _add(self, id: str, key: str, parent: _State | None, config: Any, initial: bool) -> _State:
        kind = _kind(expect(config, dict, "$"))
        if id in self.chart.nodes or len(id) > _LONGEST_PATH:
            id = self.chart.unused_id(f"{key}#{len(self.chart.nodes)}")
        self.chart.state(id, key, kind, _state_attributes(config, kind), parent.id if parent else None, initial)
        state = _State(id, key, parent, config)
        if "id" in config:
            self.by_id[expect(config["id"], str, "$.id")] = state
        if "states" in config:
            self._add_children(state, kind)
        return state

    def _add_children(self, state: _State, kind: str) -> None:
        children = expect(state.config["states"], dict, "$.states")
        initial = _initial(state.config) if kind != "parallel" else None
        prefix = f"{state.id}."[: _LONGEST_PATH + 1] if state.parent else ""
        for key, config in children.items():
            try:
                state.children[key] = self._add(prefix + key, key, state, config, key == initial)
            except InvalidGraphError as error:
                raise inside(f".states.{key}", error) from None

    def _add_transitions(self, state: _State) -> None:
        config = state.config
        if handlers := config.get("on"):
            for event, value in _handlers(handlers):
                self._add_choices(state, event, value, ".on.")
        if not _OTHER_TRIGGERS.isdisjoint(config):
            self._add_other_transitions(state, config)
        for key, child in state.children.items():
            try:
                self._add_transitions(child)
            except InvalidGraphError as error:
                raise inside(f".states.{key}", error) from None

    def _add_other_transitions(self, state: _State, config: dict[str, Any]) -> None:
        if "always" in config:
            self._add_choices(state, "", config["always"], ".always")
        if "onDone" in config:
            self._add_choices(state, f"done.state.{state.key}", config["onDone"], ".onDone")
        if timers := config.get("after"):
            for delay, value in _pairs(timers, "delay", "$.after"):
                self._add_choices(state, "", value, ".after", {"after": duration(delay)})
        if "target" in config:  # a history state's default
            self._add_choices(state, "", {"target": config["target"]}, "")
        services = as_list(config.get("invoke"))
        for service in services:
            if isinstance(service, dict):
                name = _service_id(service) or (_call(service.get("src")) if len(services) > 1 else "")
                for field, event in _OUTCOMES.items():
                    if field in service:
                        self._add_choices(state, f"{event}.{name}" if name else event, service[field], ".invoke")

    def _add_choices(self, state: _State, event: str, value: Any, field: str, timer: Any = None) -> None:
        """Add a transition, or a list of alternatives. Null stands for a transition that only consumes the event."""
        try:
            for choice in value if type(value) is list else (value,):
                paths, attributes = choice, timer
                if choice is not None and type(choice) is not str:
                    paths = expect(choice, dict, "$").get("target")
                    if len(choice) > 1 or paths is None:
                        attributes = _transition_attributes(choice) | (timer or {})
                if paths and type(paths) is str:
                    targets = [self._target(state, paths)]
                else:
                    targets = [self._target(state, path) for path in as_list(paths) if expect(path, str, "$.target")]
                self.chart.transition(state.id, targets, event, attributes)
        except InvalidGraphError as error:
            raise inside(field + event if field == ".on." else field, error) from None

    def _target(self, source: _State, path: str) -> str:
        """The id of the state that a path leads to. One that leads nowhere is the id of an external node."""
        start = source if path[0] == "." else source.parent or source
        state = start.children.get(path) or self._follow(start, path)
        id = None if state is None else self.start if state.id is None else state.id
        return self.chart.unused_id(path) if id is None else id

    def _follow(self, start: _State, path: str) -> _State | None:
        if path[0] == "#" and path[1:] in self.by_id:
            return self.by_id[path[1:]]
        steps = [re.sub(r"\\(.)", r"\1", step) for step in _STEP.findall(path)] if "\\" in path else path.split(".")
        state = self.by_id.get(steps.pop(0)[1:]) if path[0] == "#" else start
        for step in filter(None, steps):
            state = state and state.children.get(step)
        return state


def _kind(config: dict[str, Any]) -> str:
    if not (name := config.get("type")):
        return "parallel" if config.get("parallel") else "history" if config.get("history") else ""
    if expect(name, str, "$.type") not in _KINDS:
        raise InvalidGraphError(f"at $.type: unknown type {name!r}; the types are {', '.join(_KINDS)}")
    return _KINDS[name]


def _initial(config: dict[str, Any]) -> str | None:
    """The key of the initial child. A machine that XState wrote out gives the child's id instead."""
    initial, children = config.get("initial"), config["states"]
    if isinstance(initial, dict):
        initial = next(iter(as_list(initial.get("target"))), None)
    if initial is None or not children:
        return None
    if (name := as_text(initial)) in children:
        return name
    for key, child in children.items():
        if name == f".{key}" or (isinstance(child, dict) and name == f"#{child.get('id')}"):
            return key
    raise InvalidGraphError(f"at $.initial: the initial state {initial!r} is not one of this state's `states`")


def _pairs(field: Any, key: str, place: str) -> list[tuple[str, Any]]:
    """The entries of `on` or `after`. Version 4 also allows a list of transitions that each name their trigger."""
    if isinstance(field, list):
        return [(as_text(expect(item, dict, place).get(key)), item) for item in field]
    return list(expect(field, dict, place).items())


def _handlers(field: Any) -> Iterable[tuple[str, Any]]:
    """Whatever the order of the keys, XState tries the exact event first, then ever wider wildcards."""
    if type(field) is not dict:
        return _pairs(field, "event", "$.on")
    if "*" in (events := "".join(field)) or "." in events:
        return sorted(field.items(), key=lambda pair: (pair[0].endswith("*"), -len(pair[0])))
    return field.items()


def _state_attributes(config: dict[str, Any], kind: str) -> dict[str, Any]:
    """Every field that is neither structure nor remark, so a field that XState does not define still shows."""
    attributes: dict[str, Any] = {}
    for key, value in config.items():
        if key in _NOT_OF_STATES or value in (None, [], {}) or (key == "transitions" and "order" in config):
            continue
        if key in _ACTION_LISTS:
            attributes[_ACTION_LISTS[key]] = _calls(value)
        elif key == "invoke":
            attributes[key] = "; ".join(map(_service, as_list(value)))
        elif key == "context" and isinstance(value, dict):
            attributes["data"] = "; ".join(f"{name} = {compact(item)}" for name, item in sorted(value.items()))
        elif key == "tags":
            attributes[key] = " ".join(sorted(map(as_text, as_list(value))))
        else:
            attributes["output" if key == "data" else key] = json_value(value)
    if kind == "history":
        attributes["depth"] = "deep" if config.get("history") == "deep" else "shallow"
    if type(initial := config.get("initial")) is dict and initial.get("actions"):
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
    return "; ".join(map(_call, value)) if type(value) is list else _call(value)


def _call(value: Any) -> str:
    """An action, guard or service: its name, then its parameters in brackets."""
    if not isinstance(value, dict):
        return expression(value) if isinstance(value, str) else compact(value)
    if len(value) == 1 and "type" in value:
        return as_text(value["type"])
    rest = {key: item for key, item in value.items() if key not in ("type", "description") and item not in (None, {})}
    name = rest.pop("name", "") if value.get("type") == "xstate.guard" else value.get("type", "")
    return f"{name}({compact(rest['params'] if rest.keys() == {'params'} else rest)})" if rest else as_text(name)


def _service(service: Any) -> str:
    if isinstance(service, str):
        return service
    options = {key: value for key, value in expect(service, dict, "$.invoke").items() if key not in _NOT_OF_SERVICES}
    name = _call(service.get("src", ""))
    return _call({**options, "type": name}) if options else name


def _service_id(service: dict[str, Any]) -> str:
    """The id that the author gave, not one such as `door.open:invocation[0]` that a tool made up."""
    id = as_text(service.get("id"))
    return "" if ":invocation[" in id else id
