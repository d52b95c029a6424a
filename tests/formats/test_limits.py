"""Files that would reach outside themselves or blow up."""

import gzip
import json

import pytest

import graphkin as gk
from graphkin.graph.limits import MAX_DEPTH
from tests.formats.snippets import bpmn, content, labels, parse, scxml, trees, write


def nested(opening, closing, depth):
    return "".join(opening.replace("#", str(level)) for level in range(depth)) + closing * depth


DEEP = {
    "m.scxml": lambda depth: scxml(nested('<state id="s#">', "</state>", depth)),
    "m.xml": lambda depth: trees(Main=nested("<Inverter>", "</Inverter>", depth)),
    "m.bpmn": lambda depth: bpmn(nested('<subProcess id="s#">', "</subProcess>", depth)),
    "m.json": lambda depth: '{"nodes": [' + nested('{"id": #, "nodes": [', "]}", depth) + "]}",
    "m.yaml": lambda depth: "nodes: [" + nested("{id: #, nodes: [", "]}", depth) + "]",
}


@pytest.mark.parametrize("name", DEEP)
def test_nesting_is_read_up_to_the_limit_and_refused_past_it(name):
    graph = parse(DEEP[name](MAX_DEPTH), name)
    assert len(graph.nodes) == MAX_DEPTH
    assert parse(json.dumps(graph.to_dict())).nodes == graph.nodes
    for depth in (MAX_DEPTH + 1, 20_000):
        with pytest.raises(gk.GraphkinError, match="nested deeper than the limit"):
            parse(DEEP[name](depth), name)


def test_an_external_entity_or_dtd_is_not_read(tmp_path):
    write(tmp_path, {"private.txt": "private", "private.dtd": '<!ENTITY e "private">'})
    body = scxml('<state id="a"><onentry><script>&e;</script></onentry></state>')
    for doctype in (f'[<!ENTITY e SYSTEM "{tmp_path}/private.txt">]', f'SYSTEM "{tmp_path}/private.dtd"'):
        with pytest.raises(gk.GraphkinError, match="Entity 'e' not defined"):
            parse(f"<!DOCTYPE scxml {doctype}>{body}")


def test_an_internal_entity_is_text_unless_it_multiplies():
    entities = '<!ENTITY e0 "go">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert labels(parse(f"<!DOCTYPE scxml [{entities}]>" + scxml('<state id="&e0;"/>'))) == ["go"]
    with pytest.raises(gk.GraphkinError, match="amplification"):
        parse(f"<!DOCTYPE scxml [{entities}]>" + scxml('<state id="&e9;"/>'))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("!!python/name:os.getcwd ''", "the tag .* is not supported"),
        ("&a [*a]", "no complete anchor"),
        ("[&a0 [x], " + ", ".join(f"&a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12)) + "]", "aliases repeat"),
        (f"[&a {'x' * 100_000}, {'*a, ' * 1000}]", "aliases repeat"),
    ],
    ids=["tag", "cycle", "laughs", "long text"],
)
def test_yaml_runs_nothing_and_cannot_multiply(value, message):
    with pytest.raises(gk.GraphkinError, match=f"line 2: .*{message}"):
        parse(f"nodes: []\nattributes: {{x: {value}}}", "m.yaml")


def test_references_cannot_multiply(tmp_path):
    doubling = {f"T{n}": "<S>" + f'<SubTree ID="T{n + 1}"/>' * 2 + "</S>" for n in range(40)}
    machines = [{"name": n, "nodes": [{"id": i, "uses": n + 1} for i in "ab"]} for n in range(40)] + [{"name": 40}]
    write(tmp_path, {"m.xml": trees(**doubling), "m.json": json.dumps(machines)})
    for name in ("m.xml", "m.json"):
        with pytest.raises(gk.GraphkinError, match="references expand to more than the limit"):
            gk.read_all(tmp_path / name)
        assert gk.read_all(tmp_path / name, expand=False)


def test_a_long_chain_of_references_meets_the_depth_limit():
    with pytest.raises(gk.GraphkinError, match="nested deeper than the limit"):
        parse(trees(**{f"T{n}": f'<SubTree ID="T{n + 1}"/>' for n in range(2000)}))


