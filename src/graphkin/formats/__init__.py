"""Files and foreign objects become Graphs. `table` lists the formats; each has a reader module beside it."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from graphkin.errors import NotAMachineError, ReadError
from graphkin.formats.paths import PathLike, candidates, locate
from graphkin.formats.session import Loaded, Lookup, Session
from graphkin.graph import Graph

__all__ = ["Loaded", "Lookup", "Session", "as_graph", "list_files", "locate", "read", "read_all", "read_sketch"]


def read(source: PathLike, *, format: str | None = None, expand: bool = True, data: bytes | None = None) -> Graph:
    """Read the one machine in a file, which may be gzipped. `-` is standard input.

    The format is told by the extension, then by the content, unless `format` names it. With `expand=False`,
    references to other machines stay leaves and no other file is opened. `data` is read in place of the file's bytes.

    >>> read("example:soccerbots/Goalkeeper.yaml").name
    'Goalkeeper'
    """
    path = locate(source)
    if data is None and os.path.isdir(path):
        raise ReadError(f"{path}: is a folder where one machine is needed; name a file, or use read_all")
    graphs = Session(format=format, expand=expand).load(path, data=data).graphs
    if len(graphs) != 1:
        raise ReadError(f"{path}: holds {len(graphs):,} graphs where one is needed; read_all reads a collection")
    return graphs[0]


def read_all(
    source: PathLike | Iterable[PathLike],
    *,
    format: str | None = None,
    expand: bool = True,
    on_error: Callable[[ReadError], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Graph]:
    """Read every machine in a file, under a folder, or in several of these.

    A file that is named must be readable. In a folder, files that are not machines (or not of the given `format`) are
    passed over, and an unreadable machine goes to `on_error`, or else becomes a warning. `progress` is called with
    the number of files done and their total.

    >>> len(read_all("example:soccerbots"))
    15
    """
    session = Session(format=format, expand=expand)
    files = list(list_files(source))
    graphs: list[Graph] = []
    for done, (path, in_folder) in enumerate(files, 1):
        try:
            graphs += session.load(path, in_folder=in_folder).graphs
        except ReadError as error:
            if not in_folder:
                raise
            if not isinstance(error, NotAMachineError):
                (on_error or _warn)(error)
        if progress:
            progress(done, len(files))
    return graphs


def list_files(source: PathLike | Iterable[PathLike]) -> Iterator[tuple[str, bool]]:
    """Each file that `read_all` would try, once and in a stable order, and whether it was only met in a folder."""
    seen = set()
    several = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    for path in map(locate, cast(Iterable[PathLike], source if several else [source])):
        in_folder = os.path.isdir(path)
        for file in candidates(path) if in_folder else [path]:
            if (absolute := os.path.abspath(file)) not in seen:
                seen.add(absolute)
                yield file, in_folder


def as_graph(source: Any, *, expand: bool = True, format: str | None = None) -> Graph:
    """A Graph from a Graph, a path, a dict in the native format, or an object of a supported library."""
    if isinstance(source, Graph):
        return source
    if isinstance(source, str | os.PathLike):
        return read(source, format=format, expand=expand)
    if isinstance(source, dict):
        return Graph.from_dict(source)
    from graphkin.formats.objects import to_graph

    return to_graph(source)


def read_sketch(text: str) -> Graph:
    """The graph of a query such as `patrol -> * -> attack [label=near]`, written like the inside of a DOT digraph.

    Each `*` is a node of its own that matches any label, as does an arrow without a label. No node is initial.

    >>> [node.label for node in read_sketch("patrol -> * -> attack").nodes]
    ['patrol', '*', 'attack']
    """
    from graphkin.formats.dot import sketch

    return sketch(text)


def _warn(error: ReadError) -> None:
    warnings.warn(str(error), stacklevel=3)
