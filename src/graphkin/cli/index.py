"""Keep the machines of some files and folders in one library file, which `search` and `pairs` take in their place.

Run again, it reads only what changed and drops what was deleted."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from graphkin.cli.flags import add_reading_flags
from graphkin.cli.messages import Progress, warn
from graphkin.cli.output import print_result
from graphkin.library import Library
from graphkin.report.text import counted, printable

_FILE_COUNTS = ("added", "updated", "removed", "unchanged", "failed")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIBRARY", help="the library file, which is made if it does not exist")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; by default those indexed before")
    parser.add_argument(
        "--labels", type=_embedding, metavar="embedding[:MODEL]", help="also store the labels' sentence embeddings"
    )
    add_reading_flags(parser)


def _embedding(text: str) -> str:
    if text.partition(":")[0] != "embedding":
        raise ArgumentTypeError(f"needs embedding or embedding:MODEL, not {text!r}")
    return text


def run(args: Namespace) -> None:
    library = Library.open(args.library, create=bool(args.paths))
    with Progress("indexing") as progress:
        report = library.index(
            args.paths or None,
            format=args.format,
            expand=args.expand,
            labels=args.labels,
            on_error=warn,
            progress=progress,
        )
    counts = {name: getattr(report, name) for name in _FILE_COUNTS}
    files = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"
    print_result(
        args,
        document=lambda: {"library": args.library, "graphs": report.graphs, **counts},
        lines=lambda _: [f"{printable(args.library)}: {counted(report.graphs, 'graph')} (files: {files})"],
    )
