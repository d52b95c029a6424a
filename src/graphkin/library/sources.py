"""From whatever a user gives as a library, or as its queries, to a shelf."""

import os
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from graphkin.errors import ReadError
from graphkin.formats import as_graph, locate, read_all
from graphkin.library.shelf import Shelf
from graphkin.library.store import is_library

OnError = Callable[[ReadError], object] | None
SUFFIX = ".gkin"


def gather(source: Any, *, expand: bool, format: str | None, on_error: OnError) -> tuple[Shelf, list[str]]:
    """The graphs in a source, in its order, and the stored libraries among it."""
    shelves: list[Shelf] = []
    stored: list[str] = []
    for kind, run in groupby(_items(source), _kind):
        if kind == "stored":
            from graphkin.library.persistence import load

            paths = list(map(locate, run))
            shelves += map(load, paths)
            stored += map(os.path.abspath, paths)
        elif kind == "path":
            shelves.append(Shelf(read_all(list(run), format=format, expand=expand, on_error=on_error)))
        else:
            shelves.append(Shelf(as_graph(item, expand=expand, format=format) for item in run))
    return Shelf.join(shelves), stored


def _items(source: Any) -> Iterable[Any]:
    """A collection's items, or one thing alone. Some libraries' graphs can be iterated, over their nodes."""
    single = isinstance(source, str | bytes | dict) or not isinstance(source, Iterable) or hasattr(source, "edges")
    return [source] if single else source


def _kind(item: Any) -> str:
    if not isinstance(item, str | os.PathLike):
        return "object"
    path = locate(item)
    return "stored" if path.lower().endswith(SUFFIX) or is_library(path) else "path"
