"""One machine of any size, written in every format: a ring of states, each with two labelled transitions."""

import json
from collections.abc import Callable, Iterator

Transition = tuple[str, str, str]


def _states(size: int) -> list[str]:
    return [f"State{number}" for number in range(size)]


def _leaving(number: int, size: int) -> list[Transition]:
    return [
        (f"State{number}", f"State{(number + 1) % size}", f"next{number % 7}"),
        (f"State{number}", f"State{(number * 7 + 3) % size}", f"jump{number % 5}"),
    ]


def _transitions(size: int) -> Iterator[Transition]:
    for number in range(size):
        yield from _leaving(number, size)


def _scxml(size: int) -> str:
    lines = ['<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">']
    for number, state in enumerate(_states(size)):
        lines.append(f'<state id="{state}"><onentry><script>enter({number})</script></onentry>')
        lines += [f'  <transition event="{event}" target="{target}"/>' for _, target, event in _leaving(number, size)]
        lines.append("</state>")
    return "\n".join([*lines, "</scxml>"])


def _behavior_tree(size: int) -> str:
    """A tree has no transitions, so this one only has as many nodes as the ring has states."""
    lines = ['<root BTCPP_format="4"><BehaviorTree ID="Main"><Fallback>']
    for start in range(1, size, 5):
        lines.append(f'<Sequence name="step {start}">')
        lines += [f'  <Action ID="Act{n % 50}" goal="{{goal{n}}}"/>' for n in range(start + 1, min(start + 5, size))]
        lines.append("</Sequence>")
    return "\n".join([*lines, "</Fallback></BehaviorTree></root>"])


def _bpmn(size: int) -> str:
    """With a diagram, as every modelling tool saves one."""
    lines = [
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"',
        ' xmlns:b="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"',
        ' xmlns:di="http://www.omg.org/spec/DD/20100524/DI"><process id="p">',
    ]
    for number, state in enumerate(_states(size)):
        outgoing = f"<outgoing>f{2 * number}</outgoing><outgoing>f{2 * number + 1}</outgoing>"
        lines.append(f'<userTask id="{state}" name="{state}">{outgoing}</userTask>')
    for number, (source, target, event) in enumerate(_transitions(size)):
        lines.append(f'<sequenceFlow id="f{number}" name="{event}" sourceRef="{source}" targetRef="{target}"/>')
    lines.append("</process><b:BPMNDiagram><b:BPMNPlane>")
    bounds, points = '<dc:Bounds x="1" y="2" width="100" height="80"/>', '<di:waypoint x="1" y="2"/>' * 2
    lines += [f'<b:BPMNShape bpmnElement="{state}">{bounds}</b:BPMNShape>' for state in _states(size)]
    lines += [f'<b:BPMNEdge bpmnElement="f{number}">{points}</b:BPMNEdge>' for number in range(2 * size)]
    return "\n".join([*lines, "</b:BPMNPlane></b:BPMNDiagram></definitions>"])


def _graphml(size: int) -> str:
    lines = ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="d0" attr.name="label"/><graph>']
    lines += [f'<node id="{state}"><data key="d0">{state}</data></node>' for state in _states(size)]
    lines += [f'<edge source="{s}" target="{t}"><data key="d0">{e}</data></edge>' for s, t, e in _transitions(size)]
    return "\n".join([*lines, "</graph></graphml>"])


def _gxl(size: int) -> str:
    label = '<attr name="label"><string>{}</string></attr>'.format
    lines = [f'<node id="{state}">{label(state)}</node>' for state in _states(size)]
    lines += [f'<edge from="{s}" to="{t}">{label(event)}</edge>' for s, t, event in _transitions(size)]
    return "\n".join(['<gxl><graph id="g">', *lines, "</graph></gxl>"])


def _native_json(size: int, **more: object) -> str:
    nodes = [{"id": state, "label": state} for state in _states(size)]
    edges = [{"source": source, "target": target, "label": event} for source, target, event in _transitions(size)]
    return json.dumps({**more, "nodes": nodes, "edges": edges}, indent=1)


