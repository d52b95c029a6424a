"""The IRIs by which OWL, SKOS and OBO Graphs say things about a term."""

import re

from graphkin.concepts.taxonomy import Term

OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"

TOPS = {f"{OWL}Thing", f"{OWL}Nothing", f"{RDFS}Resource"}
"""Classes that every ontology has, and that say nothing."""

TEXT_FIELDS = {
    f"{SKOS}altLabel": "synonyms",
    f"{SKOS}hiddenLabel": "synonyms",
    f"{OBO_IN_OWL}hasExactSynonym": "synonyms",
    f"{OBO_IN_OWL}hasBroadSynonym": "near",
    f"{OBO_IN_OWL}hasNarrowSynonym": "near",
    f"{OBO_IN_OWL}hasRelatedSynonym": "near",
}
ID_FIELDS = {
    f"{SKOS}notation": "other_ids",
    f"{OBO_IN_OWL}hasAlternativeId": "other_ids",
    f"{OBO_IN_OWL}consider": "consider",
    f"{OBO}IAO_0100001": "replaced_by",
    "http://purl.org/dc/terms/isReplacedBy": "replaced_by",
}

_OBO_TERM = re.compile(rf"{re.escape(OBO)}([A-Za-z]\w*?)_([^_/#]+)")


def short_id(iri: str) -> str:
    """An OBO term's IRI as the id that its OBO file gives; any other IRI as it is.

    >>> short_id("http://purl.obolibrary.org/obo/GO_0005634")
    'GO:0005634'
    """
    found = _OBO_TERM.fullmatch(iri)
    return f"{found[1]}:{found[2]}" if found else iri


def new_term(iri: str) -> Term:
    """A term that is also found by its IRI and by the last part of that, which is its name until it gets another."""
    last = iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2]
    return Term(short_id(iri), last, other_ids=[iri, last])


def add_property(term: Term, predicate: str, value: str) -> None:
    """Record a synonym, another id or a replacement. Any other property is of no use here."""
    if predicate in TEXT_FIELDS:
        getattr(term, TEXT_FIELDS[predicate]).append(value)
    elif predicate in ID_FIELDS:
        getattr(term, ID_FIELDS[predicate]).append(short_id(value))
