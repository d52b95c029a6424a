"""Checks and renderings of the values in a JSON or YAML document."""

import json
from typing import Any, TypeVar

from graphkin.errors import InvalidGraphError
from graphkin.graph.document import json_value

T = TypeVar("T")

_TYPE_NAMES = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}
_COMPACT = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


def expect(value: Any, wanted: type[T], place: str) -> T:
    """The value, if it is of the wanted JSON type. `place` is its path in the document."""
    if not isinstance(value, wanted):
        found = _TYPE_NAMES.get(type(value), "a number")
        raise InvalidGraphError(f"at {place}: expected {_TYPE_NAMES[wanted]}, found {found}")
    return value


def inside(step: str, error: InvalidGraphError) -> InvalidGraphError:
    """The same fault as seen from one level further out, so that no path is built unless something is wrong."""
    return InvalidGraphError(str(error).replace("at $", "at $" + " ".join(step.split()), 1))


def as_list(value: Any) -> list[Any]:
    """The items of a field that holds none, one or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def copied(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of an object as attributes. Text, the usual case, needs no check."""
    return {key: value if type(value) is str else json_value(value) for key, value in fields.items()}


def compact(value: Any) -> str:
    """A value as one line of JSON that does not depend on the order of its keys."""
    return _COMPACT(value)
