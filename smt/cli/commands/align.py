"""`smt align`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import flag, given, option

app = typer.Typer()

_OUTPUTS = {"json", "scores", "keep", "min_score", "tsv", "moses_lex", "fast_align_table"}


@app.command()
def align(
    files: list[Path] | None = shared.CORPUS_FILES,
    output: Path | None = shared.OUTPUT,
    more: list[Path] | None = shared.MORE_CORPORA,
    model: str | None = option("NAME", "joint (the default), ibm1, ibm2, diagonal, hmm or hmm2."),
    method: str = option(
        "--links NAME",
        "Which links: posterior (the default), forward, reverse, intersect, union, grow-diag, "
        "grow-diag-final or grow-diag-final-and.",
        "posterior",
    ),
    encoder: str | None = shared.ENCODER,
    encode: int | None = option(
        "N", "How many pairs the encoder reads, the most doubtful first.  [default: 10000]", min=1
    ),
    iterations: int | None = option("N", "EM passes in the model's last stage."),
    seed: int | None = option("N", "Start from random word tables.", min=0),
    prune: float | None = option("X", "Forget word pairs with under X expected links.", min=0),
    dictionary: Path | None = option("FILE", "Read known translations, in any bilingual format."),
    save: Path | None = option("MODEL", "Save the trained model in this folder."),
    load: Path | None = option("MODEL", "Align with a saved model; do not train."),
    json: bool = flag("--json", "Write tokens, links, confidences, score and offsets as JSON."),
    scores: Path | None = option("FILE", "Write each pair's score."),
    keep: Path | None = option(
        "FILE", "Write the pairs that are translations, as source ||| target."
    ),
    min_score: float | None = option("X", "The score that --keep asks for.  [default: 0]"),
    tsv: Path | None = option("FILE", "Write a dictionary, with probabilities and counts."),
    moses_lex: Path | None = option("NAME", "Write Moses's lexical tables, NAME.f2e and NAME.e2f."),
    fast_align_table: Path | None = option(
        "FILE", "Write the forward table, as fast_align's -p does."
    ),
    tokenize: bool = shared.TOKENIZE,
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    memory: str | None = shared.MEMORY,
    scheduler: str | None = shared.SCHEDULER,
) -> None:
    """Link the words of each sentence pair: a line of source-target positions, from 0."""
    options = given(locals(), but="files output save")
    from smt.align.files import align_files
    from smt.align.outputs import Outputs

    if min_score is not None and keep is None:
        raise typer.BadParameter("it applies only to --keep", param_hint="--min-score")
    outputs = {name: options.pop(name) for name in _OUTPUTS if name in options}
    align_files(files or [], Outputs(links=output, model=save, **outputs), **options)
