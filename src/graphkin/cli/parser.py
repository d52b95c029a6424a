"""The table of commands, and the argument parser made from it.

A command NAME is the module `graphkin.cli.NAME`. Its docstring is its help text, `configure(parser)` declares its
arguments, and `run(args)` does the work and may return an exit status. Only the chosen command is imported.
"""

import argparse
from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Any, NoReturn

from graphkin.errors import OptionError

COMMANDS = {
    "search": "find the machines most like a query",
    "diff": "say what changed between two files or folders",
    "compare": "score one pair, with its mapping",
    "index": "keep a library in one file, for faster searches",
    "pairs": "find near-duplicates, clusters and repeated parts",
    "show": "print what was read from a file",
    "concepts": "compare the concepts of an ontology",
    "evaluate": "measure how well each measure retrieves",
    "completion": "print a completion script for a shell",
}

_DESCRIPTION = "Similarity search and diff for state machines, behaviour trees, workflows and labelled graphs."
_EPILOG = """try:
  graphkin search example:soccerbots/Goalkeeper.yaml example:soccerbots
  graphkin diff example:patrol/before.xml example:patrol/after.xml
  graphkin COMMAND --help"""


class Parser(argparse.ArgumentParser):
    """A parser whose errors are one line. Its subparsers are of this class too, so every one of them takes --json."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings)
        self._has_commands = False
        # No default here: a subparser's default would overwrite a --json given before the command's name.
        self.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON document and nothing else"
        )

    def add_subparsers(self, **settings: Any) -> Any:
        self._has_commands = True
        return super().add_subparsers(**settings)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Allow flags between paths, as in `search QUERY -k 3 FOLDER`, which argparse does only on request."""
        if self._has_commands or "--" in (args or ()):  # the intermixed parse forgets that `--` ends the flags
            return super().parse_known_args(args, namespace)
        self._has_commands = True  # the intermixed parse may call this method again
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._has_commands = False

    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message} (see {self.prog} --help)")


class _Version(argparse.Action):
    """Like argparse's own version action, but reads the package's metadata only when asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"graphkin {version('graphkin')}")
        parser.exit()


def build_parser(configured: Collection[str]) -> Parser:
    """The whole parser, in which only the `configured` commands are imported and know their arguments."""
    parser = Parser(prog="graphkin", description=_DESCRIPTION, epilog=_EPILOG)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in configured:
            module = import_module(f"graphkin.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The parsed arguments; `run` among them is the chosen command's function."""
    chosen = [word for word in arguments if not word.startswith("-")][:1]
    return build_parser(chosen).parse_args(arguments or ["--help"], argparse.Namespace(json=False))
