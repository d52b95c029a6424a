"""The graphs of a library at one moment, and the packs made of them. A change makes a new shelf."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from graphkin.graph import Graph
from graphkin.library.records import Head, Record, decode, decode_head

if TYPE_CHECKING:
    from graphkin.library.pack import Pack
    from graphkin.measures.hierarchy import Mode


class Shelf:
    """Graphs by position. Stored ones stay encoded until they are asked for."""

    def __init__(self, items: Iterable[Graph | Record] = (), packs: Mapping["Mode", "Pack"] | None = None) -> None:
        self._items = list(items)
        self._packs = dict(packs or {})
        self._weighed: dict[Mode, Pack] = {}

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, position: int) -> Graph:
        item = self._items[position]
        if not isinstance(item, Graph):
            item = self._items[position] = decode(item)
        return item

    def __iter__(self) -> Iterator[Graph]:
        return (item if isinstance(item, Graph) else decode(item) for item in self._items)

    def head(self, position: int) -> Graph | Head:
        """Something with the graph's name, path and attributes."""
        item = self._items[position]
        return item if isinstance(item, Graph) else decode_head(item)

    @cached_property
    def heads(self) -> list[Graph | Head]:
        """`head` of every graph."""
        return [self.head(position) for position in range(len(self))]

    def pack(self, mode: "Mode") -> "Pack":
        """The graphs as a hierarchy mode sees them."""
        if mode not in self._weighed:
            self._weighed[mode] = self._unweighed(mode) if mode.separate else self._unweighed(mode).weighed(mode)
        return self._weighed[mode]

    def _unweighed(self, mode: "Mode") -> "Pack":
        """The pack that serves every mode which differs from this one only in its weights."""
        from graphkin.library.pack import STORED_MODE, UNWEIGHED, Pack

        if not mode.separate:
            mode, across = mode._replace(link_weight=UNWEIGHED, unnamed_weight=1.0), self._packs.get(STORED_MODE)
            if mode not in self._packs and across is not None and not across.has_links:  # then all modes see the same
                return across
        if mode not in self._packs:
            self._packs[mode] = Pack.of(self, mode)
        return self._packs[mode]

    def take(self, positions: Sequence[int]) -> "Shelf":
        """The graphs at these positions."""
        packs = {mode: pack.take(positions) for mode, pack in self._packs.items()}
        return Shelf([self._items[position] for position in positions], packs)

    @classmethod
    def join(cls, shelves: Sequence["Shelf"]) -> "Shelf":
        """The graphs of several shelves. The packs of the largest are extended, so adding a few graphs costs little."""
        shelves = [shelf for shelf in shelves if len(shelf)]
        if len(shelves) == 1:
            return shelves[0]
        packs = {}
        for mode, pack in max(shelves, key=len, default=cls())._packs.items():
            packs[mode] = pack.join([shelf._unweighed(mode) for shelf in shelves])
        return cls([item for shelf in shelves for item in shelf._items], packs)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self._items, self._packs)
