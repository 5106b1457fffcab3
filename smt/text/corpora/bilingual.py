"""A file that holds both languages, whatever its format, as blocks of lines."""

import importlib
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from smt.formats.archive import open_archive, read_member
from smt.formats.bitext.bars import first_pairs, split_at_bars
from smt.formats.bitext.omegat import is_omegat, omegat_units
from smt.formats.bitext.units import SOURCE, TARGET, Concept, Units
from smt.formats.in_step import in_step
from smt.formats.lines import block_of, extension_of, name_of, read_text, whole_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.text.corpora.columns import row_units, table_units
from smt.text.corpora.direction import reads_backwards
from smt.text.languages.labels import choose_sides, code_of, matching, meaning_of

log = logging.getLogger(__name__)

BlockPair = tuple[bytes, ...]
Batch = list[dict[str, str]]
Result = TypeVar("Result")

# The module in smt.formats.bitext that reads each extension. It is imported only when it is used.
_PARSERS = {"tmx": "tmx", "tbx": "tbx", "po": "po", "pot": "po", "xlf": "xliff", "xliff": "xliff"}
_PARSERS |= dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl")
_SEPARATORS = {"csv": ",", "tsv": "\t", "tab": "\t"}
_OTHER_SPREADSHEETS = ("xls", "ods")
EXTENSIONS = frozenset([*_PARSERS, *_SEPARATORS, "xlsx", "zip"])

_UNITS_AT_ONCE = 5_000


class Sides(NamedTuple):
    """A corpus, opened: its languages as far as it names them, and its lines."""

    source: str | None
    target: str | None
    blocks: Iterator[BlockPair]
    texts: Iterator[tuple[str, str]] | None = None
    """Instead of `blocks`: the pairs of a format that can hold line ends inside them."""


def open_bilingual(
    path: PathLike, source: str | None, target: str | None, encoding: str | None
) -> Sides:
    name, extension = name_of(path), extension_of(path)
    if extension == "zip":
        members = _members(path)
        left, right = choose_sides(list(members), source, target, None, name)
        names = [members[left], members[right]]
        streams = [read_member(path, each, encoding) for each in names]
        return Sides(code_of(left), code_of(right), in_step(streams, names))
    if extension in _PARSERS:
        return _select(_parse(path, encoding), source, target, name, _UNITS_AT_ONCE)
    if extension == "xlsx":
        return _open_workbook(path, source, target)
    if extension in _OTHER_SPREADSHEETS:
        raise SmtError(f"{name}: .{extension} files cannot be read; save it as XLSX or CSV")
    blocks = whole_lines(read_text(path, encoding), name)
    first = next(blocks, "")
    blocks = chain([first] if first else [], blocks)
    if is_omegat(first):
        return _select(omegat_units(blocks), source, target, name, _UNITS_AT_ONCE)
    if (pairs := first_pairs(first)) or not first.strip():
        sides = split_at_bars(blocks, name)
        if reads_backwards(pairs, (source, target), name):
            sides = (both[::-1] for both in sides)
        return Sides(None, None, sides)
    if extension not in _SEPARATORS and "\t" not in first:
        raise SmtError(
            f"{name} holds one language: give the other side's file too, or a bilingual file "
            "(source ||| target, TSV, CSV, XLSX, TMX, TBX, PO, XLIFF, JSON Lines or zip)"
        )
    units = table_units(blocks, name, _SEPARATORS.get(extension, "\t"), (source, target))
    return _select(units, source, target, name, _UNITS_AT_ONCE if is_regular(path) else 1)


def read_language(path: PathLike, language: str | None, encoding: str | None) -> Iterator[bytes]:
    """One language of a file whose extension names a bilingual format."""
    name, extension = name_of(path), extension_of(path)
    if extension == "zip":
        members = _members(path)
        return read_member(path, members[_only(list(members), language, name)], encoding)
    if extension in _PARSERS:
        return _one_side(_parse(path, encoding), language, name)
    if extension == "xlsx":
        sheets = _sheets(path, (None, language), lambda units, at: _one_side(units, language, at))
        return chain.from_iterable(sheets)
    blocks = whole_lines(read_text(path, encoding), name)
    units = table_units(blocks, name, _SEPARATORS[extension], (None, language))
    return _one_side(units, language, name)


def _one_side(units: Units, language: str | None, name: str) -> Iterator[bytes]:
    first, batches = _batches(units, _UNITS_AT_ONCE)
    label = _only(_labels(first), language, name)
    if label == TARGET and _are_backwards(first, SOURCE, TARGET, (None, language), name):
        label = SOURCE
    return (block_of(_texts(batch, label, None)) for batch in batches)


