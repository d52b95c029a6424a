"""Scores that are published, or worked out from the definitions."""

import csv
import pickle

import pytest

import graphkin as gk
from graphkin.graph.limits import MAX_DEPTH


def machine(nodes, edges=(), **rest):
    nodes = [{"id": node} if isinstance(node, str) else node for node in nodes]
    edges = [dict(zip(("source", "target", "label", "kind"), edge, strict=False)) for edge in edges]
    return gk.Graph.from_dict({"nodes": nodes, "edges": edges} | rest)


def ends(graph):
    return sorted((edge.source, edge.target) for edge in graph.edges)


@pytest.fixture(scope="module")
def bots():
    return {graph.name: graph for graph in gk.read_all("example:soccerbots")}


@pytest.mark.parametrize("size", [10, 15, 20, 25])
def test_reference_edit_distances_of_molecules(shared, size):
    stem = shared / "molecules" / "pairs" / f"aids_n{size}"
    firsts, seconds = gk.read_all(f"{stem}_a.txt"), gk.read_all(f"{stem}_b.txt")
    with open(f"{stem}.ged.tsv") as table:
        expected = {int(row["index"]): float(row["ged"]) for row in csv.DictReader(table, delimiter="\t")}
    found = {at: gk.compare(firsts[at], seconds[at], measure="edit", labels="exact") for at in expected}
    assert {at: match.distance for at, match in found.items() if match.proven} == expected


def test_the_goalkeepers_nearest_machine_is_the_one_that_wraps_it(bots):
    others = [name for name in bots if name != "Goalkeeper"]
    assert (
        max(others, key=lambda name: gk.compare(bots["Goalkeeper"], bots[name]).similarity) == "UnblockableGoalkeeper"
    )


def test_flattening_gives_the_papers_node_counts(bots):
    assert [len(gk.flatten(bots[name]).nodes) for name in ("Goalkeeper", "AdvancedGoalkeeper")] == [5, 9]
    assert len(gk.flatten(bots["AdvancedGoalkeeper"], depth=1).children[None]) == 7


def test_flattening_redirects_and_copies_edges():
    marked = {"id": "on", "initial": "dim", "nodes": [{"id": "dim"}, {"id": "bright"}]}
    unmarked = {"id": "off", "nodes": [{"id": "cold"}, {"id": "warm"}]}
    flat = gk.flatten(machine([marked, unmarked], [("off", "on"), ("dim", "off")], initial="on"))
    assert ends(flat) == [("cold", "dim"), ("dim", "cold"), ("dim", "warm"), ("warm", "dim")]
    assert [node.id for node in flat.nodes if node.initial] == ["dim"]
    ticking = gk.flatten(machine([marked], [("on", "on", "tick", "internal")]))
    assert ends(ticking) == [("bright", "bright"), ("dim", "dim")]


def test_a_parallel_state_keeps_its_regions():
    regions = [{"id": name, "nodes": [{"id": f"{name} idle"}]} for name in ("arm", "base")]
    graph = machine([{"id": "robot", "kind": "parallel", "nodes": regions}])
    assert gk.flatten(graph) == graph


def test_flattening_refuses_to_multiply_edges_without_end():
    wide = {"id": "all", "nodes": [{"id": f"s{number}"} for number in range(1500)]}
    with pytest.raises(gk.GraphkinError, match="would make 2,250,000 edges"):
        gk.compare(machine([wide], [("all", "all")]), machine(["a"]), hierarchy="flat")


def test_a_sequence_differs_from_a_fallback_of_the_same_children():
    def tree(kind):
        return machine([{"id": kind, "ordered": True, "nodes": [{"id": "open"}, {"id": "enter"}]}])

    options = {"measure": "weighted", "hierarchy": "structural", "labels": "exact"}
    assert gk.compare(tree("Sequence"), tree("Fallback"), **options).similarity == 0.5


def test_structural_at_the_greatest_depth():
    def chain(leaf):
        nodes = [
            gk.Node(f"n{level}", "box", parent=f"n{level - 1}" if level else None) for level in range(MAX_DEPTH * 10)
        ]
        return gk.Graph((*nodes, gk.Node("leaf", leaf, parent=nodes[-1].id)))

    match = gk.compare(chain("kick"), chain("pick"), measure="WSS")
    assert (match.similarity, match.proven) == (0.75, True)


