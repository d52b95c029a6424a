"""OBO flat files. Only the tags that matter here are looked at, so a fault in any other stops nothing."""

import re

from graphkin.concepts.taxonomy import Taxonomy, Term, from_terms
from graphkin.formats.source import Source

_LINE = re.compile(
    r"\n[ \t]*(\[|is_a:|synonym:|id:|name:|alt_id:|is_obsolete:|replaced_by:|consider:|exact_synonym:)(.*)"
)
_SYNONYM = re.compile(r'\s*"((?:[^"\\]++|\\.)*+)"\s*(\w*)')
_COMMENT = re.compile(r"\s!(?:\s|$)")
_QUALIFIERS = re.compile(r"\s\{[\w:]+=")
_ESCAPE = re.compile(r"\\(.)")
_ID = re.compile(r"(?:[^\s!{\\]++|\\.)++")


def read(source: Source) -> Taxonomy:
    terms: dict[str, Term] = {}
    stanza: Term | None = None
    for tag, value in _LINE.findall(f"\n{source.text}\n[]"):
        if tag == "[":
            if stanza is not None and stanza.id and terms.setdefault(stanza.id, stanza) is not stanza:
                _merge(terms[stanza.id], stanza)
            stanza = Term("") if value[:5].lower() == "term]" else None
        elif stanza is None:
            continue
        elif tag == "is_a:":
            stanza.parents.append(_id(value))
        elif tag == "id:":
            stanza.id = _id(value)
        elif tag == "name:":
            stanza.name = _name(value)
        elif tag in ("synonym:", "exact_synonym:"):
            if found := _SYNONYM.match(value):
                exact = found[2] == "EXACT" or tag == "exact_synonym:"
                (stanza.synonyms if exact else stanza.near).append(_unescaped(found[1]))
        elif tag == "alt_id:":
            stanza.other_ids.append(_id(value))
        elif tag == "is_obsolete:":
            stanza.obsolete = _id(value).lower() == "true"
        else:
            (stanza.replaced_by if tag == "replaced_by:" else stanza.consider).append(_id(value))
    return from_terms(terms)


def _merge(term: Term, more: Term) -> None:
    """Several stanzas may describe one term."""
    term.name = term.name or more.name
    term.obsolete |= more.obsolete
    for field in ("parents", "other_ids", "synonyms", "near", "replaced_by", "consider"):
        getattr(term, field).extend(getattr(more, field))


def _id(value: str) -> str:
    found = _ID.match(value.lstrip())
    return _unescaped(found[0]) if found else ""


def _name(value: str) -> str:
    """Without a trailing comment and qualifiers. The names of chemicals hold braces that are neither."""
    if "!" in value:
        value = _COMMENT.split(value, maxsplit=1)[0]
    value = value.strip()
    if value.endswith("}"):
        value = _QUALIFIERS.split(value, maxsplit=1)[0].rstrip()
    return _unescaped(value)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "ntW" else found[1], text) if "\\" in text else text
