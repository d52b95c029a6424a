"""Every format, and how a file is recognised as one of them.

A reader is a module of this package with `read(source: Source) -> Iterable[Graph]`. One whose files refer to other
files has `parse` and `link` instead (see `references`). It is imported when the first such file is met.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from graphkin.errors import OptionError, ReadError
from graphkin.formats.source import Source


class Format(NamedTuple):
    """A file is of this format if its extension, or else any one of the three tests of its content, says so."""

    name: str
    module: str
    extensions: tuple[str, ...] = ()
    root: str = ""
    """The name of the root element of an XML file."""
    opening: str = ""
    """A regular expression that matches at the start of the text."""
    shape: Callable[[Any], bool] | None = None
    """A test of a JSON or YAML document."""


def _is_native(document: Any) -> bool:
    if isinstance(document, list):
        return any(_is_native(item) for item in document if isinstance(item, dict))
    if not isinstance(document, dict):
        return False
    keys = document.keys()
    if keys <= {"name", "attributes", "ranges", "directed", "initial", "nodes", "edges"}:
        return bool(keys & {"attributes", "nodes", "edges"})
    return any(  # with an unknown key, which may be a slip of the pen
        isinstance(document.get(key), list) and any(map(_has(field), document[key]))
        for key, field in (("nodes", "id"), ("edges", "source"))
    )


def _has(*keys: str) -> Callable[[Any], bool]:
    return lambda document: isinstance(document, dict) and all(key in document for key in keys)


def _is_xstate(document: Any) -> bool:
    """Plenty of data has `states`, so something else must look like a machine too."""
    if not (_has("states")(document) and isinstance(document["states"], dict)):
        return False
    states = document["states"].values()
    with_transitions = any(isinstance(state, dict) and state.keys() & {"on", "after", "always"} for state in states)
    return with_transitions or "initial" in document or document.get("type") == "parallel" or "parallel" in document


def _is_node_link(document: Any) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    return _has("nodes")(first) and isinstance(first["nodes"], list) and ("links" in first or "multigraph" in first)


def _is_cbrkit(document: Any) -> bool:
    """One graph, or a case base: a list of graphs or an object of them by name."""
    cases = document.values() if isinstance(document, dict) else document if isinstance(document, list) else ()
    return any(
        _has("nodes", "edges")(graph) and isinstance(graph["nodes"], dict) and isinstance(graph["edges"], dict)
        for graph in (document, next(iter(cases), document))
    )


# The first match wins, so the native format, whose shape is the least particular, comes last.
FORMATS = (
    Format("scxml", "scxml", (".scxml",), root="scxml"),
    Format("btcpp", "behavior_tree", root="root"),
    Format("bpmn", "bpmn", (".bpmn", ".bpmn2"), root="definitions"),
    Format("graphml", "graphml", (".graphml",), root="graphml"),
    Format("gxl", "gxl", (".gxl",), root="gxl"),
    Format(
        "molecules",
        "molecules",
        opening=r"(?i)(?:\s|[#%].*)*+t(?:[ \t]+#[ \t]*\S|(?:[ \t]+\S+){0,2}\s+v[ \t]+\d)",
    ),
    Format(
        "dot",
        "dot",
        (".dot", ".gv"),
        opening=r"(?is)(?:\s+|(?://|#)[^\n]*|/\*.*?\*/)*+(?:strict\s+)?(?:di)?graph\b\s*+(?:\"[^\"]*\"|[\w.]*)\s*\{",
    ),
    Format("plantuml", "plantuml", (".puml", ".plantuml", ".pu", ".iuml", ".wsd"), opening=r"(?:'.*|\s)*+@startuml"),
    Format("mermaid", "mermaid", (".mmd", ".mermaid"), opening=r"(?ms).*?^[ \t]*+stateDiagram(?:-v2)?\s"),
    Format("godot", "godot", (".tscn", ".tres"), opening=r"\s*\[gd_(?:scene|resource)\b"),
    Format("asl", "asl", (".asl",), shape=_has("StartAt", "States")),
    Format("xstate", "xstate", shape=_is_xstate),
    Format("sismic", "sismic", shape=_has("statechart")),
    Format("node-link", "node_link", shape=_is_node_link),
    Format("cbrkit", "cbrkit", shape=_is_cbrkit),
    Format("native", "native", shape=_is_native),
)
_BY_EXTENSION = {extension: entry for entry in FORMATS for extension in entry.extensions}
_DATA_EXTENSIONS = (".json", ".yaml", ".yml")
EXTENSIONS = frozenset({*_BY_EXTENSION, *_DATA_EXTENSIONS, ".xml", ".txt"})
"""The files of a folder that are looked at."""

_MACHINE_KEY = r"""(?:nodes|edges|attributes|states|States|statechart)["']?\s*:"""
"""Every machine in JSON or YAML has one of these keys, so other files need not be parsed, nor be well-formed."""


def named(name: str) -> Format:
    """The format that an option names."""
    for entry in FORMATS:
        if entry.name == str(name).lower():
            return entry
    raise OptionError(f"unknown format {name!r}; the formats are {_names()}")


def recognise(source: Source, *, in_folder: bool = False) -> Format:
    """The format of a file. One that was only met in a folder is parsed only if it may well be a machine."""
    if not source.head:
        raise source.not_a_machine("the file is empty")
    entry = _BY_EXTENSION.get(source.extension)
    if entry is None and source.opening.lstrip().startswith("<"):
        entry = _by_root(source, in_folder)
    elif entry is None:
        entry = _by_opening(source) or _by_shape(source, in_folder)
    if entry is None:
        raise source.not_a_machine(f"not a machine in any known format ({_names()})")
    return entry


def _by_root(source: Source, in_folder: bool) -> Format | None:
    from graphkin.formats.xml_syntax import local_name, root_name

    by_root = {entry.root: entry for entry in FORMATS if entry.root}
    try:
        return by_root.get(local_name(source.xml))
    except ReadError:
        entry = by_root.get(root_name(source.head))
        if entry is None and not in_folder:
            raise
        return entry


def _by_opening(source: Source) -> Format | None:
    if source.extension in _DATA_EXTENSIONS:
        return None
    return next((entry for entry in FORMATS if entry.opening and re.match(entry.opening, source.opening)), None)


def _by_shape(source: Source, in_folder: bool) -> Format | None:
    is_data = source.extension in _DATA_EXTENSIONS
    if in_folder and not is_data:
        return None
    if (in_folder or not is_data) and not _has_machine_key(source):
        return None
    document = source.document
    return next((entry for entry in FORMATS if entry.shape and entry.shape(document)), None)


def _has_machine_key(source: Source) -> bool:
    if re.search(_MACHINE_KEY, source.opening):
        return True
    try:
        return bool(re.search(_MACHINE_KEY, source.text))
    except ReadError:
        return False


def _names() -> str:
    return ", ".join(sorted(entry.name for entry in FORMATS))
