"""`smt fast-align` and `smt atools`."""

from pathlib import Path
from typing import Any

import click

from smt.cli import options as shared
from smt.cli.options import flag, given, option


@click.command("fast-align")
@option("-i --input FILE", Path, "Lines of source ||| target.", required=True, name="corpus")
@flag("-r --reverse", "Generate the left side.")
@flag("-d --favor_diagonal", "Favour links near the diagonal.")
@flag("-o --optimize_tension", "Learn how much to favour it.")
@flag("-v --variational_bayes", "Use a Dirichlet prior.")
@flag("-N --no_null_word", "Link every word.")
@flag("-s", "Print each pair's log probability.", name="print_scores")
@option("-I --iterations N", int, "Passes over the corpus.", default=5)
@option("-q --p0 X", float, "The probability of NULL.", default=0.08)
@option("-T --diagonal_tension X", float, "The diagonal's pull.  [default: 4]")
@option("-a --alpha X", float, "The Dirichlet prior.", default=0.01)
@option("-p --conditional_probabilities FILE", Path, "Write the word table.", name="save_table")
@option("-t --beam_threshold X", float, "Write entries down to best ** -t.", default=-4.0)
@option("-f --force_align FILE", Path, "Align with this table; do not train.", name="load_table")
@option("-m --mean_srclen_multiplier X", float, "The length ratio, for -f.", default=1.0)
@option("-b --thread_buffer_size N", int, "Has no effect.", default=10000, expose_value=False)
@shared.ENCODING
@shared.THREADS
def fast_align(corpus: Path, encoding: str | None, threads: int | None, **options: Any) -> None:
    """Align one direction, with the flags, model and output of fast_align."""
    from smt.compat.fast_align import FastAlignOptions, fast_align
    from smt.runtime.job import Job

    fast_align(corpus, FastAlignOptions(**given(options)), encoding, Job.current(threads))


@click.command()
@option(
    "-c --command NAME",
    str,
    "For one file: convert, invert, display. For two: intersect, union, grow-diag, "
    "grow-diag-final, grow-diag-final-and, fmeasure.",
    required=True,
)
@option("-i --input_1 FILE", Path, "The forward links.", required=True, name="first")
@option("-j --input_2 FILE", Path, "The reverse links, or the gold.", name="second")
@shared.OUTPUT
@shared.ENCODING
@shared.THREADS
def atools(
    command: str,
    first: Path,
    second: Path | None,
    output: Path | None,
    encoding: str | None,
    threads: int | None,
) -> None:
    """Merge, invert or score links, with the flags and output of fast_align's atools."""
    from smt.compat.atools import atools
    from smt.runtime.files.output import open_output

    with open_output(output, filter(None, [first, second])) as stream:
        for piece in atools(command, first, second, encoding=encoding, threads=threads):
            stream.write(piece)
            if output is None:
                stream.flush()
