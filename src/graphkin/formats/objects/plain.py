"""Python values and callbacks as the JSON values and names that a graph holds."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec

from graphkin.errors import InvalidGraphError
from graphkin.graph.document import json_value


def plain(value: Any, owner: str, key: Any = "") -> Any:
    """A copy made of JSON's types. Sets, enums, dates, dataclasses and pydantic models are converted."""
    try:
        try:
            return json_value(value)
        except InvalidGraphError:
            return json_value(msgspec.to_builtins(value, enc_hook=_unpacked, order="deterministic"))
    except (InvalidGraphError, TypeError, RecursionError) as error:
        raise InvalidGraphError(f"{f'{owner} {key}'.rstrip()}: {error}") from None


def _unpacked(value: Any) -> Any:
    return value.model_dump() if hasattr(value, "model_dump") else json_value(value)


def name_of(callback: Any) -> str:
    """What a callback is called. It is never run."""
    while isinstance(callback, partial | property):
        callback = callback.func if isinstance(callback, partial) else callback.fget
    return callback if isinstance(callback, str) else getattr(callback, "__name__", type(callback).__name__)


def named_calls(**callbacks: Iterable[Any]) -> dict[str, Any]:
    """An attribute for each list of callbacks that is not empty."""
    return {key: text for key, each in callbacks.items() if (text := "; ".join(map(name_of, each)))}


def guard(conditions: Iterable[tuple[Any, bool]]) -> dict[str, Any]:
    """The attribute for conditions that must each give the value beside it."""
    text = " and ".join(("" if wanted else "not ") + name_of(condition) for condition, wanted in conditions)
    return {"guard": text} if text else {}
