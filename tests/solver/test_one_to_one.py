"""The one-to-one solver against enumeration, on bare arrays."""

import itertools
import random
import threading

import numpy as np
import pytest

from graphkin.solver.budget import Budget
from graphkin.solver.one_to_one import solve


def best_matching(rows, columns, gain):
    if not rows:
        return 0.0
    skipped = best_matching(rows[1:], columns, gain)
    taken = (
        gain[rows[0], column] + best_matching(rows[1:], columns[:x] + columns[x + 1 :], gain)
        for x, column in enumerate(columns)
    )
    return max([skipped, *taken])


def score(problem, directed, mapping):
    a_nodes, a_edges, b_nodes, b_edges, node_gain, edge_gain = problem
    gains = [node_gain[a_nodes[i], b_nodes[k]] for i, k in enumerate(mapping) if k >= 0]
    if min(gains, default=0) < 0:
        return -np.inf
    ends = tuple if directed else frozenset
    bundles = {}
    for source, target, kind in a_edges.tolist():
        if mapping[source] >= 0 and mapping[target] >= 0:
            bundles.setdefault(ends((mapping[source], mapping[target])), ([], []))[0].append(kind)
    for source, target, kind in b_edges.tolist():
        bundles.get(ends((source, target)), ([], []))[1].append(kind)
    return sum(gains) + sum(best_matching(rows, columns, edge_gain) for rows, columns in bundles.values())


def enumerate_best(problem, directed):
    n, m = len(problem[0]), len(problem[2])
    mappings = set(itertools.permutations([*range(m), *[-1] * n], n))
    return max(score(problem, directed, mapping) for mapping in mappings)


def random_problem(rng, sizes, *, whole, density=2.0, forbid=0.0, kinds=3):
    arrays = []
    for n in sizes:
        edges = [(rng.randrange(n), rng.randrange(n), rng.randrange(kinds)) for _ in range(int(density * n))]
        arrays += [
            np.array([rng.randrange(kinds) for _ in range(n)], np.int32),
            np.array(edges, np.int32).reshape(-1, 3),
        ]
    draw = (lambda: rng.randrange(3)) if whole else (lambda: max(0.0, rng.uniform(-0.3, 1)))
    node_gain = [[-1 if rng.random() < forbid else draw() for _ in range(kinds)] for _ in range(kinds)]
    edge_gain = [[draw() for _ in range(kinds)] for _ in range(kinds)]
    return (*arrays, np.array(node_gain, float), np.array(edge_gain, float))


@pytest.mark.parametrize("seed", range(150))
def test_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    whole, directed = rng.random() < 0.5, rng.random() < 0.5
    sizes = rng.randrange(5), rng.randrange(6)
    problem = random_problem(rng, sizes, whole=whole, density=rng.uniform(0, 3), forbid=rng.choice([0, 0.3]))
    expected = enumerate_best(problem, directed)
    options = {"directed": directed, "grain": float(whole)}

    found = solve(*problem, budget=Budget(), **options)
    assert found.proven
    assert found.gain == found.upper == pytest.approx(expected)
    assert score(problem, directed, found.mapping.tolist()) == pytest.approx(expected)
    partners = [k for k in found.mapping if k >= 0]
    assert len(set(partners)) == len(partners)

    assert solve(*problem, budget=Budget(), floor=expected - 1e-9, **options).gain == pytest.approx(expected)
    missed = solve(*problem, budget=Budget(), floor=expected + 0.01, **options)
    assert missed.proven
    assert missed.gain == pytest.approx(score(problem, directed, missed.mapping.tolist()))
    assert expected - 1e-9 <= missed.upper <= expected + 0.01


