"""The AnimationNodeStateMachine resources in a scene or resource file of Godot 3 or 4."""

import posixpath
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from graphkin.formats.godot_syntax import Call, Section, parse_sections
from graphkin.formats.references import check_copied
from graphkin.formats.source import Source
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import check_size

_MACHINE = "AnimationNodeStateMachine"
_BUILT_IN = ("AnimationNodeStartState", "AnimationNodeEndState")
_EDITOR_KEYS = ("resource_", "graph_offset", "metadata/", "__meta__")
_STRUCTURE = ("states/", "transitions", "start_node", "end_node")
_ENUMS = {
    "advance_mode": ("disabled", "enabled", "auto"),
    "switch_mode": ("immediate", "sync", "at end"),
    "state_machine_type": ("root", "nested", "grouped"),
}
_LONGEST_PATH = 1000
_RENAMED = {"advance_expression": "guard", "priority": "cost"}


def read(source: Source) -> Iterator[Graph]:
    reader = _Reader(source) if f'"{_MACHINE}"' in source.text else None
    if not reader or not (machines := reader.outermost()):
        raise source.not_a_machine(f"holds no {_MACHINE}")
    yield reader.graph(machines)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.sections = list(parse_sections(source.text, source.error))
        self.resources: dict[tuple[str, str], Section] = {}
        for section in self.sections:
            if section.tag == "resource":  # the file's own, whose type stands in the first line
                section.header["type"] = self.sections[0].header.get("type")
            maker = {"sub_resource": "SubResource", "ext_resource": "ExtResource"}.get(section.tag, section.tag)
            self.resources[maker, str(section.header.get("id"))] = section
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self.visited: set[int] = set()
        self.copied = 0

    def outermost(self) -> list[tuple[str, Section]]:
        """The machines that are not inside another, each with the name that its blend tree or scene node gives it."""
        machines = [section for section in self.sections[1:] if section.header.get("type") == _MACHINE]
        inner, pending = set(), list(machines)
        while pending:
            for _, part in self._parts(pending.pop()):
                if id(part) not in inner:
                    inner.add(id(part))
                    pending.append(part)
        names = {}
        for section in self.sections:
            for key, part in self._parts(section):
                names[id(part)] = str(section.header.get("name", "")) if key == "tree_root" else _short(key)
        outermost = [machine for machine in machines if id(machine) not in inner]
        if machines and not outermost:
            raise self.source.error("this state machine contains itself", machines[0].line)
        return [(names.get(id(machine), ""), machine) for machine in outermost]

    def graph(self, machines: list[tuple[str, Section]]) -> Graph:
        attributes = {}
        if len(machines) == 1 and _is_machine(machines[0][1]):
            attributes = self._settings(machines[0][1], "", [], 0)
            self._add_states(machines[0][1], None, 1)
        else:
            for name, machine in machines:
                self._add_node(name, machine, None, 1)
        for end in [end for edge in self.edges for end in (edge.source, edge.target)]:
            self.nodes.setdefault(end, Node(end, posixpath.basename(end), "external"))
        return Graph(tuple(self.nodes.values()), tuple(self.edges), attributes=attributes)

    def _parts(self, section: Section) -> Iterator[tuple[str, Section]]:
        for key, value in section.properties.items():
            if part := self._resource(value):
                yield key, part

    def _resource(self, value: Any) -> Section | None:
        if isinstance(value, Call) and len(value.arguments) == 1:
            return self.resources.get((value.name, str(value.arguments[0])))
        return None

    def _add_node(self, name: str, resource: Section, parent: str | None, depth: int) -> None:
        """A state is a composite if it is a machine, or a blend tree or blend space with machines in it."""
        id = _path(parent, name)
        self._check_path(id, resource)
        if id in self.nodes:
            id += f"#{len(self.nodes)}"
        machines: list[tuple[str, Section]] = []
        attributes = self._settings(resource, "", machines, depth)
        self.nodes[id] = Node(id, name, attributes=attributes, parent=parent)
        if _is_machine(resource):
            self._add_states(resource, id, depth + 1)
        for inner_name, machine in machines:
            self._add_node(inner_name, machine, id, depth + 1)

    def _settings(
        self, resource: Section, path: str, machines: list[tuple[str, Section]], depth: int
    ) -> dict[str, Any]:
        """The properties of a resource and of those inside it. Machines met on the way are put in `machines`."""
        if id(resource) in self.visited:  # a resource may be used many times over
            self.copied += 1 + len(str(resource.properties)) // 32
            check_copied(self.copied)
        self.visited.add(id(resource))
        check_size(depth=depth)
        self._check_path(path, resource)
        if resource.tag == "ext_resource":
            return {f"{path}uses": _plain(resource.header.get("path"))}
        kind, is_machine = str(resource.header.get("type")).removeprefix("AnimationNode"), _is_machine(resource)
        settings = {} if kind in ("Animation", "StateMachine", "StateMachineTransition") else {f"{path}type": kind}
        for key, value in resource.properties.items():
            if key.startswith(_EDITOR_KEYS) or key.endswith("/position") or (is_machine and key.startswith(_STRUCTURE)):
                continue
            if not (part := self._resource(value)):
                settings[path + key] = _setting(key, value)
            elif _is_machine(part):
                machines.append((_short(key), part))
            else:
                settings |= self._settings(part, f"{path}{_short(key)}/", machines, depth + 1)
        return settings

    def _check_path(self, path: str, resource: Section) -> None:
        if len(path) > _LONGEST_PATH:
            raise self.source.error(f"a path is longer than the limit of {_LONGEST_PATH:,} characters", resource.line)

    def _add_states(self, machine: Section, parent: str | None, depth: int) -> None:
        for key, value in machine.properties.items():
            if key.startswith("states/") and key.endswith("/node"):
                resource = self._required(value, machine)
                if resource.header.get("type") not in _BUILT_IN:
                    self._add_node(_short(key), resource, parent, depth)
        for key, change in (("start_node", {"initial": True}), ("end_node", {"kind": "final"})):
            if node := self.nodes.get(_path(parent, str(machine.properties.get(key)))):
                self.nodes[node.id] = replace(node, **change)
        edges = [self._edge(*transition, parent) for transition in self._transitions(machine, depth)]
        for edge in _ranked(edges):
            if edge.target == _path(parent, "End"):
                self.nodes.setdefault(edge.target, Node(edge.target, "End", "final", parent=parent))
            if edge.source == _path(parent, "Start") and edge.source not in self.nodes and edge.target in self.nodes:
                self._start_at(edge)
            else:
                self.edges.append(edge)
        check_size(len(self.nodes), len(self.edges))

    def _required(self, value: Any, machine: Section) -> Section:
        resource = self._resource(value)
        if resource is None:
            raise self.source.error(f"{_plain(value)!r:.60} is not a resource of this file", machine.line)
        return resource

    def _transitions(self, machine: Section, depth: int) -> Iterator[tuple[str, str, dict[str, Any]]]:
        items = machine.properties.get("transitions", [])
        if not isinstance(items, list) or len(items) % 3:
            raise self.source.error("`transitions` is not a list of source, target and resource", machine.line)
        for source, target, value in zip(items[::3], items[1::3], items[2::3], strict=True):
            yield str(source), str(target), self._settings(self._required(value, machine), "", [], depth)

    def _edge(self, source: str, target: str, settings: dict[str, Any], parent: str | None) -> Edge:
        condition = str(settings.pop("advance_condition", ""))
        if self.sections[0].header.get("format") == 2:  # Godot 3, where a condition alone advances the machine too
            automatic, disabled = settings.pop("auto_advance", False) or condition, settings.pop("disabled", False)
            if automatic or disabled:
                settings["advance_mode"] = "disabled" if disabled else "auto"
        attributes = {_RENAMED.get(key, key): value for key, value in settings.items()}
        return Edge(_path(parent, source), _path(parent, target), condition, "", attributes)

    def _start_at(self, edge: Edge) -> None:
        node = self.nodes[edge.target]
        details = {"event": edge.label, **edge.attributes}
        kept = {f"initial_{key}": value for key, value in details.items() if value not in ("", "auto")}
        self.nodes[node.id] = replace(node, initial=True, attributes=node.attributes | kept)


