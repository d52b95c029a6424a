"""A diff says what a person would."""

import json
from dataclasses import replace

import pytest

import graphkin as gk
from graphkin import Edge, Graph, Node
from tests.diffing.edits import equal
from tests.formats.snippets import trees


def tree(*children):
    """An ordered tree from nested tuples (label, child, ...) and plain labels, under one root."""
    nodes = []

    def add(item, parent):
        label, *inside = (item,) if isinstance(item, str) else item
        nodes.append(node := Node(f"t{len(nodes)}", label, parent=parent, ordered=bool(inside)))
        for child in inside:
            add(child, node.id)

    add(("root", *children), None)
    return Graph(tuple(nodes))


def machine(states, *transitions, **more):
    """From "a b c" (or a list of native nodes) and transitions "source target event"."""
    nodes = [{"id": name} for name in states.split()] if isinstance(states, str) else states
    edges = [dict(zip(("source", "target", "label"), text.split(), strict=False)) for text in transitions]
    return Graph.from_dict({"nodes": nodes, "edges": edges, **more})


def scxml(body):
    return gk.read("chart.scxml", data=f'<scxml xmlns="http://www.w3.org/2005/07/scxml">{body}</scxml>'.encode())


def said(a, b, **options):
    found = gk.diff(a, b, **options)
    assert found.proven
    assert equal(found.apply(a), b)
    return str(found).splitlines()


@pytest.mark.parametrize("wrapped", ["dock", ("dock", "align", "plug")])
def test_wrapping_is_one_addition_and_one_move(wrapped):
    before, after = tree("wake", wrapped, "rest"), tree("wake", ("retry", wrapped), "rest")
    assert said(before, after) == ["added node root/retry", "moved node root/retry/dock: from root"]
    assert said(after, before) == ["removed node root/retry", "moved node root/dock: from root/retry"]


def test_a_wrapped_state_becomes_initial_without_a_further_change():
    before = scxml('<state id="idle"/><state id="dock"/>')
    after = scxml('<state id="idle"/><state id="home"><state id="dock"/></state>')
    assert said(before, after) == ["added node home", "moved node home/dock: from the top level, now initial"]


@pytest.mark.parametrize(
    ("before", "after"), [("abc", "xabc"), ("abc", "axbc"), ("ab", "acba"), ("xw", "wxzw"), ("aaba", "abaaba")]
)
def test_inserting_children_reorders_nothing(before, after):
    verbs = [line.split()[0] for line in said(tree(*before), tree(*after))]
    assert verbs == ["added"] * (len(after) - len(before))


def test_only_the_child_that_changed_place_is_reordered():
    assert said(tree(*"abcde"), tree(*"bcdea")) == ["reordered node root/a: place 1 -> 5"]


def test_renaming_a_state_leaves_its_transitions_alone():
    before = machine("idle run stop", "idle run go", "run stop halt", "run run tick")
    after = machine("idle drive stop", "idle drive go", "drive stop halt", "drive drive tick")
    assert said(before, after) == ['renamed node drive: "run" -> "drive"']


def test_a_new_subtree_is_shown_once_with_its_size():
    inside = [{"id": "plug"}, {"id": "wait"}]
    after = machine([{"id": "idle"}, {"id": "charge", "nodes": inside}], "plug wait", "idle plug low")
    assert said(machine("idle"), after) == [
        "added node charge: 3 nodes, 1 edge",
        "added edge idle -> charge/plug [low]",
    ]
    assert gk.diff(after, machine("idle")).to_dict()["changes"][0]["size"] == 3


def under(*children, edges=(), **more):
    return machine([{"id": "top", "nodes": [{"id": "keep"}, *children], **more}], *edges)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (under({"id": "alpha"}, edges=["keep alpha"]), under({"id": "zulu"}, edges=["keep zulu"])),
        (under({"id": "alpha"}, ordered=True), under({"id": "zulu"}, ordered=True)),
        (under({"id": "alpha", "nodes": [{"id": "in"}]}), under({"id": "zulu", "nodes": [{"id": "in"}]})),
        (under({"id": "alpha", "attributes": {"n": 7}}), under({"id": "zulu", "attributes": {"n": 7}})),
        (under({"id": "charge"}), under({"id": "charged"})),
        (under({"id": "go"}), under({"id": "goToTheKitchen"})),
    ],
    ids=["edge", "sibling", "child", "attributes", "spelling", "words"],
)
def test_nodes_with_something_in_common_are_a_rename(before, after):
    assert [line.split()[0] for line in said(before, after)] == ["renamed"]


