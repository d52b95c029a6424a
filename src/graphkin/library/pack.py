"""Many graphs as one hierarchy mode sees them, in a few arrays whose classes are numbered library-wide."""

import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from graphkin.graph import Graph
from graphkin.measures.content import Classes, Content
from graphkin.measures.hierarchy import Mode, new_view
from graphkin.measures.view import View, is_unnamed, numbered

UNWEIGHED = -1.0
"""The weight that marks the hierarchy's links, so that one pack serves whatever weight a measure gives them."""
STORED_MODE = Mode("across", link_weight=UNWEIGHED)
_BATCH = 2048
_ARRAYS = {
    "node_start": np.int64,
    "nodes": np.int32,
    "edge_start": np.int64,
    "edges": np.int32,
    "directed": np.bool_,
    "nested": np.bool_,
}
_CLASSES = ("node_classes", "edge_classes")


@dataclass(frozen=True)
class Pack:
    """Graph g has the nodes `node_start[g]:node_start[g + 1]`, and likewise edges."""

    node_start: np.ndarray  # int64[graphs + 1]
    nodes: np.ndarray  # int32[n]: the position in node_classes
    edge_start: np.ndarray  # int64[graphs + 1]
    edges: np.ndarray  # int32[m, 3]: source and target within the graph, and the position in edge_classes
    directed: np.ndarray  # bool[graphs]
    nested: np.ndarray  # bool[graphs]: it has composites that are compared by their sub-machines
    node_classes: Classes
    edge_classes: Classes

    def __len__(self) -> int:
        return len(self.directed)

    @classmethod
    def of_view(cls, view: View, directed: bool) -> "Pack":
        """A pack of one graph."""
        return cls(
            np.array((0, len(view.node_rows))),
            view.node_rows,
            np.array((0, len(view.edge_rows))),
            view.edge_rows,
            np.array((directed,), np.bool_),
            np.array((bool(view.tiers),)),
            view.node_classes,
            view.edge_classes,
        )

    @classmethod
    def of(cls, graphs: Iterable[Graph], mode: Mode) -> "Pack":
        """A pack of these graphs. Only a few of their views are in memory at a time."""
        singles = (cls.of_view(new_view(graph, mode), graph.directed) for graph in graphs)
        return cls.join([cls.join(batch) for batch in iter(lambda: list(islice(singles, _BATCH)), [])])

    @classmethod
    def join(cls, packs: Sequence["Pack"]) -> "Pack":
        """The graphs of several packs, one after the other."""
        if len(packs) == 1:
            return packs[0]
        edges = _joined([pack.edges for pack in packs], np.empty((0, 3), np.int32))
        nodes, node_classes = _merged([pack.nodes for pack in packs], [pack.node_classes for pack in packs])
        edges[:, 2], edge_classes = _merged([pack.edges[:, 2] for pack in packs], [pack.edge_classes for pack in packs])
        return cls(
            _joined_starts([pack.node_start for pack in packs]),
            nodes,
            _joined_starts([pack.edge_start for pack in packs]),
            edges,
            _joined([pack.directed for pack in packs], np.empty(0, np.bool_)),
            _joined([pack.nested for pack in packs], np.empty(0, np.bool_)),
            node_classes,
            edge_classes,
        )

    def take(self, positions: Sequence[int] | np.ndarray) -> "Pack":
        """These graphs, with only the classes that they use."""
        chosen = np.asarray(positions, np.int64)
        node_start, node_places = _runs(self.node_start, chosen)
        edge_start, edge_places = _runs(self.edge_start, chosen)
        edges = self.edges.take(edge_places, axis=0)
        nodes, node_classes = _used(self.nodes[node_places], self.node_classes)
        edges[:, 2], edge_classes = _used(edges[:, 2], self.edge_classes)
        flags = self.directed[chosen], self.nested[chosen]
        return Pack(node_start, nodes, edge_start, edges, *flags, node_classes, edge_classes)

    @cached_property
    def has_links(self) -> bool:
        """Whether some edge stands for nesting, order or an initial mark, and is still to be weighed."""
        return UNWEIGHED in self.edge_classes.weights

    def weighed(self, mode: Mode) -> "Pack":
        """The pack with a mode's weights on its links, and on its unnamed nodes and edges."""
        if mode.unnamed_weight == 1.0 and not self.has_links:
            return self
        nodes, edges = (_weighed(classes, mode) for classes in (self.node_classes, self.edge_classes))
        return replace(self, node_classes=nodes, edge_classes=edges)

    def arrays(self, graph: int) -> tuple[np.ndarray, np.ndarray]:
        """One graph's nodes and edges, as a solver takes them."""
        nodes, edges = self.node_start, self.edge_start
        return self.nodes[nodes[graph] : nodes[graph + 1]], self.edges[edges[graph] : edges[graph + 1]]

    @property
    def structure(self) -> tuple[np.ndarray, ...]:
        """The arrays that kernels take."""
        return self.node_start, self.nodes, self.edge_start, self.edges, self.directed

    @property
    def sides(self) -> tuple[tuple[np.ndarray, np.ndarray], ...]:
        """For the nodes, and then for the edges: where each graph's start, and the class of each."""
        return (self.node_start, self.nodes), (self.edge_start, self.edges[:, 2])

    @cached_property
    def census(self) -> tuple:
        """The bags of classes and stars that the screen works on. See `solver.census`."""
        from graphkin.solver.census import take_census

        return take_census(*self.structure, len(self.node_classes), len(self.edge_classes))

    def to_cache(self) -> dict[str, bytes]:
        """The pack as named blobs, or none if its labels are not all valid Unicode."""
        try:
            blobs = {name: msgspec.msgpack.encode(getattr(self, name).contents) for name in _CLASSES}
        except UnicodeError:
            return {}
        for name in _ARRAYS:
            file = io.BytesIO()
            np.save(file, getattr(self, name), allow_pickle=False)
            blobs[name] = file.getvalue()
        return blobs

    @classmethod
    def from_cache(cls, blobs: Mapping[str, bytes], graphs: int) -> "Pack | None":
        """What `to_cache` wrote, or None unless it is a sound pack of so many graphs. Kernels trust their arrays."""
        try:
            arrays = [np.load(io.BytesIO(blobs[name]), allow_pickle=False) for name in _ARRAYS]
            classes = [Classes(msgspec.msgpack.decode(blobs[name], type=list[Content])) for name in _CLASSES]
            pack = cls(*map(np.ascontiguousarray, arrays, _ARRAYS.values()), *classes)  # type: ignore[arg-type]
            return pack if pack._is_sound(graphs) else None
        except (KeyError, ValueError, EOFError, MemoryError, msgspec.DecodeError):
            return None

    def _is_sound(self, graphs: int) -> bool:
        shapes = [getattr(self, name).shape for name in _ARRAYS]
        if shapes != [(graphs + 1,), (len(self.nodes),), (graphs + 1,), (len(self.edges), 3), (graphs,), (graphs,)]:
            return False
        for start, items in ((self.node_start, self.nodes), (self.edge_start, self.edges)):
            if start[0] != 0 or start[-1] != len(items) or (start[1:] < start[:-1]).any():
                return False
        sizes = np.repeat(np.diff(self.node_start).astype(np.uint32), np.diff(self.edge_start))
        limits: tuple[Any, ...] = len(self.node_classes), sizes, sizes, len(self.edge_classes)
        columns = self.nodes.view(np.uint32), *self.edges.view(np.uint32).T
        return all((column < limit).all() for column, limit in zip(columns, limits, strict=True))


