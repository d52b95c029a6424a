"""PlantUML state diagrams."""

import re
import warnings
from collections.abc import Iterator

from graphkin.errors import NotAMachineError, ReadError
from graphkin.formats.plantuml_lines import Block, Statements, blocks
from graphkin.formats.source import Source
from graphkin.formats.state_diagram import Scope, State, StateDiagram
from graphkin.formats.uml_labels import one_line
from graphkin.graph import Graph
from graphkin.graph.limits import check_size

_FLAGS = re.IGNORECASE | re.VERBOSE
_NAME = r"[\w.\u0300-\u036f\u0900-\u0e7f]++"  # \w leaves out accents and the vowel signs of Indic scripts and Thai
_QUOTED = r'["“”«»][^"“”«»]*+["“”«»]'
_END = rf"\[\*\]|(?:{_NAME})?\[H\*?\]|==++{_NAME}==++|{_NAME}|{_QUOTED}"
_SHAFT = r"(?:\[[^]]*+\])?(?:left|right|up|down|le?|ri?|do?|u)?(?:\[[^]]*+\])?"
_LOOKS = r"(?:\s*+(?:<<[^<>]*+>>|\$[^\s{}<>$]++|\[\[(?:[^]]|\](?!\]))*+\]\]|\#(?:[][\w\#.;|/\\-]|:(?=\w))++))*+"
_ARROW = re.compile(
    rf"""(?P<left>{_END})\s*+
    (?P<arrow>x?-++{_SHAFT}-*+>(?:o\s)?|(?:o\s++)?<-*{_SHAFT}-++(?:x\s)?)
    \s*+(?P<right>{_END}){_LOOKS}\s*+(?::(?P<text>.*))?""",
    _FLAGS,
)
_DECLARATION = re.compile(
    rf"""(?:state|frame)\s++(?P<first>{_NAME}|{_QUOTED})(?:\s++as\s++(?P<second>{_NAME}|{_QUOTED}))?
    (?P<looks>{_LOOKS})\s*+(?:(?P<opens>\{{|begin)|\{{\s*+\}}|:(?P<text>.*))?""",
    _FLAGS,
)
_FIELD = re.compile(rf"(?P<name>{_NAME}|{_QUOTED})\s*+:(?P<text>.*)", _FLAGS)
_NOTE_LINK = re.compile(rf"({_NAME})\s*+<?[-.]++{_SHAFT}[-.]*+>?\s*+({_NAME})")
_CLOSER = re.compile(r"\}|end\s?state", re.IGNORECASE)
_DIVIDER = re.compile(r"--+|\|\|+")
_STATE_DIAGRAM = re.compile(r"state\s|hide empty description|.*\[(?:\*|H\*?)\]", re.IGNORECASE)
_KINDS = {
    **{kind: kind for kind in ("choice", "fork", "join", "start", "history")},
    **dict.fromkeys(("entrypoint", "inputpin", "expansioninput"), "entry point"),
    **dict.fromkeys(("exitpoint", "outputpin", "expansionoutput"), "exit point"),
    "end": "final",
    "history*": "history",
    "junction": "choice",
}


def read(source: Source) -> list[Graph]:
    check_size(edges=source.text.count("->"))  # estimates, to refuse early
    source.check_items(source.text.count("\n"))
    graphs = []
    refusal = source.not_a_machine("holds no PlantUML state diagram")
    for block in blocks(source):
        try:
            graph = _Reader(source).read(block)
        except ReadError as error:
            if any(_STATE_DIAGRAM.match(line) for _, line in block.lines):
                raise
            refusal = NotAMachineError(*error.args)  # most likely another kind of diagram
            continue
        if graph.nodes:
            graphs.append(graph)
    if not graphs:
        raise refusal
    return graphs


