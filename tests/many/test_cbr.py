"""The cbrkit plug-in, against the real package."""

import json
import pickle
import random

import pytest

import graphkin as gk

cbrkit = pytest.importorskip("cbrkit")

from benchmarks.cbr import AS_CBRKIT, exact_measures, random_case  # noqa: E402
from graphkin import cbr  # noqa: E402


@pytest.fixture
def casebase():
    rng = random.Random(1)
    return {f"case {number}": random_case(rng, rng.randint(3, 7)) for number in range(25)}


@pytest.mark.parametrize("name", ["brute_force", "astar", "qap"])
def test_scores_equal_those_of_cbrkits_exact_measures(name):
    rng, ours, theirs = random.Random(2), cbr.similarity(**AS_CBRKIT), exact_measures()[name]
    for _ in range(8):
        case, query = random_case(rng, rng.randint(2, 5)), random_case(rng, rng.randint(2, 4))
        assert ours(case, query).value == pytest.approx(theirs(case, query).value)


def test_the_mapping_leads_from_the_querys_own_keys_to_the_cases():
    query, case = (
        cbrkit.model.graph.from_dict({"nodes": nodes, "edges": {}, "value": None})
        for nodes in ({1: "go", 2: "stop"}, {"a": "stop", 7: "go", "c": "wait"})
    )
    score = cbr.similarity(contains=True)(case, query)
    assert (score.value, score.proven, score.node_mapping) == (1, True, {1: 7, 2: "a"})


def test_the_retriever_returns_the_head_of_the_full_ranking(casebase):
    query = random_case(random.Random(3), 5)
    full = cbrkit.retrieval.apply_query(casebase, query, cbrkit.retrieval.build(cbr.similarity()))
    pruned = cbrkit.retrieval.apply_query(casebase, query, cbr.retriever(k=4))
    assert [pruned.similarities[key].value for key in pruned.ranking] == pytest.approx(
        [full.similarities[key].value for key in full.ranking[:4]]
    )
    assert all(pruned.casebase[key] is casebase[key] for key in pruned.ranking)
    assert (
        len(json.loads(pruned.final_step.default_query.model_dump_json(include={"similarities"}))["similarities"]) == 4
    )


def test_the_retriever_follows_changes_to_the_case_base(casebase):
    retrieve, query = cbr.retriever(min_similarity=1), {"nodes": [{"id": "new"}], "edges": []}
    assert cbrkit.retrieval.apply_query({}, query, retrieve).ranking == ()
    assert cbrkit.retrieval.apply_query(casebase, query, retrieve).ranking == ()
    casebase["draft"] = {"nodes": [{"id": "old"}], "edges": []}
    assert cbrkit.retrieval.apply_query(casebase, query, retrieve).ranking == ()
    casebase["draft"]["nodes"][0]["id"] = "new"
    assert cbrkit.retrieval.apply_query(casebase, query, retrieve).ranking == ("draft",)


def test_both_can_be_sent_to_other_processes_after_use(casebase):
    first, second, *_ = casebase.values()
    for function, arguments in (
        (cbr.similarity(measure="edit"), (first, second)),
        (cbr.retriever(2), ([(casebase, first)],)),
    ):
        expected = function(*arguments)
        assert pickle.loads(pickle.dumps(function))(*arguments) == expected


def test_a_wrong_option_is_refused_at_once():
    with pytest.raises(gk.GraphkinError, match="no option 'mesure'"):
        cbr.similarity(mesure="edit")
