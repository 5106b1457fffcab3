"""`smt project`."""

from pathlib import Path
from typing import Any

import click

from smt.cli import options as shared
from smt.cli.options import argument, given, option


@click.command()
@argument("labelled", "SRC", Path, "Labelled sentences: CoNLL-U, BIO columns or JSON Lines.")
@argument("translated", "TGT", Path, "Their translations, in the same format.")
@shared.OUTPUT
@option(
    "--column NAME",
    str,
    "What to carry: a CoNLL-U column, a column's number or a JSON key. It may be repeated.  "
    "[default: UPOS, the BIO tags or the spans]",
    multiple=True,
    name="columns",
)
@option("--links FILE", Path, "Use these word links; do not align.")
@option("--load MODEL", Path, "Align with a saved model; do not train.")
@shared.MORE_CORPORA
@shared.ENCODER
@shared.SOURCE
@shared.TARGET
@shared.ENCODING
@shared.THREADS
def project(**options: Any) -> None:
    """Carry token labels and spans from sentences to their translations."""
    from smt.labels.files import project_files

    project_files(**given(options))
