"""A diff for the terminal and as Markdown."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter

from graphkin.diffing import Change, Diff, FileDiff, FolderDiff
from graphkin.report.phrases import change_detail, diff_summary, size_phrase
from graphkin.report.text import Paint, counted, markdown_code, printable

_MARKS = {
    "added": ("+", "green"),
    "removed": ("-", "red"),
    "modified": ("~", "yellow"),
    "renamed": ("~", "yellow"),
    "moved": (">", "magenta"),
    "reordered": (">", "magenta"),
}
_MOST_MARKDOWN = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""


def diff_lines(diff: Diff | FolderDiff, title: str, paint: Paint) -> Iterator[str]:
    """A heading, a line for each change, and the tally."""
    yield paint(printable(title), "bold")
    if isinstance(diff, Diff):
        yield from _lines(diff.changes, paint)
        yield diff_summary(diff)
        return
    for file in diff.files:
        yield ""
        yield paint(printable(file.name), "bold") + f": {_status(file, printable)}"
        yield from _lines(_inner_changes(file), paint)
    yield ""
    yield _folder_summary(diff)


def _by_element(changes: list[Change]) -> Iterator[tuple[Change, list[str]]]:
    """Each run of like changes to one element, so that its path is said once: the first, and the details of all."""
    for _, run in groupby(changes, attrgetter("change", "what", "a", "b")):
        alike = list(run)
        yield alike[0], [detail for detail in map(change_detail, alike) if detail]


def _lines(changes: list[Change], paint: Paint) -> Iterator[str]:
    for change, details in _by_element(changes):
        sign, style = _MARKS[change.change]
        path = printable(change.path)
        name_starts = path.rfind("/") + 1 if change.what == "node" else 0
        place = paint(path[:name_starts], "dim") + paint(path[name_starts:], "bold")
        head = f"{paint(f'{sign} {change.change:<9} {change.what}', style)} {place}".rstrip()
        if len(details) == 1:
            yield f"{head}: {printable(details[0])}"
        else:
            yield from (head, *(f"{'':14}{printable(detail)}" for detail in details))


def _inner_changes(file: FileDiff) -> list[Change]:
    return [] if file.status in ("added", "removed") else file.diff.changes


def _status(file: FileDiff, escaped: Callable[[str], str]) -> str:
    if file.status in ("added", "removed"):
        return f"{file.status} ({size_phrase(file.diff.b if file.status == 'added' else file.diff.a)})"
    return f"renamed from {escaped(file.old or '')}" if file.status == "renamed" else file.status


def _folder_summary(diff: FolderDiff) -> str:
    unread = f", {counted(len(diff.unreadable), 'changed file')} not read" if diff.unreadable else ""
    return f"{counted(len(diff.files), 'graph')} changed, {diff.unchanged:,} unchanged{unread}; {diff_summary(diff)}"


def diff_markdown(diff: Diff | FolderDiff, title: str) -> Iterator[str]:
    """The same as a pull-request comment, cut short if it would be too long for one."""
    lines, length = list(_markdown(diff, title)), 0
    for number, line in enumerate(lines):
        length += len(line) + 1
        if length > _MOST_MARKDOWN:
            yield f"\n… and {counted(len(lines) - number, 'more line')}."
            break
        yield line
    yield ""


def _markdown(diff: Diff | FolderDiff, title: str) -> Iterator[str]:
    yield from (f"### {markdown_code(title)}", "")
    if isinstance(diff, Diff):
        yield from (diff_summary(diff), "", *_items(diff.changes))
        return
    yield _folder_summary(diff)
    for file in diff.files:
        yield from ("", f"#### {markdown_code(file.name)}: {_status(file, markdown_code)}", "")
        yield from _items(_inner_changes(file))


def _items(changes: list[Change]) -> Iterator[str]:
    for change, details in _by_element(changes):
        head = f"- **{change.change}** {change.what}" + (f" {markdown_code(change.path)}" if change.path else "")
        if len(details) == 1:
            yield f"{head}: {markdown_code(details[0])}"
        else:
            yield from (head, *(f"  - {markdown_code(detail)}" for detail in details))
