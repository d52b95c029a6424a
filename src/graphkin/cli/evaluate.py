"""Measure how well each measure retrieves.

By default, each machine ranks all the others by each measure, as in the experiment of Flórez-Puga et al. (2010), and
the ranking is compared with that by the machines' own attributes. With --groups, it is scored against known groups."""

import os
from argparse import ArgumentParser, Namespace
from typing import Any

from graphkin.cli.flags import add_measure_flags, add_reading_flags, measure_options
from graphkin.cli.inputs import read_library
from graphkin.cli.messages import Progress
from graphkin.cli.output import check_outputs, print_result, write_file
from graphkin.errors import OptionError
from graphkin.report import evaluation as report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="files, folders or stored libraries; by default the folder of --groups, or the SoccerBots examples",
    )
    parser.add_argument(
        "--measures",
        "--measure",
        type=lambda names: names.replace(",", " ").split(),
        action="extend",
        metavar="NAMES",
        help="with commas between them; by default the paper's ten and default, or with --groups just default",
    )
    parser.add_argument("--max-nodes", type=int, metavar="N", help="leave out larger machines")
    group = parser.add_argument_group("the paper's experiment")
    group.add_argument("--reference", metavar="NAME", help="the measure to agree with, in place of ATTR")
    group.add_argument("--queries", type=int, metavar="N", help="take only this many machines as queries")
    group.add_argument("--no-enumeration", action="store_true", help="do not time enumeration beside the solvers")
    group.add_argument("--svg", metavar="FILE", help="plot agreement and time; needs graphkin[plots]")
    group = parser.add_argument_group("known groups")
    group.add_argument("--groups", metavar="FILE", help="a TSV or CSV table with the columns path and group")
    group.add_argument("--hide-labels", action="store_true", help="blank labels and attributes; keep kinds and shape")
    group.add_argument("--workers", type=int, metavar="N", help="threads to use; by default one for each core")
    add_reading_flags(parser)
    add_measure_flags(parser, without=("measure", "contains", "pins"))


def run(args: Namespace) -> None:
    grouped = args.groups is not None
    for name in ("reference", "queries", "no_enumeration", "svg") if grouped else ("hide_labels", "workers"):
        if getattr(args, name) not in (None, False):
            raise OptionError(f"--{name.replace('_', '-')} {'does not go with' if grouped else 'needs'} --groups")
    check_outputs(args, args.sources)
    # The flags are checked against a measure, and so against one that is to be evaluated.
    options = measure_options(Namespace(**vars(args), measure=next(iter(args.measures or ()), None)))
    del options["measure"]
    options["max_nodes"] = args.max_nodes
    if args.measures is not None:
        options["measures"] = args.measures
    (_against_groups if grouped else _experiment)(args, options)


def _experiment(args: Namespace, options: dict[str, Any]) -> None:
    from graphkin.evaluation.experiment import SOCCERBOTS, evaluate

    figure = None if args.svg is None else report.new_figure()
    library = read_library(args.sources or [SOCCERBOTS], args)
    options |= {"reference": args.reference, "queries": args.queries, "enumeration": not args.no_enumeration}
    with Progress("ranking") as progress:
        experiment = evaluate(library, progress=progress, **options)
    if figure is not None:
        write_file(args.svg, report.plots_svg(experiment, figure))
    print_result(
        args,
        document=lambda: report.experiment_document(experiment),
        lines=lambda paint: report.experiment_lines(experiment, paint),
    )


def _against_groups(args: Namespace, options: dict[str, Any]) -> None:
    from graphkin.evaluation.group_file import read_groups
    from graphkin.evaluation.groups import evaluate_groups

    read_groups(args.groups)  # a fault in the table shows before its folder is read
    library = read_library(args.sources or [os.path.dirname(args.groups) or "."], args)
    options |= {"hide_labels": args.hide_labels, "workers": args.workers}
    with Progress("ranking") as progress:
        rows = evaluate_groups(library, args.groups, progress=progress, **options)
    print_result(
        args,
        document=lambda: {"results": [row._asdict() for row in rows]},
        lines=lambda paint: report.quality_lines(rows, paint),
    )
