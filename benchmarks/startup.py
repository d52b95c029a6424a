"""How long small commands take from start to end, beside the least that any program built on Numba takes.

python -m benchmarks.startup [--quick]
"""

import argparse
import os
import platform
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

BARE_KERNEL = """
import numba

@numba.njit(cache=True)
def increment(number):
    return number + 1

print(increment(41))
"""
GOALKEEPER = "example:soccerbots/Goalkeeper.yaml"
BEFORE, AFTER = "example:patrol/before.xml", "example:patrol/after.xml"
BASELINE = "import numba, load one cached kernel"


class Case(NamedTuple):
    """A command, and what shows that it gave the right answer."""

    arguments: list[str]
    expected: str
    status: int = 0


def cases(folder: Path) -> dict[str, Case]:
    (folder / "bare.py").write_text(BARE_KERNEL)
    graphkin, library = ["-m", "graphkin"], str(folder / "team.gkin")
    return {
        BASELINE: Case([str(folder / "bare.py")], "42"),
        "python alone": Case(["-c", "print(42)"], "42"),
        "import numba alone": Case(["-c", "import numba; print(42)"], "42"),
        "--help": Case([*graphkin, "--help"], "search"),
        "show": Case([*graphkin, "show", BEFORE], "SoundAlarm"),
        "show --svg": Case([*graphkin, "show", GOALKEEPER, "--svg", "-"], "CoverGoal"),
        "diff": Case([*graphkin, "diff", BEFORE, AFTER], "5 changes", 1),
        "diff --html": Case([*graphkin, "diff", BEFORE, AFTER, "--html", "-"], "5 changes", 1),
        "compare": Case([*graphkin, "compare", BEFORE, AFTER], "(proven)"),
        "search, 15 files": Case([*graphkin, "search", GOALKEEPER, "example:soccerbots"], "UnblockableGoalkeeper"),
        "index, nothing new": Case([*graphkin, "index", library, "example:soccerbots"], "15 graphs"),
        "search, stored": Case([*graphkin, "search", GOALKEEPER, library], "UnblockableGoalkeeper"),
        "pairs, 15 files": Case([*graphkin, "pairs", "example:soccerbots", "--min-similarity", "0.5"], "Goalkeeper"),
    }


def timed(case: Case) -> tuple[float, float]:
    """The wall and CPU seconds of one checked run."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    cpu, wall = children_cpu(), time.perf_counter()
    done = subprocess.run([sys.executable, *case.arguments], capture_output=True, text=True, env=environment)
    seconds = time.perf_counter() - wall, children_cpu() - cpu
    if done.returncode != case.status or case.expected not in done.stdout:
        sys.exit(f"wrong answer from {' '.join(case.arguments)}:\n{done.stdout}{done.stderr}")
    return seconds


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="three rounds in place of fifteen")
    rounds = 3 if parser.parse_args().quick else 15
    with tempfile.TemporaryDirectory() as folder:
        named = cases(Path(folder))
        # The first round fills the caches and is left out. Each round runs every case, so that noise hits all alike.
        samples = [[timed(case) for case in named.values()] for _ in range(1 + rounds)][1:]
    medians = {
        name: [statistics.median(clock) for clock in zip(*runs, strict=True)]
        for name, runs in zip(named, zip(*samples, strict=True), strict=True)
    }
    print(f"Python {platform.python_version()}, Numba {version('numba')}, {platform.machine()}; medians of {rounds}")
    print(f"{'':38}{'wall ms':>9}{'ratio':>7}{'CPU ms':>9}{'ratio':>7}")
    for name, clocks in medians.items():
        cells = [f"{1000 * own:9.0f}{own / bare:7.2f}" for own, bare in zip(clocks, medians[BASELINE], strict=True)]
        print(f"{name:38}{''.join(cells)}")


if __name__ == "__main__":
    main()
