import itertools
import json
import math
import random
import sys

import numpy as np
import pytest
from lxml import etree

import graphkin as gk
from graphkin.cli import run
from graphkin.evaluation import agreement
from graphkin.evaluation.baseline import tf_idf
from graphkin.evaluation.enumeration import correspondences, enumerating
from graphkin.evaluation.group_file import read_groups
from graphkin.evaluation.metrics import retrieval
from graphkin.labels import split_words
from graphkin.measures import Options
from graphkin.measures.comparison import measure_for
from tests import naive


@pytest.fixture(scope="module")
def soccerbots():
    return gk.read_all("example:soccerbots")


def test_agreement_gives_tied_items_the_mean_of_their_positions():
    # Positions 1, 2, 3, 4 against 2, 2, 2, 4.
    assert agreement([4, 3, 2, 1], [0.3, 0.1 + 0.2, 0.3, 0]) == 1 - (1 + 0 + 1 + 0) / 4 / 4


@pytest.mark.parametrize("seed", range(25))
def test_retrieval_scores_are_means_over_all_orders_of_the_ties(seed):
    rng = random.Random(seed)
    scores, relevant = [rng.randrange(3) for _ in range(5)], [True] + [rng.random() < 0.4 for _ in range(4)]
    results = []
    for order in itertools.permutations(range(5)):
        if all(scores[i] >= scores[k] for i, k in itertools.pairwise(order)):
            ranks = [rank for rank, item in enumerate(order, 1) if relevant[item]]
            gain, ideal = (sum(1 / math.log2(1 + rank) for rank in x) for x in (ranks, range(1, len(ranks) + 1)))
            results.append(
                (ranks[0] == 1, np.mean([found / rank for found, rank in enumerate(ranks, 1)]), gain / ideal)
            )
    assert retrieval(scores, np.array(relevant)) == pytest.approx(np.mean(results, axis=0))


def test_the_baseline_is_the_usual_tf_idf(soccerbots):
    text = pytest.importorskip("sklearn.feature_extraction.text")
    graphs = [*soccerbots, gk.Graph()]
    words = [[word for x in (*graph.nodes, *graph.edges) for word in split_words(x.label)] for graph in graphs]
    vectors = text.TfidfVectorizer(analyzer=list).fit_transform(words).toarray()
    assert tf_idf(graphs, [3, 15, 0]) == pytest.approx((vectors @ vectors.T)[[3, 15, 0]])


@pytest.mark.parametrize("name", ["edit", "weighted", "correspondence"])
@pytest.mark.parametrize("hierarchy", ["across", "structural", "flat"])
def test_enumeration_finds_the_true_score(name, hierarchy):
    rng, options = random.Random(7), {"measure": name, "hierarchy": hierarchy, "labels": "levenshtein"}
    for _ in range(12):
        a, b = naive.random_machine(rng, rng.randrange(4)), naive.random_machine(rng, 4)
        found = enumerating(measure_for(Options(**options))).compare(a, b)
        assert found.similarity == pytest.approx(gk.compare(a, b, **options).similarity)


def test_correspondences_are_counted_as_in_the_paper():
    a, b = (gk.read(f"example:soccerbots/{name}.yaml") for name in ("Goalkeeper", "AdvancedGoalkeeper"))
    counts = [correspondences(measure_for(Options(measure=name)), a, b) for name in ("CSF", "WSF", "EDA")]
    assert counts == [2**45, 9 * 8 * 7 * 6 * 5, 6]


def test_each_trial_compares_the_two_rankings_of_one_query(soccerbots):
    [outcome] = gk.evaluate(measures=["EDS"]).outcomes
    for query, trial in zip(soccerbots, outcome.trials, strict=True):
        others = [graph for graph in soccerbots if graph is not query]
        rankings = ([gk.compare(query, x, measure=name).similarity for x in others] for name in ("ATTR", "EDS"))
        assert (trial.query, trial.agreement) == (query.name, agreement(*rankings))
        assert trial.enumeration_seconds > 0
    assert (outcome.enumeration.pairs, outcome.enumeration.disagreements) == (105, 0)


