"""Every option of a comparison, declared once for `compare`, `diff`, `search`, `pairs` and the command line."""

# ruff: noqa: RUF009 (`_option` returns a dataclass field)
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral, Real
from typing import Any, NamedTuple

from graphkin.errors import OptionError

MEASURES = ("default", "weighted", "edit", "correspondence", "attribute")
HIERARCHIES = ("across", "attribute", "structural", "flat")
LABELS = ("words", "exact", "levenshtein", "embedding")
DIVISORS = ("max", "mean")
PARTS = ("label", "kind", "attributes")
PAPER_MEASURES: dict[str, tuple[str, str]] = {"ATTR": ("attribute", "attribute")} | {
    prefix + hierarchy[0].upper(): (measure, hierarchy)
    for prefix, measure in (("ED", "edit"), ("CS", "correspondence"), ("WS", "weighted"))
    for hierarchy in HIERARCHIES[1:]
}
"""The ten names of Flórez-Puga et al. (2010), each with its measure and hierarchy mode."""

COSTS = ("node_insert", "node_delete", "node_relabel", "edge_insert", "edge_delete", "edge_relabel")
MOST_COST = 1_000_000
"""The most that inserting or deleting may cost. Beyond it, rounding would hide differences of ordinary size."""
TUNED_PART_WEIGHTS = (0.4, 0.2, 0.4)
TUNED_EDGE_STRUCTURE = 0.6
TUNED_LINK_WEIGHT = 0.2
TUNED_UNNAMED_WEIGHT = 0.5

_ONLY_FOR = {
    "contains": "weighted",
    "divisor": "weighted",
    "threshold": "correspondence",
    "split_cost": "correspondence",
    "use_weights": "correspondence",
} | dict.fromkeys(COSTS, "edit")

Cost = float | Callable[..., float]


class Recipe(NamedTuple):
    """What the options come to once names are looked up and defaults filled in."""

    measure: str
    """One of weighted, edit, correspondence and attribute."""
    hierarchy: str
    labels: Any
    part_weights: tuple[float, ...]
    edge_structure: float
    link_weight: float
    unnamed_weight: float
    divisor: str
    paper: bool
    """One of the paper's ten: nodes that both have attributes are compared by them alone."""
    tuned: bool
    """The default measure."""
    cost_functions: bool
    """Some edit cost is a function, which may tell apart nodes of equal content."""


def _option(default: Any, explanation: str) -> Any:
    return field(default=default, metadata={"help": explanation})


