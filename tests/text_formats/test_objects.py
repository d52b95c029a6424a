import enum
import json
import operator
from dataclasses import dataclass

import networkx as nx
import numpy as np
import py_trees
import pytest
from statemachine import HistoryState, State, StateChart, StateMachine
from transitions import Machine
from transitions.extensions import HierarchicalMachine

import graphkin as gk
from graphkin.formats import as_graph
from tests.formats.snippets import arrows, content, labels, parse, trees
from tests.text_formats.samples import CBRKIT, PLAYER

DOOR = """stateDiagram
    [*] --> shut
    shut --> ajar : push [free and not locked] / creak
    ajar --> ajar : tick
    ajar --> gone : smash
    gone --> [*]
    ajar : entry / light
    shut : knock / ring"""

NESTED = """stateDiagram
    [*] --> on
    state on {
        [*] --> idle
        idle --> busy : go
        state busy {
            state left {
                [*] --> l1
            }
            --
            state right {
                [*] --> r1
            }
        }
    }
    on --> off : stop
    off --> idle : start"""


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_both_ways(kind):
    original = kind(name="pair", year=2020)
    original.add_nodes_from([("a", {"label": "A", "size": 3}), ("b", {"label": "B"})])
    original.add_edges_from([("a", "b", {"label": "x", "weight": 7}), ("a", "b", {"label": "y"})])
    graph = as_graph(original)
    assert (graph.name, labels(graph), graph.edges[0].attributes) == ("pair", ["A", "B"], {"weight": 7})
    again = gk.to_networkx(graph)
    assert type(again) is kind and nx.utils.graphs_equal(again, original)


def test_nothing_is_lost_on_the_way_through_networkx():
    awkward = {
        "attributes": {"name": "x", "speed": 1},
        "ranges": {"speed": [0, 9]},
        "nodes": [{"id": "a", "weight": 0.5, "ordered": True, "nodes": [{"id": "c"}, {"id": "b", "label": ""}]}],
        "edges": [{"source": "b", "target": "c", "weight": 0.25, "attributes": {"label": 1, "weight": 9, "key": 2}}],
    }
    for graph in (gk.Graph.from_dict(awkward), parse(PLAYER["native.yaml"])):
        exported = gk.to_networkx(graph, multigraph=True)
        for again in (gk.from_networkx(exported), parse(json.dumps(nx.node_link_data(exported)))):
            assert content(again) == content(graph) and again.ranges == graph.ranges


def test_networkx_values_are_copied_as_json():
    @dataclass
    class Spot:
        x: int

    original = nx.Graph()
    original.add_node(0, size=np.float32(0.5), tags={"b", "a"}, spot=Spot(1), name="zero")
    assert as_graph(original).nodes[0] == gk.Node("0", "zero", "", {"size": 0.5, "tags": ["a", "b"], "spot": {"x": 1}})
    assert original.nodes[0]["name"] == "zero"
    original.add_node(1, handle=object())
    with pytest.raises(gk.GraphkinError, match="node 1: an attribute is a object"):
        as_graph(original)


def test_a_networkx_key_is_a_label_unless_it_is_a_counter():
    assert labels(as_graph(nx.Graph([(0, "n1"), ("idle", (1, 2))]))) == ["", "", "idle", "(1, 2)"]


def test_parallel_edges_are_never_dropped():
    with pytest.raises(gk.GraphkinError, match="only a multigraph"):
        gk.to_networkx(parse("digraph { a -> b; a -> b }"), multigraph=False)


def test_transitions():
    def creak():
        raise AssertionError("a callback was run")

    machine = Machine(
        states=["shut", {"name": "ajar", "on_enter": "light"}, {"name": "gone", "final": True}], initial="shut"
    )
    machine.add_transition("push", "shut", "ajar", conditions="free", unless="locked", after=creak)
    machine.add_transitions([["tick", "ajar", "="], ["smash", "ajar", "gone"]])
    machine.add_transition("knock", "shut", None, before="ring")
    assert content(as_graph(machine)) == content(parse(DOOR))


