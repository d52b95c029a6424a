"""The path for large graphs: its proofs hold, its bounds are honest, and it ends."""

import random

import networkx as nx
import numpy as np
import pytest

import graphkin as gk
from graphkin import Edge, Graph, Node
from graphkin.diffing.gains import SharedFacts, literal_view
from graphkin.labels import label_similarity
from graphkin.measures.large import limits, search
from graphkin.measures.large.anchors import certify
from graphkin.measures.large.growth import first_mapping
from graphkin.measures.large.regions import Region
from graphkin.measures.large.scoring import total_gain
from graphkin.measures.one_to_one import OneToOne
from graphkin.solver.budget import Budget
from tests.diffing.edits import disguised, edited, random_graph, word
from tests.naive import random_machine, rescore


def chart(width, depth, name=str):
    """A parallel state of `width` regions, each nested `depth` deep, whose innermost states all lead to one end."""
    nodes, edges = [Node("all", "all", "parallel"), Node("end", "end")], [Edge("end", "all")]
    for at in range(width * depth):
        nodes.append(Node(str(at), name(at), parent=str(at - 1) if at % depth else "all", initial=at % depth > 0))
        edges += [Edge(str(at), "end")] * (at % depth == depth - 1)
    return Graph(tuple(nodes), tuple(edges))


def bare(graph):
    return Graph(
        tuple(Node(str(n)) for n in graph), tuple(Edge(str(u), str(v)) for u, v in graph.edges), directed=False
    )


def cycles(*sizes):
    return bare(nx.disjoint_union_all(map(nx.cycle_graph, sizes)))


def best_with(problem, anchors):
    """The greatest gain of a mapping that has these pairs, and how many ids it keeps."""
    mapping, inverse = anchors.copy(), problem.inverse(anchors)
    assert (
        Region(problem, mapping, inverse, np.flatnonzero(mapping < 0), np.flatnonzero(inverse < 0)).improve(Budget())
        == 0
    )
    return total_gain(problem, mapping)[0], ((mapping == problem.namesakes) & (mapping >= 0)).sum()


def test_anchors_are_part_of_a_best_mapping_even_if_the_guess_is_bad():
    kept = refused = 0
    for seed in range(300):
        rng = random.Random(seed)
        labels = [f"state{number}" for number in range(rng.choice([2, 10, 100]))]
        a = random_graph(rng, rng.randrange(4, 20), labels, directed=seed % 4 > 0)
        b = edited(a, rng.randrange(1, 8), rng)
        views = literal_view(a), literal_view(disguised(b, rng) if seed % 2 else b)
        problem = SharedFacts(*views, a.directed, [], label_similarity("words"))
        guess = first_mapping(problem)
        for label in set(problem.a.labels.tolist()) if seed % 3 == 0 else ():
            rows = np.flatnonzero(problem.a.labels == label)
            guess[rows] = guess[rng.sample(rows.tolist(), len(rows))]
        first, *later = (anchors.copy() for anchors in certify(problem, guess, problem.margins(guess)))
        anchors = later[-1] if later else first
        best = best_with(problem, problem.pinned())
        assert best_with(problem, anchors) == best, seed
        assert problem.ceiling() >= best[0], seed
        kept += (anchors >= 0).sum()
        refused += best_with(problem, first) < best
    assert kept > 500
    assert refused > 20


MEASURES = [
    {},
    {"measure": "weighted", "labels": "levenshtein"},
    {"measure": "edit", "labels": "exact", "node_insert": 2.0},
    {"measure": "edit", "node_delete": lambda node: 1.0 + len(node.label)},
    {"contains": True},
    {"hierarchy": "structural"},
    {"measure": "EDF"},
    {"pins": [("n0", "n1")]},
]