@dataclass(frozen=True)
class Options:
    """How two graphs are compared. The fields keep what was given; `recipe` holds what it comes to.

    Each edit cost may also be a function of the Node or Edge, or of the two that are relabelled.

    >>> Options(measure="wss").recipe[:3]
    ('weighted', 'structural', 'levenshtein')
    """

    measure: str | None = _option(
        None,
        "weighted, edit, correspondence, attribute, or one of ATTR, EDA, EDS, EDF, CSA, CSS, CSF, WSA, WSS and WSF. "
        "The default is weighted, tuned for retrieval.",
    )
    hierarchy: str | None = _option(None, "How nested nodes count: across (default), attribute, structural or flat.")
    labels: Any = _option(
        None,
        "How text is compared: words (default), exact, levenshtein, embedding or embedding:MODEL. "
        "In Python, also a Concepts object or a function of two labels.",
    )
    depth: int | None = _option(None, "How many levels the flat hierarchy dissolves. The default is all.")
    contains: bool = _option(False, "Ask how much of the first graph is in the second. The label * matches any label.")
    threshold: float = _option(0.0, "For correspondence: a node or edge similarity below this counts as 0.")
    split_cost: float = _option(1.0, "For correspondence: the cost of each node that has several partners.")
    use_weights: bool = _option(False, "For correspondence: multiply each node and edge by its weight.")
    part_weights: Sequence[float] | Mapping[str, float] | None = _option(
        None, "How much label, kind and attributes count in the similarity of two nodes or edges: three numbers."
    )
    edge_structure: float | None = _option(None, "The share of an edge's similarity earned for joining paired nodes.")
    link_weight: float | None = _option(None, "The weight of the links for nesting, child order and initial states.")
    unnamed_weight: float | None = _option(
        None, "Multiplies the weight of each node and edge that has no label, or only its kind as its label."
    )
    divisor: str | None = _option(None, "For weighted: divide by the max or the mean of the two graphs' weights.")
    node_insert: Cost = _option(1.0, "For edit: the cost of inserting a node.")
    node_delete: Cost = _option(1.0, "For edit: the cost of deleting a node.")
    node_relabel: Cost = _option(1.0, "For edit: relabelling a node costs this times (1 - similarity).")
    edge_insert: Cost = _option(1.0, "For edit: the cost of inserting an edge.")
    edge_delete: Cost = _option(1.0, "For edit: the cost of deleting an edge.")
    edge_relabel: Cost = _option(1.0, "For edit: relabelling an edge costs this times (1 - similarity).")
    pins: Sequence[tuple[str, str]] = _option((), "Pairs of node ids, one from each graph, that must be paired.")
    budget: int | None = _option(
        None, "The most solver steps for one pair of graphs. If they run out, the best mapping comes with bounds."
    )
    time_limit: float | None = _option(
        None, "The most seconds for one pair, or one query of a search. It makes results depend on the machine."
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "pins", _checked_pins(self.pins))
        if self.part_weights is not None:
            object.__setattr__(self, "part_weights", _checked_part_weights(self.part_weights))
        self._check_numbers()
        self._check_relevance()

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Options":
        """As `Options(**keywords)`, but an unknown name is an OptionError, and None stands for any default."""
        names = [option.name for option in fields(cls)]
        for name in keywords:
            if name not in names:
                close = get_close_matches(name, names, n=3, cutoff=0.5) or names
                raise OptionError(f"there is no option {name!r}; try {', '.join(close)}")
        return cls(**{name: value for name, value in keywords.items() if value is not None})

    @cached_property
    def recipe(self) -> Recipe:
        """The measure, hierarchy mode, label similarity and weights that these options select."""
        name = _choice("measure", self.measure, (*MEASURES, *PAPER_MEASURES), "default")
        paper, tuned = name in PAPER_MEASURES, name == "default"
        measure, implied = PAPER_MEASURES.get(name, ("weighted" if tuned else name, "across"))
        hierarchy = _choice("hierarchy", self.hierarchy, HIERARCHIES, implied)
        if paper and measure != "attribute" and hierarchy != implied:
            raise OptionError(f"{name} means hierarchy {implied!r}; for {hierarchy!r}, name the measure {measure!r}")
        labels = _checked_labels(self.labels, "levenshtein" if paper else "words")
        part_weights = _checked_part_weights(self.part_weights or (TUNED_PART_WEIGHTS if tuned else (1, 1, 1)))
        structure = _share("edge_structure", self.edge_structure, TUNED_EDGE_STRUCTURE if tuned else 0.0)
        link_weight = _share("link_weight", self.link_weight, TUNED_LINK_WEIGHT if tuned else 1.0)
        unnamed = _share("unnamed_weight", self.unnamed_weight, TUNED_UNNAMED_WEIGHT if tuned else 1.0)
        divisor = _choice("divisor", self.divisor, DIVISORS, "mean" if tuned else "max")
        functions = any(callable(getattr(self, cost)) for cost in COSTS)
        return Recipe(
            measure, hierarchy, labels, part_weights, structure, link_weight, unnamed, divisor, paper, tuned, functions
        )

    def _check_numbers(self) -> None:
        _check_number("threshold", self.threshold, most=1)
        _check_number("split_cost", self.split_cost)
        for name in COSTS:
            if not callable(getattr(self, name)):
                _check_number(name, getattr(self, name), most=math.inf if name.endswith("relabel") else MOST_COST)
        if self.time_limit not in (None, math.inf):
            _check_number("time_limit", self.time_limit)
        for name, value in (("depth", self.depth), ("budget", self.budget)):
            if value is not None and (not isinstance(value, Integral) or value < 0):
                raise OptionError(f"{name} must be a whole number, 0 or more, not {value!r}")

    def _check_relevance(self) -> None:
        """An option that would be ignored is refused, as the score would not be the one asked for."""
        recipe = self.recipe
        for name, measure in _ONLY_FOR.items():
            if recipe.measure != measure and getattr(self, name) != getattr(Options, name):
                raise OptionError(f"{name} applies to the {measure} measure, not to {recipe.measure}")
        if self.depth is not None and recipe.hierarchy != "flat":
            raise OptionError(f"depth applies to the flat hierarchy, not to {recipe.hierarchy}")
        for name in ("link_weight", "unnamed_weight"):
            if getattr(self, name) is not None and not (recipe.measure == "weighted" or self.use_weights):
                raise OptionError(f"{name} applies where weights count, and the {recipe.measure} measure ignores them")
        if self.divisor is not None and self.contains:
            raise OptionError("divisor does not apply with contains, which divides by the first graph's weight")
        if self.pins and recipe.measure == "attribute":
            raise OptionError("pins do not apply to the attribute measure, which pairs no nodes")


