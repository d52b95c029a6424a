"""Guards and scripts as one line that keeps what they do and drops how they were laid out."""

import re
from textwrap import dedent

# A literal or comment that is never closed still matches, so that no text is scanned twice.
_LITERAL = r"""(?P<quote>["'])(?:\\.|(?!(?P=quote))[^\\\n])*+(?P<closed>(?P=quote))?"""
_COMMENT = r"(?:^|(?<=[;{},]))[ \t]*+//.*+|(?<!\S)/\*(?s:.*?)(?:(?P<ended>\*/)|\Z)"
_LITERAL_OR_SPACE = re.compile(rf"{_LITERAL}|\s+")
_LITERAL_OR_COMMENT = re.compile(rf"{_LITERAL}|`[^`]*+`?|(?P<comment>{_COMMENT})", re.MULTILINE)
_PYTHON_BLOCK = re.compile(r"^[ \t]*+(?:if|for|while|def|class|try|with)\b.*:[ \t]*+$", re.MULTILINE)


def expression(text: str | None) -> str:
    """Each run of white space as one space, except inside quotation marks.

    >>> expression(' name ==   "a  b" ')
    'name == "a  b"'
    """
    if not text:
        return ""
    line = " ".join(text.split())
    if line == text or not ('"' in line or "'" in line):
        return line
    return _LITERAL_OR_SPACE.sub(_spaced, text).strip()


def script(text: str | None) -> str:
    """Statements in any language, without those comments that cannot be anything else.

    `//` also divides in Python and Lua, so it starts a comment only where no operand comes before it.

    >>> script("n = (a + b) // 2;  // the middle")
    'n = (a + b) // 2;'
    """
    if text and ":" in text and _PYTHON_BLOCK.search(text):
        return python_script(dedent(text))
    if text and ("//" in text or "/*" in text):
        # What seems to be all comment may be an XPath.
        return expression(_LITERAL_OR_COMMENT.sub(_without_comment, text)) or expression(text)
    return expression(text)


def python_script(text: str) -> str:
    """Python statements without the lines that are comments. Indentation stays, for it has meaning."""
    lines = [line.rstrip() for line in text.strip().split("\n")]
    return "; ".join(line for line in lines if line and not line.lstrip().startswith("#"))


def _spaced(found: re.Match[str]) -> str:
    if not found["quote"]:
        return " "
    return found[0] if found["closed"] else " ".join(found[0].split())


def _without_comment(found: re.Match[str]) -> str:
    is_comment = found["comment"] and (found["ended"] or not found[0].startswith("/*"))
    return " " if is_comment else found[0]