@cache
def cache_key() -> str:
    """Names the code that makes a pack, so that a release which would make another one rebuilds it."""
    makers = ("library/pack.py", "measures/content.py", "measures/hierarchy.py", "measures/view.py")
    return hashlib.sha256(b"".join(files("graphkin").joinpath(name).read_bytes() for name in makers)).hexdigest()


def _weighed(classes: Classes, mode: Mode) -> Classes:
    contents = list(classes.contents)
    for at, content in enumerate(contents):
        if content.weight == UNWEIGHED:
            contents[at] = msgspec.structs.replace(content, weight=mode.link_weight)
        elif is_unnamed(content):
            contents[at] = msgspec.structs.replace(content, weight=content.weight * mode.unnamed_weight)
    return Classes(contents)


def _joined(arrays: list[np.ndarray], empty: np.ndarray) -> np.ndarray:
    return np.concatenate([empty, *arrays])


def _starts(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    start = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=start[1:])
    return start


def _joined_starts(starts: list[np.ndarray]) -> np.ndarray:
    none = np.empty(0, np.int64)
    return _starts(_joined([start[1:] for start in starts], none) - _joined([start[:-1] for start in starts], none))


def _merged(numbers: list[np.ndarray], classes: list[Classes]) -> tuple[np.ndarray, Classes]:
    """One numbering for elements that each had their own. Classes that stand for single elements stay apart."""
    contents = [content for some in classes for content in some.contents]
    elements = [element for some in classes for element in some.elements]
    offsets = _starts([len(some) for some in classes])[:-1].astype(np.int32)
    joined = _joined(numbers, np.empty(0, np.int32)) + np.repeat(offsets, [len(some) for some in numbers])
    if elements:
        return joined, Classes(contents, elements)
    renumbered, distinct = numbered(contents)
    return np.array(renumbered, np.int32)[joined], distinct


def _runs(start: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the chosen runs start once they are put together, and where each of their items was."""
    lengths = start[chosen + 1] - start[chosen]
    new = _starts(lengths)
    return new, np.arange(new[-1]) + np.repeat(start[chosen] - new[:-1], lengths)


def _used(numbers: np.ndarray, classes: Classes) -> tuple[np.ndarray, Classes]:
    used, renumbered = np.zeros(len(classes), np.bool_), np.empty(len(classes), np.int32)
    used[numbers] = True
    kept = np.flatnonzero(used)
    renumbered[kept] = np.arange(len(kept))
    return renumbered[numbers], classes.subset(kept.tolist())
