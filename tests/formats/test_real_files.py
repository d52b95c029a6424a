"""Files saved by real tools, against counts made independently of these readers."""

import csv
import json
import re

import pytest

import graphkin as gk
from tests.formats.snippets import content, parse

ADDED_NODES = ("any", "external")


def rows(shared, format):
    with open(shared / "machines" / "expected.tsv", newline="") as table:
        return [row for row in csv.DictReader(table, delimiter="\t") if row["format"] == format]


@pytest.mark.parametrize("format", ["scxml", "behavior-tree", "bpmn"])
def test_every_counted_node_and_edge_is_read(shared, format):
    for row in rows(shared, format):
        path = shared / "machines" / row["path"]
        if row["note"]:
            with pytest.raises(gk.GraphkinError, match="line 97: its bytes contradict the declared encoding"):
                gk.read(path)
            continue
        graph = gk.read(path, expand=False)
        nodes = [node for node in graph.nodes if node.kind not in ADDED_NODES]
        edges = sum(edge.kind in ("", "internal") for edge in graph.edges)
        if format == "behavior-tree":
            edges += sum(node.parent is not None for node in nodes)
        depth = max((1 + len(list(graph.ancestors(node.id))) for node in nodes), default=0)
        assert (len(nodes), edges, depth) == (int(row["nodes"]), int(row["edges"]), int(row["depth"])), path


def test_subtrees_are_found_in_the_folder(shared):
    objectives = shared / "machines/behavior-trees/moveit-pro/factory_sim/objectives"
    assert len(gk.read(objectives / "pick_and_place_brackets_from_left_bin.xml").nodes) == 594


def test_every_machine_reads_and_its_native_output_reads_back(shared):
    errors = []
    graphs = gk.read_all(shared / "machines", on_error=errors.append)
    assert len({graph.path for graph in graphs}) == 577 and len(errors) == 1
    for graph in graphs:
        again = parse(json.dumps(graph.to_dict(), allow_nan=False))
        assert again.by_id == graph.by_id and again.children == graph.children, graph.path
        assert (again.edges, again.attributes, again.directed) == (graph.edges, graph.attributes, graph.directed)


def test_bpmn_ids_never_reach_the_graph(shared):
    for row in rows(shared, "bpmn"):
        text = (shared / "machines" / row["path"]).read_bytes().decode("latin-1")
        generated = set(
            re.findall(r'(?:Task|Event|Gateway|Flow|Process|message|lane)\s[^>]*?\bid="([^"]*\d[^"]*)"', text)
        ) - set(re.findall(r'name="([^"]*)"', text))
        if not row["note"]:
            said = set(re.findall(r"[\w.-]{8,}", str(content(gk.read(shared / "machines" / row["path"])))))
            assert not said & generated, row["path"]


def test_the_molecule_collection(shared):
    graphs = gk.read_all(shared / "molecules" / "aids.txt.gz")
    assert [graph.name for graph in graphs] == [str(number) for number in range(42_689)]
