"""The flags that several commands share, and the values that they come to."""

import operator
import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from graphkin.errors import OptionError
from graphkin.report.phrases import value_text

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.*)", re.DOTALL)


def add_reading_flags(parser: ArgumentParser, *, expands: bool = True) -> None:
    """--format and, for a command that follows references, --no-expand."""
    from graphkin.formats.table import FORMATS

    group = parser.add_argument_group("reading")
    names = sorted(entry.name for entry in FORMATS)
    group.add_argument(
        "--format",
        choices=names,
        type=str.lower,
        metavar="NAME",
        help=f"read files as one of {', '.join(names)}; by default, as their extension and content say",
    )
    if expands:
        group.add_argument(
            "--no-expand", dest="expand", action="store_false", help="keep references to other machines as leaves"
        )


def add_picture_flags(parser: ArgumentParser) -> None:
    """--svg and --html, which `output.print_result` acts on."""
    group = parser.add_argument_group("pictures")
    group.add_argument("--svg", metavar="FILE", help="write a picture; - is standard output")
    group.add_argument("--html", metavar="FILE", help="write an interactive page that needs no network")


def add_measure_flags(parser: ArgumentParser, *, without: Collection[str] = ()) -> None:
    """A flag for each field of Options, with the field's own help, and --concepts."""
    from graphkin.measures import options

    numbers = {"depth": int, "budget": int}
    particular: dict[str, dict[str, Any]] = {
        "measure": {"metavar": "NAME"},
        "hierarchy": {"choices": options.HIERARCHIES, "type": str.lower, "metavar": "MODE"},
        "labels": {"metavar": "NAME"},
        "divisor": {"choices": options.DIVISORS, "type": str.lower, "metavar": "NAME"},
        "part_weights": {"type": _numbers, "metavar": "X,Y,Z"},
        "pins": {"type": _pin, "action": "append", "metavar": "A=B"},
    }
    group = parser.add_argument_group("measure")
    for field in fields(options.Options):
        if field.name not in without:
            number = {"type": numbers.get(field.name, float), "metavar": "N"}
            settings = particular.get(field.name, {"action": "store_true"} if field.default is False else number)
            flag = "--pin" if field.name == "pins" else "--" + field.name.replace("_", "-")
            text = field.metadata["help"].partition(" In Python,")[0]
            group.add_argument(flag, dest=field.name, default=SUPPRESS, help=text, **settings)
    group.add_argument("--concepts", metavar="FILE", help="Compare labels by their meaning in this ontology.")


def _numbers(text: str) -> list[float]:
    try:
        return [float(number) for number in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"needs numbers with commas between them, not {text!r}") from None


def _pin(text: str) -> tuple[str, str]:
    first, equals, second = text.partition("=")
    if not (first and equals and second):
        raise ArgumentTypeError(f"needs a node id from each graph, as in idle=waiting, not {text!r}")
    return first, second


def measure_options(args: Namespace) -> dict[str, Any]:
    """The keyword options that the measure flags ask for. They are checked now, before any long reading."""
    from graphkin.measures import Options

    options = {field.name: getattr(args, field.name) for field in fields(Options) if field.name in args}
    Options.from_keywords(options)
    if args.concepts is not None:
        if "labels" in options:
            raise OptionError("--concepts and --labels both say how labels are compared; give one of them")
        from graphkin.concepts import Concepts

        options["labels"] = Concepts.read(args.concepts)
    return options


def add_library_flags(parser: ArgumentParser) -> None:
    """All that a command which goes through a library takes: selection, workers, reading, pictures and measure."""
    group = parser.add_argument_group("selection")
    group.add_argument("--min-similarity", type=float, metavar="S", help="keep what is at least this similar")
    group.add_argument("--max-distance", type=float, metavar="D", help="keep what is within this edit distance")
    group.add_argument(
        "--where",
        type=_condition,
        action="append",
        default=[],
        metavar="TEST",
        help="keep graphs whose own attribute passes a test such as team=red or 'speed>=0.5'; may be repeated",
    )
    group = parser.add_argument_group("workers")
    group.add_argument("--workers", type=int, metavar="N", help="threads to use; by default one for each core")
    group.add_argument("--dask", metavar="ADDRESS", help="work on the Dask cluster whose scheduler is here")
    add_reading_flags(parser)
    add_picture_flags(parser)
    add_measure_flags(parser, without=["pins"])


def _condition(text: str) -> Callable[[dict[str, Any]], bool]:
    if not (found := _CONDITION.fullmatch(text)):
        raise ArgumentTypeError(f"needs an attribute, one of = != < <= > >=, and a value, not {text!r}")
    name, sign, wanted = found.groups()
    bound = _number(wanted)
    if sign in _COMPARISONS and bound is None:
        raise ArgumentTypeError(f"{sign} needs a number, not {wanted!r}")

    def passes(attributes: dict[str, Any]) -> bool:
        value = value_text(attributes[name]) if name in attributes else None
        number = None if value is None else _number(value)
        if sign in _COMPARISONS:
            return number is not None and bound is not None and _COMPARISONS[sign](number, bound)
        return (value == wanted or (number is not None and number == bound)) != (sign == "!=")

    return passes


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def thresholds(args: Namespace) -> dict[str, Any]:
    """The thresholds that were given, as keywords."""
    given = {"min_similarity": args.min_similarity, "max_distance": args.max_distance}
    return {name: value for name, value in given.items() if value is not None}


@contextmanager
def library_options(args: Namespace) -> Iterator[dict[str, Any]]:
    """The keywords for a call on a library, but for its thresholds. Any Dask connection lasts as long as the block."""
    options = measure_options(args) | {"workers": args.workers}
    if args.where:
        options["where"] = lambda attributes: all(passes(attributes) for passes in args.where)
    if args.dask is None:
        yield options
    else:
        from graphkin.library import dask_executor

        with dask_executor(args.dask) as executor:
            yield options | {"executor": executor}
