"""Score how alike two graphs are, from 0 to 1, and show which nodes pair.

A score that the budget left unproven is shown as the range in which the true score lies."""

from argparse import ArgumentParser, Namespace

from graphkin.cli.flags import add_measure_flags, add_picture_flags, add_reading_flags, measure_options
from graphkin.cli.inputs import read_graph
from graphkin.cli.messages import Progress
from graphkin.cli.output import check_outputs, print_result, save_pictures, wants_pictures
from graphkin.measures import compare
from graphkin.report.terminal import match_lines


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
    if wants_pictures(args):
        from graphkin.report.pictures.matches import match_page

        save_pictures(match_page(match), args)
    print_result(args, document=match.to_dict, lines=lambda paint: match_lines(match, paint))
