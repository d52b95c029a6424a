"""From the paths that a user gives to the files that may hold machines."""

import os
from collections.abc import Iterator

from graphkin.errors import ReadError
from graphkin.formats.source import split_name
from graphkin.formats.table import EXTENSIONS

PathLike = str | os.PathLike[str]
EXAMPLE = "example:"
_EXAMPLES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "examples")
_SKIPPED_FOLDERS = ("node_modules", "__pycache__")


def locate(path: PathLike) -> str:
    """The path as text, with the prefix `example:` replaced by the folder of the packaged examples."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise ReadError(f"a path is needed, not a value of type {type(path).__name__}")
    path = os.fsdecode(path)
    if "\n" in path and not os.path.exists(path):
        raise ReadError(f"{path[:40]!r} is not a path; to read content, call read(name, data=content.encode())")
    if not path.startswith(EXAMPLE):
        return path
    found = os.path.normpath(os.path.join(_EXAMPLES, path.removeprefix(EXAMPLE)))
    if not os.path.exists(found):
        folder = os.path.dirname(found) if os.path.isdir(os.path.dirname(found)) else _EXAMPLES
        raise ReadError(f"{path}: no such example; there are {', '.join(sorted(os.listdir(folder)))}")
    return found


def candidates(folder: str, *, recursive: bool = True) -> Iterator[str]:
    """The regular files under a folder whose extension may mean a machine, in the order of their names.

    Hidden files and folders, `node_modules` and links to folders are left out.
    """
    pending = _entries(folder)
    while pending:
        entry = pending.pop()
        if entry.is_dir(follow_symlinks=False):
            if recursive and entry.name not in _SKIPPED_FOLDERS:
                pending += _entries(entry.path)
        elif split_name(entry.name)[1] in EXTENSIONS and os.path.isfile(entry.path):
            yield entry.path


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """A folder's visible entries, the first name last."""
    try:
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        import warnings

        warnings.warn(f"{folder}: {str(error.strerror).lower()}", stacklevel=2)
        return []
    return sorted(visible, key=lambda entry: entry.name, reverse=True)
