import random
from collections import Counter

import msgspec
import pygraphviz
import pytest

import graphkin as gk
from graphkin.formats import read_sketch
from graphkin.formats.dot_syntax import parse_graphs
from tests.formats.snippets import arrows, content, labels, parse
from tests.text_formats.samples import DOT


def dot(body):
    return parse(f"digraph {{{body}}}")


def test_clusters_records_and_the_start_marker():
    graph = parse(DOT)
    assert [(node.label, node.parent, node.initial) for node in graph.nodes] == [
        ("Open wide", None, False),
        ("idle", None, True),
        ("ajar", "cluster_open", False),
        ("wide", "cluster_open", False),
    ]
    assert graph.by_id["wide"].attributes == {"fields": "42"}
    assert [(edge.source, edge.target, edge.label, edge.attributes) for edge in graph.edges] == [
        ("idle", "ajar", "push hard", {"cost": 2.5}),
        ("idle", "wide", "push hard", {"cost": 2.5}),
        ("cluster_open", "idle", "pull", {}),
    ]


def test_layout_does_not_reach_the_graph():
    drawn = 'rankdir=LR; a [color=red pos="1,2"]; {rank=same a b} b -> a [dir=back URL=x]; a -> b [style=invis]'
    assert content(dot(drawn + "; spacer [style=invis]")) == content(dot("a -> b"))


def test_a_point_is_a_start_marker_only_if_nothing_enters_it():
    graph = dot("node [shape=point] s; t; node [shape=doublecircle] s -> a -> t")
    assert [(node.id, node.label, node.kind, node.initial) for node in graph.nodes] == [
        ("t", "", "", False),
        ("a", "a", "final", True),
    ]


def test_a_node_lies_in_the_innermost_of_its_first_cluster():
    graph = dot("a; subgraph cluster_0 { a; { subgraph cluster_x { a } } } subgraph y { cluster=true; a -> y }")
    assert [node.label for node in graph.ancestors("a")] == ["x", ""]
    assert graph.by_id[graph.by_id["y"].parent].label == "y"


def test_html_strings_become_plain_text():
    graph = dot("subgraph <cluster> { <a> [<k>=<v>] } <a> -> b [dir=<both> ltail=<cluster>]")
    assert b'"k":"v"' in msgspec.json.encode((graph.nodes, graph.edges))


def test_several_graphs_and_latin_1(tmp_path):
    (tmp_path / "two.gv").write_bytes(b'graph { charset=latin1; "\xe9" -- b } digraph { c }')
    first, second = gk.read_all(tmp_path)
    assert (labels(first), first.directed, labels(second), second.directed) == (["é", "b"], False, ["c"], True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("digraph {\na -> ;\n}", "line 2: expected a node's name, found ';'"),
        ("digraph {\na -- b }", "line 2: expected '->', found '--'"),
        ('digraph {\n\n"a }', "line 3: this quotation mark is never closed"),
        ("digraph { a [label=<x] }", "line 1: this '<' is never closed"),
        ("digraph { a }\nb", "line 2: expected 'digraph' or 'graph'"),
        ("digraph { a", "found the end"),
    ],
)
def test_errors_name_the_line(text, message):
    with pytest.raises(gk.GraphkinError, match=message):
        parse(text, "a.dot")


def test_edges_between_groups_are_limited():
    group = "{" + " ".join(map(str, range(2000))) + "}"
    with pytest.raises(gk.GraphkinError, match=r"limit of .* edges"):
        dot(f"{group} -> {group}")


def test_copies_of_defaults_are_limited():
    with pytest.raises(gk.GraphkinError, match="attributes add up to more than the limit"):
        dot(f"node [note={'x' * 100_000}] " + " ".join(map(str, range(5000))))


def random_statements(rng, arrow, depth=0):
    def name():
        return rng.choice(["a", "b", '"a"', "c:p", "d:p:n", "-1.5", '"e f"', '"g" + "\\""', "é", "<i>", "a, h"])

    def attributes():
        return "".join(f"[{rng.choice('xy')}={rng.randrange(9)}{rng.choice(';, ')}]" for _ in range(rng.randint(1, 2)))

    def end():
        if depth < 2 and rng.random() < 0.25:
            return rng.choice(["", "subgraph ", "Subgraph s "]) + "{" + random_statements(rng, arrow, depth + 1) + "}"
        return name()

    statements = [
        lambda: rng.choice(["node", "EDGE", "graph"]) + attributes(),
        lambda: name() + attributes(),
        lambda: f" {arrow} ".join(end() for _ in range(rng.randint(1, 3))),
        lambda: f"{end()} {arrow} {end()}{attributes()}",
    ]
    gaps = ["; ", "\n", " // note\n", ";/* note */"]
    return "".join(rng.choice(statements)() + rng.choice(gaps) for _ in range(rng.randint(1, 4)))


def test_the_parser_agrees_with_graphviz():
    def own(attributes):
        return attributes.get("x") or "", attributes.get("y") or ""

    rng = random.Random(0)
    for _ in range(300):
        kind, arrow = rng.choice([("digraph", "->"), ("graph", "--"), ("strict digraph", "->")])
        text = f"{kind} {{{random_statements(rng, arrow)}}}"
        (ours,), theirs = parse_graphs(text, ValueError), pygraphviz.AGraph(string=text)
        ends = tuple if ours.directed else frozenset
        assert {name: own(given) for name, given in ours.nodes.items()} == {n: own(n.attr) for n in theirs}, text
        assert Counter((ends(edge[:2]), own(edge[2])) for edge in ours.edges.values()) == Counter(
            (ends(edge), own(edge.attr)) for edge in theirs.edges()
        ), text


def test_a_sketch():
    graph = read_sketch('patrol -> * -> * -> "go home" [label=tired]; "go home" -> patrol')
    assert labels(graph) == ["patrol", "*", "*", "go home"] and not any(node.initial for node in graph.nodes)
    assert [label for _, _, label, _ in arrows(graph)] == ["tired", "tired", "*", "tired"]
    assert labels(read_sketch("x [label=*]; a -> x -> b -> x")) == ["*", "a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "is empty"), ("a ->", "found the end"), ("a -> b : go", r"\[label="), ("go-home -> b", "found '-'")],
)
def test_a_sketch_that_is_not_understood(text, message):
    with pytest.raises(gk.GraphkinError, match=message):
        read_sketch(text)