class _Reader:
    """As in PlantUML, declarations place the states first, and an arrow makes only those that are still missing."""

    def __init__(self, source: Source) -> None:
        self.source, self.diagram = source, StateDiagram()
        self.by_name: dict[str, list[State]] = {}
        self.by_owner: dict[tuple[State, str], State] = {}

    def read(self, block: Block) -> Graph:
        statements = Statements(self.source, block)
        for scope, found in list(self._declare(statements)):
            if found.re is _FIELD:
                self._describe(self._state(found["name"], scope), found["text"])
            elif "hidden" not in found["arrow"].lower() and statements.notes.isdisjoint(found.group("left", "right")):
                ends = found.group("right", "left") if "<" in found["arrow"] else found.group("left", "right")
                source, target = self._end(ends[0], scope, True), self._end(ends[1], scope, False)
                self.diagram.connect(source, target, one_line(found["text"] or ""))
        self.diagram.root.texts["include"] = [path for _, path in statements.includes]
        graph = self.diagram.graph(block.name)
        for number, path in statements.includes if graph.nodes else ():
            cause = f"{path!r} is not read, so any states that it adds are missing"
            warnings.warn(str(self.source.error(cause, number)), stacklevel=2)
        return graph

    def _declare(self, statements: Statements) -> Iterator[tuple[Scope, re.Match[str]]]:
        """Take in the declarations, and yield the arrows and the lines of text for later."""
        diagram, declared = self.diagram, None
        for number, line in statements:
            previous, declared = declared, None
            if found := _ARROW.fullmatch(line) or _FIELD.fullmatch(line):
                if found.re is _FIELD and diagram.blocks:
                    self._state(found["name"], diagram.scope)
                yield diagram.scope, found
            elif found := _DECLARATION.fullmatch(line):
                declared = self._declaration(found, number)
            elif line == "{" and previous and previous is not diagram.scope.owner:
                diagram.open(previous, number)
            elif _CLOSER.fullmatch(line) and diagram.blocks:
                diagram.close()
            elif _DIVIDER.fullmatch(line):
                diagram.divide()
            elif not (found := _NOTE_LINK.fullmatch(line)) or statements.notes.isdisjoint(found.groups()):
                raise self.source.error(f"{line[:60]!r} is not a statement of a PlantUML state diagram", number)
        if diagram.blocks:
            raise self.source.error("this state's block is never closed", diagram.blocks[-1][1])

    def _declaration(self, found: re.Match[str], number: int) -> State:
        shown, name = found["first"], found["second"] or found["first"]
        if _is_quoted(name):
            shown, name = name, shown
        state = self._state(name, self.diagram.scope)
        if found["second"]:
            state.label = one_line(_unquoted(shown))
        for stereotype in re.findall("<<([^<>]*)>>", found["looks"].lower()):
            state.kind = _KINDS.get(stereotype.strip(), state.kind)
            if stereotype.startswith("history") and state.kind == "history":
                state.texts["depth"] = ["deep" if "*" in stereotype else "shallow"]
        self._describe(state, found["text"] or "")
        if found["opens"]:
            self.diagram.open(state, number)
        return state

    def _describe(self, state: State, text: str) -> None:
        for line in self.diagram.behaviours_removed(state, text):
            state.texts.setdefault("description", []).append(line)

    def _end(self, text: str, scope: Scope, is_source: bool) -> State:
        if text.endswith("]"):
            owner, _, symbol = text.partition("[")
            return self.diagram.pseudo("[" + symbol, Scope(self._state(owner, scope)) if owner else scope, is_source)
        state = self._state(text.strip("="), scope)
        if text.startswith("="):
            state.kind = "fork"
        return state

    def _state(self, text: str, scope: Scope) -> State:
        """The state that a name or a dotted path stands for, made in `scope` if it is new."""
        first, *path = [_unquoted(text)] if _is_quoted(text) else [step for step in text.split(".") if step] or [text]
        namesakes = self.by_name.get(first, ())
        if len(namesakes) == 1:
            state = namesakes[0]
        else:
            around = (self.by_owner.get((owner, first)) for owner in scope.owner.lineage()) if namesakes else ()
            state = next(filter(None, around), None) or self._add(first, scope)
        for step in path:
            state = self.by_owner.get((state, step)) or self._add(step, Scope(state))
        return state

    def _add(self, name: str, scope: Scope) -> State:
        state = self.by_owner[scope.owner, name] = self.diagram.add(name, scope, one_line(name))
        check_size(depth=len(list(scope.owner.lineage())))
        self.by_name.setdefault(name, []).append(state)
        return state


def _is_quoted(text: str) -> bool:
    return text[0] in '"“”«»'


def _unquoted(text: str) -> str:
    return text[1:-1] if _is_quoted(text) else text
