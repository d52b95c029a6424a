"""The scores that one search has found so far, and the bar that they set for the rest."""

from heapq import heappush, heappushpop
from typing import Any, NamedTuple

from msgspec import structs

from graphkin.measures.measure import Score

Found = tuple[int, Score]
"""A graph's position in the library, and its score."""

_LAST = 1 << 62


class Goal(NamedTuple):
    """The best `k` graphs, or all if that is None, among those whose similarity is at least `least`."""

    k: int | None = None
    least: float = 0.0


class Standings:
    """A graph is wanted if it scores above `bar`, or just that and stands no later in the library than `bar_index`.

    The bar rests on scores that a mapping has reached, so it never excludes a graph that belongs in the answer.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.bar, self.bar_index = goal.least, _LAST
        self._scores: dict[int, Score] = {}
        self._best: list[tuple[float, int]] = []  # a heap of (similarity, -index) for the best k

    def is_late(self, index: Any) -> Any:
        """Whether a graph, or each of an array of them, would lose a tie with the bar."""
        return index > self.bar_index

    def wants(self, index: int, similarity: float) -> bool:
        """Whether this similarity would clear the bar."""
        return (similarity, -index) >= (self.bar, -self.bar_index)

    def rule_out(self, index: int) -> None:
        """Forget a graph that cannot clear the bar."""
        self._scores.pop(index, None)

    def enter(self, index: int, score: Score) -> None:
        """Note a score. If the graph has one already, the tighter of each bound is kept."""
        if (earlier := self._scores.get(index)) is not None:
            score = _tightest(earlier, score)
        self._scores[index] = score
        if self.goal.k is None or score.similarity < self.goal.least:
            return
        if earlier is not None and (earlier.similarity, -index) in self._best:
            self._best.remove((earlier.similarity, -index))
            self._best.sort()
        (heappush if len(self._best) < self.goal.k else heappushpop)(self._best, (score.similarity, -index))
        if len(self._best) == self.goal.k:
            self.bar, self.bar_index = self._best[0][0], -self._best[0][1]

    def answer(self) -> tuple[list[Found], list[Found]]:
        """The hits, and the others whose upper bound clears the bar; both best first."""
        hits, undecided = [], []
        for index, score in sorted(self._scores.items(), key=lambda found: (-found[1].similarity, found[0])):
            if self.wants(index, score.similarity):
                hits.append((index, score))
            elif self.wants(index, score.upper_bound):
                undecided.append((index, score))
        return hits, undecided


def _tightest(first: Score, second: Score) -> Score:
    reached = second if second.similarity >= first.similarity else first
    bound = second if second.upper_bound <= first.upper_bound else first
    if bound.upper_bound <= reached.similarity:
        return structs.replace(reached, upper_bound=reached.similarity, distance_lower_bound=reached.distance)
    return structs.replace(reached, upper_bound=bound.upper_bound, distance_lower_bound=bound.distance_lower_bound)
