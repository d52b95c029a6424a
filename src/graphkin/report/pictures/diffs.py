"""A diff as one drawing: the second graph, with what was removed put back in its place."""

from collections.abc import Iterator

from graphkin.diffing import Change, Diff, FolderDiff
from graphkin.graph import Node
from graphkin.report.drawing.folding import around
from graphkin.report.drawing.painting import draw
from graphkin.report.drawing.scene import Arrow, Box, Line, Scene, arrow_for, box_for, line
from graphkin.report.page import Entry, Page, Pane, Symbol
from graphkin.report.phrases import (
    SIGNS,
    change_detail,
    diff_summary,
    differing_parts,
    node_path,
    node_title,
    tally,
    value_text,
)
from graphkin.report.pictures import MOST_VIEWS, WIDE
from graphkin.report.text import printable

_MOST_NOTES = 8


def diff_page(diff: Diff, title: str) -> Page:
    """The merged drawing, and the list of changes."""
    (drawing,) = draw([merged_scene(diff)], WIDE)
    return Page(title, diff_summary(diff), [[Pane("", drawing)]], list(_entries(diff, 0)), _legend(diff.changes))


def folder_diff_page(folders: FolderDiff, title: str) -> Page:
    """A drawing for each file that differs."""
    files = folders.files[:MOST_VIEWS]
    drawings = draw([merged_scene(file.diff) for file in files], WIDE)
    views = [[Pane(file.name, drawing)] for file, drawing in zip(files, drawings, strict=True)]
    entries = []
    for number, file in enumerate(files):
        status = f"renamed from {file.old}" if file.status == "renamed" else file.status
        entries.append(Entry(file.name, f"{status}; {tally(file.diff.changes)}", number, mark="file"))
        entries += _entries(file.diff, number)
    cut = f"; the first {MOST_VIEWS} files are drawn" if len(folders.files) > MOST_VIEWS else ""
    return Page(title, diff_summary(folders) + cut, views, entries, _legend(folders.changes))


def _legend(changes: list[Change]) -> list[Symbol]:
    used = {change.change for change in changes}
    return [Symbol(sign, verb, verb) for verb, sign in SIGNS.items() if verb in used]


def _entries(diff: Diff, view: int) -> Iterator[Entry]:
    for number, change in enumerate(diff.changes):
        title, context = change.path or "the graph", ""
        if change.what == "node":
            graph, node_id = (diff.a, change.a) if change.b is None else (diff.b, change.b)
            node = graph.by_id[str(node_id)]
            title, context = node_title(node), "" if node.parent is None else node_path(graph, node.parent)
        yield Entry(title, _sentence(change), view, f"c{number}", SIGNS[change.change], change.change, context)


def _sentence(change: Change) -> str:
    detail = change_detail(change)
    return (
        f"{change.change}{': ' if change.change in ('added', 'removed') else ' '}{detail}" if detail else change.change
    )


def merged_scene(diff: Diff) -> Scene:
    """Both graphs in one marked scene, in which what is far from any change is folded."""
    # A node of the second graph keeps its id behind a `b`; one that only the first has, behind an `a`.
    image = {node.id: f"a{node.id}" for node in diff.a.nodes} | {old: f"b{new}" for old, new in diff.pairs}
    boxes = _merged_boxes(diff, image)
    new_arrows, old_arrows = _merged_arrows(diff, image)
    for number, change in enumerate(diff.changes):
        if change.what == "edge":
            arrow = old_arrows[int(change.a or 0)] if change.b is None else new_arrows[int(change.b)]
            _annotate_arrow(arrow, change, f"c{number}")
        elif change.what == "node":
            _annotate_box(boxes[image[str(change.a)] if change.b is None else f"b{change.b}"], change, f"c{number}")
        else:
            own = boxes.setdefault("graph", Box("graph", None, [Line("the graph itself", "kind")]))
            _annotate_box(own, change, f"c{number}")
    arrows = [*new_arrows, *old_arrows.values()]
    for box in boxes.values():
        box.badge = " ".join(SIGNS[mark] for mark in box.marks)
    scene = Scene(boxes, arrows, diff.b.directed if diff.b.nodes else diff.a.directed)
    focus = {box.id for box in boxes.values() if box.marks}
    focus.update(end for arrow in arrows if arrow.mark for end in (arrow.source, arrow.target))
    return around(scene, focus, "unchanged") if focus else scene


