"""`smt pair`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from smt.cli import options as shared
from smt.cli.options import argument, flag, given, option


@click.command()
@argument("original", "A", Path, "A document, or a folder of them.")
@argument("translation", "B", Path, "Its translation, or a folder of theirs.")
@option(
    "--output -o FILE",
    Path,
    "A memory (.tmx, .tsv), a page to review (.html) or .jsonl; repeatable.  "
    "[default: TSV on standard output]",
    multiple=True,
    name="outputs",
)
@flag("--lines", "Each line of a text file is one sentence.")
@flag("--json", "Write an object for every group, one-sided ones too.")
@option("--model MODEL", Path, "A trained translator or aligner that lends its words.")
@option(
    "--encoder NAME", str, "Ask a pretrained encoder too: a folder, or a model on Hugging Face."
)
@shared.SOURCE
@shared.TARGET
@shared.ENCODING
@shared.THREADS
def pair(
    original: Path, translation: Path, outputs: Sequence[Path], json: bool, **options: Any
) -> None:
    """Pair the sentences of documents with those of their translations."""
    from smt.documents.pairing.pairing import pair
    from smt.documents.pairing.result import formats_of
    from smt.runtime.files.output import check_outputs

    formats = formats_of(outputs, json)
    check_outputs([path for path, _ in formats], [original, translation])
    pairing = pair(original, translation, **given(options))
    for path, format in formats:
        pairing.save(path, format)
