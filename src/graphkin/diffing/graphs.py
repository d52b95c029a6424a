"""The diff of two graphs."""

from typing import NamedTuple

import numpy as np

from graphkin.diffing.edges import pair_edges
from graphkin.diffing.gains import SharedFacts, literal_view
from graphkin.diffing.kinship import kindred
from graphkin.diffing.listing import list_changes
from graphkin.diffing.order import untangle
from graphkin.diffing.result import Diff
from graphkin.graph import Graph
from graphkin.measures import Match, Options
from graphkin.measures.comparison import measure_for
from graphkin.measures.large.isomorphism import isomorphism
from graphkin.measures.large.search import search
from graphkin.measures.measure import DIGITS, Measure
from graphkin.measures.pins import positions
from graphkin.solver.budget import Budget

_LEAST_SECONDS_FOR_EQUALITY = 2.0


class _Pairing(NamedTuple):
    mapping: np.ndarray
    similarity: float
    upper_bound: float
    proven: bool


def diff_graphs(a: Graph, b: Graph, options: Options) -> Diff:
    """See `graphkin.diff`."""
    settings = Measure(options)
    mapping, similarity, upper_bound, proven = _pairing(a, b, settings)
    pinned = {first for first, _ in options.pins}
    pairs = {a.nodes[i].id: b.nodes[k].id for i, k in enumerate(mapping.tolist()) if k >= 0}
    pairs = kindred(a, b, pairs, pinned, settings.similarity.labels)
    untangle(a, b, pairs, pinned)
    edge_pairs = pair_edges(a, b, pairs)
    in_order = [(node.id, pairs[node.id]) for node in a.nodes if node.id in pairs]
    changes = list_changes(a, b, pairs, edge_pairs)
    return Diff(changes, a, b, in_order, list(edge_pairs.items()), similarity, upper_bound, proven)


def _pairing(a: Graph, b: Graph, settings: Measure) -> _Pairing:
    options, budget, views = settings.options, settings.new_budget(), (literal_view(a), literal_view(b))
    pins = positions(options.pins, *views, one_to_one=True)
    problem = SharedFacts(*views, a.directed and b.directed, pins, settings.similarity.labels)
    # No option may make equal graphs differ, so this search has a budget of its own.
    seconds = None if options.time_limit is None else max(options.time_limit, _LEAST_SECONDS_FOR_EQUALITY)
    if (mapping := isomorphism(problem, Budget(time_limit=seconds))) is not None:
        return _Pairing(mapping, 1.0, 1.0, True)
    if not _names_a_measure(options):
        gain, upper, mapping, proven = search(problem, budget)
        return _Pairing(mapping, round(gain / problem.most, DIGITS), round(upper / problem.most, DIGITS), proven)
    # A measure may leave nodes out, such as those below the top level. The diff's own gains pair these.
    match = measure_for(options).compare(a, b, budget=budget)
    kept = kindred(a, b, _unsplit(match), dict(options.pins), settings.similarity.labels)
    problem.pins = dict(positions(list(kept.items()), *views, one_to_one=True))
    found = search(problem, budget)
    return _Pairing(found.mapping, match.similarity, match.upper_bound, match.proven and found.proven)


def _names_a_measure(options: Options) -> bool:
    return options.contains or options.recipe._replace(labels=None) != Options().recipe._replace(labels=None)


def _unsplit(match: Match) -> dict[str, str]:
    """The pins, and of each node's pairs in a match the first."""
    pairs = dict(match.options.pins)
    taken = set(pairs.values())
    for first, second in match.pairs:
        if first not in pairs and second not in taken:
            pairs[first] = second
            taken.add(second)
    return pairs
