"""`smt fast-align` and `smt atools`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import flag, given, option

app = typer.Typer()


@app.command("fast-align")
def fast_align(
    corpus: Path = option("-i --input FILE", "Lines of source ||| target.", ...),
    reverse: bool = flag("-r --reverse", "Generate the left side."),
    favor_diagonal: bool = flag("-d --favor_diagonal", "Favour links near the diagonal."),
    optimize_tension: bool = flag("-o --optimize_tension", "Learn how much to favour it."),
    variational_bayes: bool = flag("-v --variational_bayes", "Use a Dirichlet prior."),
    no_null_word: bool = flag("-N --no_null_word", "Link every word."),
    print_scores: bool = flag("-s", "Print each pair's log probability."),
    iterations: int = option("-I --iterations N", "Passes over the corpus.", 5),
    p0: float = option("-q --p0 X", "The probability of NULL.", 0.08),
    diagonal_tension: float | None = option(
        "-T --diagonal_tension X", "The diagonal's pull.  [default: 4]"
    ),
    alpha: float = option("-a --alpha X", "The Dirichlet prior.", 0.01),
    save_table: Path | None = option(
        "-p --conditional_probabilities FILE", "Write the word table."
    ),
    beam_threshold: float = option(
        "-t --beam_threshold X", "Write entries down to best ** -t.", -4.0
    ),
    load_table: Path | None = option(
        "-f --force_align FILE", "Align with this table; do not train."
    ),
    mean_srclen_multiplier: float = option(
        "-m --mean_srclen_multiplier X", "The length ratio, for -f.", 1.0
    ),
    _batch: int = option("-b --thread_buffer_size N", "Has no effect.", 10000),
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Align one direction, with the flags, model and output of fast_align."""
    options = given(locals(), but="corpus _batch encoding threads")
    from smt.compat.fast_align import Options, fast_align
    from smt.runtime.job import Job

    fast_align(corpus, Options(**options), encoding, Job.current(threads))


@app.command()
def atools(
    command: str = option(
        "-c --command NAME",
        "For one file: convert, invert, display. For two: intersect, union, grow-diag, "
        "grow-diag-final, grow-diag-final-and, fmeasure.",
        ...,
    ),
    first: Path = option("-i --input_1 FILE", "The forward links.", ...),
    second: Path | None = option("-j --input_2 FILE", "The reverse links, or the gold."),
    output: Path | None = shared.OUTPUT,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Merge, invert or score links, with the flags and output of fast_align's atools."""
    from smt.compat.atools import atools
    from smt.runtime.files.output import open_output

    with open_output(output, filter(None, [first, second])) as stream:
        for piece in atools(command, first, second, encoding=encoding, threads=threads):
            stream.write(piece)
            if output is None:
                stream.flush()
