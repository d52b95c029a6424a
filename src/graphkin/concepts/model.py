"""Concepts: a DAG of concepts, and every question that can be asked of it by name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from graphkin.concepts.ancestry import top_down
from graphkin.concepts.lookup import Lookup
from graphkin.concepts.measures import Measure, all_measures
from graphkin.concepts.options import LINKAGES, MEASURES, Estimation, check_choice, check_count
from graphkin.concepts.readers import read_taxonomy
from graphkin.concepts.readers.native import from_document
from graphkin.concepts.results import Concept, Contribution, Dendrogram, Explanation, Scored
from graphkin.concepts.sets import set_score, set_table
from graphkin.concepts.tables import Tables
from graphkin.concepts.taxonomy import Taxonomy
from graphkin.errors import InvalidGraphError, OptionError, ReadError

if TYPE_CHECKING:
    from graphkin.concepts.phrases import Phrases

MAX_CELLS = 500_000_000
"""Of a dense matrix: 4 GB."""
MAX_CLUSTERED = 20_000


class Concepts:
    """A DAG whose nodes hold concepts, with edges from the general to the specific.

    A concept is given by its id, name, synonym or alternative id, in any letter case. The object is also a label
    similarity: `compare(a, b, labels=concepts)`.

    >>> nodes = {"n1": ["animal"], "n2": ["dog", "hound"], "n3": ["puppy"]}
    >>> concepts = Concepts.from_dict({"nodes": nodes, "edges": [["n1", "n2"], ["n2", "n3"]]})
    >>> concepts.probability("dog", "hound"), concepts.probability("puppy", "dog")
    (0.5, 0.0)

    After R. W. Oldford, *Towards a probabilistic model for semantic similarity on concept set DAGs* (2010).
    """

    def __init__(self, taxonomy: Taxonomy, estimation: Estimation) -> None:
        self._taxonomy, self._estimation = taxonomy, estimation
        self._order = top_down(taxonomy)
        self._lookup = Lookup(taxonomy)

    @classmethod
    def read(
        cls,
        source: str | os.PathLike[str],
        *,
        estimator: str = "ancestors",
        depth: int | None = None,
        decay: float = 1.0,
    ) -> "Concepts":
        """Read the native form, OBO, OBO Graphs JSON, SKOS, OWL, a table, a list of paths, or WordNet's folder.

        `estimator` is `ancestors`, `concepts` or `nodes`. With `depth`, only paths of at most that many steps count.
        `decay` multiplies an ancestor's probability once for each step past the first.
        """
        estimation = Estimation(estimator, depth, decay)
        try:
            return cls(read_taxonomy(source), estimation)
        except InvalidGraphError as error:
            raise ReadError(f"{os.fspath(source)}: {error}") from None

    @classmethod
    def from_dict(
        cls, document: Mapping[str, Any], *, estimator: str = "ancestors", depth: int | None = None, decay: float = 1.0
    ) -> "Concepts":
        """From `nodes` (id to concepts), `edges` ([general, specific]) and optional `synonyms`; see `read`."""
        return cls(from_document(document), Estimation(estimator, depth, decay))

    def __reduce__(self) -> tuple[Any, ...]:
        return Concepts, (self._taxonomy, self._estimation)

    def __len__(self) -> int:
        return len(self._taxonomy.ids)

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and bool(self._lookup.candidates(text))

    def __repr__(self) -> str:
        return f"<Concepts: {len(self):,} concepts in {len(self._order):,} nodes>"

    @property
    def ids(self) -> list[str]:
        """The id of every concept."""
        return list(self._taxonomy.ids)

    @property
    def counts(self) -> dict[str, int]:
        """What was read. Obsolete terms, and edges to terms that are obsolete or missing, are in no other count."""
        parents = list(map(len, self._taxonomy.parents))
        return {
            "concepts": len(self),
            "nodes": len(parents),
            "edges": sum(parents),
            "roots": parents.count(0),
            "multi_parent_nodes": sum(count > 1 for count in parents),
            "obsolete_terms": len(self._taxonomy.obsolete),
            "dangling_edges": self._taxonomy.dangling_edges,
        }

    def find(self, text: str) -> Concept:
        """The concept that the text stands for. If there is none, the error names the nearest spellings."""
        return self._lookup.concept(self._lookup.find(text))

    def probability(self, a: str, b: str) -> float:
        """Pr(a ⇝ b), the probability that a leads to b: above 0 only if a is at or above one of b's nodes."""
        return self.similarity(a, b, "probability")

    def similarity(self, a: str, b: str, measure: str = "profile") -> float:
        """The score of one pair. By the default measure it is symmetric, in [0, 1], and 1 for a concept with itself."""
        return self._measure(measure).pair(self._lookup.find(a), self._lookup.find(b))

    def similarities(self, pairs: Iterable[Sequence[str]], measure: str = "profile") -> np.ndarray:
        """The score of each pair, faster than one at a time."""
        pairs = list(pairs)
        if any(len(pair) != 2 or isinstance(pair, str) for pair in pairs):
            raise OptionError("each pair must hold two concepts")
        numbers = self._numbers([text for pair in pairs for text in pair])
        return self._measure(measure).pairs(numbers[::2], numbers[1::2])

    def matrix(
        self, rows: Iterable[str] | None = None, columns: Iterable[str] | None = None, measure: str = "profile"
    ) -> np.ndarray:
        """The score of each row with each column. Rows default to all concepts, and columns to the rows."""
        down = self._numbers(rows)
        across = down if columns is None else self._numbers(columns)
        _check_cells(len(down), len(across))
        return self._measure(measure).table(down, across)

    def similar(self, concept: str, k: int = 10, measure: str = "profile") -> list[Scored]:
        """The k other concepts that score best, best first; those with a similarity of 0 are left out."""
        check_count("k", k)
        query, scorer = self._numbers([concept]), self._measure(measure)
        scores = scorer.table(query, self._numbers(None))[0]
        eligible = np.full(len(self), True) if scorer.is_distance else scores > 0
        eligible[query] = False
        others = np.flatnonzero(eligible)
        # Rounded, so that scores which differ only by rounding errors are listed in the file's order.
        best = others[np.argsort((scores[others] if scorer.is_distance else -scores[others]).round(12), kind="stable")]
        return [Scored(*self._lookup.concept(other), float(scores[other])) for other in best[:k]]

    def set_similarity(self, a: Iterable[str], b: Iterable[str], measure: str = "profile") -> float:
        """The best-match average: each concept's best score in the other set, averaged in each set, then over both."""
        return set_score(self._measure(measure), *self._sets([a, b]))

    def set_matrix(
        self, rows: Iterable[Iterable[str]], columns: Iterable[Iterable[str]] | None = None, measure: str = "profile"
    ) -> np.ndarray:
        """`set_similarity` of each set of `rows` with each set of `columns`, which default to the rows."""
        down = self._sets(rows)
        across = down if columns is None else self._sets(columns)
        _check_cells(len(down), len(across))
        return set_table(self._measure(measure), down, across)

    def explain(self, a: str, b: str, measure: str = "profile") -> Explanation:
        """The score of a pair, with the ancestors that contribute to it."""
        scorer, first, second = self._measure(measure), self._lookup.find(a), self._lookup.find(b)
        parts = sorted(scorer.parts(first, second), key=lambda part: -part[1])
        total = sum(weight for _, weight in parts)
        ancestors = [
            Contribution(tuple(map(self._lookup.concept, held)), float(weight / total)) for held, weight in parts
        ]
        return Explanation(
            self._lookup.concept(first), self._lookup.concept(second), measure, scorer.pair(first, second), ancestors
        )

    def cluster(
        self, concepts: Iterable[str] | None = None, measure: str = "profile", *, linkage: str = "average"
    ) -> Dendrogram:
        """Cluster some concepts, or all. Of a measure's two directions the larger counts.

        A similarity becomes a distance by taking it from the greatest that the measure can give.
        """
        from scipy.cluster import hierarchy

        check_choice("linkage", linkage, LINKAGES)
        scorer = self._measure(measure)
        numbers = np.array(list(dict.fromkeys(self._numbers(concepts).tolist())))
        if not 1 <= len(numbers) <= MAX_CLUSTERED:
            raise OptionError(f"from 1 to {MAX_CLUSTERED:,} concepts can be clustered, not {len(numbers):,}; name some")
        joins = hierarchy.linkage(scorer.distances(numbers), linkage) if len(numbers) > 1 else np.empty((0, 4))
        return Dendrogram(list(map(self._lookup.concept, numbers)), joins)

    def label_matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        """The similarity of any labels: by meaning where their words are concepts, and otherwise by spelling."""
        return self._phrases.matrix(rows, columns)

    @cached_property
    def _measures(self) -> dict[str, Measure]:
        return all_measures(Tables(self._taxonomy, self._order, self._estimation))

    @cached_property
    def _phrases(self) -> "Phrases":
        from graphkin.concepts.phrases import Phrases

        return Phrases(self._taxonomy, self._lookup, self._measures["profile"])

    def _measure(self, name: str) -> Measure:
        if name not in MEASURES:
            check_choice("measure", name, MEASURES)
        return self._measures[name]

    def _numbers(self, texts: Iterable[str] | None) -> np.ndarray:
        return np.arange(len(self)) if texts is None else np.array(self._lookup.find_all(texts), np.intp)

    def _sets(self, sets: Iterable[Iterable[str]]) -> list[list[int]]:
        found = [sorted(set(self._lookup.find_all(texts))) for texts in sets]
        if not all(found):
            raise OptionError("a set of concepts is empty")
        return found


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise OptionError(f"a matrix of {rows:,} x {columns:,} is past the limit of {MAX_CELLS:,} cells; name fewer")
