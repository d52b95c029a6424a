import pytest

import graphkin as gk
from tests.formats.snippets import content, labels, parse, trees, write


def tree(body):
    return parse(trees(Main=body))


def test_a_tree_is_ordered_nesting_with_types_as_kinds_and_ports_as_attributes():
    graph = tree('<Sequence name="go"><Wait s="5" _skipIf="done"/><Parallel><Wait/></Parallel></Sequence>')
    assert [(node.label, node.kind, node.parent, node.ordered) for node in graph.nodes] == [
        ("go", "Sequence", None, True),
        ("Wait", "Wait", "go", False),
        ("Parallel", "parallel", "go", True),
        ("Wait", "Wait", "Parallel", False),
    ]
    assert graph.nodes[1].attributes == {"s": "5", "_skipIf": "done"} and not graph.edges


def test_both_spellings_and_versions_are_one_tree():
    long = '<Control ID="Sequence" _collapsed="true"><Action ID="Go" name="Go"/><Condition ID="Ok"/></Control>'
    assert content(parse(trees(root="", Other=long))) == content(tree("<Sequence><Go/><Ok/></Sequence>"))


def test_type_and_order_matter():
    bodies = ('<Sequence name="x"><A/><B/></Sequence>', '<Fallback name="x"><A/><B/></Fallback>')
    first, second, third = (content(tree(body)) for body in (*bodies, '<Sequence name="x"><B/><A/></Sequence>'))
    assert first != second and first != third


def test_subtrees_come_from_the_file_then_includes_then_the_folder(tmp_path):
    body = "".join(f'<SubTree ID="{name}"/>' for name in ("Own", "Included", "Near", "Twice", "Missing", "Main"))
    include = '<include path="lib/a.xml"/>'
    write(
        tmp_path,
        {
            "main.xml": trees(include, root='main_tree_to_execute="Main"', Main=f"<S>{body}</S>", Own="<FromFile/>"),
            "lib/a.xml": trees('<include path="b.xml"/><include path="../main.xml"/>', Own="<No/>"),
            "lib/b.xml": trees(Included="<FromInclude/>"),
            "near.XML": trees(Near="<FromFolder/>", Included="<No/>", Twice="<No/>"),
            "twice.xml": trees(Twice="<No/>"),
            "broken.xml": "<root><BehaviorTree",
        },
    )
    assert " ".join(labels(gk.read(tmp_path / "main.xml"))) == (
        "S Own FromFile Included FromInclude Near FromFolder Twice Missing Main"
    )
    leaves = gk.read(tmp_path / "main.xml", expand=False)
    assert " ".join(labels(leaves)) == "S Own Included Near Twice Missing Main FromFile"
    assert leaves.nodes[-1].attributes == {"tree": "Own"}


def test_no_tree_of_a_file_is_lost():
    graph = parse(trees(A='<SubTree ID="B"/>', B='<SubTree ID="A"/>', C="<X/>", D="<Y/>"))
    assert [node.label for node in graph.children[None]] == ["X", "Y", "B"]
    assert labels(graph) == ["X", "Y", "B", "A"]


def test_a_file_may_only_name_its_main_tree(tmp_path):
    main = trees('<include path="a.xml"/>', root='main_tree_to_execute="A"')
    write(tmp_path, {"main.xml": main, "a.xml": trees(A="<X/>", B="<Y/>")})
    assert labels(gk.read(tmp_path / "main.xml")) == ["X"]
    assert gk.read(tmp_path / "main.xml", expand=False).attributes == {"main": "A", "include": ["a.xml"]}


def test_version_3_takes_a_tree_id_as_a_tag():
    assert labels(parse(trees(root="", Main="<S><Door/></S>", Door="<Open/>"))) == ["S", "Door", "Open"]


def test_a_named_subtree_still_says_which_tree_and_port_defaults_are_kept():
    model = '<TreeNodesModel><SubTree ID="T"><input_port name="speed" default="2"/></SubTree></TreeNodesModel>'
    graph = parse(trees(model, Main='<SubTree ID="T" name="first"/>'))
    assert graph.nodes[0].attributes == {"uses": "T"} and graph.attributes == {"T.speed": "2"}


def test_what_only_the_engine_s_lenient_parser_accepts():
    body = '<!-- ---- a="<" ---- --><Script code="ok := a < 3 && b &amp;&amp; c"/>'
    graph = parse('\n<?xml version="1.0"?>' + trees(Main=body))
    assert graph.nodes[0].attributes == {"code": "ok := a < 3 && b && c"}


def test_faults_have_a_line():
    with pytest.raises(gk.GraphkinError, match="line 2: <Action> has no ID"):
        tree("\n<Action/>")
    with pytest.raises(gk.GraphkinError, match="line 3: malformed XML"):
        tree("<!-- --\n -->\n<Sequence>")


def test_a_port_of_a_tree_and_its_default_in_the_model_both_show():
    model = '<TreeNodesModel><SubTree ID="T"><input_port name="speed" default="3"/></SubTree></TreeNodesModel>'
    text = trees(model, T='<Script code="a:=1;\n    b:=2"/>').replace(
        'Tree ID="T"><Script', 'Tree ID="T" speed="1"><Script'
    )
    graph = parse(text)
    assert graph.attributes == {"T.speed": "1", "T.speed.default": "3"}
    assert graph.nodes[0].attributes == {"code": "a:=1; b:=2"}
