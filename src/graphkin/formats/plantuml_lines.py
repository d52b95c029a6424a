"""The statements of a PlantUML file: its diagrams, without comments, preprocessor lines, styles and captions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphkin.formats.source import MAX_BYTES, Source

Line = tuple[int, str]

_START = re.compile(r"@start(\w+)\s*(.*)", re.IGNORECASE)
_DEFINE = re.compile(r"!(?:define\s+(\w++)(?:\s+|$)|(?:global\s+)?(\$\w++)\s*(\??)=\s*)(.*)", re.IGNORECASE)
_INCLUDE = re.compile(r"!(?:include\w*|import)\s+(.+)", re.IGNORECASE)
_WORD = re.compile(r"\$?\w+")
_DECORATION = re.compile(
    r"""!(?:theme|pragma|option|assume|log|startsub|endsub)\b.*
    |(?:left\ to\ right|top\ to\ bottom)\s+direction|rotate|allow_?mixing
    |(?:hide|show|skin|skinparam(?:locked)?|scale|minwidth|page|sprite|set|url|remove|restore)\s++(?![-:<]-*+[^<]).*
    |(?:(?:left|right|center)\s*)?(?:title|caption|header|footer|legend|mainframe)(?:\s*:|\s++(?![-<]-*+[^<a-z])).*
    |<style\b.*""",
    re.IGNORECASE | re.VERBOSE,
)
_TEXT_BLOCK = re.compile(
    r"(?:(?:left|right|center)\s*)?(title|caption|header|footer|legend)(?:\s+(?:top|bottom|left|right|center))*",
    re.IGNORECASE,
)
_BRACE_BLOCK = re.compile(r"(?:skinparam|sprite|json|map)(?:\s[^:]*)?\{", re.IGNORECASE)
_NOTE = re.compile(
    r"""note\s++(?:(?P<inline>"[^"]*+"\s+)?as\s+(?P<name>[\w.]++)|(?:left|right|top|bottom|o[nf]\s+link)\b)
    (?:"[^"]*+"|\#[\w.:;|/\\-]*[\w;]|\[\[[^]]*+\]\]|[^:"])*+(?P<text>:.*)?""",
    re.IGNORECASE | re.VERBOSE,
)


class Block(NamedTuple):
    """The text between `@startuml` and `@enduml`."""

    name: str
    lines: list[Line]


def blocks(source: Source) -> Iterator[Block]:
    """A file without `@start` is one diagram, as a file that is meant to be included."""
    lines = list(_without_comments(source))
    block, opened, any_start = None, 0, False
    for number, line in lines:
        if start := _START.fullmatch(line):
            any_start = True
            if block:
                break
            block, opened = Block(start[2].strip('"'), []) if start[1].lower() == "uml" else None, number
        elif block and line.lower().startswith("@end"):
            yield block
            block = None
        elif block:
            block.lines.append((number, line))
    if block:
        raise source.error("this @startuml has no @enduml", opened)
    if not any_start:
        yield Block("", lines)


def _without_comments(source: Source) -> Iterator[Line]:
    lines = enumerate(source.text.split("\n"), 1)
    for number, line in lines:
        pieces = [line.strip()]
        while pieces[-1].endswith("\\") and not pieces[-1].endswith("\\\\") and not pieces[0].startswith("'"):
            pieces[-1:] = pieces[-1][:-1], next(lines, (0, ""))[1].rstrip()
        line = "".join(pieces)
        if line.startswith("/'"):
            opened, line = number, line[2:]
            while "'/" not in line:
                number, line = next(lines, (0, ""))
                if not number:
                    raise source.error("this comment is never closed", opened)
            line = line.partition("'/")[2].strip()
        if line.endswith("'/") and "/'" in line:
            line = line.rpartition("/'")[0].rstrip()
        if line and not line.startswith("'"):
            yield number, line


class Statements:
    """The lines of a diagram that describe the machine."""

    def __init__(self, source: Source, block: Block) -> None:
        self.notes: set[str] = set()
        """The names of floating notes, which arrows can be drawn to."""
        self.includes: list[Line] = []
        self._source, self._lines = source, iter(block.lines)
        self._constants: dict[str, str] = {}
        self._growth = 0

    def __iter__(self) -> Iterator[Line]:
        for number, line in self._lines:
            if line[0] == "!" and not _DECORATION.fullmatch(line):
                self._directive(number, line)
            elif (line := self._substituted(number, line)) and not self._passed_over(number, line):
                yield number, line

    def _directive(self, number: int, line: str) -> None:
        if (define := _DEFINE.fullmatch(line)) and "%" not in define[4]:
            name, value = define[1] or define[2], self._substituted(number, define[4])
            if not (define[3] and name in self._constants):
                self._constants[name] = value.strip("\"'") if define[2] else value
        elif include := _INCLUDE.fullmatch(line):
            if not include[1].startswith("<"):  # PlantUML's standard library holds only icons and styles
                self.includes.append((number, include[1]))
        else:
            raise self._source.error(
                f"{line[:40]!r} needs the preprocessor; read what `plantuml -preproc` writes", number
            )

    def _substituted(self, number: int, line: str) -> str:
        def value(word: re.Match[str]) -> str:
            text = self._constants.get(word[0], word[0])
            self._growth += len(text) - len(word[0])
            if self._growth > MAX_BYTES >> 4:
                raise self._source.error(f"constants add more than the limit of {MAX_BYTES >> 24} MB of text", number)
            return text

        return _WORD.sub(value, line).strip() if self._constants else line

    def _passed_over(self, number: int, line: str) -> bool:
        """Whether a line is only about the drawing. If it opens a block, the block is passed over too."""
        if note := _NOTE.fullmatch(line):
            self.notes.add(note["name"] or "")
            if not (note["text"] or note["inline"]):
                self._skip_to(number, r"\}" if line.endswith("{") else r"end\s?note")
        elif text := _TEXT_BLOCK.fullmatch(line):
            self._skip_to(number, rf"end\s?{text[1]}")
        elif line.lower() == "<style>":
            self._skip_to(number, "</style>")
        elif _BRACE_BLOCK.fullmatch(line):
            self._skip_to(number, r"\}", nests=True)
        else:
            return bool(_DECORATION.fullmatch(line))
        return True

    def _skip_to(self, opened: int, closer: str, *, nests: bool = False) -> None:
        depth, closes = 1, re.compile(closer + ",?", re.IGNORECASE).fullmatch
        for _, line in self._lines:
            depth += (nests and line.endswith("{")) - bool(closes(line))
            if depth == 0:
                return
        raise self._source.error("this block is never closed", opened)
