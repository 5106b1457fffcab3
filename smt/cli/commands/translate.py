"""`smt translate`."""

import logging
import sys
from pathlib import Path
from typing import Literal

import typer

from smt.cli import options as shared
from smt.cli.options import argument, flag, option
from smt.documents.formats import FORMATS
from smt.runtime.errors import SmtError

app = typer.Typer()
log = logging.getLogger(__name__)

_FORMAT_NAMES = " or ".join(", ".join(FORMATS).rsplit(", ", 1))


@app.command()
def translate(
    model: Path = argument("MODEL", "A folder made by `smt train`."),
    files: list[Path] | None = argument(
        "[FILE]...", "Files or folders.  [default: standard input]", None
    ),
    output: str | None = option("--output -o PATH", "A file, or a folder for several."),
    format: str | None = option("NAME", f"{_FORMAT_NAMES}.  [default: by extension]"),
    columns: list[str] | None = option("A,B", "A table's columns to translate, by name or number."),
    paragraphs: bool = flag("--paragraphs", "Translate hard-wrapped paragraphs as wholes."),
    glossary: Path | None = option("FILE", "A bilingual file of terms to translate as it says."),
    tm: list[Path] | None = option("FILE", "A translation memory, for exact matches."),
    bilingual: Path | None = option("FILE", "Also write source and output to this .tsv or .tmx."),
    search: Literal["beam", "greedy"] = option("", "Keep several hypotheses, or one.", "beam"),
    beam: int | None = option("K", "Hypotheses to keep.  [default: the model's]", min=1),
    direct: bool = flag("--direct", "Use P(target | source) alone, with no language model."),
    nbest: int = option("N", "List each line's N best translations.", 1, min=1),
    json: bool = flag("--json", "One object a line, with scores, features and links."),
    pretokenized: bool = flag("--pretokenized", "Read and write tokens, split at spaces."),
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    scheduler: str | None = shared.SCHEDULER,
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