def is_regular(path: PathLike) -> bool:
    """Whether this is a file that can be read twice, unlike a pipe."""
    return os.fspath(path) != "-" and Path(path).is_file()


def _parse(path: PathLike, encoding: str | None) -> Units:
    module = _PARSERS[extension_of(path)]
    reader = getattr(importlib.import_module(f"smt.formats.bitext.{module}"), f"read_{module}")
    units: Units = reader(path, encoding)
    return units


def _open_workbook(path: PathLike, source: str | None, target: str | None) -> Sides:
    """All its sheets, in the direction of the first."""

    def select(units: Units, name: str) -> Sides:
        nonlocal source, target
        sides = _select(units, source, target, name, _UNITS_AT_ONCE)
        source, target = source or sides.source, target or sides.target
        return sides

    sheets = _sheets(path, (source, target), select)
    blocks = chain.from_iterable(sheet.blocks for sheet in sheets)
    texts = chain.from_iterable(sheet.texts or () for sheet in sheets)
    return sheets[0]._replace(blocks=blocks, texts=texts)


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
        raise SmtError("\n".join(problems) or f"{name_of(path)} holds no sentences")
    for problem in problems:
        log.warning("A sheet is left out: %s", problem)
    return results


def _has_header(units: Units) -> bool:
    return units.source not in (None, SOURCE) and not str(units.source).isdecimal()


def _batches(units: Units, size: int) -> tuple[Batch, Iterator[Batch]]:
    """The first batch, and all the batches."""
    first = list(islice(units.rows, max(size, units.at_hand)))
    return first, chain([first], iter(lambda: list(islice(units.rows, size)), []))


def _labels(batch: Batch) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(batch)))


def _are_backwards(
    batch: Batch, left: str, right: str, wanted: Sequence[str | None], name: str
) -> bool:
    """Only labels that name no language, such as a catalogue's with no header, can be doubted."""
    pairs = ((unit.get(left, ""), unit.get(right, "")) for unit in batch)
    unnamed = meaning_of(left) == SOURCE and meaning_of(right) == TARGET
    return unnamed and reads_backwards(pairs, wanted, name)


def _select(units: Units, source: str | None, target: str | None, name: str, size: int) -> Sides:
    first, batches = _batches(units, size)
    left, right = choose_sides(_labels(first), source, target, units.source, name)
    if _are_backwards(first, left, right, (source, target), name):
        left, right = right, left
    if isinstance(first[0], Concept):
        batches = (_synonyms(batch, left, right) for batch in batches)
    sides = ((_texts(batch, left, right), _texts(batch, right, left)) for batch in batches)
    blocks = ((block_of(sources), block_of(targets)) for sources, targets in sides)
    texts = chain.from_iterable(zip(*both) for both in sides)
    return Sides(code_of(left), code_of(right), blocks, texts)


def _synonyms(concepts: Batch, left: str, right: str) -> Batch:
    """Each term of the source language, with each of the terms to use in the target language."""
    return [
        {left: term, right: translation}
        for concept in cast(list[Concept], concepts)
        for term in concept.terms.get(_variant(concept, left, right), ())
        for translation in concept.approved.get(_variant(concept, right, left), ())
    ]


def _texts(batch: Batch, label: str, other: str | None) -> Iterator[str]:
    """One side of each unit."""
    return (unit.get(_variant(unit, label, other), "") for unit in batch)


def _variant(unit: dict[str, str], label: str, other: str | None) -> str:
    """The label or, if the unit lacks it, that of another region's variant."""
    if label in unit:
        return label
    return next(iter(matching(label, [each for each in unit if each != other])), label)


def _only(labels: list[str], language: str | None, name: str) -> str:
    found = matching(language, labels) if language else []
    if language and not found and SOURCE in map(meaning_of, labels):
        found = [label for label in labels if meaning_of(label) == TARGET]
    if not found and (len(labels) != 1 or (language and code_of(labels[0]))):
        choices = ", ".join(labels) or "none"
        raise SmtError(f"say which language or column of {name} to use; its choices are {choices}")
    return (found or labels)[0]


def _members(path: PathLike) -> dict[str, str]:
    """The files in an archive by language. OPUS adds a README, a licence and sentence numbers."""
    members: dict[str, str] = {}
    with open_archive(path, name_of(path)) as archive:
        for member in archive.namelist():
            label = Path(member).suffix[1:]
            hidden = Path(member).name.startswith(".")
            if code_of(label) and label not in ("xml", "ids", "txt", "md") and not hidden:
                if label in members:
                    raise SmtError(f"{name_of(path)} holds several .{label} files; unpack it")
                members[label] = member
    return members
