"""Godot's text scenes and resources (.tscn, .tres): sections in brackets, each followed by `key = value` lines."""

import re
from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

from graphkin.formats.tokens import Complaint, Tokens
from graphkin.graph.limits import check_size

_BLANK = r"(?:\s+|;[^\n]*)*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(
    rf"""{_BLANK}
    (?:(?P<string>[&^@]?{_STRING})
      |(?P<number>-?[0-9]{{1,30}}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?)
      |(?P<word>-?[^\W\d]\w*)
      |(?P<mark>.)
      |(?P<end>))""",
    re.VERBOSE | re.DOTALL,
)
_KEY = re.compile(rf'(?:{_STRING}|[^="\n]++)[ \t]*+=', re.DOTALL)
_PACKED = re.compile(r'[^()"]*+\)')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_CONSTANTS = {"true": True, "false": False, "null": None, "nil": None}


class Call(NamedTuple):
    """A value such as `Vector2(1, 0)` or `SubResource("7")`."""

    name: str
    arguments: list[Any]


class Section(NamedTuple):
    tag: str
    header: dict[str, Any]
    properties: dict[str, Any]
    line: int


def parse_sections(text: str, complain: Complaint) -> Iterator[Section]:
    tokens = Tokens(_TOKEN, text, complain)
    line, counted = 1, 0
    while tokens.kind != "end":
        line, counted = line + text.count("\n", counted, tokens.start), tokens.start
        tokens.expect("[", "a section such as [gd_scene]")
        section = Section(tokens.expect("word", "a section's name"), {}, {}, line)
        while not tokens.skip("]"):
            key = tokens.expect("word", "a name or ']'")
            tokens.expect("=")
            section.header[key] = _value(tokens, 1)
        while tokens.kind not in ("[", "end"):
            key = _key(tokens)
            section.properties[key] = _value(tokens, 1)
        yield section


def _key(tokens: Tokens) -> str:
    found = _KEY.match(tokens.text, tokens.start)
    if not found:
        raise tokens.unexpected("a line such as `key = value`")
    tokens.position = found.end()
    tokens.advance()
    key = found[0][:-1].strip()
    return _text(key) if key.startswith('"') else key


def _text(literal: str) -> str:
    return _ESCAPE.sub(_unescape, literal.lstrip("&^@")[1:-1])


def _unescape(escape: re.Match[str]) -> str:
    if escape[1] and not 0xD800 <= (code := int(escape[1], 16)) <= 0xDFFF:
        return chr(code)
    return _ESCAPED.get(escape[2], escape[2]) if escape[2] else escape[0]


def _value(tokens: Tokens, depth: int) -> Any:
    check_size(depth=depth)
    if tokens.kind == "string":
        return _text(tokens.advance())
    if tokens.kind == "number":
        digits = tokens.advance()
        number = int(digits) if digits.lstrip("-").isdigit() else float(digits)
        return number if isfinite(number) else digits
    if tokens.skip("["):
        return _items(tokens, "]", depth)
    if tokens.skip("{"):
        return _items(tokens, "}", depth)
    name = tokens.expect("word", "a value")
    if name in ("Array", "Dictionary") and tokens.skip("["):
        _items(tokens, "]", depth)  # the types of the elements
    if tokens.kind != "(":
        return _CONSTANTS.get(name, name)
    if name.startswith(("Packed", "Pool")) and (numbers := _PACKED.match(tokens.text, tokens.position)):
        # Meshes and key frames make up most of a scene, so their numbers stay one piece of text.
        tokens.position = numbers.end()
        tokens.advance()
        return Call(name, [" ".join(numbers[0][:-1].split())])
    tokens.advance()
    return Call(name, _items(tokens, ")", depth))


def _items(tokens: Tokens, closer: str, depth: int) -> list[Any]:
    """The values up to `closer`. The keys and values of a dictionary alternate."""
    items = []
    while not tokens.skip(closer):
        items.append(_value(tokens, depth + 1))
        if tokens.kind in (",", ":"):
            tokens.advance()
        elif tokens.kind != closer:
            raise tokens.unexpected(f"',' or {closer!r}")
    return items
