"""Alignment with a pretrained encoder: error rates, speed beside SimAlign, and a large corpus.

    python -m experiments.encoder accuracy | speed | large | translation [--encoder NAME]

`speed` needs the package simalign.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from experiments.alignment import error_rate, lines_of, write_corpus
from experiments.harness import SMT, print_table, run
from experiments.translation import TESTS, quality, train
from smt.formats.links.files import read_alignments
from smt.formats.links.links import Links

ENCODED = 1352  # Pairs, from the first on. That is all of a small set, and all of the gold.

SIMALIGN = """
import sys, simalign
model = "google-bert/bert-base-multilingual-cased"
aligner = simalign.SentenceAligner(model=model, matching_methods="a")
for pair in zip(*(open(name, encoding="utf-8") for name in sys.argv[1:])):
    links = aligner.get_word_aligns(*map(str.split, pair))["inter"]
    print(" ".join(f"{i}-{j}" for i, j in links))
"""


def _sides(folder: Path) -> list[Path]:
    return [folder / "source", folder / "target"]


def _links(folder: Path, text: str) -> Links:
    (folder / "links").write_text(text, "utf-8")
    return read_alignments(folder / "links").links


def accuracy(folder: Path, encoder: str) -> None:
    def rows() -> Iterator[list[str]]:
        for name in "sv", "fr100k", "de", "ja", "da", "es", "hu":
            write_corpus(folder, lines_of(name, "src"), lines_of(name, "en"))
            align = [*SMT, "align", *_sides(folder)]
            run([*align, "--save", folder / name])
            write_corpus(folder, *(islice(lines_of(name, s), ENCODED) for s in ("src", "en")))
            runs = (
                run([*align, "--load", folder / name, *how]) for how in ([], ["--encoder", encoder])
            )
            yield [name, *(f"{error_rate(name, _links(folder, each.out)):.1f}" for each in runs)]

    print_table(["Set", "AER", "With the encoder"], rows())


def speed(folder: Path, encoder: str) -> None:
    write_corpus(folder, lines_of("da", "src"), lines_of("da", "en"))
    commands = {
        "smt": [*SMT, "align", *_sides(folder), "--encoder", encoder],
        "SimAlign": [sys.executable, "-c", SIMALIGN, *_sides(folder)],
    }
    runs = ((name, run(command)) for name, command in commands.items())
    rows = (
        [name, f"{error_rate('da', _links(folder, out)):.1f}", f"{seconds:.1f}", f"{megabytes:.0f}"]
        for name, (seconds, megabytes, out) in runs
    )
    print_table(["1,352 Danish pairs", "AER", "Seconds", "MB"], rows)


def large(folder: Path, encoder: str) -> None:
    """All the Swedish pairs, with the gold's shuffled in among the rest."""
    pairs = list(enumerate(zip(lines_of("sv", "src"), lines_of("sv", "en"))))
    random.Random(0).shuffle(pairs)
    numbers, text = zip(*pairs)
    write_corpus(folder, *zip(*text))
    seconds, megabytes, out = run([*SMT, "align", *_sides(folder), "--encoder", encoder])
    lines = [line for _, line in sorted(zip(numbers, out.splitlines(keepends=True)))]
    aer = error_rate("sv", _links(folder, "".join(lines[:ENCODED])))
    print_table(["AER", "Seconds", "MB"], [[f"{aer:.1f}", f"{seconds:.1f}", f"{megabytes:.0f}"]])


def translation(folder: Path, encoder: str) -> None:
    seconds = train(folder / "model", "--encoder", encoder).seconds
    print_table([*TESTS, "Seconds"], [[*quality(folder / "model"), f"{seconds:.0f}"]])


if __name__ == "__main__":
    parts = {each.__name__: each for each in (accuracy, speed, large, translation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--encoder", default="sentence-transformers/LaBSE")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[options.part](Path(scratch), options.encoder)
