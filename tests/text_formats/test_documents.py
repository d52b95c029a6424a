"""XState, the Amazon States Language, Sismic, node-link and cbrkit."""

import json

import networkx as nx
import pytest

import graphkin as gk
from tests.formats.snippets import arrows, content, labels, parse
from tests.text_formats.samples import ASL, CBRKIT, NODE_LINK


def read(document, **options):
    return parse(json.dumps(document), **options)


def state(**fields):
    return read({"initial": "a", "states": {"a": fields, "b": {}}})


def test_xstate_targets():
    graph = read(
        {
            "id": "m",
            "initial": "a",
            "on": {"reset": ".a"},
            "states": {
                "a": {"on": {"1": ".x", "2": "v1\\.0", "3": ["#inner"], "4": "#m", "5": "gone"}, "states": {"x": {}}},
                "v1.0": {"states": {"y": {"id": "inner"}}, "on": {"6": {"target": ["a.x", "#m.a"]}, "7": None}},
            },
        }
    )
    assert [(edge.label, edge.target) for edge in graph.edges] == [
        *[("reset", "a"), ("1", "a.x"), ("2", "v1.0"), ("3", "v1.0.y"), ("4", "a"), ("5", "gone")],
        *[("6", "a.x"), ("6", "a"), ("7", "v1.0")],
    ]
    assert [graph.by_id[id].kind for id in (graph.edges[0].source, "gone")] == ["any", "external"]


def test_xstate_4_and_5_agree():
    old = state(onEntry="f", on=[{"event": "go", "target": "b", "cond": "ok"}, {"event": "", "target": "b"}])
    new = state(entry=[{"type": "f"}], on={"go": {"target": "b", "guard": "ok", "reenter": False}}, always="b")
    assert content(old) == content(new)


def test_xstate_services():
    graph = state(invoke={"id": "m.a:invocation[0]", "src": "load", "input": {"n": 1}, "onDone": "b", "onError": "a"})
    assert graph.by_id["a"].attributes == {"invoke": 'load({"input": {"n": 1}})'}
    assert arrows(graph) == [("a", "a", "error.invoke", ""), ("a", "b", "done.invoke", "")]


def test_xstate_wildcards_come_last_whatever_the_key_order():
    graph = state(on={"*": "a", "go": "b"})
    assert {edge.label: edge.attributes["priority"] for edge in graph.edges} == {"go": 1, "*": 2}


def test_xstate_keeps_parameters_and_unknown_fields():
    graph = state(colour="red", meta={"x": 1}, on={"go": {"actions": {"type": "log", "params": [1]}, "in": "#b"}})
    assert graph.by_id["a"].attributes == {"colour": "red"}
    assert graph.edges[0].attributes == {"action": "log([1])", "in": "#b"}


def test_a_parallel_xstate_machine_has_a_root():
    graph = read({"id": "m", "type": "parallel", "context": {"n": 0}, "states": {"a": {}, "b": {}}})
    assert labels(graph) == ["m", "a", "b"]
    assert graph.nodes[0] == gk.Node("(machine)", "m", "parallel", {"data": "n = 0"}, initial=True)


def test_asl():
    graph = read(ASL)
    assert graph.attributes == {"TimeoutSeconds": 60}
    assert graph.by_id["idle"].attributes == {
        "invoke": "arn:fetch",
        "Parameters.Bucket": "orders",
        "Retry": [{"ErrorEquals": ["Busy"], "MaxAttempts": 3}],
    }
    assert [(edge.target, edge.label, edge.attributes) for edge in graph.edges] == [
        ("Big?", "", {}),
        ("Failed", "Bad Lost", {"ResultPath": "$.error"}),
        ("Both", "", {"guard": "$.n NumericGreaterThan 9", "priority": 1}),
        ("Failed", "", {"guard": "(not ($.ok BooleanEquals true))", "priority": 2}),
        ("Each", "", {"priority": 3}),
    ]
    branches = [(region.attributes["branch"], *graph.children[region.id]) for region in graph.children["Both"]]
    assert [(number, node.label, node.kind, node.initial) for number, node in branches] == [
        (1, "Rest", "wait", True),
        (2, "Rest", "final", True),
    ]
    assert graph.by_id["Copy"].parent == "Each"


def test_asl_in_yaml_with_jsonata():
    graph = parse("StartAt: c\nStates:\n  c: {Type: Choice, Choices: [{Condition: '{% $a %}', Next: gone}]}")
    assert graph.edges[0].attributes == {"guard": "{% $a %}"} and graph.by_id["gone"].kind == "external"


def test_a_sismic_root_stays_when_it_is_a_target_and_contracts_are_kept():
    child = {"name": 1, "contract": [{"always": "x > 0"}], "transitions": [{"target": "root"}]}
    graph = read({"statechart": {"name": "m", "preamble": "x = 1", "root state": {"name": "root", "states": [child]}}})
    assert (labels(graph), graph.attributes) == (["root", "1"], {"data": "x = 1"})
    assert graph.by_id["1"].attributes == {"invariant": "x > 0"}


def test_node_link_and_cbrkit_agree():
    graph = read(CBRKIT)
    assert content(read(NODE_LINK)) == content(graph)
    assert (graph.attributes, graph.edges) == ({"year": 2020}, (gk.Edge("a", "b", "go", "", {"weight": 7}),))


@pytest.mark.parametrize("field", ["links", "edges"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_node_link_as_networkx_writes_it(kind, field):
    original = kind([("a", "b", {"label": "x"}), ("a", "b", {"label": "y"}), (1, "1", {})])
    graph = read(nx.node_link_data(original, edges=field))
    assert content(graph) == content(gk.from_networkx(original))
    assert (len(graph.nodes), len(graph.edges)) == (4, original.number_of_edges())


def test_node_link_by_position():
    graph = read({"nodes": [{"name": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 1}]})
    assert (labels(graph), arrows(graph), graph.directed) == (["a", "b"], [("0", "b", "", "")], False)


def test_a_cbrkit_case_base(tmp_path):
    (tmp_path / "cases.json").write_text(json.dumps({"first": CBRKIT, "second": CBRKIT}))
    assert [graph.name for graph in gk.read_all(tmp_path)] == ["first", "second"]


@pytest.mark.parametrize(
    ("format", "document", "message"),
    [
        ("xstate", {"states": {"a": {"on": {"go": 3}}}}, r"at \$.states.a.on.go: expected an object, found a number"),
        ("xstate", {"states": {"a": {"type": "last"}}}, "unknown type 'last'"),
        ("xstate", {"initial": "b", "states": {"a": {}}}, "the initial state 'b'"),
        ("xstate", {"nodes": []}, r"at \$.states: expected an object"),
        ("asl", {"StartAt": "a", "States": {"a": {"Type": "Job"}}}, r"at \$.States.a.Type: unknown type 'Job'"),
        ("asl", {"StartAt": "a", "States": {}}, "'a' is not one of the States"),
        ("sismic", {"statechart": {"root state": {"name": "r", "on enter": "f"}}}, "unknown field `on enter`"),
        ("node-link", {"nodes": [], "links": [{"source": 1}]}, r"at \$.links\[0\].target"),
        ("node-link", {"states": {}}, r"at \$.nodes: expected"),
        ("cbrkit", {"nodes": {}, "edges": {"e": {"source": "a", "target": "a"}}}, "unknown node 'a'"),
    ],
)
def test_errors_name_the_place(format, document, message):
    with pytest.raises(gk.GraphkinError, match=message):
        read(document, format=format)
