"""An evaluation as a table, as JSON values, and as plots."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from graphkin.errors import OptionError
from graphkin.report.text import Paint, counted, printable, table

if TYPE_CHECKING:
    from graphkin.evaluation.experiment import Experiment, Outcome
    from graphkin.evaluation.groups import Quality


def experiment_lines(experiment: "Experiment", paint: Paint) -> Iterator[str]:
    """The agreement of each query under each measure, then each measure's times."""
    machines, reference, outcomes = experiment
    yield paint(printable(f"Agreement with the ranking by {reference}, among {counted(machines, 'machine')}"), "bold")
    rows: list[list[str]] = [["query", *(outcome.measure for outcome in outcomes)]]
    for trials in zip(*(outcome.trials for outcome in outcomes), strict=True):
        rows.append([trials[0].query, *(f"{trial.agreement:.3f}{'*' * bool(trial.unproven)}" for trial in trials)])
    rows.append(["mean", *(f"{outcome.agreement:.3f}" for outcome in outcomes)])
    rows.append(["standard deviation", *(f"{outcome.deviation:.3f}" for outcome in outcomes)])
    yield from table(rows)
    if any(trial.unproven for outcome in outcomes for trial in outcome.trials):
        yield "* Some scores are unproven, and their lower bounds were ranked. A larger --budget may prove them."
    yield ""
    yield paint("Time", "bold")
    header = ["measure", "ms a query", "pairs enumerated", "enumeration ms", "solver ms", "most correspondences"]
    shown = len(header) if any(outcome.enumeration for outcome in outcomes) else 2
    yield from table([row[:shown] for row in [header, *map(_time_row, outcomes)]], right=range(1, shown))
    for outcome in outcomes:
        if outcome.enumeration and outcome.enumeration.disagreements:
            pairs = counted(outcome.enumeration.disagreements, "pair")
            yield paint(printable(f"{outcome.measure}: enumeration and the solver disagree on {pairs}"), "red")


def _time_row(outcome: "Outcome") -> list[str]:
    row, beside = [outcome.measure, f"{outcome.seconds * 1e3:,.2f}"], outcome.enumeration
    if beside is None:
        return [*row, "", "", "", ""]
    times = [f"{seconds * 1e3:,.1f}" if beside.pairs else "" for seconds in (beside.seconds, beside.solver_seconds)]
    return [
        *row,
        f"{beside.pairs:,} of {beside.pairs + beside.pairs_left:,}",
        *times,
        _large(beside.most_correspondences),
    ]


def _large(number: int) -> str:
    """A count of any size, such as `362,880`, `2^45` or `about 10^31`."""
    if number < 10**9:
        return f"{number:,}"
    return f"2^{number.bit_length() - 1}" if number.bit_count() == 1 else f"about 10^{math.log10(number):.0f}"


def experiment_document(experiment: "Experiment") -> dict[str, Any]:
    """The experiment as JSON values."""
    measures = [
        {
            "measure": outcome.measure,
            "agreement": outcome.agreement,
            "deviation": outcome.deviation,
            "seconds": outcome.seconds,
            "enumeration": outcome.enumeration
            and _with_logarithm(outcome.enumeration._asdict(), "most_correspondences"),
            "queries": [_with_logarithm(trial._asdict(), "correspondences") for trial in outcome.trials],
        }
        for outcome in experiment.outcomes
    ]
    return {"machines": experiment.machines, "reference": experiment.reference, "measures": measures}


def _with_logarithm(fields: dict[str, Any], key: str) -> dict[str, Any]:
    """A count that JSON readers would round becomes null, and its logarithm says how large it is."""
    count = fields[key]
    return fields | {key: count if count <= 2**53 else None, f"{key}_log10": math.log10(count) if count else None}


def quality_lines(rows: Sequence["Quality"], paint: Paint) -> Iterator[str]:
    """One line for each format and measure."""
    header = ["format", "measure", "machines", "queries", "P@1", "MAP", "nDCG", "unproven pairs"]
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    first, *others = table([header, *cells], right=range(2, len(header)))
    yield paint(first, "bold")
    yield from others


def new_figure() -> Any:
    """An empty Matplotlib figure. Ask for it before any long work, as Matplotlib is an extra."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise OptionError("plots need the extra: install graphkin[plots]") from None
    return Figure(figsize=(8, 7), layout="constrained")


def plots_svg(experiment: "Experiment", figure: Any) -> bytes:
    """Two plots, each with a bar for a measure's mean and a dot for each query: the agreement, and the time."""
    above, below = figure.subplots(2)
    _bars(above, experiment, lambda result: result.agreement)
    above.set(title=f"Agreement with the ranking by {experiment.reference}", ylim=(0, 1.02))
    above.axhline(2 / 3, color="#555", linestyle=":", label="unrelated rankings")
    _bars(below, experiment, lambda result: result.seconds * 1e3)
    enumerated = [
        (place + 0.2, trial.enumeration_seconds * 1e3)
        for place, outcome in enumerate(experiment.outcomes)
        for trial in outcome.trials
        if trial.enumeration_seconds is not None
    ]
    if enumerated:
        below.plot(*zip(*enumerated, strict=True), "x", color="#d55e00", label="a query by enumeration, if it finishes")
    below.set(title="Time to rank the other machines", ylabel="milliseconds", yscale="log")
    for axes in (above, below):
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=3, frameon=False)
        axes.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()


def _bars(axes: Any, experiment: "Experiment", value: Callable[[Any], float]) -> None:
    outcomes = experiment.outcomes
    axes.bar([outcome.measure for outcome in outcomes], list(map(value, outcomes)), color="#a6cee3", label="mean")
    dots = [(place, value(trial)) for place, outcome in enumerate(outcomes) for trial in outcome.trials]
    axes.plot(*zip(*dots, strict=True), ".", color="#1f4e79", alpha=0.6, label="a query")
