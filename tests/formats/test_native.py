import json

import numpy as np
import pytest

import graphkin as gk
from tests.formats.snippets import arrows, content, labels, parse, write

KEEPER = {
    "name": "Keeper",
    "attributes": {"agility": 0.9},
    "ranges": {"agility": [0, 1]},
    "directed": True,
    "initial": "wait",
    "nodes": [
        {"id": "wait", "label": "", "kind": "final"},
        {
            "id": "clear",
            "label": "Clear the ball",
            "ordered": True,
            "initial": ["chase", "kick"],
            "nodes": [{"id": "chase", "label": "chase"}, {"id": "kick", "label": "kick", "weight": 0.5}],
        },
    ],
    "edges": [{"source": "wait", "target": "kick", "label": "go", "attributes": {"after": [1, {"a": None}]}}],
}
WALK = "name: Walk\nattributes: {speed: 2}\nranges: {speed: [0, 5]}\ninitial: a\nnodes: [{id: a}, {id: b}]\n"


def test_a_document_comes_back_as_it_went_in():
    assert gk.Graph.from_dict(KEEPER).to_dict() == KEEPER


def test_ids_are_labels_and_inner_edges_rise_to_the_top():
    graph = parse("nodes:\n- id: 1\n  nodes: [{id: on}, {id: 007}]\n  edges: [{source: on, target: 007, label: no}]")
    assert labels(graph) == ["1", "on", "007"]
    assert graph.to_dict()["edges"] == [{"source": "on", "target": "007", "label": "no"}]


def test_a_name_keeps_its_spelling():
    graph = parse('nodes: [{id: 1.10}, {id: +1}, {id: True}, {id: "\\ud83d\\ude00", attributes: {target: 0.50}}]')
    assert labels(graph) == ["1.10", "+1", "True", "😀"]
    assert graph.nodes[-1].attributes == {"target": 0.5}


def test_attribute_values_become_json():
    graph = gk.Graph.from_dict({"attributes": {1: (np.int64(2), np.float32(0.5))}})
    assert json.dumps(graph.attributes) == '{"1": [2, 0.5]}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nodes: [{id: a, lable: x}]", r"at \$.nodes\[0\]: unknown field `lable`"),
        ("nodes: [{id: a}]\nedgs: []", "unknown field `edgs`"),
        ("nodes: [{id: a, nodes: [{id: a}]}]", r"nodes\[0\].nodes\[0\]: duplicate id 'a'"),
        ("nodes: [{id: a}]\nedges: [{source: a, target: b}]", r"edges\[0\]: unknown target 'b'; the ids are 'a'"),
        ("nodes: [{id: a, weight: 2}]", r"nodes\[0\].weight: the weight 2.0 is outside \[0, 1\]"),
        ("nodes: [{id: a}]\nedges: [{source: a, target: a, weight: -1}]", r"edges\[0\].weight"),
        ("initial: b\nnodes: [{id: a, nodes: [{id: b}]}]", "'b' is not a top-level node"),
        ("nodes: []\nranges: {x: [1, 0]}", "range of 'x'"),
        ("nodes: [{label: a}]", "missing required field `id`"),
        ("nodes: [{id: a, uses: X, nodes: [{id: b}]}]", "both `uses` and `nodes`"),
        ('nodes: [{id: "\\U99999999"}]', "malformed YAML"),
        ("%YAML 1.9\n---\nnodes: []", "malformed YAML"),
        ('nodes: [{id: "\\ud800"}]', "malformed YAML"),
        ("node: []\nedges: [{source: a}]", "unknown field `node`"),
        ("nodes: []\nnodes: []", "line 2: duplicate key 'nodes'"),
        ("nodes:\n- id: a\n - id: b", "line 3: malformed YAML"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(text, message):
    with pytest.raises(gk.GraphkinError, match=f"^bad.yaml: .*{message}"):
        parse(text, "bad.yaml")


def test_malformed_json_gets_its_line():
    with pytest.raises(gk.GraphkinError, match="line 3: malformed JSON"):
        parse('{\n"nodes": [\n,]}', "bad.json")


def test_yaml_anchors_merges_and_colons_in_flow_style():
    graph = parse("nodes:\n- &a {id: a, attributes: {url: http://x/y, on: 2024-01-02, n: '1'}}\n- {<<: *a, id: b}")
    assert graph.by_id["b"].attributes == {"url": "http://x/y", "on": "2024-01-02", "n": "1"}


def test_uses_copies_a_machine_of_the_folder_under_path_ids(tmp_path):
    top = "nodes: [{id: x, uses: Walk}, {id: y, uses: Walk, label: Mine, attributes: {own: 1}}]\n"
    write(tmp_path, {"other-name.yml": WALK, "top.yaml": top + "edges: [{source: x/b, target: y}]"})
    graph = gk.read(tmp_path / "top.yaml")
    assert list(graph.by_id) == ["x", "x/a", "x/b", "y", "y/a", "y/b"]
    assert (graph.by_id["x"].label, graph.by_id["x"].attributes) == ("Walk", {"speed": 2})
    assert (graph.by_id["y"].label, graph.by_id["y"].attributes) == ("Mine", {"own": 1})
    assert graph.by_id["x/a"].initial and graph.ranges == {"speed": (0, 5)}
    assert arrows(graph) == [("x/b", "y", "", "")]

    leaves = gk.read(tmp_path / "top.yaml", expand=False)
    assert labels(leaves) == ["Walk", "Mine"] and leaves.by_id["y"].attributes["uses"] == "Walk"
    assert arrows(leaves) == [("x", "y", "", "")]


def test_a_list_is_a_collection_whose_machines_use_each_other(tmp_path):
    machines = [{"name": "A", "nodes": [{"id": "b", "uses": "B"}]}, {"name": "B", "nodes": [{"id": "c"}]}]
    write(tmp_path, {"all.json": json.dumps(machines)})
    assert [list(graph.by_id) for graph in gk.read_all(tmp_path / "all.json")] == [["b", "b/c"], ["c"]]
    with pytest.raises(gk.GraphkinError, match=r"holds 2 graphs.*read_all"):
        gk.read(tmp_path / "all.json")


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ({}, "uses 'B', but no readable machine"),
        ({"B.yaml": "nodes: [{id: n, uses: A}]"}, "cycle: A -> B -> A"),
        (
            {"B.yaml": "nodes: []", "C.yaml": "name: B\nnodes: []"},
            r"several machines have that name \(in B.yaml, C.yaml",
        ),
    ],
)
def test_uses_must_name_one_other_machine(tmp_path, others, message):
    write(tmp_path, {"A.yaml": "nodes: [{id: n, uses: B}]", **others})
    with pytest.raises(gk.GraphkinError, match=f"A.yaml: .*{message}"):
        gk.read(tmp_path / "A.yaml")


def test_the_soccerbots_have_the_sizes_that_the_paper_gives():
    machines = {graph.name: graph for graph in gk.read_all("example:soccerbots")}
    assert len(machines) == 15
    for name, atomic in (("Goalkeeper", 5), ("AdvancedGoalkeeper", 9)):
        graph = machines[name]
        assert len(graph.children[None]) == 3
        assert sum(node.id not in graph.children for node in graph.nodes) == atomic
    for graph in machines.values():
        assert all(set(part.attributes) == {*graph.ranges, "description"} for part in (graph, *graph.nodes))
        assert content(gk.Graph.from_dict(graph.to_dict())) == content(graph)
    assert sum(len(graph.edges) for graph in gk.read_all("example:soccerbots", expand=False)) == 34
