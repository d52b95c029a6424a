import pytest

import graphkin as gk
from graphkin.formats.uml_labels import parse_trigger
from tests.formats.snippets import arrows, content, labels, parse


def plantuml(body):
    return parse(f"@startuml\n{body}\n@enduml", "a.puml")


def mermaid(body):
    return parse(f"stateDiagram-v2\n{body}", "a.mmd")


both = pytest.mark.parametrize("read", [plantuml, mermaid])


@pytest.mark.parametrize(
    ("text", "events", "attributes"),
    [
        ("New data", ["New data"], {}),
        ("go[a[0] / 2 > 1]/x = y / 2;", ["go"], {"guard": "a[0] / 2 > 1", "action": "x = y / 2"}),
        ("open(a/b) / { f(); g(); }", ["open(a/b)"], {"action": "f(); g()"}),
        ("after(2s) [ready]", [], {"after": 2000, "guard": "ready"}),
        ("after lunch", ["after lunch"], {}),
        ("see [1] below", ["see [1] below"], {}),
        ("unclosed [guard", ["unclosed [guard"], {}),
    ],
)
def test_the_label_of_an_arrow(text, events, attributes):
    assert parse_trigger(text) == (events, attributes)


@both
def test_the_text_of_a_state(read):
    graph = read('state "Big\\none" as a\na : Entry: f()\\n<b>do</b> / g\na : Internal: tick [x] / h\na : read/write')
    assert labels(graph) == ["Big one"]
    assert graph.nodes[0].attributes == {"entry": "f()", "invoke": "g", "description": "read/write"}
    assert graph.edges == (gk.Edge("a", "a", "tick", "internal", {"guard": "x", "action": "h"}),)


@both
def test_no_break_spaces(read):
    assert content(read("[*] --> a\n a --> b : go on".replace(" ", "\xa0"))) == content(read("[*]-->a\na-->b: go on"))


@both
def test_ends(read):
    graph = read("a --> b\na --> [*] : quit\nb --> [*]")
    assert [(node.label, node.kind) for node in graph.nodes] == [("a", ""), ("b", "final"), ("", "final")]
    assert len(graph.edges) == 2


@both
def test_regions_without_names(read):
    graph = read("state p {\n[*] --> a\na --> b\n--\n[*] --> c\nc --> d\n}")
    assert graph.by_id["p"].kind == "parallel"
    regions = [[(node.id, node.initial) for node in graph.children[region.id]] for region in graph.children["p"]]
    assert regions == [[("a", True), ("b", False)], [("c", True), ("d", False)]]


@both
def test_order_counts_at_a_choice_but_not_at_a_fork(read):
    for kind, priorities in (("choice", [1, 2]), ("fork", [None, None])):
        graph = read(f"state c <<{kind}>>\nc --> a : [x]\nc --> b")
        assert graph.by_id["c"].kind == kind
        assert [edge.attributes.get("priority") for edge in graph.edges] == priorities


@both
def test_history_and_a_start_that_lies_deeper(read):
    graph = read("state a {\nstate b\n}\n[*] --> b\nc --> a[H*]")
    assert [node.id for node in graph.nodes if node.initial] == ["a", "b"]
    history = graph.by_id[graph.edges[0].target]
    assert (history.kind, history.parent, history.attributes) == ("history", "a", {"depth": "deep"})


@both
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("[*] --> a\na ==> b", "line 3: 'a ==> b' is not a statement"),
        ("[*] --> a\nwhat is this", "line 3: 'what is this' is not a statement"),
        ("a --> b\na ??? b", "line 3: 'a \\?\\?\\? b' is not a statement"),
        ("[*] --> a\n}", "line 3: '}' is not a statement"),
        ("[*] --> a\nstate b {\nc --> d", "line 3: this state's block is never closed"),
        ("[*] --> a\nnote left of a\ntext", "line 3"),
    ],
)
def test_errors_name_the_line(read, body, message):
    with pytest.raises(gk.GraphkinError, match=message):
        read(body)


@both
@pytest.mark.parametrize("name", ["title", "note", "state", "scale", "class", "hide", "set", "header", "style", "x"])
def test_a_state_may_be_called_like_a_keyword(read, name):
    graph = read(f"[*] --> a\n{name} --> a : go\na --> {name}")
    assert arrows(graph) == [("a", name, "", ""), (name, "a", "go", "")]


