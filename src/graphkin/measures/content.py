"""Classes of nodes or edges with equal content. Tables have a row or column for each class, not for each element."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from graphkin.labels.texts import Texts

# What an attribute's value is.
NUMBER, RANGED_NUMBER, TEXT, OTHER = range(4)
_HUGE = 1e300


class Value(Struct, frozen=True, order=True, array_like=True, gc=False):
    """An attribute. It carries the range that its graph declares, so it can be compared without the graph."""

    name: str
    type: int
    text: str = ""
    """The text itself, or for OTHER a spelling that equal values share."""
    number: float = 0.0
    low: float = 0.0
    high: float = 0.0


class Content(Struct, frozen=True, order=True, array_like=True, cache_hash=True, gc=False):
    """All that a measure sees of a node or edge. It is hashable, ordered, and survives msgspec's encoders."""

    label: str
    kind: str
    attributes: tuple[Value, ...]
    weight: float
    inside: str = ""
    """For a composite that is compared by its sub-machine, a hash of that."""
    own_meaning: bool = False
    """Such a composite is parallel or ordered, so its own similarity counts as well."""


def values_of(attributes: Mapping[str, Any], ranges: Mapping[str, tuple[float, float]]) -> tuple[Value, ...]:
    """Attributes in a hashable form, sorted by name."""
    values = [
        Value(name, TEXT, value) if isinstance(value, str) else _other_value(name, value, ranges.get(name))
        for name, value in attributes.items()
    ]
    values.sort()
    return tuple(values)


def _other_value(name: str, value: Any, declared: tuple[float, float] | None) -> Value:
    # Infinity, NaN and anything whose differences would overflow are only equal or not.
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _HUGE:
        if declared is None:
            return Value(name, NUMBER, "", float(value))
        low, high = (min(max(float(end), -_HUGE), _HUGE) for end in declared)
        return Value(name, RANGED_NUMBER, "", float(value), low, high)
    return Value(name, OTHER, spelling(value))


def spelling(value: Any) -> str:
    """Text that is the same exactly for equal JSON values: 1 is 1.0 but not true, and the order of keys is ignored."""
    if isinstance(value, Mapping):
        return "{" + ",".join(sorted(f"{key!r}:{spelling(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(spelling, value)) + "]"
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)


class Numbered(NamedTuple):
    """A column of text: the distinct values, and each row's position among them."""

    texts: Texts
    numbers: np.ndarray  # intp[rows]

    @classmethod
    def of(cls, column: Iterable[str]) -> "Numbered":
        positions: dict[str, int] = {}
        numbers = [positions.setdefault(text, len(positions)) for text in column]
        return cls(Texts(positions), np.array(numbers, np.intp))


class Field(NamedTuple):
    """The values of one type that one attribute has over a list of classes."""

    owners: np.ndarray  # intp[k]: the classes that have it
    values: Any  # Numbered text, or float64[3, k]: the numbers, and the low and high ends of their ranges


class Classes:
    """A list of classes, which keeps the columns that tables are made from: build it once, and use it often."""

    def __init__(self, contents: Sequence[Content], elements: Sequence[Any] = ()) -> None:
        self.contents = contents
        self.elements = elements
        """The Node or Edge of each class. Only cost functions need them."""

    def __len__(self) -> int:
        return len(self.contents)

    def subset(self, numbers: Sequence[int]) -> "Classes":
        """The classes at these positions."""
        return Classes([self.contents[at] for at in numbers], self.elements and [self.elements[at] for at in numbers])

    @cached_property
    def labels(self) -> Numbered:
        return Numbered.of([content.label for content in self.contents])

    @cached_property
    def kinds(self) -> Numbered:
        return Numbered.of([content.kind for content in self.contents])

    @cached_property
    def weights(self) -> np.ndarray:
        return np.array([content.weight for content in self.contents], np.float64)

    @cached_property
    def parts(self) -> np.ndarray:
        """Which parts each class has, as bits: 1 for a label, 2 for a kind and 4 for attributes."""
        bits = [(c.label != "") + 2 * (c.kind != "") + 4 * (c.attributes != ()) for c in self.contents]
        return np.array(bits, np.uint8)

    @cached_property
    def attribute_counts(self) -> np.ndarray:
        return np.array([len(content.attributes) for content in self.contents], np.float64)

    @cached_property
    def composites(self) -> list[int]:
        """The classes that are compared by their sub-machines."""
        return [at for at, content in enumerate(self.contents) if content.inside]

    @cached_property
    def own_meaning(self) -> np.ndarray:
        """Which of the composites are parallel or ordered."""
        return np.array([self.contents[at].own_meaning for at in self.composites], np.bool_)

    @cached_property
    def fields(self) -> "Fields":
        return Fields(self.contents)


class Fields(dict[tuple[str, int], Field]):
    """The attributes of a list of classes by name and type. Arrays are made only for those that are looked up."""

    def __init__(self, contents: Sequence[Content]) -> None:
        self.found: dict[tuple[str, int], list[tuple[int, Value]]] = {}
        for owner, content in enumerate(contents):
            for value in content.attributes:
                key = value.name, NUMBER if value.type == RANGED_NUMBER else value.type
                self.found.setdefault(key, []).append((owner, value))

    def __missing__(self, key: tuple[str, int]) -> Field:
        owners, values = zip(*self.found[key], strict=True)
        column: Any
        if key[1] == NUMBER:
            # An undeclared range is empty, so that it adds nothing to the span of a declared one.
            rows = [
                (v.number, v.low, v.high) if v.type == RANGED_NUMBER else (v.number, math.inf, -math.inf)
                for v in values
            ]
            column = np.array(rows).T
        else:
            column = Numbered.of([value.text for value in values])
        field = self[key] = Field(np.array(owners, np.intp), column)
        return field
