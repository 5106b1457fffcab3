"""`smt learn`, `smt lessons` and `smt forget`."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smt.cli import options as shared
from smt.cli.commands.translation import load_translator, remembered
from smt.cli.options import argument, flag, show, show_json

if TYPE_CHECKING:
    from smt.system.translation import Lesson

log = logging.getLogger(__name__)

_MODEL = argument("model", "MODEL", Path, "A translator's folder.")
_LONGEST_RANGE = 10_000_000


@click.command()
@_MODEL
@argument(
    "files",
    "SRC TGT | FILE...",
    Path,
    "The two sides of a corpus; bilingual files, such as a corrected review table or a TMX; "
    "or a document, and then its translation.",
    nargs=-1,
)
@flag("--approved", "Learn a review's unchanged machine translations too.")
@flag("--pretokenized", "The text is tokens: split at spaces only.")
@shared.ENCODING
def learn(
    model: Path, files: Sequence[Path], approved: bool, pretokenized: bool, encoding: str | None
) -> None:
    """Teach a translator some translations, at once."""
    translator = load_translator(model, None)
    from smt.documents.pairing.arguments import documents_apart
    from smt.formats.bitext.units import Untouched
    from smt.text.corpora.sources import Corpora

    corpora, documents = documents_apart(files, encoding)
    pairs = [*remembered([*chain(*documents)], translator, encoding, None)]
    if corpora:
        pairs += Corpora(corpora, (), translator.reader.languages, encoding, raw=True).pairs()
    lessons = translator.learn(pairs, approved=approved, pretokenized=pretokenized)
    untouched = 0 if approved else sum(isinstance(target, Untouched) for _, target in pairs)
    report = [f"Learnt {_counted(lessons)}"]
    if repeated := len(pairs) - untouched - len(lessons):
        report.append(f"{repeated:,} had been learnt already, or a later pair has their source")
    if untouched:
        report.append(f"left out {untouched:,} that nobody corrected, which --approved learns too")
    log.info("; ".join(report))


@click.command()
@_MODEL
@shared.JSON
def lessons(model: Path, as_json: bool) -> None:
    """List what a translator has learnt: each lesson's number, source and target."""
    from smt.formats.table import as_text

    for lesson in load_translator(model, None).lessons():
        if as_json:
            show_json(lesson._asdict())
        else:
            show("\t".join(as_text(" ".join(str(cell).split())) for cell in lesson))


@click.command()
@_MODEL
@argument("numbers", "NUMBER...", str, "Lessons, such as 7, or 12-40.", nargs=-1)
def forget(model: Path, numbers: Sequence[str]) -> None:
    """Take lessons back, as if they had never been learnt."""
    wanted = [*chain.from_iterable(map(_numbers, numbers))]
    log.info(f"Forgot {_counted(load_translator(model, None).forget(*wanted))}")


def _numbers(given: str) -> Iterator[int]:
    ends = [int(end) if end.isdecimal() and len(end) < 10 else 0 for end in given.split("-", 1)]
    if not 0 < ends[0] <= ends[-1] < ends[0] + _LONGEST_RANGE:
        raise click.BadParameter(f"{given!r} is not a lesson's number, or a range such as 12-40")
    yield from range(ends[0], ends[-1] + 1)


def _counted(lessons: "Sequence[Lesson]") -> str:
    if len(lessons) > 1:
        first, last = lessons[0].number, lessons[-1].number
        is_range = last - first + 1 == len(lessons)
        return f"{len(lessons):,} pairs" + f": lessons {first}-{last}" * is_range
    return f"1 pair: lesson {lessons[0].number}" if lessons else "nothing"
