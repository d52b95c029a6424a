"""One connected group of shapes, placed by Graphviz."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from graphkin.report.drawing.geometry import Layout, Plan, Point, Rectangle, Route

PADDING = 16
"""The room between a composite's border and what it holds."""

_POINTS_PER_INCH = 72
_MANY_LINKS = 80
_MOST_RANKED_LINKS = 260


class Group(NamedTuple):
    """Sibling shapes that links connect. Those that a link enters are clusters; all others are finished parts."""

    members: list[int]
    links: list[int]
    clusters: dict[int, list[int]]
    parts: dict[int, Layout]


def place_group(plan: Plan, group: Group) -> Layout:
    """The group in ranks, downwards or across, whichever is nearer to the aspect wanted.

    An undirected group has no flow to show, and a dense one would take minutes to rank: springs place those.
    """
    if not group.clusters and (not plan.directed or len(group.links) > _MOST_RANKED_LINKS):
        return _drawn(plan, group, "neato", 'mode=sgd overlap=scale sep="+8" edge [len=1.1]')
    if len(group.links) >= _MANY_LINKS:
        return _drawn(plan, group, "dot", "nslimit=2 nslimit1=2 mclimit=0.3")
    layouts = [_drawn(plan, group, "dot", f"rankdir={direction}") for direction in ("TB", "LR")]
    return min(layouts, key=lambda layout: layout.extent(plan.aspect))


def _drawn(plan: Plan, group: Group, program: str, settings: str) -> Layout:
    import pygraphviz

    graph = pygraphviz.AGraph(string="\n".join(_dot(plan, group, settings)))
    return _read(msgspec.json.decode(graph.draw(format="json0", prog=program)), group)


def _dot(plan: Plan, group: Group, general: str) -> Iterator[str]:
    yield f"digraph {{ compound=true newrank=true nodesep=0.36 ranksep=0.4 labeljust=l {general}"
    yield f'node [shape=box fixedsize=true label=""] edge [arrowsize=0.8 dir={"forward" if plan.directed else "none"}]'
    yield from _dot_shapes(plan, group, group.members)
    for number in group.links:
        link = plan.links[number]
        settings = [f"id={number}"]
        settings += [f"label={_blank(link.width, link.height)}"] if link.width else []
        settings += [f"ltail=cluster{link.source}"] if link.source in group.clusters else []
        settings += [f"lhead=cluster{link.target}"] if link.target in group.clusters else []
        settings += ["minlen=2"] if link.source in group.clusters or link.target in group.clusters else []
        yield f"{_anchor(plan, group, link.source)} -> {_anchor(plan, group, link.target)} [{' '.join(settings)}]"
    yield "}"


def _dot_shapes(plan: Plan, group: Group, members: list[int]) -> Iterator[str]:
    # dot breaks cycles by a search from the first node, so an initial state that comes first is drawn first.
    for member in sorted(members, key=lambda member: not plan.shapes[member].initial):
        if member in group.clusters:
            heading = plan.shapes[member]
            yield f"subgraph cluster{member} {{ margin={PADDING} label={_blank(heading.width, heading.height)}"
            yield from _dot_shapes(plan, group, group.clusters[member])
            yield "}"
        else:
            part = group.parts[member]
            yield f"{member} [width={part.width / _POINTS_PER_INCH:.3f} height={part.height / _POINTS_PER_INCH:.3f}]"


def _blank(width: float, height: float) -> str:
    """A label that only takes up room."""
    return f'<<table border="0" fixedsize="true" width="{width:.0f}" height="{height:.0f}"><tr><td></td></tr></table>>'


def _anchor(plan: Plan, group: Group, shape: int) -> int:
    """The node at which a link to a shape aims: dot has no links to clusters, but clips links at their borders."""
    while shape in group.clusters:
        shape = max(group.clusters[shape], key=lambda child: plan.shapes[child].initial)
    return shape


def _read(drawn: dict[str, Any], group: Group) -> Layout:
    left, bottom, right, top = map(float, drawn["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x) - left, top - float(y)

    layout = Layout(right - left, top - bottom)
    for item in drawn["objects"]:
        if item["name"].startswith("cluster"):
            x0, y0, x1, y1 = map(float, item["bb"].split(","))
            layout.rectangles[int(item["name"].removeprefix("cluster"))] = Rectangle(
                x0 - left, top - y1, x1 - x0, y1 - y0
            )
        else:
            part, (x, y) = group.parts[int(item["name"])], point(item["pos"])
            layout.place(part, x - part.width / 2, y - part.height / 2)
    centres = {item["_gvid"]: item.get("pos") for item in drawn["objects"]}
    for edge in drawn["edges"]:
        # dot leaves out a route that it cannot find; a straight line is better than a missing transition.
        tail, head = centres[edge["tail"]], centres[edge["head"]]
        words = edge.get("pos", f"{tail} {tail} {head} {head}").split(";")[0].split()
        points = [point(word) for word in words if word[0] not in "es"]
        tip = point(words[0]) if words[0][0] == "e" else points[-1]
        layout.routes[int(edge["id"])] = Route(points, tip, point(edge["lp"]) if "lp" in edge else points[1])
    return layout
