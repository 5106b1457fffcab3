"""`smt align`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from smt.cli.options import (
    CorpusFiles,
    Encoding,
    Memory,
    MoreCorpora,
    Output,
    Scheduler,
    SourceLanguage,
    TargetLanguage,
    Threads,
    Tokenize,
)

app = typer.Typer()


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


@app.command()
def align(
    files: CorpusFiles = None,
    output: Output = None,
    more: MoreCorpora = None,
    model: Annotated[
        str | None, _option("NAME", "joint (the default), ibm1, ibm2, diagonal, hmm or hmm2.")
    ] = None,
    links: Annotated[
        str,
        _option(
            "NAME",
            "Which links: posterior (the default), forward, reverse, intersect, union, grow-diag, "
            "grow-diag-final or grow-diag-final-and.",
        ),
    ] = "posterior",
    iterations: Annotated[int | None, _option("N", "EM passes in the model's last stage.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Start from random word tables.")
    ] = None,
    prune: Annotated[
        float | None,
        typer.Option(min=0, metavar="X", help="Forget word pairs with under X expected links."),
    ] = None,
    dictionary: Annotated[
        Path | None, _option("FILE", "Read known translations, in any bilingual format.")
    ] = None,
    save: Annotated[Path | None, _option("MODEL", "Save the trained model in this folder.")] = None,
    load: Annotated[
        Path | None, _option("MODEL", "Align with a saved model; do not train.")
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Write tokens, links, confidences and score as JSON.")
    ] = False,
    scores: Annotated[Path | None, _option("FILE", "Write each pair's score.")] = None,
    keep: Annotated[
        Path | None, _option("FILE", "Write the pairs that pass, as source ||| target.")
    ] = None,
    min_score: Annotated[
        float | None, _option("X", "The score that --keep asks for.  [default: 0]")
    ] = None,
    tsv: Annotated[
        Path | None, _option("FILE", "Write a dictionary, with probabilities and counts.")
    ] = None,
    moses_lex: Annotated[
        Path | None, _option("NAME", "Write Moses's lexical tables, NAME.f2e and NAME.e2f.")
    ] = None,
    fast_align_table: Annotated[
        Path | None, _option("FILE", "Write the forward table, as fast_align's -p does.")
    ] = None,
    tokenize: Tokenize = False,
    source: SourceLanguage = None,
    target: TargetLanguage = None,
    encoding: Encoding = None,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Link the words of each sentence pair: a line of source-target positions, from 0."""
    from smt.align.files import align_files
    from smt.align.outputs import Outputs

    if min_score is not None and keep is None:
        raise typer.BadParameter("it applies only to --keep", param_hint="--min-score")

    outputs = Outputs(
        links=output,
        json=json,
        scores=scores,
        keep=keep,
        min_score=Outputs.min_score if min_score is None else min_score,
        tsv=tsv,
        moses_lex=moses_lex,
        fast_align_table=fast_align_table,
        model=save,
    )
    align_files(
        files or [],
        outputs,
        more=more or [],
        model=model,
        iterations=iterations,
        seed=seed,
        prune=prune,
        dictionary=dictionary,
        load=load,
        method=links,
        tokenize=tokenize,
        source=source,
        target=target,
        encoding=encoding,
        threads=threads,
        memory=memory,
        scheduler=scheduler,
    )
