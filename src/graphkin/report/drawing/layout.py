"""Layout, from the inside out.

Trees and unconnected parts are placed here. Graphviz places each connected group of siblings on its own, and sees a
composite as one large node unless an arrow crosses its border, so that its work stays small in a large chart.
"""

import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

from graphkin.errors import GraphkinError
from graphkin.report.drawing.geometry import Layout, Plan, Rectangle
from graphkin.report.drawing.graphviz import PADDING, Group, place_group

MOST_SECONDS = 20

_TOP = -1
_GAP = 24
_BRANCH_LENGTH = 36
_SIBLING_GAP = 12


class PictureError(GraphkinError):
    """A graph is too large or too tangled to draw."""


def lay_out(plans: Sequence[Plan]) -> list[Layout]:
    """A layout for each plan. Graphviz cannot be interrupted and may crash, so it runs in a process of its own."""
    distinct = list(dict.fromkeys(plans))
    layouts = _in_child(distinct) if any(plan.links for plan in distinct) else _lay_out_here(distinct)
    by_plan = dict(zip(distinct, layouts, strict=True))
    return [by_plan[plan] for plan in plans]


def _lay_out_here(plans: list[Plan]) -> list[Layout]:
    return [_Arranger(plan).interior(_TOP) for plan in plans]


def _in_child(plans: list[Plan]) -> list[Layout]:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps(plans),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            capture_output=True,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise PictureError(f"too tangled to draw: Graphviz found no layout in {MOST_SECONDS} s") from None
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {error.returncode}"
        raise PictureError(f"cannot be drawn: Graphviz failed ({cause})") from None
    return pickle.loads(child.stdout)


class _Arranger:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.children: dict[int, list[int]] = defaultdict(list)
        self.lineages: dict[int, list[int]] = {_TOP: [_TOP]}
        for number, shape in enumerate(plan.shapes):
            self.children[shape.parent].append(number)
            self.lineages[number] = [number, *self.lineages[shape.parent]]
        self.crossed: set[int] = set()
        for link in plan.links:
            self.crossed |= set(self.lineages[link.source][1:]) ^ set(self.lineages[link.target][1:])
        # Each link is routed in the innermost composite around it that no link crosses.
        self.links_in: dict[int, list[int]] = defaultdict(list)
        for number, link in enumerate(plan.links):
            self.links_in[next(s for s in self.lineages[link.source][1:] if s not in self.crossed)].append(number)

    def whole(self, number: int, least_width: float = 0.0) -> Layout:
        """A shape with all that it holds."""
        shape = self.plan.shapes[number]
        width = max(shape.width, least_width)
        if not self.children[number]:
            return _single(number, width, shape.height)
        if shape.tree:
            return self._tree(number, width)
        inside = self.interior(number)
        width = max(width, inside.width + 2 * PADDING)
        frame = _single(number, width, shape.height + inside.height + 2 * PADDING)
        frame.place(inside, (width - inside.width) / 2, shape.height + PADDING)
        return frame

    def _tree(self, root: int, width: float) -> Layout:
        """The root on the left, and its branches in order from top to bottom."""
        children, height = self.children[root], self.plan.shapes[root].height
        column = max((self.plan.shapes[child].width for child in children if self.children[child]), default=0.0)
        branches = Layout()
        for child in children:
            branch = self.whole(child, column if self.children[child] else 0.0)
            branches.place(branch, 0, branches.height + (_SIBLING_GAP if branches.height else 0))
        top = (branches.rectangles[children[0]].middle + branches.rectangles[children[-1]].middle - height) / 2
        tree = Layout()
        tree.place(_single(root, width, height), 0, max(top, 0))
        tree.place(branches, width + _BRANCH_LENGTH, max(-top, 0))
        return tree

    def interior(self, parent: int) -> Layout:
        """What lies inside a composite that no link crosses."""
        parts = [
            place_group(self.plan, self._group(members, links)) if links else self.whole(members[0])
            for members, links in self._connected(parent)
        ]
        return _packed(parts, self.plan.aspect)

    def _connected(self, parent: int) -> list[tuple[list[int], list[int]]]:
        """The children of a composite in connected groups, each with its links."""
        place = -len(self.lineages[parent]) - 1
        group_of: dict[int, tuple[list[int], list[int]]] = {child: ([child], []) for child in self.children[parent]}
        for number in self.links_in[parent]:
            link = self.plan.links[number]
            group, other = (group_of[self.lineages[end][place]] for end in (link.source, link.target))
            if other is not group:
                group[0].extend(other[0])
                group[1].extend(other[1])
                group_of.update(dict.fromkeys(other[0], group))
            group[1].append(number)
        return [(sorted(members), sorted(links)) for child, (members, links) in group_of.items() if child == members[0]]

    def _group(self, members: list[int], links: list[int]) -> Group:
        group, waiting = Group(members, links, {}, {}), list(members)
        for member in waiting:
            if member in self.crossed:
                group.clusters[member] = self.children[member]
                waiting += self.children[member]
            else:
                group.parts[member] = self.whole(member)
        return group


def _single(number: int, width: float, height: float) -> Layout:
    return Layout(width, height, {number: Rectangle(0, 0, width, height)})


def _packed(parts: list[Layout], aspect: float) -> Layout:
    """Parts in reading order, in rows of the length that brings the whole nearest to the aspect wanted."""
    area = sum((part.width + _GAP) * (part.height + _GAP) for part in parts)
    layouts = [_in_rows(parts, slack * sqrt(area * aspect)) for slack in (0.8, 1.0, 1.2, 1.5, 2.0)]
    return min(layouts, key=lambda layout: layout.extent(aspect))


def _in_rows(parts: list[Layout], row_length: float) -> Layout:
    row_length = max([row_length, *(part.width for part in parts)])
    whole, x, y = Layout(), 0.0, 0.0
    for part in parts:
        if x + part.width > row_length:
            x, y = 0.0, whole.height + _GAP
        whole.place(part, x, y)
        x += part.width + _GAP
    return whole


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(_lay_out_here(pickle.loads(sys.stdin.buffer.read()))))
