"""A table that says which machines belong together."""

import csv
import io
import os
import re
from pathlib import Path

from graphkin.errors import ReadError

_HEADER = re.compile(
    r"""(?:^|[\t,;]) *"?(?:path|file|name|group)"? *([\t,;])(?:.*?\1)? *"?(?:path|file|name|group)"? *(?:\1|$)""",
    re.IGNORECASE,
)


def read_groups(path: str | os.PathLike[str]) -> dict[str, str]:
    """The group of each machine, from a table with the columns `path` (or `file` or `name`) and `group`.

    Cells are separated by tabs, commas or semicolons. Rows above the header, and rows with no group, are passed over.
    """
    try:
        lines = list(io.StringIO(Path(path).read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise ReadError(f"{path}: is not UTF-8 text; save it as such") from None
    except OSError as error:
        raise ReadError(f"{path}: {error.strerror}") from None
    for skipped, line in enumerate(lines):
        if header := _HEADER.search(line[:1000]):
            try:
                return _groups(path, lines[skipped:], header[1], skipped)
            except csv.Error as error:
                raise ReadError(f"{path}: {error}") from None
    raise _no_header(path)


def _groups(path: str | os.PathLike[str], lines: list[str], separator: str, skipped: int) -> dict[str, str]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    columns = [cell.strip().lower() for cell in next(rows)]
    key = next((name for name in ("path", "file", "name") if name in columns), None)
    if key is None or "group" not in columns:
        raise _no_header(path)
    groups: dict[str, str] = {}
    for row in rows:
        cells = dict(zip(columns, map(str.strip, row), strict=False))
        machine, group = cells.get(key), cells.get("group")
        if machine and group and groups.setdefault(machine, group) != group:
            raise ReadError(
                f"{path}, line {skipped + rows.line_num}: {machine!r} is in the group {groups[machine]!r} already"
            )
    return groups


def _no_header(path: str | os.PathLike[str]) -> ReadError:
    return ReadError(f"{path}: needs a header row with the columns path and group")
