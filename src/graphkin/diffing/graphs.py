"""The diff of two graphs."""

from dataclasses import replace
from typing import Any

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


def diff_graphs(a: Graph, b: Graph, options: Options) -> Diff:
    """See `graphkin.diff`."""
    views, settings = (literal_view(a), literal_view(b)), Measure(options)
    labels, budget = settings.similarity.labels, settings.new_budget()
    problem = SharedFacts(*views, a.directed and b.directed, positions(options.pins, *views, True), labels)
    match = None
    if _names_a_measure(options) and isomorphism(problem, budget) is None:
        match = measure_for(options).compare(a, b, budget=budget)
        problem.pins = dict(positions(_unsplit(match), *views, True))
    found = search(problem, budget)
    pairs = {a.nodes[i].id: b.nodes[k].id for i, k in enumerate(found.mapping.tolist()) if k >= 0}
    pinned = {first for first, _ in options.pins}
    pairs = kindred(a, b, pairs, pinned, labels)
    untangle(a, b, pairs, pinned)
    edge_pairs = pair_edges(a, b, pairs)
    most = problem.most
    bounds: Any = [round(gain / most, DIGITS) if most else 1.0 for gain in (found.gain, found.upper)]
    if match is not None:
        bounds = match.similarity, match.upper_bound
    return Diff(
        list_changes(a, b, pairs, edge_pairs),
        a,
        b,
        [(node.id, pairs[node.id]) for node in a.nodes if node.id in pairs],
        list(edge_pairs.items()),
        *bounds,
        proven=found.proven and (match is None or match.proven),
    )


def _names_a_measure(options: Options) -> bool:
    return replace(options, labels=None, pins=(), budget=None, time_limit=None) != Options()


def _unsplit(match: Match) -> list[tuple[str, str]]:
    """The pins, and the pairs of a match whose nodes have no other partner."""
    pins = match.options.pins
    firsts, seconds = ({pin[side] for pin in pins} for side in (0, 1))
    pairs = list(pins)
    for first, second in match.pairs:
        if first not in firsts and second not in seconds:
            firsts.add(first)
            seconds.add(second)
            pairs.append((first, second))
    return pairs
