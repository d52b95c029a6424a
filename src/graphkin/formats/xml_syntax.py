"""Parsing XML without touching the network or other files, and what all XML readers ask of an element."""

import re
from collections.abc import Container, Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

from lxml import etree
from lxml.etree import _Element as Element

from graphkin.formats.code import expression, script
from graphkin.graph.limits import MAX_NODES, check_size

if TYPE_CHECKING:
    from graphkin.formats.source import Source

__all__ = ["Element", "check_node_count", "local_name", "namespace", "outline", "parse_xml", "root_name", "squeeze"]

MAX_ATTRIBUTES = 500
_LONG_TAG = re.compile(rb"<[^<]{2500}")
# libxml2 itself refuses more than 256 levels, and entities that multiply the size of a document.
# Leave `collect_ids` alone: turning it off makes libxml2 load an external DTD.
_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}


def parse_xml(source: "Source", data: bytes) -> Element:
    """The root element of `data`, which is the content of `source`."""
    source.check_items(data.count(b"<"))
    root = _parse(source, data)
    # Listing an element's attributes takes quadratic time. Only a long stretch without a tag can hold very many.
    if data.count(b"=") > 10 * MAX_ATTRIBUTES and _LONG_TAG.search(data):
        for element in root.xpath(f"//*[@*[{MAX_ATTRIBUTES + 1}]]"):
            raise source.error(f"an element has more than the limit of {MAX_ATTRIBUTES} attributes", element.sourceline)
    return root


def _parse(source: "Source", data: bytes) -> Element:
    parser = etree.XMLParser(**_SAFE)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        faults = parser.error_log.filter_from_errors()
        if faults and all(fault.type == etree.ErrorTypes.WAR_NS_URI for fault in faults):
            # Some tools put spaces in a namespace's name. The document is well-formed all the same.
            return etree.fromstring(data, etree.XMLParser(recover=True, **_SAFE))
        cause = squeeze(error.msg.rpartition(", line ")[0] or error.msg)
        if "Excessive depth" in cause:
            cause = "elements are nested deeper than the limit of 256 levels"
        elif "encoding" in cause and "bytes" in cause.lower():
            cause = "its bytes contradict the declared encoding (UTF-8 if none); save it in that encoding"
        else:
            cause = f"malformed XML: {cause}"
        raise source.error(cause, error.lineno) from None


def check_node_count(source: "Source", elements: Iterable[Element]) -> None:
    """Refuse a file with too many elements that stand for nodes, before any node is made."""
    if len(source.data) > len("<a/>") * MAX_NODES:
        check_size(nodes=sum(1 for _ in islice(elements, MAX_NODES + 1)))


def root_name(head: bytes) -> str:
    """The name of the root element, from the start of a file that may be broken."""
    try:
        root = etree.fromstring(head.lstrip(), etree.XMLParser(recover=True, **_SAFE))
        return "" if root is None else local_name(root).rpartition(":")[2]
    except (etree.XMLSyntaxError, UnicodeError):
        return ""


def local_name(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def namespace(element: Element) -> str:
    """The start that the tags of this element's namespace share: `{uri}`, or nothing."""
    return element.tag[: element.tag.rfind("}") + 1]


def outline(element: Element, ignored: Container[str] = ()) -> str:
    """An element as one line, `send(delay=1s, event=go) {param(...)}`, whatever its layout and prefixes.

    Elements of another namespace with an `ignored` name are left out.
    """
    line = name = local_name(element)
    if arguments := [f"{key.rpartition('}')[2]}={expression(value)}" for key, value in element.items()]:
        line += f"({', '.join(sorted(arguments))})"
    content = script(element.text) if name == "script" else expression(element.text)
    if len(element):
        parts = [content]
        for child in element:
            is_ignored = local_name(child) in ignored and namespace(child) != namespace(element)
            parts += ("" if is_ignored else outline(child, ignored), expression(child.tail))
        content = "; ".join(filter(None, parts))
    return f"{line} {{{content}}}" if content else line


def squeeze(text: str | None) -> str:
    """Text with each run of white space, which is layout, as one space."""
    return " ".join(text.split()) if text else ""
