"""Files become taxonomies. The format is told by the extension, and otherwise by how the text starts."""

import os
import re
from importlib import import_module

from graphkin.concepts.taxonomy import Taxonomy
from graphkin.formats import locate
from graphkin.formats.source import Source, open_source

MAX_BYTES = 512 << 20
"""The size of a file, after decompression. Ontologies are far larger than machines."""

_BY_EXTENSION = {
    "obo": (".obo",),
    "rdf": (".rdf", ".owl", ".xml", ".ttl", ".nt", ".n3", ".nq", ".trig", ".jsonld"),
    "native": (".json", ".yaml", ".yml"),
    "delimited": (".csv", ".tsv"),
}
_BY_OPENING = {
    "obo": r"^(format-version:|\[Term\])",
    "rdf": r"\A\s*<|^(@prefix|@base|PREFIX) ",
    "native": r"\A\s*\{|^(nodes|edges):",
}


def read_taxonomy(path: str | os.PathLike[str]) -> Taxonomy:
    """Read a file, which may be gzipped, or WordNet's folder."""
    path = locate(path)
    if os.path.isdir(path):
        from graphkin.concepts.readers import wordnet

        return wordnet.read(path)
    with open_source(path) as source:
        source.data = b"".join(source.blocks(MAX_BYTES))
        return import_module(f"{__name__}.{_format(source)}").read(source)


def _format(source: Source) -> str:
    for name, extensions in _BY_EXTENSION.items():
        if source.extension in extensions:
            return name
    return next((name for name, sign in _BY_OPENING.items() if re.search(sign, source.opening, re.M)), "paths")
