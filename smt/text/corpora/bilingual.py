"""Open a corpus's file or folder, whatever its kind, as blocks of lines."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeVar

from smt.formats.archive import open_archive, read_member
from smt.formats.bitext.bars import first_pairs, split_at_bars
from smt.formats.bitext.omegat import has_some_notes, is_omegat, omegat_units
from smt.formats.bitext.snum import check_numbers, untagged
from smt.formats.bitext.units import SOURCE, Units
from smt.formats.folder import is_folder
from smt.formats.in_step import in_step
from smt.formats.kinds import KINDS, File, kind_named, recognise
from smt.formats.lines import (
    extension_of,
    head_of,
    is_regular,
    name_of,
    read_blocks,
    read_text,
    whole_lines,
)
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.progress import muted
from smt.text.corpora.columns import header_row, row_units, table_units
from smt.text.corpora.direction import reads_backwards
from smt.text.corpora.folders import corpora_in
from smt.text.corpora.sides import (
    UNITS_AT_ONCE,
    Sides,
    first_labels,
    has_one_language,
    one_side,
    only_language,
    two_sides,
)
from smt.text.languages.labels import NoSides, choose_sides, code_of
from smt.text.languages.lookup import language_of

log = logging.getLogger(__name__)

Result = TypeVar("Result")

# Each takes a path and an encoding, and gives Units. It is imported only when it is used.
_PARSERS = {
    "tmx": "smt.formats.bitext.tmx:read_tmx",
    "tbx": "smt.formats.bitext.tbx:read_tbx",
    "xliff": "smt.formats.bitext.xliff:read_xliff",
    "conllu": "smt.formats.bitext.conllu:read_conllu",
    "po": "smt.formats.bitext.gettext.po:read_po",
    "mo": "smt.formats.bitext.gettext.mo:read_mo",
    "json": "smt.text.corpora.records:read_json",
    "parquet": "smt.text.corpora.records:read_parquet",
}
_SEPARATORS = {"csv": ",", "tsv": "\t"}
_CORPORA = frozenset(["text", *_PARSERS, *_SEPARATORS, "xlsx", "zip"])
_BILINGUAL = "source ||| target, TSV, CSV, XLSX, TMX, TBX, PO, XLIFF, JSON, Parquet or zip"


def open_bilingual(
    path: PathLike, source: str | None, target: str | None, encoding: str | None, raw: bool = True
) -> Sides:
    """Where a file has its sentences both as text and as tokens, `raw` chooses."""
    if is_folder(path):
        return _open_folder(path, source, target, encoding, raw)
    path, kind, _ = _corpus_file(path, alone=True)
    name = name_of(path)
    if kind == "zip":
        members = _members(path)
        left, right = choose_sides(list(members), source, target, None, name)
        names = [members[left], members[right]]
        streams = [read_member(path, each, encoding) for each in names]
        return Sides.of_lines(code_of(left), code_of(right), in_step(streams, names))
    if kind in _PARSERS:
        return two_sides(_parse(path, kind, encoding), source, target, name)
    if kind == "xlsx":
        return _open_workbook(path, source, target)
    blocks = whole_lines(read_text(path, encoding), name)
    first = next(blocks, "")
    blocks = chain([first] if first else [], blocks)
    if extension_of(path) == "utf8" or _is_omegat(first, [*filter(None, (source, target))]):
        return two_sides(omegat_units(blocks), source, target, name)
    if (pairs := first_pairs(first)) or not first.strip():
        sides = split_at_bars(blocks, name)
        if reads_backwards(pairs, (source, target), name):
            sides = (both[::-1] for both in sides)
        return Sides.of_lines(None, None, sides)
    if kind == "text" and 4 * first.count("\t") < sum(map(bool, first.split("\n"))):
        raise NoSides(
            f"{name} holds one language: give the other side's file too, or a bilingual file "
            f"({_BILINGUAL})"
        )
    units = table_units(path, blocks, _SEPARATORS.get(kind, "\t"), (source, target), encoding)
    return two_sides(units, source, target, name, UNITS_AT_ONCE if is_regular(path) else 1)


def open_sides(left: PathLike, right: PathLike, encoding: str | None, raw: bool) -> Sides:
    """Neither file is opened until a line is wanted."""
    numbers: tuple[list[int], list[int]] = [], []

    def lines(path: PathLike, own: list[int]) -> Iterator[bytes]:
        for block in read_language(path, language_of(path), encoding, raw, own):
            check_numbers(name_of(left), numbers[0], name_of(right), numbers[1])
            checked = min(map(len, numbers))
            del numbers[0][:checked], numbers[1][:checked]
            yield block

    blocks = in_step([*map(lines, (left, right), numbers)], [name_of(left), name_of(right)])
    return Sides.of_lines(language_of(left), language_of(right), blocks)


def read_language(
    path: PathLike,
    language: str | None,
    encoding: str | None,
    raw: bool,
    numbers: list[int] | None = None,
) -> Iterator[bytes]:
    """A plain file's lines, or those of one language of any other corpus.

    `numbers` gains those that the file gives its sentences.
    """
    path, kind, _ = _corpus_file(path)
    name = name_of(path)
    if kind == "text":
        return untagged(read_blocks(path, encoding), name, numbers)
    if kind == "zip":
        members = _members(path)
        return read_member(path, members[only_language(list(members), language, name)], encoding)
    if kind == "xlsx":
        sheets = _sheets(path, (None, language), lambda units, at: one_side(units, language, at))
        return chain.from_iterable(sheets)
    if kind in _SEPARATORS:
        blocks = whole_lines(read_text(path, encoding), name)
        units = table_units(path, blocks, _SEPARATORS[kind], (None, language), encoding)
    else:
        units = _parse(path, kind, encoding)
    return one_side(units, language, name, raw)


def holds_pairs(path: PathLike, encoding: str | None) -> bool:
    """Whether this cannot be one side of a corpus. A pipe is not read, so its name decides."""
    kind = kind_named(path)
    if is_regular(path):
        try:
            kind = _corpus_file(path).kind
        except NoSides:
            return False
        if kind in ("json", "parquet"):
            return not has_one_language(first_labels(_parse(path, kind, encoding)))
    return is_folder(path) or kind in _CORPORA - {"text", "conllu"}


def is_bilingual(file: PathLike) -> bool:
    """`holds_pairs`, or has lines of `source ||| target`. Its encoding need not be known."""
    head = head_of(file)[1].replace(b"\0", b"").decode(errors="replace")
    with probing():
        return bool(first_pairs(head)) or holds_pairs(file, None)
    return False


@contextmanager
def probing() -> Iterator[None]:
    """For a look at a corpus. What is wrong with it or left out of it is said when it is read."""
    with muted(logging.getLogger(Skipped.__module__)), suppress(SmtError):
        yield


def _corpus_file(path: PathLike, alone: bool = False) -> File:
    """Refuse a file of any kind that is no corpus. One that is `alone` must hold both sides."""
    file = recognise(path)
    is_named_text = extension_of(path) == "txt" or language_of(path)
    if file.is_guess and is_named_text and not (alone and file.kind == "csv"):
        return file._replace(kind="text")
    if file.kind in _CORPORA:
        return file
    kind = KINDS[file.kind]
    remedy = f"give plain text with a sentence a line, or a bilingual file ({_BILINGUAL})"
    if file.is_guess:
        remedy = "if it is plain text, name it .txt"
    elif file.kind == "ods":
        remedy = kind.remedy
    raise NoSides(f"{name_of(path)} is {kind.description}, not a corpus; {remedy}")


def _is_omegat(block: str, wanted: list[str]) -> bool:
    """Known by its comment or, if it has no header and no column is asked for, by its notes."""
    rows = [line.split("\t") for line in block.split("\n", UNITS_AT_ONCE)[:-1] if line.strip()]
    is_table = any(map(str.isdecimal, wanted)) or not has_some_notes(rows)
    return is_omegat(block) or (not is_table and header_row(rows, wanted) is None)


def _parse(path: PathLike, kind: str, encoding: str | None) -> Units:
    units: Units = resolve_name(_PARSERS[kind])(path, encoding)
    return units


def _open_folder(
    folder: PathLike, source: str | None, target: str | None, encoding: str | None, raw: bool
) -> Sides:
    """All its corpora, one open at a time, in the direction of the first that gives one."""
    name = name_of(folder)
    skipped = Skipped(name)
    corpora = corpora_in(folder, partial(holds_pairs, encoding=encoding), skipped)

    def opened(files: dict[str, Path]) -> tuple[Sides, list[Path]]:
        """A corpus's sides, and which of its files they come from."""
        if len(files) == 1:
            [file] = files.values()
            return open_bilingual(file, source, target, encoding), [file]
        left, right = choose_sides(list(files), source, target, None, name)
        first, second = (_corpus_file(files[each]).path for each in (left, right))
        sides = open_sides(first, second, encoding, raw)
        sides = sides._replace(source=code_of(left), target=code_of(right))
        return sides, [files[left], files[right]]

    for files in corpora:
        if not (source and target):
            with probing():
                sides, _ = opened(files)
                source, target = source or sides.source, target or sides.target

    def parts() -> Iterator[Sides]:
        problems = []
        with skipped:
            for files in corpora:
                try:
                    sides, used = opened(files)
                    yield sides
                except NoSides as error:
                    if len(files) > 1 and not (source or target):
                        raise
                    problems.append(f"\n{error}")
                    used = []
                for file in sorted({*files.values()} - {*used}):
                    place = file.relative_to(folder).as_posix()
                    skipped.add("files with no pairs in the two languages, passed over", place)
            if len(problems) == len(corpora):
                raise NoSides(f"found no corpus in {name}" + "".join(problems[:3]))

    return Sides.join(code_of(source), code_of(target), parts())


