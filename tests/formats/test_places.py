"""A fault in JSON or YAML is named with its line."""

import pytest

import graphkin as gk
from tests.formats.snippets import labels, parse


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.json", '{"initial": "a", "states": {"a": {},\n"b": {"a": "}"},\n"a": {}}}', "line 3: duplicate key 'a'"),
        ("m.json", '{"nodes": [], "name": "\\u003a",\n"\\u006eodes": []}', "line 2: duplicate key 'nodes'"),
        ("m.json", '{"nodes":\n[NaN]}', "line 2: malformed JSON: unexpected 'NaN"),
        (
            "m.json",
            '{"initial": "a", "states": {\n\t"a": {},\n\t"a.b": {\n\t"type": "x"}}}',
            "line 4: at .*unknown type",
        ),
        ("m.yaml", "nodes:\n- id: a\n- id: b\n  weight: 2\n", r"line 4: at \$.nodes\[1\].weight"),
        ("m.yaml", "nodes: []\n---\nnodes:\n- id: a\n- id: a\n", r"line 5: at \$\[1\].nodes\[1\]: duplicate id"),
        ("m.yaml", "- nodes: []\n- edges:\n  - {source: a, target: b}\n", "line 3: at .*unknown source"),
    ],
)
def test_the_line_is_named(name, text, message):
    with pytest.raises(gk.GraphkinError, match=f"^{name}: {message}"):
        parse(text, name)


def test_remarks_may_repeat():
    assert labels(parse('{"StartAt": "a", "Comment": "1", "Comment": "2", "States": {"a": {"Type": "Pass"}}}')) == ["a"]


@pytest.mark.parametrize("read", [gk.read, gk.read_all, gk.Concepts.read])
@pytest.mark.parametrize("source", [None, 3, "nodes:\n- id: a\n"])
def test_what_is_no_path_gets_one_line(read, source):
    with pytest.raises(gk.GraphkinError, match=r"^[^\n]*a path[^\n]*$"):
        read(source)
