"""Graphs and matches as lines for a terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from graphkin.graph import Edge, Graph, Node
from graphkin.report.phrases import (
    attribute_phrases,
    coverage_phrase,
    match_phrase,
    node_path,
    node_title,
    size_phrase,
    source_name,
)
from graphkin.report.text import Paint, printable, shortened, table, tail

if TYPE_CHECKING:
    from graphkin.measures import Match

_LONGEST_ATTRIBUTE = 100
_LONGEST_PATH = 56


def graph_lines(graphs: Sequence[Graph], paint: Paint) -> Iterator[str]:
    """Each graph's heading, its nodes as an outline, and its edges."""
    for number, graph in enumerate(graphs):
        if number:
            yield ""
        direction = "" if graph.directed else ", undirected"
        yield f"{paint(printable(graph.name), 'bold')}: {size_phrase(graph)}{direction}"
        yield from (paint(printable(phrase), "dim") for phrase in attribute_phrases(graph.attributes))
        yield from _outline(graph, paint)
        if graph.edges:
            yield ""
            yield from (_edge_line(graph, edge, paint) for edge in graph.edges)


def _outline(graph: Graph, paint: Paint) -> Iterator[str]:
    waiting = [(node, "") for node in reversed(graph.children[None])]
    while waiting:
        node, indent = waiting.pop()
        last = node is graph.children[node.parent][-1]
        flags = [node.kind * (node.kind != node_title(node)), "initial" * node.initial]
        yield f"{indent}{'└─' if last else '├─'} {printable(node_title(node))}{_particulars(node, flags, paint)}"
        waiting += [(child, indent + ("   " if last else "│  ")) for child in reversed(graph.children.get(node.id, []))]


def _edge_line(graph: Graph, edge: Edge, paint: Paint) -> str:
    source, target = (node_title(graph.by_id[end]) for end in (edge.source, edge.target))
    text = f"{source} {'->' if graph.directed else '--'} {target}" + (f": {edge.label}" if edge.label else "")
    return printable(text) + _particulars(edge, [edge.kind], paint)


def _particulars(element: Node | Edge, flags: list[str], paint: Paint) -> str:
    flags = [*filter(None, flags), *([f"weight {element.weight:g}"] if element.weight != 1 else [])]
    phrases = [shortened(phrase, _LONGEST_ATTRIBUTE) for phrase in attribute_phrases(element.attributes)]
    return (paint(printable(f" ({', '.join(flags)})"), "cyan") if flags else "") + (
        paint(printable(f"  {', '.join(phrases)}"), "dim") if phrases else ""
    )


def match_lines(match: "Match", paint: Paint) -> Iterator[str]:
    """The score, then the mapping: the paired nodes and those left over on each side."""
    yield paint(match_phrase(match), "bold")
    if not match.proven:
        yield "The search ended early. A larger --budget may narrow the range."
    details = match.details
    rows = [(_place(match.a, a), f"{similarity:.2f}", _place(match.b, b)) for a, b, similarity in details.nodes]
    rows += [(_place(match.a, node), "", "-") for node in details.nodes_only_in_a]
    rows += [("-", "", _place(match.b, node)) for node in details.nodes_only_in_b]
    if rows:
        first, second = (tail(source_name(graph), _LONGEST_PATH) for graph in (match.a, match.b))
        heading, *lines = table([(first, "", second), *rows])
        yield from (f"paired: {coverage_phrase(match)}", "", paint(heading, "bold"), *lines)


def _place(graph: Graph, node: Node) -> str:
    return tail(node_path(graph, node.id), _LONGEST_PATH)
