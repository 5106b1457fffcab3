"""`smt demo`, `smt train` and `smt translate`."""

import logging
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smt.cli import options as shared
from smt.cli.options import COUNT, NATURAL, argument, flag, given, option, show
from smt.documents.formats import FORMATS
from smt.runtime.errors import SmtError
from smt.system import KIND

if TYPE_CHECKING:
    from smt.runtime.files.output import PathLike
    from smt.system.terms.glossary import Glossary
    from smt.system.translator import Translator

log = logging.getLogger(__name__)

_FORMAT_NAMES = " or ".join(", ".join(FORMATS).rsplit(", ", 1))


@click.command()
@shared.THREADS
def demo(threads: int | None) -> None:
    """Train on a small built-in sample, translate, and print BLEU."""
    from smt.runtime.workspace import workspace
    from smt.system.demo import demo

    with workspace(threads=threads):
        for paragraph in demo():
            show(f"\n{paragraph}")


@click.command()
@shared.MODEL_OUTPUT
@shared.CORPUS_FILES
@shared.MORE_CORPORA
@shared.DEV
@option("--dev-corpus FILE", Path, "The same, as one bilingual file.")
@option("--in-domain FILE", Path, "Without --dev: the corpus that resembles the job.")
@option("--mono FILE", Path, "More target-language text, for the language model.", multiple=True)
@option("--dictionary FILE", Path, "A bilingual dictionary; repeatable.", multiple=True)
@option(
    "--system",
    click.Choice(["phrase", "word"]),
    "Phrase-based, or the word-based noisy channel.",
    default="phrase",
)
@option("--aligner NAME", str, "A model of smt align; for --system word, ibm1 or hmm.")
@shared.ENCODER
@option("--lm LM", Path, "Use this n-gram model, a folder or ARPA file.")
@option("--rescore LM", Path, "Rescore translations with this model, such as an LSTM.")
@shared.SOURCE
@shared.TARGET
@flag("--pretokenized", "The text is tokens: split at spaces only.")
@shared.ENCODING
@shared.THREADS
@shared.MEMORY
@shared.SCHEDULER
def train(
    output: Path,
    more: Sequence[Path],
    files: Sequence[Path],
    dev: tuple[Path, Path] | None,
    dev_corpus: Path | None,
    memory: str | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Train a translator on parallel text."""
    from smt.runtime.files.store import check_model_output
    from smt.runtime.workspace import workspace
    from smt.training import train

    check_model_output(output, KIND)
    held_out = [*(dev or ()), *filter(None, [dev_corpus])]
    with workspace(output, memory=memory, scheduler=scheduler):
        translator = train(*files, dev=held_out, corpora=more, **given(options))
        translator.save(output)
    languages = translator.source_language, translator.target_language
    direction = ", which translates {} into {}".format(*languages) if all(languages) else ""
    log.info(f"Saved {output}{direction}")


@click.command()
@argument("model", "MODEL", Path, "A folder made by `smt train`.")
@argument("files", "[FILE]...", Path, "Files or folders.  [default: standard input]", nargs=-1)
@option("--output -o PATH", str, "A file, or a folder for several.")
@option("--format NAME", str, f"{_FORMAT_NAMES}.  [default: by content and name]")
@option("--columns A,B", str, "A table's columns to translate, by name or number.", multiple=True)
@flag("--paragraphs", "Translate hard-wrapped paragraphs as wholes.")
@shared.GLOSSARY
@shared.TM
@option("--fuzzy PERCENT", int, "Repair --tm's matches this close; 100 for exact only.", default=50)
@option(
    "--bilingual FILE",
    Path,
    "Also write both sides, with confidence and warnings, to a .tsv, .tmx or .html.",
)
@option(
    "--search", click.Choice(["beam", "greedy"]), "Keep several hypotheses, or one.", default="beam"
)
@option("--beam K", COUNT, "Hypotheses to keep.  [default: the model's]")
@flag("--direct", "Use P(target | source) alone, with no language model.")
@option("--nbest N", COUNT, "List each line's N best translations.", default=1)
@flag("--json", "One object a line, with confidence, warnings, scores and links.")
@option(
    "--examples N", NATURAL, "With --json, name N training pairs behind each phrase.", default=0
)
@flag("--pretokenized", "Read and write tokens, split at spaces.")
@shared.ENCODING
@shared.THREADS
@shared.SCHEDULER
def translate(
    model: Path,
    files: Sequence[Path],
    output: str | None,
    format: str | None,
    columns: Sequence[str],
    paragraphs: bool,
    glossary: Sequence[Path],
    tm: Sequence[Path],
    fuzzy: int,
    bilingual: Path | None,
    json: bool,
    encoding: str | None,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Translate text, subtitles, web pages, documents, message catalogues and tables."""
    if settings["examples"] and not json:
        raise click.BadParameter("it applies only to --json", param_hint="--examples")
    # After each kernel or NumPy call, a thread would wait up to 5 ms to get the GIL back.
    sys.setswitchinterval(0.0002)
    threads = settings["threads"]
    translator = load_translator(model, threads)
    from smt.documents.memory.entries import Memory
    from smt.documents.translator import DocumentTranslator
    from smt.runtime.workspace import workspace
    from smt.system.settings import Settings

    terms = glossary_of(glossary, translator, encoding)
    documents = DocumentTranslator(
        translator,
        Settings(glossary=terms, **settings),
        memory=Memory(remembered(tm, translator, encoding, threads), fuzzy=fuzzy) if tm else None,
        encoding=encoding,
        columns=[name.strip() for names in columns for name in names.split(",")],
        paragraphs=paragraphs,
        json=json,
    )
    protect = [model, *tm, *glossary]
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


def glossary_of(
    paths: Sequence[Path], translator: "Translator", encoding: str | None
) -> "Glossary | None":
    from smt.system.terms.glossary import Glossary

    source, target = translator.source_language, translator.target_language
    return Glossary.read(*paths, source=source, target=target, encoding=encoding) if paths else None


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
