import pytest

import graphkin as gk
from tests.formats.snippets import content, labels, parse
from tests.text_formats.samples import GODOT

HEADER = "[gd_scene format=3]\n"


def resource(kind, id, body=""):
    return f'[sub_resource type="AnimationNode{kind}" id="{id}"]\n{body}\n'


def test_godot_4():
    graph = parse(GODOT)
    assert graph.nodes == (
        gk.Node("idle", "idle", attributes={"animation": "stand"}, initial=True),
        gk.Node("big fight", "big fight"),
        gk.Node("big fight/slash", "slash", attributes={"animation": "swing"}, parent="big fight", initial=True),
        gk.Node("End", "End", "final"),
    )
    assert [(edge.target, edge.label, edge.attributes) for edge in graph.edges] == [
        ("big fight", "attack", {"xfade_time": 0.2, "advance_mode": "auto", "priority": 2}),
        ("End", "", {"switch_mode": "at end", "advance_mode": "auto", "guard": 'state == "dead"', "priority": 1}),
    ]


def test_godot_3_agrees_with_godot_4():
    old = """[gd_resource type="AnimationNodeStateMachine" load_steps=3 format=2]
        [sub_resource type="AnimationNodeAnimation" id=1]
        animation = "run"
        [sub_resource type="AnimationNodeStateMachineTransition" id=2]
        advance_condition = "again"
        [resource]
        states/a/node = SubResource( 1 )
        transitions = [ "a", "a", SubResource( 2 ) ]
        start_node = "a"
        """
    new = HEADER + resource("Animation", "x", 'animation = &"run"') + resource("StateMachineTransition", "s")
    new += resource("StateMachineTransition", "t", 'advance_mode = 2\nadvance_condition = &"again"')
    transitions = 'transitions = ["Start", "a", SubResource("s"), "a", "a", SubResource("t")]'
    new += resource("StateMachine", "m", f'states/a/node = SubResource("x")\n{transitions}')
    assert content(parse(old)) == content(parse(new))


def test_machines_in_blend_trees():
    text = HEADER + resource("StateMachine", "inner") + resource("TimeScale", "scale")
    text += resource("BlendTree", "mix", 'nodes/legs/node = SubResource("inner")\nnodes/t/node = SubResource("scale")')
    text += resource("StateMachine", "one", 'states/move/node = SubResource("mix")') + resource("StateMachine", "two")
    text += resource("BlendTree", "top", 'nodes/body/node = SubResource("one")\nnodes/face/node = SubResource("two")')
    graph = parse(text)
    assert [node.id for node in graph.nodes] == ["body", "body/move", "body/move/legs", "face"]
    assert graph.by_id["body/move"].attributes == {"type": "BlendTree", "t/type": "TimeScale"}


def test_a_machine_in_another_file_is_only_named():
    text = HEADER + '[ext_resource type="AnimationNodeStateMachine" path="res://m.tres" id="1"]\n'
    graph = parse(text + '[node name="Tree"]\ntree_root = ExtResource("1")')
    assert labels(graph) == ["Tree"] and graph.nodes[0].attributes == {"uses": "res://m.tres"}


def twice(level):
    return f'states/a/node = SubResource("{level}")\nstates/b/node = SubResource("{level}")'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (resource("StateMachine", 0, "states/a/node = SubResource(7)"), "line 2: 7 is not a resource"),
        (resource("StateMachine", 0, 'transitions = ["a"]'), "line 2: `transitions` is not a list of"),
        (resource("StateMachine", 0, "\nwhat is this"), "line 4: expected a line such as"),
        (resource("StateMachine", 0, twice(0)), "contains itself"),
        ("".join(resource("StateMachine", n, twice(n - 1) if n else "") for n in range(60)), "limit"),
        (resource("Animation", 1) + resource("StateMachine", 0, f"states/{'x' * 2000}/node = SubResource(1)"), "limit"),
    ],
    ids=["dangling", "transitions", "syntax", "cycle", "doubling", "long path"],
)
def test_errors(body, message):
    with pytest.raises(gk.GraphkinError, match=message):
        parse(HEADER + body)
