"""What every benchmark needs: the data, whole-command timing, and a table to print."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

SMT = [sys.executable, "-m", "smt"]

# A command's peak memory starts from its parent's, so a small process starts it.
_TIMER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - start, usage.ru_maxrss, file=figures)
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident size of the largest process."""
    out: str


def data_folder() -> Path:
    if "SMT_DATA" not in os.environ:
        sys.exit("set SMT_DATA to the folder of corpora")
    return Path(os.environ["SMT_DATA"]).resolve()


def installed(*programs: str) -> bool:
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        print(f"not on PATH, so left out: {', '.join(missing)}", file=sys.stderr)
    return not missing


def run(command: str | Sequence[object], repeats: int = 1) -> Run:
    """Time a command, or a line of shell. Of several repeats, the quickest counts."""
    return min(_run_once(command) for _ in range(repeats))


def _run_once(command: str | Sequence[object]) -> Run:
    words = ["bash", "-ec", command] if isinstance(command, str) else [str(w) for w in command]
    with tempfile.TemporaryFile() as out, tempfile.NamedTemporaryFile("r") as figures:
        timer = [sys.executable, "-S", "-c", _TIMER, figures.name, *words]
        done = subprocess.run(timer, stdout=out, stderr=subprocess.PIPE)
        if done.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr.decode(errors='replace')}")
        seconds, kilobytes = map(float, figures.read().split())
        out.seek(0)
        return Run(seconds, kilobytes / 1024, out.read().decode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
