"""Scenes as SVG elements. How they look is in picture.css."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import hypot
from typing import NamedTuple

from graphkin.report.drawing.folding import fitted
from graphkin.report.drawing.geometry import Layout, Plan, Rectangle, Route
from graphkin.report.drawing.layout import lay_out
from graphkin.report.drawing.planning import LINE_HEIGHT, TEXT_INSET, TEXT_MARGIN, plan_of, simplified, text_width
from graphkin.report.drawing.scene import Arrow, Box, Line, Scene

_BORDER = 20
_DECISIONS = ("choice", "fork", "join", "gateway")
_ROUND = ("final", "history", "any", "external", "stub", "event")
_DASHED_ARROWS = ("message", "boundary", "link", "folded")


class Drawing(NamedTuple):
    """SVG elements that fill a rectangle whose corner is the origin."""

    width: float
    height: float
    elements: str


def draw(scenes: Sequence[Scene], aspect: float) -> list[Drawing]:
    """Each scene, folded to fit, at about the given ratio of width to height."""
    scenes = [simplified(fitted(scene)) for scene in scenes]
    plans = [plan_of(scene, aspect) for scene in scenes]
    return [_paint(*parts) for parts in zip(scenes, plans, lay_out(plans), strict=True)]


def element(name: str, content: str = "", **attributes: object) -> str:
    """An SVG or HTML element around ready markup. Empty attributes are left out, and `data_x` is written `data-x`."""
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{round(value, 1) if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
        if value != ""
    )
    return f"<{name}{written}>{content}</{name}>"


def group(parts: Iterable[str], classes: Iterable[str], keys: Iterable[str] = (), tip: str = "") -> str:
    """Elements that are styled, found and described as one."""
    content = (element("title", escape(tip)) if tip else "") + "".join(parts)
    return element("g", content, class_=" ".join(filter(None, classes)), data_keys=" ".join(dict.fromkeys(keys)))


def badge(text: str, x: float, y: float, mark: str) -> str:
    """A small sign with its centre at (x, y)."""
    width = max(text_width(text, 12) + 8, 17)
    plate = element("rect", x=x - width / 2, y=y - 8.5, width=width, height=17, rx=8.5)
    return group([plate, element("text", escape(text), x=x, y=y + 4)], ["badge", mark])


def _marked(mark: str) -> str:
    return mark and f"marked {mark}"


def _paint(scene: Scene, plan: Plan, layout: Layout) -> Drawing:
    parents = {shape.parent for shape in plan.shapes}
    branches, boxes = [], []
    for number, (box, shape) in enumerate(zip(scene.boxes.values(), plan.shapes, strict=True)):
        place = layout.rectangles[number]
        boxes.append(_box(box, place, shape.height, frame=number in parents and not shape.tree))
        if shape.parent >= 0 and plan.shapes[shape.parent].tree:
            branches.append((bool(box.marks), _branch(layout.rectangles[shape.parent], place, box)))
    arrows = [_arrow(arrow, layout.routes[number]) for number, arrow in enumerate(scene.arrows)]
    # Marked branches go last, so that they show where several share a trunk.
    parts = [*boxes, *(branch for _, branch in sorted(branches, key=lambda branch: branch[0])), *arrows]
    content = element("g", "\n".join(parts), transform=f"translate({_BORDER} {_BORDER})")
    return Drawing(layout.width + 2 * _BORDER, layout.height + 2 * _BORDER, content)


def _box(box: Box, place: Rectangle, heading: float, *, frame: bool) -> str:
    x, y, width, _ = place
    parts = list(_outline(box, place, frame))
    if frame:
        parts.append(element("path", d=f"M{x:.1f} {y + heading:.1f}h{width:.1f}", class_="rule"))
    parts += _rows(box.lines, x + (TEXT_INSET if frame else width / 2), y + TEXT_MARGIN)
    if box.initial:
        parts.append(element("path", d=f"M{x - 9:.1f} {y - 9:.1f}l7 7m1 -4l2 5l-5 -2z", class_="initial"))
        parts.append(element("circle", cx=x - 9, cy=y - 9, r=3, class_="initial"))
    if box.badge:
        parts.append(badge(box.badge, x + width - 4, y, box.marks[0]))
    role = box.kind if box.kind in ("gap", "stub", "external", "parallel") else ""
    return group(
        parts, ["box", "frame" if frame else "", role, *(_marked(mark) for mark in box.marks[:1])], box.keys, box.tip
    )


def _outline(box: Box, place: Rectangle, frame: bool) -> Iterator[str]:
    x, y, width, height = place
    kind = "" if frame else box.kind.casefold()
    radius = min(height / 2, 16.0) if kind.endswith(_ROUND) else 6
    if box.size > 1:
        yield element("rect", x=x + 4, y=y + 4, width=width, height=height, rx=radius, class_="outline")
    if kind.endswith(_DECISIONS):
        slope = f"l9 {height / 2:.1f}l-9 {height / 2:.1f}h{18 - width:.1f}l-9 {-height / 2:.1f}z"
        yield element("path", d=f"M{x + 9:.1f} {y:.1f}h{width - 18:.1f}{slope}", class_="outline")
    else:
        yield element("rect", x=x, y=y, width=width, height=height, rx=radius, class_="outline")
    if kind in ("final", "endevent"):
        yield element("rect", x=x + 3, y=y + 3, width=width - 6, height=height - 6, rx=radius - 3, class_="outline")


def _rows(lines: list[Line], x: float, top: float) -> Iterator[str]:
    for number, row in enumerate(lines):
        y = top + (number + 0.77) * LINE_HEIGHT
        yield element("text", escape(row.text), x=x, y=y, class_=row.style.strip(), data_keys=" ".join(row.keys))


def _branch(parent: Rectangle, child: Rectangle, box: Box) -> str:
    start = parent.x + parent.width
    bend = (start + child.x) / 2
    curve = f"C{bend:.1f} {parent.middle:.1f} {bend:.1f} {child.middle:.1f} {child.x:.1f} {child.middle:.1f}"
    mark = next((mark for mark in box.marks if mark in ("added", "removed", "moved", "unpaired")), "")
    return group(
        [element("path", d=f"M{start:.1f} {parent.middle:.1f}{curve}", class_="route")], ["arrow", _marked(mark)]
    )


def _arrow(arrow: Arrow, route: Route) -> str:
    start, *controls = (f"{x:.1f} {y:.1f}" for x, y in route.points)
    parts = [element("path", d=f"M{start}C{' '.join(controls)}", class_="route")]
    (x, y), (tip_x, tip_y) = route.points[-1], route.tip
    if length := hypot(tip_x - x, tip_y - y):
        across, down = 3.6 * (y - tip_y) / length, 3.6 * (tip_x - x) / length
        corners = f"M{tip_x:.1f} {tip_y:.1f}L{x + across:.1f} {y + down:.1f}L{x - across:.1f} {y - down:.1f}z"
        parts.append(element("path", d=corners, class_="head"))
    parts += _rows(arrow.lines, route.caption[0], route.caption[1] - len(arrow.lines) * LINE_HEIGHT / 2)
    return group(
        parts, ["arrow", "dotted" if arrow.kind in _DASHED_ARROWS else "", _marked(arrow.mark)], arrow.keys, arrow.tip
    )
