"""OBO Graphs JSON. A part of the wrong shape is passed over, as is a malformed field in an OBO file."""

from typing import Any

from graphkin.concepts.readers.vocabulary import OBO_IN_OWL, RDFS, TOPS, add_property, new_term, short_id
from graphkin.concepts.taxonomy import Taxonomy, Term, from_terms

_IS_A = ("is_a", "subClassOf", "rdfs:subClassOf", f"{RDFS}subClassOf")


def from_document(document: dict[str, Any]) -> Taxonomy:
    graphs = _objects(document, "graphs")
    edges = [edge for graph in graphs for edge in _objects(graph, "edges", "sub", "pred", "obj")]
    edges = [edge for edge in edges if edge["pred"] in _IS_A and edge["obj"] not in TOPS]
    linked = {end for edge in edges for end in (edge["sub"], edge["obj"])}
    terms: dict[str, Term] = {}
    for graph in graphs:
        for node in _objects(graph, "nodes", "id"):
            # The type is optional: a node without one is a class if it is in the hierarchy.
            if node.get("type", "CLASS" if node["id"] in linked else None) == "CLASS" and node["id"] not in TOPS:
                _describe(terms.setdefault(short_id(node["id"]), new_term(node["id"])), node)
    for edge in edges:
        if term := terms.get(short_id(edge["sub"])):
            term.parents.append(short_id(edge["obj"]))
    return from_terms(terms)


def _describe(term: Term, node: dict[str, Any]) -> None:
    if isinstance(node.get("lbl"), str):
        term.name = node["lbl"]
    if isinstance(meta := node.get("meta"), dict):
        term.obsolete |= meta.get("deprecated") is True
        for synonym in _objects(meta, "synonyms", "pred", "val"):
            add_property(term, OBO_IN_OWL + synonym["pred"].removeprefix(OBO_IN_OWL), synonym["val"])
        for value in _objects(meta, "basicPropertyValues", "pred", "val"):
            add_property(term, value["pred"], value["val"])


def _objects(parent: dict[str, Any], key: str, *texts: str) -> list[dict[str, Any]]:
    """The objects listed under a key that have text for each of the given keys."""
    items = parent.get(key)
    objects = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    for text in texts:
        objects = [item for item in objects if isinstance(item.get(text), str)]
    return objects