@pytest.mark.parametrize("seed", range(20))
def test_candidates_act_as_forbidding_the_other_pairs(seed):
    rng = random.Random(seed)
    _, a_edges, _, b_edges, _, edge_gain = random_problem(rng, (9, 8), whole=False)
    table = np.array([[rng.random() if rng.random() < 0.4 else -1 for _ in range(8)] for _ in range(9)])
    graphs = np.arange(9, dtype=np.int32), a_edges, np.arange(8, dtype=np.int32), b_edges
    candidates = np.ascontiguousarray(np.argwhere(table >= 0), np.int32)
    sparse = solve(*graphs, table[table >= 0], edge_gain, directed=True, budget=Budget(), candidates=candidates)
    assert sparse.gain == pytest.approx(solve(*graphs, table, edge_gain, directed=True, budget=Budget()).gain)


@pytest.mark.parametrize("steps", [0, 5, 50])
def test_a_spent_budget_leaves_honest_bounds(steps):
    problem = random_problem(random.Random(1), (10, 10), whole=True, density=3)
    exact = solve(*problem, directed=False, budget=Budget(), grain=1)
    found = solve(*problem, directed=False, budget=Budget(steps), grain=1)
    assert exact.proven
    assert not found.proven
    assert score(problem, False, found.mapping.tolist()) == found.gain <= exact.gain <= found.upper


def endless():
    return random_problem(random.Random(1), (60, 60), whole=False, density=4)


def test_a_time_limit_ends_the_search():
    found = solve(*endless(), directed=False, budget=Budget(10**12, time_limit=0.05))
    assert not found.proven
    assert found.gain < found.upper


def test_cancelling_leaves_the_kernel_as_an_interrupt():
    cancel, shares = threading.Event(), []

    def progress(share):
        shares.append(share)
        cancel.set()

    with pytest.raises(KeyboardInterrupt):
        solve(*endless(), directed=False, budget=Budget(10**12, progress=progress, cancel=cancel))
    assert len(shares) == 1


@pytest.mark.parametrize("seed", range(10))
def test_small_differences_count_beside_huge_gains(seed):
    *graphs, node_gain, edge_gain = random_problem(random.Random(seed), (5, 5), whole=False)
    problem = (*graphs, node_gain / 100 + 2e6, edge_gain / 100)
    found = solve(*problem, directed=True, budget=Budget())
    assert found.gain == pytest.approx(enumerate_best(problem, True), abs=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_a_floor_just_under_the_optimum_does_not_stall(seed):
    problem = random_problem(random.Random(seed), (14, 14), whole=True, density=1.1)
    best = solve(*problem, directed=False, budget=Budget(), grain=1)
    tie = solve(*problem, directed=False, budget=Budget(3000), grain=1, floor=best.gain - 1e-6)
    assert tie.proven
    assert tie.gain == best.gain


@pytest.mark.parametrize("seed", range(40))
def test_dense_problems_that_need_branching_agree_with_enumeration(seed):
    rng, size = np.random.default_rng(seed), 8
    ends = [np.argwhere(rng.random((size, size)) < 0.45) for _ in "ab"]
    a_edges, b_edges = (np.column_stack([pairs, np.arange(len(pairs))]).astype(np.int32, order="C") for pairs in ends)
    node_gain, edge_gain = rng.random((size, size)) / 4, 0.5 + rng.random((len(a_edges), len(b_edges))) / 2
    edge_at = np.full((size, size), -1)
    edge_at[b_edges[:, 0], b_edges[:, 1]] = b_edges[:, 2]
    mappings = np.array(list(itertools.permutations(range(size))))
    partners = edge_at[mappings[:, a_edges[:, 0]], mappings[:, a_edges[:, 1]]]
    totals = node_gain[np.arange(size), mappings].sum(axis=1)
    totals += np.where(partners >= 0, edge_gain[a_edges[:, 2], partners], 0).sum(axis=1)

    nodes = np.arange(size, dtype=np.int32)
    problem = nodes, a_edges, nodes, b_edges, node_gain, edge_gain
    for floor in (-1, totals.max() - 1e-6, totals.max() - 1):
        found = solve(*problem, directed=True, budget=Budget(), floor=floor)
        assert found.proven
        assert found.gain == pytest.approx(totals.max(), abs=1e-7)
    for steps in (5, 20, 60):
        found = solve(*problem, directed=True, budget=Budget(steps))
        assert found.gain - 1e-7 <= totals.max() <= found.upper + 1e-7