def test_an_include_brings_in_nothing_but_behaviour_trees(tmp_path):
    write(tmp_path, {"private.txt": trees(T="<Private/>"), "sub/private.xml": "<private>text"})
    paths = ("private.txt", "sub/private.xml", "sub", "missing.xml")
    body = '<SubTree ID="T"/>'
    write(tmp_path, {"m.xml": trees(*(f'<include path="{path}"/>' for path in paths), Main=body)})
    assert content(gk.read(tmp_path / "m.xml")) == content(parse(trees(Main=body), expand=False))


def test_size_is_counted_after_decompression():
    with pytest.raises(gk.GraphkinError, match="larger than the limit of 64 MB"):
        gk.read("m.json.gz", data=gzip.compress(b" " * 2**20) * 1000)
    with pytest.raises(gk.GraphkinError, match="cannot be read"):
        gk.read("m.json.gz", data=gzip.compress(b'{"nodes": []}')[:-9])


@pytest.mark.parametrize(("name", "item"), [("m.json", "[],"), ("m.scxml", "<a/>"), ("m.yaml", "- a\n")])
def test_too_many_values_are_refused_before_parsing(name, item):
    with pytest.raises(gk.GraphkinError, match="more than the limit of 3,000,000"):
        parse(item * 3_000_001, name)


def test_references_cannot_repeat_a_long_text_without_end():
    long = "x" * 1_000_000
    tasks = "".join(f'<sendTask id="t{n}" messageRef="m"/>' for n in range(1000))
    with pytest.raises(gk.GraphkinError, match="references repeat more than the limit"):
        parse(bpmn(tasks, f'<message id="m" name="{long}"/>'))
    users = {"name": "A", "nodes": [{"id": n, "uses": "B"} for n in range(1000)]}
    with pytest.raises(gk.GraphkinError, match="references expand to more than the limit"):
        parse(json.dumps([users, {"name": "B", "nodes": [{"id": long}]}]))
    graph = parse(trees(Main="<S>" + '<SubTree ID="B"/>' * 1000 + "</S>", B=f'<X name="{long}"/>'))
    assert max(map(len, graph.by_id)) < 100


def test_one_element_cannot_hold_endless_attributes():
    ports = " ".join(f'p{n}=""' for n in range(6000))
    with pytest.raises(gk.GraphkinError, match="limit of 500 attributes"):
        parse(trees(Main=f"<Go {ports}/>"))


def test_one_molecule_cannot_be_endless():
    with pytest.raises(gk.GraphkinError, match="one graph is larger than the limit"):
        gk.read("m.gz", data=gzip.compress(b"t # 0\nv 0 ") + gzip.compress(b"C" * 2**20) * 1000)


@pytest.mark.parametrize("wrap", [scxml, lambda body: trees(Main=body)])
def test_too_many_nodes_are_refused(wrap):
    with pytest.raises(gk.GraphkinError, match="limit of 500,000 nodes"):
        parse(wrap("<state/>" * 500_001))


@pytest.mark.parametrize("opening", ["@startuml\n", "stateDiagram\n", "digraph {\n"])
def test_too_many_arrows_are_refused_before_any_is_read(opening):
    with pytest.raises(gk.GraphkinError, match="limit of 2,000,000 edges"):
        parse(opening + "? " + "a --> b;" * 2_000_001)


def test_json_nesting_counts_only_brackets_outside_strings():
    def machine(label, levels):
        value = "[" * levels + "]" * levels
        return f'{{"nodes": [{{"id": "a", "label": "{label}"}}], "attributes": {{"x": {value}}}}}'.encode()

    label = gk.read("a.json", data=machine('\\\\\\"' + "[{" * 500 + "\\\\", 3)).nodes[0].label
    assert label == '\\"' + "[{" * 500 + "\\"
    with pytest.raises(gk.GraphkinError, match="limit of 420 levels"):
        gk.read("a.json", data=machine("]" * 500 + "\\\\", 500))
