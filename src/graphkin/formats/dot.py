"""Graphviz DOT files, and sketches, which are written like the inside of a digraph."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from msgspec.structs import replace

from graphkin.errors import ReadError
from graphkin.formats.dot_syntax import Attributes, DotGraph, Html, Subgraph, parse_graphs, parse_statements
from graphkin.formats.source import Source
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import check_size

# The attributes that Graphviz defines. They say how a graph is drawn, apart from those that are read by name below.
_DRAWING = frozenset(
    """_background _draw_ _hdraw_ _hldraw_ _ldraw_ _tdraw_ _tldraw_ area arrowhead arrowsize arrowtail bb beautify
    bgcolor center charset class cluster clusterrank color colorscheme comment compound concentrate constraint damping
    decorate defaultdist dim dimen dir diredgeconstraints distortion dpi edgehref edgetarget edgetooltip edgeurl epsilon
    esep fillcolor fixedsize fontcolor fontname fontnames fontpath fontsize forcelabels gradientangle group head_lp
    headclip headhref headport headtarget headtooltip headurl height href id image imagepath imagepos imagescale
    inputscale key label label_scheme labelangle labeldistance labelfloat labelfontcolor labelfontname labelfontsize
    labelhref labeljust labelloc labeltarget labeltooltip labelurl landscape layer layerlistsep layers layerselect
    layersep layout len levels levelsgap lhead lheight linelength lp ltail lwidth margin maxiter mclimit mindist minlen
    mode model newrank nodesep nojustify normalize notranslate nslimit nslimit1 oneblock ordering orientation
    outputorder overlap overlap_scaling overlap_shrink pack packmode pad page pagedir pencolor penwidth peripheries pin
    pos quadtree quantum radius rank rankdir ranksep ratio rects regular remincross repulsiveforce resolution root
    rotate rotation samehead sametail samplepoints scale searchsize sep shape shapefile showboxes sides size skew
    smoothing sortv splines start style stylesheet tail_lp tailclip tailhref tailport tailtarget tailtooltip tailurl
    target tbbalance tooltip truecolor url vertices viewport voro_margin weight width xdotversion xlp""".split()  # noqa: SIM905
)
_LATIN_1 = re.compile(rb'charset"?\s*+=\s*+"?(?i:l(?:atin-?)?1|iso[-_]?8859-1|iso-ir-100)\b')
_TAG = re.compile(r"<(/?(?:b|i|u|o|s|sub|sup|font)\b)?[^<>]*+>", re.IGNORECASE)
_ESCAPE = re.compile(r"\\(.)")
_RECORD_PART = re.compile(r"\\.|<[^<>]*+>|[{|}]")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?")


def read(source: Source) -> Iterator[Graph]:
    if source.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.not_a_machine("this is a Word template, not a Graphviz file")
    text = source.data.decode("latin-1") if _LATIN_1.search(source.data) else source.text
    check_size(edges=text.count("->"))  # an estimate, to refuse early
    for dot in parse_graphs(text, source.error):
        yield _without_markers(_graph(dot), dot)


def sketch(text: str) -> Graph:
    graph = _graph(parse_statements(text, lambda cause, _: ReadError(f"the sketch: {cause}")))
    if not graph.nodes:
        raise ReadError('the sketch is empty; write it like "patrol -> chase -> attack"')
    return Graph(graph.nodes, tuple(replace(edge, label=edge.label or "*") for edge in graph.edges), "sketch")


def _graph(dot: DotGraph) -> Graph:
    clusters: dict[str, Node] = {}
    homes: dict[str, str] = {}
    _add_clusters(dot.root, None, dot, clusters, homes)
    nodes = [*clusters.values(), *(_node(name, given, homes.get(name)) for name, given in dot.nodes.items())]
    edges = [_edge(*edge, clusters, dot.directed) for edge in dot.edges.values() if not _is_invisible(edge[2])]
    return Graph(tuple(nodes), tuple(edges), attributes=_own(dot.root.attributes), directed=dot.directed)


def _add_clusters(
    scope: Subgraph, parent: str | None, dot: DotGraph, clusters: dict[str, Node], homes: dict[str, str]
) -> None:
    """As in Graphviz's drawings, a node that is named in several clusters lies in the first."""
    for inner in scope.subgraphs.values():
        given = inner.attributes
        named = inner.name.lower().startswith("cluster")
        if not (named or given.get("cluster", "").lower() in ("true", "yes", "1")) or _is_invisible(given):
            _add_clusters(inner, parent, dot, clusters, homes)
            continue
        cluster = inner.name
        while not cluster or cluster in clusters or cluster in dot.nodes:
            cluster = f"{inner.name}#{len(clusters) + len(cluster)}"
        name = inner.name[len("cluster") :].lstrip("_ ") if named else inner.name
        label = _plain(given["label"], inner.name) if "label" in given else "" if name.isdigit() else name
        clusters[cluster] = Node(cluster, label, attributes=_own(given), parent=parent)
        homes.update({member: cluster for member in inner.members if homes.get(member) == parent})
        _add_clusters(inner, cluster, dot, clusters, homes)


