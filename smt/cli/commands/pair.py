"""`smt pair`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import argument, flag, given, option

app = typer.Typer()


@app.command()
def pair(
    original: Path = argument("A", "A document, or a folder of them."),
    translation: Path = argument("B", "Its translation, or a folder of theirs."),
    outputs: list[Path] | None = option(
        "--output -o FILE",
        "A memory (.tmx, .tsv), a page to review (.html) or .jsonl; repeatable.  "
        "[default: TSV on standard output]",
    ),
    lines: bool = flag("--lines", "Each line of a text file is one sentence."),
    json: bool = flag("--json", "Write an object for every group, one-sided ones too."),
    model: Path | None = option("MODEL", "A trained translator or aligner that lends its words."),
    encoder: str | None = option(
        "NAME", "Ask a pretrained encoder too: a folder, or a model on Hugging Face."
    ),
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Pair the sentences of documents with those of their translations."""
    options = given(locals(), but="original translation outputs json")
    from smt.documents.pairing.pairing import pair
    from smt.documents.pairing.result import formats_of
    from smt.runtime.files.output import check_outputs

    formats = formats_of(outputs or [], json)
    check_outputs([path for path, _ in formats], [original, translation])
    pairing = pair(original, translation, **options)
    for path, format in formats:
        pairing.save(path, format)
