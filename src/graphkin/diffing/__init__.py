"""The structural diff: the few changes that turn one graph into another, whatever happened to ids and layout.

`graphs` has the solver pair the nodes under the gains of `gains`, and drops pairs that no person would make
(`kinship`, `order`). `edges` pairs the edges, `listing` says what differs, and `patch` makes those changes.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

from graphkin.diffing.change import Change
from graphkin.diffing.result import Diff, FileDiff, FolderDiff
from graphkin.graph import Graph
from graphkin.measures import Options

__all__ = ["Change", "Diff", "FileDiff", "FolderDiff", "diff", "diff_folders"]


@overload
def diff(a: Graph, b: Any, **options: Any) -> Diff: ...
@overload
def diff(a: Any, b: Any, **options: Any) -> Any: ...
def diff(
    a: Any,
    b: Any,
    *,
    pins: Sequence[tuple[str, str]] | Mapping[str, str] | None = None,
    format: str | None = None,
    **options: Any,
) -> Diff | FolderDiff:
    """What changed from `a` to `b`. There are no changes exactly when the two graphs are equal.

    Each is a Graph, the path of a file, or an object of a supported library. References in files are not expanded.
    The paths of two folders give a FolderDiff, as `diff_folders` does.

    `pins` are pairs of node ids that must be paired. The other options are those of `compare`: `labels`, `budget` and
    `time_limit` adjust the diff's own measure, and any other has `compare` choose the pairs instead.

    >>> a = Graph.from_dict({"nodes": [{"id": "idle"}, {"id": "run"}], "edges": [{"source": "idle", "target": "run"}]})
    >>> b = Graph.from_dict({"nodes": [{"id": "idle"}, {"id": "go"}], "edges": [{"source": "idle", "target": "go"}]})
    >>> print(diff(a, b))
    renamed node go: "run" -> "go"
    """
    from graphkin.diffing.graphs import diff_graphs
    from graphkin.formats import as_graph, locate

    if all(isinstance(side, str | os.PathLike) and os.path.isdir(locate(side)) for side in (a, b)):
        return diff_folders(a, b, format=format, pins=pins, **options)
    checked = Options.from_keywords(options | {"pins": pins})
    return diff_graphs(as_graph(a, expand=False, format=format), as_graph(b, expand=False, format=format), checked)


def diff_folders(
    a: Any,
    b: Any,
    *,
    format: str | None = None,
    progress: Callable[[int, int], object] | None = None,
    **options: Any,
) -> FolderDiff:
    """What changed in the machines under two folders. A file that is gone is matched with a new one that is like it.

    Files that are not machines are passed over, and a changed one that is broken is a warning. `progress` is called
    with the number of graphs done and their total. The options are those of `diff`, without `pins`.
    """
    from graphkin.diffing.folders import diff_graphs_under

    return diff_graphs_under(a, b, format, Options.from_keywords(options), progress)
