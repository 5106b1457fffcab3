"""`smt align`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from smt.cli import options as shared
from smt.cli.options import COUNT, NATURAL, flag, given, option

_OUTPUTS = {"json", "scores", "keep", "min_score", "tsv", "moses_lex", "fast_align_table"}


@click.command()
@shared.CORPUS_FILES
@shared.OUTPUT
@shared.MORE_CORPORA
@option("--model NAME", str, "joint (the default), ibm1, ibm2, diagonal, hmm or hmm2.")
@option(
    "--links NAME",
    str,
    "Which links: posterior (the default), forward, reverse, intersect, union, grow-diag, "
    "grow-diag-final or grow-diag-final-and.",
    name="method",
)
@shared.ENCODER
@option(
    "--encode N",
    COUNT,
    "How many pairs the encoder reads, the most doubtful first.  [default: 10000]",
)
@option("--iterations N", int, "EM passes in the model's last stage.")
@option("--seed N", NATURAL, "Start from random word tables.")
@option("--prune X", float, "Forget word pairs with under X expected links.")
@option("--dictionary FILE", Path, "Read known translations, in any bilingual format.")
@option("--save MODEL", Path, "Save the trained model in this folder.")
@option("--load MODEL", Path, "Align with a saved model; do not train.")
@flag("--json", "Write tokens, links, confidences, score and offsets as JSON.")
@option("--scores FILE", Path, "Write each pair's score.")
@option("--keep FILE", Path, "Write the pairs that are translations, as source ||| target.")
@option("--min-score X", float, "The score that --keep asks for.  [default: 0]")
@option("--tsv FILE", Path, "Write a dictionary, with probabilities and counts.")
@option("--moses-lex NAME", Path, "Write Moses's lexical tables, NAME.f2e and NAME.e2f.")
@option("--fast-align-table FILE", Path, "Write the forward table, as fast_align's -p does.")
@shared.TOKENIZE
@shared.SOURCE
@shared.TARGET
@shared.ENCODING
@shared.THREADS
@shared.MEMORY
@shared.SCHEDULER
def align(files: Sequence[Path], output: Path | None, save: Path | None, **options: Any) -> None:
    """Link the words of each sentence pair: a line of source-target positions, from 0."""
    from smt.align.corpus.files import align_files
    from smt.align.corpus.outputs import Outputs

    options = given(options)
    if "min_score" in options and "keep" not in options:
        raise click.BadParameter("it applies only to --keep", param_hint="--min-score")
    outputs = {name: options.pop(name) for name in _OUTPUTS if name in options}
    align_files(files, Outputs(links=output, model=save, **outputs), **options)