def _open_workbook(path: PathLike, source: str | None, target: str | None) -> Sides:
    """All its sheets, in the direction of the first."""

    def select(units: Units, name: str) -> Sides:
        nonlocal source, target
        sides = two_sides(units, source, target, name)
        source, target = source or sides.source, target or sides.target
        return sides

    sheets = _sheets(path, (source, target), select)
    return Sides.join(sheets[0].source, sheets[0].target, sheets)


def _sheets(
    path: PathLike, wanted: Sequence[str | None], read: Callable[[Units, str], Result]
) -> list[Result]:
    """What `read` makes of each sheet. Those that hold something else are named."""
    from smt.formats.bitext.xlsx import read_sheets

    sheets = {name: row_units(iter(rows), name, wanted) for name, rows in read_sheets(path).items()}
    headed = [name for name, units in sheets.items() if _has_header(units)]
    results, problems = [], []
    for name, units in sheets.items():
        try:
            if headed and name not in headed:
                raise SmtError(f"{name} has no header that names its languages")
            results.append(read(units, name))
        except SmtError as error:
            problems.append(str(error))
    if not results:
        raise NoSides("\n".join(problems) or f"{name_of(path)} holds no sentences")
    for problem in problems:
        log.warning("A sheet is left out: %s", problem)
    return results


def _has_header(units: Units) -> bool:
    return units.source not in (None, SOURCE) and not str(units.source).isdecimal()


def _members(path: PathLike) -> dict[str, str]:
    """The files in an archive by language. OPUS adds a README, a licence and sentence numbers."""
    members: dict[str, str] = {}
    with open_archive(path, name_of(path)) as archive:
        for member in archive.namelist():
            file = Path(member)
            label, pair = file.suffix[1:], file.stem.rpartition(".")[2]
            # OPUS repeats even a code that is not standard: `Tatoeba.en-toki.toki`.
            is_language = code_of(label) or (label and "-" in pair and label in pair.split("-"))
            if is_language and label not in ("xml", "ids", "txt", "md") and file.name[0] != ".":
                if label in members:
                    raise SmtError(f"{name_of(path)} holds several .{label} files; unpack it")
                members[label] = member
    return members
