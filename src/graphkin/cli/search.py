"""Find the machines most like a query, and say what matched in each.

  graphkin search patrol.xml trees/
  graphkin search queries/ team.gkin --min-similarity 0.8
  graphkin search --sketch "patrol -> * -> attack" trees/

A score that the budget left unproven is shown as a range. Candidates that it left undecided are listed apart."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from graphkin.cli.flags import add_library_flags, library_options, thresholds
from graphkin.cli.inputs import read_graphs, read_library
from graphkin.cli.messages import Progress
from graphkin.cli.output import check_outputs, print_result
from graphkin.errors import OptionError
from graphkin.formats import read_sketch
from graphkin.graph import Graph
from graphkin.report.hits import search_document, search_lines

if TYPE_CHECKING:
    from graphkin.library import Hits
    from graphkin.report.page import Page


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] {QUERY | --sketch TEXT} SOURCE..."
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="QUERY SOURCE",
        help="the query (a file or folder may hold many), then the files, folders and stored libraries to search",
    )
    parser.add_argument("-k", type=int, metavar="N", help="how many hits; by default 10, or all that meet a threshold")
    parser.add_argument(
        "--sketch", metavar="TEXT", help="a query typed as DOT statements, in place of QUERY; implies --contains"
    )
    add_library_flags(parser)


def run(args: Namespace) -> None:
    check_outputs(args, args.paths)
    if args.sketch is not None:
        args.contains = True
    with library_options(args) as options:
        queries, sources = _queries_and_sources(args)
        library = read_library(sources, args)
        with Progress("searching") as progress:
            results = library.search_many(queries, args.k, progress=progress, **thresholds(args), **options)
    print_result(
        args,
        document=lambda: search_document(results),
        lines=lambda paint: search_lines(results, len(library), paint),
        page=lambda: _page(results, len(library)),
    )


def _page(results: "list[Hits]", searched: int) -> "Page":
    from graphkin.report.pictures.searches import search_page

    return search_page(results, searched)


def _queries_and_sources(args: Namespace) -> tuple[list[Graph], list[str]]:
    if args.sketch is not None:
        return [read_sketch(args.sketch)], args.paths
    query, *sources = args.paths
    if not sources:
        raise OptionError(f"search needs a query and where to look, as in: graphkin search {query} FOLDER")
    return read_graphs(query, args.format, args.expand), sources
