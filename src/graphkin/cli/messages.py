"""Standard error: notes, the library's warnings and log, and progress."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from graphkin.report.text import printable

_CLEAR_LINE = "\r\x1b[K"


def _interactive() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def note(message: str) -> None:
    """Write one line to standard error, in place of any progress shown there."""
    sys.stderr.write(f"{_CLEAR_LINE if _interactive() else ''}{printable(message)}\n")


def warn(message: object, *_: Any, **__: Any) -> None:
    """Write a warning. The unused arguments let this stand in for `warnings.showwarning`."""
    note(f"graphkin: warning: {message}")


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            warn(record.getMessage())
        else:
            note(f"graphkin: {record.getMessage()}")


@contextmanager
def relayed_messages() -> Iterator[None]:
    """Show what the library warns of or logs as plain lines."""
    logger, handler = logging.getLogger("graphkin"), _NoteHandler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = warn
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class Progress:
    """A progress hook, called with the work done and the work there is. Work that ends soon shows nothing.

    A terminal gets one line that is redrawn and finally erased; a log gets a new line now and then.
    """

    def __init__(self, title: str) -> None:
        self._title = title
        self._interactive = _interactive()
        self._started = time.monotonic()
        self._due = self._started + (0.7 if self._interactive else 5.0)
        self._drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            sys.stderr.write(_CLEAR_LINE)
            sys.stderr.flush()

    def __call__(self, done: float, total: float | None = None) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + (0.1 if self._interactive else 10.0)
        amount = f"{min(done / total, 1):.0%}" if total else f"{done:,.0f}"
        line = f"{self._title}: {amount} after {now - self._started:.0f} s"
        if self._interactive:
            sys.stderr.write(_CLEAR_LINE + printable(line))
            sys.stderr.flush()
            self._drawn = True
        else:
            note(line)
