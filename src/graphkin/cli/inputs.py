"""From arguments to graphs and libraries."""

import os
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphkin.cli.messages import Progress, warn
from graphkin.errors import ReadError
from graphkin.formats import locate, read_all
from graphkin.graph import Graph

if TYPE_CHECKING:
    from graphkin.library import Library


def split_choice(argument: str) -> tuple[str, str]:
    """The two parts of `PATH#NAME`. The name is empty if there is none, or if the `#` is part of a file's name."""
    path, _, name = argument.rpartition("#")
    return (path, name) if path and not os.path.exists(argument) and os.path.exists(locate(path)) else (argument, "")


def read_graphs(argument: str, format: str | None, expand: bool) -> list[Graph]:
    """The graphs in a file, folder or stored library. `PATH#NAME` picks those of one name."""
    path, name = split_choice(argument)
    graphs = _read_source(path, format, expand)
    if name:
        graphs = [graph for graph in graphs if graph.name == name]
    if not graphs:
        raise ReadError(f"{path}: holds no graph named {name!r}" if name else f"{path}: holds no machines")
    return graphs


def _read_source(path: str, format: str | None, expand: bool) -> list[Graph]:
    try:
        with Progress("reading") as progress:
            return read_all(path, format=format, expand=expand, on_error=warn, progress=progress)
    except ReadError:
        from graphkin.library import Library, is_library

        if not is_library(path):
            raise
        return list(Library(path))


def read_graph(argument: str, format: str | None, expand: bool) -> Graph:
    """The one graph that an argument names."""
    first, *others = read_graphs(argument, format, expand)
    if others:
        raise ReadError(f"{argument}: holds {len(others) + 1:,} graphs; pick one, as in {argument}#{first.name}")
    return first


def read_library(sources: Sequence[str], args: Namespace) -> "Library":
    """The graphs of some files, folders and stored libraries. An unreadable machine in a folder is a warning."""
    from graphkin.library import Library

    with Progress("reading"):
        library = Library(sources, format=args.format, expand=args.expand, on_error=warn)
    if not len(library):
        raise ReadError(f"no machines were found in {', '.join(sources)}")
    return library