def test_transitions_with_enums_and_wildcards():
    Light = enum.Enum("Light", "RED GREEN")
    graph = as_graph(Machine(states=Light, transitions=[["stop", "*", Light.RED]], initial=Light.GREEN))
    assert arrows(graph) == [("GREEN", "RED", "stop", ""), ("RED", "RED", "stop", "")]
    assert graph.by_id["GREEN"].initial


def test_hierarchical_transitions():
    regions = [{"name": name, "children": [f"{name[0]}1"], "initial": f"{name[0]}1"} for name in ("left", "right")]
    on = {
        "name": "on",
        "initial": "idle",
        "children": ["idle", {"name": "busy", "parallel": regions}],
        "transitions": [["go", "idle", "busy"]],
    }
    transitions = [["stop", "on", "off"], ["start", "off", "on_idle"]]
    machine = HierarchicalMachine(states=[on, "off"], transitions=transitions, initial="on")
    assert content(as_graph(machine)) == content(parse(NESTED))


def test_python_statemachine():
    class Door(StateMachine):
        shut = State(initial=True)
        ajar = State(enter="light")
        gone = State(final=True)
        push = shut.to(ajar, cond="free", unless="locked", on="creak")
        tick = ajar.to.itself()
        smash = ajar.to(gone)
        knock = shut.to.itself(internal=True, on="ring")

    assert content(as_graph(Door)) == content(parse(DOOR))


def test_nested_python_statemachine():
    class Worker(StateChart):
        class on(State.Compound):
            idle = State(initial=True)

            class busy(State.Parallel):
                class left(State.Compound):
                    l1 = State(initial=True)

                class right(State.Compound):
                    r1 = State(initial=True)

            go = idle.to(busy)

        off = State()
        stop = on.to(off)
        start = off.to(on.idle)

    assert content(as_graph(Worker)) == content(as_graph(Worker())) == content(parse(NESTED))


def test_python_statemachine_history_and_conventional_callbacks():
    class Lamp(StateChart):
        class on(State.Compound):
            dim = State(initial=True)
            last = HistoryState(type="deep")

        back = on.to(on.last)

        def on_enter_dim(self):
            pass

    graph = as_graph(Lamp)
    assert graph.by_id["last"] == gk.Node("last", "last", "history", {"depth": "deep"}, parent="on")
    assert graph.by_id["dim"].attributes == {"entry": "on_enter_dim"}


def test_py_trees_agrees_with_behavior_tree_xml():
    steps = [
        py_trees.behaviours.Success("look"),
        py_trees.decorators.Inverter("not", py_trees.behaviours.Success("look")),
    ]
    root = py_trees.composites.Selector("try", memory=True, children=steps)
    xml = '<Fallback name="try"><Success name="look"/><Inverter name="not"><Success name="look"/></Inverter></Fallback>'
    assert content(as_graph(py_trees.trees.BehaviourTree(root))) == content(parse(trees(Main=xml)))


def test_py_trees_settings_are_kept_and_ticks_change_nothing():
    check = py_trees.common.ComparisonExpression("charge", 20, operator.gt)
    retry = py_trees.decorators.Retry("retry", py_trees.behaviours.CheckBlackboardVariableValue("low", check), 3)
    root = py_trees.composites.Parallel("all", py_trees.common.ParallelPolicy.SuccessOnOne(), [retry])
    graph = as_graph(root)
    assert [node.attributes for node in graph.nodes] == [
        {"policy": {"type": "SuccessOnOne", "synchronise": False}},
        {"num_failures": 3},
        {"check": {"type": "ComparisonExpression", "variable": "charge", "value_generator": 20, "operator": "gt"}},
    ]
    root.tick_once()
    assert as_graph(root) == graph


def test_cbrkit():
    model = pytest.importorskip("cbrkit.model.graph")
    graph = model.from_dict(CBRKIT)
    assert content(as_graph(graph)) == content(as_graph(graph.dump())) == content(parse(json.dumps(CBRKIT)))


@pytest.mark.parametrize("value", [3, nx.Graph, None])
def test_other_values_are_refused(value):
    with pytest.raises(gk.GraphkinError, match="is not a graph; give a Graph"):
        as_graph(value)