def _ranked(edges: list[Edge]) -> list[Edge]:
    """Of the automatic transitions that can leave a state, Godot takes the last one with the lowest priority number."""
    rivals: dict[str, list[int]] = {}
    for index, edge in enumerate(edges):
        if edge.attributes.get("advance_mode") == "auto":
            rivals.setdefault(edge.source, []).append(index)
    for indices in rivals.values():
        indices.sort(key=lambda index: (str(edges[index].attributes.get("cost", 1)).zfill(9), -index))
        for rank, index in enumerate(indices if len(indices) > 1 else (), 1):
            edges[index] = replace(edges[index], attributes=edges[index].attributes | {"priority": rank})
    return edges


def _is_machine(section: Section) -> bool:
    """Whether a section defines a state machine. One that is kept in another file is only a name here."""
    return section.tag in ("sub_resource", "resource") and section.header.get("type") == _MACHINE


def _path(parent: str | None, name: str) -> str:
    """Godot 4.0 names a state of another level by a path such as `../Idle`."""
    return posixpath.normpath(name if parent is None else f"{parent}/{name}")


def _short(key: str) -> str:
    """`Idle` for `states/Idle/node` or `nodes/Idle/node`."""
    return key.removeprefix("states/").removeprefix("nodes/").removesuffix("/node")


def _setting(key: str, value: Any) -> Any:
    if key in _ENUMS and value in (0, 1, 2):
        return _ENUMS[key][int(value)]
    if key == "node_connections" and isinstance(value, list):  # the editor saves them in no fixed order
        return "; ".join(sorted(f"{a}:{port} <- {b}" for a, port, b in zip(*[iter(value)] * 3, strict=False)))
    return _plain(value)


def _plain(value: Any) -> Any:
    """A JSON value. A constructor such as `Vector2(1, 0)` becomes its arguments."""
    if isinstance(value, Call):
        return _plain(value.arguments[0] if len(value.arguments) == 1 else value.arguments)
    return [_plain(item) for item in value] if isinstance(value, list) else value
