"""Time every feature, as a command and from Python, on a tiny, a usual and a ten-times input."""

import argparse
import importlib
import tempfile
import timeit
from pathlib import Path

from experiments.features.case import Case, Work
from experiments.harness import SMT, Run, print_table, run

AREAS = ("aligners", "links", "language_models", "readers", "documents", "translators", "moses")
TINY = 20
HEADER = ("Feature", "Usual lines", "Command, s", "Python, s", "Growth", "Peak MB")


def measure(work: Work, repeats: int) -> tuple[Run | None, float | None]:
    command = run([*SMT, *work.command], repeats) if work.command else None
    call = (
        min(timeit.repeat(work.call, "import gc; gc.enable()", number=1, repeat=repeats))
        if work.call
        else None
    )
    return command, call


def row(case: Case) -> list[object]:
    measured = []
    # Repeating the tiny input compiles and loads the kernels.
    for lines, repeats in ((TINY, 2), (case.usual, 1), (10 * case.usual, 1)):
        with tempfile.TemporaryDirectory() as folder:
            measured.append(measure(case.prepare(Path(folder), lines), repeats))
    commands = [command.seconds for command, _ in measured if command]
    calls = [call for _, call in measured if call is not None]
    _, usual, tenfold = calls or commands
    largest = measured[-1][0]
    return [
        case.name,
        f"{case.usual:,}",
        " / ".join(f"{seconds:.2f}" for seconds in commands),
        " / ".join(f"{seconds:.3f}" for seconds in calls),
        f"{tenfold / usual:.1f}",
        f"{largest.megabytes:,.0f}" if largest else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, metavar="|".join(AREAS))
    parser.add_argument("--only", default="", metavar="TEXT", help="features with this in the name")
    arguments = parser.parse_args()
    for area in arguments.areas:
        cases = importlib.import_module(f"experiments.features.{area}").CASES
        print_table(HEADER, (row(case) for case in cases if arguments.only in case.name))


if __name__ == "__main__":
    main()
