"""BPMN 2.0: the flow nodes of all processes in a file, and whatever passes control between them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from graphkin.formats.bpmn_attributes import Definitions
from graphkin.formats.source import Source
from graphkin.formats.xml_syntax import Element, local_name, squeeze
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import check_size

_CONTAINERS = {"subProcess", "transaction", "adHocSubProcess", "subChoreography"}
_KINDS = {
    **{name: name for name in _CONTAINERS},
    **{name: name for name in ("callActivity", "callChoreography", "choreographyTask")},
    **{f"{name}Task": f"{name}Task" for name in ("user", "manual", "service", "script", "send", "receive")},
    **{f"{name}Event": f"{name}Event" for name in ("start", "boundary", "intermediateCatch", "intermediateThrow")},
    **{f"{name}Gateway": f"{name}Gateway" for name in ("inclusive", "eventBased", "complex")},
    "businessRuleTask": "businessRuleTask",
    "implicitThrowEvent": "intermediateThrowEvent",
    "task": "",
    "endEvent": "final",
    "exclusiveGateway": "choice",
    "parallelGateway": "fork",
}
# What else the schema allows in a process or collaboration. None of it passes control.
_NOT_FLOW = {
    *("documentation", "extensionElements", "auditing", "monitoring", "textAnnotation", "group", "supports"),
    *("dataObject", "dataObjectReference", "dataStoreReference", "property", "ioSpecification", "ioBinding"),
    *("supportedInterfaceRef", "correlationSubscription", "correlationKey", "choreographyRef", "laneSet"),
    *("resourceRole", "performer", "humanPerformer", "potentialOwner", "participant", "participantAssociation"),
    *("conversation", "subConversation", "callConversation", "conversationLink", "conversationAssociation"),
    "messageFlowAssociation",
}


def read(source: Source) -> Iterator[Graph]:
    root = source.xml
    if root.tag != "definitions" and not (local_name(root) == "definitions" and "bpmn" in root.tag.lower()):
        raise source.not_a_machine("the root element is not the <definitions> of BPMN 2.0")
    yield _Reader(source).graph()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.definitions = Definitions(source.xml)
        self.prefix = self.definitions.prefix
        self.nodes: dict[str, Node] = {}
        self.elements: dict[str, Element] = {}
        self.edges: list[Edge] = []
        self.connectors: dict[str, list[Element]] = {"sequenceFlow": [], "messageFlow": [], "association": []}

    def graph(self) -> Graph:
        root, prefix = self.source.xml, self.prefix
        levels = list(root.iterchildren(prefix + "process", prefix + "choreography", prefix + "collaboration"))
        if not levels and not prefix:
            raise self.source.not_a_machine("there is no BPMN <process> in it")
        for level in levels:
            self._add_level(level, None, {})
        self._add_sequence_flows()
        self._add_event_edges()
        for flow in self.connectors["messageFlow"]:
            self._connect(flow, "message", self.definitions.of_element(flow))
        check_size(len(self.nodes), len(self.edges))
        return Graph(tuple(self.nodes.values()), tuple(self.edges), attributes=self.definitions.of_file(levels))

    def _add_level(self, level: Element, parent: str | None, lanes: dict[str, str], depth: int = 1) -> None:
        for lane_set in level.iterchildren(self.prefix + "laneSet"):
            self._collect_lanes(lane_set, "", lanes)
        for element in level:
            tag = element.tag.removeprefix(self.prefix)
            if tag in self.connectors:
                self.connectors[tag].append(element)
            elif tag in _KINDS:
                node_id = self._add_node(element, tag, parent, lanes)
                check_size(len(self.nodes), depth=depth)
                if tag in _CONTAINERS:
                    self._add_level(element, node_id, lanes, depth + 1)
            elif not (tag in _NOT_FLOW or tag[0] == "{" or (parent and self.definitions.is_detail(tag))):
                raise self.source.error(f"<{tag}> is not an element of a BPMN 2.0 process", element.sourceline)

    def _collect_lanes(self, lane_set: Element, outer: str, lanes: dict[str, str]) -> None:
        for lane in lane_set.iterchildren(self.prefix + "lane"):
            name = self.definitions.joined([part for part in (outer, squeeze(lane.get("name"))) if part], " / ")
            for reference in lane.iterchildren(self.prefix + "flowNodeRef"):
                lanes[squeeze(reference.text)] = name
            for inner in lane.iterchildren(self.prefix + "childLaneSet"):
                self._collect_lanes(inner, name, lanes)

    def _add_node(self, element: Element, tag: str, parent: str | None, lanes: dict[str, str]) -> str:
        node_id = element.get("id") or f"{tag} {len(self.nodes)}"
        if node_id in self.nodes:
            raise self.source.error(f"duplicate id {node_id!r}", element.sourceline)
        attributes = self.definitions.of_element(element)
        if lane := lanes.get(node_id):
            attributes["lane"] = lane
        self.elements[node_id] = element
        label = squeeze(element.get("name"))
        self.nodes[node_id] = Node(node_id, label, _KINDS[tag], attributes, 1.0, parent, False, tag == "startEvent")
        return node_id

    def _add_sequence_flows(self) -> None:
        guarded: dict[str, list[tuple[str, dict[str, Any]]]] = {}
        for flow in self.connectors["sequenceFlow"]:
            attributes = self.definitions.of_element(flow)
            source = self._connect(flow, "", attributes).source
            if source in self.elements and self.elements[source].get("default", "") == flow.get("id"):
                attributes["default"] = True
            elif "guard" in attributes and self.nodes[source].kind == "choice":
                guarded.setdefault(source, []).append((flow.get("id", ""), attributes))
        for gateway, flows in guarded.items():
            if len(flows) > 1:
                self._rank(gateway, flows)
        arriving, leaving = Counter(edge.target for edge in self.edges), Counter(edge.source for edge in self.edges)
        for node_id, count in arriving.items():
            if count > 1 and leaving[node_id] <= 1 and self.nodes[node_id].kind == "fork":
                self.nodes[node_id] = replace(self.nodes[node_id], kind="join")

    def _rank(self, gateway: str, flows: list[tuple[str, dict[str, Any]]]) -> None:
        """An exclusive gateway takes the first flow whose condition holds, in the order of its `outgoing` list."""
        outgoing = self.elements[gateway].iterchildren(self.prefix + "outgoing")
        places = {squeeze(reference.text).rpartition(":")[2]: place for place, reference in enumerate(outgoing)}
        for priority, (_, attributes) in enumerate(sorted(flows, key=lambda f: places.get(f[0], len(places))), 1):
            attributes["priority"] = priority

    def _add_event_edges(self) -> None:
        throws, compensated = [], set()
        catches: dict[tuple[Element | None, str], str] = {}
        for node_id, element in self.elements.items():
            node = self.nodes[node_id]
            if node.kind == "boundaryEvent":
                self.edges.append(Edge(self._end(element.get("attachedToRef"), node_id), node_id, "", "boundary"))
            for definition in self.definitions.events(element) if "event" in node.attributes else ():
                if local_name(definition) == "linkEventDefinition":
                    link = (element.getparent(), squeeze(definition.get("name")) or node.label)
                    if node.kind == "intermediateCatchEvent":
                        catches.setdefault(link, node_id)
                    else:
                        throws.append((node_id, link))
                elif local_name(definition) == "compensateEventDefinition":
                    compensated.add(node_id)
                    if activity := definition.get("activityRef"):
                        self.edges.append(Edge(node_id, self._end(activity, node_id), "", "compensation"))
        self.edges += [Edge(node_id, catches[link], "", "link") for node_id, link in throws if link in catches]
        for association in self.connectors["association"]:
            source, target = (association.get(key, "").rpartition(":")[2] for key in ("sourceRef", "targetRef"))
            if source in compensated and target in self.elements:
                self.edges.append(Edge(source, target, "", "compensation"))

    def _connect(self, flow: Element, kind: str, attributes: dict[str, Any]) -> Edge:
        place = str(len(self.edges))
        source, target = self._end(flow.get("sourceRef"), place), self._end(flow.get("targetRef"), place + "'")
        self.edges.append(Edge(source, target, squeeze(flow.get("name")), kind, attributes))
        return self.edges[-1]

    def _end(self, reference: str | None, place: str) -> str:
        """The node that a reference means. A pool, or something missing, becomes an external node."""
        if reference in self.nodes:
            return reference
        node_id = reference.strip().rpartition(":")[2] if reference else f"missing {place}"
        if node_id not in self.nodes:
            self.nodes[node_id] = Node(node_id, self.definitions.name_of(node_id), "external")
        return node_id
