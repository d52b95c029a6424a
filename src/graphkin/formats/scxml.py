"""SCXML statecharts (W3C, 2015)."""

from collections.abc import Iterator
from typing import Any

from graphkin.formats.code import expression, script
from graphkin.formats.source import Source
from graphkin.formats.statechart import Statechart
from graphkin.formats.xml_syntax import Element, check_node_count, local_name, namespace, outline
from graphkin.graph import Graph

_KINDS = {"state": "", "parallel": "parallel", "final": "final", "history": "history"}
_ACTION_LISTS = {"onentry": "entry", "onexit": "exit", "donedata": "output"}
_ASSIGNED = {"assign": "location", "data": "id"}
_EDITOR_ELEMENTS = ("editorinfo", "metadata", "layout")
_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_STRUCTURE = ("id", "initial", "type")


def read(source: Source) -> Iterator[Graph]:
    if local_name(source.xml) != "scxml":
        raise source.error(f"the root element is <{local_name(source.xml)}>, not <scxml>", source.xml.sourceline)
    check_node_count(source, source.xml.iter(*(namespace(source.xml) + tag for tag in _KINDS)))
    yield _Reader(source).graph()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.prefix = namespace(source.xml)
        self.chart = Statechart(by_prefix=True)
        self.initials: list[tuple[str | None, str, Element]] = []
        """A composite, a state that it starts in, and the element that says so."""

    def graph(self) -> Graph:
        root = self.source.xml
        attributes = {}
        if root.get("datamodel", "null") not in ("null", "ecmascript"):
            attributes["datamodel"] = root.attrib["datamodel"]
        if root.get("binding") == "late":
            attributes["binding"] = "late"
        children, has_start = self._read_content(root, None, root.get("initial", ""), attributes)
        self._add_states(children, None, not has_start)
        for owner, target, element in self.initials:
            self._mark_initial(owner, target, element)
        return self.chart.graph(attributes=attributes)

    def _add_states(self, states: list[tuple[Element, str]], parent: str | None, needs_initial: bool) -> None:
        chart = self.chart
        for element, kind in states:
            given = element.items()
            attributes: dict[str, Any] = {}
            if len(given) == 1 and given[0][0] == "id":
                label, starts = given[0][1].strip(), ""
            else:
                label, starts = element.get("id", "").strip(), element.get("initial", "")
                attributes = {key: value for key, value in given if value and key not in _STRUCTURE and key[0] != "{"}
            state = label or f"{local_name(element)} {len(chart.nodes)}"  # no id in SCXML can hold a space
            if state in chart.nodes:
                raise self.source.error(f"duplicate id {state!r}", element.sourceline)
            initial = False
            if kind == "history":
                attributes["depth"] = element.get("type", "shallow")
            elif needs_initial:
                initial, needs_initial = True, False
            if len(element) or starts:
                children, has_start = self._read_content(element, state, starts, attributes)
                chart.state(state, label, kind, attributes, parent, initial)
                if children:
                    self._add_states(children, state, not has_start and kind != "parallel")
            else:
                chart.state(state, label, kind, attributes, parent, initial)

    def _read_content(
        self, element: Element, state: str | None, starts: str, attributes: dict[str, Any]
    ) -> tuple[list[tuple[Element, str]], bool]:
        """Take a state's transitions and attributes. Returns its children with their kinds, and if it names a start."""
        children = []
        prefix = self.prefix
        for child in element[:]:  # a slice is quicker than an iterator
            tag = child.tag.removeprefix(prefix)
            if tag == "transition":
                self._add_transition(child, state)
            elif tag in _KINDS:
                children.append((child, _KINDS[tag]))
            elif tag == "initial":
                for transition in child.iterchildren(prefix + "transition"):
                    starts += " " + transition.get("target", "")
                    _append(attributes, "initial_action", _actions(transition))
            elif tag == _INCLUDE:
                _append(attributes, "include", "#".join(filter(None, map(child.get, ("href", "xpointer")))))
            elif tag[0] != "{":  # other namespaces hold what editors add
                self._read_behaviour(child, tag, attributes)
        if not starts or starts.isspace():
            return children, False
        self.initials += [(state, target, element) for target in starts.split()]
        return children, True

    def _read_behaviour(self, element: Element, tag: str, attributes: dict[str, Any]) -> None:
        if tag in _ACTION_LISTS:
            _append(attributes, _ACTION_LISTS[tag], _actions(element))
        elif tag == "invoke":
            plain = len(element) == 0 and element.keys() == ["src"]
            _append(attributes, "invoke", element.get("src", "") if plain else outline(element, _EDITOR_ELEMENTS))
        elif tag == "script":
            _append(attributes, "script", _action(element))
        elif tag == "datamodel":
            _append(attributes, "data", _actions(element))
        else:
            raise self.source.error(f"<{tag}> is not an element that SCXML allows in a state", element.sourceline)

    def _add_transition(self, element: Element, state: str | None) -> None:
        attributes = {}
        targets: list[str] = []
        events: str | list[str] = ""
        for key, value in element.items():
            if key == "target":
                targets = value.split()
            elif key == "event":
                events = value if value.isidentifier() else _descriptors(value)
            elif key == "type":
                if value == "internal" and element.get("target"):
                    attributes["type"] = value
            elif key[0] != "{" and key != "id" and value.strip():  # also what an engine adds, or a slip of the pen
                attributes["guard" if key == "cond" else key] = expression(value)
        if len(element):
            _append(attributes, "action", _actions(element))
        self.chart.transition(state, targets, events, attributes)

    def _mark_initial(self, owner: str | None, target: str, element: Element) -> None:
        """Flag the target and, if it lies deeper than a child, the states on the way to it."""
        nodes = self.chart.nodes
        if target not in nodes:
            self.chart.state(target, kind="external", parent=owner)
        step: str | None = target
        while step != owner or step == target:
            if step is None or target == owner:
                raise self.source.error(f"the initial state {target!r} is not inside {owner!r}", element.sourceline)
            parent = nodes[step].parent
            if parent is None or nodes[parent].kind != "parallel":
                self.chart.mark_initial(step)
            step = parent


def _descriptors(text: str) -> list[str]:
    """The event descriptors in a list, each spelled one way: `a`, `a.` and `a.*` catch the same events."""
    return [event.removesuffix(".*").removesuffix(".") or "*" for event in text.split()]


def _append(attributes: dict[str, Any], key: str, text: str) -> None:
    if text and key in attributes:
        whole = attributes.pop(key)  # with no other reference to it, the text grows in place
        whole += f"; {text}"
        attributes[key] = whole
    elif text:
        attributes[key] = text


def _actions(element: Element) -> str:
    """The executable content of an element, as one line."""
    return "; ".join(filter(None, map(_action, element[:])))


def _action(element: Element) -> str:
    """Scripts and assignments as they are written in code, so that they match the actions of other formats."""
    name, keys = element.tag.rpartition("}")[2], element.keys()
    if name == "script" and not keys:
        return script(element.text)
    if name in _ASSIGNED and len(keys) == 2 and "expr" in keys and _ASSIGNED[name] in keys:
        return expression(f"{element.get(_ASSIGNED[name])} = {element.get('expr')}")
    return "" if name in _EDITOR_ELEMENTS else outline(element, _EDITOR_ELEMENTS)
