"""Compare the concepts of an ontology, a thesaurus or WordNet. A concept is given by its id, name or synonym.

try:
  graphkin concepts similar example:soccerbots-concepts.yaml Goalkeeper
  graphkin concepts compare example:soccerbots-concepts.yaml sprint run
  graphkin concepts cluster example:soccerbots-concepts.yaml run sprint walk wait kick shoot
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from graphkin.cli.output import check_outputs, print_result, whole_file, write_file
from graphkin.concepts.options import ESTIMATORS, LINKAGES, MEASURES
from graphkin.errors import OptionError
from graphkin.formats.source import open_source
from graphkin.report import concepts as report
from graphkin.report.text import csv_text, table

if TYPE_CHECKING:
    from graphkin.concepts import Concepts

_MAX_PRINTED_CELLS = 25_000_000
_Action = Callable[["Concepts", Namespace], None]


def configure(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    similar = _command(commands, "similar", _similar)
    similar.add_argument("concept", metavar="CONCEPT")
    similar.add_argument("-k", type=int, default=10, help="how many to list; 10 by default")

    compare = _command(commands, "compare", _compare)
    compare.add_argument("concepts", nargs="+", metavar="CONCEPT", help="two concepts, or with --with the first set")
    compare.add_argument("--with", dest="others", nargs="+", metavar="CONCEPT", help="the second set")

    matrix = _command(commands, "matrix", _matrix)
    _add_list(matrix)
    matrix.add_argument("--columns", nargs="+", metavar="CONCEPT", help="by default the same as the rows")
    matrix.add_argument("--csv", metavar="FILE", help="write the matrix, headed by ids; - is standard output")

    cluster = _command(commands, "cluster", _cluster)
    _add_list(cluster)
    cluster.add_argument("--linkage", choices=LINKAGES, default="average", type=str.lower)
    cut = cluster.add_mutually_exclusive_group()
    cut.add_argument("--groups", type=int, metavar="N", help="cut the tree into this many groups")
    cut.add_argument("--distance", type=float, metavar="D", help="cut the tree at this distance")
    cluster.add_argument("--svg", metavar="FILE", help="write the dendrogram; - is standard output")

    _command(commands, "show", _show)


def _command(commands: Any, name: str, action: _Action) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=action.__doc__, description=action.__doc__)
    parser.set_defaults(action=action, listed=None, estimator="ancestors", depth=None, decay=1.0)
    parser.add_argument("source", metavar="FILE", help="YAML, JSON, OBO, RDF, a table, paths, or WordNet's folder")
    if action is not _show:
        group = parser.add_argument_group("measure")
        named: dict[str, Any] = {"type": str.lower, "metavar": "NAME"}
        group.add_argument("--measure", choices=MEASURES, default="profile", help=_one_of(MEASURES), **named)
        group.add_argument("--estimator", choices=ESTIMATORS, help=_one_of(ESTIMATORS), **named)
        group.add_argument("--depth", type=int, metavar="N", help="count only paths of at most this many steps")
        group.add_argument("--decay", type=float, metavar="X", help="multiply probabilities by this at each step up")
    return parser


def _one_of(names: tuple[str, ...]) -> str:
    return f"{names[0]} (the default), {', '.join(names[1:])}"


def _add_list(parser: ArgumentParser) -> None:
    parser.add_argument("concepts", nargs="*", metavar="CONCEPT", help="by default, all of them")
    parser.add_argument("--from", dest="listed", metavar="FILE", help="a file of concepts, one a line")


def run(args: Namespace) -> None:
    from graphkin.concepts import Concepts

    check_outputs(args, [args.source, *filter(None, [args.listed])])
    args.action(Concepts.read(args.source, estimator=args.estimator, depth=args.depth, decay=args.decay), args)


def _chosen(concepts: "Concepts", args: Namespace) -> list[str]:
    if args.listed is None:
        return args.concepts or concepts.ids
    with open_source(args.listed) as source:
        listed = [line for line in map(str.strip, source.text.split("\n")) if line]
        if not listed:
            raise source.error("lists no concepts")
    return [*args.concepts, *listed]


def _similar(concepts: "Concepts", args: Namespace) -> None:
    """list the concepts most like one"""
    query, found = concepts.find(args.concept), concepts.similar(args.concept, args.k, args.measure)
    print_result(
        args,
        document=lambda: {"query": query._asdict(), "measure": args.measure, "hits": [hit._asdict() for hit in found]},
        lines=lambda paint: report.similar_lines(query, found, args.measure, paint),
    )


def _compare(concepts: "Concepts", args: Namespace) -> None:
    """score two concepts and name the ancestors that contribute, or score two sets"""
    if args.others:
        a, b = ([concepts.find(text)._asdict() for text in texts] for texts in (args.concepts, args.others))
        score = concepts.set_similarity(args.concepts, args.others, args.measure)
        print_result(
            args,
            document=lambda: {"a": a, "b": b, "measure": args.measure, "score": score},
            lines=lambda paint: [f"{args.measure} {paint(f'{score:.4f}', 'bold')}: best-match average"],
        )
    elif len(args.concepts) == 2:
        explanation = concepts.explain(args.concepts[0], args.concepts[1], args.measure)
        print_result(
            args, document=explanation.to_dict, lines=lambda paint: report.explanation_lines(explanation, paint)
        )
    else:
        raise OptionError("give two concepts, or two sets as A B --with C D; put a name of several words in quotes")


def _matrix(concepts: "Concepts", args: Namespace) -> None:
    """score each concept of a list against each of another"""
    down = _chosen(concepts, args)
    across = args.columns or down
    if len(down) * len(across) > _MAX_PRINTED_CELLS and (args.csv is None or args.json):
        raise OptionError(
            f"a matrix of {len(down):,} x {len(across):,} is too large to print; name fewer, or use --csv"
        )
    scores = concepts.matrix(down, across, args.measure)
    rows, columns = list(map(concepts.find, down)), list(map(concepts.find, across))
    if args.csv is not None:
        with whole_file(args.csv) as file:
            file.write(csv_text([["", *(column.id for column in columns)]]).encode())
            file.writelines(report.csv_row(row.id, line.tolist()) for row, line in zip(rows, scores, strict=True))
    print_result(
        args,
        document=lambda: {
            "measure": args.measure,
            "rows": [row._asdict() for row in rows],
            "columns": [column._asdict() for column in columns],
            "scores": scores,
        },
        lines=lambda _: [] if args.csv else report.matrix_lines(rows, columns, scores.tolist()),
    )


def _cluster(concepts: "Concepts", args: Namespace) -> None:
    """cluster concepts into a dendrogram"""
    tree = concepts.cluster(_chosen(concepts, args), args.measure, linkage=args.linkage)
    groups = [] if args.groups is args.distance is None else tree.groups(args.groups, distance=args.distance)
    if args.svg is not None:
        write_file(args.svg, report.dendrogram_svg(tree))
    cut = {"groups": [[concept._asdict() for concept in group] for group in groups]} if groups else {}
    print_result(
        args,
        document=lambda: {"measure": args.measure} | tree.to_dict() | cut,
        lines=lambda paint: report.group_lines(groups, paint) if groups else report.dendrogram_lines(tree, paint),
    )


def _show(concepts: "Concepts", args: Namespace) -> None:
    """count what was read"""
    counts = concepts.counts
    rows = [[f"{count:,}", what.replace("_", " ")] for what, count in counts.items()]
    print_result(args, document=lambda: counts, lines=lambda _: table(rows, right=[0]))
