"""Two graphs side by side. Paired nodes bear the same number."""

import os
from collections.abc import Iterator, Sequence

from graphkin.graph import Edge, Graph
from graphkin.measures import Match
from graphkin.report.drawing.folding import around
from graphkin.report.drawing.painting import draw
from graphkin.report.drawing.scene import Scene, scene_of
from graphkin.report.page import Entry, Page, Pane, Symbol, View
from graphkin.report.phrases import coverage_phrase, match_phrase, node_title, source_name
from graphkin.report.pictures import UPRIGHT
from graphkin.report.text import tail

LEGEND = [Symbol("1", "paired", "the same number marks partners"), Symbol("−", "unpaired", "dashed: no partner")]

_LARGEST_UNFOLDED = 40
_LONGEST_SOURCE = 70


def match_page(match: Match) -> Page:
    """The two graphs, and the list of their pairs."""
    summary = f"{match_phrase(match)}; paired: {coverage_phrase(match)}"
    return Page(f"{match.a.name} and {match.b.name}", summary, match_views([match]), list(_entries(match)), LEGEND)


def match_views(matches: Sequence[Match]) -> list[View]:
    """A view of each match."""
    drawings = draw([scene for match in matches for scene in _scenes(match)], UPRIGHT)
    return [
        [Pane(_name(match.a), left), Pane(f"{_name(match.b)}: {match_phrase(match)}", right)]
        for match, left, right in zip(matches, drawings[::2], drawings[1::2], strict=True)
    ]


def _name(graph: Graph) -> str:
    """The file, and the graph's name unless the file's says it."""
    source = tail(source_name(graph), _LONGEST_SOURCE)
    return source if graph.name in os.path.basename(source) else f"{graph.name} in {source}"


def _entries(match: Match) -> Iterator[Entry]:
    details = match.details
    for number, (a, b, similarity) in enumerate(details.nodes, 1):
        title = " ↔ ".join(dict.fromkeys([node_title(a), node_title(b)]))
        yield Entry(title, f"similarity {similarity:.2f}", key=f"p{number}", sign=str(number))
    for side, graph, nodes in (("a", match.a, details.nodes_only_in_a), ("b", match.b, details.nodes_only_in_b)):
        for number, node in enumerate(nodes):
            yield Entry(node_title(node), f"only in {graph.name}", key=f"{side}{number}", sign="−", mark="unpaired")


def _scenes(match: Match) -> Iterator[Scene]:
    details = match.details
    sides = (("a", match.a, details.nodes_only_in_a), ("b", match.b, details.nodes_only_in_b))
    for place, (side, graph, unpaired) in enumerate(sides):
        scene = scene_of(graph, detailed=False)
        for number, pair in enumerate(details.nodes, 1):
            box = scene.boxes[(pair.a, pair.b)[place].id]
            box.marks, box.badge = ["paired"], f"{box.badge} {number}".strip()
            box.keys.append(f"p{number}")
        for number, node in enumerate(unpaired):
            scene.boxes[node.id].marks, scene.boxes[node.id].keys = ["unpaired"], [f"{side}{number}"]
        paired_edges = [(pair.a, pair.b)[place] for pair in details.edges]
        _mark_arrows(scene, graph, paired_edges, (details.edges_only_in_a, details.edges_only_in_b)[place])
        paired = {box.id for box in scene.boxes.values() if box.badge}
        yield around(scene, paired, "more") if paired and len(scene.boxes) > _LARGEST_UNFOLDED else scene


def _mark_arrows(scene: Scene, graph: Graph, paired: list[Edge], unpaired: list[Edge]) -> None:
    """Edges that the hierarchy mode made up or gave other ends are not in the scene, and mark nothing."""
    arrows: dict[tuple[str, ...], list[int]] = {}
    for number, edge in enumerate(graph.edges):
        arrows.setdefault(_identity(edge), []).append(number)
    for number, edge in enumerate([*paired, *unpaired]):
        if waiting := arrows.get(_identity(edge)):
            arrow = scene.arrows[waiting.pop()]
            arrow.keys, arrow.mark = [f"e{number}"] * (number < len(paired)), "" if number < len(paired) else "unpaired"


def _identity(edge: Edge) -> tuple[str, ...]:
    return edge.source, edge.target, edge.label, edge.kind, repr(edge.attributes)
