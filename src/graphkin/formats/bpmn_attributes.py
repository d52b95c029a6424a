"""What a BPMN element does, as attributes. References are followed to names, since ids change from save to save."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.formats.code import expression, script
from graphkin.formats.source import MAX_BYTES
from graphkin.formats.xml_syntax import Element, local_name, namespace, outline, squeeze

# The extensions of these engines say what runs. Those of drawing tools hold colours, positions and bookkeeping.
_ENGINES = (
    "{http://camunda.org/schema/1.0/bpmn}",
    "{http://camunda.org/schema/zeebe/1.0}",
    "{http://operaton.org/schema/1.0/bpmn}",
    "{http://activiti.org/bpmn}",
    "{http://flowable.org/bpmn}",
    "{http://www.jboss.org/drools}",
)
_COSMETIC = frozenset(
    {"id", "documentation", "metaData", "userTaskForm", "diagramRelationId"}
    | {"modelerTemplate", "modelerTemplateIcon", "modelerTemplateVersion"}
)
_ENGINE_DEFAULTS = {"async": "false", "asyncBefore": "false", "asyncAfter": "false", "exclusive": "true"}
_UNORDERED_EXTENSIONS = ("taskHeaders", "properties")
_SETTINGS = {  # each with the values that mean the same as leaving it out
    "cancelActivity": ("true", "1"),
    "isInterrupting": ("true", "1"),
    "cancelRemainingInstances": ("true", "1"),
    "waitForCompletion": ("true", "1"),
    "triggeredByEvent": ("false", "0"),
    "isForCompensation": ("false", "0"),
    "parallelMultiple": ("false", "0"),
    "instantiate": ("false", "0"),
    "isExecutable": ("false", "0"),
    "isSequential": ("false", "0"),
    "testBefore": ("false", "0"),
    "startQuantity": ("1",),
    "completionQuantity": ("1",),
    "eventGatewayType": ("Exclusive",),
    "ordering": ("Parallel",),
    "behavior": ("All",),
    "loopType": ("None",),
    "implementation": ("##WebService", "##unspecified"),
    "method": ("##Compensate",),
    "loopMaximum": (),
    "scriptFormat": (),
    "errorCode": (),
    "escalationCode": (),
}
_REFERENCES = {
    "messageRef": "message",
    "signalRef": "signal",
    "errorRef": "error",
    "escalationRef": "escalation",
    "operationRef": "operation",
    "calledElement": "invoke",
    "calledChoreographyRef": "invoke",
    "initiatingParticipantRef": "initiator",
}
_EXPRESSIONS = {
    "conditionExpression": "guard",
    "condition": "guard",
    "timeDuration": "after",
    **{name: name for name in ("timeDate", "timeCycle", "script", "loopCondition", "loopCardinality")},
    **{name: name for name in ("completionCondition", "activationCondition")},
}
_LOOPS = {"standardLoopCharacteristics": "standard", "multiInstanceLoopCharacteristics": "multiInstance"}
_PERFORMERS = ("resourceRole", "performer", "humanPerformer", "potentialOwner")
_DATA = {"dataInputAssociation": ("inputs", "sourceRef"), "dataOutputAssociation": ("outputs", "targetRef")}


class Definitions:
    """The root of a BPMN file, where references lead."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.prefix = namespace(root)
        self._shared: dict[Element, dict[str, list[str]]] = {}
        self._characters = 0

    def of_file(self, levels: list[Element]) -> dict[str, Any]:
        found: dict[str, list[str]] = {}
        for level in levels:
            self._add_settings(level, found)
            for extensions in level.iterchildren(self.prefix + "extensionElements"):
                self._add_extensions(extensions, found)
            for participant in level.iterchildren(self.prefix + "participant"):
                _add(found, "pools", squeeze(participant.get("name")))
        return {key: "; ".join(sorted(values)) for key, values in found.items()}

    def of_element(self, element: Element) -> dict[str, Any]:
        """The attributes of a flow node, or of a flow."""
        found: dict[str, list[str]] = {}
        self._add_details(element, found)
        for key in found.keys() & {"event", "inputs", "outputs", "performer", "participants"}:
            found[key] = sorted(set(found[key]))
        return {key: self.joined(values) for key, values in found.items()}

    def joined(self, texts: Collection[str], separator: str = "; ") -> str:
        """Texts as one. All that is made this way is counted, because references could repeat a long text at will."""
        self._characters += sum(map(len, texts))
        if self._characters > MAX_BYTES:
            raise InvalidGraphError(f"references repeat more than the limit of {MAX_BYTES >> 20} MB of text")
        return separator.join(texts)

    def events(self, element: Element) -> Iterator[Element]:
        """The definitions of an event, its own or shared."""
        for child in element:
            if child.tag.endswith("EventDefinition"):
                yield child
            elif child.tag.endswith("eventDefinitionRef") and (shared := self._find(child.text)) is not None:
                yield shared

    def is_detail(self, tag: str) -> bool:
        """Whether a child of a sub-process with this tag describes the sub-process itself."""
        plain = ("incoming", "outgoing", "categoryValueRef", "participantRef")
        return tag in plain or tag in _EXPRESSIONS or tag in _LOOPS or tag in _DATA

    def name_of(self, reference: str | None) -> str:
        element = self._find(reference)
        if element is None:
            return ""
        if not element.get("name") and (data := self._find(element.get("dataObjectRef"))) is not None:
            element = data
        return self.joined(element.get("name", "").split(), " ")

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        names = ("message", "signal", "error", "escalation", "operation", "resource", "participant", "process")
        data: tuple[str, ...] = ("dataObject", "dataObjectReference", "dataStore", "dataStoreReference")
        data += ("property", "dataInput", "dataOutput")
        elements = (*self.root, *self.root.iter(*(self.prefix + name for name in names + data)))
        return {element.get("id"): element for element in elements}

    def _find(self, reference: str | None) -> Element | None:
        return self._by_id.get(reference.strip().rpartition(":")[2]) if reference else None

    def _add_details(self, element: Element, found: dict[str, list[str]]) -> None:
        self._add_settings(element, found)
        for child in element:
            tag = child.tag.removeprefix(self.prefix)
            if tag in ("incoming", "outgoing"):
                continue
            if tag == "extensionElements":
                self._add_extensions(child, found)
            elif tag in _EXPRESSIONS:
                self._add_expression(child, tag, found)
            elif tag.endswith("EventDefinition"):
                _add(found, "event", tag.removesuffix("EventDefinition"))
                self._add_details(child, found)
            elif tag == "eventDefinitionRef" and (shared := self._find(child.text)) is not None:
                _add(found, "event", local_name(shared).removesuffix("EventDefinition"))
                self._add_shared(shared, found)
            elif tag in _LOOPS:
                _add(found, "loop", _LOOPS[tag])
                self._add_details(child, found)
            else:
                self._add_names(child, tag, found)

    def _add_expression(self, element: Element, tag: str, found: dict[str, list[str]]) -> None:
        _add(found, _EXPRESSIONS[tag], script(element.text) if tag == "script" else expression(element.text))
        if element.attrib:
            self._add_settings(element, found)  # such as the file that holds the expression
            if (language := element.get("language", "")).isalpha():  # tools spell their default as a URI
                _add(found, "language", language)

    def _add_extensions(self, extensions: Element, found: dict[str, list[str]]) -> None:
        for extension in extensions:
            if not extension.tag.startswith(_ENGINES) or (name := local_name(extension)) in _COSMETIC:
                continue
            if name == "errorEventDefinition":  # it has a generated id, and refers to its error by one
                self._add_settings(extension, found)
                _add(found, name, expression(extension.get("expression")))
            elif name in _UNORDERED_EXTENSIONS:
                _add(found, name, "; ".join(sorted(map(outline, extension))))
            else:
                _add(found, name, outline(extension))

    def _add_names(self, element: Element, tag: str, found: dict[str, list[str]]) -> None:
        """The data and people that a node refers to."""
        if tag in _DATA:
            key, end = _DATA[tag]
            for reference in element.iterchildren(self.prefix + end):
                _add(found, key, self.name_of(reference.text))
            port = self._port(element)
            for rule in element.iter(*(self.prefix + name for name in ("transformation", "from", "to"))):
                text = expression(rule.text)
                _add(found, key, "" if text == port else text)
        elif tag in _PERFORMERS:
            for part in element.iterdescendants():
                is_reference = local_name(part) == "resourceRef"
                _add(found, "performer", self.name_of(part.text) if is_reference else squeeze(part.text))
        elif tag in ("inputDataItem", "outputDataItem"):
            _add(found, tag, squeeze(element.get("name")))
        elif tag in ("loopDataInputRef", "loopDataOutputRef"):  # some engines write a variable's name here
            is_id = self._find(element.text) is not None
            _add(found, tag[:-3], self.name_of(element.text) if is_id else squeeze(element.text))
        elif tag in ("participantRef", "operationRef"):
            _add(found, {"participantRef": "participants"}.get(tag, tag[:-3]), self.name_of(element.text))

    def _port(self, association: Element) -> str:
        """The id of the node's own end of a data association, which an assignment repeats."""
        own_end = "targetRef" if local_name(association) == "dataInputAssociation" else "sourceRef"
        return squeeze(association.findtext(self.prefix + own_end))

    def _add_settings(self, element: Element, found: dict[str, list[str]]) -> None:
        for key, value in element.items():
            if key in _SETTINGS:
                _add(found, key, "" if value in _SETTINGS[key] else value)
            elif key in _REFERENCES:
                target = self._find(value)
                if key == "calledElement":  # a process of another file is known by nothing but this key
                    _add(found, "invoke", value if target is None else self.name_of(value))
                elif target is not None:
                    _add(found, _REFERENCES[key], self.name_of(value))
                    self._add_shared(target, found)
            elif key.startswith(_ENGINES) and (name := key.rpartition("}")[2]) not in _COSMETIC:
                _add(found, name, "" if value == _ENGINE_DEFAULTS.get(name) else expression(value))

    def _add_shared(self, element: Element, found: dict[str, list[str]]) -> None:
        """The details of a message, error or the like, worked out once however many nodes refer to it."""
        if element not in self._shared:
            details = self._shared[element] = {}  # set first, so that a cycle of references ends
            self._add_details(element, details)
            self._shared[element] = {key: [self.joined(dict.fromkeys(values))] for key, values in details.items()}
        for key, values in self._shared[element].items():
            found.setdefault(key, []).extend(values)


def _add(found: dict[str, list[str]], key: str, text: str) -> None:
    if text:
        found.setdefault(key, []).append(text)
