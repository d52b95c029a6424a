"""One small, rich file of each format, for the tests that hold for all of them."""

import json
from pathlib import Path

PLAYER = {path.name: path.read_text(encoding="utf-8") for path in sorted((Path(__file__).parent / "player").iterdir())}

DOT = r"""// a door
strict digraph door {
  node [shape=circle]
  __start0 [shape=none label=""]; __start0 -> idle
  subgraph cluster_open { label="Open" + " wide"; ajar; wide [shape=record label="{<p> wide|42}"] }
  idle -> {ajar wide:p:n} [label="push\nhard" cost=2.5]
  ajar -> idle [label=<<b>pull</b>>, ltail=cluster_open] /* back */
}
"""

GODOT = """[gd_scene load_steps=9 format=3 uid="uid://abc"]

[ext_resource type="Script" path="res://hero.gd" id="1_x"]

[sub_resource type="Animation" id="clip"]
tracks/0/keys = {
"times": PackedFloat32Array(0, 0.5),
"values": [Vector2(0, -1e-05), null, "a ] b"]
}

[sub_resource type="AnimationNodeAnimation" id="a1"]
animation = &"stand"

[sub_resource type="AnimationNodeAnimation" id="a2"]
animation = &"swing"

[sub_resource type="AnimationNodeStateMachineTransition" id="t0"]
advance_mode = 2

[sub_resource type="AnimationNodeStateMachineTransition" id="t1"]
xfade_time = 0.2
advance_mode = 2
advance_condition = &"attack"

[sub_resource type="AnimationNodeStateMachineTransition" id="t2"]
switch_mode = 2
advance_mode = 2
advance_expression = "state == \\"dead\\""

[sub_resource type="AnimationNodeStateMachine" id="inner"]
states/slash/node = SubResource("a2")
states/slash/position = Vector2(1, 2)
transitions = ["Start", "slash", SubResource("t0")]

[sub_resource type="AnimationNodeStateMachine" id="outer"]
states/End/position = Vector2(9, 9)
states/idle/node = SubResource("a1")
"states/big fight/node" = SubResource("inner")
transitions = ["Start", "idle", SubResource("t0"), "idle", "big fight", SubResource("t1"),
"idle", "End", SubResource("t2")]
graph_offset = Vector2(-3, 4)

[node name="Tree" type="AnimationTree" groups=["hero"]]
tree_root = SubResource("outer")
targets = Array[NodePath]([NodePath("..")])
"""

ASL = {
    "Comment": "Orders",
    "StartAt": "idle",
    "TimeoutSeconds": 60,
    "States": {
        "idle": {
            "Type": "Task",
            "Resource": "arn:fetch",
            "Parameters": {"Bucket": "orders"},
            "Retry": [{"ErrorEquals": ["Busy"], "MaxAttempts": 3, "Comment": "again"}],
            "Catch": [{"ErrorEquals": ["Lost", "Bad"], "Next": "Failed", "ResultPath": "$.error"}],
            "Next": "Big?",
        },
        "Big?": {
            "Type": "Choice",
            "Choices": [
                {"Variable": "$.n", "NumericGreaterThan": 9, "Next": "Both"},
                {"And": [{"Not": {"Variable": "$.ok", "BooleanEquals": True}}], "Next": "Failed"},
            ],
            "Default": "Each",
        },
        "Both": {
            "Type": "Parallel",
            "Branches": [
                {"StartAt": "Rest", "States": {"Rest": {"Type": "Wait", "Seconds": 5, "End": True}}},
                {"StartAt": "Rest", "States": {"Rest": {"Type": "Succeed"}}},
            ],
            "End": True,
        },
        "Each": {
            "Type": "Map",
            "ItemProcessor": {"StartAt": "Copy", "States": {"Copy": {"Type": "Pass", "End": True}}},
            "End": True,
        },
        "Failed": {"Type": "Fail", "Error": "Oops"},
    },
}

NODE_LINK = {
    "directed": True,
    "multigraph": True,
    "graph": {"year": 2020},
    "nodes": [{"id": 0, "label": "idle", "size": 3}, {"id": [1, 2], "label": "busy"}],
    "links": [{"source": 0, "target": [1, 2], "key": 0, "label": "go", "weight": 7}],
}

CBRKIT = {
    "nodes": {"a": {"label": "idle", "size": 3}, "b": "busy"},
    "edges": {"e": {"source": "a", "target": "b", "value": {"label": "go", "weight": 7}}},
    "value": {"year": 2020},
}

SAMPLES = {name: text for name, text in PLAYER.items() if name not in ("player.scxml", "native.yaml")} | {
    "door.dot": DOT,
    "hero.tscn": GODOT,
    "asl.json": json.dumps(ASL, indent=1),
    "node-link.json": json.dumps(NODE_LINK, indent=1),
    "cbrkit.json": json.dumps(CBRKIT, indent=1),
}
"""By file name. Each has a state called `idle`."""
