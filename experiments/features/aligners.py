"""Aligning words, and carrying labels along the links."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from experiments.features.case import (
    TRAINED_ON,
    Case,
    Work,
    flags,
    hansards,
    made_once,
    unseen,
    write_lines,
    write_sides,
)
from experiments.harness import SMT, run
from smt import ParallelCorpus
from smt.align import MODELS, Aligner
from smt.labels import project_files

TRAINING, LOADED = 5000, 20_000


def training(model: str, folder: Path, lines: int) -> Work:
    files = write_sides(folder, hansards(lines))

    def call() -> object:
        corpus = ParallelCorpus.read(*files)
        return Aligner.train(corpus, model=model).align(corpus)

    return Work(["align", *files, "--model", model, "-o", folder / "links"], call)


def saving(folder: Path, lines: int) -> Work:
    files = write_sides(folder, hansards(lines))
    return Work(
        ["align", *files, "--tokenize", "-o", folder / "links", "--save", folder / "model"],
        lambda: Aligner.train(ParallelCorpus.read(*files), tokenize=True).save(folder / "saved"),
    )


def with_dictionary(folder: Path, lines: int) -> Work:
    """The entries are the first words of the pairs."""
    sides = hansards(lines)
    entries = [(fr.split()[0], en.split()[0]) for fr, en in zip(*sides) if fr and en]
    words = write_lines(folder / "words.txt", map(" ||| ".join, entries))
    return Work(
        ["align", *write_sides(folder, sides), "-o", folder / "links", "--dictionary", words],
        lambda: Aligner.train(*sides, dictionary=entries).align(*sides),
    )


def long_pairs(folder: Path, lines: int) -> Work:
    """The same text in pairs of twenty sentences, about 400 words a side."""
    sides = [[" ".join(side[n : n + 20]) for n in range(0, lines, 20)] for side in hansards(lines)]
    return Work(
        ["align", *write_sides(folder, sides), "-o", folder / "links"],
        lambda: Aligner.train(*sides).align(*sides),
    )


def saved() -> Path:
    return made_once("aligner", lambda path: Aligner.train(*hansards(TRAINED_ON)).save(path))


def loading(call: Callable | None, *written: str, **options: object) -> Case:
    """Align new text with a saved model, so that the time is mostly that of the outputs."""

    def prepare(folder: Path, lines: int) -> Work:
        sides, outputs = unseen(lines), {name: folder / name for name in ["output", *written]}
        return Work(
            ["align", *write_sides(folder, sides), "--load", saved(), *flags(options | outputs)],
            call and (lambda: call(Aligner.load(saved()), *sides)),
        )

    shown = flags(options | dict.fromkeys(written, True))
    return Case(" ".join(["align --load", *shown]), LOADED, prepare)


def pair_by_pair(_: Path, lines: int) -> Work:
    aligner = Aligner.load(saved())
    pairs = [(source.split(), target.split()) for source, target in zip(*unseen(lines))]
    return Work(call=lambda: [aligner.align_pair(*pair) for pair in pairs])


def as_fast_align(folder: Path, lines: int) -> Work:
    corpus = write_lines(folder / "text", map(" ||| ".join, zip(*hansards(lines))))
    return Work(["fast-align", "-i", corpus, "-d", "-o", "-v", "-s", "-p", folder / "table"])


def forced(folder: Path, lines: int) -> Work:
    def train(table: Path) -> None:
        run([*SMT, *as_fast_align(folder, 2000).command[:-1], table])

    table = made_once("table", train)
    corpus = write_lines(folder / "text", map(" ||| ".join, zip(*unseen(lines))))
    return Work(["fast-align", "-i", corpus, "-d", "-f", table])


def _bio(line: str) -> str:
    return "".join(f"{word}\t{'B-X' if len(word) > 8 else 'O'}\n" for word in line.split())


def _conllu(line: str) -> str:
    words = enumerate(line.split(), 1)
    return "".join(f"{n}\t{word}\t_\tX{len(word)}" + "\t_" * 6 + "\n" for n, word in words)


def _jsonl(line: str) -> str:
    spans = [[*word.span(), "X"] for word in re.finditer(r"\S{9,}", line)]
    return json.dumps({"text": line, "spans": spans})


def projecting(extension: str, labelled: Callable[[str], str]) -> Case:
    """A word's length stands in for its label."""

    def prepare(folder: Path, lines: int) -> Work:
        sides = zip(("fr", "en"), zip(*filter(all, zip(*unseen(lines)))))
        files = [write_lines(folder / f"{c}.{extension}", map(labelled, side)) for c, side in sides]
        return Work(
            ["project", *files, "--load", saved(), "-o", folder / "out"],
            lambda: project_files(*files, folder / "out", load=saved()),
        )

    return Case(f"project .{extension}", 3000, prepare)


CASES = [
    *(Case(f"align --model {name}", TRAINING, partial(training, name)) for name in MODELS),
    Case("align --tokenize --save", TRAINING, saving),
    Case("align --dictionary", TRAINING, with_dictionary),
    Case("align, long pairs", 200, long_pairs),
    loading(Aligner.align),
    loading(partial(Aligner.align, method="grow-diag-final-and"), links="grow-diag-final-and"),
    loading(Aligner.explain, "scores", "keep"),
    loading(Aligner.align_text, json=True),
    loading(None, "tsv", "moses_lex", "fast_align_table"),
    Case("align_pair", 500, pair_by_pair),
    Case("fast-align -s -p", TRAINING, as_fast_align),
    Case("fast-align -f", LOADED, forced),
    projecting("bio", _bio),
    projecting("conllu", _conllu),
    projecting("jsonl", _jsonl),
]
