import csv
import io
import os
import re
import shutil
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import graphkin as gk
from graphkin.cli.parser import COMMANDS
from graphkin.measures import Options
from tests.cli.samples import AFTER, BEFORE, KEEPER, TEAM, WRAPPED, chain, save, tangle


def names(hits):
    return [hit["name"] for hit in hits]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_takes_json(graphkin, command):
    shown = graphkin(command, "--help")
    assert shown.status == 0
    assert "--json" in shown.out


def test_version_and_bare_call(graphkin):
    assert re.fullmatch(r"graphkin \d+\.\d+\.\d+\n", graphkin("--version").out)
    assert "search" in graphkin().out


@pytest.mark.parametrize("command", ["compare", "diff", "search", "pairs"])
def test_every_measure_option_is_a_flag(graphkin, command):
    text = graphkin(command, "--help").out
    assert [f.name for f in fields(Options) if f.name != "pins" and f"--{f.name.replace('_', '-')}" not in text] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["frobnicate"], "invalid choice"),
        (["show"], "required"),
        (["show", "missing.xml"], "missing.xml"),
        (["show", KEEPER, "--nonsense"], "--nonsense"),
        (["show", KEEPER, "--svg", "no/where.svg"], "no such folder"),
        (["show", KEEPER, "--svg", "-", "--json"], "collides with --json"),
        (["show", KEEPER, "--svg", "x", "--html", "./x"], "collides with --svg"),
        (["show", f"{TEAM}#Nobody"], "no graph named 'Nobody'"),
        (["compare", TEAM, KEEPER], "holds 15 graphs"),
        (["compare", "-", "-"], "only once"),
        (["compare", KEEPER, KEEPER, "--measure", "best"], "measure must be"),
        (["compare", KEEPER, KEEPER, "--pin", "a"], "idle=waiting"),
        (["compare", KEEPER, KEEPER, "--part-weights", "a,b"], "needs numbers"),
        (["compare", KEEPER, KEEPER, "--labels", "exact", "--concepts", "x"], "give one"),
        (["diff", KEEPER], "two paths"),
        (["diff", KEEPER, KEEPER, "--json", "--markdown"], "give one"),
        (["search", KEEPER], "where to look"),
        (["search", KEEPER, "."], "no machines"),
        (["search", KEEPER, TEAM, "--where", "speed>fast"], "needs a number"),
        (["search", KEEPER, TEAM, "--where", "speed"], "needs an attribute"),
        (["pairs", TEAM, "--matrix", "m.csv", "--min-similarity", "0.5"], "no threshold"),
        (["pairs", TEAM, "--min-nodes", "4"], "only to --parts"),
        (["index", "none.gkin"], "none.gkin"),
    ],
)
def test_bad_input_is_one_line_and_status_2(graphkin, arguments, cause):
    status, out, err = graphkin(*arguments)
    assert (status, out) == (2, "")
    assert err.startswith("graphkin: ") and err.count("\n") == 1
    assert cause in err
    assert os.listdir() == []


def test_an_output_never_replaces_an_input(graphkin):
    shutil.copy(BEFORE, "tree.xml")
    assert graphkin("show", "tree.xml", "--svg", "./tree.xml").status == 2
    assert Path("tree.xml").read_bytes() == BEFORE.read_bytes()


def test_show_prints_an_outline_and_the_native_format(graphkin):
    assert "│  └─ Wait" in graphkin("show", KEEPER).out
    assert "KickBall -> CoverGoal: ball_in_area" in graphkin("show", KEEPER).out
    assert gk.Graph.from_dict(graphkin("show", KEEPER, "--json").json) == gk.read(KEEPER)
    assert "Wait" not in graphkin("show", KEEPER, "--no-expand").out
    assert len(graphkin("--json", "show", TEAM).json) == 15


def test_a_hash_picks_a_graph_unless_it_is_part_of_a_file_name(graphkin):
    save("all.json", [chain("ab", name="one"), chain("cd", name="two")])
    assert graphkin("show", "all.json#two", "--json").json["name"] == "two"
    save("all.json#two", chain("ef", name="file"))
    assert graphkin("show", "all.json#two", "--json").json["name"] == "file"


def test_paths_may_start_with_a_dash_or_not_be_utf8(graphkin):
    shutil.copy(BEFORE, "-a.xml")
    assert graphkin("diff", "--", "-a.xml", BEFORE).status == 0
    odd = os.fsdecode(b"caf\xe9.xml")
    try:
        shutil.copy(BEFORE, odd)
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert graphkin("search", BEFORE, odd, "--json").json["hits"][0]["path"] == odd


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--measure", "WSS"], {"measure": "WSS"}),
        (["--measure", "edit", "--node-insert", "2.5"], {"measure": "edit", "node_insert": 2.5}),
        (["--hierarchy", "flat", "--depth", "1"], {"hierarchy": "flat", "depth": 1}),
        (["--contains", "--part-weights", "1,0,2"], {"contains": True, "part_weights": (1, 0, 2)}),
    ],
)
def test_compare_gives_what_python_gives(graphkin, flags, options):
    assert (
        graphkin("compare", KEEPER, WRAPPED, "--json", *flags).json == gk.compare(KEEPER, WRAPPED, **options).to_dict()
    )


