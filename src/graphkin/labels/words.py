"""The default label similarity, which sees words whatever their case, separators and order."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import distance, process

from graphkin.labels.texts import equality_matrix, prepared

SAME_WORDS = 0.95
"""The score of labels that differ only in how their words are written. Identical text alone scores 1."""

_IDEOGRAPHS = "\u3400-\u9fff"
# Digits, an ideograph, a run of operators, or letters with their combining marks (accents, Indic and Thai vowels).
_TOKEN = re.compile(rf"\d+|[{_IDEOGRAPHS}]|[<>=!&|+]+|(?:[^\W\d_{_IDEOGRAPHS}]|[\u0300-\u036f\u0900-\u0e4e])+")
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
        # The longest common subsequence of two sorted sets is their intersection, so Indel gives Dice's coefficient.
        scores = process.cdist(
            prepared(rows, _all_triples),
            prepared(columns, _all_triples),
            scorer=distance.Indel.normalized_similarity,
            dtype=np.float64,
        )
        scores *= SAME_WORDS
        scores[equality_matrix(rows, columns)] = 1.0
        return scores


def _all_triples(labels: Sequence[str]) -> list[tuple[str, ...]]:
    return [_triples(label) for label in labels]


@lru_cache(maxsize=1 << 16)
def _triples(label: str) -> tuple[str, ...]:
    padded = [f" {word} " for word in content_words(label) or label]
    return tuple(sorted({word[at : at + 3] for word in padded for at in range(len(word) - 2)}))
