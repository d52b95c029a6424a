import pickle
import random
from itertools import pairwise

import numpy as np
import pytest

import graphkin as gk
from graphkin.concepts import phrases
from graphkin.labels import label_similarity

LABELS = ["Sprint", "run", "RUN_TO_GOAL", "sprintToTheGoal", "WalkTowardsBall", "doWalkTowardsBall", "Kicking", "xyzzy"]
LABELS += ["xyzzy2", "", "*", "ball_dist < 0.4", "the keeper", "Goalkeeper", "not can_kick", "a b c d e f g run i j k"]


def score(concepts, a, b):
    return concepts.label_matrix([a], [b])[0, 0]


def machine(*labels):
    edges = [{"source": a, "target": b, "label": "next"} for a, b in pairwise(labels)]
    return gk.Graph.from_dict({"nodes": [{"id": label} for label in labels], "edges": edges})


def test_a_score_depends_on_the_two_labels_alone(soccer):
    table = soccer.label_matrix(LABELS, LABELS)
    assert (table == table.T).all() and (table.diagonal() == 1).all() and table.min() >= 0 and table.max() <= 1
    assert table.tolist() == [[score(soccer, a, b) for b in LABELS] for a in LABELS]
    assert soccer.label_matrix([], LABELS).shape == (0, len(LABELS))


def test_kept_scores_equal_fresh_ones(soccer, monkeypatch):
    kept = soccer.label_matrix(LABELS, LABELS)
    monkeypatch.setattr(phrases, "_KEPT_CONCEPTS", 0)
    assert (pickle.loads(pickle.dumps(soccer)).label_matrix(LABELS, LABELS) == kept).all()


def test_labels_that_name_concepts_score_as_those_do(soccer):
    assert score(soccer, "Sprint", "RUN") == pytest.approx(soccer.similarity("sprint", "run"))
    assert score(soccer, "walk_towards_ball", "chase") == pytest.approx(1)
    assert score(soccer, "the goalie", "Goalkeeper") == 1


def test_longer_labels_are_matched_word_by_word(soccer):
    expected = 0.95 * (soccer.similarity("sprint", "run") + 1) / 2
    assert score(soccer, "SprintHome", "run_home") == pytest.approx(expected)
    assert score(soccer, "SprintHome", "WaitHome") < expected
    assert score(soccer, "do WalkTowardsBall", "do chase") == pytest.approx(0.95), "a name inside a label is one term"


def test_an_inflected_word_is_close_to_its_concept_but_not_the_same(soccer):
    assert score(soccer, "Running", "Sprinted") == pytest.approx(0.95 * soccer.similarity("run", "sprint"))
    assert score(soccer, "Kicking", "Kicked") == 0.95


def test_unknown_words_fall_back_on_spelling(soccer):
    unknown = ["Charging", "charge", "open_door", "DoorOpen", ""]
    assert (soccer.label_matrix(unknown, LABELS) == label_similarity("words").matrix(unknown, LABELS)).all()


def test_a_plain_name_outranks_one_that_splits_into_the_same_word():
    nodes = {"land": "land", "1": "hill", "2": "mound", "3": "the hill"}
    concepts = gk.Concepts.from_dict({"nodes": nodes, "edges": [["land", "1"], ["land", "2"]]})
    assert score(concepts, "climb hill", "climb mound") > score(concepts, "climb hill", "climb tree")


def test_compare_and_diff_pair_states_by_meaning(soccer):
    a, b = (gk.Graph.from_dict({"nodes": [{"id": id} for id in ids]}) for ids in (["Sprint", "Idle"], ["Halt", "Run"]))
    assert sorted(gk.compare(a, b, labels=soccer).pairs) == [("Idle", "Halt"), ("Sprint", "Run")]
    assert gk.compare(a, b, labels=soccer).similarity > gk.compare(a, b).similarity
    changes = gk.diff(machine("Wait", "Sprint", "Kick"), machine("Wait", "Run", "Kick"), labels=soccer).changes
    assert [change.change for change in changes] == ["renamed"]


@pytest.mark.parametrize("measure", ["weighted", "edit"])
def test_search_stays_exact(soccer, measure):
    rng = random.Random(5)
    query, *graphs = (machine(*rng.sample([*filter(None, LABELS), *soccer.ids[2:20:2]], 4)) for _ in range(30))
    expected = sorted(
        (gk.compare(query, graph, labels=soccer, measure=measure).similarity for graph in graphs), reverse=True
    )
    hits = gk.Library(graphs).search(query, k=5, labels=soccer, measure=measure)
    assert np.array([hit.similarity for hit in hits]) == pytest.approx(expected[:5])
