"""What a picture shows, before it has any geometry."""

from textwrap import wrap

from msgspec import Struct

from graphkin.graph import Edge, Graph, Node
from graphkin.report.phrases import attribute_phrases, edge_caption, node_title
from graphkin.report.text import printable, shortened

_TITLE_COLUMNS = 28
_TITLE_ROWS = 4
_LINE_COLUMNS = 44
_ATTRIBUTE_ROWS = 3
_TIP_COLUMNS = 300


class Line(Struct):
    """One row of printable text. Its style is a class of the style sheet."""

    text: str
    style: str = "detail"
    keys: list[str] = []


class Box(Struct):
    """A node, or several that were folded into one. On a page, elements that share a key light up together."""

    id: str
    parent: str | None
    lines: list[Line]
    kind: str = ""
    ordered: bool = False
    initial: bool = False
    marks: list[str] = []
    badge: str = ""
    keys: list[str] = []
    tip: str = ""
    size: int = 1
    """How many nodes this box stands for."""


class Arrow(Struct):
    """An edge, or several between the same two boxes."""

    source: str
    target: str
    lines: list[Line]
    kind: str = ""
    mark: str = ""
    keys: list[str] = []
    tip: str = ""


class Scene(Struct):
    """Boxes by id, each after its parent, and the arrows between them."""

    boxes: dict[str, Box]
    arrows: list[Arrow]
    directed: bool = True

    def children(self) -> dict[str | None, list[Box]]:
        """The boxes inside each composite, by its id; the top-level boxes are under None."""
        children: dict[str | None, list[Box]] = {None: []}
        for box in self.boxes.values():
            children.setdefault(box.parent, []).append(box)
        return children

    def lineage(self, box_id: str | None) -> list[str]:
        """The id of a box, and those of the composites around it from the inside out."""
        ids = []
        while box_id is not None:
            ids.append(box_id)
            box_id = self.boxes[box_id].parent
        return ids


def line(text: str, style: str = "detail") -> Line:
    """A row made from users' text, cut to a width that suits a box."""
    return Line(shortened(printable(" ".join(text.split())), _LINE_COLUMNS), style)


def _wrapped(text: str, style: str) -> list[Line]:
    text = shortened(" ".join(text.split()), _TIP_COLUMNS)
    if len(text) <= _TITLE_COLUMNS or " " not in text:
        return [line(text, style)] if text else []
    rows = wrap(text, _TITLE_COLUMNS, max_lines=_TITLE_ROWS, placeholder=" …", break_long_words=False)
    return [line(row, style) for row in rows]


def _tip(heading: str, phrases: list[str]) -> str:
    return "\n".join(shortened(printable(row), _TIP_COLUMNS) for row in [heading, *phrases])


def box_for(node: Node, *, detailed: bool) -> Box:
    """A node's box. Its attributes are all in the tool tip, and the first few are in the box if `detailed`."""
    title, phrases = node_title(node), attribute_phrases(node.attributes)
    lines = _wrapped(title, "title")
    if node.kind and node.kind.casefold() != title.casefold():
        lines.insert(0, line(node.kind, "kind"))
    if detailed:
        lines += [line(phrase) for phrase in phrases[:_ATTRIBUTE_ROWS]]
        if len(phrases) > _ATTRIBUTE_ROWS:
            lines[-1] = Line(f"and {len(phrases) - _ATTRIBUTE_ROWS + 1} more")
    return Box(node.id, node.parent, lines, node.kind, node.ordered, node.initial, tip=_tip(title, phrases))


def arrow_for(edge: Edge) -> Arrow:
    """An edge's arrow, captioned as in a statechart."""
    lines = _wrapped(edge_caption(edge), "caption")
    tip = _tip(edge.label or edge.kind, attribute_phrases(edge.attributes))
    return Arrow(edge.source, edge.target, lines, edge.kind, tip=tip.strip())


def scene_of(graph: Graph, *, detailed: bool) -> Scene:
    """The whole graph, unmarked. The arrows are in the order of its edges."""
    boxes = {node.id: box_for(node, detailed=detailed) for node in graph.nodes}
    return Scene(boxes, [arrow_for(edge) for edge in graph.edges], graph.directed)
