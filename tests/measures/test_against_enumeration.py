"""Every measure in every hierarchy mode gives what enumeration gives, with a mapping that reaches it."""

import random

import pytest

import graphkin as gk
from graphkin.measures.options import HIERARCHIES, PAPER_MEASURES
from tests import naive


def first_letter(x, y):
    return 0.6 if x[:1] == y[:1] else 0.1


def by_label(element):
    return 0.5 + len(element.label) / 4


def by_id(node):
    return int(node.id[1:]) % 3


def by_both_labels(x, y):
    return abs(len(x.label) - len(y.label)) * 0.8 + (x.label > y.label) / 4


VARIANTS = {
    "weighted": [
        {"labels": "exact"},
        {"labels": "levenshtein", "part_weights": (3, 1, 0.5), "edge_structure": 0.4, "link_weight": 0.3},
        {"labels": first_letter, "part_weights": (0, 1, 1)},
        {"labels": "levenshtein", "contains": True},
        {"labels": "levenshtein", "divisor": "mean", "unnamed_weight": 0.5, "edge_structure": 0.5, "link_weight": 0.2},
    ],
    "edit": [
        {"labels": "exact"},
        {"labels": "levenshtein", "node_insert": 2, "edge_delete": 0.25, "node_relabel": 3, "edge_relabel": 2.5},
        {"labels": "exact", "node_delete": by_id, "node_insert": by_label, "edge_insert": by_label},
        {"labels": "exact", "node_relabel": by_both_labels, "edge_relabel": by_both_labels},
    ],
    "correspondence": [
        {"labels": "exact"},
        {"labels": "levenshtein", "split_cost": 0.2, "threshold": 0.5},
        {"labels": "levenshtein", "split_cost": 0.0, "use_weights": True},
        {"labels": "exact", "use_weights": True, "unnamed_weight": 0.25},
    ],
}


def pairs_of_machines(seed, count, many_to_many, nested):
    rng = random.Random(seed)
    while count:
        sizes = [rng.randint(0, 6 if nested else 4) for _ in "ab"]
        nesting, directed = rng.choice((0.3, 0.7)), rng.random() < 0.8
        a, b = (naive.random_machine(rng, size, nesting=nesting, directed=directed or size % 2 == 0) for size in sizes)
        widths = [max(len(row) for g in (x, naive.flatten(x)) for row in g.children.values()) for x in (a, b)]
        rows, columns = widths if nested else sizes
        if rows * columns <= (9 if many_to_many else 16):
            count -= 1
            yield a, b


def check(a, b, options):
    match = gk.compare(a, b, **options)
    assert match.proven
    assert match.similarity == match.upper_bound == pytest.approx(naive.score(a, b, **options), abs=1e-9)
    assert naive.rescore(a, b, match.pairs, **options) == pytest.approx(match.similarity, abs=1e-9)
    return match


@pytest.mark.parametrize("hierarchy", HIERARCHIES)
@pytest.mark.parametrize(("measure", "variant"), [(name, at) for name in VARIANTS for at in range(len(VARIANTS[name]))])
def test_measure_and_mode(measure, variant, hierarchy):
    options = {"measure": measure, "hierarchy": hierarchy} | VARIANTS[measure][variant]
    for a, b in pairs_of_machines(
        f"{measure}{variant}{hierarchy}", 40, measure == "correspondence", hierarchy != "across"
    ):
        check(a, b, options)


@pytest.mark.parametrize("name", PAPER_MEASURES)
def test_the_papers_names(name):
    for a, b in pairs_of_machines(name, 30, name.startswith("CS"), nested=True):
        if name != "ATTR" or a.attributes or b.attributes:
            check(a, b, {"measure": name})


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_flat_to_a_depth(depth):
    for a, b in pairs_of_machines(depth, 40, False, nested=True):
        check(a, b, {"measure": "weighted", "hierarchy": "flat", "depth": depth, "labels": "levenshtein"})


@pytest.mark.parametrize("measure", VARIANTS)
def test_pins(measure):
    for a, b in pairs_of_machines(measure, 40, measure == "correspondence", nested=False):
        if a.nodes and b.nodes:
            pins = [(a.nodes[-1].id, b.nodes[0].id)]
            options = {"measure": measure, "labels": "levenshtein", "pins": pins}
            assert pins[0] in check(a, b, options).pairs
            hurried = gk.compare(a, b, **options, budget=0)
            assert pins[0] in hurried.pairs
            assert naive.rescore(a, b, hurried.pairs, **options) == pytest.approx(hurried.similarity)


@pytest.mark.parametrize("hierarchy", HIERARCHIES)
def test_details_add_up_to_the_score(hierarchy):
    for a, b in pairs_of_machines(hierarchy, 30, False, nested=True):
        match = gk.compare(a, b, measure="edit", hierarchy=hierarchy)
        nodes, edges, *left_over = match.details
        assert [(pair.a.id, pair.b.id) for pair in nodes] == match.pairs
        cost = sum(1 - pair.similarity for pair in nodes + edges) + sum(map(len, left_over))
        assert cost == pytest.approx(match.distance)
