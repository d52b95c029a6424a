"""The `t`/`v`/`e` text format of graph-mining collections, such as the AIDS and PubChem molecules."""

import codecs
import io
import re
from collections.abc import Iterator
from sys import intern
from typing import Any

from graphkin.errors import InvalidGraphError
from graphkin.formats.source import Source
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import check_size

MAX_COLLECTION_BYTES = 1 << 30
MAX_GRAPH_BYTES = 16 << 20
MAX_GRAPHS = 1_000_000
_NOTHING: dict[str, Any] = {}
_HEADER = re.compile(r"\n[ \t]*[tT](?![^ \t\n])")


class _Nodes(dict[str, Node]):
    """The node that a line stands for. A collection repeats few lines many times, so its graphs share their nodes."""

    def __missing__(self, line: str) -> Node:
        letter, node_id, *label = line.split()
        if letter not in ("v", "V"):
            raise ValueError
        node = self[line] = Node(intern(node_id), intern(" ".join(label)), "", _NOTHING)
        return node


class _Edges(dict[str, Edge]):
    def __missing__(self, line: str) -> Edge:
        letter, source, target, *label = line.split()
        if letter not in ("e", "E"):
            raise ValueError
        edge = self[line] = Edge(intern(source), intern(target), intern(" ".join(label)), "", _NOTHING)
        return edge


def read(source: Source) -> Iterator[Graph]:
    nodes, edges = _Nodes(), _Edges()
    line = 0
    for number, record in enumerate(_records(source)):
        if number > MAX_GRAPHS:
            raise source.error(f"the file holds more than the limit of {MAX_GRAPHS:,} graphs")
        lines = record.split("\n")
        header = lines[0].replace("#", " ").split()
        name = header[0] if header else ""
        if number == 0:
            if any(_split_lines(source, lines, line, nodes, edges)):
                raise source.error("expected `t # ID` before the first vertex", 1)
        elif name != "-1" or "".join(lines[1:]).strip():  # gSpan ends a file with `t # -1`
            yield _graph(source, name, record, lines, line, nodes, edges)
        line += len(lines)


def _records(source: Source) -> Iterator[str]:
    """The text before the first `t` line, then what follows each `t` up to the next."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(source.encoding)(), translate=True)
    pieces: list[str] = []  # of the record that has not ended yet
    last_line = "\n"
    for block in source.blocks(MAX_COLLECTION_BYTES):
        try:
            text = last_line + decoder.decode(block)
        except UnicodeDecodeError:
            raise source.error("the text is not valid UTF-8; save the file as UTF-8") from None
        end = text.rfind("\n")
        first, *others = _HEADER.split(text[:end])
        last_line = text[end:]
        pieces.append(first)
        if others:
            yield "".join(pieces)
            pieces = [others.pop()]
            yield from others
        elif sum(map(len, pieces)) + len(last_line) > MAX_GRAPH_BYTES:
            raise source.error(f"one graph is larger than the limit of {MAX_GRAPH_BYTES >> 20} MB")
    yield from _HEADER.split(("".join(pieces) + last_line).rstrip())


def _graph(source: Source, name: str, record: str, lines: list[str], line: int, nodes: _Nodes, edges: _Edges) -> Graph:
    first_edge = 1 + record.count("\nv")
    try:
        check_size(first_edge - 1, len(lines) - first_edge)
        try:
            own_nodes = tuple(map(nodes.__getitem__, lines[1:first_edge]))
            own_edges = tuple(map(edges.__getitem__, lines[first_edge:]))
        except ValueError:
            own_nodes, own_edges = _split_lines(source, lines, line, nodes, edges)
        return Graph(own_nodes, own_edges, name, _NOTHING, _NOTHING, False)
    except InvalidGraphError as error:
        raise source.error(f"in graph {name}: {error}", line) from None


def _split_lines(
    source: Source, lines: list[str], line: int, nodes: _Nodes, edges: _Edges
) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
    """The slow way, for a graph with empty lines, comments, faults, or vertices after edges."""
    own_nodes, own_edges = [], []
    for number, text in enumerate(lines[1:], line + 1):
        letter = text.lstrip()[:1]
        try:
            if letter in ("v", "V"):
                own_nodes.append(nodes[text])
            elif letter not in ("", "#", "%"):
                own_edges.append(edges[text])
        except ValueError:
            raise source.error(
                f"expected `t # ID`, `v ID LABEL` or `e ID ID LABEL`, not {text[:40]!r}", number
            ) from None
    return tuple(own_nodes), tuple(own_edges)
