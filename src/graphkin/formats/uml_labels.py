"""The UML notation that state diagrams carry in their text: `event [guard] / action`, `entry / action` and so on."""

import re
from typing import Any, NamedTuple

_BREAK = re.compile(r"\\[nlrt]|(?i:<br ?/?>)")
_MARKUP = re.compile(
    r"</?(?:[biu]|em|strong|code|(?:color|size|font|back)(?:[: ][^<>]*+)?)>|\*\*([^\s*](?:[^*]*[^\s*])?)\*\*"
)
_BRACKET = re.compile(r"[][]")
_TRIGGER = re.compile(r"(?:[^[/(]++|\([^()]*+\)|\()*+")
_TIMER = re.compile(r"after(?:\s*\((?P<enclosed>.+)\)|\s+(?P<bare>\d[\d.]*+\s*[a-z]*))", re.IGNORECASE)
_DURATION = re.compile(r"(\d{1,15}(?:\.\d+)?)\s*(ms|s)?")
_EVENT_LIST = re.compile(r"[\w.*]++(?:\s*,\s*[\w.*]++)+")
_HOOK = re.compile(r"(?:on ?)?(entry|enter|exit|do|invoke|internal)\s*[:/]", re.IGNORECASE)
_HOOKS = {"entry": "entry", "enter": "entry", "exit": "exit", "do": "invoke", "invoke": "invoke"}
_REACTION = re.compile(r"(?:\d+\.\s*)?[\w.]++(?:,\s*[\w.]++)*+(?:\([^()]*+\))?(?:\s*\[.*\]\s*/|\s+/|/(?=\s|$|.*[(;=]))")


class Trigger(NamedTuple):
    events: list[str]
    attributes: dict[str, Any]


def one_line(text: str) -> str:
    """Text without the line breaks and the emphasis that were put in for the drawing."""
    return " ".join(_BREAK.sub(" ", _MARKUP.sub(r"\1", text)).split())


def behaviour_lines(text: str) -> list[str]:
    """A state's text, cut at those line breaks after which an action such as `exit / ...` begins."""
    lines: list[list[str]] = [[]]
    for piece in _BREAK.split(_MARKUP.sub(r"\1", text)):
        if _HOOK.match(piece.lstrip()):
            lines.append([])
        lines[-1] += piece.split()
    return [" ".join(words) for words in lines if words]


def parse_trigger(text: str) -> Trigger:
    """Split the label of an arrow. Text that does not follow the notation is the event as it stands.

    >>> parse_trigger("coin [paid > 1] / unlock();")
    Trigger(events=['coin'], attributes={'guard': 'paid > 1', 'action': 'unlock()'})
    """
    found = _TRIGGER.match(text)
    assert found
    event, rest = found[0].strip(), text[found.end() :]
    attributes: dict[str, Any] = {}
    if rest.startswith("["):
        end = _closing_bracket(rest)
        attributes["guard"], rest = rest[1:end].strip(), rest[end + 1 :].lstrip()
        if end < 0 or rest[:1] not in ("", "/"):
            return Trigger([text], {})
    attributes["action"] = _actions(rest[1:])
    attributes = {key: value for key, value in attributes.items() if value}
    if timer := _TIMER.fullmatch(event):
        return Trigger([], {"after": duration(timer["enclosed"] or timer["bare"]), **attributes})
    return Trigger(event.replace(",", " ").split() if _EVENT_LIST.fullmatch(event) else [event], attributes)


def parse_behaviour(text: str) -> tuple[str, str] | Trigger | None:
    """What a line inside a state says: an attribute such as `entry` with its actions, a reaction, or neither."""
    if hook := _HOOK.match(text):
        rest = text[hook.end() :].lstrip()
        key = _HOOKS.get(hook[1].lower())
        return (key, _actions(rest)) if key else parse_trigger(rest)
    return parse_trigger(text) if _REACTION.match(text) else None


def duration(text: str) -> int | float | str:
    """A delay in milliseconds, or else its name."""
    found = _DURATION.fullmatch(text.strip())
    if not found:
        return text.strip()
    milliseconds = round(float(found[1]) * (1000 if found[2] == "s" else 1), 6)
    return int(milliseconds) if milliseconds.is_integer() else milliseconds


def _closing_bracket(text: str) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return bracket.start()
    return -1


def _actions(text: str) -> str:
    text = text.strip()
    if text.startswith("{") and text.endswith("}"):
        text = text[1:-1]
    return "; ".join(filter(None, map(str.strip, text.split(";"))))
