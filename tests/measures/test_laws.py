"""What holds for any two graphs: range, identity, symmetry, no effect of ids or order, and honest bounds."""

import random

import pytest

import graphkin as gk
from graphkin.measures.comparison import measure_for
from graphkin.measures.options import HIERARCHIES, Options
from tests import naive

SETTINGS = [
    pytest.param({"measure": measure, "hierarchy": hierarchy}, id=f"{measure}-{hierarchy}")
    for measure in ("default", "weighted", "edit", "correspondence")
    for hierarchy in HIERARCHIES
]


def machines(options, count, most=12):
    rng = random.Random(str(options))
    most = min(most, 6) if options["measure"] == "correspondence" else most
    for _ in range(count):
        directed = rng.random() < 0.8
        yield rng, *(naive.random_machine(rng, rng.randint(0, most), directed=directed) for _ in "ab")


@pytest.mark.parametrize("options", SETTINGS)
def test_equal_graphs_score_exactly_one(options):
    for rng, a, _ in machines(options, 20):
        for same in (a, naive.disguised(a, rng)):
            match = gk.compare(a, same, **options)
            assert (match.similarity, match.upper_bound, match.proven) == (1.0, 1.0, True)
            assert match.distance == (0 if options["measure"] == "edit" else None)


@pytest.mark.parametrize("options", SETTINGS)
def test_ids_and_listing_order_change_nothing(options):
    for rng, a, b in machines(options, 20):
        match = gk.compare(a, b, **options)
        again = gk.compare(naive.disguised(a, rng), naive.disguised(b, rng), **options)
        assert match.proven and again.proven
        assert 0 <= match.similarity <= 1
        assert again.similarity == pytest.approx(match.similarity, abs=1e-9)


@pytest.mark.parametrize("budget", [0, 1, None])
@pytest.mark.parametrize("options", SETTINGS)
def test_swapping_changes_nothing_proven_or_not(options, budget):
    for _, a, b in machines(options, 10, most=12 if budget is None else 25):
        there, back = gk.compare(a, b, **options, budget=budget), gk.compare(b, a, **options, budget=budget)
        assert there.to_dict() | {"pairs": sorted(there.pairs)} == back.to_dict() | {
            "pairs": sorted((x, y) for y, x in back.pairs)
        }


@pytest.mark.parametrize("limit", [{"budget": 0}, {"budget": 2}, {"time_limit": 0}])
@pytest.mark.parametrize("options", SETTINGS)
def test_bounds_hold_the_true_score(options, limit):
    for _, a, b in machines(options, 8, most=18):
        truth, hurried = gk.compare(a, b, **options), gk.compare(a, b, **options, **limit)
        assert truth.proven
        assert 0 <= hurried.similarity <= truth.similarity + 1e-9
        assert truth.similarity - 1e-9 <= hurried.upper_bound <= 1
        assert hurried.proven == (hurried.similarity == hurried.upper_bound)
        if truth.distance is not None:
            assert hurried.distance_lower_bound - 1e-9 <= truth.distance <= hurried.distance + 1e-9


@pytest.mark.parametrize("measure", ["weighted", "edit"])
def test_an_unproven_sub_machine_leaves_the_whole_unproven(measure):
    rng = random.Random(5)
    wrapped = []
    for _ in "ab":
        inner = naive.random_machine(rng, 10, nesting=0, edges=30, weights=False, attributes=False)
        nodes = (gk.Node("top"), *(naive.changed(node, parent="top") for node in inner.nodes))
        wrapped.append(gk.Graph(nodes, inner.edges))
    options = {"measure": measure, "hierarchy": "structural"}
    truth, hurried = gk.compare(*wrapped, **options), gk.compare(*wrapped, **options, budget=0)
    assert truth.proven and not hurried.proven
    assert hurried.similarity <= truth.similarity <= hurried.upper_bound


@pytest.mark.parametrize("options", SETTINGS)
def test_a_floor_keeps_ties_and_says_when_it_is_out_of_reach(options):
    measure = measure_for(Options(**options))
    for _, a, b in machines(options, 10):
        truth = measure.compare(a, b).similarity
        assert measure.compare(a, b, floor=truth).similarity == pytest.approx(truth, abs=1e-9)
        if truth < 0.9:
            missed = measure.compare(a, b, floor=truth + 0.05)
            assert missed.similarity - 1e-9 <= truth <= missed.upper_bound + 1e-9
            assert missed.upper_bound < truth + 0.05


@pytest.mark.parametrize("options", SETTINGS)
def test_empty_and_one_node_graphs(options):
    empty, lone = gk.Graph(), gk.Graph((gk.Node("idle", "idle"),))
    assert gk.compare(empty, gk.Graph(), **options).similarity == 1
    assert gk.compare(lone, lone, **options).pairs == [("idle", "idle")]
    match = gk.compare(empty, lone, **options)
    assert (match.similarity, match.proven, match.pairs) == (0.5 if options["measure"] == "edit" else 0, True, [])


def test_the_default_measure_is_below_one_for_any_difference():
    rng = random.Random(3)
    for _ in range(20):
        a = naive.random_machine(rng, 6, weights=False, edges=5)
        *nodes, last = a.nodes
        for change in (
            {"label": last.label.upper() + " "},
            {"kind": "choice"},
            {"attributes": last.attributes | {"entry": "beep"}},
            {"initial": not last.initial},
            {"weight": 0.5},
        ):
            b = gk.Graph((*nodes, naive.changed(last, **change)), a.edges, ranges=a.ranges)
            assert gk.compare(a, b).similarity < 1
        assert gk.compare(a, gk.Graph(a.nodes, a.edges[1:], ranges=a.ranges)).similarity < 1


def boxes(count, rng):
    """One composite that holds `count` sub-machines of six states in a row."""
    nodes, edges = [gk.Node("top")], []
    for box in range(count):
        nodes.append(gk.Node(f"{box}", parent="top"))
        nodes += [gk.Node(f"{box}.{at}", str(rng.randrange(9)), parent=f"{box}") for at in range(6)]
        edges += [gk.Edge(f"{box}.{at}", f"{box}.{at + 1}") for at in range(5)]
    return gk.Graph(tuple(nodes), tuple(edges))


def test_more_sub_machines_than_the_budget_pays_for():
    rng = random.Random(1)
    a = boxes(105, rng)
    b = naive.disguised(gk.Graph((*a.nodes[:-1], naive.changed(a.nodes[-1], label="x")), a.edges), rng)
    truth, hurried = gk.compare(a, b, measure="WSS"), gk.compare(a, b, measure="WSS", budget=100)
    assert truth.proven and truth.similarity == pytest.approx(1 - 1 / 11 / 105)
    assert not hurried.proven and 0 < hurried.similarity < truth.similarity < hurried.upper_bound
