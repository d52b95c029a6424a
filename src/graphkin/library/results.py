"""What a library's methods return."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from graphkin.graph import Graph
from graphkin.library.shelf import Shelf
from graphkin.measures import Match

if TYPE_CHECKING:
    import numpy as np

    from graphkin.measures.measure import Measure, Score

T = TypeVar("T")


class Entry:
    """A graph of a library. `index` is its position there when the entry was made."""

    def __init__(self, shelf: Shelf, index: int) -> None:
        self._shelf = shelf
        self.index = index

    @property
    def name(self) -> str:
        return self._shelf.head(self.index).name

    @property
    def path(self) -> str | None:
        return self._shelf.head(self.index).path

    @property
    def graph(self) -> Graph:
        return self._shelf[self.index]

    def to_dict(self) -> dict[str, Any]:
        """The entry as JSON values."""
        return {"name": self.name, "path": self.path}

    def __repr__(self) -> str:
        return f"<Entry {self.index}: {self.name!r}>"


class _Scored:
    """The fields of a Match, without decoding the graphs until the mapping is asked for."""

    def __init__(self, measure: "Measure", score: "Score") -> None:
        self._measure, self._score = measure, score
        self.similarity = score.similarity
        self.upper_bound = score.upper_bound
        self.distance = score.distance
        self.distance_lower_bound = score.distance_lower_bound
        self.proven = self.similarity == self.upper_bound and self.distance == self.distance_lower_bound

    def _graphs(self) -> tuple[Graph, Graph]:
        raise NotImplementedError

    @cached_property
    def match(self) -> Match:
        """The comparison of the two graphs, with its mapping and details."""
        from graphkin.measures.hierarchy import view_of

        (a, b), mode = self._graphs(), self._measure.mode
        return self._measure.match(a, b, view_of(a, mode), view_of(b, mode), self._score)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The ids of the nodes that pair."""
        return self.match.pairs

    def _summary(self) -> str:
        distance = "" if self.distance is None else f", distance {self.distance:g}"
        return f"similarity {self.similarity:.4g}{'' if self.proven else f' to {self.upper_bound:.4g}'}{distance}"


class Hit(Entry, _Scored):
    """A graph of a library with its score against a query. `pairs` holds (id in the query, id in the graph)."""

    def __init__(self, query: Graph, shelf: Shelf, index: int, measure: "Measure", score: "Score") -> None:
        Entry.__init__(self, shelf, index)
        _Scored.__init__(self, measure, score)
        self._query = query

    def _graphs(self) -> tuple[Graph, Graph]:
        return self._query, self.graph

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self.match.to_dict()

    def __repr__(self) -> str:
        return f"<Hit {self.name!r}: {self._summary()}>"


class Pair(_Scored):
    """Two graphs of a library with their score."""

    def __init__(self, a: Entry, b: Entry, measure: "Measure", score: "Score") -> None:
        super().__init__(measure, score)
        self.a, self.b = a, b

    def _graphs(self) -> tuple[Graph, Graph]:
        return self.a.graph, self.b.graph

    def to_dict(self) -> dict[str, Any]:
        """The pair as JSON values."""
        return {"a": self.a.to_dict(), "b": self.b.to_dict()} | self.match.to_dict()

    def __repr__(self) -> str:
        return f"<Pair {self.a.name!r}, {self.b.name!r}: {self._summary()}>"


class Cluster(NamedTuple):
    """Graphs that are joined by a chain of similar pairs, and the one most like the others."""

    members: tuple[Entry, ...]
    typical: Entry


class Place(NamedTuple):
    """Where a part occurs: in a graph, at the composite with the id `node`, or as the whole graph if that is None."""

    entry: Entry
    node: str | None


class Part(NamedTuple):
    """A sub-machine or subtree that is repeated. `graph` is its most typical occurrence."""

    graph: Graph
    places: tuple[Place, ...]


U = TypeVar("U")


class _Answer(list[T], Generic[T, U]):
    """What is known to belong to an answer. `undecided` holds the scores whose bounds leave that open."""

    def __init__(self, known: Iterable[T] = (), undecided: Iterable[U] = ()) -> None:
        super().__init__(known)
        self.undecided = list(undecided)

    def __repr__(self) -> str:
        return super().__repr__() + (f" and {len(self.undecided)} undecided" if self.undecided else "")


class Hits(_Answer[Hit, Hit]):
    """The hits for `query`, best first; ties are in the library's order."""

    def __init__(self, query: Graph, known: Iterable[Hit], undecided: Iterable[Hit]) -> None:
        super().__init__(known, undecided)
        self.query = query


class Pairs(_Answer[Pair, Pair]):
    """Pairs, the most similar first; ties are in the library's order."""


class Clusters(_Answer[Cluster, Pair]):
    """Clusters, the largest first, and the `pairs` that join them."""

    def __init__(self, clusters: Iterable[Cluster], pairs: Pairs) -> None:
        super().__init__(clusters, pairs.undecided)
        self.pairs = pairs


class Parts(_Answer[Part, Pair]):
    """Repeated parts, first those whose reuse would spare the most nodes."""


@dataclass(frozen=True)
class Matrix:
    """Every graph against every other. Row i, column j is `compare(graph i, graph j)`."""

    entries: list[Entry]
    similarity: "np.ndarray"
    upper_bound: "np.ndarray"
    distance: "np.ndarray"
    """The edit distance, or for other measures 1 - similarity: what scikit-learn's `metric="precomputed"` takes."""

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @property
    def proven(self) -> "np.ndarray":
        return self.similarity == self.upper_bound


class IndexReport(NamedTuple):
    """What became of the machine files in one run of `index`, and how many graphs the library now holds."""

    added: int
    updated: int
    removed: int
    unchanged: int
    failed: int
    graphs: int
