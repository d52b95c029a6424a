"""Concepts as a label similarity: labels are split into words, which match by meaning or else by spelling."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from graphkin.concepts.lookup import Lookup, base_forms
from graphkin.concepts.measures import Measure
from graphkin.concepts.products import Groups, best_match_average
from graphkin.concepts.taxonomy import Taxonomy
from graphkin.labels.texts import Texts, prepared
from graphkin.labels.words import SAME_WORDS, Words, content_words

_UNKNOWN = -1
_KEPT_CONCEPTS = 300
_LONGEST_NAME = 5
"""In words, for a concept's name to be recognised inside a longer label."""
_PLAIN = re.compile(r"[A-Za-z](?:[a-z]{3,}(?: [a-z]{4,})+|[a-z]*)")
"""Text that splitting would only put in lower case."""


class _Reading(NamedTuple):
    """Labels as groups of terms, each of which is a word or a run of words."""

    groups: Groups
    terms: Texts
    concepts: np.ndarray
    """By term."""


class _Labels(NamedTuple):
    wholes: np.ndarray
    """By label, the concept that it names as a whole."""
    understood: np.ndarray
    """By label, whether any part of it is a concept."""
    by_words: _Reading
    by_names: _Reading
    """As `by_words`, but a run of words that names a concept is one term."""


class Phrases:
    """Two labels that both name a concept score as those concepts do.

    Others score the better of their spelling and, if each holds some concept, the best-match average of their terms.
    """

    def __init__(self, taxonomy: Taxonomy, lookup: Lookup, measure: Measure) -> None:
        self._irregular, self._lookup, self._measure = taxonomy.inflections, lookup, measure
        names = _by_words(list(zip(taxonomy.names, range(len(taxonomy.names)), strict=True)))
        self._concepts = _by_words(taxonomy.synonyms) | names
        self._parsed = lru_cache(maxsize=1 << 16)(self._parse)
        self._met = np.empty(0, np.intp), np.empty((0, 0))

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        scores = Words().matrix(rows, columns)
        down, across = prepared(rows, self._labels), prepared(columns, self._labels)
        if down.understood.any() and across.understood.any():
            meaning = self._matched(down.by_words, across.by_words)
            if down.by_names is not down.by_words or across.by_names is not across.by_words:
                np.maximum(meaning, self._matched(down.by_names, across.by_names), out=meaning)
            meaning *= SAME_WORDS * np.outer(down.understood, across.understood)
            np.maximum(scores, meaning, out=scores)
        return self._with_meaning(scores, down.wholes, across.wholes)

    def _matched(self, down: _Reading, across: _Reading) -> np.ndarray:
        terms = self._with_meaning(Words().matrix(down.terms, across.terms), down.concepts, across.concepts)
        return best_match_average(terms, down.groups, across.groups)

    def _with_meaning(self, scores: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
        """The scores, overwritten wherever both the row and the column are concepts."""
        rows, columns = np.flatnonzero(down != _UNKNOWN), np.flatnonzero(across != _UNKNOWN)
        scores[np.ix_(rows, columns)] = self._table(down[rows], across[columns])
        return scores

    def _table(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The same few words recur in one comparison after another, so their scores are kept."""
        met, scores = self._met
        concepts = np.unique(np.concatenate([met, rows, columns]))
        if len(concepts) > _KEPT_CONCEPTS:
            return self._measure.table(rows, columns)
        if len(concepts) > len(met):
            met, scores = self._met = concepts, self._measure.table(concepts, concepts)
        return scores[met.searchsorted(rows)[:, None], met.searchsorted(columns)]

    def _labels(self, labels: Sequence[str]) -> _Labels:
        parsed = list(map(self._parsed, labels))
        words, names = [entry[2] for entry in parsed], [entry[3] for entry in parsed]
        by_words = self._reading(words)
        return _Labels(
            wholes=np.array([entry[0] for entry in parsed], np.intp),
            understood=np.array([entry[1] for entry in parsed], bool),
            by_words=by_words,
            by_names=by_words if names == words else self._reading(names),
        )

    def _reading(self, labels: list[list[str]]) -> _Reading:
        number: dict[str, int] = {}
        groups, _ = Groups.of([[number.setdefault(term, len(number)) for term in terms] for terms in labels])
        return _Reading(groups, Texts(number), np.array(list(map(self._concept, number)), np.intp))

    def _parse(self, label: str) -> tuple[int, bool, list[str], list[str]]:
        """One label's part of each field of `_Labels`."""
        words = content_words(label)
        # An inflected word is not quite its concept: `Opening` and `Opened` are different states.
        named = self._lookup.candidates(label, inflected=False)
        whole = named[0] if len(named) == 1 else self._concepts.get(" ".join(words), _UNKNOWN)
        names = list(self._names(words))
        return whole, any(self._concept(term) != _UNKNOWN for term in words + names), words, names

    def _names(self, words: list[str]) -> Iterator[str]:
        """The words, with each longest run that names a concept joined."""
        start = 0
        while start < len(words):
            ends = range(min(len(words), start + _LONGEST_NAME), start + 1, -1)
            end = next((end for end in ends if " ".join(words[start:end]) in self._concepts), start + 1)
            yield " ".join(words[start:end])
            start = end

    def _concept(self, term: str) -> int:
        if term in self._concepts:
            return self._concepts[term]
        return next(
            (self._concepts[base] for base in base_forms(term, self._irregular) if base in self._concepts), _UNKNOWN
        )


def _by_words(aliases: list[tuple[str, int]]) -> dict[str, int]:
    """Concepts by the words of their names. `hill` outranks `the hill`; words that name two equally well name none."""
    plain: dict[str, int] = {}
    others: dict[str, int] = {}
    for text, concept in aliases:
        lower = text.lower()
        words = lower if _PLAIN.fullmatch(text) else " ".join(content_words(text))
        concepts = plain if words == lower else others
        if words and concepts.setdefault(words, concept) != concept:
            concepts[words] = _UNKNOWN
    return others | plain
