"""A diff for the terminal and as Markdown."""

from collections.abc import Callable, Iterator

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
        yield from (_line(change, paint) for change in diff.changes)
        yield diff_summary(diff)
        return
    for file in diff.files:
        yield ""
        yield paint(printable(file.name), "bold") + f": {_status(file, printable)}"
        yield from (_line(change, paint) for change in _inner_changes(file))
    yield ""
    yield _folder_summary(diff)


def _line(change: Change, paint: Paint) -> str:
    sign, style = _MARKS[change.change]
    outer, slash, name = (
        printable(change.path).rpartition("/") if change.what == "node" else ("", "", printable(change.path))
    )
    place = paint(outer + slash, "dim") + paint(name, "bold")
    words = ": ".join(filter(None, [place, printable(change_detail(change))]))
    return f"{paint(f'{sign} {change.change:<9} {change.what}', style)} {words}"


def _inner_changes(file: FileDiff) -> list[Change]:
    return [] if file.status in ("added", "removed") else file.diff.changes


def _status(file: FileDiff, escaped: Callable[[str], str]) -> str:
    if file.status in ("added", "removed"):
        return f"{file.status} ({size_phrase(file.diff.b if file.status == 'added' else file.diff.a)})"
    return f"renamed from {escaped(file.old or '')}" if file.status == "renamed" else file.status


def _folder_summary(diff: FolderDiff) -> str:
    return f"{counted(len(diff.files), 'graph')} changed, {diff.unchanged:,} unchanged; {diff_summary(diff)}"


def diff_markdown(diff: Diff | FolderDiff, title: str) -> Iterator[str]:
    """The same as a pull-request comment, cut short if it would be too long for one."""
    lines, length = list(_markdown(diff, title)), 0
    for number, line in enumerate(lines):
        length += len(line) + 1
        if length > _MOST_MARKDOWN:
            yield f"\n… and {counted(sum(rest.startswith('- ') for rest in lines[number:]), 'more change')}."
            break
        yield line
    yield ""


def _markdown(diff: Diff | FolderDiff, title: str) -> Iterator[str]:
    yield from (f"### {markdown_code(title)}", "")
    if isinstance(diff, Diff):
        yield from (diff_summary(diff), "", *map(_item, diff.changes))
        return
    yield _folder_summary(diff)
    for file in diff.files:
        yield from ("", f"#### {markdown_code(file.name)}: {_status(file, markdown_code)}", "")
        yield from map(_item, _inner_changes(file))


def _item(change: Change) -> str:
    words = ": ".join(markdown_code(part) for part in (change.path, change_detail(change)) if part)
    return f"- **{change.change}** {change.what} {words}"
