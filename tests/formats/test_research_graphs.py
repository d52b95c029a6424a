"""GraphML, GXL and molecule collections."""

import gzip

import networkx as nx
import pytest

import graphkin as gk
from tests.formats.snippets import arrows, labels, parse, write

MOLECULES = "t # 7\nv 0 C\nv 1 O\ne 0 1 2\nt # 8\nv 0 C\n"


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_graphml_as_networkx_writes_it(tmp_path, kind):
    written = kind(name="G", year=2020)
    written.add_node("idle", size=1.5, on=True, count=3)
    written.add_node(0, label="Run", kind="final")
    written.add_node(1)
    written.add_edges_from([("idle", 0, {"label": "go", "weight": 7.5}), (1, 1, {}), (1, 1, {})])
    nx.write_graphml(written, tmp_path / "g.graphml")
    graph = gk.read(tmp_path / "g.graphml")
    assert (graph.name, graph.attributes, graph.directed) == ("G", {"year": 2020}, written.is_directed())
    assert labels(graph) == ["idle", "Run", ""] and graph.nodes[1].kind == "final"
    assert graph.nodes[0].attributes == {"size": 1.5, "on": True, "count": 3}
    assert len(graph.edges) == written.number_of_edges()
    assert (graph.edges[0].label, graph.edges[0].attributes) == ("go", {"weight": 7.5})


def test_graphml_defaults_nesting_mixed_directions_and_yed_labels():
    graph = parse(
        """<graphml xmlns:y="urn:y"><key id="c" for="node" attr.name="colour"><default>red</default></key>
        <key id="d" for="node" yfiles.type="nodegraphics"/><graph edgedefault="undirected">
        <edge source="n0::n0" target="n1" directed="true"/><edge source="n0" target="n1"/>
        <node id="n0"><graph><node id="n0::n0"><data key="c">blue</data></node></graph></node>
        <node id="n1"><data key="d"><y:ShapeNode><y:Geometry x="1"/><y:NodeLabel>Stop</y:NodeLabel></y:ShapeNode></data>
        </node></graph></graphml>"""
    )
    assert [(node.label, node.parent, node.attributes["colour"]) for node in graph.nodes] == [
        ("", None, "red"),
        ("Stop", None, "red"),
        ("", "n0", "blue"),
    ]
    assert graph.directed and [edge[:2] for edge in arrows(graph)] == [("n0", "n1"), ("n0::n0", "n1"), ("n1", "n0")]


def test_gxl_as_the_benchmark_collections_write_it():
    graph = parse(
        """<!DOCTYPE gxl SYSTEM "gxl-1.0.dtd"><gxl xmlns:xlink="http://www.w3.org/1999/xlink">
        <graph id="m" edgemode="undirected">
        <node id="_1"><attr name="symbol"><string>C  </string></attr><attr name="x"><float>.5</float></attr></node>
        <node id="_2"><type xlink:href="schema.gxl#Atom"/>
        <attr name="s"><set><int>2</int><int>1</int></set></attr></node>
        <edge from="_1" to="_2"><attr name="valence"><Integer>2</Integer></attr></edge></graph></gxl>"""
    )
    assert [(node.label, node.kind, node.attributes) for node in graph.nodes] == [
        ("C", "", {"x": 0.5}),
        ("", "Atom", {"s": [1, 2]}),
    ]
    assert not graph.directed and graph.edges[0].attributes == {"valence": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<graphml><graph>\n<hyperedge/></graph></graphml>", "<hyperedge> is not supported in <graph>"),
        ('<graphml><graph>\n<edge source="a" target="a"/></graph></graphml>', "unknown node 'a'"),
        ('<gxl><graph><node id="a"/>\n<node id="a"/></graph></gxl>', "duplicate id 'a'"),
        ("<gxl><graph>\n<rel/></graph></gxl>", "<rel> is not supported"),
        ('<gxl><graph><attr name="n">\n<int>x</int></attr></graph></gxl>', "'x' is not a value of the type int"),
        ("t # 0\nv\n", "expected `t # ID`"),
        ("t # 0\nw 0 1\n", "not 'w 0 1'"),
        ("\nt # 5\nv 0 C\ne 0 1 1\n", "in graph 5: .* unknown node '1'"),
    ],
)
def test_faults_have_a_line(text, message):
    with pytest.raises(gk.GraphkinError, match=f"line 2: .*{message}"):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        MOLECULES,
        MOLECULES.rstrip(),
        MOLECULES.replace("\n", "\r\n"),
        "\ufeff\n" + MOLECULES.replace("\n", " \n\n").replace(" ", "\t"),
        MOLECULES + "t # -1\n",
        "# two molecules\n" + MOLECULES.upper(),
        "t 7 2\nv 0 C\ne 0 1 2\nv 1 O\nt 8 1\nv 0 C\n",
    ],
)
def test_molecules_however_they_are_spaced(tmp_path, text):
    (tmp_path / "m.txt.gz").write_bytes(gzip.compress(text.encode()))
    first, second = gk.read_all(tmp_path)
    assert (first.name, labels(first), arrows(first), first.directed) == ("7", ["C", "O"], [("0", "1", "2", "")], False)
    assert (second.name, labels(second)) == ("8", ["C"])


def test_a_long_collection_shares_its_nodes_and_counts_its_lines(tmp_path):
    write(tmp_path, {"m.txt": MOLECULES * 4000, "bad.txt": MOLECULES * 4000 + "x\n"})
    graphs = gk.read_all(tmp_path / "m.txt")
    assert [len(graph.nodes) for graph in graphs] == [2, 1] * 4000
    assert graphs[0].nodes[0] is graphs[-1].nodes[0]
    with pytest.raises(gk.GraphkinError, match="line 24001:"):
        gk.read_all(tmp_path / "bad.txt")
