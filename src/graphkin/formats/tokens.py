"""A cursor over the tokens of a text, for the formats that are not read line by line."""

import re
from collections.abc import Callable

Complaint = Callable[[str, int], Exception]
"""Makes the error for a cause and a line number."""


class Tokens:
    """The current token's `kind` and `value`.

    `pattern` skips blanks and comments, then matches one named group, whose name is the kind. It must match
    anywhere, with the group `end` at the end of the text. The kind of a `mark` (punctuation) is the mark itself.
    """

    def __init__(self, pattern: re.Pattern[str], text: str, complain: Complaint, position: int = 0) -> None:
        self.text, self.position = text, position
        self._match, self._complain = pattern.match, complain
        self.kind = self.value = ""
        self.start = position
        self.advance()

    def advance(self) -> str:
        """Move on, and return the value of the token that was current."""
        passed = self.value
        found = self._match(self.text, self.position)
        assert found and found.lastgroup
        kind = found.lastgroup
        self.value = found[kind]
        self.kind = self.value if kind == "mark" else kind
        self.start, self.position = found.span(kind)
        return passed

    def skip(self, kind: str) -> bool:
        """Move on if the current token is of this kind."""
        if self.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: str, wanted: str = "") -> str:
        if self.kind != kind:
            raise self.unexpected(wanted or repr(kind))
        return self.advance()

    def unexpected(self, wanted: str) -> Exception:
        if self.value == '"':
            return self.error("this quotation mark is never closed")
        return self.error(f"expected {wanted}, found {'the end' if self.kind == 'end' else repr(self.value[:40])}")

    def error(self, cause: str) -> Exception:
        return self._complain(cause, self.text.count("\n", 0, self.start) + 1)