def test_plantuml_drawing_does_not_reach_the_graph():
    graph = plantuml(
        """!theme plain
        !define HOT #ff0000
        !$next = "b"
        title: Doors
        title --> a
        legend top left
          a --> z
        endlegend
        <style>
          stateDiagram { LineColor red }
        </style>
        skinparam state {
          ' a comment
          Font {
          }
        }
        hide empty description
        left to right direction
        /' a --> y
        '/ state a <<hot>> HOT ##[dashed]blue
        state b $tag [[https://example.org/b]] #back:red;line:blue {
        }
        a -[#red,dashed]up-> \\
        $next : go /' why '/
        a -[hidden]-> b
        note "free" as N
        N .. a
        note left of a #red: a --> x
        note on link
          a --> w
        end note"""
    )
    assert content(graph) == content(plantuml("title --> a\na --> b : go"))


def test_plantuml_declarations_place_states_before_arrows_do():
    graph = plantuml("[*] --> y\nstate A {\nstate y\ny --> x\n}\nstate B.x\nB.x --> A.x")
    assert [(node.label, node.parent) for node in graph.nodes] == [
        *[("A", None), ("y", "A"), ("x", "A")],
        *[("B", None), ("x", "B")],
    ]


def test_plantuml_never_reads_an_include(tmp_path):
    (tmp_path / "more.iuml").write_text("state hidden")
    (tmp_path / "a.puml").write_text("@startuml\n!include more.iuml\n[*] --> a\n@enduml")
    with pytest.warns(UserWarning, match="line 2: 'more.iuml' is not read"):
        graph = gk.read(tmp_path / "a.puml")
    assert labels(graph) == ["a"] and graph.attributes == {"include": "more.iuml"}


def test_plantuml_macros_are_refused_and_constants_are_limited():
    with pytest.raises(gk.GraphkinError, match=r"line 3: .* needs the preprocessor"):
        plantuml("[*] --> a\n!if 1\na --> b\n!endif")
    doubling = "".join(f"!define c{n + 1} c{n} c{n}\n" for n in range(60))
    with pytest.raises(gk.GraphkinError, match="constants add more than the limit"):
        plantuml(f"[*] --> a\n!define c0 {'x' * 1000}\n{doubling}")


def test_plantuml_files_hold_several_diagrams_of_any_kind(tmp_path):
    text = "@startuml one\n[*] -> a\n@enduml\nprose\n@startuml\nclass A\n@enduml\n@startuml two\nstate b\n@enduml"
    (tmp_path / "a.puml").write_text(text)
    assert [graph.name for graph in gk.read_all(tmp_path)] == ["one", "two"]
    with pytest.raises(gk.GraphkinError, match="line 1: this @startuml has no @enduml"):
        parse("@startuml\n[*] -> a\n")


def test_mermaid_drawing_does_not_reach_the_graph():
    graph = parse(
        """---
title: Doors
---
        %%{init: {
          "theme": "dark"}}%%
        stateDiagram
        direction LR
        accDescr { a --> z }
        classDef hot fill:#f00;
        a:::hot-->b : go %% why
        class a, b hot
        click a "https://example.org" "tip"
        note right of a
          a --> y
        end note
        note left of b : b --> x
        b-->a;"""
    )
    assert content(graph) == content(mermaid("a --> b : go\nb --> a"))


def test_mermaid_shows_the_first_description_and_uses_the_last_block():
    graph = mermaid("a : One #quot;1#quot;\na : Two\nstate p { a }\nstate q\n{\na --> q\n}\na --> p")
    assert graph.by_id["a"] == gk.Node("a", 'One "1"', attributes={"description": "Two"}, parent="q")


def test_mermaid_in_markdown():
    text = "# Door\n```mermaid\nflowchart\n```\n\n```mermaid\nstateDiagram-v2\n  a --> b\n```\nMore prose."
    assert arrows(parse(text, "README.md")) == [("a", "b", "", "")]


def test_a_plantuml_block_may_open_on_the_next_line():
    graph = gk.read("a.puml", data=b"@startuml\nstate Run\n{\n[*] -> Slow\n}\n@enduml")
    assert graph.by_id["Slow"].parent == "Run"
