"""`smt demo`, `smt train` and `smt translate`."""

import logging
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from smt.cli import options as shared
from smt.cli.options import argument, flag, given, option, show
from smt.documents.formats import FORMATS
from smt.runtime.errors import SmtError
from smt.system import KIND

if TYPE_CHECKING:
    from smt.runtime.files.output import PathLike
    from smt.system.translator import Translator

app = typer.Typer()
log = logging.getLogger(__name__)

_FORMAT_NAMES = " or ".join(", ".join(FORMATS).rsplit(", ", 1))


@app.command()
def demo(threads: int | None = shared.THREADS) -> None:
    """Train on a small built-in sample, translate, and print BLEU."""
    from smt.runtime.workspace import workspace
    from smt.system.demo import demo

    with workspace(threads=threads):
        for paragraph in demo():
            show(f"\n{paragraph}")


@app.command()
def train(
    output: Path = shared.MODEL_OUTPUT,
    files: list[Path] | None = shared.CORPUS_FILES,
    corpora: list[Path] | None = shared.MORE_CORPORA,
    dev: tuple[Path, Path] | None = shared.DEV,
    dev_corpus: Path | None = option("FILE", "The same, as one bilingual file."),
    in_domain: Path | None = option("FILE", "Without --dev: the corpus that resembles the job."),
    mono: list[Path] | None = option("FILE", "More target-language text, for the language model."),
    dictionary: list[Path] | None = option("FILE", "A bilingual dictionary; repeatable."),
    system: Literal["phrase", "word"] = option(
        "", "Phrase-based, or the word-based noisy channel.", "phrase"
    ),
    aligner: str | None = option("NAME", "A model of smt align; for --system word, ibm1 or hmm."),
    encoder: str | None = shared.ENCODER,
    lm: Path | None = option("--lm LM", "Use this n-gram model, a folder or ARPA file."),
    rescore: Path | None = option("LM", "Rescore translations with this model, such as an LSTM."),
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    pretokenized: bool = flag("--pretokenized", "The text is tokens: split at spaces only."),
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    memory: str | None = shared.MEMORY,
    scheduler: str | None = shared.SCHEDULER,
) -> None:
    """Train a translator on parallel text."""
    options = given(locals(), but="output files dev dev_corpus memory scheduler")
    from smt.runtime.files.store import check_model_output
    from smt.runtime.workspace import workspace
    from smt.training import train

    check_model_output(output, KIND)
    held_out = [*(dev or ()), *filter(None, [dev_corpus])]
    with workspace(output, memory=memory, scheduler=scheduler):
        translator = train(*files or [], dev=held_out, **options)
        translator.save(output)
    languages = translator.source_language, translator.target_language
    direction = ", which translates {} into {}".format(*languages) if all(languages) else ""
    log.info(f"Saved {output}{direction}")


@app.command()
def translate(
    model: Path = argument("MODEL", "A folder made by `smt train`."),
    files: list[Path] | None = argument(
        "[FILE]...", "Files or folders.  [default: standard input]", None
    ),
    output: str | None = option("--output -o PATH", "A file, or a folder for several."),
    format: str | None = option("NAME", f"{_FORMAT_NAMES}.  [default: by content and name]"),
    columns: list[str] | None = option("A,B", "A table's columns to translate, by name or number."),
    paragraphs: bool = flag("--paragraphs", "Translate hard-wrapped paragraphs as wholes."),
    glossary: list[Path] | None = shared.GLOSSARY,
    tm: list[Path] | None = shared.TM,
    fuzzy: int = option("PERCENT", "Repair --tm's matches this close; 100 for exact only.", 50),
    bilingual: Path | None = option(
        "FILE", "Also write both sides, with confidence and warnings, to a .tsv, .tmx or .html."
    ),
    search: Literal["beam", "greedy"] = option("", "Keep several hypotheses, or one.", "beam"),
    beam: int | None = option("K", "Hypotheses to keep.  [default: the model's]", min=1),
    direct: bool = flag("--direct", "Use P(target | source) alone, with no language model."),
    nbest: int = option("N", "List each line's N best translations.", 1, min=1),
    json: bool = flag("--json", "One object a line, with confidence, warnings, scores and links."),
    examples: int = option("N", "With --json, name N training pairs behind each phrase.", 0, min=0),
    pretokenized: bool = flag("--pretokenized", "Read and write tokens, split at spaces."),
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    scheduler: str | None = shared.SCHEDULER,
) -> None:
    """Translate text, subtitles, web pages, documents, message catalogues and tables."""
    if examples and not json:
        raise typer.BadParameter("it applies only to --json", param_hint="--examples")
    # After each kernel or NumPy call, a thread would wait up to 5 ms to get the GIL back.
    sys.setswitchinterval(0.0002)
    translator = load_translator(model, threads)
    from smt.documents.memory.entries import Memory
    from smt.documents.translator import DocumentTranslator
    from smt.runtime.workspace import workspace
    from smt.system.settings import Settings
    from smt.system.terms.glossary import Glossary

    source, target = translator.source_language, translator.target_language
    terms = (
        Glossary.read(*glossary, source=source, target=target, encoding=encoding)
        if glossary
        else None
    )

    settings = Settings(
        search=search,
        beam=beam,
        nbest=nbest,
        direct=direct,
        pretokenized=pretokenized,
        glossary=terms,
        examples=examples,
        threads=threads,
    )
    documents = DocumentTranslator(
        translator,
        settings,
        memory=Memory(remembered(tm, translator, encoding, threads), fuzzy=fuzzy) if tm else None,
        encoding=encoding,
        columns=[name.strip() for names in columns or [] for name in names.split(",")],
        paragraphs=paragraphs,
        json=json,
    )
    protect = [model, *(tm or []), *(glossary or [])]
    if not files and sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        log.info(f"Type a line to translate it; {end} ends.")
    with workspace(scheduler=scheduler):
        failures = documents.translate_files(
            files or [Path("-")], output, format=format, bilingual=bilingual, protect=protect
        )
    advice = f": see {bilingual}" if bilingual else ": add --bilingual review.html to see why"
    log.info("%s%s", documents.tally, advice if documents.tally.flagged and not json else "")
    # A cluster's workers keep their matches to themselves.
    for name in terms.unused if terms and not scheduler else ():
        log.warning("No term of %s was found in the text that the model translated", name)
    if failures:
        raise SmtError(f"could not translate {len(failures):,} of the files: see above")


def remembered(
    paths: "Sequence[PathLike]", translator: "Translator", encoding: str | None, threads: int | None
) -> Iterator[tuple[str, str]]:
    """The pairs of these memories, and before them those of any documents, which are less sure."""
    from smt.documents.pairing.arguments import documents_apart
    from smt.text.corpora.pairs import read_pairs

    source, target = translator.source_language, translator.target_language
    memories, documents = documents_apart(paths, encoding, takes_sides=False)
    for both in documents:
        from smt.documents.pairing.pairing import pair

        yield from pair(
            *both,
            model=translator,
            source=source,
            target=target,
            encoding=encoding,
            threads=threads,
        ).pairs()
    for path in memories:
        yield from read_pairs(path, source, target, encoding)


def load_translator(model: Path, threads: int | None) -> "Translator":
    """As `Translator.load`, but a second core verifies the files while this one imports."""
    from smt.runtime.files.store import load_model, unpacking
    from smt.runtime.job import Job

    _, bundle = Job.current(threads).alongside(
        lambda: import_module("smt.documents.translator"), lambda: load_model(model, KIND)
    )
    from smt.system.translator import Translator

    with unpacking(model):
        return Translator.from_bundle(bundle, model)
