"""Print what was read from a file: its nodes as an outline, then its edges. With --json, the native format."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from graphkin.cli.flags import add_picture_flags, add_reading_flags
from graphkin.cli.inputs import read_graphs
from graphkin.cli.output import check_outputs, print_result
from graphkin.graph import Graph
from graphkin.report.terminal import graph_lines

if TYPE_CHECKING:
    from graphkin.report.page import Page


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="a file, a folder, FILE#NAME, or - for standard input")
    add_reading_flags(parser)
    add_picture_flags(parser)


def run(args: Namespace) -> None:
    check_outputs(args, [args.source])
    graphs = read_graphs(args.source, args.format, args.expand)
    print_result(
        args,
        document=lambda: graphs[0].to_dict() if len(graphs) == 1 else [graph.to_dict() for graph in graphs],
        lines=lambda paint: graph_lines(graphs, paint),
        page=lambda: _page(graphs, args.source),
    )


def _page(graphs: list[Graph], source: str) -> "Page":
    from graphkin.report.pictures.graphs import graphs_page

    return graphs_page(graphs, graphs[0].name if len(graphs) == 1 else source)
