import math
import pickle
import random
import tracemalloc
from itertools import pairwise
from statistics import fmean

import numpy as np
import pytest
from pytest import approx

import graphkin.concepts.sets
from graphkin import Concepts, GraphkinError
from graphkin.concepts import ancestry, measures, products, rows
from graphkin.concepts.options import ESTIMATORS, MEASURES
from tests.concepts.naive import Naive, random_document

DOGS = {"nodes": {"n1": ["animal"], "n2": ["dog", "hound"], "n3": ["puppy"]}, "edges": [["n1", "n2"], ["n2", "n3"]]}
BOUNDED = ["profile", "lin", "wu-palmer"]


def document_of(*paths):
    """One concept a node; each path is written `general specific more-specific`."""
    paths = [path.split() for path in paths]
    edges = [[a, b] for path in paths for a, b in pairwise(path)]
    return {"nodes": {name: [name] for path in paths for name in path}, "edges": edges}


def random_case(seed):
    rng = random.Random(seed)
    document = random_document(rng, 7)
    options = {"estimator": ESTIMATORS[seed % 3], "depth": rng.choice([None, None, 1, 2, 3])}
    options["decay"] = rng.choice([1, 1, 0.5])
    return Concepts.from_dict(document, **options), Naive(document, **options)


def check_against_naive(concepts, naive):
    words = naive.words
    for measure in MEASURES:
        expected = np.array(naive.matrix(measure))
        assert concepts.matrix(words, words, measure) == approx(expected, abs=1e-7), measure
        assert [concepts.similarity(words[0], word, measure) for word in words] == approx(expected[0], abs=1e-7)
        pairs = list(zip(words, reversed(words), strict=True))
        assert concepts.similarities(pairs, measure) == approx(expected[:, ::-1].diagonal(), abs=1e-7)


@pytest.mark.parametrize("seed", range(60))
def test_every_measure_agrees_with_its_definition(seed):
    check_against_naive(*random_case(seed))


@pytest.mark.parametrize("seed", range(100, 108))
def test_rows_made_on_demand_in_small_blocks_agree_too(seed, monkeypatch):
    for module in (ancestry, measures, rows):
        monkeypatch.setattr(module, "KEPT_ENTRIES", 0)
        monkeypatch.setattr(module, "BLOCK_ENTRIES", 16)
    monkeypatch.setattr(products, "_PANEL_CELLS", 1)
    check_against_naive(*random_case(seed))


@pytest.mark.parametrize("seed", range(200, 230))
def test_laws_hold_to_the_last_bit(seed):
    concepts, naive = random_case(seed)
    for measure in [*BOUNDED, "resnik"]:
        table = concepts.matrix(measure=measure)
        assert (table == table.T).all()
        assert (concepts.matrix(naive.words[-1:], naive.words, measure)[0] == table[-1]).all()
        assert all(
            concepts.similarity(a, naive.words[0], measure) == concepts.similarity(naive.words[0], a, measure)
            for a in naive.words
        )
        if measure in BOUNDED:
            assert (table.diagonal() == 1).all() and table.max() == 1 and table.min() >= 0


@pytest.mark.parametrize("measure", MEASURES)
def test_a_first_answer_equals_one_from_the_whole_table(measure):
    concepts = Concepts.read("example:soccerbots-concepts.yaml")
    few = concepts.ids[::5]
    first = concepts.matrix(few, measure=measure)
    assert (first == concepts.matrix(measure=measure)[::5, ::5]).all()


def test_the_worked_example():
    concepts = Concepts.from_dict(DOGS)
    assert concepts.probability("dog", "puppy") == approx(1 / 3)
    assert concepts.probability("animal", "puppy") == approx(1 / 3)
    assert concepts.probability("dog", "hound") == 0.5
    assert concepts.probability("puppy", "dog") == 0
    assert concepts.similarity("dog", "hound", "information") == approx(math.log(2) / 2)
    assert Concepts.from_dict(DOGS, depth=1).probability("animal", "puppy") == 0
    assert Concepts.from_dict(DOGS, depth=1).probability("dog", "puppy") == approx(1 / 2)
    assert Concepts.from_dict(DOGS, decay=0.5).probability("animal", "puppy") == approx(1 / 6)


