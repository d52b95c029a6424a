"""JSON, with the line of each fault. A key that is given twice is a fault, for one of its values would be lost."""

import re
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import msgspec

from graphkin.graph.limits import MAX_NESTING

if TYPE_CHECKING:
    from graphkin.formats.source import Source

_KEY_OR_BRACE = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEP = {bracket: 1 if bracket in b"[{" else -1 for bracket in b"[]{}"}
_REMARKS = ("", "//", "#", "_comment", "$comment", "comment", "Comment")
"""JSON has no comments, so authors write them under these keys, as often as they need."""


def parse_json(source: "Source") -> Any:
    """The document in a file."""
    text = source.text
    if _too_deep(text):
        raise source.error(f"values are nested deeper than the limit of {MAX_NESTING} levels")
    try:
        document = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise _malformed(source, str(error)) from None
    # Every key has one colon. If as many are written as were read, and none was read as an escape, no key was lost.
    if msgspec.json.encode(document).count(b":") != text.count(":") or "\\u003a" in text or "\\u003A" in text:
        _check_keys(source)
    return document


def _too_deep(text: str) -> bool:
    """How deep a parser may recurse differs between Python versions, so the brackets outside strings are counted."""
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return False
    marks = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    return max(accumulate(map(_STEP.__getitem__, brackets)), default=0) > MAX_NESTING


def _malformed(source: "Source", message: str) -> Exception:
    cause, _, offset = message.removeprefix("JSON is malformed: ").partition(" (byte ")
    if " - at `" in cause:  # a number that is out of range, whose place the decoder does not give
        return source.error(f"malformed JSON: {cause.partition(' - at `')[0].lower()}")
    data = source.text.encode()
    place = int(offset[:-1]) if offset else len(data)
    if cause == "invalid character":
        cause = f"unexpected {data[place : place + 20].decode(errors='ignore').partition(chr(10))[0]!r}"
    return source.error(f"malformed JSON: {cause}", data.count(b"\n", 0, place) + 1)


def _check_keys(source: "Source") -> None:
    open_objects: list[set[str]] = []
    for token in _KEY_OR_BRACE.finditer(source.text):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            key = msgspec.json.decode(token[1])
            if key in open_objects[-1] and key not in _REMARKS:
                raise source.error(f"duplicate key {key!r}", source.text.count("\n", 0, token.start()) + 1)
            open_objects[-1].add(key)
