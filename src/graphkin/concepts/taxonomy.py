"""What every reader produces: numbered concepts, the nodes that hold them, and the other names they go by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from graphkin.errors import InvalidGraphError

Alias = tuple[str, int]
"""Some text, and the concept that it stands for."""


@dataclass
class Taxonomy:
    ids: list[str]
    names: list[str]
    """By concept, like `ids`. Ids are unique; names need not be."""
    senses: Sequence[Sequence[int]]
    """By concept, the nodes that hold it."""
    nodes: list[str]
    """The id of each node."""
    parents: Sequence[Sequence[int]]
    """By node, without repeats."""
    ranks: list[int] | None = None
    """For each entry of `senses`, in one list: 1 for a word's commonest sense, 2 for the next, and so on."""
    other_ids: list[Alias] = field(default_factory=list)
    synonyms: list[Alias] = field(default_factory=list)
    replaced: list[Alias] = field(default_factory=list)
    """The ids and names of obsolete terms, with their replacements."""
    near: list[Alias] = field(default_factory=list)
    """Text that does not stand for the concept, but is worth suggesting it for: inexact synonyms, for instance."""
    obsolete: list[str] = field(default_factory=list)
    inflections: dict[str, list[str]] | None = None
    """Where the concepts are English words: the base forms of the irregular ones."""
    dangling_edges: int = 0


class Term(Struct, gc=False):
    """An entry of an ontology or thesaurus: one concept, in a node of its own."""

    id: str
    name: str = ""
    parents: list[str] = []
    other_ids: list[str] = []
    synonyms: list[str] = []
    near: list[str] = []
    """Broad, narrow and related synonyms."""
    obsolete: bool = False
    replaced_by: list[str] = []
    consider: list[str] = []


def from_terms(terms: dict[str, Term]) -> Taxonomy:
    """The live terms, by id. An edge to a term that is missing or obsolete is left out."""
    live = [term for term in terms.values() if not term.obsolete]
    if not live:
        raise InvalidGraphError("no concepts were found")
    ids = [term.id for term in live]
    number = dict(zip(ids, range(len(ids)), strict=True))
    stated = [term.parents if len(term.parents) < 2 else dict.fromkeys(term.parents) for term in live]
    parents = [[number[parent] for parent in row if parent in number] for row in stated]
    taxonomy = Taxonomy(
        ids=ids,
        names=[term.name or term.id for term in live],
        senses=list(zip(range(len(ids)))),
        nodes=ids,
        parents=parents,
        other_ids=[(text, at) for at, term in enumerate(live) for text in term.other_ids],
        synonyms=[(text, at) for at, term in enumerate(live) for text in term.synonyms],
        near=[(text, at) for at, term in enumerate(live) for text in term.near],
        dangling_edges=sum(map(len, stated)) - sum(map(len, parents)),
    )
    _add_obsolete(taxonomy, terms, dict(taxonomy.other_ids) | number)
    return taxonomy


def _add_obsolete(taxonomy: Taxonomy, terms: dict[str, Term], number: dict[str, int]) -> None:
    for term in terms.values():
        if term.obsolete:
            taxonomy.obsolete.append(term.id)
            texts = [text for text in (term.id, term.name, *term.other_ids) if text]
            taxonomy.replaced += [(text, at) for at in _replacements(term, terms, number) for text in texts]
            taxonomy.near += [(term.id, number[other]) for other in term.consider if other in number]


_MAX_REPLACEMENTS = 50


def _replacements(term: Term, terms: dict[str, Term], number: dict[str, int]) -> Iterable[int]:
    """The live successors of an obsolete term, whose replacement may have been replaced in its turn."""
    found = term.replaced_by[:_MAX_REPLACEMENTS]
    for other in found:
        if other in number:
            yield number[other]
        elif other in terms:
            further = terms[other].replaced_by[: _MAX_REPLACEMENTS - len(found)]
            found += [successor for successor in further if successor not in found]