def test_the_command_runs_the_whole_experiment(capsys, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr("graphkin.evaluation.experiment.MOST_ENUMERATED", 1000)
    assert not run(["evaluate", "--json", "--svg", str(tmp_path / "plots.svg")])
    measures = {entry["measure"]: entry for entry in json.loads(capsys.readouterr().out)["measures"]}
    assert " ".join(measures) == "ATTR EDA EDS EDF CSA CSS CSF WSA WSS WSF default"
    assert measures["ATTR"]["agreement"] == 1
    assert not any(query["unproven"] for entry in measures.values() for query in entry["queries"])
    assert measures["CSF"]["enumeration"]["most_correspondences_log10"] == pytest.approx(math.log10(2**63))
    assert measures["CSF"]["queries"][0]["enumeration_seconds"] is None
    assert etree.parse(tmp_path / "plots.svg").getroot().tag.endswith("svg")


def chain(*labels):
    edges = [{"source": source, "target": target} for source, target in itertools.pairwise(labels)]
    return json.dumps({"nodes": [{"id": label} for label in labels], "edges": edges})


@pytest.fixture
def folder(tmp_path):
    """In group x the words differ and the shape does not; `c` has the words of `a`; DOT files are a format apart."""
    files = {
        "a.json": chain("open", "read", "close"),
        "b.json": chain("up", "by", "my"),
        "c.json": chain("open read close"),
        "d.dot": "digraph { p -> q }",
        "e.dot": "digraph { p -> q -> r }",
        "groups.tsv": "path\tgroup\na.json\tx\nb.json\tx\nd.dot\ty\ne.dot\ty\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    return tmp_path


def test_groups_are_scored_for_each_format_and_over_all(folder, capsys):
    assert not run(["evaluate", "--groups", str(folder / "groups.tsv"), "--hide-labels", "--json"])
    rows = json.loads(capsys.readouterr().out)["results"]
    assert [(r["format"], r["measure"], r["machines"], r["queries"], r["precision_at_1"]) for r in rows] == [
        ("dot", "TF-IDF", 2, 2, 1),
        ("dot", "default", 2, 2, 1),
        ("native", "TF-IDF", 3, 2, 0.5),
        ("native", "default", 3, 2, 1),
        ("all", "TF-IDF", 5, 4, 0.75),
        ("all", "default", 5, 4, 1),
    ]


def test_formats_that_a_group_spans_are_ranked_together(folder):
    with pytest.warns(UserWarning, match="1 of the grouped machines were not found, such as 'gone'"):
        rows = gk.evaluate_groups(folder, {"a": "x", str(folder / "e.dot"): "x", "gone": "x"})
    assert {(row.format, row.machines, row.queries) for row in rows} == {("dot+native", 5, 2)}


def test_machines_without_attributes_agree_with_the_default_measure(folder, capsys):
    assert not run(["evaluate", str(folder), "--measures", "CSA,CSF", "--split-cost", "0", "--queries", "2"])
    printed = capsys.readouterr()
    assert "ranking by default, among 5 machines" in printed.out
    assert "the default measure replaces ATTR" in printed.err


@pytest.mark.parametrize(
    "text",
    [
        "path\tgroup\tbasis\na b.xml\tx\tdata\n",
        "\ufeffPath,Group\r\n\r\na b.xml,x\r\nlone.xml,\r\n",
        'Our groups, 2024\n\n"GROUP"; note; "File"\nx ; ; "a b.xml"\n;;\n',
    ],
)
def test_a_table_reads_as_users_save_it(tmp_path, text):
    (tmp_path / "groups.csv").write_bytes(text.encode())
    assert read_groups(tmp_path / "groups.csv") == {"a b.xml": "x"}


@pytest.mark.parametrize(
    ("table", "arguments", "message"),
    [
        (b"a.json\tx\n", [], "needs a header row"),
        (b"path,group\na.json,x\na.json,y\n", [], "line 3: 'a.json' is in the group 'x' already"),
        (b"path,group\n\xff,x\n", [], "not UTF-8"),
        (b"path,group\na.json,x\n", [], "no group has two members"),
        (b"path,group\n", ["--svg", "x.svg"], "--svg does not go with --groups"),
        (b"path,group\n", ["--measures", "best"], "measure must be one of"),
        (b"path,group\n", ["--measures", "edit", "--node-insert", "2"], "symmetric"),
    ],
)
def test_bad_input_gets_one_line(folder, capsys, table, arguments, message):
    (folder / "groups.tsv").write_bytes(table)
    assert run(["evaluate", "--groups", str(folder / "groups.tsv"), *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_plots_name_their_extra(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert run(["evaluate", "--svg", str(tmp_path / "plots.svg")]) == 2
    assert "graphkin[plots]" in capsys.readouterr().err
