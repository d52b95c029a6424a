import pytest

import graphkin as gk
from tests.formats.snippets import arrows, content, parse, scxml

PLAYER = scxml(
    """
    <datamodel><data id="volume" expr="3"/></datamodel>
    <transition event="reset" target="off"/>
    <state id="off">
      <transition event="power  wake.*" cond="charged" target="a b"><raise event="beep"/></transition></state>
    <parallel id="on">
      <onentry><script>start()</script><assign location="volume" expr="5"/></onentry>
      <onexit><send event="bye" delay="1s"/></onexit>
      <invoke src="clock"/>
      <state id="left"><history id="h" type="deep"><transition target="a"/></history><state id="a"/></state>
      <state id="right"><initial><transition target="b"/></initial><final id="c"/><state id="b"/></state>
      <transition event="tick"/>
      <transition event="eject" target="elsewhere" type="internal"/>
    </parallel>"""
)


def priorities(*transitions):
    listed = "".join(f'<transition {transition} target="s"/>' for transition in transitions)
    return [edge.attributes.get("priority") for edge in parse(scxml(f'<state id="s">{listed}</state>')).edges]


def test_states_transitions_and_actions():
    graph = parse(PLAYER)
    assert {node.id: node.kind for node in graph.nodes if node.kind} == {
        "on": "parallel",
        "h": "history",
        "c": "final",
        "*": "any",
        "elsewhere": "external",
    }
    assert [node.id for node in graph.nodes if node.initial] == ["off", "a", "b"]
    assert graph.by_id["on"].attributes == {
        "entry": "start(); volume = 5",
        "exit": "send(delay=1s, event=bye)",
        "invoke": "clock",
    }
    assert graph.attributes == {"data": "volume = 3"}
    assert arrows(graph) == [
        ("*", "off", "reset", ""),
        ("h", "a", "", ""),
        ("off", "a", "power wake", ""),
        ("off", "b", "power wake", ""),
        ("on", "elsewhere", "eject", ""),
        ("on", "on", "tick", "internal"),
    ]
    assert graph.edges[1].attributes == {"guard": "charged", "action": "raise(event=beep)"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("charged", "full"),
        ("beep", "bell"),
        ('<raise event="beep"/>', '<raise event="beep" metadata="x"/>'),
        ('<invoke src="clock"/>', '<invoke src="clock"/><include xmlns="http://www.w3.org/2001/XInclude" href="a"/>'),
        ('<state id="left">', '<state id="left" intial="a">'),
        ('event="tick"', 'event="tick" delay="1s"'),
        ("1s", "2s"),
        ('type="deep"', ""),
        ('type="internal"', ""),
        ('expr="3"', 'expr="4"'),
        ('src="clock"', 'src="clock" autoforward="true"'),
        ('<transition target="b"/>', '<transition target="c"/>'),
        ('<transition target="b"/>', '<transition target="b"><log expr="1"/></transition>'),
        ('<final id="c"/>', '<final id="c"><donedata><param name="x" expr="1"/></donedata></final>'),
        ('<raise event="beep"/>', '<if cond="loud"><raise event="beep"/><else/></if>'),
        ('version="1.0"', 'version="1.0" binding="late"'),
    ],
)
def test_behaviour_reaches_the_graph(old, new):
    assert content(parse(PLAYER.replace(old, new))) != content(parse(PLAYER))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("start()", "// now\n start() /* at once */"),
        ("power  wake.*", "wake\n power."),
        ('event="bye" delay="1s"', 'delay="1s"   event="bye"'),
        ("start()", "<!-- now -->\n  <![CDATA[start()]]>\n"),
        ('<state id="off">', '<state id="off" xmlns:qt="urn:qt" qt:x="1"><qt:editorinfo geometry="1;2"/>'),
        ('<raise event="beep"/>', '<qt:editorinfo xmlns:qt="urn:qt" points="1"/><raise event="beep"/>'),
        ('"right"><initial><transition target="b"/></initial>', '"right" initial="b">'),
        ('version="1.0"', 'initial="off" name="Player"'),
        ('xmlns="http://www.w3.org/2005/07/scxml"', ""),
        ("</script>", "</script></onentry><onentry>"),
    ],
)
def test_spelling_and_layout_do_not(old, new):
    assert old in PLAYER
    assert content(parse(PLAYER.replace(old, new))) == content(parse(PLAYER))


def test_order_counts_only_among_transitions_that_one_event_can_trigger():
    assert priorities('event="a"', 'event="b"') == [None, None]
    assert priorities('event="a" cond="x"', 'event="b"', 'event="c a"') == [1, None, 2]
    assert priorities('event="error.send"', 'event="errors"', 'event="error"') == [1, None, 2]
    assert priorities('event="a.b"', 'event="a.c"', 'event="*"', 'cond="x"') == [1, 1, 2, None]
    assert priorities('cond="x"', "") == [1, 2]


def test_a_deep_initial_state_flags_the_way_to_it():
    body = '<state id="a"/><state id="b"><state id="c"/><state id="d"/></state>'
    graph = parse(scxml(body, 'initial="d"'))
    assert [node.id for node in graph.nodes if node.initial] == ["b", "c", "d"]


def test_an_inline_machine_is_an_attribute_and_unnamed_states_have_no_label():
    inner = '<invoke><content><scxml><state id="s"/></scxml></content></invoke>'
    graph = parse(scxml(f'<state id="s">{inner}</state><final/><final/>'))
    assert [node.label for node in graph.nodes] == ["s", "", ""]
    assert graph.nodes[0].attributes == {"invoke": "invoke {content {scxml {state(id=s)}}}"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<state id="a"/>\n<state id="a"/>', "line 2: duplicate id 'a'"),
        ('<state id="a">\n<transtion/></state>', "line 2: <transtion> is not"),
        ('<state id="a"/>\n<state id="b" initial="a"/>', "line 2: the initial state 'a' is not inside 'b'"),
        ('\n<state id="a" initial="a"/>', "line 2: the initial state 'a' is not inside 'a'"),
        ('\n<state id="a">', "line 2: malformed XML"),
    ],
)
def test_faults_have_a_line(body, message):
    with pytest.raises(gk.GraphkinError, match=f"^m.scxml: {message}"):
        parse(scxml(body), "m.scxml")


def test_text_and_content_in_an_action_are_kept_as_they_are():
    body = """<transition cond="x ==  'a  b'"><send><content><layout/></content></send></transition>"""
    assert parse(scxml(body)).edges[0].attributes == {"guard": "x == 'a  b'", "action": "send {content {layout}}"}
