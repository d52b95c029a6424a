"""What holds for all the formats that are not XML."""

import csv
import json
import random
import re
import subprocess
import sys

import pytest

import graphkin as gk
from tests.formats.snippets import content, parse, scxml
from tests.text_formats.samples import PLAYER, SAMPLES

each_sample = pytest.mark.parametrize("name", SAMPLES)


@pytest.mark.parametrize("name", sorted(PLAYER.keys() - {"native.yaml"}))
def test_one_machine_is_the_same_in_every_format(name):
    graph, native = parse(PLAYER[name], name), parse(PLAYER["native.yaml"])
    assert content(graph) == content(native)
    assert gk.compare(graph, native).similarity == 1


def test_timers_and_initial_actions_agree_across_formats():
    xstate = {"initial": {"target": "a", "actions": "boot"}, "states": {"a": {"after": {"1500": "b"}}, "b": {}}}
    expected = content(parse(json.dumps(xstate)))
    assert content(parse("stateDiagram\n[*] --> a : / boot\na --> b : after(1500)")) == expected
    assert content(parse("@startuml\n[*] -> a : /boot;\na -> b : after 1.5 s\n@enduml")) == expected
    sismic = "statechart: {root state: {name: r, states: [{name: a, transitions: [{guard: after(1.5), target: a}]}]}}"
    assert parse(sismic).edges[0].attributes == {"after": 1500}


def test_completion_and_several_events_agree_with_scxml():
    chart = parse(scxml('<state id="a"><transition event="done.state.a" target="a"/></state>'))
    assert content(parse('{"initial": "a", "states": {"a": {"onDone": "a"}}}')) == content(chart)
    chart = parse(scxml('<state id="a"><transition event="y x" target="a"/></state>'))
    assert content(parse("stateDiagram\n[*] --> a\na --> a : y, x")) == content(chart)


@pytest.mark.parametrize("format", ["xstate", "asl", "dot"])
def test_every_counted_node_and_edge_is_read(shared, format):
    with open(shared / "machines" / "expected.tsv", newline="") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["format"] == format]
    assert len(rows) > 20
    for row in rows:
        graph = gk.read(shared / "machines" / row["path"])
        added = {
            node.id
            for node in graph.nodes
            if node.kind in ("any", "external") or "branch" in node.attributes or node.id == "(machine)"
        }
        depths = [
            1 + sum(outer.id not in added for outer in graph.ancestors(node.id))
            for node in graph.nodes
            if node.id not in added
        ]
        edges = sum(graph.by_id[edge.source].kind != "history" for edge in graph.edges)
        assert (len(depths), edges, max(depths)) == (int(row["nodes"]), int(row["edges"]), int(row["depth"])), row


def test_every_arrow_of_the_real_diagrams_is_read(shared):
    paths = [path for folder in ("plantuml", "mermaid") for path in (shared / "machines" / folder).rglob("*.*")]
    assert len(paths) == 46
    for path in paths:
        arrows = re.findall(r"^\s*\w[\w:]*\s*-\w*-?>\s*\w", path.read_text(encoding="utf-8"), re.MULTILINE)
        graph = gk.read(path)
        named = [e for e in graph.edges if not e.kind and graph.by_id[e.source].label and graph.by_id[e.target].label]
        assert len(named) == len(arrows), path


def test_every_state_and_transition_of_the_real_godot_files_is_read(shared):
    for path in (shared / "machines" / "godot").rglob("*.t*"):
        text, graph = path.read_text(encoding="utf-8"), gk.read(path)
        assert set(re.findall(r'^"?states/(.*)/node"? = ', text, re.MULTILINE)) <= {node.label for node in graph.nodes}
        sources = re.findall(r'"([^"]*)", "[^"]*", SubResource', "".join(re.findall("^transitions = .*", text, re.M)))
        assert len(graph.edges) == sum(source != "Start" for source in sources), path


@each_sample
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks_and_windows_line_ends(name, encoding):
    data = SAMPLES[name].replace("\n", "\r\n").encode(encoding)
    assert content(gk.read(name.upper(), data=data)) == content(parse(SAMPLES[name], name))


@each_sample
def test_the_format_is_told_without_an_extension(name):
    assert content(parse("\n" + SAMPLES[name])) == content(parse(SAMPLES[name], name))


@each_sample
def test_indentation_and_key_order(name):
    text = SAMPLES[name]
    if name.endswith(".json"):
        other = json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1])))
    else:
        other = re.sub("(?m)^ +(?=[^ -])", lambda blank: blank[0] if name.endswith(".yaml") else "\t", text)
        other = other.replace("\n", "  \n\n")
    assert content(parse(other, name)) == content(parse(text, name))


