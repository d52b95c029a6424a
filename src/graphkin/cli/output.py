"""Results: lines or one JSON document on standard output, and files that appear whole or not at all."""

import json
import os
import re
import stat
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from graphkin.errors import GraphkinError, OptionError
from graphkin.report.text import Paint, painted

if TYPE_CHECKING:
    from graphkin.report.page import Page

_OUTPUT_FLAGS = ("svg", "html", "csv", "matrix")

# JSON escapes only the C0 controls, but terminals obey the C1 controls too.
_C1_CONTROL = re.compile("[\x7f-\x9f]")
# A mapping is easier to read with each pair on one line. No JSON string holds a raw line break.
_LIST_OF_TWO = re.compile(r"\[\n +(.*,)\n +(.*)\n +\]")


def use_colour() -> bool:
    """Whether standard output is a terminal, or git's pager, and the user has not turned colour off."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return bool(os.environ.get("FORCE_COLOR") or os.environ.get("GIT_PAGER_IN_USE")) or sys.stdout.isatty()


def check_outputs(args: Namespace, inputs: Sequence[str]) -> None:
    """Refuse, before any long work, outputs that collide with each other or with an input, or have no folder."""
    if inputs.count("-") > 1:
        raise OptionError("standard input (-) can be read only once")
    taken = {os.path.realpath(path): "an input" for path in inputs if path != "-"}
    if args.json:
        taken["-"] = "--json"
    for flag, path in _output_files(args).items():
        place = path if path == "-" else os.path.realpath(path)
        if place in taken:
            raise OptionError(f"--{flag} {path} collides with {taken[place]}; name another file")
        if path != "-" and (os.path.isdir(place) or not os.path.isdir(os.path.dirname(place))):
            raise OptionError(f"--{flag} {path}: {'is a folder' if os.path.isdir(place) else 'no such folder'}")
        taken[place] = f"--{flag}"


def _output_files(args: Namespace) -> dict[str, str]:
    return {flag: path for flag in _OUTPUT_FLAGS if (path := getattr(args, flag, None)) is not None}


def wants_pictures(args: Namespace) -> bool:
    """Whether --svg or --html was given."""
    return args.svg is not None or args.html is not None


def print_result(
    args: Namespace,
    *,
    document: Callable[[], Any],
    lines: Callable[[Paint], Iterable[str]],
    page: "Callable[[], Page] | None" = None,
) -> None:
    """Write the pictures that were asked for, and print the result as JSON or for people.

    A picture that cannot be made is an error only once the result is out. Nothing is printed if standard output was
    given to one of the output files.
    """
    try:
        if page and wants_pictures(args):
            _save_pictures(page, args)
    except GraphkinError:
        _print(args, document, lines)
        raise
    _print(args, document, lines)


def _save_pictures(make_page: "Callable[[], Page]", args: Namespace) -> None:
    page = make_page()
    if args.svg is not None:
        write_file(args.svg, page.svg())
    if args.html is not None:
        write_file(args.html, page.html())


def _print(args: Namespace, document: Callable[[], Any], lines: Callable[[Paint], Iterable[str]]) -> None:
    if args.json:
        print_json(document())
    elif "-" not in _output_files(args).values():
        print_lines(lines(partial(painted, colour=use_colour())))


def print_lines(lines: Iterable[str]) -> None:
    """Print lines in which users' text has already been made `printable`."""
    sys.stdout.writelines(f"{line}\n" for line in lines)


def print_json(document: Any) -> None:
    """Print one JSON document as UTF-8. It may hold NumPy arrays and numbers; infinity becomes null."""
    to_list = methodcaller("tolist")
    try:
        text = msgspec.json.format(msgspec.json.encode(document, enc_hook=to_list)).decode()
    except UnicodeEncodeError:  # a file name that is not UTF-8, which only escapes can carry
        text = json.dumps(document, default=to_list, indent=2)
    text = _LIST_OF_TWO.sub(r"[\1 \2]", text)
    text = _C1_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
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
    draft = os.path.join(os.path.dirname(path), f".graphkin-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