def test_a_parent_in_common_is_not_enough():
    assert said(under({"id": "alpha"}), under({"id": "zulu"})) == ["removed node top/alpha", "added node top/zulu"]


def test_a_subtree_that_went_is_not_taken_for_one_that_came_elsewhere():
    before = tree(("left", ("sequence", "keep"), ("sequence", "grip", "lift")), ("right", "stay"))
    after = tree(("left", ("sequence", "keep")), ("right", "stay", ("sequence", "beep", "flash")))
    assert said(before, after) == [
        "removed node root/left/sequence[2]: 3 nodes",
        "added node root/right/sequence: 3 nodes",
    ]


def test_a_node_named_by_its_kind_is_renamed_once():
    before, after = (
        gk.read(
            "t.xml", data=f"<root><BehaviorTree><Sequence><Look/><{tag}/></Sequence></BehaviorTree></root>".encode()
        )
        for tag in ("Spin", "Wait")
    )
    assert said(before, after) == ['renamed node Sequence/Wait: "Spin" -> "Wait"']


def test_each_attribute_is_listed_with_both_values():
    before = machine([{"id": "a", "attributes": {"gone": None, "speed": 1, "same": 2}}], attributes={"team": "red"})
    after = machine([{"id": "a", "attributes": {"new": [1], "speed": True, "same": 2.0}}], attributes={"team": "blue"})
    assert said(before, after) == [
        'modified graph: team: "red" -> "blue"',
        "modified node a: gone: null -> (none)",
        "modified node a: new: (none) -> [1]",
        "modified node a: speed: 1 -> true",
    ]
    assert json.loads(json.dumps(gk.diff(before, after).to_dict()))["changes"][3] == {
        "change": "modified",
        "what": "node",
        "path": "a",
        "a": "a",
        "b": "a",
        "attribute": "speed",
        "old": 1,
        "new": True,
        "text": "modified node a: speed: 1 -> true",
    }


def test_an_attribute_may_be_called_like_a_part_of_the_model():
    before, after = (machine([{"id": "a", "attributes": {"kind": x, "initial": x}}]) for x in "xy")
    assert len(said(before, after)) == 2


def test_another_initial_state_is_one_change():
    assert said(machine("a b", initial="a"), machine("a b", initial="b")) == ['modified graph: initial: "a" -> "b"']


def test_a_transition_that_leads_elsewhere_is_one_change():
    before, after = machine("a b c", "a b go"), machine("a b c", "a c go")
    assert said(before, after) == ['modified edge a -> c [go]: target: "b" -> "c"']


def rivals(*guards):
    arrows = "".join(f'<transition event="e" cond="{guard}" target="b"/>' for guard in guards)
    return scxml(f'<state id="a">{arrows}</state><state id="b"/>')


def test_inserting_a_rival_transition_reorders_nothing():
    assert said(rivals("x", "y"), rivals("w", "x", "y")) == [
        'added edge a -> b [e]: guard="w", priority=1; renumbers 2 rivals'
    ]
    assert len(said(rivals("x", "y"), rivals("y"))) == 1


@pytest.mark.parametrize("after", [("y", "x"), ("y", "x", "w")])
def test_swapping_rival_transitions_shows(after):
    assert sum("priority: " in line for line in said(rivals("x", "y"), rivals(*after))) == 2


PLAIN = Graph((Node("p", "p"), Node("a", "a", parent="p"), Node("b", "b", parent="p")), (Edge("a", "b"),))