def _merged_boxes(diff: Diff, image: dict[str, str]) -> dict[str, Box]:
    kept = set(image.values())
    children: dict[str | None, list[Box]] = {}
    for node in diff.b.nodes:
        parent = None if node.parent is None else f"b{node.parent}"
        children.setdefault(parent, []).append(
            _box(node, f"b{node.id}", parent, "" if f"b{node.id}" in kept else "added")
        )
    for old_parent, old_siblings in diff.a.children.items():
        parent = None if old_parent is None else image[old_parent]
        children[parent] = _with_removed(children.get(parent, []), old_siblings, parent, image)
    boxes, waiting = {}, children[None][::-1]
    while waiting:
        box = waiting.pop()
        boxes[box.id] = box
        waiting += reversed(children.get(box.id, []))
    return boxes


def _with_removed(
    siblings: list[Box], old_siblings: list[Node], parent: str | None, image: dict[str, str]
) -> list[Box]:
    """The siblings, with each removed node behind the last one before it that is still among them."""
    behind: dict[str, list[Box]] = {"": []} | {box.id: [box] for box in siblings}
    previous = ""
    for node in old_siblings:
        if image[node.id] in behind:
            previous = image[node.id]
        elif image[node.id].startswith("a"):
            behind[previous].append(_box(node, image[node.id], parent, "removed"))
    return [box for run in behind.values() for box in run]


def _box(node: Node, box_id: str, parent: str | None, mark: str) -> Box:
    box = box_for(node, detailed=bool(mark))
    box.id, box.parent, box.marks = box_id, parent, [mark] if mark else []
    return box


def _merged_arrows(diff: Diff, image: dict[str, str]) -> tuple[list[Arrow], dict[int, Arrow]]:
    """The arrows of the second graph, and those of the removed edges by their index in the first."""
    kept_old, kept_new = {old for old, _ in diff.edge_pairs}, {new for _, new in diff.edge_pairs}
    new_arrows = [arrow_for(edge) for edge in diff.b.edges]
    for number, arrow in enumerate(new_arrows):
        arrow.source, arrow.target = f"b{arrow.source}", f"b{arrow.target}"
        if number not in kept_new:
            _mark_arrow(arrow, "added")
    old_arrows = {number: arrow_for(edge) for number, edge in enumerate(diff.a.edges) if number not in kept_old}
    for arrow in old_arrows.values():
        arrow.source, arrow.target = image[arrow.source], image[arrow.target]
        _mark_arrow(arrow, "removed")
    return new_arrows, old_arrows


def _annotate_box(box: Box, change: Change, key: str) -> None:
    box.keys.append(key)
    box.tip += f"\n{printable(_sentence(change))}"
    if change.change not in box.marks:
        box.marks.append(change.change)
    if len(box.keys) <= _MOST_NOTES:
        box.lines += _notes(change)
    elif len(box.keys) == _MOST_NOTES + 1:
        box.lines.append(Line("and more changes"))


def _annotate_arrow(arrow: Arrow, change: Change, key: str) -> None:
    if not arrow.mark:
        _mark_arrow(arrow, "modified")
    arrow.keys.append(key)
    arrow.tip += f"\n{printable(_sentence(change))}"
    arrow.lines += _notes(change)


def _mark_arrow(arrow: Arrow, mark: str) -> None:
    first, *rest = arrow.lines or [Line(mark, "caption")]
    arrow.mark, arrow.lines = mark, [Line(f"{SIGNS[mark]} {first.text}", first.style), *rest]


def _notes(change: Change) -> list[Line]:
    """What the drawing of the new state cannot show by itself."""
    style = f"marked {change.change}"
    if change.change in ("added", "removed"):
        return []
    if change.change == "moved":
        return [line(f"moved from {change.old.rpartition('/')[2] or 'the top level'}", style)]
    if change.change == "reordered":
        return [line(f"was in place {change.old}", style)]
    if change.change == "renamed":
        return [line(f"was {change.old or 'unnamed'}", style)]
    if change.builtin and change.attribute in ("source", "target", "label"):
        old = change.old if change.attribute == "label" else change.old.rpartition("/")[2]
        return [line(f"{change.attribute} was {old or 'empty'}", style)]
    old, new = differing_parts(value_text(change.old), value_text(change.new), 10)
    if not change.missing and len(one_row := f"{change.attribute}: {old or '(none)'} → {new or '(none)'}") <= 40:
        return [line(one_row, style)]
    sides = [("old", "removed", old), ("new", "added", new)]
    return [
        line(f"{SIGNS[verb]} {change.attribute}: {value}", f"marked {verb}")
        for side, verb, value in sides
        if side != change.missing
    ]
