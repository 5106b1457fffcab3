"""`smt project`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import argument, given, option

app = typer.Typer()


@app.command()
def project(
    labelled: Path = argument("SRC", "Labelled sentences: CoNLL-U, BIO columns or JSON Lines."),
    translated: Path = argument("TGT", "Their translations, in the same format."),
    output: Path | None = shared.OUTPUT,
    columns: list[str] | None = option(
        "--column NAME",
        "What to carry: a CoNLL-U column, a column's number or a JSON key. It may be repeated.  "
        "[default: UPOS, the BIO tags or the spans]",
    ),
    links: Path | None = option("FILE", "Use these word links; do not align."),
    load: Path | None = option("MODEL", "Align with a saved model; do not train."),
    more: list[Path] | None = shared.MORE_CORPORA,
    encoder: str | None = shared.ENCODER,
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Carry token labels and spans from sentences to their translations."""
    options = given(locals(), but="")
    from smt.labels.files import project_files

    project_files(**options)
