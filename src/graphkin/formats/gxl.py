"""GXL, the Graph eXchange Language, in which the IAM and GREYC benchmark collections come."""

import json
from collections.abc import Iterator
from typing import Any

from graphkin.formats.source import Source
from graphkin.formats.xml_graphs import XmlGraphReader
from graphkin.formats.xml_syntax import Element
from graphkin.graph import Graph

_SCALARS = ("bool", "int", "float", "string", "enum", "integer", "double", "boolean")


def read(source: Source) -> Iterator[Graph]:
    return _Reader(source).graphs()


class _Reader(XmlGraphReader):
    root = "gxl"
    ends = ("from", "to")
    details = ("attr", "type")

    def data(self, element: Element, role: str) -> dict[str, Any]:
        data = {}
        for child in element:
            tag = child.tag.removeprefix(self.prefix)
            if tag == "attr":
                for value in child:
                    type = value.tag.removeprefix(self.prefix).lower()  # some collections write <Integer>
                    if type not in self.details:
                        data[child.get("name", "")] = self._typed(value, type)
            elif tag == "type":
                data["type" if role == "graph" else "kind"] = _address(child).rpartition("#")[2]
            elif role != "graph" and (role, tag) != ("node", "graph"):
                raise self.unsupported(child)
        if "symbol" in data and "label" not in data:  # an atom
            data["label"] = data.pop("symbol")
        data.pop("layout", None)  # GROOVE's drawing
        return data

    def is_directed(self, element: Element, default: bool) -> bool:
        said = element.get("isdirected") or element.get("edgemode")
        return default if said is None else said in ("true", "directed", "defaultdirected")

    def _typed(self, element: Element, type: str) -> Any:
        if type in _SCALARS:
            return self.value(element, type)
        if type == "locator":
            return _address(element)
        if type not in ("seq", "tup", "set", "bag"):
            raise self.unsupported(element)
        items = [self._typed(item, item.tag.removeprefix(self.prefix).lower()) for item in element]
        return sorted(items, key=json.dumps) if type in ("set", "bag") else items


def _address(element: Element) -> str:
    """Where a link points. It is never followed."""
    return next((value for key, value in element.items() if key.endswith("href")), "")
