"""WordNet's database folder, nouns and verbs: a synset is a node, and its words are the concepts."""

import os
import re
from collections.abc import Callable

from graphkin.concepts.taxonomy import Taxonomy
from graphkin.errors import ReadError
from graphkin.formats.source import open_source

_PARTS_OF_SPEECH = {"noun": "n", "verb": "v"}
_HYPERNYM = re.compile(r" @i? (\d{8}) ")
"""Of a class or of an instance."""


def read(folder: str) -> Taxonomy:
    if os.path.isdir(inner := os.path.join(folder, "dict")):
        folder = inner
    parts = [part for part in _PARTS_OF_SPEECH if os.path.isfile(os.path.join(folder, f"data.{part}"))]
    if not parts:
        raise ReadError(f"{folder}: a folder of concepts must be WordNet's, with data.noun or data.verb in it")
    database = _Database(folder)
    for part in parts:
        database.add(part)
    return database.taxonomy()


class _Database:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.letter = ""
        self.number: dict[str, int] = {}
        """The node of each synset, by its offset and the letter of its part of speech."""
        self.hypernyms: list[list[str]] = []
        self.ranks: dict[str, dict[int, int]] = {}
        """By word, the rank of each of its senses among those of the same part of speech."""
        self.inflections: dict[str, list[str]] = {}

    def add(self, part: str) -> None:
        self.letter = _PARTS_OF_SPEECH[part]
        self._scan(f"data.{part}", self._add_synset)
        self._scan(f"index.{part}", self._rank_senses)
        self._scan(f"{part}.exc", self._add_inflection)

    def taxonomy(self) -> Taxonomy:
        if not self.ranks:
            raise ReadError(f"{self.folder}: no synsets were found")
        number = self.number
        parents = [[number[id] for id in ids if id in number] for ids in self.hypernyms]
        for node, above in enumerate(parents):
            # In WordNet 3.0, `restrain` and `inhibit` are each other's hypernym. The earlier synset stays on top.
            if above and max(above) > node:
                above[:] = [parent for parent in above if parent < node or node not in parents[parent]]
        ids = [word.replace("_", " ") for word in self.ranks]
        ranks = [rank for senses in self.ranks.values() for rank in senses.values()]
        senses = list(map(tuple, self.ranks.values()))
        return Taxonomy(ids, ids, senses, list(number), parents, ranks, inflections=self.inflections)

    def _scan(self, name: str, take: Callable[[str], None]) -> None:
        """Go through a file, if it is there. Its licence is on lines that start with a space."""
        if os.path.isfile(path := os.path.join(self.folder, name)):
            with open_source(path) as source:
                for at, line in enumerate(source.text.split("\n"), 1):
                    try:
                        if line[:1].strip():
                            take(line)
                    except (ValueError, IndexError):
                        raise source.error("not a line of WordNet's database", at) from None

    def _add_synset(self, line: str) -> None:
        offset, _, _, count, rest = line.partition("|")[0].split(" ", 4)
        fields, node = 2 * int(count, 16), len(self.hypernyms)
        *words, pointers = rest.split(" ", fields)
        if not words or len(words) != fields or self.number.setdefault(offset + self.letter, node) != node:
            raise ValueError
        self.hypernyms.append([other + self.letter for other in dict.fromkeys(_HYPERNYM.findall(pointers))])
        for word in words[::2]:
            self.ranks.setdefault(word.lower(), {})[node] = 1

    def _rank_senses(self, line: str) -> None:
        word, _, count, rest = line.split(" ", 3)
        if count != "1" and word in self.ranks:
            senses = self.ranks[word]
            for rank, offset in enumerate(rest.split()[-int(count) :], 1):
                if (node := self.number.get(offset + self.letter)) in senses:
                    senses[node] = rank

    def _add_inflection(self, line: str) -> None:
        inflected, *bases = (word.replace("_", " ") for word in line.split())
        self.inflections.setdefault(inflected, []).extend(bases)