@pytest.mark.parametrize("options", MEASURES, ids=range(len(MEASURES)))
@pytest.mark.parametrize("windows", [False, True])
def test_bounds_hold_the_score_of_the_dense_solver(options, windows, monkeypatch):
    pairs = []
    for seed in range(25):
        rng = random.Random(seed)
        a = random_machine(rng, rng.randrange(2, 16), directed=seed % 4 > 0)
        b = edited(a, seed % 4, rng) if seed % 3 else random_machine(rng, rng.randrange(2, 12))
        pairs += [(a, b, gk.compare(a, b, **options))] if {"n0", "n1"} <= b.by_id.keys() else []
    monkeypatch.setattr(OneToOne, "too_large", lambda *_: True)
    if windows:
        monkeypatch.setattr(search, "_undecided", lambda *_: None)
        monkeypatch.setattr(search, "_ONE_WINDOW", 0)
        monkeypatch.setattr(search, "_WINDOW", 6)
    for a, b, truth in pairs:
        match = gk.compare(a, b, **options)
        assert truth.proven
        assert match.proven or windows
        assert match.similarity - 1e-7 <= truth.similarity <= match.upper_bound + 1e-7
        assert set(options.get("pins", ())) <= set(match.pairs)
        if options.get("measure") == "weighted":
            assert match.similarity == pytest.approx(rescore(a, b, match.pairs, **options))


@pytest.mark.parametrize("seed", range(3))
def test_ten_edits_in_a_large_chart_are_found_and_proven(seed):
    rng, a = random.Random(seed), chart(64, 64, "id{}".format)
    b = disguised(edited(a, 10, rng), rng)
    found, match = gk.diff(a, b), gk.compare(a, b)
    assert found.proven
    assert 0 < len(found.changes) <= 10
    assert not gk.diff(found.apply(a), b)
    assert 0.997 < match.similarity <= match.upper_bound < 1


def test_a_large_chart_without_names_stays_in_one_piece():
    rng, a = random.Random(0), chart(40, 40, lambda _: "")
    assert len(gk.diff(a, disguised(edited(a, 5, rng), rng)).changes) <= 15


def test_large_unrelated_graphs_end_with_open_bounds():
    rng = random.Random(0)
    a, b = chart(30, 50, lambda _: word(rng)), random_graph(rng, 1500, [word(rng) for _ in range(500)])
    found, match = gk.diff(a, b), gk.compare(a, b)
    for result in found, match:
        assert not result.proven
        assert 0 < result.similarity < result.upper_bound <= 1
    assert not gk.diff(found.apply(a), b)


def test_thousands_of_edges_between_two_nodes():
    a = Graph((Node("a", "a"), Node("b", "b")), tuple(Edge("a", "b", str(n)) for n in range(10 * limits.MOST_PARALLEL)))
    b = Graph(a.nodes, (*a.edges[1:], Edge("a", "b", "other")))
    assert str(gk.diff(a, b)) == 'modified edge a -> b [other]: label: "0" -> "other"'
    assert gk.compare(a, b).similarity > 0.999


SYMMETRIC = {
    "rings": cycles(*[6, 3, 3] * 100),
    "regular": bare(nx.random_regular_graph(3, 600, seed=1)),
    "cube": bare(nx.hypercube_graph(8)),
    "complete": bare(nx.complete_graph(40)),
    "chart": chart(40, 40, lambda _: ""),
}


@pytest.mark.parametrize("name", SYMMETRIC)
def test_symmetric_graphs_equal_their_disguises(name):
    a = SYMMETRIC[name]
    b = disguised(a, random.Random(0))
    assert not gk.diff(a, b, budget=0)
    assert gk.compare(a, b).similarity == 1


def test_graphs_that_colour_refinement_confuses_differ():
    assert gk.diff(cycles(*[6] * 30), cycles(*[6] * 29, 3, 3), budget=100)
    rooks = nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4))
    shrikhande = nx.Graph(((x, y), ((x + i) % 4, (y + j) % 4)) for x, y in rooks for i, j in [(0, 1), (1, 0), (1, 1)])
    assert gk.diff(bare(rooks), bare(shrikhande), budget=100)
    both = bare(nx.disjoint_union(rooks, shrikhande))
    assert not gk.diff(both, disguised(both, random.Random(0)))