def _node(name: str, given: Attributes, parent: str | None) -> Node:
    attributes, shape, label = _own(given), given.get("shape", "").lower(), given.get("label")
    if shape == "point":
        label = ""
    elif label is None:
        label = name
    elif shape in ("record", "mrecord") and not isinstance(label, Html):
        label, *fields = _fields(label, name) or [""]
        if fields:
            attributes["fields"] = " | ".join(fields)
    else:
        label = _plain(label, name)
    accepting = shape == "doublecircle" or given.get("peripheries") == "2"
    return Node(name, label, str(attributes.pop("kind", "final" if accepting else "")), attributes, parent=parent)


def _edge(tail: str, head: str, given: Attributes, clusters: dict[str, Node], directed: bool) -> Edge:
    if not given:
        return Edge(tail, head)
    attributes, direction = _own(given), given.get("dir") if directed else None
    label = _plain(given.get("label", "")) or str(attributes.pop("xlabel", ""))
    tail = str(given["ltail"]) if given.get("ltail") in clusters else tail
    head = str(given["lhead"]) if given.get("lhead") in clusters else head
    if direction == "back":
        tail, head = head, tail
    elif direction in ("both", "none"):
        attributes["dir"] = str(direction)
    return Edge(tail, head, label, str(attributes.pop("kind", "")), attributes)


def _without_markers(graph: Graph, dot: DotGraph) -> Graph:
    """Drop the nodes that only anchor an arrow: the start marker, whose targets become initial, and unseen ones."""
    left = {edge.source for edge in graph.edges}
    kept = {edge.target for edge in graph.edges} | {edge.source for edge in graph.edges if edge.label}
    markers = set()
    for name, given in dot.nodes.items():
        blank = given.get("shape") in ("point", "none", "plain", "plaintext") and not graph.by_id[name].label
        unseen = name.startswith("__start") or _is_invisible(given) or (blank and name in left and graph.directed)
        if unseen and name not in kept:
            markers.add(name)
    initial = {edge.target for edge in graph.edges if edge.source in markers}
    nodes = [replace(node, initial=node.id in initial) for node in graph.nodes if node.id not in markers]
    edges = [edge for edge in graph.edges if edge.source not in markers]
    return Graph(tuple(nodes), tuple(edges), attributes=graph.attributes, directed=graph.directed)


def _is_invisible(given: Attributes) -> bool:
    return "invis" in given.get("style", "")


def _own(given: Attributes) -> dict[str, Any]:
    """The attributes that are not about drawing. DOT has only text, so a numeral is taken as a number."""
    own: dict[str, Any] = {}
    for key, value in given.items():
        if value and key.lower() not in _DRAWING:
            number = _NUMBER.fullmatch(value)
            own[key] = (float(value) if number[1] else int(value)) if number else _plain(value)
    return own


def _plain(label: str, name: str = "") -> str:
    """The text that a label shows, on one line."""
    if isinstance(label, Html):
        label = _TAG.sub(lambda tag: "" if tag[1] else " ", label)
    elif "\\" in label:
        # The name is put in once, so that a label cannot multiply the size of the file.
        label = _ESCAPE.sub(lambda escape: " " if escape[1] in "nlr" else escape[1], label.replace("\\N", name, 1))
    return " ".join(unescape(label).split())


def _fields(record: str, name: str) -> list[str]:
    """The texts of a record's fields, without their ports."""
    cut = _RECORD_PART.sub(lambda part: part[0] if part[0][0] == "\\" else "" if part[0][0] == "<" else "\0", record)
    return [text for part in cut.split("\0") if (text := _plain(part, name))]
