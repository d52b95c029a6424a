"""The measures and the pruned search as parts of cbrkit, the framework for case-based reasoning.

Cases and queries may be cbrkit's graphs, or anything else that `compare` takes. The query is the first graph of each
comparison, so `contains=True` asks how much of the query a case holds, as cbrkit's own graph measures do.
"""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from graphkin.formats import as_graph
from graphkin.graph import Graph
from graphkin.library import Library
from graphkin.measures import Match, Options
from graphkin.measures.comparison import measure_for
from graphkin.measures.measure import Measure

try:
    from cbrkit.model.graph import Graph as CbrkitGraph
    from cbrkit.typing import StructuredValue
except ImportError as error:
    raise ImportError("graphkin.cbr needs Python 3.13 and the extra: install graphkin[cbrkit]") from error

__all__ = ["GraphScore", "retriever", "similarity"]

_FROZEN = (Graph, CbrkitGraph)


@dataclass(frozen=True, slots=True)
class GraphScore(StructuredValue[float]):
    """A similarity, in `value`, with its proof. The true one lies between `value` and `upper_bound`."""

    value: float
    upper_bound: float
    proven: bool
    pairs: list[tuple[Any, Any]]
    """(node of the query, node of the case), by a cbrkit graph's own keys, and otherwise by ids."""
    distance: float | None

    @property
    def node_mapping(self) -> dict[Any, Any]:
        """The case's node for each paired node of the query. Only `pairs` shows all the partners of a split."""
        return dict(self.pairs)


@dataclass(init=False)
class similarity:
    """A similarity function `(case, query)`, with the options of `compare`."""

    options: dict[str, Any]

    def __init__(self, **options: Any) -> None:
        Options.from_keywords(options)
        self.options = options

    def __getstate__(self) -> dict[str, Any]:
        return {"options": self.options}

    @cached_property
    def _measure(self) -> Measure:
        return measure_for(Options.from_keywords(self.options))

    def __call__(self, case: Any, query: Any, /) -> GraphScore:
        return _score(self._measure.compare(_graph(query), _graph(case)), case, query)


@dataclass(init=False)
class retriever:
    """A retriever that returns only the hits of `Library.search`, and so solves few of the cases in full.

    It takes that method's keywords. The library is kept between calls, and is built again when the case base changes.
    """

    k: int | None
    options: dict[str, Any]
    _kept: Any = field(repr=False, compare=False)

    def __init__(self, k: int | None = None, **options: Any) -> None:
        self.k, self.options, self._kept = k, options, None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kept": None}

    def __call__(
        self, batches: Sequence[tuple[Mapping[Hashable, Any], Any]], /
    ) -> list[tuple[Mapping[Hashable, Any], dict[Hashable, GraphScore]]]:
        results = []
        for casebase, query in batches:
            keys, cases = list(casebase), list(casebase.values())
            hits = self._library(cases).search(_graph(query), self.k, **self.options)
            if hits.undecided:
                warnings.warn(f"the budget left {len(hits.undecided)} cases undecided; they are left out", stacklevel=2)
            results.append((casebase, {keys[hit.index]: _score(hit.match, cases[hit.index], query) for hit in hits}))
        return results

    def _library(self, cases: list[Any]) -> Library:
        earlier, graphs, library = self._kept or ([], [], Library())
        # A file or a mutable object may have changed since the last call, so only frozen cases go by identity.
        if list(map(id, cases)) != list(map(id, earlier)) or not all(type(case) in _FROZEN for case in cases):
            current = list(map(_graph, cases))
            library = library if current == graphs else Library(current)
            self._kept = cases, current, library
        return library


class _Identity:
    """A cache key for an object that cannot be hashed. It keeps the object alive, so that its id stays its own."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: Any) -> bool:
        return self.value is other.value


def _graph(value: Any) -> Graph:
    return _converted(_Identity(value)) if type(value) is CbrkitGraph else as_graph(value)


@lru_cache(maxsize=4096)
def _converted(frozen: _Identity) -> Graph:
    return as_graph(frozen.value)


def _score(match: Match, case: Any, query: Any) -> GraphScore:
    firsts, seconds = _keys(query), _keys(case)
    pairs = [(firsts.get(first, first), seconds.get(second, second)) for first, second in match.pairs]
    return GraphScore(match.similarity, match.upper_bound, match.proven, pairs, match.distance)


def _keys(value: Any) -> dict[str, Any]:
    """The keys of a cbrkit graph's nodes that are not text, by the ids that stand for them."""
    keys = value.nodes if type(value) is CbrkitGraph else ()
    return {str(key): key for key in keys if not isinstance(key, str) and str(key) not in keys}
