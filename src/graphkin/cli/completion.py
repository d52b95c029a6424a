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
    script = shtab.complete(build_parser(COMMANDS), shell=args.shell)
    if args.json:
        print_json({"shell": args.shell, "script": script})
    else:
        print_lines([script])
