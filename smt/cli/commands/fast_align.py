"""`smt fast-align`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from smt.cli.options import Encoding, Threads

app = typer.Typer()


@app.command("fast-align")
def fast_align(
    corpus: Annotated[
        Path, Option("-i", "--input", metavar="FILE", help="Lines of source ||| target.")
    ],
    reverse: Annotated[bool, Option("-r", "--reverse", help="Generate the left side.")] = False,
    diagonal: Annotated[
        bool, Option("-d", "--favor_diagonal", help="Favour links near the diagonal.")
    ] = False,
    optimize: Annotated[
        bool, Option("-o", "--optimize_tension", help="Learn how much to favour it.")
    ] = False,
    bayes: Annotated[
        bool, Option("-v", "--variational_bayes", help="Use a Dirichlet prior.")
    ] = False,
    no_null: Annotated[bool, Option("-N", "--no_null_word", help="Link every word.")] = False,
    scores: Annotated[bool, Option("-s", help="Print each pair's log probability.")] = False,
    iterations: Annotated[
        int, Option("-I", "--iterations", metavar="N", help="Passes over the corpus.")
    ] = 5,
    p0: Annotated[float, Option("-q", "--p0", metavar="X", help="The probability of NULL.")] = 0.08,
    tension: Annotated[
        float | None,
        Option("-T", "--diagonal_tension", metavar="X", help="The diagonal's pull.  [default: 4]"),
    ] = None,
    alpha: Annotated[
        float, Option("-a", "--alpha", metavar="X", help="The Dirichlet prior.")
    ] = 0.01,
    save_table: Annotated[
        Path | None,
        Option("-p", "--conditional_probabilities", metavar="FILE", help="Write the word table."),
    ] = None,
    threshold: Annotated[
        float,
        Option("-t", "--beam_threshold", metavar="X", help="Write entries down to best ** -t."),
    ] = -4.0,
    load_table: Annotated[
        Path | None,
        Option("-f", "--force_align", metavar="FILE", help="Align with this table; do not train."),
    ] = None,
    ratio: Annotated[
        float,
        Option("-m", "--mean_srclen_multiplier", metavar="X", help="The length ratio, for -f."),
    ] = 1.0,
    _batch: Annotated[
        int, Option("-b", "--thread_buffer_size", metavar="N", help="Has no effect.")
    ] = 10000,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Align one direction, with the flags, model and output of fast_align."""
    from smt.compat.fast_align import Options, fast_align

    options = Options(
        reverse=reverse,
        iterations=iterations,
        favor_diagonal=diagonal,
        diagonal_tension=tension,
        optimize_tension=optimize,
        p0=p0,
        no_null_word=no_null,
        variational_bayes=bayes,
        alpha=alpha,
        mean_srclen_multiplier=ratio,
        beam_threshold=threshold,
        print_scores=scores,
    )
    fast_align(
        corpus,
        options,
        save_table=save_table,
        load_table=load_table,
        encoding=encoding,
        threads=threads,
    )
