"""The diff of two folders: graphs are paired by path, and those left over by likeness."""

import filecmp
import os
import warnings
from collections import Counter
from collections.abc import Callable

from graphkin.diffing.graphs import diff_graphs
from graphkin.diffing.renames import renamed
from graphkin.diffing.result import FileDiff, FolderDiff
from graphkin.errors import NotAMachineError, OptionError, ReadError
from graphkin.formats import Session, list_files, locate
from graphkin.formats.paths import PathLike
from graphkin.graph import Graph
from graphkin.measures import Options


def diff_graphs_under(
    a: PathLike, b: PathLike, format: str | None, options: Options, progress: Callable[[int, int], object] | None
) -> FolderDiff:
    """See `graphkin.diffing.diff_folders`."""
    if options.pins:
        raise OptionError("pins name the nodes of two graphs, so they do not apply to two folders")
    old_files, new_files = _files(a), _files(b)
    session = Session(format=format, expand=False)
    names = sorted(old_files.keys() | new_files.keys())
    files: list[FileDiff] = []
    gone: dict[str, Graph] = {}
    come: dict[str, Graph] = {}
    unchanged, unreadable = 0, []
    for done, name in enumerate(names, 1):
        first, second = old_files.get(name), new_files.get(name)
        same = bool(first and second and filecmp.cmp(first, second, shallow=False))
        try:
            old, new = _by_name(name, _graphs(session, first), _graphs(session, None if same else second))
        except ReadError as error:
            old, new = {}, {}
            if not same:
                unreadable.append(name)
                warnings.warn(str(error), stacklevel=3)
        if same:
            unchanged += len(old)
        else:
            both = [key for key in old if key in new]
            found = [FileDiff("modified", key, key, diff_graphs(old[key], new[key], options)) for key in both]
            files += [file for file in found if file.diff]
            unchanged += sum(not file.diff for file in found)
            gone |= {key: graph for key, graph in old.items() if key not in new}
            come |= {key: graph for key, graph in new.items() if key not in old}
        if progress:
            progress(done, len(names))
    for old_name, new_name, result in renamed(gone, come, options):
        files.append(FileDiff("renamed", old_name, new_name, result))
        del gone[old_name], come[new_name]
    files += [FileDiff("removed", key, None, diff_graphs(x, _empty(x), Options())) for key, x in gone.items()]
    files += [FileDiff("added", None, key, diff_graphs(_empty(y), y, Options())) for key, y in come.items()]
    return FolderDiff(sorted(files, key=lambda file: file.name), unchanged, unreadable)


def _files(folder: PathLike) -> dict[str, str]:
    folder = locate(folder)
    if not os.path.isdir(folder):
        cause = "is not a folder; compare two files or two folders" if os.path.exists(folder) else "no such folder"
        raise ReadError(f"{folder}: {cause}")
    return {os.path.relpath(path, folder).replace(os.sep, "/"): path for path, _ in list_files(folder)}


def _graphs(session: Session, path: str | None) -> list[Graph]:
    try:
        return session.load(path, in_folder=True).graphs if path else []
    except NotAMachineError:
        return []


def _by_name(file: str, old: list[Graph], new: list[Graph]) -> list[dict[str, Graph]]:
    """The graphs of a file's two versions. They go by the file's name alone unless one version has several."""
    if len(old) <= 1 and len(new) <= 1:
        return [dict(zip([file], graphs, strict=False)) for graphs in (old, new)]
    sides: list[dict[str, Graph]] = [{}, {}]
    for side, graphs in zip(sides, (old, new), strict=True):
        seen = Counter[str]()
        for graph in graphs:
            seen[graph.name] += 1
            side[f"{file}#{graph.name}" + f"[{seen[graph.name]}]" * (seen[graph.name] > 1)] = graph
    return sides


def _empty(like: Graph) -> Graph:
    return Graph(directed=like.directed)
