"""A file that holds both languages, whatever its format, as blocks of lines."""

import importlib
import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from smt.formats.archive import open_archive, read_member
from smt.formats.bitext.bars import first_pairs, split_at_bars
from smt.formats.bitext.units import SOURCE, TARGET, Units
from smt.formats.in_step import in_step
from smt.formats.lines import block_of, extension_of, name_of, read_text, whole_lines
from smt.runtime.errors import SmtError
from smt.runtime.output import PathLike
from smt.text.corpora.columns import table_units
from smt.text.corpora.direction import reads_backwards
from smt.text.labels import choose_sides, code_of, matching, meaning_of

BlockPair = tuple[bytes, ...]
Batch = list[dict[str, str]]

# The module in smt.formats.bitext that reads each extension. It is imported only when it is used.
_PARSERS = {"tmx": "tmx", "po": "po", "pot": "po", "xlf": "xliff", "xliff": "xliff"}
_PARSERS |= dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl")
_SEPARATORS = {"csv": ",", "tsv": "\t", "tab": "\t"}
_SPREADSHEETS = ("xls", "xlsx", "ods")
EXTENSIONS = frozenset([*_PARSERS, *_SEPARATORS, "zip"])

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
    if extension in _SPREADSHEETS:
        raise SmtError(f"{name}: .{extension} files cannot be read; save the sheet as CSV")
    blocks = whole_lines(read_text(path, encoding), name)
    first = next(blocks, "")
    blocks = chain([first] if first else [], blocks)
    if (pairs := first_pairs(first)) or not first.strip():
        sides = split_at_bars(blocks, name)
        if reads_backwards(pairs, (source, target), name):
            sides = (both[::-1] for both in sides)
        return Sides(None, None, sides)
    if extension not in _SEPARATORS and "\t" not in first:
        raise SmtError(
            f"{name} holds one language: give the other side's file too, or a bilingual file "
            "(source ||| target, TSV, CSV, TMX, PO, XLIFF, JSON Lines or zip)"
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
        units = _parse(path, encoding)
    else:
        blocks = whole_lines(read_text(path, encoding), name)
        units = table_units(blocks, name, _SEPARATORS[extension], (None, language))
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
    sides = ((_texts(batch, left, right), _texts(batch, right, left)) for batch in batches)
    blocks = ((block_of(sources), block_of(targets)) for sources, targets in sides)
    texts = chain.from_iterable(zip(*both) for both in sides)
    return Sides(code_of(left), code_of(right), blocks, texts)


def _texts(batch: Batch, label: str, other: str | None) -> Iterator[str]:
    """One side of each unit, from another region's variant where this one is missing."""
    for unit in batch:
        if (text := unit.get(label)) is None:
            variants = matching(label, [each for each in unit if each != other])
            text = unit[variants[0]] if variants else ""
        yield text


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
