"""What a command's first run costs, with no kernel compiled: python -m experiments.compilation"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from experiments.harness import SMT, print_table, run

SAMPLE = Path(__file__).parents[1] / "corpora/sample"


def rows(folder: Path) -> Iterator[list[str]]:
    sides = [SAMPLE / "train.sv", SAMPLE / "train.en"]
    dev = ["--dev", SAMPLE / "test.sv", SAMPLE / "test.en"]
    commands = {
        "demo": [],
        "train": [*sides, *dev, "-o", folder / "model"],
        "translate": [folder / "model", SAMPLE / "test.sv"],
        "align": [*sides, "-o", folder / "links"],
        "compare": ["--gold", folder / "links", folder / "links"],
        "lm train": [sides[1], "-o", folder / "lm"],
    }
    for name, arguments in commands.items():
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)
        first, second = (run([*SMT, *name.split(), *arguments]).seconds for _ in range(2))
        yield [f"`smt {name}`", f"{first:.1f}", f"{second:.2f}"]


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Command", "First run, s", "Second run, s"], rows(Path(scratch)))
