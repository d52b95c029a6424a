"""Graphs as they were read."""

from collections.abc import Sequence

from graphkin.graph import Graph
from graphkin.report.drawing.painting import draw
from graphkin.report.drawing.scene import Scene, scene_of
from graphkin.report.page import Entry, Page, Pane
from graphkin.report.phrases import node_title, size_phrase
from graphkin.report.pictures import MOST_VIEWS, WIDE
from graphkin.report.text import counted

_MOST_ENTRIES = 2000


def graphs_page(graphs: Sequence[Graph], title: str) -> Page:
    """One graph with a list of its nodes, or several with a list of them."""
    shown = graphs[:MOST_VIEWS]
    drawings = draw([_scene(graph) for graph in shown], WIDE)
    if len(graphs) == 1:
        return Page(title, size_phrase(graphs[0]), [[Pane("", drawings[0])]], _node_entries(graphs[0]))
    views = [[Pane(graph.name, drawing)] for graph, drawing in zip(shown, drawings, strict=True)]
    entries = [Entry(graph.name, size_phrase(graph), number) for number, graph in enumerate(shown)]
    cut = f"; the first {MOST_VIEWS} are drawn" if len(graphs) > MOST_VIEWS else ""
    return Page(title, counted(len(graphs), "graph") + cut, views, entries)


def _scene(graph: Graph) -> Scene:
    scene = scene_of(graph, detailed=True)
    for number, box in enumerate(scene.boxes.values()):
        box.keys = [f"n{number}"]
    for number, arrow in enumerate(scene.arrows):
        arrow.keys = [f"e{number}"]
    return scene


def _node_entries(graph: Graph) -> list[Entry]:
    return [
        Entry(node_title(node), key=f"n{number}", indent=sum(1 for _ in graph.ancestors(node.id)))
        for number, node in enumerate(graph.nodes[:_MOST_ENTRIES])
    ]
