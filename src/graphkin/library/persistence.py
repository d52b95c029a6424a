"""Between a shelf and its stored file: loading it, and changing the file so that its cache stays true."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from graphkin.graph import Graph
from graphkin.library.pack import STORED_MODE, Pack, cache_key
from graphkin.library.records import Record, encode
from graphkin.library.shelf import Shelf
from graphkin.library.store import Store, reading, writing


def load(path: str, *, advise: bool = True) -> Shelf:
    """The last complete state of a stored library. With `advise`, an unusable cache is mentioned in the log."""
    with reading(path) as store:
        records, blobs = store.records(), store.cache(cache_key())
    shelf, packed = _shelf(records, blobs)
    if records and advise and not packed:
        logging.getLogger("graphkin").info("%s: to search it faster, run `graphkin index` on it again", path)
    return shelf


def _shelf(records: list[Record], blobs: dict[str, bytes]) -> tuple[Shelf, bool]:
    """The shelf, and whether the cache held its pack."""
    pack = Pack.from_cache(blobs, len(records))
    return Shelf(records, None if pack is None else {STORED_MODE: pack}), pack is not None


class Update:
    """A change under way. Graphs go in through `insert`; all else is done on `store`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._fresh: dict[int, Graph] = {}
        self.ids = store.ids()
        self.shelf, self._packed = _shelf(store.records(), store.cache(cache_key()))
        """The library before the change, and after `finish` the library after it."""

    def insert(self, graph: Graph, file: int | None = None) -> None:
        """Add a graph, which may belong to an indexed file."""
        self._fresh[self.store.insert(encode(graph), file)] = graph

    def finish(self) -> None:
        """Bring the shelf and the cache up to date. Only the new graphs are packed."""
        ids = self.store.ids()
        if ids != self.ids:
            positions = {row: position for position, row in enumerate([*self.ids, *self._fresh])}
            self.shelf = Shelf.join([self.shelf, Shelf(self._fresh.values())]).take([positions[row] for row in ids])
        if ids != self.ids or not self._packed:
            self.store.set_cache(cache_key(), self.shelf.pack(STORED_MODE).to_cache())
        self.ids, self._fresh, self._packed = ids, {}, True


@contextmanager
def updating(path: str) -> Iterator[Update]:
    """Change a stored library, whole or not at all."""
    with writing(path) as store:
        update = Update(store)
        yield update
        update.finish()
