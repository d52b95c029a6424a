"""Print a script that completes graphkin's commands, flags and paths.

graphkin completion bash > ~/.local/share/bash-completion/completions/graphkin
graphkin completion zsh > "${fpath[1]}/_graphkin"
graphkin completion fish > ~/.config/fish/completions/graphkin.fish"""

from argparse import ArgumentParser, Namespace

import shtab

from graphkin.cli.output import print_json, print_lines
from graphkin.cli.parser import COMMANDS, build_parser


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(args: Namespace) -> None:
    parser = build_parser(COMMANDS)
    _complete_paths(parser)
    script = shtab.complete(parser, shell=args.shell)
    if args.json:
        print_json({"shell": args.shell, "script": script})
    else:
        print_lines([script])


def _complete_paths(parser: ArgumentParser) -> None:
    """Offer file names for every argument that takes free text."""
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _complete_paths(command)
        elif action.nargs != 0 and not action.choices and action.type is None:
            action.__dict__["complete"] = shtab.FILE
