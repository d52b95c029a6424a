"""Mermaid state diagrams, in files of their own or in the fenced blocks of a Markdown file."""

import re
from collections.abc import Iterator
from html import unescape

from graphkin.formats.source import Source
from graphkin.formats.state_diagram import Scope, State, StateDiagram
from graphkin.formats.uml_labels import one_line
from graphkin.graph import Graph
from graphkin.graph.limits import check_size

_FLAGS = re.IGNORECASE | re.VERBOSE
_GAP = r"(?:[\s;]++|%%\{(?s:.*?)(?:\}%%|\Z)|(?:%%|\#)[^\n]*+)*+"
_NAME = r'(?:[^\s:;{}"%<>-]|%(?!%))++'
_STYLE = r"(?::::[\w-]*\w)?"
_TEXT = r"(?:[^\n%]|%(?!%))*+"
_ENDS = r"[ \t]*+(?=[\n;{}]|%%|\#|\Z)"
_HEADER = re.compile(rf"(?:\s*+---[ \t]*+\n(?s:.*?)\n[ \t]*+---(?=\s))?+{_GAP}stateDiagram(?:-v2)?(?![\w-])", _FLAGS)
_SKIP = re.compile(_GAP)
_STATEMENT = re.compile(
    rf"""(?P<arrow>(?P<source>{_NAME}){_STYLE}\s*+-->\s*+(?P<target>{_NAME}){_STYLE}
        (?:[ \t]*+:(?P<trigger>{_TEXT})|{_ENDS}))
    |(?P<note>note\s++(?:(?:left|right)\ of\s++{_NAME}(?:[ \t]*+:[^\n]*+|(?s:.*?)\n[ \t]*+end\ note\b)
        |"[^"]*+"\s*+as\s[^\n]*+))
    |(?P<declaration>state\s++(?:"(?P<title>[^"]*+)"\s*+as[ \t]++)?(?P<declared>(?:{_NAME}|-(?!->))++){_STYLE}
        (?:[ \t]*+(?:<<(?P<kind>fork|join|choice)>>)|[ \t]++\[\[(?P<old_kind>fork|join|choice)\]\])?
        (?:(?P<opens>\s*+\{{)|[ \t]*+:(?P<detail>{_TEXT})|{_ENDS}))
    |(?P<decoration>(?:classDef|class|style|click|scale)[ \t]++[^\s:][^\n]*+|direction[ \t]++(?:TB|BT|RL|LR|TD)\b
        |hide\ empty\ description|acc(?:Title|Descr)[ \t]*+:[^\n]*+|accDescr\s*+\{{[^}}]*+\}})
    |(?P<divider>--++(?!>))
    |(?P<closer>\}})
    |(?P<mention>(?P<named>{_NAME}){_STYLE}(?:[ \t]*+:(?P<description>{_TEXT})|{_ENDS}))""",
    _FLAGS,
)
_FENCED = re.compile(
    r"^[ \t]*+(```|~~~)[`~]*+[ \t]*+mermaid\b[^\n]*+\n(.*?)(?:^[ \t]*+\1|\Z)", re.MULTILINE | re.DOTALL
)
_ENTITY = re.compile(r"(?<!&)#(\w{1,32});")
_PSEUDO = ("[*]", "[H]", "[H*]")


def read(source: Source) -> list[Graph]:
    text = source.text.replace("\xa0", " ")  # diagrams are often copied from web pages
    check_size(edges=text.count("-->"))  # estimates, to refuse early
    source.check_items(text.count("\n"))
    graphs = [_Reader(source, text).read(start, end) for start, end in _diagrams(text)]
    if not graphs:
        raise source.not_a_machine("holds no Mermaid state diagram, which begins with `stateDiagram-v2`")
    return graphs


def _diagrams(text: str) -> Iterator[tuple[int, int]]:
    """Where the statements of each state diagram begin and end."""
    spans = [(0, len(text))] if _HEADER.match(text) else [block.span(2) for block in _FENCED.finditer(text)]
    for start, end in spans:
        if header := _HEADER.match(text, start, end):
            yield header.end(), end


class _Reader:
    def __init__(self, source: Source, text: str) -> None:
        self.source, self.text, self.diagram = source, text, StateDiagram()
        self.states: dict[str, State] = {}

    def read(self, position: int, end: int) -> Graph:
        text, diagram = self.text, self.diagram
        while (gap := _SKIP.match(text, position, end)) and (position := gap.end()) < end:
            found = _STATEMENT.match(text, position, end)
            if not found or (found["closer"] and not diagram.blocks):
                line = text[position : position + 60].partition("\n")[0].strip()
                raise self._error(f"{line!r} is not a statement of a Mermaid state diagram", position)
            self._statement(found)
            position = found.end()
        if diagram.blocks:
            raise self._error("this state's block is never closed", diagram.blocks[-1][1])
        return diagram.graph()

    def _error(self, cause: str, position: int) -> Exception:
        return self.source.error(cause, self.text.count("\n", 0, position) + 1)

    def _statement(self, found: re.Match[str]) -> None:
        match found.lastgroup:
            case "arrow":
                source, target = self._end(found["source"], True), self._end(found["target"], False)
                self.diagram.connect(source, target, one_line(_decoded(found["trigger"])))
            case "declaration":
                state = self._end(found["declared"], False)
                state.kind = (found["kind"] or found["old_kind"] or state.kind).lower()
                if found["title"] is not None:
                    state.label = one_line(_decoded(found["title"]))
                self._describe(state, found["detail"])
                if found["opens"]:
                    self.diagram.open(state, found.start())
            case "mention" if found["named"] not in _PSEUDO:
                self._describe(self._state(found["named"]), found["description"])
            case "divider":
                self.diagram.divide()
            case "closer":
                self.diagram.close()

    def _end(self, name: str, is_source: bool) -> State:
        """Mermaid has no history states, so authors borrow PlantUML's `[H]` and `Composite[H]`."""
        if not name.endswith(_PSEUDO):
            return self._state(name)
        owner, _, symbol = name.rpartition("[")
        return self.diagram.pseudo("[" + symbol, Scope(self._state(owner)) if owner else self.diagram.scope, is_source)

    def _state(self, name: str) -> State:
        """As in Mermaid's drawings, a state lies in the last block that names it."""
        scope, state = self.diagram.scope, self.states.get(name)
        if state is None:
            state = self.states[name] = self.diagram.add(name, scope)
        elif self.diagram.blocks and (state.owner, state.region) != scope:
            around = list(scope.owner.lineage())
            check_size(depth=len(around))
            if state not in around:
                state.owner, state.region = scope
        return state

    def _describe(self, state: State, text: str | None) -> None:
        """Mermaid shows a state's first description in place of its id."""
        for line in self.diagram.behaviours_removed(state, _decoded(text)):
            if state.label is None:
                state.label = line
            else:
                state.texts.setdefault("description", []).append(line)


def _decoded(text: str | None) -> str:
    """Mermaid writes character references as `#59;` and `#quot;`."""
    return _ENTITY.sub(_character, text or "")


def _character(entity: re.Match[str]) -> str:
    reference = f"&#{entity[1]};" if entity[1].isdecimal() else f"&{entity[1]};"
    return entity[0] if (character := unescape(reference)) == reference else character
