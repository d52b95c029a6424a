"""Score how alike two graphs are, from 0 to 1, and show which nodes pair.

A score that the budget left unproven is shown as the range in which the true score lies."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from graphkin.cli.flags import add_measure_flags, add_picture_flags, add_reading_flags, measure_options
from graphkin.cli.inputs import read_graph
from graphkin.cli.messages import Progress
from graphkin.cli.output import check_outputs, print_result
from graphkin.measures import Match, compare
from graphkin.report.terminal import match_lines

if TYPE_CHECKING:
    from graphkin.report.page import Page


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a file, FILE#NAME, or - for standard input")
    parser.add_argument("b", metavar="B", help="the same")
    add_reading_flags(parser)
    add_picture_flags(parser)
    add_measure_flags(parser)


def run(args: Namespace) -> None:
    check_outputs(args, [args.a, args.b])
    options = measure_options(args)
    a, b = (read_graph(argument, args.format, args.expand) for argument in (args.a, args.b))
    with Progress("comparing"):
        match = compare(a, b, **options)
    print_result(args, document=match.to_dict, lines=lambda paint: match_lines(match, paint), page=lambda: _page(match))


def _page(match: Match) -> "Page":
    from graphkin.report.pictures.matches import match_page

    return match_page(match)
