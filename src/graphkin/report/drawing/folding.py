"""Folding: hide what does not matter, or does not fit, behind boxes that say how much they hide."""

from collections import Counter, deque
from collections.abc import Collection
from itertools import groupby

from msgspec.structs import replace

from graphkin.report.drawing.scene import Arrow, Box, Line, Scene

MOST_BOXES = 250
"""More than this cannot be read on a screen, and Graphviz begins to take seconds."""

_MOST_TREE_BOXES = 1000
_MOST_LEVELS = 80
_SMALLEST_FOLD = 3
_CROWD = 16
_SHORTEST_RUN = 4


def around(scene: Scene, focus: Collection[str], word: str) -> Scene:
    """The boxes in `focus` with their surroundings. The rest is folded, and described by `word`."""
    children, sizes = scene.children(), _sizes(scene)
    near = set(focus)
    for arrow in scene.arrows:
        if arrow.source in focus or arrow.target in focus:
            near.update((arrow.source, arrow.target))
    on_path = _with_ancestors(scene, focus)
    shown = _with_ancestors(scene, near if len(near) <= MOST_BOXES // 4 else focus)
    for parent in (None, *scene.boxes):
        if parent is None or parent in on_path or (parent in shown and sizes[parent] <= _SMALLEST_FOLD):
            ordered = parent is not None and scene.boxes[parent].ordered
            shown.update(_context(children.get(parent, []), shown, ordered))
    return _without_corridors(_showing(scene, shown, word), focus)


def fitted(scene: Scene) -> Scene:
    """As much of a scene as fits: first the way to what is marked, then the outer levels."""
    children = scene.children()
    limit = MOST_BOXES if scene.arrows else _MOST_TREE_BOXES
    shown = _ways_to_marks(scene, limit)
    waiting: deque[tuple[str | None, int]] = deque([(None, 0)])
    while waiting:
        parent, level = waiting.popleft()
        inside, room = children.get(parent, []), limit - len(shown)
        hidden = [box.id for box in inside if box.id not in shown]
        if level < _MOST_LEVELS and (len(hidden) <= room or room > limit // 2):
            shown.update(hidden[:room])
        waiting.extend((box.id, level + 1) for box in inside if box.id in shown)
    return _showing(scene, shown, "more")


def _ways_to_marks(scene: Scene, limit: int) -> set[str]:
    marked = [box.id for box in scene.boxes.values() if box.badge]
    ends = [end for arrow in scene.arrows if arrow.mark for end in (arrow.source, arrow.target)]
    shown: set[str] = set()
    for way in sorted(map(scene.lineage, dict.fromkeys(marked + ends)), key=len):
        steps = [box_id for box_id in way[-_MOST_LEVELS:] if box_id not in shown]
        if len(shown) + len(steps) <= limit:
            shown.update(steps)
    return shown


def _without_corridors(scene: Scene, focus: Collection[str]) -> Scene:
    """The scene with each long chain of plain composites that hold only the next one drawn as its outermost."""
    children = scene.children()
    ends = {end for arrow in scene.arrows for end in (arrow.source, arrow.target)}
    plain = {box_id for box_id in scene.boxes if len(children.get(box_id, ())) == 1} - ends - set(focus)
    boxes, skipped = dict(scene.boxes), set()
    for box_id in scene.boxes:
        if box_id in plain and scene.boxes[box_id].parent not in plain:
            chain = [children[box_id][0].id]
            while chain[-1] in plain:
                chain.append(children[chain[-1]][0].id)
            if len(chain) > _SHORTEST_RUN:
                *between, inner = chain
                keys = [key for level in (box_id, *between) for key in boxes[level].keys]
                lines = [*boxes[box_id].lines, Line(f"… {len(between)} levels down", "kind")]
                boxes[box_id] = replace(boxes[box_id], lines=lines, keys=keys)
                boxes[inner] = replace(boxes[inner], parent=box_id)
                skipped.update(between)
    return Scene({key: box for key, box in boxes.items() if key not in skipped}, scene.arrows, scene.directed)


def _sizes(scene: Scene) -> Counter[str | None]:
    sizes: Counter[str | None] = Counter()
    for box in reversed(scene.boxes.values()):
        sizes[box.id] += box.size
        sizes[box.parent] += sizes[box.id]
    return sizes


def _with_ancestors(scene: Scene, ids: Collection[str]) -> set[str]:
    closed = set(ids)
    for box in reversed(scene.boxes.values()):
        if box.id in closed and box.parent is not None:
            closed.add(box.parent)
    return closed


def _context(siblings: list[Box], shown: set[str], ordered: bool) -> list[str]:
    """The siblings worth showing beside those that are shown anyway."""
    ids = [box.id for box in siblings]
    if not ordered:
        return ids if sum(box_id not in shown for box_id in ids) <= _CROWD else []
    runs = [list(run) for is_shown, run in groupby(ids, shown.__contains__) if not is_shown]
    return [box_id for run in runs for box_id in (run if len(run) < _SHORTEST_RUN + 2 else (run[0], run[-1]))]


def _showing(scene: Scene, shown: set[str], word: str) -> Scene:
    """The scene with only `shown`, which holds the parent of each of its members."""
    if len(shown) == len(scene.boxes):
        return scene
    opened = {None, *(scene.boxes[box_id].parent for box_id in shown)}
    boxes: dict[str, Box] = {}
    stand_in: dict[str | None, Box] = {}
    gap_in: dict[str | None, Box] = {}
    marks_in = Counter[str]()
    for box in scene.boxes.values():
        if box.id in shown:
            boxes[box.id] = stand_in[box.id] = replace(box, keys=[*box.keys])
            if box.parent is not None and scene.boxes[box.parent].ordered:
                gap_in.pop(box.parent, None)
            continue
        if box.parent in opened and box.parent not in gap_in:
            boxes[box.id] = gap_in[box.parent] = Box(box.id, box.parent, [], kind="gap", size=0)
        holder = stand_in[box.id] = gap_in[box.parent] if box.parent in opened else stand_in[box.parent]
        holder.size += box.size
        holder.keys += box.keys
        marks_in[holder.id] += bool(box.badge)
    arrows = [lifted for arrow in scene.arrows if (lifted := _lifted(arrow, stand_in))]
    for box in boxes.values():
        _say_what_is_hidden(box, word, marks_in[box.id])
    return Scene(boxes, arrows, scene.directed)


def _lifted(arrow: Arrow, stand_in: dict[str | None, Box]) -> Arrow | None:
    """The arrow between the boxes that stand for its ends, or None if it lies inside one, which takes its keys."""
    source, target = stand_in[arrow.source], stand_in[arrow.target]
    to_gap = "gap" in (source.kind, target.kind)
    if (source.id, target.id) == (arrow.source, arrow.target) and not to_gap:
        return arrow
    if source is target:
        source.keys += arrow.keys
        return None
    lines = arrow.lines if arrow.mark else []
    return replace(arrow, source=source.id, target=target.id, lines=lines, kind="folded")


def _say_what_is_hidden(box: Box, word: str, marked: int) -> None:
    hidden = box.size - (box.kind != "gap")
    if hidden and not any(row.style == "fold" for row in box.lines):
        box.lines = [*box.lines, Line(f"… {hidden:,} {word}" + (f", {marked:,} marked" if marked else ""), "fold")]
