"""`smt align`, `smt fast-align` and the `Aligner`."""

from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from experiments.features.case import Case, Work, hansards, write_hansards, write_lines
from smt.align import MODELS, Aligner
from smt.align.files import align_files
from smt.align.outputs import Outputs
from smt.compat.fast_align import Options, fast_align
from smt.text.parallel import ParallelCorpus

USUAL = 2000
TRAINING = 2000, 200_000  # The size and the start of the text that a loaded model learnt from.


def training(model: str, folder: Path, lines: int) -> Work:
    files, links = write_hansards(folder, lines), folder / "links"
    return Work(
        ["align", *files, "--model", model, "-o", links],
        partial(align_files, files, Outputs(links), model=model),
    )


def saving(folder: Path, lines: int) -> Work:
    files, outputs = (
        write_hansards(folder, lines),
        Outputs(folder / "links", model=folder / "model"),
    )
    return Work(
        ["align", *files, "-o", outputs.links, "--save", outputs.model],
        partial(align_files, files, outputs),
    )


def with_dictionary(folder: Path, lines: int) -> Work:
    files, links, words = write_hansards(folder, lines), folder / "links", folder / "words.tsv"
    align_files(files, Outputs(links, tsv=words))
    return Work(
        ["align", *files, "-o", links, "--dictionary", words],
        partial(align_files, files, Outputs(links), dictionary=words),
    )


def trained() -> Aligner:
    return Aligner.train(ParallelCorpus.from_lines(*hansards(*TRAINING)))


def loading(*written: str, method: str = "posterior") -> Callable[[Path, int], Work]:
    """Align new text with a saved model, so that the time is mostly that of the outputs."""

    def prepare(folder: Path, lines: int) -> Work:
        files, model = write_hansards(folder, lines), folder / "model"
        trained().save(model)
        outputs = {name: True if name == "json" else folder / name for name in written}
        flags = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in outputs.items()
        ]
        links = folder / "links"
        return Work(
            ["align", *files, "--load", model, "--links", method, "-o", links, *flags],
            partial(align_files, files, Outputs(links, **outputs), load=model, method=method),
        )

    return prepare


def long_pairs(folder: Path, lines: int) -> Work:
    """The same text in pairs of twenty sentences, about 400 words a side."""
    files = [
        write_lines(folder / name, (" ".join(side[n : n + 20]) for n in range(0, lines, 20)))
        for name, side in zip(("text.fr", "text.en"), hansards(lines))
    ]
    return Work(["align", *files, "-o", folder / "links"], None)


def as_fast_align(forced: bool, folder: Path, lines: int) -> Work:
    corpus = write_lines(folder / "text", map(" ||| ".join, zip(*hansards(lines))))
    table = folder / "table"
    if forced:
        with (folder / "links").open("w") as links, redirect_stdout(links):
            fast_align(
                corpus, Options(favor_diagonal=True, variational_bayes=True), save_table=table
            )
    flags = ["-f", table] if forced else ["-o", "-v", "-s", "-p", table]
    return Work(["fast-align", "-i", corpus, "-d", *flags], None)


def pair_by_pair(_: Path, lines: int) -> Work:
    aligner = trained()
    pairs = [(source.split(), target.split()) for source, target in zip(*hansards(lines))]
    return Work(None, lambda: [aligner.align_pair(*pair) for pair in pairs])


CASES = [
    *(Case(f"align --model {name}", USUAL, partial(training, name)) for name in MODELS),
    Case("align --save", USUAL, saving),
    Case("align --dictionary", USUAL, with_dictionary),
    Case("align, long pairs", 200, long_pairs),
    Case("align --load", USUAL, loading()),
    Case("align --load --links forward", USUAL, loading(method="forward")),
    Case("align --load --links grow-diag-final-and", USUAL, loading(method="grow-diag-final-and")),
    Case("align --load --scores --keep", USUAL, loading("scores", "keep")),
    Case("align --load --json", USUAL, loading("json")),
    Case("align --load --tsv --moses-lex", USUAL, loading("tsv", "moses_lex")),
    Case("align --load --fast-align-table", USUAL, loading("fast_align_table")),
    Case("fast-align -s -p", USUAL, partial(as_fast_align, False)),
    Case("fast-align -f", USUAL, partial(as_fast_align, True)),
    Case("align_pair", 200, pair_by_pair),
]
