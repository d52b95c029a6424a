"""Options and label similarities, and what a user is told when they are wrong."""

import math
import subprocess
import sys

import numpy as np
import pytest

import graphkin as gk
from graphkin.errors import OptionError
from graphkin.labels import label_similarity, split_words
from graphkin.measures import Options

A = gk.Graph((gk.Node("a", "idle"), gk.Node("b", "run", parent="a")), (gk.Edge("a", "b", "go"),))
B = gk.Graph((gk.Node("x", "idle"), gk.Node("y", "walk")), (gk.Edge("x", "y", "go"),))
LABELS = [
    "",
    " ",
    "?",
    "!",
    "a",
    "the",
    "Plan A",
    "Plan",
    "goToGoal",
    "GO_TO_GOAL",
    "x > 1",
    "x < 1",
    "检查订单",
    "\ud800",
]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "cosine"}, "measure must be one of"),
        ({"hierarchy": 3}, "hierarchy must be one of"),
        ({"labels": "fuzzy"}, "labels must be one of"),
        ({"labels": 3}, "labels must be one of"),
        ({"mesure": "edit"}, "no option 'mesure'; try measure"),
        ({"measure": "WSS", "hierarchy": "flat"}, "WSS means hierarchy 'structural'"),
        ({"depth": 1}, "depth applies to the flat hierarchy"),
        ({"hierarchy": "flat", "depth": -1}, "depth must be a whole number"),
        ({"measure": "edit", "contains": True}, "contains applies to the weighted measure"),
        ({"node_insert": 2}, "node_insert applies to the edit measure"),
        ({"measure": "edit", "node_insert": -1}, "node_insert must be a number from 0"),
        ({"measure": "edit", "edge_delete": math.nan}, "edge_delete must be a number from 0"),
        ({"measure": "edit", "node_delete": 1e9}, "node_delete must be a number from 0 to 1,000,000"),
        ({"measure": "edit", "unnamed_weight": 0.5}, "unnamed_weight applies where weights count"),
        ({"unnamed_weight": 2}, "unnamed_weight must be a number from 0 to 1"),
        ({"divisor": "min"}, "divisor must be one of max, mean"),
        ({"measure": "edit", "divisor": "mean"}, "divisor applies to the weighted measure"),
        ({"contains": True, "divisor": "mean"}, "divisor does not apply with contains"),
        ({"measure": "edit", "link_weight": 0.5}, "link_weight applies where weights count"),
        ({"measure": "edit", "node_delete": lambda node: -1}, "node_delete returned -1.0 for Node"),
        ({"measure": "edit", "edge_relabel": lambda edge: 1}, "edge_relabel raised TypeError"),
        ({"measure": "correspondence", "threshold": 2}, "threshold must be a number from 0 to 1"),
        ({"part_weights": (1, 2)}, "three numbers"),
        ({"part_weights": {"colour": 1}}, "three numbers"),
        ({"part_weights": (0, 0, 0)}, "must not all be 0"),
        ({"budget": 0.5}, "budget must be a whole number"),
        ({"time_limit": "1s"}, "time_limit must be"),
        ({"pins": ["ax"]}, "pins must be pairs"),
        ({"pins": [("a", "z")]}, "cannot pin 'z'"),
        ({"pins": {"b": "y"}, "hierarchy": "attribute"}, "cannot pin 'b'"),
        ({"pins": [("a", "x"), ("a", "y")]}, "'a' is pinned to two nodes"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(OptionError, match=message):
        gk.compare(A, B, **options)


def test_names_in_any_letter_case():
    assert Options(measure="edf").recipe == Options(measure="EDF", hierarchy="Flat", labels="LEVENSHTEIN").recipe


def test_other_labels_or_hierarchy_keep_the_tuning():
    changed = Options(labels="exact", hierarchy="flat").recipe
    assert changed._replace(labels="words", hierarchy="across") == Options().recipe
    assert Options(measure="weighted").recipe[3:5] == ((1, 1, 1), 0)


def test_options_load_no_numpy():
    code = "import sys; from graphkin.measures import Options; Options(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("other", [A, B])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, y: math.nan, "returned nan for"),
        (lambda x, y: -0.1, "returned -0.1 for"),
        (lambda x, y: 1.5, "returned 1.5 for"),
        (lambda x, y: None, "returned None for"),
        (lambda x, y: "0.5", "returned '0.5' for"),
        (lambda x, y: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_faulty_label_function_is_named(function, message, other):
    with pytest.raises(OptionError, match=f"the label similarity {message}"):
        gk.compare(A, other, labels=function)


def test_an_object_scores_whole_lists_and_is_asked_again_each_time():
    class Synonyms:
        score = 0.5

        def label_matrix(self, rows, columns):
            return np.full((len(rows), len(columns)), self.score)

    synonyms, walk, run = Synonyms(), gk.Graph((gk.Node("a", "walk"),)), gk.Graph((gk.Node("a", "run"),))
    assert gk.compare(walk, run, labels=synonyms).similarity == 0.5
    synonyms.score = 0.25
    assert gk.compare(walk, run, labels=synonyms).similarity == 0.25


@pytest.mark.parametrize("name", ["exact", "levenshtein", "words"])
def test_built_in_similarities_are_symmetric_and_one_only_for_the_same_text(name):
    scores = label_similarity(name).matrix(LABELS, LABELS)
    assert scores.dtype == np.float64 and (scores == scores.T).all() and scores.min() >= 0
    assert ((scores >= 1) == np.eye(len(LABELS))).all()
    assert label_similarity(name).matrix([], LABELS).shape == (0, len(LABELS))


def test_words_sees_through_spelling():
    close = ["GO_TO_GOAL", "Go to the goal", "go-to-goal", "goto\ngoal", "GoToGoals"]
    [scores] = label_similarity("words").matrix(["goToGoal"], [*close, "kick ball", ""])
    assert scores[:3].min() > 0.9 and scores[3:5].min() > 0.6 and scores[5:].max() == 0


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("HTTPServer2Ready", ["http", "server", "2", "ready"]),
        ("BonitätPrüfen", ["bonität", "prüfen"]),
        ("pru\u0308fen", ["prüfen"]),
        ("ПроверитьЗаказ", ["проверить", "заказ"]),
        ("检查order", ["检", "查", "order"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("done.state.a", ["done", "state", "a"]),
    ],
)
def test_split_words(label, words):
    assert split_words(label) == words


def test_words_gives_the_same_scores_against_a_long_list():
    many = [f"{label} {number}" for number in range(80) for label in LABELS] + LABELS
    words = label_similarity("words")
    assert (words.matrix(LABELS, many) == words.matrix(many, LABELS).T).all()
