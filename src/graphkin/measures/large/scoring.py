"""What a given mapping gains, at a cost that grows with the graphs and not with their product."""

from collections.abc import Iterator

import numpy as np

from graphkin.measures.large.limits import MOST_PARALLEL
from graphkin.measures.large.problem import Problem
from graphkin.measures.large.regions import edge_gain

_SLICE = 64
_EDGES_AT_ONCE = 256


def total_gain(problem: Problem, mapping: np.ndarray) -> tuple[float, bool]:
    """The gain, and whether it is exact. It is a lower bound if two nodes have too many edges between them."""
    a, b = problem.a, problem.b
    (a_keys, b_keys), (a_settled, b_settled) = problem.end_keys(mapping), problem.settled(mapping)
    # All edges with the same ends are a bundle. One with an unsettled edge is uneven, and needs the solver.
    unsettled = np.concatenate([a_keys[~a_settled], b_keys[~b_settled]])
    uneven = np.intersect1d(unsettled, np.intersect1d(a_keys, b_keys))
    a_widths, b_widths = (np.unique(keys[np.isin(keys, uneven)], return_counts=True)[1] for keys in (a_keys, b_keys))
    wide = a_widths * b_widths > MOST_PARALLEL**2
    total = (
        _node_gain(problem, mapping) + problem.edge_worth[a.edges[a_settled & ~np.isin(a_keys, uneven[~wide]), 2]].sum()
    )
    batches = np.cumsum((a_widths + b_widths)[~wide]) // _EDGES_AT_ONCE
    firsts = uneven[~wide][np.unique(batches, return_index=True)[1]]
    sides = (_bundles(side.edges, keys, uneven[~wide], firsts) for side, keys in ((a, a_keys), (b, b_keys)))
    total += sum(edge_gain(problem, mapping, *edges) for edges in zip(*sides, strict=True))
    for key in uneven[wide].tolist():
        slices = _slices(a.edges[(a_keys == key) & ~a_settled]), _slices(b.edges[(b_keys == key) & ~b_settled])
        total += sum(edge_gain(problem, mapping, *edges) for edges in zip(*slices, strict=False))
    return float(total), not wide.any()


def _node_gain(problem: Problem, mapping: np.ndarray) -> float:
    a, b = problem.a, problem.b
    rows = np.flatnonzero(mapping >= 0)
    same = a.nodes[rows] == b.nodes[mapping[rows]]
    total = problem.node_worth[a.nodes[rows[same]]].sum()
    rows = rows[~same]
    classes = a.nodes[rows].astype(np.int64) * len(problem.node_worth) + b.nodes[mapping[rows]]
    _, first, counts = np.unique(classes, return_index=True, return_counts=True)
    for batch, times in zip(_slices(rows[first]), _slices(counts), strict=True):
        total += problem.node_gains(batch, mapping[batch]).diagonal() @ times
    return float(total)


def _bundles(edges: np.ndarray, keys: np.ndarray, wanted: np.ndarray, firsts: np.ndarray) -> list[np.ndarray]:
    """The edges whose keys are wanted, in batches that start at the keys in `firsts`."""
    places = np.flatnonzero(np.isin(keys, wanted))
    places = places[np.argsort(keys[places], kind="stable")]
    return np.split(edges[places], np.searchsorted(keys[places], firsts))[1:]


def _slices(items: np.ndarray) -> Iterator[np.ndarray]:
    return (items[start : start + _SLICE] for start in range(0, len(items), _SLICE))
