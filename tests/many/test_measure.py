"""What is particular to the correspondence measure. Its small cases are checked with the other measures."""

import itertools
import random

import pytest

import graphkin as gk
from graphkin.measures import correspondence
from graphkin.measures.large import limits
from tests import naive


def test_every_pair_of_soccerbots_is_proven_in_a_small_budget():
    machines = gk.read_all("example:soccerbots")
    assert all(gk.compare(a, b, measure="CSF", budget=20_000).proven for a, b in itertools.combinations(machines, 2))


def test_a_state_that_was_copied_corresponds_to_every_copy():
    def star(*leaves):
        nodes = [{"id": "hub"}] + [{"id": leaf, "label": "work"} for leaf in leaves]
        return gk.Graph.from_dict({"nodes": nodes, "edges": [{"source": "hub", "target": leaf} for leaf in leaves]})

    match = gk.compare(star("w"), star("x", "y", "z"), measure="correspondence")
    assert match.pairs == [("hub", "hub"), ("w", "x"), ("w", "y"), ("w", "z")]
    assert match.similarity == pytest.approx(4 / 7)


@pytest.mark.parametrize("seed", range(8))
def test_splits_never_lose_to_the_one_to_one_optimum(seed):
    rng = random.Random(seed)
    a, b = naive.random_machine(rng, 14), naive.random_machine(rng, 14)
    options = {"measure": "correspondence", "use_weights": True, "labels": "exact"}
    match = gk.compare(a, b, **options, budget=30_000)
    assert match.similarity == pytest.approx(naive.rescore(a, b, match.pairs, **options))
    assert match.similarity >= gk.compare(a, b, measure="weighted", labels="exact").similarity - 1e-9
    swapped = gk.compare(b, a, **options, budget=30_000)
    assert (swapped.similarity, swapped.upper_bound) == (match.similarity, match.upper_bound)


@pytest.mark.parametrize("most_cells", [0, 10**6])
@pytest.mark.parametrize("seed", range(12))
def test_the_path_for_large_graphs_gives_true_scores_and_bounds(seed, most_cells, monkeypatch):
    rng = random.Random(seed)
    a, b = naive.random_machine(rng, 6), naive.random_machine(rng, 7)
    options = {"measure": "correspondence", "labels": "levenshtein", "split_cost": 0.4, "use_weights": seed % 2 == 0}
    options |= {
        "threshold": 0.5 * (seed % 3 == 0),
        "pins": [(x.id, y.id) for x in a.nodes[: seed % 2] for y in b.nodes[:2]],
    }
    truth = gk.compare(a, b, **options)
    monkeypatch.setattr(limits, "MOST_BYTES", 0)
    monkeypatch.setattr(correspondence, "_MOST_CELLS", most_cells)
    match = gk.compare(a, b, **options)
    assert match.similarity - 1e-9 <= truth.similarity <= match.upper_bound + 1e-9
    assert match.similarity == pytest.approx(max(naive.rescore(a, b, match.pairs, **options), 0))