@pytest.mark.parametrize(
    ("first", "second", "ranges", "expected"),
    [
        (1, 2, [{"x": [0, 5]}, {}], 0.8),
        (1, 2, [{"x": [0, 5]}, {"x": [-5, 2]}], 0.9),
        (1, 9, [{"x": [0, 5]}, {}], 0.0),
        (1, 4, [{}, {}], 0.25),
        (-1, 1, [{}, {}], 0.0),
        (0, 0.0, [{}, {}], 1.0),
        (True, 1, [{}, {}], 0.0),
        ("1", 1, [{}, {}], 0.0),
        ("kick", "pick", [{}, {}], 0.75),
        ({"a": 1, "b": [2]}, {"b": [2.0], "a": 1}, [{}, {}], 1.0),
        (1e308, -1e308, [{}, {}], 0.0),
    ],
)
def test_one_attribute(first, second, ranges, expected):
    a, b = (machine([], attributes={"x": x}, ranges=r) for x, r in zip((first, second), ranges, strict=True))
    assert gk.compare(a, b, measure="ATTR").similarity == expected


def test_the_attribute_measure_needs_attributes():
    assert gk.compare(machine(["a"], attributes={"x": 1}), machine(["a"]), measure="attribute").similarity == 0
    with pytest.raises(gk.GraphkinError, match="neither 'a' nor 'b' has any"):
        gk.compare(gk.Graph(), gk.Graph(), measure="attribute")


def test_a_lone_state_is_contained_in_a_machine_but_not_like_it():
    lone, whole = machine(["idle"]), machine(["idle", "run"], [("idle", "run")])
    assert gk.compare(lone, whole, measure="weighted").similarity == pytest.approx(1 / 3)
    assert gk.compare(lone, whole, measure="weighted", contains=True).similarity == 1
    assert gk.compare(whole, lone, measure="weighted", contains=True).similarity == pytest.approx(1 / 3)


def test_the_default_measure_divides_by_the_mean_size_and_halves_what_has_no_name():
    lone, whole = machine(["idle"]), machine(["idle", "run"], [("idle", "run")])
    assert gk.compare(lone, whole).similarity == pytest.approx(1 / ((1 + 2.5) / 2))
    for label, weight in (("", 0.5), ("Parallel", 0.5), ("Both", 1)):
        more = machine(["idle", {"id": "extra", "label": label, "kind": "parallel"}])
        assert gk.compare(lone, more).similarity == pytest.approx(1 / ((1 + 1 + weight) / 2))


class TestSketches:
    sketch = machine(["patrol", {"id": "any", "label": "*"}, "attack"], [("patrol", "any"), ("any", "attack")])
    steps = ({"id": "patrol", "attributes": {"speed": 2}}, {"id": "chase", "kind": "action"}, {"id": "attack"})

    def test_arrows_pair_with_transitions_at_any_depth_whatever_their_events(self):
        chart = machine(
            [{"id": "alive", "nodes": list(self.steps)}], [("patrol", "chase", "seen"), ("chase", "attack")]
        )
        match = gk.compare(self.sketch, chart, contains=True)
        assert (match.similarity, match.pairs) == (1, [("patrol", "patrol"), ("any", "chase"), ("attack", "attack")])

    def test_arrows_pair_with_the_order_of_siblings(self):
        tree, backwards = (
            machine([{"id": "Sequence", "ordered": True, "nodes": list(self.steps[::step])}]) for step in (1, -1)
        )
        assert gk.compare(self.sketch, tree, contains=True).similarity == 1
        assert gk.compare(self.sketch, backwards, contains=True).similarity < 1

    def test_a_star_is_plain_text_anywhere_but_in_the_query(self):
        star, other = machine(["*"]), machine(["idle"])
        assert gk.compare(star, other).similarity == gk.compare(other, star, contains=True).similarity == 0


def test_a_match_is_frozen_and_can_be_pickled(bots):
    match = gk.compare(bots["Goalkeeper"], bots["Guard"], measure="EDS")
    assert match.details.nodes
    assert pickle.loads(pickle.dumps(match)) == match
    assert list(match.to_dict()) == ["similarity", "upper_bound", "proven", "pairs", "distance", "distance_lower_bound"]
    with pytest.raises(AttributeError):
        match.similarity = 1.0


def test_paths_are_read():
    assert gk.compare("example:soccerbots/Guard.yaml", "example:soccerbots/Guard.yaml").similarity == 1
