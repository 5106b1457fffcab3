"""`smt import` and `smt export`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from smt.cli.options import DevFiles, Encoding, ModelOutput, SourceLanguage, TargetLanguage, Threads

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command("import")
def import_(
    ini: Annotated[Path, typer.Argument(metavar="INI", help="A moses.ini, or its folder.")],
    output: ModelOutput,
    source: SourceLanguage = None,
    target: TargetLanguage = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Turn a phrase-based Moses system into a translator."""
    from smt.compat.moses_import import import_moses
    from smt.runtime.store import check_model_output
    from smt.system.translator import KIND

    check_model_output(output, KIND)
    import_moses(ini, source=source, target=target, encoding=encoding, threads=threads).save(output)
    log.info(f"Saved {output}")


@app.command()
def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A phrase-based translator.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    dev: DevFiles = None,
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Raw text to tokenise for Moses, as DIR/input.txt."),
    ] = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Write a translator as a Moses system: tables, ARPA and moses.ini."""
    from smt.compat.moses_export import export_moses
    from smt.formats.lines import read_lines
    from smt.system.translator import Translator
    from smt.text.corpora.sources import read_parallel

    export_moses(
        Translator.load(model),
        output,
        dev=read_parallel(dev, encoding=encoding) if dev else None,
        sentences=list(read_lines(text, encoding)) if text else None,
        threads=threads,
    )
    log.info(f"Saved {output}")
