"""Pairs, the matrix, clusters and repeated parts."""

import random
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

import graphkin as gk
from tests import naive
from tests.library.test_search import machines

OPTIONS = [
    {},
    {"contains": True},
    {"measure": "edit", "labels": "exact"},
    {"measure": "edit", "labels": "exact", "node_insert": 0.5},
    {"measure": "weighted", "labels": "exact", "hierarchy": "flat"},
    {"measure": "correspondence", "labels": "exact", "hierarchy": "structural"},
]


@pytest.mark.parametrize("options", OPTIONS)
def test_pairs_matrix_and_clusters_equal_comparing_every_pair(options):
    graphs = machines(random.Random(1), 14, 4)
    library, size = gk.Library(graphs), len(graphs)
    matches = [[gk.compare(a, b, **options) for b in graphs] for a in graphs]
    truth = np.array([[match.similarity for match in row] for row in matches])
    matrix = library.matrix(**options)
    assert matrix.names == library.names
    assert matrix.proven.all()
    assert matrix.similarity.tolist() == truth.tolist()
    assert matrix.distance.tolist() == [
        [1 - m.similarity if m.distance is None else m.distance for m in row] for row in matches
    ]

    every = list((combinations if (truth == truth.T).all() else permutations)(range(size), 2))
    least = sorted(truth[pair] for pair in every)[-12]
    expected = sorted((pair for pair in every if truth[pair] >= least), key=lambda pair: -truth[pair])
    pairs = library.pairs(least, **options)
    assert [(pair.a.index, pair.b.index) for pair in pairs] == expected
    assert [pair.match.similarity for pair in pairs] == [truth[pair] for pair in expected]
    assert not pairs.undecided
    for pair in pairs if "measure" in options else ():
        assert naive.rescore(pair.a.graph, pair.b.graph, pair.pairs, **options) == pytest.approx(pair.similarity)

    groups = sorted(map(sorted, nx.connected_components(nx.Graph(expected))), key=lambda group: (-len(group), group))
    clusters = library.clusters(least, **options)
    assert [[member.index for member in cluster.members] for cluster in clusters] == groups
    typical = [group[truth[np.ix_(group, group)].sum(axis=1).round(9).argmax()] for group in groups]
    assert [cluster.typical.index for cluster in clusters] == typical


def test_the_matrix_suits_scikit_learn():
    from sklearn.cluster import DBSCAN

    library = gk.Library(machines(random.Random(2), 8))
    labels = DBSCAN(eps=0.01, min_samples=2, metric="precomputed").fit_predict(library.matrix().distance)
    expected = {frozenset(member.index for member in cluster.members) for cluster in library.clusters(0.99)}
    assert {frozenset(np.flatnonzero(labels == label)) for label in set(labels) - {-1}} == expected != set()


def test_pairs_need_a_threshold_and_an_empty_library_has_none():
    with pytest.raises(gk.GraphkinError, match="min_similarity"):
        gk.Library().pairs()
    assert gk.Library().pairs(0.5) == gk.Library().clusters(0.5) == gk.Library().parts() == []
    assert gk.Library().matrix().distance.shape == (0, 0)


def composite(name, *children, **more):
    nodes = [child if isinstance(child, dict) else {"id": f"{name}.{child}", "label": child} for child in children]
    return {"id": name, "nodes": nodes, **more}


def sequence(name, *children):
    return composite(name, *children, label="Sequence", ordered=True)


def places(parts):
    return [[(place.entry.name, place.node) for place in part.places] for part in parts]


def test_a_sub_machine_is_found_whatever_its_name_depth_and_listing_order():
    def arrow(name):
        return [{"source": f"{name}.dock", "target": f"{name}.charge"}]

    tops = [
        composite("a", "idle", composite("refuel", "seek", "dock", "charge"), edges=arrow("refuel")),
        composite(
            "b", "off", composite("on", "work", composite("rest", "charge", "dock", "seek")), edges=arrow("rest")
        ),
        composite("c", "seek", "dock", "charge", edges=arrow("c")),
        composite("d", "idle", composite("unlinked", "seek", "dock", "charge")),
    ]
    library = gk.Library({"name": top.pop("id"), **top} for top in tops)
    assert places(library.parts()) == [[("a", "refuel"), ("b", "rest"), ("c", None)]]
    assert [("a", "refuel"), ("b", "rest"), ("c", None), ("d", "unlinked")] in places(library.parts(0.7))
    assert library.parts(min_nodes=4) == []


def test_a_subtree_is_reported_only_where_a_larger_one_does_not_explain_it():
    def fetch(name):
        return sequence(name, "find", sequence(f"{name}/grip", "open", "close"))

    trees = {
        "a": sequence("a", "wake", fetch("one"), fetch("two")),
        "b": fetch("whole"),
        "backwards": sequence("c", "wave", sequence("reversed", "close", "open")),
    }
    library = gk.Library({"name": name, "nodes": [root]} for name, root in trees.items())
    assert places(library.parts()) == [[("a", "one"), ("a", "two"), ("b", "whole")]]
    assert len(library.parts()[0].graph.nodes) == 5
    library.add({"name": "d", "nodes": [sequence("d", "nod", sequence("alone", "open", "close"))]})
    assert places(library.parts())[1] == [("a", "one/grip"), ("a", "two/grip"), ("b", "whole/grip"), ("d", "alone")]
