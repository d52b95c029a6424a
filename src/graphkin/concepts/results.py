"""What questions about concepts return."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graphkin.concepts.options import check_count
from graphkin.errors import OptionError


class Concept(NamedTuple):
    id: str
    name: str

    def __str__(self) -> str:
        """The name, with the id where that says more."""
        return self.id if self.id.endswith(self.name) else f"{self.name} ({self.id})"


class Scored(NamedTuple):
    """A concept, with its score against the one that was asked about."""

    id: str
    name: str
    score: float

    @property
    def concept(self) -> Concept:
        return Concept(self.id, self.name)


class Contribution(NamedTuple):
    """An ancestor, by the concepts in it, and its share of a score."""

    concepts: tuple[Concept, ...]
    share: float


class Explanation(NamedTuple):
    a: Concept
    b: Concept
    measure: str
    score: float
    ancestors: list[Contribution]
    """Largest share first. For a Euclidean distance, these are the concepts that a and b lead to differently."""

    def to_dict(self) -> dict[str, Any]:
        ancestors = [{"concepts": [one._asdict() for one in held], "share": share} for held, share in self.ancestors]
        return self._asdict() | {"a": self.a._asdict(), "b": self.b._asdict(), "ancestors": ancestors}


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """The result of hierarchical clustering."""

    concepts: list[Concept]
    linkage: np.ndarray
    """As in SciPy: row i joins two clusters, at a distance, into cluster len(concepts) + i, of some size."""

    def groups(self, count: int | None = None, *, distance: float | None = None) -> list[list[Concept]]:
        """Cut the tree into `count` groups, or so that only joins up to `distance` are made."""
        if count is not None and distance is None:
            check_count("the number of groups", count)
            joins = max(0, len(self.concepts) - count)
        elif count is None and distance is not None and distance >= 0:
            joins = int(np.count_nonzero(self.linkage[:, 2] <= distance))
        else:
            raise OptionError("give either a number of groups, or a distance of 0 or more")
        members = {at: [at] for at in range(len(self.concepts))}
        for cluster, row in enumerate(self.linkage[:joins, :2].astype(int).tolist(), len(self.concepts)):
            smaller, larger = sorted(map(members.pop, row), key=len)
            larger += smaller
            members[cluster] = larger
        return [[self.concepts[at] for at in group] for group in sorted(map(sorted, members.values()))]

    def to_dict(self) -> dict[str, Any]:
        joins = [[int(left), int(right), distance, int(size)] for left, right, distance, size in self.linkage.tolist()]
        return {"concepts": [concept._asdict() for concept in self.concepts], "linkage": joins}
