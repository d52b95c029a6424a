"""The native form: `nodes` that hold concepts, `edges` from the general to the specific, and `synonyms`."""

from collections.abc import Mapping
from reprlib import repr as brief
from typing import Any

from graphkin.concepts.readers import obo_graphs
from graphkin.concepts.taxonomy import Taxonomy
from graphkin.errors import InvalidGraphError
from graphkin.formats.source import Source
from graphkin.graph.document import as_text

_KEYS = ("nodes", "edges", "synonyms", "name", "description")


def read(source: Source) -> Taxonomy:
    """A JSON or YAML file, which may turn out to be OBO Graphs."""
    if isinstance(source.document, dict) and "graphs" in source.document:
        return obo_graphs.from_document(source.document)
    return from_document(source.document)


def from_document(document: Any) -> Taxonomy:
    if not isinstance(document, Mapping) or not isinstance(document.get("nodes"), Mapping) or not document["nodes"]:
        raise InvalidGraphError("concepts need `nodes`, a mapping from each node's id to the list of its concepts")
    if unknown := [key for key in document if key not in _KEYS]:
        raise InvalidGraphError(f"unknown key {brief(unknown[0])}; the keys are {', '.join(_KEYS)}")
    held = {_text(node, "a node's id"): _texts(texts, f"node {node!r}") for node, texts in document["nodes"].items()}
    same = _main_names(_items(document, "synonyms"), dict.fromkeys(text for texts in held.values() for text in texts))
    senses: dict[str, list[int]] = {}
    for node, texts in enumerate(held.values()):
        for concept in dict.fromkeys(same.get(text, text) for text in texts):
            senses.setdefault(concept, []).append(node)
    ids = list(senses)
    number = {concept: at for at, concept in enumerate(ids)}
    synonyms = [(text, number[main]) for text, main in same.items() if text != main]
    return Taxonomy(ids, ids, list(senses.values()), list(held), _parents(document, list(held)), synonyms=synonyms)


def _parents(document: Mapping[str, Any], nodes: list[str]) -> list[list[int]]:
    number = {node: at for at, node in enumerate(nodes)}
    parents: list[dict[int, None]] = [{} for _ in nodes]
    for edge in _items(document, "edges"):
        if not isinstance(edge, list | tuple) or len(edge) != 2:
            raise InvalidGraphError(f"an edge must be [general node, specific node], not {brief(edge)}")
        general, specific = (_text(end, "an edge's end") for end in edge)
        for end in (general, specific):
            if end not in number:
                raise InvalidGraphError(f"edge {general!r} -> {specific!r} names the unknown node {end!r}")
        parents[number[specific]][number[general]] = None
    return list(map(list, parents))


def _main_names(declared: list[Any], concepts: Mapping[str, None]) -> dict[str, str]:
    """For each declared synonym, the concept that it stands for. Lists that share a name are one list."""
    linked: dict[str, list[str]] = {}
    for entry in declared:
        if isinstance(entry, str):
            raise InvalidGraphError(f"synonyms must be lists of names, as in [[dog, canine]], not {brief(entry)}")
        first, *others = _texts(entry, "a list of synonyms")
        linked.setdefault(first, []).extend(others)
        for other in others:
            linked.setdefault(other, []).append(first)
    main: dict[str, str] = {}
    for concept in linked:
        if concept in concepts and concept not in main:
            stack = [concept]
            while stack:
                if (text := stack.pop()) not in main:
                    main[text] = concept
                    stack += linked[text]
    if stray := [text for text in linked if text not in main]:
        raise InvalidGraphError(f"no node holds {stray[0]!r} or any of its synonyms")
    return main


def _items(document: Mapping[str, Any], key: str) -> list[Any]:
    items = document.get(key)
    if items is not None and not isinstance(items, list | tuple | set):
        raise InvalidGraphError(f"`{key}` must be a list of lists, not {brief(items)}")
    return list(items or ())


def _texts(value: Any, place: str) -> list[str]:
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    texts = [_text(item, f"a concept in {place}") for item in (value if isinstance(value, list | tuple) else [value])]
    if not texts:
        raise InvalidGraphError(f"{place} holds no concept")
    return texts


def _text(value: Any, place: str) -> str:
    if not isinstance(value, str | int | float) or value == "":
        raise InvalidGraphError(f"{place} must be some text, not {brief(value)}")
    return as_text(value)