def test_compare_shows_the_mapping_and_obeys_pins(graphkin):
    save("a.json", chain(["idle", "run"]))
    save("b.json", chain(["idle", "run", "stop"]))
    out = graphkin("compare", "a.json", "b.json").out
    assert re.search(r"^run +1\.00 +run$", out, re.M) and re.search(r"^- +stop$", out, re.M)
    assert ["n1", "n2"] in graphkin("compare", "a.json", "b.json", "--pin", "n1=n2", "--json").json["pairs"]


def test_concepts_match_labels_by_meaning(graphkin):
    save(
        "words.json",
        {"nodes": {"n1": ["act"], "n2": ["sprint", "run"], "n3": ["eat"]}, "edges": [["n1", "n2"], ["n1", "n3"]]},
    )
    files = save("a.json", chain(["sprint"])), save("b.json", chain(["run"]))
    plain = graphkin("compare", *files, "--json").json["similarity"]
    assert graphkin("compare", *files, "--concepts", "words.json", "--json").json["similarity"] > plain


def test_an_unproven_score_is_a_range_everywhere(graphkin):
    a, b = save("query.json", tangle(1)), save("lib/b.json", tangle(2))
    save("lib/c.json", tangle(3))
    assert re.match(r"similarity 0\.\d+ to [01]\.\d+ \(not proven\)", graphkin("compare", a, b, "--budget", 1).out)
    assert "distance at most" in graphkin("compare", a, b, "--budget", 1, "--measure", "edit").out
    assert re.search(r"0\.\d+ to [01]\.\d+ \(not proven\)", graphkin("search", a, "lib", "--budget", 1).out)
    assert "not proven" in graphkin("pairs", "lib", "--matrix", "m.npy", "--budget", 1).err
    assert graphkin("pairs", "lib", "--matrix", "m.npy", "--budget", 1, "--json").json["unproven"] == [[0, 1], [1, 0]]


def test_undecided_candidates_are_listed_apart(graphkin):
    a, b = save("a.json", tangle(1)), save("b.json", tangle(2))
    bounds = gk.compare(a, b, budget=1)
    limits = ["--budget", 1, "--min-similarity", 0.7 * bounds.similarity + 0.3 * bounds.upper_bound]
    found = graphkin("search", a, b, *limits, "--json").json
    assert (found["hits"], names(found["undecided"])) == ([], ["b"])
    assert "1 undecided" in graphkin("search", a, b, *limits).out
    assert "1 undecided" in graphkin("pairs", a, b, *limits).out


def test_search_ranks_and_says_what_matched_where(graphkin):
    hits = graphkin("search", KEEPER, "-k", 2, TEAM, "--json").json["hits"]
    assert names(hits) == ["Goalkeeper", "UnblockableGoalkeeper"]
    assert {"name", "path", "similarity", "upper_bound", "proven", "pairs"} <= hits[0].keys()
    out = graphkin("search", KEEPER, TEAM, "-k", 2).out
    assert "matched 7 of 7 nodes, 9 of 9 edges, inside Goalkeeper; the hit has 2 other nodes" in out
    assert len(graphkin("search", KEEPER, TEAM, "--json").json["hits"]) == 10
    assert len(graphkin("search", KEEPER, TEAM, "--min-similarity", 0, "--json").json["hits"]) == 15


def test_search_takes_many_queries(graphkin):
    results = graphkin("search", TEAM, TEAM, "--measure", "edit", "--max-distance", 0, "--json").json["results"]
    assert len(results) == 15
    assert all(result["query"]["name"] in names(result["hits"]) for result in results)
    assert graphkin("search", TEAM, TEAM, "-k", 15).out.count(" of nodes\n") == 225


@pytest.mark.parametrize(
    ("tests", "kept"),
    [
        (["team=red"], "ab"),
        (["team!=red"], "cd"),
        (["speed>=2"], "bc"),
        (["speed=2.0"], "b"),
        (["team=red", "speed<2"], "a"),
        (["fast=true"], "d"),
    ],
)
def test_where_filters_on_attributes(graphkin, tests, kept):
    attributes = [
        {"team": "red", "speed": 1},
        {"team": "red", "speed": 2},
        {"team": "blue", "speed": "3"},
        {"fast": True},
    ]
    save("all.json", [chain("xy", name=name, attributes=own) for name, own in zip("abcd", attributes, strict=True)])
    flags = [word for test in tests for word in ("--where", test)]
    assert names(graphkin("search", "all.json#a", "all.json", *flags, "--json").json["hits"]) == list(kept)


def test_a_sketch_is_found_inside_a_tree(graphkin):
    out = graphkin("search", "--sketch", "DriveTo -> * -> WaitForCharge", TEAM, BEFORE, "-k", 1).out
    assert re.search(r"1\.000 +before", out)
    assert "inside Guard the yard/Recharge" in out and "* ~ Dock" in out


