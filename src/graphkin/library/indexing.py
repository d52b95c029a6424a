"""Bringing a stored library up to date with its files, reading only those that may now give other graphs."""

import hashlib
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

from graphkin.errors import NotAMachineError, ReadError
from graphkin.formats import Loaded, Lookup, Session, list_files, locate
from graphkin.formats.paths import PathLike, candidates
from graphkin.library.persistence import Update, updating
from graphkin.library.results import IndexReport
from graphkin.library.shelf import Shelf
from graphkin.library.store import File
from graphkin.library.vectors import save_vectors
from graphkin.measures import Options

Stamp = dict[str, Any]


class _Listed(NamedTuple):
    in_folder: bool
    format: str | None
    expand: bool


def index_files(
    path: str,
    paths: PathLike | Iterable[PathLike] | None,
    options: dict[str, Any],
    labels: Any,
    on_error: Callable[[ReadError], object] | None,
    progress: Callable[[int, int], object] | None,
) -> tuple[Shelf, IndexReport]:
    """Update the library at `path`, adding these files and folders to those that it tracks. See `Library.index`."""
    roots = [
        os.path.abspath(locate(root)) for root in ([paths] if isinstance(paths, str | os.PathLike) else paths or ())
    ]
    Session(**options)  # refuses an unknown format
    labels = Options(labels=labels).recipe.labels
    if not os.path.exists(path):  # a mistyped path should leave no empty library behind
        for root in roots:
            _require(root)
    with updating(path) as update:
        indexer = _Indexer(update, on_error)
        indexer.run(roots, options, progress)
        update.finish()
        save_vectors(update.store, update.shelf, labels)
    counts = [indexer.tally[outcome] for outcome in IndexReport._fields[:-1]]
    return update.shelf, IndexReport._make([*counts, len(update.shelf)])


class _Indexer:
    """One update of a library. `tally` counts the files by what became of them."""

    def __init__(self, update: Update, on_error: Callable[[ReadError], object] | None) -> None:
        self.tally: Counter[str] = Counter()
        self._store, self._insert = update.store, update.insert
        self._on_error = on_error or (lambda error: warnings.warn(str(error), stacklevel=2))
        self._release = version("graphkin")
        self._session = cache(lambda format, expand: Session(format=format, expand=expand))
        self._digest = cache(_digest)
        self._folder_digest = cache(self._digest_folder)

    def run(self, roots: list[str], options: dict[str, Any], progress: Callable[[int, int], object] | None) -> None:
        """Add these roots to those indexed before, and update the files under all of them."""
        known_roots = self._store.roots()
        for root in roots:
            if root not in known_roots:
                _require(root)
            if known_roots.get(root) != options:
                self._store.set_root(root, options)
        listed, known, named = self._list(), self._store.files(), set(roots)
        for path in listed:  # before any is read, so that a file which changes meanwhile is read again next time
            self._digest(path)
        for position, (path, how) in enumerate(listed.items()):
            try:
                outcome = self._update(path, how, position, known.pop(path, None))
            except ReadError as error:
                if path in named:
                    raise
                self._on_error(error)
                outcome = "failed"
            self.tally[outcome] += 1
            if progress:
                progress(position + 1, len(listed))
        for file in known.values():
            self.tally["removed"] += self._store.drop_file(file.id) > 0

    def _list(self) -> dict[str, _Listed]:
        """Every file under the roots. One that was named is read as it was named, even if a folder holds it too."""
        listed: dict[str, _Listed] = {}
        for root, options in self._store.roots().items():
            for path, in_folder in list_files(root) if os.path.exists(root) else ():
                if not in_folder or path not in listed:
                    listed[path] = _Listed(in_folder, options["format"], options["expand"])
        return listed

    def _update(self, path: str, how: _Listed, position: int, old: File | None) -> str:
        """Update one file's rows, and say what became of it."""
        session = self._session(how.format, how.expand)
        if old and (stamp := self._renewed(path, how, old.stamp, session)):
            if (position, stamp) != (old.position, old.stamp):
                self._store.set_file(path, position, stamp)
            return "unchanged" if stamp["graphs"] else "passed over"
        had_graphs = old is not None and self._store.drop_file(old.id) > 0
        try:
            loaded = session.load(path, in_folder=how.in_folder)
        except NotAMachineError:
            if not how.in_folder:
                raise
            loaded = Loaded([])
        file = self._store.set_file(path, position, self._stamp(path, how, len(loaded.graphs), *loaded[1:]))
        for graph in loaded.graphs:
            self._insert(graph, file)
        if loaded.graphs:
            return "updated" if had_graphs else "added"
        return "removed" if had_graphs else "passed over"

    def _stamp(self, path: str, how: _Listed, graphs: int, files: Iterable[str], lookups: Iterable[Lookup]) -> Stamp:
        """All that a file's graphs depend on, as JSON values."""
        return {
            "reader": [self._release, *how],
            "graphs": graphs,
            "files": {file: self._digest(file) for file in (path, *files)},
            "lookups": [[*lookup[:3], list(lookup.found), self._folder_digest(lookup.folder)] for lookup in lookups],
        }

    def _renewed(self, path: str, how: _Listed, old: Stamp, session: Session) -> Stamp | None:
        """A file's present stamp if reading it would give the same graphs, else None."""
        if old.get("reader") != [self._release, *how]:
            return None
        if any(self._digest(file) != digest for file, digest in old["files"].items()):
            return None
        lookups = []
        for folder, format, name, found, digest in old["lookups"]:
            lookups.append(Lookup(folder, format, name, tuple(found)))
            if self._folder_digest(folder) != digest and not session.holds(lookups[-1]):
                return None
        return self._stamp(path, how, old["graphs"], old["files"], lookups)

    def _digest_folder(self, folder: str) -> str:
        listing = [(path, self._digest(path)) for path in candidates(folder, recursive=False)]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()


def _require(root: str) -> None:
    """Refuse a path that cannot be read again later."""
    if not (os.path.isfile(root) or os.path.isdir(root)):
        raise ReadError(f"{root}: {'not a regular file' if os.path.exists(root) else 'no such file or folder'}")


def _digest(path: str) -> str | None:
    """A hash of the content, since times and sizes miss some changes and report many that are none."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
