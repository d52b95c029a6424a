import csv
import json
import subprocess
import sys

import pytest
from lxml import etree

from graphkin.cli import run

SOCCER = "example:soccerbots-concepts.yaml"


@pytest.fixture
def ask(capsys):
    def ask(*arguments):
        assert run([*map(str, arguments)]) in (0, 1)
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return ask


def test_similar(ask, soccer):
    document = ask("concepts", "similar", SOCCER, "KEEPER", "-k", 3, "--measure", "lin", "--json")
    assert document["query"] == {"id": "Goalkeeper", "name": "Goalkeeper"}
    assert document["hits"] == [hit._asdict() for hit in soccer.similar("keeper", 3, "lin")]
    assert ask("concepts", "similar", SOCCER, "sprint").splitlines()[1] == "1.0000  dash"


def test_compare(ask, soccer):
    document = ask("concepts", "compare", SOCCER, "sprint", "run", "--json")
    assert document["score"] == soccer.similarity("sprint", "run")
    assert [ancestor["concepts"][0]["name"] for ancestor in document["ancestors"]] == ["run", "move", "behaviour"]
    assert "move, go" in ask("concepts", "compare", SOCCER, "sprint", "run")
    sets = ask("concepts", "compare", SOCCER, "run", "--with", "sprint", "kick", "--json")
    assert sets["score"] == soccer.set_similarity(["run"], ["sprint", "kick"])
    assert (
        ask("concepts", "compare", SOCCER, "move", "sprint", "--depth", 1, "--measure", "probability", "--json")[
            "score"
        ]
        == 0
    )


def test_matrix(ask, soccer, tmp_path):
    (tmp_path / "list.txt").write_bytes(b"\xef\xbb\xbfrun\r\n\r\nplay the ball\r\n")
    arguments = "concepts", "matrix", SOCCER, "--from", tmp_path / "list.txt", "--columns", "kick"
    expected = soccer.matrix(["run", "play the ball"], ["kick"]).tolist()
    assert ask(*arguments, "--json")["scores"] == expected
    assert ask(*arguments, "--csv", "-") == f",kick\nrun,{expected[0][0]}\nplay the ball,{expected[1][0]}\n"
    assert len(ask("concepts", "matrix", SOCCER).splitlines()) == len(soccer) + 1


def test_cluster(ask):
    arguments = "concepts", "cluster", SOCCER, "half", "Guard", "sprint", "dash"
    assert ask(*arguments).splitlines() == ["1.0000", "├─ 0.0000", "│  ├─ sprint", "│  └─ dash", "├─ half", "└─ Guard"]
    document = ask(*arguments, "--groups", 3, "--json")
    assert [len(group) for group in document["groups"]] == [1, 1, 2]
    assert document["linkage"][0] == [2, 3, pytest.approx(0), 2]
    assert "run" in ask("concepts", "cluster", SOCCER, "run", "--svg", "-")


def test_show(ask, soccer):
    assert ask("concepts", "show", SOCCER, "--json") == soccer.counts


def test_names_stay_text(ask, tmp_path):
    names = ["=1+1", "<b>&\x1b[2J", 'a,"b"']
    (file := tmp_path / "odd.json").write_text(json.dumps({"nodes": {"n": names}}))
    for command in (["similar", file, names[0]], ["compare", file, *names[:2]], ["matrix", file], ["cluster", file]):
        assert "\x1b" not in ask("concepts", *command)
    picture = etree.fromstring(ask("concepts", "cluster", file, "--svg", "-").encode())
    assert "<b>&\\x1b[2J" in list(picture.itertext())
    rows = list(csv.reader(ask("concepts", "matrix", file, "--csv", "-").splitlines()))
    assert [row[0] for row in rows[1:]] == rows[0][1:] == ["'=1+1", "<b>&\\x1b[2J", 'a,"b"']


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", SOCCER, "sprnt"], "the nearest are 'sprint'"),
        (["compare", SOCCER, "run"], "give two concepts"),
        (["cluster", SOCCER, "--groups", "0"], "groups is 0"),
        (["matrix", SOCCER, "--decay", "2"], "decay is 2"),
        (["show", "absent.obo"], "absent.obo"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, arguments, message):
    assert run(["concepts", *arguments]) == 2
    printed = capsys.readouterr()
    assert not printed.out and message in printed.err and printed.err.count("\n") == 1


@pytest.mark.parametrize("command", ["compare", "diff", "search", "pairs"])
def test_commands_on_machines_take_concepts(ask, tmp_path, command):
    for name in ("Sprint", "Run"):
        (tmp_path / f"{name}.yaml").write_text(f"nodes: [{{id: {name}}}]")
    extra = ["--min-similarity", 0.8] if command in ("search", "pairs") else []
    arguments = command, tmp_path / "Sprint.yaml", tmp_path / "Run.yaml", *extra, "--json"
    sign = '"change": "renamed"' if command == "diff" else '"similarity": 0.875'
    assert sign in json.dumps(ask(*arguments, "--concepts", SOCCER))
    assert sign not in json.dumps(ask(*arguments))


@pytest.mark.parametrize(("arguments", "unwanted"), [(["--help"], "scipy"), (["similar", SOCCER, "run"], "numba")])
def test_start_up_is_light(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "graphkin", "concepts", *arguments]
    assert unwanted not in subprocess.run(command, capture_output=True, text=True, check=True).stderr
