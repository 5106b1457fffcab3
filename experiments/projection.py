"""Labels carried from the English to the Swedish PUD treebank, against its own labels.

    python -m experiments.projection [--encoder NAME] [--corpus FILE]...

It reads `labels/{en,sv}_pud-ud-test.{conllu,iob2}` in the data folder, as Universal Dependencies
and Universal NER publish them. The constants were chosen on the first 200 sentences.
"""

import argparse
import tempfile
from pathlib import Path

from experiments.harness import SMT, data_folder, print_table, run
from smt.formats.lines import read_lines
from smt.labels.bio import spans_of
from smt.labels.columns import Columns

Tags = list[list[str]]
PARTS = {"First 200": slice(200), "Other 800": slice(200, None), "All": slice(None)}


def accuracy(found: Tags, gold: Tags) -> float:
    right = [a == b for mine, theirs in zip(found, gold) for a, b in zip(mine, theirs)]
    return 100 * sum(right) / len(right)


def f1(found: Tags, gold: Tags) -> float:
    """An entity is right if its edges and its type are."""
    mine, theirs = (
        {(n, span) for n, tags in enumerate(side) for span in spans_of(tags)}
        for side in (found, gold)
    )
    return 200 * len(mine & theirs) / (len(mine) + len(theirs))


TASKS = {"Parts of speech, % of all tokens": ("conllu", accuracy), "Entities, F1": ("iob2", f1)}


def read(path: Path) -> Columns:
    return Columns(list(read_lines(path)), path.name)


def row(task: str, options: list[str], folder: Path) -> list[str]:
    extension, score = TASKS[task]
    english, swedish = (data_folder() / f"labels/{x}_pud-ud-test.{extension}" for x in ("en", "sv"))
    target, bare, output = read(swedish), folder / "bare", folder / "output"
    gold = target.labels(column := target.find(None))
    target.put(target, column, [["O"] * len(each) for each in gold])
    bare.write_text("\n".join(target.lines()), "utf-8")
    done = run([*SMT, "project", english, bare, "-o", output, *options])
    found = read(output).labels(column)
    scores = (f"{score(found[part], gold[part]):.1f}" for part in PARTS.values())
    return [task, *scores, f"{done.seconds:.1f}"]


if __name__ == "__main__":
    _, options = argparse.ArgumentParser(description=__doc__).parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["", *PARTS, "Seconds"], (row(task, options, Path(scratch)) for task in TASKS))
