"""`smt import` and `smt export`."""

import logging
from pathlib import Path

import click

from smt.cli import options as shared
from smt.cli.options import argument, option

log = logging.getLogger(__name__)


@click.command("import")
@argument("ini", "INI", Path, "A moses.ini, or its folder.")
@shared.MODEL_OUTPUT
@shared.SOURCE
@shared.TARGET
@shared.ENCODING
@shared.THREADS
def import_(
    ini: Path,
    output: Path,
    source: str | None,
    target: str | None,
    encoding: str | None,
    threads: int | None,
) -> None:
    """Turn a phrase-based Moses system into a translator."""
    from smt.compat.moses_import import import_moses
    from smt.runtime.files.store import check_model_output
    from smt.system import KIND

    check_model_output(output, KIND)
    import_moses(ini, source=source, target=target, encoding=encoding, threads=threads).save(output)
    log.info(f"Saved {output}")


@click.command()
@argument("model", "MODEL", Path, "A phrase-based translator.")
@option("--output -o DIR", Path, "A new folder.", required=True)
@shared.DEV
@option("--text FILE", Path, "Raw text to tokenise for Moses, as DIR/input.txt.")
@shared.ENCODING
@shared.THREADS
def export(
    model: Path,
    output: Path,
    dev: tuple[Path, Path] | None,
    text: Path | None,
    encoding: str | None,
    threads: int | None,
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
