"""Translating: whole commands' time and peak memory, for three inputs, on one and two threads.

python -m experiments.throughput MODEL [--beside CHECKOUT ITS_MODEL] [--repeats N] [--lines N]

Both models translate Swedish. The long input is distinct lines that `train.sv` lacks.
"""

import argparse
import lzma
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from experiments.harness import SMT, data_folder, print_table, run

SETS = "dev", "test-europarl", "test-tatoeba", "test-flores"


def inputs(size: int) -> list[list[bytes]]:
    folder = data_folder() / "sv-en"
    joined = b"".join((folder / f"{name}.sv").read_bytes() for name in SETS).splitlines()
    more = (folder / "client/memory.sv").read_bytes()
    more += lzma.decompress((folder / "software.sv.xz").read_bytes())
    seen = set((folder / "train.sv").read_bytes().splitlines())
    distinct = [line for line in dict.fromkeys(joined + more.splitlines()) if line not in seen]
    return [joined[:1], joined, distinct[:size]]


def rows(
    systems: list[tuple[Path, Path]], file: Path, size: int, repeats: int
) -> Iterator[list[object]]:
    for lines in inputs(size):
        file.write_bytes(b"\n".join([*lines, b""]))
        commands = {
            (checkout, model, threads): [
                *("env", f"--chdir={checkout}", f"PYTHONPATH={checkout}", *SMT, "translate"),
                *(model, file, "--format", "text", "--threads", threads),
            ]
            for checkout, model in systems
            for threads in (1, 2)
        }
        # In turns, so that all meet the same load. The first round may compile kernels.
        rounds = [{key: run(each) for key, each in commands.items()} for _ in range(repeats)]
        for system in systems:
            one, two = (min(each[*system, threads] for each in rounds) for threads in (1, 2))
            if one.out != two.out:
                sys.exit(f"{system[0]}: the number of threads changed the translation")
            seconds = (f"{each:.2f}" for each in (one.seconds, two.seconds))
            megabytes = (f"{each.megabytes:.0f}" for each in (one, two))
            gain = f"{one.seconds / two.seconds:.2f}"
            yield [f"{len(lines):,}", system[0].name, *seconds, gain, *megabytes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--beside", nargs=2, type=Path, metavar=("CHECKOUT", "ITS_MODEL"))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--lines", type=int, default=60_000)
    options = parser.parse_args()
    pairs = filter(None, [(Path(__file__).parents[1], options.model), options.beside])
    systems = [(checkout.resolve(), model.resolve()) for checkout, model in pairs]
    header = "Lines", "Code", "Seconds", "On two threads", "Gain", "MB", "MB on two"
    with tempfile.TemporaryDirectory() as scratch:
        print_table(header, rows(systems, Path(scratch, "in.sv"), options.lines, options.repeats))


if __name__ == "__main__":
    main()
