"""The life of the process: exit statuses, Ctrl-C, closed pipes and a quick end."""

import gc
import io
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from graphkin.cli.messages import note, relayed_messages
from graphkin.cli.parser import parse
from graphkin.errors import GraphkinError

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

_SECONDS_TO_UNWIND = 0.4


def run(arguments: Sequence[str]) -> int:
    """Run one command in this process and return its exit status."""
    try:
        with relayed_messages():
            status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except GraphkinError as error:
        note(f"graphkin: {error}")
    except OSError as error:
        note(f"graphkin: {error.filename}: {error.strerror}" if error.filename else f"graphkin: {error}")
    except MemoryError:
        note("graphkin: out of memory")
    return BAD_INPUT


def _dispatch(arguments: Sequence[str]) -> int:
    try:
        args = parse(arguments)
    except SystemExit:  # how argparse ends --help and --version
        return 0
    return args.run(args) or 0


def main() -> NoReturn:
    """The `graphkin` program."""
    # Imports and readers make many objects and almost no garbage, so frequent collections would only cost time.
    gc.set_threshold(200_000, 20, 20)
    _replace_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _enforce_interrupts()
    try:
        status = run(sys.argv[1:])
    except Exception:
        # Python's own status for a crash is 1, which `diff` uses to say that two graphs differ.
        sys.excepthook(*sys.exc_info())
        status = BAD_INPUT
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Files, databases and pools are closed by now, and tearing down Numba's modules takes a tenth of a second.
    os._exit(status)


def _replace_closed_streams() -> None:
    """Python sets a stream to None if the program was started without it, as by `>&-` or some schedulers."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def _enforce_interrupts() -> None:
    """End the process shortly after Ctrl-C even if KeyboardInterrupt cannot get through, as inside the compiler."""
    listener, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.detach())

    def watch() -> None:
        while listener.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(_SECONDS_TO_UNWIND)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
