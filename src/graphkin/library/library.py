"""The Library: a collection of graphs that answers which of them are like a query, or like each other."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

from graphkin.errors import GraphkinError, OptionError
from graphkin.formats import as_graph, locate
from graphkin.formats.paths import PathLike
from graphkin.graph import Graph
from graphkin.library.executors import Progress, run_all
from graphkin.library.results import Clusters, Entry, Hit, Hits, IndexReport, Matrix, Pairs, Parts
from graphkin.library.shelf import Shelf
from graphkin.library.sources import OnError, gather
from graphkin.library.store import check

if TYPE_CHECKING:
    from graphkin.library.filters import Where
    from graphkin.library.searchers import Searchers


class Library:
    """Graphs in a fixed order, which also breaks ties between equal scores.

    `source` is a Graph or an object of a supported library, a file, a folder, a stored library, or a collection of
    these. In a folder, an unreadable machine goes to `on_error`, or else becomes a warning. A stored library that is
    given here is only read; `Library.open` gives one that can be changed.

    >>> library = Library("example:soccerbots")
    >>> [hit.name for hit in library.search("example:soccerbots/Goalkeeper.yaml", k=2)]
    ['Goalkeeper', 'UnblockableGoalkeeper']
    """

    def __init__(
        self, source: Any = (), *, expand: bool = True, format: str | None = None, on_error: OnError = None
    ) -> None:
        self.path: str | None = None
        """The file that changes are written to, if the library was opened from one."""
        self._expand = expand
        shelf, self._stored = gather(source, expand=expand, format=format, on_error=on_error)
        self._set(shelf)

    @classmethod
    def open(cls, path: PathLike, *, create: bool = False) -> "Library":
        """The library stored in a file, as it is now. With `create`, a missing file is made by the first change."""
        from graphkin.library.persistence import load

        library, path = cls(), locate(path)
        if check(path, may_be_new=create):
            library._set(load(path, advise=False))
        library.path = os.path.abspath(path)
        library._stored = [library.path]
        return library

    def __len__(self) -> int:
        return len(self._shelf)

    def __getitem__(self, index: int | slice) -> Any:
        """The graph at a position, or a list of those in a slice."""
        return [self._shelf[at] for at in range(len(self))[index]] if isinstance(index, slice) else self._shelf[index]

    def __iter__(self) -> Iterator[Graph]:
        return iter(self._shelf)

    def __repr__(self) -> str:
        return f"<Library of {len(self):,} graphs{f' in {self.path!r}' if self.path else ''}>"

    @property
    def names(self) -> list[str]:
        """Each graph's name."""
        return [head.name for head in self._shelf.heads]

    @property
    def paths(self) -> list[str | None]:
        """The file that each graph was read from."""
        return [head.path for head in self._shelf.heads]

    def search(
        self,
        query: Any,
        k: int | None = None,
        *,
        min_similarity: float | None = None,
        max_distance: float | None = None,
        where: "Where" = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Hits:
        """The graphs most like a query: what `compare(query, graph, **options)` with each would rank first.

        Returns the best `k`: by default ten, or all that meet `min_similarity` or `max_distance`. `where` first keeps
        the graphs whose own attributes have these values or pass these tests, or for which this function of the
        attributes is true. Candidates that the budget leaves open are in `undecided`, with their bounds. A
        `time_limit` is for the whole search.
        """
        job = self._prepared().queries(k, min_similarity, max_distance, where, options)
        query = as_graph(query, expand=self._expand)
        return _hits(job, query, job.searcher.search(query, job.goal, job.graphs, None, progress))

    def search_many(
        self,
        queries: Any,
        k: int | None = None,
        *,
        min_similarity: float | None = None,
        max_distance: float | None = None,
        where: "Where" = None,
        workers: int | None = None,
        executor: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> list[Hits]:
        """`search` for each query, on `workers` threads (all cores by default), an Executor or a Dask client."""
        job = self._prepared().queries(k, min_similarity, max_distance, where, options)
        graphs = list(gather(queries, expand=self._expand, format=None, on_error=None)[0])
        if len(graphs) == 1 and executor is None:  # progress then counts candidates, and not the one query
            job, progress = replace(job, progress=progress), None
        answers = run_all(job, graphs, workers=workers, executor=executor, progress=progress)
        return [_hits(job, query, answer) for query, answer in zip(graphs, answers, strict=True)]

    def pairs(
        self, min_similarity: float | None = None, *, max_distance: float | None = None, **keywords: Any
    ) -> Pairs:
        """All pairs of different graphs that meet a threshold: each once, or in both orders if order matters.

        The keywords are those of `search_many`, and a `time_limit` is for each pair.
        """
        sweep = self._sweep(**keywords)
        return sweep.pairs(self._prepared().required(min_similarity, max_distance, sweep))

    def matrix(self, **keywords: Any) -> Matrix:
        """The score of every pair. The keywords are those of `pairs`."""
        return self._sweep(**keywords).matrix()

    def clusters(
        self, min_similarity: float | None = None, *, max_distance: float | None = None, **keywords: Any
    ) -> Clusters:
        """The groups that `pairs` joins, directly or through other members. A graph with no partner is in none."""
        sweep = self._sweep(**keywords)
        return sweep.clusters(self._prepared().required(min_similarity, max_distance, sweep))

    def parts(
        self,
        min_similarity: float | None = None,
        *,
        max_distance: float | None = None,
        min_nodes: int = 3,
        where: "Where" = None,
        **keywords: Any,
    ) -> Parts:
        """The sub-machines and subtrees of at least `min_nodes` nodes that are repeated: exactly, or to a threshold.

        A part is left out if it is repeated only because a larger one is.
        """
        from graphkin.library.parts import repeated_parts

        if not isinstance(min_nodes, Integral) or min_nodes < 1:
            raise OptionError(f"min_nodes must be a whole number, 1 or more, not {min_nodes!r}")
        if min_similarity is None and max_distance is None:
            min_similarity = 1.0
        given = {name for name, value in keywords.items() if value is not None}
        equal_only = min_similarity == 1.0 and given <= {"workers", "executor", "progress", "budget", "time_limit"}
        entries = [Entry(self._shelf, index) for index in self._prepared().graphs(where).tolist()]
        return repeated_parts(
            ((entry, entry.graph) for entry in entries),
            min_nodes,
            lambda parts: Library(parts).clusters(min_similarity, max_distance=max_distance, **keywords),
            equal_only,
        )

    def add(self, source: Any, *, expand: bool = True, format: str | None = None, on_error: OnError = None) -> int:
        """Append graphs, from any source that makes a library, and return how many. Their files are not tracked."""
        new = gather(source, expand=expand, format=format, on_error=on_error)[0]
        if self.path is None:
            self._set(Shelf.join([self._shelf, new]))
            return len(new)
        from graphkin.library.persistence import updating

        with updating(self.path) as update:
            for graph in new:
                update.insert(graph)
        self._set(update.shelf)
        return len(new)

    def remove(self, which: str | int | Graph | Entry) -> int:
        """Remove all graphs of a name, all that equal a graph, a hit, or the one at a position. Returns how many.

        A graph from an indexed file comes back when that file changes.
        """
        if self.path is None:
            gone = set(_positions(self._shelf, which))
            self._set(self._shelf.take([index for index in range(len(self)) if index not in gone]))
            return len(gone)
        from graphkin.library.persistence import updating

        with updating(self.path) as update:
            found = _positions(update.shelf, which, seen=self._shelf)
            update.store.delete(update.ids[index] for index in found)
        self._set(update.shelf)
        return len(found)

    def index(
        self,
        paths: PathLike | Sequence[PathLike] | None = None,
        *,
        expand: bool = True,
        format: str | None = None,
        labels: Any = None,
        on_error: OnError = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Track these files and folders too, and bring all that are tracked up to date, whole or not at all.

        Only files whose content, or that of a file they include, has changed are read. With `labels="embedding"`, or
        an Embedding, the labels' vectors are stored as well.
        """
        from graphkin.library.indexing import index_files

        if self.path is None:
            raise GraphkinError("only a stored library can be indexed: use Library.open(path, create=True)")
        shelf, report = index_files(self.path, paths, {"expand": expand, "format": format}, labels, on_error, progress)
        self._set(shelf)
        return report

    def _set(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._searchers: Searchers | None = None

    def _prepared(self) -> "Searchers":
        if self._searchers is None:
            from graphkin.library.searchers import Searchers

            self._searchers = Searchers(self._shelf, self._stored)
        return self._searchers

    def _sweep(
        self,
        where: "Where" = None,
        workers: int | None = None,
        executor: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Any:
        from graphkin.library.sweep import Sweep

        run = partial(run_all, workers=workers, executor=executor, progress=progress)
        return Sweep(self._prepared().searcher(options), self._prepared().graphs(where), run)


def _hits(job: Any, query: Graph, answer: tuple[list[Any], list[Any]]) -> Hits:
    shelf, measure = job.searcher.shelf, job.searcher.measure
    known, undecided = ([Hit(query, shelf, index, measure, score) for index, score in found] for found in answer)
    return Hits(query, known, undecided)


def _positions(shelf: Shelf, which: str | int | Graph | Entry, seen: Shelf | None = None) -> list[int]:
    """Where on a shelf the graphs to remove are. A position counts on `seen`, as the file may have changed since."""
    seen = shelf if seen is None else seen
    if isinstance(which, str):
        return [index for index, head in enumerate(shelf.heads) if head.name == which]
    if isinstance(which, Graph):
        return [index for index in _positions(shelf, which.name) if shelf[index] == which]
    if not isinstance(which, Entry):
        if not isinstance(which, Integral) or not -len(seen) <= which < len(seen):
            raise OptionError(f"remove takes a name, a graph, a hit or a position below {len(seen)}, not {which!r}")
        which = Entry(seen, which % len(seen))
    same = [index for index in _positions(shelf, which.graph) if shelf[index].path == which.path]
    return [which.index] if which.index in same else same[:1]