@each_sample
@pytest.mark.parametrize("word", ["待機", "ожидание", "निष्क्रिय"])
def test_names_in_other_scripts(name, word):
    graph, original = parse(SAMPLES[name].replace("idle", word), name), parse(SAMPLES[name], name)
    assert word in [node.label for node in graph.nodes]
    assert content(parse(json.dumps(graph.to_dict(), ensure_ascii=False).replace(word, "idle"))) == content(original)


def test_other_files_in_a_folder_are_passed_over(tmp_path):
    others = {
        "classes.puml": "@startuml\nclass A {\n}\nA <|-- B\n@enduml",
        "flow.mmd": "flowchart TD\nA --> B",
        "level.tscn": '[gd_scene format=3]\n[node name="Level"]',
        "usa.json": '{"states": {"Ohio": {"capital": "Columbus"}}}',
    }
    for name, text in (SAMPLES | others).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "letter.dot").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1")
    errors = []
    assert len(gk.read_all(tmp_path, on_error=errors.append)) == len(SAMPLES) and not errors


def test_reading_loads_no_heavy_library(tmp_path):
    for name, text in SAMPLES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    script = "import sys, graphkin.formats as f; f.read_all('.'); f.read_sketch('a -> b'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"pygraphviz", "numpy", "numba", "networkx"} & set(loaded.stdout.split())


def mutations(name, count, seed=0):
    """Damaged copies of a sample: pieces of its text moved about or, in JSON, values put in one another's place."""
    rng, text = random.Random(seed), SAMPLES[name]
    pieces = re.findall(r"\w+|\s+|.", text)
    odd = [None, True, 0, 1.5, "", "#", ".", [], {}, [None], [[]], [{}], {"type": []}, {"target": 1}]
    for _ in range(count):
        if name.endswith(".json"):
            document = json.loads(text)
            for _ in range(rng.randint(1, 2)):
                places = list(_places(document))
                (holder, key), (other, other_key) = rng.choices(places, k=2)
                if isinstance(holder, dict) and rng.random() < 0.3:
                    key = rng.choice([name for _, name in places if isinstance(name, str)])
                holder[key] = json.loads(json.dumps(rng.choice([other[other_key], rng.choice(odd)])))
            yield json.dumps(document)
        else:
            damaged = list(pieces)
            for _ in range(rng.randint(1, 3)):
                at, start = rng.randrange(len(damaged)), rng.randrange(len(pieces))
                damaged[at : at + rng.randrange(3)] = pieces[start : start + rng.choice([0, 1, 1, 2, 9])]
            yield "".join(damaged)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@each_sample
def test_a_damaged_file_gives_a_graph_or_one_line(name):
    for text in mutations(name, 40 if name.endswith(".yaml") else 250):
        try:
            graph = parse(text, name)
        except gk.GraphkinError as error:
            assert str(error).startswith(name) and "\n" not in str(error), text
        else:
            assert content(parse(json.dumps(graph.to_dict(), allow_nan=False))) == content(graph), text


LONG = "x" * 100_000
WIDE = {
    "xstate.json": json.dumps({"initial": LONG, "states": {LONG: {"states": {str(n): {} for n in range(500)}}}}),
    "a.mmd": f"stateDiagram\nstate {LONG} {{\n" + "".join(f"a{n} --> [*] : go\n--\n" for n in range(500)) + "}",
}


@pytest.mark.parametrize("name", WIDE)
def test_a_long_name_is_not_copied_into_every_id(name):
    assert sum(len(node.id) for node in parse(WIDE[name], name).nodes) < 3 * len(LONG)


def nested(template, leaf, depth=250):
    before, after = template.split("@")
    return "".join(before.replace("%", str(level)) for level in range(depth)) + leaf + after * depth


DEEP = {
    "a.dot": "digraph {" + nested("subgraph cluster% {@}", "a", 5000) + "}",
    "a.puml": "@startuml\n" + nested("state s% {\n@}\n", "") + "@enduml",
    "dotted.puml": "@startuml\nstate " + nested("s%.@", "a", 5000) + "\n@enduml",
    "chained.puml": "@startuml\n" + "".join(f"state s{n}.s{n + 1}\n" for n in range(5000)) + "@enduml",
    "a.mmd": "stateDiagram\n" + nested("state s% {\n@}\n", ""),
    "chained.mmd": "stateDiagram\n" + "".join(f"state s{n} {{ s{n + 1} }}\n" for n in range(5000)),
    "a.tres": '[gd_resource type="AnimationNodeStateMachine"]\n[resource]\nx = ' + nested("[@]", "1", 5000),
    "xstate.json": nested('{"initial": "s", "states": {"s": @}}', "{}"),
    "asl.json": nested('{"StartAt": "s%", "States": {"s%": {"Type": "Map", "Iterator": @}}}', "{}"),
}


@pytest.mark.parametrize("name", DEEP)
def test_deep_nesting_is_refused(name):
    with pytest.raises(gk.GraphkinError, match="deeper than the limit"):
        parse(DEEP[name], name)
