"""GraphML, as networkx, igraph, Gephi and yEd write it."""

from collections.abc import Iterator
from typing import Any

from graphkin.formats.source import Source
from graphkin.formats.xml_graphs import XmlGraphReader
from graphkin.formats.xml_syntax import Element, squeeze
from graphkin.graph import Graph

_GEPHI_LAYOUT = {"x", "y", "size", "r", "g", "b"}
_YED_COMMENTS = {"description", "url"}


def read(source: Source) -> Iterator[Graph]:
    return _Reader(source).graphs()


class _Reader(XmlGraphReader):
    root = "graphml"
    ends = ("source", "target")
    details = ("data", "desc")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        declarations = list(source.xml.iterchildren(self.prefix + "key"))
        names = {key.get("attr.name") for key in declarations}
        ignored = {*_GEPHI_LAYOUT, "z", "Edge Id"} if names >= _GEPHI_LAYOUT else set()
        if any(key.get("yfiles.type") for key in declarations):
            ignored |= {*_YED_COMMENTS, "Description"}
        self.keys: dict[str | None, tuple[str, str]] = {}
        """The name and type of each key. What is ignored has no name."""
        self.defaults: dict[str, dict[str, Any]] = {"graph": {}, "node": {}, "edge": {}}
        for key in declarations:
            name, type = key.get("attr.name") or key.get("id", ""), key.get("attr.type", "string")
            if key.get("yfiles.type"):
                name, type = "label", "drawing"
            self.keys[key.get("id")] = ("" if name in ignored else name, type)
            default = key.find(self.prefix + "default")
            if default is not None and squeeze(default.text) and name not in ignored:
                for role, defaults in self.defaults.items():
                    if key.get("for", "all") in (role, "all"):
                        defaults[name] = self.value(default, type)
        self.copied_defaults = 0

    def data(self, element: Element, role: str) -> dict[str, Any]:
        data = dict(self.defaults[role])
        if data:
            self.copied_defaults += len(data)
            self.source.check_items(self.copied_defaults)
        for child in element:
            tag = child.tag.removeprefix(self.prefix)
            if tag == "data":
                key = child.get("key")
                name, type = self.keys.get(key) or (key or "", "string")
                if type == "drawing" or len(child):
                    if text := _drawn_label(child):
                        data.setdefault("label", text)
                elif name and (child.text or type == "string"):
                    data[name] = self.value(child, type)
            elif role != "graph" and tag not in ("desc", "port") and tag[0] != "{" and (role, tag) != ("node", "graph"):
                raise self.unsupported(child)
        if role == "edge" and "port" in "".join(element.keys()):
            data.update((key, port) for key in ("sourceport", "targetport") if (port := element.get(key)))
        return data

    def is_directed(self, element: Element, default: bool) -> bool:
        said = element.get("directed") or element.get("edgedefault")
        return default if said is None else said.lower() in ("true", "1", "directed")


def _drawn_label(drawing: Element) -> str:
    """The text that yEd shows on a node or edge. The rest of a drawing is layout."""
    for label in drawing.iter("{*}NodeLabel", "{*}EdgeLabel", "{*}Label.Text", "{*}Label"):
        if text := squeeze(label.text or "") or squeeze(label.get("Text")):
            return text
    return ""
