"""From a scene to the plan of its layout: which arrows are drawn, which boxes are trees, and how large all text is."""

from msgspec.structs import replace

from graphkin.report.drawing.geometry import Link, Plan, Shape
from graphkin.report.drawing.layout import PictureError
from graphkin.report.drawing.scene import Arrow, Box, Line, Scene
from graphkin.report.text import width

LINE_HEIGHT = 15
TEXT_INSET = 11
TEXT_MARGIN = 7
MOST_ARROWS = 1000

_MOST_CAPTIONED_ARROWS = 200
_MOST_ROWS = 8
_NARROW, _BROAD = frozenset("fijlrtI.,:;|!'\"()[]{}/- "), frozenset("mwMW@%…→")


def simplified(scene: Scene) -> Scene:
    """The scene with only such arrows as Graphviz routes well.

    Internal transitions and a composite's own loops become rows of their box, as in UML. An arrow between a composite
    and something inside it ends at a stub that repeats the composite's name. Parallel arrows become one.
    """
    boxes, composites = dict(scene.boxes), scene.children()
    bundles: dict[tuple[str, str, str, str], list[Arrow]] = {}
    for arrow in scene.arrows:
        source, target = arrow.source, arrow.target
        if source != target and source in scene.lineage(target):
            source = _stub(boxes, source)
        elif source != target and target in scene.lineage(source):
            target = _stub(boxes, target)
        bundles.setdefault((source, target, arrow.kind, arrow.mark), []).append(arrow)
    arrows = []
    for (source, target, kind, mark), bundle in bundles.items():
        if source == target and (kind == "internal" or source in composites):
            rows = [_loop_row(arrow) for arrow in bundle]
            boxes[source] = replace(boxes[source], lines=boxes[source].lines + _capped(rows))
        else:
            rows = (
                [row for arrow in bundle for row in arrow.lines]
                if mark or len(bundles) <= _MOST_CAPTIONED_ARROWS
                else []
            )
            keys = [key for arrow in bundle for key in arrow.keys]
            tip = "\n".join(arrow.tip for arrow in bundle if arrow.tip)
            arrows.append(Arrow(source, target, _capped(rows), kind, mark, keys, tip))
    if len(arrows) > MOST_ARROWS:
        raise PictureError(f"too large to draw: {len(arrows):,} arrows after folding, and the limit is {MOST_ARROWS:,}")
    return Scene(boxes, arrows, scene.directed)


def _stub(boxes: dict[str, Box], composite: str) -> str:
    stub_id = f"\0{composite}"
    titles = [Line(row.text) for row in boxes[composite].lines if row.style == "title"]
    boxes[stub_id] = Box(stub_id, composite, titles[:1], kind="stub", tip="the composite around this box")
    return stub_id


def _loop_row(arrow: Arrow) -> Line:
    text = " ".join(row.text for row in arrow.lines[:2]) + (" …" if arrow.lines[2:] else "")
    return Line(
        f"{'•' if arrow.kind == 'internal' else '↻'} {text}",
        f"marked {arrow.mark}" if arrow.mark else "detail",
        arrow.keys,
    )


def _capped(rows: list[Line]) -> list[Line]:
    if len(rows) <= _MOST_ROWS:
        return rows
    rest = rows[_MOST_ROWS - 1 :]
    return [*rows[: _MOST_ROWS - 1], Line(f"and {len(rest)} more", keys=[key for row in rest for key in row.keys])]


def plan_of(scene: Scene, aspect: float) -> Plan:
    """The plan of a simplified scene. Its shapes and links are in the order of the boxes and arrows."""
    numbers: dict[str | None, int] = {None: -1} | {box_id: number for number, box_id in enumerate(scene.boxes)}
    trees = _trees(scene)
    shapes = tuple(
        Shape(
            numbers[box.parent],
            max(_block_width(box.lines) + 2 * TEXT_INSET, 32),
            max(len(box.lines), 1) * LINE_HEIGHT + 2 * TEXT_MARGIN,
            box.id in trees,
            box.initial,
        )
        for box in scene.boxes.values()
    )
    links = tuple(
        Link(numbers[arrow.source], numbers[arrow.target], _block_width(arrow.lines), len(arrow.lines) * LINE_HEIGHT)
        for arrow in scene.arrows
    )
    return Plan(shapes, links, scene.directed, aspect)


def _trees(scene: Scene) -> set[str]:
    """The boxes that no arrow reaches into and that are ordered, hold only a tree, or are part of one."""
    reached = {
        box_id for arrow in scene.arrows for end in (arrow.source, arrow.target) for box_id in scene.lineage(end)
    }
    children, trees = scene.children(), set()
    for box in reversed(scene.boxes.values()):
        inside = children.get(box.id, [])
        if box.id not in reached and (box.ordered or (len(inside) == 1 and inside[0].id in trees)):
            trees.add(box.id)
    for box in scene.boxes.values():
        if box.parent in trees:
            trees.add(box.id)
    return trees


def _block_width(lines: list[Line]) -> float:
    widths = (text_width(row.text, 13.8 if row.style == "title" else 11) + 6 for row in lines)
    return round(max(widths, default=0))


def text_width(text: str, font_size: float) -> float:
    """About how wide text is in Helvetica or Arial. No font is consulted, so every machine draws the same picture."""
    return font_size * sum(
        0.31 if letter in _NARROW else 0.9 if letter in _BROAD else 0.7 if letter.isupper() else 0.56 * width(letter)
        for letter in text
    )
