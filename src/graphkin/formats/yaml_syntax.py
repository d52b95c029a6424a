"""YAML 1.2 as JSON's types. Built from the parser's events, so tags run nothing and aliases are counted."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ruamel.yaml import YAML, YAMLError, events

from graphkin.errors import ReadError
from graphkin.graph.document import as_text
from graphkin.graph.limits import MAX_NESTING

if TYPE_CHECKING:
    from graphkin.formats.source import Source

MAX_ALIASED = 1_000_000
"""Values that aliases may stand for in all, where text counts once for each `CHARACTERS_PER_VALUE`."""
CHARACTERS_PER_VALUE = 64

_CORE = "tag:yaml.org,2002:"
_TAGS = {"!", *(_CORE + name for name in ("str", "int", "float", "bool", "null", "seq", "map"))}
_NAMING_KEYS = ("id", "label", "name", "source", "target", "initial", "uses", "event")
"""Under these keys `+1`, `1.10` and `True` are names, whose spelling a number or boolean would lose."""
_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# `007` and `.inf` stay text: as numbers they would not survive being an id, or being written as JSON.
_NUMBER = re.compile(
    r"([-+]?(?:0|[1-9][0-9]{0,99})|0x[0-9a-fA-F]{1,99}|0o[0-7]{1,99})"
    r"|[-+]?(?:\.[0-9]+|(?:0|[1-9][0-9]{0,99})(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]{1,2})?"
)


def parse_yaml(source: "Source") -> Any:
    """The document in a file, or the list of them if there are several. Keys are always text."""
    source.check_items(source.text.count("\n") + source.text.count(","))  # an estimate, to refuse early
    try:
        try:
            documents = _compose(source, pure=False)
        except YAMLError:  # the C parser is much faster, but refuses some of YAML 1.2, such as [a:b]
            documents = _compose(source, pure=True)
    except ReadError:
        raise
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:  # as for a wrong escape or version
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise source.error(f"malformed YAML: {cause}", mark and mark.line + 1) from None
    return documents[0] if len(documents) == 1 else documents


def _compose(source: "Source", *, pure: bool) -> list[Any]:
    composer = _Composer(source)
    for event in YAML(typ="safe", pure=pure).parse(source.text):
        composer.take(event)
    return [document for document in composer.open[0].value if document is not None]


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    value: Any
    anchor: str | None = None
    size_before: int = 0
    key: str | None = None


class _Composer:
    def __init__(self, source: "Source") -> None:
        self.source = source
        self.open = [_Open([])]
        self.anchors: dict[str, tuple[Any, int]] = {}
        """The value of each anchor, and its size with all aliases in it written out."""
        self.size = self.aliased = 0

    def take(self, event: Any) -> None:
        if isinstance(event, events.ScalarEvent):
            self._check_tag(event)
            value = self._scalar(event)
            size = 1 + len(event.value) // CHARACTERS_PER_VALUE
            self.size += size
            if event.anchor:
                self.anchors[event.anchor] = (value, size)
            self._add(value, event)
        elif isinstance(event, events.CollectionStartEvent):
            self._check_tag(event)
            if len(self.open) > MAX_NESTING:
                raise self._error(f"values are nested deeper than the limit of {MAX_NESTING} levels", event)
            self.open.append(_Open({} if isinstance(event, events.MappingStartEvent) else [], event.anchor, self.size))
            self.size += 1
        elif isinstance(event, events.CollectionEndEvent):
            self._close(event)
        elif isinstance(event, events.AliasEvent):
            self._repeat(event)

    def _scalar(self, event: events.ScalarEvent) -> Any:
        text, holder = event.value, self.open[-1]
        if event.style == '"' and not text.isascii():  # escapes may spell one character as two halves, as in JSON
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        is_key = holder.key is None and type(holder.value) is dict
        if is_key or event.tag in ("!", _CORE + "str") or (event.style and event.tag is None):
            return text
        value: Any
        if number := _NUMBER.fullmatch(text):
            value = int(text, 0) if number[1] else float(text)
        elif (value := _WORDS.get(text, text)) is text or value is None:
            return value
        if holder.key in _NAMING_KEYS and as_text(value) != text and all(o.key != "attributes" for o in self.open):
            return text
        return value

    def _close(self, event: Any) -> None:
        closed = self.open.pop()
        value = closed.value
        if type(value) is dict and "<<" in value:
            merged = value.pop("<<")
            for other in merged if isinstance(merged, list) else [merged]:
                if not isinstance(other, dict):
                    raise self._error("`<<` must name a mapping or a list of mappings", event)
                for key, item in other.items():
                    value.setdefault(key, item)
        if closed.anchor:
            self.anchors[closed.anchor] = (value, self.size - closed.size_before)
        self._add(value, event)

    def _repeat(self, event: Any) -> None:
        if event.anchor not in self.anchors:
            raise self._error(f"the alias *{event.anchor} has no complete anchor before it", event)
        value, size = self.anchors[event.anchor]
        self.size += size
        self.aliased += size
        if self.aliased > MAX_ALIASED:
            raise self._error(f"aliases repeat more than the limit of {MAX_ALIASED:,} values", event)
        self._add(value, event)

    def _add(self, value: Any, event: Any) -> None:
        self.source.check_items(self.size)
        holder = self.open[-1]
        if type(holder.value) is list:
            holder.value.append(value)
        elif holder.key is not None:
            holder.value[holder.key] = value
            holder.key = None
        elif not isinstance(value, str):
            raise self._error("a key must be text", event)
        elif value in holder.value:
            raise self._error(f"duplicate key {value!r}", event)
        else:
            holder.key = value

    def _check_tag(self, event: Any) -> None:
        if event.tag is not None and event.tag not in _TAGS:
            raise self._error(f"the tag {event.tag!r} is not supported; use plain YAML", event)

    def _error(self, cause: str, event: Any) -> Exception:
        return self.source.error(cause, event.start_mark.line + 1)
