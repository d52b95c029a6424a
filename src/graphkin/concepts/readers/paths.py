"""Lists of paths, one a line, such as `Topic :: Games :: Puzzles`. A concept is its whole path."""

import re

from graphkin.concepts.readers.delimited import read_if_table
from graphkin.concepts.taxonomy import Taxonomy, Term, from_terms
from graphkin.formats.source import Source

_SEPARATORS = ("::", "->", ">", "→", "\t", "|", "/", "\\")
_NUMBERED = re.compile(r"(\d+) - (.*)")
MAX_LEVELS = 100


def read(source: Source) -> Taxonomy:
    """A text file of no other known format. It may turn out to be a table."""
    if taxonomy := read_if_table(source):
        return taxonomy
    lines = [(at, line) for at, line in enumerate(map(str.strip, source.text.split("\n")), 1) if line[:1] not in "#"]
    separator = max(_SEPARATORS, key=lambda candidate: sum(candidate in line for _, line in lines))
    if 2 * sum(separator in line for _, line in lines) < max(1, len(lines) / 2):
        raise source.error(
            "not a known format of concepts; those are YAML or JSON, OBO, RDF, a table with a header, "
            "paths such as `a > b > c`, and WordNet's folder"
        )
    joint = f" {separator} " if f" {separator} " in source.text else separator
    numbered = all(_NUMBERED.match(line) for _, line in lines)
    terms: dict[str, Term] = {}
    for at, line in lines:
        number, _, path = line.partition(" - ") if numbered else ("", "", line)
        names = [name for name in map(str.strip, path.split(separator)) if name]
        if len(names) > MAX_LEVELS:
            raise source.error(f"the path has more than the limit of {MAX_LEVELS} levels", at)
        id = ""
        for name in names:
            parent, id = id, id + joint + name if id else name
            if id not in terms:
                terms[id] = Term(id, name, [parent] if parent else [])
        if number and id:
            terms[id].other_ids.append(number)
    return from_terms(terms)
