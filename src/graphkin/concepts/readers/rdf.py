"""SKOS thesauri and OWL or RDFS class hierarchies. Imports are not followed and nothing is inferred."""

import json
import re
from collections.abc import Iterator
from typing import Any

from graphkin.concepts.readers.vocabulary import (
    ID_FIELDS,
    OWL,
    RDF,
    RDFS,
    SKOS,
    TEXT_FIELDS,
    TOPS,
    add_property,
    new_term,
    short_id,
)
from graphkin.concepts.taxonomy import Taxonomy, Term, from_terms
from graphkin.formats.source import Source

_TYPE, _DEPRECATED, _NARROWER = f"{RDF}type", f"{OWL}deprecated", f"{SKOS}narrower"
_CLASSES = {f"{OWL}Class", f"{OWL}DeprecatedClass", f"{RDFS}Class", f"{SKOS}Concept"}
_BROADER = (f"{RDFS}subClassOf", f"{SKOS}broader")
_LABELS = (f"{SKOS}prefLabel", f"{RDFS}label")
_USED = {_TYPE, _DEPRECATED, _NARROWER, *_BROADER, *_LABELS, *TEXT_FIELDS, *ID_FIELDS}
_XML = re.compile(r"\s*<(\?xml|!|[\w:.-]+\s)")
MAX_QUOTED_TRIPLES = 1000

Statement = tuple[str, str, str, str]
"""Subject, predicate, object, and the object's language."""


def read(source: Source) -> Taxonomy:
    statements = list(_statements(source))
    edges = [(a, b) for a, predicate, b, _ in statements if predicate in _BROADER]
    edges += [(b, a) for a, predicate, b, _ in statements if predicate == _NARROWER]
    declared = [a for a, predicate, b, _ in statements if predicate == _TYPE and b in _CLASSES]
    # An undeclared end of an edge is a concept too, unless the file declares its own and says nothing about this one.
    described = {statement[0] for statement in statements}
    implied = [end for edge in edges for end in edge if end in described or not declared]
    terms = {iri: new_term(iri) for iri in dict.fromkeys(declared + implied) if iri not in TOPS}
    for child, parent in edges:
        if child in terms and parent != child and parent not in TOPS:
            terms[child].parents.append(short_id(parent))
    _describe(terms, statements)
    return from_terms({term.id: term for term in terms.values()})


def _describe(terms: dict[str, Term], statements: list[Statement]) -> None:
    labels: dict[str, list[tuple[bool, bool, int, str, str]]] = {}
    for subject, predicate, value, language in statements:
        if (term := terms.get(subject)) is None:
            continue
        if predicate in _LABELS:
            rank = language not in ("en", ""), not language.startswith("en"), _LABELS.index(predicate), language
            labels.setdefault(subject, []).append((*rank, value.strip()))
        elif predicate == _DEPRECATED:
            term.obsolete |= value.strip().lower() in ("true", "1")
        elif predicate == _TYPE:
            term.obsolete |= value == f"{OWL}DeprecatedClass"
        else:
            add_property(term, predicate, value)
    for subject, ranked in labels.items():
        terms[subject].name, *others = (label[-1] for label in sorted(ranked))
        terms[subject].synonyms += others


def _statements(source: Source) -> Iterator[Statement]:
    """The statements of use here, about named things."""
    try:
        from pyoxigraph import Literal, NamedNode, parse
    except ImportError:
        raise source.error("reading RDF needs an extra: pip install 'graphkin[rdf]'") from None
    try:
        data, syntax = _data_and_syntax(source)
        for subject, predicate, value, _ in parse(data, syntax, base_iri="file:///", lenient=True):
            if predicate.value in _USED and isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal):
                language = value.language if isinstance(value, Literal) else None
                yield subject.value, predicate.value, value.value, language or ""
    except SyntaxError as error:
        raise source.error(f"malformed RDF: {' '.join(str(error.msg).split())[:200]}", error.lineno) from None


def _data_and_syntax(source: Source) -> tuple[str | bytes, Any]:
    """The RDF parser has no limits of its own on nesting or entities, so what it gets has passed some."""
    from lxml.etree import tostring
    from pyoxigraph import RdfFormat

    if re.search(r"^(<Ontology\b|Prefix\(|Prefix:)", source.opening, re.M):
        raise source.error("this syntax of OWL is not RDF; save the ontology as RDF/XML or Turtle")
    if _XML.match(source.opening):
        return tostring(source.xml), RdfFormat.RDF_XML
    if source.extension == ".jsonld":
        return json.dumps(source.document), RdfFormat.JSON_LD
    if source.text.count("<<") > MAX_QUOTED_TRIPLES:
        raise source.error(f"the file has more than the limit of {MAX_QUOTED_TRIPLES:,} quoted triples (<<)")
    return source.text, {".nq": RdfFormat.N_QUADS, ".trig": RdfFormat.TRIG}.get(source.extension, RdfFormat.TURTLE)