def _choice(option: str, given: Any, choices: Sequence[str], default: str) -> str:
    if given is None:
        return default
    for choice in choices:
        if isinstance(given, str) and given.lower() == choice.lower():
            return choice
    raise OptionError(f"{option} must be one of {', '.join(choices)}, not {given!r}")


def _check_number(option: str, value: Any, most: float = math.inf) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) <= most and math.isfinite(value)):
        wanted = "a finite number, 0 or more" if most == math.inf else f"a number from 0 to {most:,}"
        raise OptionError(f"{option} must be {wanted}, not {value!r}")


def _share(option: str, given: Any, default: float) -> float:
    if given is None:
        return default
    _check_number(option, given, most=1)
    return float(given)


def _checked_labels(labels: Any, default: str) -> Any:
    if isinstance(labels, str) and labels.startswith("embedding:"):
        return labels
    if labels is None or isinstance(labels, str):
        return _choice("labels", labels, LABELS, default)
    if callable(labels) or hasattr(labels, "label_matrix") or hasattr(labels, "matrix"):
        return labels
    raise OptionError(f"labels must be one of {', '.join(LABELS)}, a Concepts object or a function, not {labels!r}")


def _checked_part_weights(given: Any) -> tuple[float, ...]:
    weights = given
    if isinstance(given, Mapping):
        weights = [given.get(part, 0.0) for part in PARTS] if set(given) <= set(PARTS) else ()
    if not hasattr(weights, "__len__") or len(weights) != len(PARTS):
        raise OptionError(f"part_weights must be three numbers, for label, kind and attributes, not {given!r}")
    for weight in weights:
        _check_number("each of part_weights", weight)
    if not any(weights):
        raise OptionError("part_weights must not all be 0")
    return tuple(map(float, weights))


def _checked_pins(given: Any) -> tuple[tuple[str, str], ...]:
    pins = list(given.items()) if isinstance(given, Mapping) else given
    if not isinstance(pins, list | tuple | set | frozenset) or not all(map(_is_pair_of_ids, pins)):
        raise OptionError(f"pins must be pairs of node ids, such as [('idle', 'waiting')], not {given!r}")
    return tuple(sorted({(first, second) for first, second in pins}))


def _is_pair_of_ids(pin: Any) -> bool:
    return isinstance(pin, list | tuple) and len(pin) == 2 and all(isinstance(end, str) for end in pin)