@pytest.mark.parametrize("options", [{}, {"measure": "EDF"}, {"hierarchy": "attribute"}, {"budget": 0}])
@pytest.mark.parametrize(
    ("other", "attribute"),
    [
        (replace(PLAIN, directed=False), "directed"),
        (replace(PLAIN, ranges={"speed": (0.0, 1.0)}), "ranges"),
        (replace(PLAIN, edges=(Edge("a", "b", weight=0.0),)), "weight"),
        (replace(PLAIN, nodes=(Node("p", "p", ordered=True), *PLAIN.nodes[1:])), "ordered"),
        (replace(PLAIN, nodes=(*PLAIN.nodes[:2], Node("b", "b", parent="p", weight=0.0))), "weight"),
    ],
)
def test_what_no_measure_sees_still_shows(other, attribute, options):
    for a, b in (PLAIN, other), (other, PLAIN):
        found = gk.diff(a, b, **options)
        assert [change.attribute for change in found.changes] == [attribute]
        assert equal(found.apply(a), b)


def test_pins_fix_pairs():
    before, after = machine("alpha keep"), machine("zulu keep")
    assert said(before, after, pins={"alpha": "zulu"}) == ['renamed node zulu: "alpha" -> "zulu"']
    assert len(said(before, before, pins=[("alpha", "keep"), ("keep", "alpha")])) == 2


@pytest.mark.parametrize(("pins", "message"), [({"x": "a"}, "cannot pin 'x'"), ({"a": "a", "b": "a"}, "two nodes")])
def test_bad_pins_are_refused(pins, message):
    with pytest.raises(gk.GraphkinError, match=message):
        gk.diff(machine("a b"), machine("a b"), pins=pins)


@pytest.mark.parametrize("gone", "xyz")
def test_among_equal_mappings_ids_are_kept(gone):
    twins = [{"id": name, "label": "twin"} for name in "xyz"]
    found = gk.diff(machine(twins), machine([twin for twin in twins[::-1] if twin["id"] != gone]))
    assert [(change.change, change.a) for change in found.changes] == [("removed", gone)]
    assert gk.diff(machine(twins), machine(twins[::-1])).pairs == [(name, name) for name in "xyz"]


def test_references_are_not_expanded(tmp_path):
    uses = '<SubTree ID="Grip"/>' * 5
    for force in 1, 2:
        (tmp_path / f"{force}.xml").write_text(
            f'<root main_tree_to_execute="Main"><BehaviorTree ID="Main"><Sequence>{uses}</Sequence></BehaviorTree>'
            f'<BehaviorTree ID="Grip"><Close force="{force}"/></BehaviorTree></root>'
        )
    assert [change.attribute for change in gk.diff(tmp_path / "1.xml", tmp_path / "2.xml").changes] == ["force"]


def test_applying_uses_the_changes_and_not_the_second_graph():
    before, after = machine("idle run", "idle run"), machine("idle drive spare", "idle drive")
    found = gk.diff(before, after)
    partly = replace(found, changes=[change for change in found.changes if change.change == "renamed"], b=Graph())
    assert equal(partly.apply(before), machine("idle drive", "idle drive"))
    with pytest.raises(gk.GraphkinError, match="only to the graph"):
        found.apply(after)


def test_wrapping_the_root_of_a_subtree_is_one_added_node_and_one_move():
    text = trees(Main='<SubTree ID="Dock"/>', Dock="{}")
    a, b = (
        gk.read("t.xml", data=text.format(body).encode(), expand=False) for body in ("<Go/>", "<Retry><Go/></Retry>")
    )
    assert said(a, b) == ['added node Retry: tree="Dock"', "moved node Retry/Go: from the top level, no longer a root"]
    assert said(b, a) == ['removed node Retry: tree="Dock"', "moved node Go: from Retry, now the root of Dock"]


@pytest.mark.parametrize("new", ["beep", ("charge", "dock")])
def test_a_subtree_that_keeps_only_its_place_was_replaced(new):
    found = gk.diff(tree("first", ("fight", "aim", "shoot"), "last"), tree("first", new, "last"))
    assert [(change.change, change.size) for change in found.changes] == [
        ("removed", 3),
        ("added", 1 if new == "beep" else 2),
    ]
