"""Compare a library with itself: its near-duplicates, their clusters, its repeated parts, or the whole matrix.

  graphkin pairs processes/ --min-similarity 0.8 --clusters
  graphkin pairs trees/ --parts
  graphkin pairs team.gkin --matrix distances.npy

Without a threshold, pairs and clusters need a similarity of 0.9, and parts must be equal."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from graphkin.cli.flags import add_library_flags, library_options, thresholds
from graphkin.cli.inputs import read_library
from graphkin.cli.messages import Progress, warn
from graphkin.cli.output import check_outputs, print_result, wants_pictures, whole_file, write_file
from graphkin.errors import OptionError
from graphkin.library import Clusters, Library, Matrix, Pairs, Parts
from graphkin.report import pairings
from graphkin.report.text import counted, csv_text, printable

if TYPE_CHECKING:
    from graphkin.report.page import Page

T = TypeVar("T")

NEAR_DUPLICATE = 0.9

_MOST_MAPPED_IN_FULL = 40
"""The heat map of a library up to this size has every cell; that of a larger one only the pairs that were found."""


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] SOURCE..."
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="files, folders and stored libraries")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--csv", metavar="FILE", help="also write the pairs as CSV; - is standard output")
    mode.add_argument("--clusters", action="store_true", help="group the pairs, and mark each group's typical member")
    mode.add_argument("--parts", action="store_true", help="find sub-machines and subtrees that are repeated")
    mode.add_argument("--matrix", metavar="FILE", help="score all pairs, as NumPy's format for *.npy and else as CSV")
    parser.add_argument("--min-nodes", type=int, metavar="N", help="for --parts: the smallest part (default 3)")
    parser.add_argument(
        "--values",
        choices=("distance", "similarity", "upper_bound"),
        help='for --matrix: what a cell holds (default distance, as scikit-learn\'s metric="precomputed" takes)',
    )
    add_library_flags(parser)


def run(args: Namespace) -> None:
    _check_mode(args)
    check_outputs(args, args.sources)
    mode = _parts if args.parts else _clusters if args.clusters else _pairs if args.matrix is None else _matrix
    with library_options(args) as options:
        mode(_Questions(read_library(args.sources, args), args, options), args)


def _check_mode(args: Namespace) -> None:
    if args.min_nodes is not None and not args.parts:
        raise OptionError("--min-nodes applies only to --parts")
    if args.values is not None and args.matrix is None:
        raise OptionError("--values applies only to --matrix")
    if args.matrix is not None and thresholds(args) and not wants_pictures(args):
        raise OptionError("--matrix scores every pair, so it takes no threshold; --csv writes the pairs that meet one")


class _Questions:
    """A library with the options of this run. Each question shows progress, and is asked at most once."""

    def __init__(self, library: Library, args: Namespace, options: dict[str, Any]) -> None:
        self.library, self._options = library, options
        self.threshold = thresholds(args) or {"min_similarity": 1.0 if args.parts else NEAR_DUPLICATE}
        self.names = pairings.distinct_names(library)

    def ask(self, question: Callable[..., T], **keywords: Any) -> T:
        with Progress("comparing") as progress:
            return question(progress=progress, **keywords, **self._options)

    @cached_property
    def pairs(self) -> Pairs:
        return self.ask(self.library.pairs, **self.threshold)

    @cached_property
    def clusters(self) -> Clusters:
        return self.ask(self.library.clusters, **self.threshold)

    @cached_property
    def matrix(self) -> Matrix:
        return self.ask(self.library.matrix)

    def summary(self, count: int, noun: str) -> str:
        words = {"min_similarity": "similarity at least", "max_distance": "distance at most"}
        limits = " and ".join(f"{words[name]} {value:g}" for name, value in self.threshold.items())
        return f"{counted(count, noun)} in {counted(len(self.library), 'graph')}, with {limits}"


def _pairs(questions: _Questions, args: Namespace) -> None:
    pairs, names = questions.clusters.pairs if wants_pictures(args) else questions.pairs, questions.names
    if args.csv is not None:
        write_file(args.csv, csv_text(pairings.pair_rows(pairs)))
    print_result(
        args,
        document=lambda: pairings.pairs_document(pairs),
        lines=lambda paint: [questions.summary(len(pairs), "pair"), *pairings.pairs_lines(pairs, names, paint)],
        page=lambda: _clusters_page(questions, args),
    )


def _clusters(questions: _Questions, args: Namespace) -> None:
    clusters = questions.clusters
    summary = questions.summary(len(clusters), "cluster")
    print_result(
        args,
        document=lambda: pairings.clusters_document(clusters),
        lines=lambda paint: [summary, *pairings.clusters_lines(clusters, questions.names, paint)],
        page=lambda: _clusters_page(questions, args),
    )


def _parts(questions: _Questions, args: Namespace) -> None:
    least = {} if args.min_nodes is None else {"min_nodes": args.min_nodes}
    parts = questions.ask(questions.library.parts, **questions.threshold, **least)
    summary = questions.summary(len(parts), "repeated part")
    print_result(
        args,
        document=lambda: pairings.parts_document(parts),
        lines=lambda paint: [summary, *pairings.parts_lines(parts, questions.names, paint)],
        page=lambda: _parts_page(parts, questions.names, summary),
    )


def _matrix(questions: _Questions, args: Namespace) -> None:
    import numpy as np

    matrix, values = questions.matrix, args.values or "distance"
    cells, names = getattr(matrix, values), [questions.names[entry.index] for entry in matrix.entries]
    binary = args.matrix.lower().endswith(".npy")
    with whole_file(args.matrix) as file:
        if binary:
            np.save(file, cells)
        else:
            file.writelines(csv_text([row]).encode() for row in pairings.matrix_rows(names, cells))
    if unproven := int(np.count_nonzero(~matrix.proven)):
        warn(f"{unproven:,} of {cells.size:,} cells are not proven and hold a bound; a larger --budget may settle them")
    summary = f"{args.matrix}: {values}, {len(names):,} x {len(names):,}" + ", for these graphs in order:" * binary
    print_result(
        args,
        document=lambda: {"matrix": args.matrix, "values": values} | pairings.matrix_document(matrix),
        lines=lambda _: map(printable, [summary, *(names if binary else [])]),
        page=lambda: _clusters_page(questions, args),
    )


def _clusters_page(questions: _Questions, args: Namespace) -> "Page":
    from graphkin.report.pictures.libraries import clusters_page

    in_full = args.matrix is not None or len(questions.library) <= _MOST_MAPPED_IN_FULL
    clusters, matrix = questions.clusters, questions.matrix if in_full else None
    summary = questions.summary(len(clusters), "cluster")
    return clusters_page(clusters, matrix, questions.names, summary)


def _parts_page(parts: Parts, names: Sequence[str], summary: str) -> "Page":
    from graphkin.report.pictures.libraries import parts_page

    return parts_page(parts, names, summary)
