"""The many-to-many solver against enumeration of every set of node pairs."""

import itertools
import random
from collections import Counter
from threading import Event

import numpy as np
import pytest

from graphkin.solver.budget import Budget
from graphkin.solver.many import Side, solve

CLASSES = 4


def random_side(rng, nodes, edges, weighted):
    rows = [(rng.randrange(nodes), rng.randrange(nodes), rng.randrange(CLASSES)) for _ in range(edges if nodes else 0)]
    weights = [
        np.array([rng.choice([0, 0.3, 1, 1]) if weighted else 1.0 for _ in range(n)], float) for n in (nodes, len(rows))
    ]
    return Side(
        np.array([rng.randrange(CLASSES) for _ in range(nodes)], np.int32),
        np.array(rows, np.int32).reshape(-1, 3),
        *weights,
    )


def random_problem(seed, n, m, density=None):
    rng = random.Random(seed)
    whole = rng.random() < 0.3
    weighted = not whole and rng.random() < 0.4
    sides = [random_side(rng, size, int(size * (density or 3 * rng.random())), weighted) for size in (n, m)]
    cells = [rng.choice([0.0, 1.0] if whole else [0.0, 1.0, rng.random(), rng.random()]) for _ in range(2 * CLASSES**2)]
    split_cost = rng.choice([0, 0.5, 1] if whole else [0, 0.05, 0.3, 0.6, 1, 5])
    settings = {"split_cost": split_cost, "directed": rng.random() < 0.7, "grain": 0.5 if whole else 0.0}
    return (*sides, *np.array(cells).reshape(2, CLASSES, CLASSES)), settings


def rescore(pairs, arrays, settings):
    a, b, node_similarity, edge_similarity = arrays
    pairs, best = set(pairs), Counter()

    def earn(first, second, similarity):
        for feature, weight in (first, second):
            best[feature] = max(best[feature], weight * similarity / 2)

    for i, k in pairs:
        earn((("a", i), a.node_weights[i]), (("b", k), b.node_weights[k]), node_similarity[a.nodes[i], b.nodes[k]])
    for (e, (i, j, row)), (g, (k, h, column)) in itertools.product(*(enumerate(x.edges.tolist()) for x in (a, b))):
        if {(i, k), (j, h)} <= pairs or (not settings["directed"] and {(i, h), (j, k)} <= pairs):
            earn((("e", e), a.edge_weights[e]), (("g", g), b.edge_weights[g]), edge_similarity[row, column])
    splits = sum(count > 1 for side in zip(*pairs, strict=True) for count in Counter(side).values())
    return sum(best.values()) - settings["split_cost"] * splits


def enumerated(arrays, settings, pins=()):
    free = [pair for pair in itertools.product(*(range(len(side.nodes)) for side in arrays[:2])) if pair not in pins]
    subsets = (subset for size in range(len(free) + 1) for subset in itertools.combinations(free, size))
    return max(rescore([*pins, *subset], arrays, settings) for subset in subsets)


@pytest.mark.parametrize("seed", range(160))
def test_agrees_with_enumeration(seed):
    n, m = [(0, 0), (0, 2), (3, 0), (1, 6), (6, 1), (2, 4), (4, 2), (3, 3), (3, 3), (2, 5)][seed % 10]
    arrays, settings = random_problem(seed, n, m)
    pins = random.Random(seed).sample(list(itertools.product(range(n), range(m))), min(n * m, max(seed % 7 - 3, 0)))
    found = solve(*arrays, **settings, budget=Budget(), pins=pins)
    assert found.proven
    assert found.gain == found.upper == pytest.approx(enumerated(arrays, settings, pins), abs=1e-6)
    assert found.gain == pytest.approx(rescore(found.pairs, arrays, settings))
    assert set(pins) <= set(found.pairs)


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_an_integer_program(seed):
    pytest.importorskip("highspy")
    from benchmarks.correspondence import integer_program

    arrays, settings = random_problem(seed, 5, 6, density=1.4)
    expected, _ = integer_program(*arrays, settings["split_cost"], settings["directed"], time_limit=60)
    assert solve(*arrays, **settings, budget=Budget()).gain == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_bounds_hold_under_any_budget_and_floor(seed):
    arrays, settings = random_problem(seed, 7, 8, density=1.5)
    truth = solve(*arrays, **settings, budget=Budget())
    assert truth.proven
    for steps in (0, 1, 30, 400):
        found = solve(*arrays, **settings, budget=Budget(steps))
        assert found.gain - 1e-6 <= truth.gain <= found.upper + 1e-6
        assert found.gain == pytest.approx(rescore(found.pairs, arrays, settings))
        assert not found.proven or found.gain == pytest.approx(truth.gain)
    assert solve(*arrays, **settings, budget=Budget(), floor=truth.gain - 0.01).gain == pytest.approx(truth.gain)
    above = solve(*arrays, **settings, budget=Budget(), floor=truth.gain + 0.01)
    assert above.proven
    assert truth.gain <= above.upper <= truth.gain + 0.01


@pytest.mark.parametrize("seed", range(20))
def test_every_pair_adds_something(seed):
    arrays, settings = random_problem(seed, 6, 6)
    found = solve(*arrays, **settings, budget=Budget())
    assert all(rescore(set(found.pairs) - {pair}, arrays, settings) < found.gain for pair in found.pairs)


def test_a_loop_corresponds_to_an_edge_between_two_partners():
    loop = Side(np.zeros(1, np.int32), np.array([[0, 0, 0]], np.int32), np.ones(1), np.ones(1))
    edge = Side(np.zeros(2, np.int32), np.array([[0, 1, 0]], np.int32), np.ones(2), np.ones(1))
    found = solve(loop, edge, np.ones((1, 1)), np.ones((1, 1)), split_cost=1, directed=True, budget=Budget())
    assert (found.gain, found.pairs) == (1.5, [(0, 0), (0, 1)])


def test_graphs_too_large_to_search_get_a_correspondence_and_bounds():
    n = 3000
    rows = np.arange(n, dtype=np.int32) % 50
    chain = Side(rows, np.array([(i, i + 1, 0) for i in range(n - 1)], np.int32), np.ones(n), np.ones(n - 1))
    cut = chain._replace(edges=chain.edges[1:], edge_weights=chain.edge_weights[1:])
    found = solve(
        chain, cut, np.eye(50), np.ones((1, 1)), split_cost=1, directed=True, budget=Budget(50_000), start=[(1, 1)]
    )
    assert 2 * n - 3 <= found.gain <= found.upper <= 2 * n - 1.5


def test_cancelling_ends_the_search():
    arrays, settings = random_problem(1, 40, 40, density=2)
    cancel = Event()
    cancel.set()
    with pytest.raises(KeyboardInterrupt):
        solve(*arrays, **settings | {"split_cost": 1}, budget=Budget(cancel=cancel))
