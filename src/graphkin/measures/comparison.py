"""The public entry point: two graphs and keyword options in, a Match out."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from graphkin.graph import Graph
from graphkin.measures.match import Match
from graphkin.measures.options import Options

if TYPE_CHECKING:
    from graphkin.measures.measure import Measure

PLAIN_TYPES = {str, int, float, bool, type(None)}
"""Functions and objects may change between calls, so only options of these types are remembered."""


def compare(a: Any, b: Any, **options: Any) -> Match:
    """How alike two graphs are, from 0 to 1, and which of their nodes pair.

    `a` and `b` are Graphs, paths of files, or objects of a supported library. The options are the fields of
    `graphkin.measures.Options`. Finding the best mapping is NP-hard, so the search has a budget: the result says
    whether it is proven, and its bounds always hold the true score.

    >>> a = Graph.from_dict({"nodes": [{"id": "idle"}, {"id": "run"}], "edges": [{"source": "idle", "target": "run"}]})
    >>> b = Graph.from_dict({"nodes": [{"id": "idle"}], "edges": []})
    >>> match = compare(a, b, measure="edit", labels="exact")
    >>> match.distance, match.proven, match.pairs
    (2.0, True, [('idle', 'idle')])
    """
    plain = PLAIN_TYPES.issuperset(map(type, options.values()))
    measure = _remembered_measure(**options) if plain else measure_for(Options.from_keywords(options))
    if type(a) is not Graph or type(b) is not Graph:
        from graphkin.formats import as_graph

        a, b = as_graph(a), as_graph(b)
    return measure.compare(a, b)


def measure_for(options: Options) -> "Measure":
    """The measure that the options select. It can be used for many pairs, from many threads."""
    name = options.recipe.measure
    if name == "attribute":
        from graphkin.measures.attribute import Attribute

        return Attribute(options)
    if name == "correspondence":
        from graphkin.measures.correspondence import Correspondence

        return Correspondence(options)
    from graphkin.measures.one_to_one import Edit, Weighted

    return Edit(options) if name == "edit" else Weighted(options)


@lru_cache(maxsize=32, typed=True)
def _remembered_measure(**options: Any) -> "Measure":
    return measure_for(Options.from_keywords(options))
