"""The screen's kernels on arbitrary gain tables, against an assignment solver and against enumeration."""

import os
import subprocess
import sys
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from numba import njit
from scipy.optimize import linear_sum_assignment

from graphkin.solver.budget import Budget
from graphkin.solver.census import take_census
from graphkin.solver.screen import count_bounds, star_bounds
from graphkin.solver.transport import transport, workspace

CLASSES = 3


@njit
def transported(gains, row_counts, column_counts, guesses, needed):
    space = workspace(len(row_counts), len(column_counts))
    for r in range(len(row_counts)):
        space[0][r].count = row_counts[r]
        for c in range(len(column_counts)):
            space[1][c].count, space[1][c].price, space[2][r, c] = column_counts[c], guesses[c], gains[r, c]
    return transport(space, len(row_counts), len(column_counts), needed)


def best_assignment(gains):
    return gains[linear_sum_assignment(gains, maximize=True)].sum()


def random_gains(rng, shape):
    return rng.integers(0, 3, shape).astype(float) if rng.random() < 0.5 else rng.random(shape)


def test_transport_finds_the_best_total_or_a_bound_below_the_mark():
    rng = np.random.default_rng(1)
    for _ in range(500):
        rows, columns = (rng.integers(1, 5, rng.integers(1, 8)) for _ in range(2))
        gains, guesses = random_gains(rng, (len(rows), len(columns))), rng.normal(size=len(columns))
        best = best_assignment(gains.repeat(rows, axis=0).repeat(columns, axis=1))
        assert transported(gains, rows, columns, guesses, best - 1e-9) == pytest.approx(best)
        assert best - 1e-9 <= transported(gains, rows, columns, guesses, best + 0.5) < best + 0.5


def random_graph(rng):
    size = rng.integers(0, 6)
    count = rng.integers(0, 3 * size) if size else 0
    edges = np.column_stack([rng.integers(0, limit or 1, count) for limit in (size, size, CLASSES)])
    return rng.integers(0, CLASSES, size).astype(np.int32), edges.astype(np.int32), rng.random() < 0.6


def packed(graphs):
    nodes, edges, directed = zip(*graphs, strict=True)
    node_start, edge_start = (np.cumsum([0, *map(len, arrays)]) for arrays in (nodes, edges))
    return node_start, np.concatenate(nodes), edge_start, np.concatenate(edges), np.array(directed)


def best_gain(a, b, node_gain, edge_gain):
    """Gains are not negative, so some best mapping pairs every node of the smaller graph."""
    best, size = 0.0, max(len(a[0]), len(b[0]))
    for image in map(np.array, set(permutations(range(size), len(a[0])))):
        image = image.astype(int)
        nodes = sum(node_gain[a[0][i], b[0][k]] for i, k in enumerate(image) if k < len(b[0]))
        ends = image[a[1][:, None, :2]]
        fit = (ends == b[1][:, :2]).all(axis=2) | ((ends == b[1][:, 1::-1]).all(axis=2) & (not (a[2] and b[2])))
        best = max(best, nodes + best_assignment(edge_gain[np.ix_(a[1][:, 2], b[1][:, 2])] * fit))
    return best


def test_no_bound_is_below_the_best_gain_and_the_later_ones_discard_more(queries=25):
    rng, passed = np.random.default_rng(2), Counter()
    for _ in range(queries):
        query, graphs = random_graph(rng), [random_graph(rng) for _ in range(20)]
        tables = random_gains(rng, (CLASSES, CLASSES)), random_gains(rng, (CLASSES, CLASSES))
        truth = np.array([best_gain(query, graph, *tables) for graph in graphs])
        arrays, every = (packed([query]), packed(graphs)), np.arange(len(graphs))
        censuses = [take_census(*some, CLASSES, CLASSES) for some in arrays]
        sizes = np.array([(len(nodes), len(edges)) for nodes, edges, _ in graphs])
        for margin in (-1.0, -1e-9, 0.3):
            needed = truth + margin
            kept, counts = count_bounds(*censuses, *tables, every, every.astype(np.int32), sizes, needed)
            budget = Budget()
            stars = star_bounds(*censuses, *tables, *arrays, every, needed, 24, budget.meter)
            if margin < 0:
                assert kept.tolist() == every.tolist()
                assert (np.minimum(counts, stars) >= truth - 1e-9).all()
            else:
                passed.update(counts=len(kept), stars=int((stars >= needed).sum()))
    assert passed["stars"] < passed["counts"] / 2


def test_kernels_stay_within_their_arrays_and_read_nothing_that_they_did_not_write():
    """Without the compiler NumPy checks every index, and fresh arrays can be filled with NaN and -1."""
    script = """
import numpy as np, warnings, tests.library.test_bounds as bounds
def poisoned(shape, dtype):
    array = np.zeros(shape, dtype)
    array.reshape(-1).view(np.uint8)[:] = 255
    return array
np.empty = poisoned
warnings.simplefilter("error", RuntimeWarning)
bounds.test_no_bound_is_below_the_best_gain_and_the_later_ones_discard_more(12)
"""
    environment, root = os.environ | {"NUMBA_DISABLE_JIT": "1"}, Path(__file__).parents[2]
    result = subprocess.run([sys.executable, "-c", script], env=environment, cwd=root, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
