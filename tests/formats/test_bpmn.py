import re

import pytest

import graphkin as gk
from tests.formats.snippets import arrows, bpmn, content, parse

ORDER = bpmn(
    """
    <laneSet><lane name="Shop"><childLaneSet><lane name="Desk"><flowNodeRef>id_check</flowNodeRef></lane>
    </childLaneSet></lane></laneSet>
    <startEvent id="id_start"><messageEventDefinition id="id_d" messageRef="id_m"/></startEvent>
    <userTask id="id_check" name="Check&#10;order" camunda:assignee="clerk">
      <dataInputAssociation><sourceRef>id_form</sourceRef></dataInputAssociation>
    </userTask>
    <dataObjectReference id="id_form" name="Form"/>
    <boundaryEvent id="id_late" attachedToRef="id_check" cancelActivity="false">
      <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <exclusiveGateway id="id_ok" default="id_f3"><outgoing>id_f1</outgoing><outgoing>id_f2</outgoing></exclusiveGateway>
    <subProcess id="id_ship" name="Ship"><multiInstanceLoopCharacteristics/>
      <task id="id_pack" name="Pack"/></subProcess>
    <intermediateThrowEvent id="id_out"><linkEventDefinition name="L"/></intermediateThrowEvent>
    <intermediateCatchEvent id="id_in"><linkEventDefinition name="L"/></intermediateCatchEvent>
    <endEvent id="id_end"/>
    <sequenceFlow id="id_f1" sourceRef="id_ok" targetRef="id_ship" name="yes">
      <conditionExpression>paid</conditionExpression></sequenceFlow>
    <sequenceFlow id="id_f2" sourceRef="id_ok" targetRef="id_out"><conditionExpression>due</conditionExpression>
    </sequenceFlow>
    <sequenceFlow id="id_f3" sourceRef="id_ok" targetRef="id_end"/>
    <sequenceFlow id="id_f4" sourceRef="id_in" targetRef="id_gone"/>""",
    """<message id="id_m" name="Order"/>
    <collaboration><participant id="id_customer" name="Customer"/>
    <messageFlow sourceRef="id_customer" targetRef="id_start"/></collaboration>""",
)


def test_nodes_flows_and_what_joins_events():
    graph = parse(ORDER.replace("id_", ""))
    assert arrows(graph) == [
        ("check", "late", "", "boundary"),
        ("customer", "start", "", "message"),
        ("in", "gone", "", ""),
        ("ok", "end", "", ""),
        ("ok", "out", "", ""),
        ("ok", "ship", "yes", ""),
        ("out", "in", "", "link"),
    ]
    nodes = graph.by_id
    assert nodes["start"].initial and nodes["start"].attributes == {"event": "message", "message": "Order"}
    assert (nodes["check"].label, nodes["check"].kind) == ("Check order", "userTask")
    assert nodes["check"].attributes == {"assignee": "clerk", "inputs": "Form", "lane": "Shop / Desk"}
    assert nodes["late"].attributes == {"cancelActivity": "false", "event": "timer", "after": "PT1H"}
    assert [nodes[name].kind for name in ("ok", "end", "gone", "customer")] == ["choice", "final", *["external"] * 2]
    assert (nodes["pack"].parent, nodes["customer"].label, nodes["gone"].label) == ("ship", "Customer", "")
    assert [edge.attributes for edge in graph.edges[:3]] == [
        {"guard": "paid", "priority": 1},
        {"guard": "due", "priority": 2},
        {"default": True},
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("PT1H", "PT2H"),
        (">paid<", ">sent<"),
        ("clerk", "boss"),
        ('<process id="p"', '<process id="p" isExecutable="true"'),
        ("<conditionExpression>paid", '<conditionExpression language="groovy">paid'),
        ("<conditionExpression>paid", '<conditionExpression camunda:resource="paid.js">paid'),
        ("Characteristics/>", 'Characteristics><inputDataItem name="row"/></multiInstanceLoopCharacteristics>'),
        (
            "Characteristics/>",
            "Characteristics><loopDataInputRef>a</loopDataInputRef></multiInstanceLoopCharacteristics>",
        ),
        ('name="Order"', 'name="Offer"'),
        ("userTask", "manualTask"),
        ('cancelActivity="false"', ""),
        ('default="id_f3"', ""),
        ("<multiInstanceLoopCharacteristics", '<multiInstanceLoopCharacteristics isSequential="true"'),
        ("id_f1</outgoing><outgoing>id_f2", "id_f2</outgoing><outgoing>id_f1"),
        ('name="Pack"/>', 'name="Pack"><extensionElements><camunda:in source="x"/></extensionElements></task>'),
    ],
)
def test_behaviour_reaches_the_graph(old, new):
    assert content(parse(ORDER.replace(old, new))) != content(parse(ORDER))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("id_", "Activity_0x"),
        ("&#10;", "  "),
        ('name="Pack"', 'name="Pack" camunda:asyncBefore="false" camunda:exclusive="true"'),
        ('name="Pack"', 'name="Pack" paint:fill="red" startQuantity="1" isForCompensation="false"'),
        ('name="Pack"', 'name="Pack" camunda:modelerTemplateIcon="data:"'),
        ("<multi", '<documentation>Why</documentation><extensionElements><paint:x y="1"/></extensionElements><multi'),
        ("<endEvent", '<textAnnotation id="t"/><association sourceRef="t" targetRef="id_ok"/><endEvent'),
        ("</definitions>", '<paint:BPMNDiagram><paint:Bounds x="1"/></paint:BPMNDiagram></definitions>'),
        ('messageRef="id_m"', 'messageRef="tns:id_m"'),
    ],
)
def test_ids_layout_and_notes_do_not(old, new):
    assert old in ORDER
    assert content(parse(ORDER.replace(old, new))) == content(parse(ORDER))


