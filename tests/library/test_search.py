"""Search returns what comparing with every graph would."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

import graphkin as gk
from graphkin.library import screening, search, sifting
from tests import naive

MODES = ("across", "attribute", "structural", "flat")
OPTIONS = [
    {},
    {"contains": True},
    {"measure": "weighted", "contains": True, "hierarchy": "structural"},
    {"measure": "edit", "labels": "exact", "part_weights": (1, 0, 0)},
    {"measure": "edit", "node_insert": 0.5, "edge_delete": 2.0, "node_relabel": 3.0},
    {"measure": "edit", "node_delete": lambda node: 1 + len(node.id), "edge_insert": lambda edge: edge.weight},
    {"measure": "edit", "hierarchy": "structural", "node_relabel": lambda a, b: 0.0 if a.id == b.id else 1.5},
    {"measure": "correspondence", "split_cost": 0.25, "use_weights": True, "threshold": 0.3},
    {"measure": "weighted", "hierarchy": "flat", "depth": 1},
    {"hierarchy": "structural", "unnamed_weight": 0.25},
    {"labels": lambda a, b: 1.0 if a == b else 0.5 * (a[:1] == b[:1])},
    *({"measure": measure, "hierarchy": mode} for measure in ("edit", "weighted", "correspondence") for mode in MODES),
    *({"measure": name} for name in ("EDF", "CSS", "WSS")),
]


@pytest.fixture(autouse=True, params=["kernels", "simple bound"])
def both_screens(request, monkeypatch):
    monkeypatch.setattr(screening, "FEWEST_FOR_KERNELS", 0 if request.param == "kernels" else 10**9)


def machines(rng, count, most=6):
    """Random machines of both directions, among them an empty one and copies, which make ties."""
    graphs = [naive.random_machine(rng, rng.randint(1, most), directed=rng.random() < 0.8) for _ in range(count)]
    graphs += [gk.Graph(), *(naive.disguised(graph, rng) for graph in graphs[:4])]
    rng.shuffle(graphs)
    return [replace(graph, name=f"g{number}") for number, graph in enumerate(graphs)]


def ranking(query, graphs, **options):
    matches = [gk.compare(query, graph, **options) for graph in graphs]
    assert all(match.proven for match in matches)
    return sorted(((index, match.similarity) for index, match in enumerate(matches)), key=lambda x: (-x[1], x[0]))


def found(hits):
    assert not hits.undecided
    assert all(hit.proven for hit in hits)
    return [(hit.index, hit.similarity) for hit in hits]


@pytest.mark.parametrize("number", range(len(OPTIONS)))
def test_search_equals_comparing_with_each(number):
    rng, options = random.Random(number), OPTIONS[number]
    graphs = machines(rng, 30, 4 if "c" in options.get("measure", "").lower()[:1] else 6)
    library = gk.Library(graphs)
    for query in (*graphs[:2], gk.Graph(), *(naive.random_machine(rng, size) for size in (2, 4))):
        expected = ranking(query, graphs, **options)
        for k in (1, 4, 100):
            assert found(library.search(query, k, **options)) == expected[:k]
        for _, least in (expected[0], expected[7], expected[-1]):
            meeting = [row for row in expected if row[1] >= least]
            assert found(library.search(query, min_similarity=least, **options)) == meeting
            assert found(library.search(query, 3, min_similarity=least, **options)) == meeting[:3]


@pytest.mark.parametrize("measure", ["edit", "weighted", "correspondence"])
def test_hits_agree_with_enumeration_and_their_mappings_reach_their_scores(measure):
    rng = random.Random(5)
    graphs, query = machines(rng, 12, 3), naive.random_machine(rng, 3)
    options = {"measure": measure, "labels": "exact"}
    for hit in gk.Library(graphs).search(query, 6, **options):
        assert hit.similarity == pytest.approx(naive.score(query, hit.graph, **options))
        assert hit.similarity == pytest.approx(naive.rescore(query, hit.graph, hit.pairs, **options))


def test_max_distance_includes_its_limit():
    rng = random.Random(2)
    graphs, options = machines(rng, 40), {"measure": "edit", "labels": "exact"}
    library = gk.Library(graphs)
    distances = [gk.compare(graphs[0], graph, **options).distance for graph in graphs]
    for limit in (0, *sorted(distances)[3::9]):
        hits = library.search(graphs[0], max_distance=limit, **options)
        assert [(hit.distance, hit.index) for hit in hits] == sorted(
            (d, i) for i, d in enumerate(distances) if d <= limit
        )


def test_attribute_measure():
    rng = random.Random(3)
    graphs = machines(rng, 30)
    query = gk.Graph(attributes={"speed": 1.0, **max((graph.attributes for graph in graphs), key=len)})
    library, expected = gk.Library(graphs), ranking(query, graphs, measure="ATTR")
    assert found(library.search(query, 12, measure="ATTR")) == expected[:12]
    assert found(library.search(query, min_similarity=0.01, measure="ATTR")) == [x for x in expected if x[1] >= 0.01]
    with pytest.raises(gk.GraphkinError, match="neither"):
        library.search(gk.Graph(), measure="ATTR")


@pytest.mark.parametrize("cells", [10, 100])
def test_a_library_searched_in_pieces_gives_the_same(monkeypatch, cells):
    graphs = machines(random.Random(4), 40)
    monkeypatch.setattr(search, "MOST_CELLS", cells)
    for query in graphs[:4]:
        assert found(gk.Library(graphs).search(query, 7)) == ranking(query, graphs)[:7]


def test_hard_candidates_are_resumed(monkeypatch):
    graphs = machines(random.Random(6), 25, 9)
    monkeypatch.setattr(sifting, "TRIAL_STEPS", 0)
    for query in graphs[:4]:
        assert found(gk.Library(graphs).search(query, 5)) == ranking(query, graphs)[:5]


@pytest.mark.parametrize("limit", [{"budget": 0}, {"time_limit": 0}])
@pytest.mark.parametrize("measure", ["edit", "weighted"])
def test_what_a_limit_leaves_open_is_reported_with_true_bounds(limit, measure):
    rng = random.Random(7)
    graphs = [naive.random_machine(rng, 10, edges=20) for _ in range(20)]
    query = naive.random_machine(rng, 10, edges=20)
    library, expected = gk.Library(graphs), ranking(query, graphs, measure=measure)
    truth, least = dict(expected), expected[5][1]
    above = library.search(query, min_similarity=least, measure=measure, **limit)
    best = library.search(query, 6, measure=measure, **limit)
    assert all(hit.similarity >= least for hit in above)
    assert all(hit.similarity < least <= hit.upper_bound for hit in above.undecided)
    assert len(best) == 6
    for hits in (above, best):
        assert hits.undecided
        assert {hit.index for hit in (*hits, *hits.undecided)} >= {index for index, _ in expected[:6]}
        assert all(hit.similarity <= truth[hit.index] <= hit.upper_bound for hit in (*hits, *hits.undecided))


def test_ten_hits_by_default_and_no_cap_with_a_threshold():
    graphs = machines(random.Random(8), 20)
    library = gk.Library(graphs)
    assert len(library.search(graphs[0])) == 10
    assert len(library.search(graphs[0], min_similarity=0)) == len(graphs)
    assert library.search(graphs[0], 0) == gk.Library().search(graphs[0]) == []


def test_filters_apply_before_matching():
    graphs = [replace(g, attributes={"n": n} if n else {}) for n, g in enumerate(machines(random.Random(9), 20))]
    library, expected = gk.Library(graphs), ranking(graphs[0], graphs)
    odd = [row for row in expected if row[0] % 2][:4]
    assert found(library.search(graphs[0], 4, where={"n": lambda n: n % 2})) == odd
    assert found(library.search(graphs[0], 4, where=lambda attributes: attributes.get("n", 0) % 2)) == odd
    assert [hit.name for hit in library.search(graphs[0], where={"n": 3})] == ["g3"]
    assert library.search(graphs[0], where={"other": 3}) == []


def test_a_sketch_is_found_at_any_depth_and_among_siblings():
    def nodes(*labels):
        return [{"id": label} for label in labels]

    def arrows(*labels):
        return [{"source": a, "target": b, "label": "go"} for a, b in pairwise(labels)]

    steps = ("patrol", "chase", "attack")
    deep = {
        "name": "deep",
        "nodes": [{"id": "x", "nodes": [{"id": "y", "nodes": nodes(*steps)}]}],
        "edges": arrows(*steps),
    }
    tree = {"name": "tree", "nodes": [{"id": "root", "ordered": True, "nodes": nodes("wake", *steps)}]}
    backwards = {"name": "backwards", "nodes": nodes(*steps), "edges": arrows(*steps[::-1])}
    sketch = {
        "nodes": nodes("patrol", "*", "attack"),
        "edges": [{"source": "patrol", "target": "*"}, {"source": "*", "target": "attack"}],
    }
    hits = gk.Library([backwards, deep, tree]).search(sketch, min_similarity=1, contains=True)
    assert [(hit.name, dict(hit.pairs)["*"]) for hit in hits] == [("deep", "chase"), ("tree", "chase")]


def test_adding_and_removing_keep_answers_right():
    graphs = machines(random.Random(10), 20)
    library = gk.Library(graphs[:15])
    before = library.search(graphs[0], 15)
    assert library.add(graphs[15:]) == 10
    assert (library.remove("g3"), library.remove(0), library.remove(graphs[20]), library.remove("none")) == (1, 1, 1, 0)
    left = [graph for index, graph in enumerate(graphs) if index not in (0, 3, 20)]
    assert list(library) == library[:] == left
    assert found(library.search(graphs[0], 8)) == ranking(graphs[0], left)[:8]
    assert all(hit.graph is graphs[hit.index] for hit in before)


def test_progress_rises_to_the_total():
    graphs, calls = machines(random.Random(11), 20), []
    gk.Library(graphs).search(graphs[1], 5, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (25, 25)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": -1}, "k must"),
        ({"k": 2.5}, "k must"),
        ({"min_similarity": 90}, "from 0 to 1"),
        ({"min_similarity": float("nan")}, "from 0 to 1"),
        ({"max_distance": 2}, "edit measure"),
        ({"max_distance": -1, "measure": "edit"}, "0 or more"),
        ({"where": "team"}, "where must"),
        ({"pins": [("a", "b")]}, "pins"),
        ({"mesure": "edit"}, "try measure"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(gk.GraphkinError, match=message):
        gk.Library([gk.Graph()]).search(gk.Graph(), **arguments)
