"""From arguments to graphs and libraries."""

import os
import re
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphkin.cli.messages import Progress, warn
from graphkin.errors import OptionError, ReadError
from graphkin.formats import locate, read, read_all
from graphkin.graph import Graph

if TYPE_CHECKING:
    from graphkin.library import Library

_SKETCH_STAR = re.compile(r'"(?:\\.|[^"\\])*"|=\s*\*|\*')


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


def read_sketch(sketch: str) -> Graph:
    """A query typed as the statements of a DOT graph, in which each bare `*` is a node of its own with that label."""
    stars: list[str] = []

    def spelled_out(found: re.Match[str]) -> str:
        if found[0] != "*":
            return '="*"' if found[0].startswith("=") else found[0]
        stars.append(f'"*{len(stars) + 1}"')
        return stars[-1]

    statements = _SKETCH_STAR.sub(spelled_out, sketch) + "".join(f'\n{star} [label="*"]' for star in stars)
    graph = read("sketch", format="dot", data=f"digraph {{ {statements}\n}}".encode(errors="replace"))
    if not graph.nodes:
        raise OptionError('the sketch is empty; try one such as "patrol -> chase -> attack"')
    return graph


def read_library(sources: Sequence[str], args: Namespace) -> "Library":
    """The graphs of some files, folders and stored libraries. An unreadable machine in a folder is a warning."""
    from graphkin.library import Library

    library = Library(sources, format=args.format, expand=args.expand, on_error=warn)
    if not len(library):
        raise ReadError(f"no machines were found in {', '.join(sources)}")
    return library