def test_any_prefix_will_do():
    prefixed = re.sub(r"<(/?)(?=\w)", r"<\1b:", ORDER).replace("xmlns=", "xmlns:b=")
    assert content(parse(prefixed)) == content(parse(ORDER))


def test_parallel_gateways_fork_or_join_and_compensation_is_an_edge():
    flows = "".join(f'<sequenceFlow sourceRef="{s}" targetRef="{t}"/>' for s, t in ("fa", "fj", "aj"))
    graph = parse(
        bpmn(
            f'<parallelGateway id="f"/><parallelGateway id="j"/><task id="a"/><task id="undo"/>{flows}'
            '<boundaryEvent id="b" attachedToRef="a"><compensateEventDefinition/></boundaryEvent>'
            '<association sourceRef="b" targetRef="undo"/>'
        )
    )
    assert [node.kind for node in graph.nodes[:2]] == ["fork", "join"]
    assert ("b", "undo", "", "compensation") in arrows(graph)


def test_a_call_names_its_process_and_references_may_form_a_cycle():
    around = '<process id="q" name="Billing"/><message id="m" name="M" messageRef="m"/>'
    graph = parse(bpmn('<callActivity id="c" calledElement="q"/><sendTask id="s" messageRef="m"/>', around))
    assert graph.nodes[0].attributes == {"invoke": "Billing"}
    assert graph.nodes[1].attributes["message"].startswith("M")


def test_faults_have_a_line():
    with pytest.raises(gk.GraphkinError, match="line 2: <tusk> is not"):
        parse(bpmn('\n<tusk id="a"/>'))
    with pytest.raises(gk.GraphkinError, match="line 2: duplicate id 'a'"):
        parse(bpmn('<task id="a"/>\n<task id="a"/>'))


def test_a_space_in_a_namespace_does_no_harm_and_hides_no_fault():
    spaced = ORDER.replace("urn:paint", "http://tool/My Process")
    assert content(parse(spaced)) == content(parse(ORDER))
    many = spaced.replace("<laneSet>", '<documentation xmlns:a="a b"/>' * 200 + "<laneSet>")
    for text in (spaced, many):
        with pytest.raises(gk.GraphkinError, match="malformed XML"):
            parse(text.replace("</subProcess>", ""))


def test_extensions_hold_no_generated_ids_nor_an_order_that_means_nothing():
    body = """<task id="t"><extensionElements><camunda:errorEventDefinition id="d1" errorRef="e1" expression="late"/>
    <camunda:properties><camunda:property name="b"/><camunda:property name="a"/></camunda:properties>
    </extensionElements></task>"""
    assert parse(bpmn(body, '<error id="e1" errorCode="42"/>')).nodes[0].attributes == {
        "errorCode": "42",
        "errorEventDefinition": "late",
        "properties": "property(name=a); property(name=b)",
    }
