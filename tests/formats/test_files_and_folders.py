import gzip
import io
import os

import pytest

import graphkin as gk
from graphkin.errors import NotAMachineError
from graphkin.formats import Session, as_graph, behavior_tree
from tests.formats.snippets import bpmn, content, labels, parse, scxml, trees, write

SAMPLES = {
    "m.scxml": scxml('\n<state id="待機">\n<onentry><script>a();\nb()</script></onentry></state>\n'),
    "m.xml": trees(Main='\n<Go name="待機"/>\n'),
    "m.bpmn": bpmn('\n<task id="a" name="待機"/>\n'),
    "m.graphml": '<graphml><graph>\n<node id="待機"/></graph></graphml>',
    "m.gxl": '<gxl><graph>\n<node id="待機"/></graph></gxl>',
    "m.json": '{\n"nodes": [{"id": "待機"}]}',
    "m.yaml": "# a machine\nnodes:\n  - id: 待機\n",
    "m.txt": "t # 0\nv 0 待機\n",
}
SAVINGS = {
    "plain": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_the_graph_depends_on_neither_the_saving_nor_the_file_name(tmp_path, name, saving):
    expected = parse(SAMPLES[name], name)
    assert labels(expected) == ["待機"]
    for other_name in (name.upper(), "Xy12_copy"):
        (tmp_path / other_name).write_bytes(SAVINGS[saving](SAMPLES[name]))
        assert content(gk.read(tmp_path / other_name)) == content(expected)


@pytest.mark.parametrize("name", SAMPLES)
def test_standard_input(monkeypatch, name):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(SAMPLES[name].encode()))))
    assert labels(gk.read("-")) == ["待機"]


def test_format_overrides_the_extension():
    assert labels(parse(SAMPLES["m.bpmn"], "m.scxml", format="BPMN")) == ["待機"]
    with pytest.raises(gk.GraphkinError, match=r"unknown format 'visio'; the formats are .*scxml"):
        parse("", format="visio")


def test_a_folder_is_walked_in_order_past_other_files_and_broken_machines(tmp_path):
    others = {
        "package.xml": "<package/>",
        "cut.xml": "<launch><node",
        "palette.xml": "<root><TreeNodesModel/></root>",
        "rules.xml": '<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"/>',
        "tsconfig.json": '{// comment\n"a": 1,}',
        "scene.json": '{"asset": {}, "nodes": [{"mesh": 0}]}',
        "stack.yaml": "Value: !Ref Thing",
        "notes.txt": "t is for tea\nv is for vase\n",
        "empty.yaml": "",
        ".git/m.scxml": SAMPLES["m.scxml"],
    }
    broken = {"bad.xml": "<scxml><state", "bad.yaml": "nodes: [{id: a}, {id: a}]"}
    write(tmp_path, {**others, **broken, "z.SCXML": SAMPLES["m.scxml"], "sub/a.bpmn": SAMPLES["m.bpmn"]})
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.xml")
    errors = []
    graphs = gk.read_all([tmp_path, tmp_path / "z.SCXML"], on_error=errors.append)
    assert [graph.path for graph in graphs] == [str(tmp_path / "sub/a.bpmn"), str(tmp_path / "z.SCXML")]
    assert [str(error).partition(":")[0] for error in errors] == [str(tmp_path / name) for name in broken]
    with pytest.warns(UserWarning, match=r"bad\."):
        assert [graph.name for graph in gk.read_all(tmp_path, format="scxml")] == ["z"]


@pytest.mark.parametrize(
    ("path", "message"),
    [("nowhere.xml", "no such file"), (".", "is a folder"), ("example:soccerbots/x.yaml", "there are .*Block.yaml")],
)
def test_a_bad_path_is_explained(path, message):
    with pytest.raises(gk.GraphkinError, match=message):
        gk.read(path)


@pytest.mark.parametrize("text", ["", "hello", "<html/>", '{"a": 1}'])
def test_another_kind_of_file_is_told_from_a_broken_machine(text):
    with pytest.raises(NotAMachineError):
        parse(text)


def test_as_graph_takes_paths_graphs_and_dicts():
    graph = as_graph("example:soccerbots/Goalkeeper.yaml", expand=False)
    assert len(graph.nodes) == 3 and as_graph(graph) is graph and as_graph(graph.to_dict()) == graph


def test_each_file_is_parsed_once_despite_look_ups(tmp_path, monkeypatch):
    write(tmp_path, {f"{n}.xml": trees(**{f"T{n}": f'<SubTree ID="T{n + 1}"/>'}) for n in range(20)})
    parsed, real_parse = [], behavior_tree.parse
    monkeypatch.setattr(behavior_tree, "parse", lambda source: parsed.append(source.name) or real_parse(source))
    assert sum(len(graph.nodes) for graph in gk.read_all(tmp_path)) == 210
    assert sorted(parsed) == sorted(map(str, range(20)))


def test_a_read_says_what_it_depended_on(tmp_path):
    main = trees('<include path="later.xml"/>', Main='<S><SubTree ID="A"/><SubTree ID="B"/></S>')
    write(tmp_path, {"main.xml": main, "a.xml": trees(A="<X/>"), "unused.xml": trees(U="<X/>")})
    loaded = Session().load(str(tmp_path / "main.xml"))
    assert loaded.files == (str(tmp_path / "a.xml"), str(tmp_path / "later.xml"))
    assert [Session().holds(lookup) for lookup in loaded.lookups] == [True, True]
    write(tmp_path, {"b.xml": trees(B="<X/>")})
    assert [Session().holds(lookup) for lookup in loaded.lookups] == [True, False]
