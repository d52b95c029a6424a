"""From the text that a user gives to a concept's number."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

from graphkin.concepts.results import Concept
from graphkin.concepts.taxonomy import Alias, Taxonomy
from graphkin.errors import GraphkinError

_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
_KINDS = ("ids", "names", "other_ids", "synonyms", "replaced")
"""The fields of a taxonomy that name concepts, those with the better claim first."""
_SUGGESTIONS = 5


class UnknownConceptError(GraphkinError):
    """The text names no concept, or several."""


def folded(text: str) -> str:
    """The text without the differences that do not matter in a name: letter case, underscores and spacing."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.replace("_", " ").casefold().split())


def base_forms(word: str, irregular: dict[str, list[str]] | None) -> Iterator[str]:
    """What an inflected English word may come from, likeliest first. Most guesses are not words."""
    yield from (irregular or {}).get(word, ())
    for ending, base in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1:
            yield stem + base
            if ending in ("ed", "ing") and not base and stem[-1] == stem[-2]:
                yield stem[:-1]


class Lookup:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._known = dict(zip(taxonomy.ids, range(len(taxonomy.ids)), strict=True))
        self._indexes: dict[str, dict[str, list[Alias]]] = {}

    def find(self, text: str) -> int:
        """The one concept that the text stands for."""
        if not isinstance(text, str):
            raise UnknownConceptError(f"a concept is given by its id or name as text, not as {text!r}")
        if text not in self._known:
            found = self.candidates(text)
            if len(found) != 1:
                raise UnknownConceptError(self._ambiguous(text, found) if found else self._unknown(text))
            self._known[text] = found[0]
        return self._known[text]

    def find_all(self, texts: Iterable[str]) -> list[int]:
        """The concept of each text. Text on its own counts as a list of one."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        try:
            return list(map(self._known.__getitem__, texts))
        except (KeyError, TypeError):
            return list(map(self.find, texts))

    def candidates(self, text: str, *, inflected: bool = True) -> list[int]:
        """The concepts that have the best claim to the text."""
        key, irregular = folded(text), self._taxonomy.inflections if inflected else None
        for form in [key] if irregular is None else [key, *base_forms(key, irregular)]:
            for kind in _KINDS:
                if aliases := self._index(kind).get(form):
                    exact = [alias for alias in aliases if alias[0] == text]
                    return list(dict.fromkeys(concept for _, concept in exact or aliases))
        return []

    def concept(self, number: int) -> Concept:
        return Concept(self._taxonomy.ids[number], self._taxonomy.names[number])

    def _index(self, kind: str) -> dict[str, list[Alias]]:
        """One kind of text, by its folded form."""
        if kind not in self._indexes:
            texts = getattr(self._taxonomy, kind)
            index: dict[str, list[Alias]] = {}
            if kind != "names" or texts != self._taxonomy.ids:
                for alias in zip(texts, count()) if kind in ("ids", "names") else texts:
                    index.setdefault(folded(alias[0]), []).append(alias)
            self._indexes[kind] = index
        return self._indexes[kind]

    def _listed(self, concepts: Iterable[int]) -> str:
        first = list(dict.fromkeys(concepts))
        shown = [repr(str(self.concept(number))) for number in first[:_SUGGESTIONS]]
        return ", ".join(shown) + ", ..." * (len(first) > _SUGGESTIONS)

    def _ambiguous(self, text: str, found: list[int]) -> str:
        return f"{text!r} stands for {len(found):,} concepts; give one of their ids: {self._listed(found)}"

    def _unknown(self, text: str) -> str:
        from rapidfuzz import fuzz, process

        key = folded(text)
        near = [concept for other, concept in self._taxonomy.near if folded(other) == key]
        if key in map(folded, self._taxonomy.obsolete):
            return f"{text!r} is obsolete and has no replacement" + (f"; consider {self._listed(near)}" if near else "")
        index = {form: aliases for kind in ("synonyms", "names", "ids") for form, aliases in self._index(kind).items()}
        spellings = process.extract(key[:200], list(index), scorer=fuzz.ratio, limit=_SUGGESTIONS)
        near += [index[form][0][1] for form, _, _ in spellings]
        return f"no concept is called {text!r}; the nearest are {self._listed(near[:_SUGGESTIONS])}"
