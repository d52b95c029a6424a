"""One open file, as a reader sees it: bytes, text or a parsed document, each within limits."""

import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from io import BufferedIOBase, BufferedReader, BytesIO
from typing import TYPE_CHECKING, Any, cast

from graphkin.errors import InvalidGraphError, NotAMachineError, ReadError
from graphkin.formats.json_syntax import parse_json
from graphkin.graph.limits import MAX_DEPTH

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_BYTES = 64 << 20
"""The size of a file, after decompression."""
MAX_ITEMS = 3_000_000
"""Tags, values or lines in one file. It bounds the memory of the parsed document."""
HEAD_BYTES = 1 << 16
STDIN = "-"


class Source:
    """A file that is being read. Each view of it is made once, on first use."""

    def __init__(self, stream: BufferedIOBase, path: str) -> None:
        self._stream = stream
        self.path = path
        self.name, self.extension = split_name("stdin" if path == STDIN else path)
        self.head = self._take(HEAD_BYTES)

    def error(self, cause: str, line: int | None = None, kind: type[ReadError] = ReadError) -> ReadError:
        """The exception to raise for a fault in this file."""
        place = "standard input" if self.path == STDIN else self.path
        return kind(f"{place}: line {line}: {cause}" if line else f"{place}: {cause}")

    def not_a_machine(self, cause: str) -> ReadError:
        """The exception to raise when the file turns out to be about something else."""
        return self.error(cause, kind=NotAMachineError)

    def blocks(self, limit: int = MAX_BYTES) -> Iterator[bytes]:
        """The content in pieces, for a reader that need not hold all of it. It can be gone through once."""
        block, size = self.head, 0
        while block:
            size += len(block)
            if size > limit:
                raise self.error(f"the file is larger than the limit of {limit >> 20:,} MB")
            yield block
            block = self._take(1 << 20) if size >= HEAD_BYTES else b""

    @cached_property
    def data(self) -> bytes:
        return b"".join(self.blocks())

    @cached_property
    def encoding(self) -> str:
        """UTF-8, unless the first bytes show UTF-16 or UTF-32. A byte-order mark is dropped."""
        return json.detect_encoding(self.head)

    @cached_property
    def opening(self) -> str:
        """The start of the text, to tell the format by."""
        return self.head.decode(self.encoding, "replace")

    @cached_property
    def text(self) -> str:
        """The whole text, with every line ending turned into a line feed."""
        try:
            text = self.data.decode(self.encoding)
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise self.error("the text is not valid UTF-8; save the file as UTF-8", line) from None
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def xml(self) -> "_Element":
        """The root element, without comments and processing instructions."""
        from graphkin.formats.xml_syntax import parse_xml

        return parse_xml(self, self.data)

    @cached_property
    def document(self) -> Any:
        """The content of a JSON or YAML file as dicts with text keys, lists and scalars."""
        if self.extension == ".json":
            return self._json()
        if self.text.lstrip()[:1] in ("{", "["):
            try:
                return self._json()
            except ReadError:
                pass  # YAML's flow style starts the same way
        from graphkin.formats.yaml_syntax import parse_yaml

        return parse_yaml(self)

    def line_of(self, error: InvalidGraphError) -> int | None:
        """The line of a fault that was found in `document` and names its place by a path."""
        if "document" not in vars(self):
            return None
        from graphkin.formats.places import line_of

        return line_of(str(error), self.text)

    def check_items(self, count: int) -> None:
        if count > MAX_ITEMS:
            raise self.error(f"the file holds more than the limit of {MAX_ITEMS:,} tags, values or lines")

    def _json(self) -> Any:
        if len(self.text) > MAX_ITEMS:
            self.check_items(sum(map(self.text.count, ",[{")))
        return parse_json(self)

    def _take(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(f"cannot be read: {error}") from None


def split_name(path: str) -> tuple[str, str]:
    """A file's name without folder and extension, and the extension in lower case. A last `.gz` is left out."""
    name = os.path.basename(path)
    name, extension = os.path.splitext(name[:-3] if name.lower().endswith(".gz") else name)
    return name, extension.lower()


@contextmanager
def open_source(path: str, *, data: bytes | None = None) -> Iterator[Source]:
    """Open a file, standard input, or `data` under the name `path`. Faults found inside get the file's name."""
    with ExitStack() as stack:
        try:
            if data is not None:
                file = BufferedReader(cast(Any, BytesIO(data)))
            elif path == STDIN:
                file = BufferedReader(cast(Any, sys.stdin.buffer))
                stack.callback(file.detach)
            else:
                file = stack.enter_context(open(path, "rb"))
            compressed = file.peek(2)[:2] == b"\x1f\x8b"
        except (OSError, ValueError) as error:
            raise ReadError(f"{path}: {str(getattr(error, 'strerror', error)).lower()}") from None
        stream: BufferedIOBase = file
        if compressed:
            from gzip import GzipFile

            stream = stack.enter_context(GzipFile(fileobj=file, mode="rb"))
        source = Source(stream, path)
        try:
            yield source
        except InvalidGraphError as error:
            raise source.error(str(error), source.line_of(error)) from None
        except RecursionError:
            raise source.error(f"the content is nested deeper than the limit of {MAX_DEPTH} levels") from None
