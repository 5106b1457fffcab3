"""Time every feature by command, Python and server, on a small and a large input.

It takes about six minutes on two idle cores. Some kernels compile only for large inputs, so after a
change to the source, run it twice. Encoders and clusters have their own scripts.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

import requests
from click.testing import CliRunner

from experiments.features import aligners, documents, language_models, links, readers, translators
from experiments.features.case import Case, Post, Work, trained
from experiments.harness import SMT, print_table, run
from experiments.server import serving
from smt.cli.main import app

AREAS = {
    module.__name__.rpartition(".")[2]: module.CASES
    for module in (aligners, links, language_models, readers, translators, documents)
}
WARM_UP, SMALL = 10, 20
HEADER = ("Feature", "Lines", "Command, s", "Python, s", "Server, s", "Command's peak, MB")


def start_server(stack: ExitStack) -> Post:
    """It serves a copy of the translator, since it may be taught."""
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    port, _ = stack.enter_context(serving(shutil.copytree(trained(), Path(folder, "model"))))
    session = stack.enter_context(requests.Session())
    session.trust_env = False

    def post(path: str, file: Path | None = None, **values: object) -> None:
        values |= {"source": "fr", "target": "en"}
        files = file and {"file": (file.name, file.read_bytes())}
        body = {"data": values, "files": files} if file else {"json": values}
        answer = session.post(f"http://127.0.0.1:{port}{path}", **body)
        assert answer.ok, answer.text
        if file:
            session.get(answer.json()["translatedFileUrl"]).raise_for_status()

    return post


def seconds(call: Callable[[], object]) -> str:
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.3f}"


def warm_up(work: Work, server: Callable[[], Post]) -> None:
    """Compile and load the kernels. In this process, a command costs no start."""
    if work.command:
        interval = sys.getswitchinterval()
        result = CliRunner().invoke(app, map(str, work.command), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        sys.setswitchinterval(interval)
    if work.call:
        work.call()
    if work.request:
        work.request(server())


def row(case: Case, sizes: list[int]) -> list[str]:
    commands, calls, answers, peak = [], [], [], ""
    with ExitStack() as stack:
        server = cache(partial(start_server, stack))

        def prepared(lines: int) -> Work:
            return case.prepare(Path(stack.enter_context(tempfile.TemporaryDirectory())), lines)

        warm_up(prepared(WARM_UP), server)
        for work in map(prepared, sizes):
            if work.command:
                took = run([*SMT, *work.command])
                commands.append(f"{took.seconds:.2f}")
                peak = f"{took.megabytes:,.0f}"
            if work.call:
                calls.append(seconds(work.call))
            if work.request:
                answers.append(seconds(partial(work.request, server())))
    cells = [f"{size:,}" for size in sizes], commands, calls, answers
    return [case.name, *map(" / ".join, cells), peak]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, metavar="|".join(AREAS))
    parser.add_argument("--only", default="", metavar="TEXT", help="features with this in the name")
    parser.add_argument("--small", action="store_true", help="leave out the large inputs")
    options = parser.parse_args()
    for area in options.areas:
        if cases := [case for case in AREAS[area] if options.only in case.name]:
            sizes = 1 if options.small else 2
            print_table(HEADER, (row(case, [SMALL, case.large][:sizes]) for case in cases))


if __name__ == "__main__":
    main()
