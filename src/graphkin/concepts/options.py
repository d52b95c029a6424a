"""The names and settings that a user chooses from."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from graphkin.errors import OptionError

MEASURES = (
    "profile",
    "resnik",
    "lin",
    "wu-palmer",
    "probability",
    "information",
    "subsumption",
    "euclidean",
    "euclidean-information",
)
ESTIMATORS = ("ancestors", "concepts", "nodes")
LINKAGES = ("average", "complete", "single")


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"{option} is {value!r}; it must be one of {', '.join(choices)}")


def check_count(option: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise OptionError(f"{option} is {value!r}; it must be a whole number, 1 or more")


@dataclass(frozen=True)
class Estimation:
    """How Pr(a ⇝ b) is estimated."""

    estimator: str = "ancestors"
    depth: int | None = None
    decay: float = 1.0

    def __post_init__(self) -> None:
        check_choice("estimator", self.estimator, ESTIMATORS)
        if self.depth is not None:
            check_count("depth", self.depth)
        if not isinstance(self.decay, Real) or not 0 < float(self.decay) <= 1:
            raise OptionError(f"decay is {self.decay!r}; it must be above 0 and at most 1")