def test_a_broken_machine_in_a_folder_is_named_and_passed_over(graphkin):
    save("lib/good.json", chain("ab"))
    Path("lib/broken.scxml").write_text("<scxml><state>")
    Path("lib/package.json").write_text('{"version": 1}')
    found = graphkin("search", "lib/good.json", "lib", "--json")
    assert (found.status, names(found.json["hits"])) == (0, ["good"])
    assert "broken.scxml" in found.err and found.err.count("\n") == 1


def test_a_stored_library_stands_in_for_its_folder(graphkin):
    save("lib/a.json", chain("ab"))
    save("lib/b.json", chain("bc"))
    assert graphkin("index", "l.gkin", "lib").out == "l.gkin: 2 graphs (files: 2 added)\n"
    os.remove("lib/b.json")
    counts = graphkin("index", "l.gkin", "--json").json
    assert (counts["graphs"], counts["removed"], counts["unchanged"]) == (1, 1, 1)
    assert names(graphkin("search", "l.gkin#a", "l.gkin", "--json").json["hits"]) == ["a"]


def test_pairs_as_json_and_csv(graphkin):
    expected = gk.Library(TEAM).pairs(0.6)
    found = graphkin("pairs", TEAM, "--min-similarity", 0.6, "--json", "--csv", "pairs.csv").json["pairs"]
    assert found == [pair.to_dict() for pair in expected] != []
    rows = list(csv.DictReader(io.StringIO(Path("pairs.csv").read_text())))
    assert [(row["a"], float(row["similarity"])) for row in rows] == [(p.a.name, p.similarity) for p in expected]


def test_the_matrix_is_the_same_as_npy_and_csv(graphkin):
    expected = gk.Library(TEAM).matrix()
    assert len(graphkin("pairs", TEAM, "--matrix", "m.npy").out.splitlines()) == 16
    assert np.array_equal(np.load("m.npy"), expected.distance)
    heading, *rows = csv.reader(io.StringIO(graphkin("pairs", TEAM, "--matrix", "-", "--values", "similarity").out))
    assert heading[1:] == [row[0] for row in rows]
    assert np.array_equal(np.array([row[1:] for row in rows], float), expected.similarity)


def test_clusters_and_parts(graphkin):
    save("all.json", [chain("abc", name="x"), chain("abc", name="y"), chain("pq", name="z")])
    (cluster,) = graphkin("pairs", "all.json", "--clusters", "--json").json["clusters"]
    assert (cluster["typical"]["name"], names(cluster["members"])) == ("x", ["x", "y"])
    assert "  x (most typical)\n  y\n" in graphkin("pairs", "all.json", "--clusters").out
    assert "Recharge (5 nodes) in 2 places" in graphkin("pairs", BEFORE, AFTER, "--parts").out
    assert graphkin("pairs", BEFORE, AFTER, "--parts", "--min-nodes", 6, "--json").json["parts"] == []


def test_dask_gives_the_same_pairs(graphkin):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    arguments = ["pairs", TEAM, "--min-similarity", 0.6, "--json"]
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **local) as cluster:
        assert graphkin(*arguments, "--dask", cluster.scheduler_address).json == graphkin(*arguments).json


def test_diff_lists_changes_and_exits_1(graphkin):
    status, out, _ = graphkin("diff", BEFORE, AFTER)
    assert status == 1
    assert '~ modified  node Guard the yard/Intruder/Follow: distance: "2.0" -> "3.5"\n' in out
    assert out.endswith("5 changes: 1 added, 1 removed, 1 modified, 1 renamed, 1 moved\n")
    assert graphkin("diff", BEFORE, AFTER, "--json").json == gk.diff(BEFORE, AFTER).to_dict()
    assert (
        "- **removed** node `Guard the yard/Intruder/SoundAlarm`" in graphkin("diff", BEFORE, AFTER, "--markdown").out
    )
    same = graphkin("diff", BEFORE, BEFORE)
    assert same.status == 0 and same.out.endswith("no changes\n")


def test_diff_of_folders(graphkin):
    for path, labels in {
        "old/same": "ab",
        "new/same": "ab",
        "old/was": "klmn",
        "new/is": "klmn",
        "new/extra": "z",
    }.items():
        save(f"{path}.json", chain(labels))
    status, out, _ = graphkin("diff", "old", "new", "--html", "page.html")
    assert status == 1
    assert "is.json: renamed from was.json" in out and "extra.json: added (1 node)" in out
    assert "extra.json" in Path("page.html").read_text()
    assert "#### `is.json`: renamed from `was.json`" in graphkin("diff", "old", "new", "--markdown").out
    assert graphkin("diff", "old", "old").status == 0


def test_colour_only_where_wanted(graphkin, monkeypatch):
    assert "\x1b" not in graphkin("diff", BEFORE, AFTER).out
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32m+ added" in graphkin("diff", BEFORE, AFTER).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in graphkin("diff", BEFORE, AFTER).out


def test_a_refused_picture_does_not_cost_the_result(graphkin):
    status, out, err = graphkin("show", save("dense.json", tangle(1, nodes=100, edges=3000)), "--svg", "dense.svg")
    assert (status, os.listdir()) == (2, ["dense.json"])
    assert "100 nodes, 3,000 edges" in out and "too large to draw" in err
