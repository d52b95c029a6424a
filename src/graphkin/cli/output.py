"""Results: lines or one JSON document on standard output, and files that appear whole or not at all."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import msgspec

from graphkin.errors import GraphkinError

# JSON escapes only the C0 controls, but terminals obey the C1 controls too.
_C1_CONTROL = re.compile("[\x7f-\x9f]")


def use_colour() -> bool:
    """Whether standard output is a terminal, or git's pager, and the user has not turned colour off."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return bool(os.environ.get("FORCE_COLOR") or os.environ.get("GIT_PAGER_IN_USE")) or sys.stdout.isatty()


def print_lines(lines: Iterable[str]) -> None:
    """Print lines in which users' text has already been made `printable`."""
    sys.stdout.writelines(f"{line}\n" for line in lines)


def print_json(document: Any) -> None:
    """Print one JSON document as UTF-8. It may hold NumPy arrays and numbers; infinity becomes null."""
    encoded = msgspec.json.encode(document, enc_hook=lambda array: array.tolist())
    text = _C1_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.format(encoded).decode())
    sys.stdout.flush()
    sys.stdout.buffer.write(f"{text}\n".encode())


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write a whole file; text is written as UTF-8."""
    with whole_file(path) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends well. The path `-` is standard output."""
    try:
        if path == "-":
            sys.stdout.flush()
            yield sys.stdout.buffer
        elif os.path.exists(path) and not os.path.isfile(path):  # a pipe or device must not be replaced
            with open(path, "wb") as file:
                yield file
        else:
            yield from _replacement(os.path.realpath(path))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GraphkinError(f"{path}: cannot be written: {error.strerror or error}") from error


def _replacement(path: str) -> Iterator[BinaryIO]:
    partial = os.path.join(os.path.dirname(path), f".graphkin-{os.urandom(6).hex()}.part")
    try:
        with open(partial, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(partial)
