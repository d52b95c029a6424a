"""The command line: it parses arguments, calls the library and prints."""

from graphkin.cli.process import main, run

__all__ = ["main", "run"]
