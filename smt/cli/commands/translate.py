"""`smt translate`."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from smt.cli.options import Encoding, Scheduler, Threads
from smt.runtime.errors import SmtError

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command()
def translate(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder made by `smt train`.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Files or folders.  [default: standard input]"),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder for several."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="text, srt, vtt, html, markdown, docx, po, xliff, csv or tsv.  "
            "[default: by extension]",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="A table's columns to translate, by name or number."),
    ] = None,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Translate hard-wrapped paragraphs as wholes.")
    ] = False,
    glossary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A bilingual file of terms to translate as it says."),
    ] = None,
    tm: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A translation memory, for exact matches."),
    ] = None,
    bilingual: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write source and output to this .tsv or .tmx."),
    ] = None,
    search: Annotated[
        Literal["beam", "greedy"], typer.Option(help="Keep several hypotheses, or one.")
    ] = "beam",
    beam: Annotated[
        int | None,
        typer.Option(min=1, metavar="K", help="Hypotheses to keep.  [default: the model's]"),
    ] = None,
    direct: Annotated[
        bool, typer.Option("--direct", help="Use P(target | source) alone, with no language model.")
    ] = False,
    nbest: Annotated[
        int, typer.Option(min=1, metavar="N", help="List each line's N best translations.")
    ] = 1,
    json: Annotated[
        bool, typer.Option("--json", help="One object a line, with scores, features and links.")
    ] = False,
    pretokenized: Annotated[
        bool, typer.Option("--pretokenized", help="Read and write tokens, split at spaces.")
    ] = False,
    encoding: Encoding = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Translate text, subtitles, web pages, documents, message catalogues and tables."""
    from smt.documents.memory import Memory
    from smt.documents.translator import DocumentTranslator
    from smt.runtime.workspace import workspace
    from smt.system.options.glossary import Glossary
    from smt.system.settings import Settings
    from smt.system.translator import Translator

    translator = Translator.load(model)

    def pairs(paths: list[Path]) -> list[tuple[str, str]]:
        from smt.text.corpora.sources import read_pairs

        languages = translator.source_language, translator.target_language
        return [pair for path in paths for pair in read_pairs(path, *languages, encoding)]

    settings = Settings(
        search=search,
        beam=beam,
        nbest=nbest,
        direct=direct,
        pretokenized=pretokenized,
        glossary=Glossary(pairs([glossary])) if glossary else None,
        threads=threads,
    )
    documents = DocumentTranslator(
        translator,
        settings,
        memory=Memory(pairs(tm)) if tm else None,
        encoding=encoding,
        columns=[name.strip() for names in columns or [] for name in names.split(",")],
        paragraphs=paragraphs,
        json=json,
    )
    protect = [model, *(tm or []), *([glossary] if glossary else [])]
    if not files and sys.stdin.isatty():
        log.info("Type a line to translate it; Ctrl-D ends.")
    with workspace(scheduler=scheduler):
        failures = documents.translate_files(
            files or [Path("-")], output, format=format, bilingual=bilingual, protect=protect
        )
    log.info("%s", documents.tally)
    if failures:
        raise SmtError(f"could not translate {len(failures):,} of the files: see above")
