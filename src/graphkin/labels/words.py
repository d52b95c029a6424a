"""The default label similarity, which sees words whatever their case, separators and order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz import distance, process

from graphkin.labels.texts import equality_matrix, prepared

SAME_WORDS = 0.95
"""The score of labels that differ only in how their words are written. Identical text alone scores 1."""

_IDEOGRAPHS = "\u3400-\u9fff"
# Digits, an ideograph, a run of operators, or letters with their combining marks (accents, Indic and Thai vowels).
_TOKEN = re.compile(rf"\d+|[{_IDEOGRAPHS}]|[<>=!&|+]+|(?:[^\W\d_{_IDEOGRAPHS}]|[\u0300-\u036f\u0900-\u0e4e])+")
_MANY = 1000
"""From this many columns on, an index of their triples pays for itself."""
_ARTICLES = frozenset({"a", "an", "the"})


def split_words(label: str) -> list[str]:
    """The words, numbers and operators of a label, in lower case.

    >>> split_words("parseXMLFile_v2 if size>=10")
    ['parse', 'xml', 'file', 'v', '2', 'if', 'size', '>=', '10']
    """
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", label))
    return [word.casefold() for token in tokens for word in _split_camel_case(token)]


def content_words(label: str) -> list[str]:
    """The words of a label without its articles: "The door" is "door", but "Plan A" is not "Plan"."""
    words = split_words(label)
    return [word for word in words[:-1] if word not in _ARTICLES] + words[-1:]


def _split_camel_case(token: str) -> list[str]:
    if token[1:].islower() or token.isupper():
        return [token]
    cuts = [
        at
        for at in range(1, len(token))
        if token[at].isupper() and (token[at - 1].islower() or token[at + 1 : at + 2].islower())
    ]
    return [token[start:end] for start, end in zip([0, *cuts], [*cuts, len(token)], strict=True)]


class Words:
    """The share of letter triples that the words of two labels have in common (Dice's coefficient).

    Triples let `charge` find `charging`, and `Rechnung` find `Rechnungsprüfung`, with no dictionary of any language.

    >>> Words().matrix(["goToGoal"], ["goToGoal", "GO_TO_GOAL", "Go to the goal", "kick"]).tolist()
    [[1.0, 0.95, 0.95, 0.0]]
    """

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        first, second = prepared(rows, _Triples), prepared(columns, _Triples)
        common = _common_by_index if len(columns) >= _MANY else _common_by_pairs
        scores = common(first, second) / (first.sizes[:, None] + second.sizes) * (2 * SAME_WORDS)
        scores[equality_matrix(rows, columns)] = 1.0
        return scores


class _Triples:
    """The triples of each label in a list."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.sets = [_triples(label) for label in labels]
        self.sizes = np.array([len(triples) or 1 for triples in self.sets], np.float64)

    @cached_property
    def holders(self) -> dict[str, np.ndarray]:
        """For each triple, the labels that have it."""
        found = defaultdict(list)
        for label, triples in enumerate(self.sets):
            for triple in triples:
                found[triple].append(label)
        return {triple: np.array(labels, np.int32) for triple, labels in found.items()}


def _common_by_pairs(rows: _Triples, columns: _Triples) -> np.ndarray:
    """The longest common subsequence of two sorted sets is their intersection."""
    return process.cdist(rows.sets, columns.sets, scorer=distance.LCSseq.similarity, dtype=np.int32)


def _common_by_index(rows: _Triples, columns: _Triples) -> np.ndarray:
    """The same counts, without a look at the many pairs of labels that share nothing."""
    holders, counts = columns.holders, np.zeros((len(rows.sets), len(columns.sets)), np.int32)
    for row, triples in enumerate(rows.sets):
        if shared := [holders[triple] for triple in triples if triple in holders]:
            counts[row] = np.bincount(np.concatenate(shared), minlength=len(columns.sets))
    return counts


@lru_cache(maxsize=1 << 16)
def _triples(label: str) -> tuple[str, ...]:
    return tuple(sorted({triple for word in content_words(label) or label for triple in _triples_of_word(word)}))


@lru_cache(maxsize=1 << 14)
def _triples_of_word(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[at : at + 3] for at in range(len(word))]
