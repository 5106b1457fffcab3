"""`smt import` and `smt export`."""

import logging
from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import argument, option

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command("import")
def import_(
    ini: Path = argument("INI", "A moses.ini, or its folder."),
    output: Path = shared.MODEL_OUTPUT,
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Turn a phrase-based Moses system into a translator."""
    from smt.compat.moses_import import import_moses
    from smt.runtime.files.store import check_model_output
    from smt.system import KIND

    check_model_output(output, KIND)
    import_moses(ini, source=source, target=target, encoding=encoding, threads=threads).save(output)
    log.info(f"Saved {output}")


@app.command()
def export(
    model: Path = argument("MODEL", "A phrase-based translator."),
    output: Path = option("--output -o DIR", "A new folder.", ...),
    dev: tuple[Path, Path] | None = shared.DEV,
    text: Path | None = option("FILE", "Raw text to tokenise for Moses, as DIR/input.txt."),
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Write a translator as a Moses system: tables, ARPA and moses.ini."""
    from smt.compat.moses_export import export_moses
    from smt.formats.lines import read_lines
    from smt.system.translator import Translator
    from smt.text.corpora.sources import read_parallel

    translator = Translator.load(model)
    pairs = read_parallel(dev, encoding=encoding) if dev else None
    sentences = list(read_lines(text, encoding)) if text else None
    export_moses(translator, output, dev=pairs, sentences=sentences, threads=threads)
    log.info(f"Saved {output}")