@pytest.mark.parametrize(("estimator", "weight", "z"), [("ancestors", 5, 6), ("concepts", 5, 8), ("nodes", 2, 5)])
def test_equations_13_to_15_for_two_parents(estimator, weight, z):
    nodes = {"top": ["t"], "p": ["a", "b"], "q": ["a", "c", "d"], "n": ["x"], "apart": ["y"]}
    edges = [["top", "p"], ["p", "n"], ["q", "n"]]
    concepts = Concepts.from_dict({"nodes": nodes, "edges": edges}, estimator=estimator)
    assert concepts.probability("b", "x") == approx(weight / z / 2 * (1 / 2))
    assert concepts.probability("a", "x") == approx(weight / z / 2 * (1 / 2 + 1 / 3))


def test_an_ancestor_that_is_also_a_parent_counts_once():
    concepts = Concepts.from_dict(document_of("a b c", "a c"))
    assert concepts.probability("a", "c") == concepts.probability("b", "c") == 0.5


def test_a_synonym_is_the_concept_and_is_not_counted():
    concepts = Concepts.from_dict(DOGS | {"synonyms": [["canine", "dog"], ["cur", "canine"]]})
    assert concepts.probability("dog", "canine") == concepts.probability("cur", "dog") == 1
    assert concepts.probability("cur", "puppy") == approx(1 / 3)
    merged = Concepts.from_dict(DOGS | {"synonyms": [["dog", "hound"]]})
    assert (len(merged), merged.probability("hound", "dog"), merged.probability("hound", "puppy")) == (3, 1, 0.5)


@pytest.mark.parametrize("measure", [*BOUNDED, "resnik", "probability", "subsumption"])
def test_no_common_ancestor_gives_zero(measure):
    concepts = Concepts.from_dict(document_of("a b", "x y z"))
    assert not concepts.matrix(["a", "b"], ["x", "y", "z"], measure).any()
    assert concepts.similarity("z", "b", measure) == 0


def test_a_sole_root_scores_zero_against_others_and_one_with_itself():
    concepts = Concepts.from_dict(document_of("root a", "root b"))
    assert concepts.matrix().tolist() == concepts.matrix(measure="lin").tolist() == np.eye(3).tolist()


def test_resnik_takes_the_most_informative_ancestor_not_the_deepest():
    paths = ["root rare a", "rare b", "root x y deep a", "deep b", "deep c", "deep d"]
    concepts = Concepts.from_dict(document_of(*paths))
    assert concepts.similarity("a", "b", "resnik") == approx(math.log(9 / 3))
    assert concepts.explain("a", "b", "resnik").ancestors[0].concepts[0].id == "rare"
    assert concepts.explain("a", "b", "wu-palmer").ancestors[0].concepts[0].id == "deep"


def test_a_set_of_one_is_averaged_both_ways(soccer):
    near, far = soccer.similarity("run", "sprint"), soccer.similarity("run", "kick")
    expected = (near + (near + far) / 2) / 2
    assert soccer.set_similarity(["run"], ["sprint", "kick"]) == approx(expected)
    assert soccer.set_similarity(["kick", "sprint", "Sprint"], "run") == approx(expected)


@pytest.mark.parametrize("measure", ["profile", "probability", "euclidean"])
def test_sets_agree_with_their_definition(soccer, measure, monkeypatch):
    monkeypatch.setattr(graphkin.concepts.sets, "_BATCH_CELLS", 400)
    rng = random.Random(1)
    sets = [rng.sample(soccer.ids, rng.randint(1, 24)) for _ in range(9)]
    best = min if measure == "euclidean" else max

    def average(a, b):
        table = soccer.matrix(a, b, measure)
        return (fmean(map(best, table)) + fmean(map(best, table.T))) / 2

    assert [soccer.set_similarity(a, b, measure) for a in sets for b in sets] == approx(
        soccer.set_matrix(sets, measure=measure).ravel()
    )
    assert soccer.set_matrix(sets, sets[2:], measure) == approx(
        np.array([[average(a, b) for b in sets[2:]] for a in sets])
    )


