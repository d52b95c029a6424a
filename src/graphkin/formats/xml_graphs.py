"""What GraphML and GXL share: typed values, and graphs nested in nodes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import isfinite
from typing import Any

from graphkin.formats.properties import PropertyGraph
from graphkin.formats.source import Source
from graphkin.formats.xml_syntax import Element, local_name, namespace
from graphkin.graph import Graph
from graphkin.graph.limits import check_size

_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class XmlGraphReader(ABC):
    """Walks `graph`, `node` and `edge` elements. A subclass says how its format spells the rest."""

    root: str
    ends: tuple[str, str]
    """The attributes of an edge that name its source and target."""
    details: tuple[str, ...]
    """The other elements that may stand in a graph."""

    def __init__(self, source: Source) -> None:
        if local_name(source.xml) != self.root:
            raise source.error(f"the root element is <{local_name(source.xml)}>, not <{self.root}>")
        self.source = source
        self.prefix = namespace(source.xml)

    @abstractmethod
    def data(self, element: Element, role: str) -> dict[str, Any]:
        """The key-value data of a `graph`, `node` or `edge`."""

    @abstractmethod
    def is_directed(self, element: Element, default: bool) -> bool:
        """What a graph or an edge says about its direction."""

    def graphs(self) -> Iterator[Graph]:
        elements = list(self.source.xml.iterchildren(self.prefix + "graph"))
        for element in elements:
            graph = PropertyGraph(self.is_directed(element, True))
            edges: list[tuple[Element, bool]] = []
            self._add_level(graph, element, None, graph.directed, edges)
            for edge, directed in edges:
                source, target = edge.get(self.ends[0], ""), edge.get(self.ends[1], "")
                if source not in graph.nodes or target not in graph.nodes:
                    unknown = target if source in graph.nodes else source
                    raise self.source.error(f"an edge names the unknown node {unknown!r}", edge.sourceline)
                graph.edge(source, target, self.data(edge, "edge"), self.is_directed(edge, directed))
            yield graph.graph(self.data(element, "graph"), element.get("id", "") if len(elements) > 1 else "")

    def value(self, element: Element, type: str) -> Any:
        """The text of an element as a value of a declared type. Infinity and NaN, which JSON lacks, stay text."""
        text = (element.text or "").strip()
        try:
            if type in ("int", "long", "integer"):
                return int(text)
            if type in ("float", "double"):
                return number if isfinite(number := float(text)) else text
            return _TRUTH[text.lower()] if type in ("bool", "boolean") else text
        except (ValueError, KeyError):
            raise self.source.error(f"{text[:40]!r} is not a value of the type {type}", element.sourceline) from None

    def _add_level(
        self,
        graph: PropertyGraph,
        level: Element,
        parent: str | None,
        directed: bool,
        edges: list[tuple[Element, bool]],
    ) -> None:
        for element in level:
            tag = element.tag.removeprefix(self.prefix)
            if tag == "edge":
                edges.append((element, directed))
            elif tag == "node":
                node_id = element.get("id")
                if node_id is None or node_id in graph.nodes:
                    cause = "a node has no id" if node_id is None else f"duplicate id {node_id!r}"
                    raise self.source.error(cause, element.sourceline)
                check_size(len(graph.nodes))
                graph.node(node_id, self.data(element, "node"), parent)
                for inner in element:
                    if inner.tag == level.tag:
                        self._add_level(graph, inner, node_id, self.is_directed(inner, directed), edges)
            elif tag not in self.details and tag[0] != "{":
                raise self.unsupported(element)

    def unsupported(self, element: Element) -> Exception:
        place = local_name(element.getparent())
        return self.source.error(f"<{local_name(element)}> is not supported in <{place}>", element.sourceline)