def _native_yaml(size: int) -> str:
    nodes = [f"  - id: {state}" for state in _states(size)]
    edges = [f"  - {{source: {s}, target: {t}, label: {event}}}" for s, t, event in _transitions(size)]
    return "\n".join(["nodes:", *nodes, "edges:", *edges])


def _cbrkit(size: int) -> str:
    edges = {f"e{n}": {"source": s, "target": t, "value": e} for n, (s, t, e) in enumerate(_transitions(size))}
    return json.dumps({"nodes": {state: state for state in _states(size)}, "edges": edges, "value": None}, indent=1)


def _xstate(size: int) -> str:
    states = {
        state: {"entry": f"enter{number}", "on": {event: {"target": t} for _, t, event in _leaving(number, size)}}
        for number, state in enumerate(_states(size))
    }
    return json.dumps({"id": "ring", "initial": "State0", "states": states}, indent=1)


def _asl(size: int) -> str:
    states = {}
    for number, state in enumerate(_states(size)):
        (_, following, _), (_, fallback, event) = _leaving(number, size)
        catch = [{"ErrorEquals": [event], "Next": fallback}]
        states[state] = {"Type": "Task", "Resource": f"arn:task:{number}", "Next": following, "Catch": catch}
    return json.dumps({"StartAt": "State0", "States": states}, indent=1)


def _sismic(size: int) -> str:
    lines = ["statechart:", "  name: ring", "  root state:", "    name: root", "    initial: State0", "    states:"]
    for number, state in enumerate(_states(size)):
        lines += [f"      - name: {state}", "        transitions:"]
        lines += [f"          - {{target: {target}, event: {event}}}" for _, target, event in _leaving(number, size)]
    return "\n".join(lines)


def _arrows(size: int, first: str, last: str = "") -> str:
    arrows = [f"{source} --> {target} : {event}" for source, target, event in _transitions(size)]
    return "\n".join([first, "[*] --> State0", *arrows, last])


def _dot(size: int) -> str:
    arrows = [f'  {source} -> {target} [label="{event}"];' for source, target, event in _transitions(size)]
    return "\n".join(["digraph ring {", *arrows, "}"])


def _godot(size: int) -> str:
    lines = ["[gd_scene format=3]"]
    for state in _states(size):
        lines += [f'[sub_resource type="AnimationNodeAnimation" id="{state}"]', f'animation = &"{state}"']
    for number, (_, _, event) in enumerate(_transitions(size)):
        lines.append(f'[sub_resource type="AnimationNodeStateMachineTransition" id="t{number}"]')
        lines.append(f'advance_condition = &"{event}"')
    lines.append('[sub_resource type="AnimationNodeStateMachine" id="machine"]')
    for state in _states(size):
        lines += [f'states/{state}/node = SubResource("{state}")', f"states/{state}/position = Vector2(1, 2)"]
    listed = ", ".join(f'"{s}", "{t}", SubResource("t{n}")' for n, (s, t, _) in enumerate(_transitions(size)))
    lines += [f"transitions = [{listed}]", '[node name="Tree" type="AnimationTree"]']
    return "\n".join([*lines, 'tree_root = SubResource("machine")', ""])


def _molecule(size: int) -> str:
    vertices = [f"v {state} {number % 9}" for number, state in enumerate(_states(size))]
    return "\n".join(["t # 0", *vertices, *(f"e {s} {t} {event}" for s, t, event in _transitions(size))])


WRITERS: dict[str, Callable[[int], str]] = {
    "scxml.scxml": _scxml,
    "btcpp.xml": _behavior_tree,
    "bpmn.bpmn": _bpmn,
    "graphml.graphml": _graphml,
    "gxl.gxl": _gxl,
    "native.json": _native_json,
    "node-link.json": lambda size: _native_json(size, directed=True, multigraph=True, graph={}),
    "cbrkit.json": _cbrkit,
    "xstate.json": _xstate,
    "asl.json": _asl,
    "native.yaml": _native_yaml,
    "sismic.yaml": _sismic,
    "plantuml.puml": lambda size: _arrows(size, "@startuml", "@enduml"),
    "mermaid.mmd": lambda size: _arrows(size, "stateDiagram-v2"),
    "dot.dot": _dot,
    "godot.tscn": _godot,
    "molecules.txt": _molecule,
}
"""By the name of the file to write."""
