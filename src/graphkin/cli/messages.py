"""Standard error: notes, the library's warnings and log, and progress."""

import logging
import os
import sys
import threading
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
    """Says, during its block, that work goes on. Call it with the work done and the work there is, where known.

    Work that ends soon shows nothing. A terminal gets one line that is redrawn and erased; a log gets a few lines.
    """

    def __init__(self, title: str) -> None:
        self._title = title
        self._amounts: tuple[float, float | None] | None = None
        self._ended = threading.Event()
        self._reporter = threading.Thread(target=self._report, daemon=True)

    def __enter__(self) -> Self:
        self._reporter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._reporter.join()

    def __call__(self, done: float, total: float | None = None) -> None:
        self._amounts = done, total

    def _report(self) -> None:
        started, interactive = time.monotonic(), _interactive()
        first_wait, wait = (1.0, 0.2) if interactive else (10.0, 20.0)
        if self._ended.wait(first_wait):
            return
        while True:
            line = printable(f"{self._title}: {self._share()}{time.monotonic() - started:.0f} s")
            # The cursor goes back to the start, so that any other message overwrites the line.
            sys.stderr.write(f"{_CLEAR_LINE}{line}\r" if interactive else f"graphkin: {line}\n")
            if self._ended.wait(wait):
                break
        if interactive:
            sys.stderr.write(_CLEAR_LINE)

    def _share(self) -> str:
        if self._amounts is None:
            return ""
        done, total = self._amounts
        return f"{min(done / total, 1):.0%} after " if total else f"{done:,.0f} after "
