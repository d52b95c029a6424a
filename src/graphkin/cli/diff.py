"""Say what changed between two machines or two folders, whatever happened to ids, layout and listing order.

The exit status is 0 if they are equal, 1 if they differ, and 2 on bad input.

with git:
  git difftool -y -x 'graphkin diff' HEAD~ -- chart.scxml
  git config diff.graphkin.command 'graphkin diff --'
  echo '*.scxml diff=graphkin' >> .gitattributes"""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from graphkin import diffing
from graphkin.cli import git
from graphkin.cli.flags import add_measure_flags, add_picture_flags, add_reading_flags, measure_options
from graphkin.cli.inputs import read_graph, split_choice
from graphkin.cli.messages import Progress
from graphkin.cli.output import check_outputs, print_result
from graphkin.errors import NotAMachineError, OptionError, ReadError
from graphkin.formats import locate
from graphkin.graph import Graph
from graphkin.report.changes import diff_lines, diff_markdown
from graphkin.report.phrases import from_to

if TYPE_CHECKING:
    from graphkin.report.page import Page


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] OLD NEW"
    parser.add_argument("paths", nargs="+", metavar="OLD NEW", help="two files or two folders; - is standard input")
    parser.add_argument("--markdown", action="store_true", help="print Markdown, for a pull-request comment")
    add_reading_flags(parser, expands=False)
    add_picture_flags(parser)
    add_measure_flags(parser)


def run(args: Namespace) -> int:
    if args.markdown and args.json:
        raise OptionError("--markdown and --json both take standard output; give one of them")
    if call := git.driver_call(args.paths):
        return _run_as_driver(call, args)
    if len(args.paths) != 2:
        raise OptionError(f"diff needs two paths, the old and the new, not {len(args.paths)}")
    check_outputs(args, args.paths)
    old, new = args.paths
    result = _diff(old, new, args, measure_options(args))
    _report(result, git.difftool_title() or from_to(old, new), args)
    return 1 if result else 0


def _run_as_driver(call: git.DriverCall, args: Namespace) -> int:
    """Git stops at any status but 0, so a file that is no machine, or a broken one, is shown as text."""
    options = measure_options(args)
    try:
        old, new = call.graphs(args.format)
    except ReadError as error:
        cause = "not a machine" if isinstance(error, NotAMachineError) else str(error)
        print_result(
            args, document=lambda: {"error": cause}, lines=lambda paint: call.text_diff(cause, args.markdown, paint)
        )
    else:
        with Progress("comparing"):
            result = diffing.diff(old, new, **options)
        _report(result, call.title, args)
    return 0


def _diff(old: str, new: str, args: Namespace, options: dict[str, Any]) -> diffing.Diff | diffing.FolderDiff:
    with Progress("comparing") as progress:
        if _is_folder(old) or _is_folder(new):
            return diffing.diff_folders(old, new, format=args.format, progress=progress, **options)
        a, b = (Graph() if git.is_absent(path) else read_graph(path, args.format, expand=False) for path in (old, new))
        return diffing.diff(a, b, **options)


def _is_folder(path: str) -> bool:
    path, name = split_choice(path)
    return not name and os.path.isdir(locate(path))


def _report(result: diffing.Diff | diffing.FolderDiff, title: str, args: Namespace) -> None:
    print_result(
        args,
        document=result.to_dict,
        lines=lambda paint: diff_markdown(result, title) if args.markdown else diff_lines(result, title, paint),
        page=lambda: _page(result, title),
    )


def _page(result: diffing.Diff | diffing.FolderDiff, title: str) -> "Page":
    from graphkin.report.pictures.diffs import diff_page, folder_diff_page

    return diff_page(result, title) if isinstance(result, diffing.Diff) else folder_diff_page(result, title)