@pytest.mark.parametrize("measure", MEASURES)
def test_similar_lists_the_best_others(soccer, measure):
    scores = [soccer.similarity("move", other, measure) for other in soccer.ids if other != "move"]
    expected = sorted(scores, reverse=not measure.startswith("euclidean"))[:5]
    found = soccer.similar("move", 5, measure)
    assert [hit.score for hit in found] == approx(expected)
    assert [soccer.similarity("move", hit.id, measure) for hit in found] == approx(expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_an_explanation_shares_out_the_score(soccer, measure):
    explanation = soccer.explain("run", "sprint", measure)
    assert explanation.score == soccer.similarity("run", "sprint", measure)
    assert sum(ancestor.share for ancestor in explanation.ancestors) == approx(1)
    if not measure.startswith("euclidean"):
        assert explanation.ancestors[0].concepts[0].id == "run"


def test_clusters_follow_meaning(soccer):
    tree = soccer.cluster(["run", "Guard", "kick", "sprint", "shoot", "Blocker", "RUN"])
    names = [[concept.name for concept in group] for group in tree.groups(3)]
    assert names == [["run", "sprint"], ["Guard", "Blocker"], ["kick", "shoot"]]
    assert [len(group) for group in tree.groups(distance=0.99)] == [4, 2]
    assert len(soccer.cluster(["run"]).groups(5)) == 1


@pytest.mark.parametrize("measure", MEASURES)
def test_clustering_takes_the_larger_direction(soccer, measure):
    score = soccer.similarity("run", "sprint", measure)
    top = {"resnik": math.log(len(soccer)), "information": 1 / math.e}.get(measure, 1)
    expected = score if measure.startswith("euclidean") else top - score
    for names in (["run", "sprint"], ["sprint", "run"]):
        assert soccer.cluster(names, measure).linkage[0, 2] == approx(expected)


def test_a_cycle_is_shown():
    with pytest.raises(GraphkinError, match=r"cycle.*'b' -> 'c' -> 'd' -> 'b'$"):
        Concepts.from_dict(document_of("a b c d b", "d e"))
    with pytest.raises(GraphkinError, match="'a' -> 'a'"):
        Concepts.from_dict(document_of("a a"))


def test_a_chain_of_ten_thousand_is_not_held_whole():
    tracemalloc.start()
    try:
        concepts = Concepts.from_dict(document_of(" ".join(f"c{number}" for number in range(10_000))))
        assert concepts.probability("c0", "c9999") == approx(1 / 9999)
        assert concepts.similarity("c9998", "c9999") > concepts.similarity("c5", "c9999") > 0
        assert tracemalloc.get_traced_memory()[1] < 250e6
    finally:
        tracemalloc.stop()


def test_a_far_ancestor_outlasts_rounding():
    concepts = Concepts.from_dict(document_of(" ".join(map(str, range(200)))), decay=0.001)
    assert concepts.probability("0", "199") > 0


def test_a_dag_too_tangled_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(ancestry, "MAX_OPEN_ENTRIES", 3)
    with pytest.raises(GraphkinError, match="set a depth limit"):
        Concepts.from_dict(document_of("a b c d e", "c e", "b e")).probability("a", "e")


def test_pickling_keeps_the_options():
    concepts = Concepts.from_dict(DOGS, estimator="nodes", decay=0.5)
    expected = concepts.matrix(measure="probability")
    assert (pickle.loads(pickle.dumps(concepts)).matrix(measure="probability") == expected).all()


def test_empty_lists_give_empty_answers(soccer):
    for measure in MEASURES:
        assert soccer.matrix([], ["run"], measure).shape == (0, 1)
        assert soccer.similarities([], measure).shape == (0,)
    assert soccer.set_matrix([], [["run"]]).shape == (0, 1)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda c: Concepts.from_dict(DOGS, estimator="best"), "ancestors, concepts, nodes"),
        (lambda c: Concepts.from_dict(DOGS, depth=0), "depth is 0"),
        (lambda c: Concepts.from_dict(DOGS, decay=math.nan), "decay is nan"),
        (lambda c: c.similarity("run", "walk", "cosine"), "one of profile"),
        (lambda c: c.similarity("run", 3), "as text"),
        (lambda c: c.similar("run", -1), "k is -1"),
        (lambda c: c.similarities(["go"]), "two concepts"),
        (lambda c: c.set_similarity([], ["run"]), "empty"),
        (lambda c: c.cluster([]), "from 1 to"),
        (lambda c: c.cluster(["run"]).groups(), "either"),
        (lambda c: c.matrix(["run"] * 30_000), "limit"),
    ],
)
def test_bad_requests_are_explained(soccer, ask, message):
    with pytest.raises(GraphkinError, match=message):
        ask(soccer)
