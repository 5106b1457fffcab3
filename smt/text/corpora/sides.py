"""Take the wanted sides, or one language, from a file's units."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, cast

from smt.formats.bitext.units import SOURCE, TARGET, Concept, Units
from smt.formats.lines import block_of
from smt.text.corpora.direction import reads_backwards
from smt.text.languages.labels import NoSides, choose_sides, code_of, matching, meaning_of

BlockPair = tuple[bytes, ...]
Batch = list[dict[str, str]]

UNITS_AT_ONCE = 5_000
# What a file of one language calls a sentence.
_RAW, _TOKENS = ("text", "sentence"), ("tokens", "words")


class Sides(NamedTuple):
    """A corpus, opened: its languages as far as it names them, and its lines."""

    source: str | None
    target: str | None
    blocks: Iterator[BlockPair]
    texts: Iterator[tuple[str, str]]
    """Instead of `blocks`: the pairs, with any line ends inside them."""

    @classmethod
    def of_lines(
        cls, source: str | None, target: str | None, blocks: Iterator[BlockPair]
    ) -> "Sides":
        lines = (zip(*(block[:-1].decode().split("\n") for block in both)) for both in blocks)
        return cls(source, target, blocks, chain.from_iterable(lines))

    @classmethod
    def join(cls, source: str | None, target: str | None, parts: Iterable["Sides"]) -> "Sides":
        blocks = (block for part in parts for block in part.blocks)
        return cls(source, target, blocks, (pair for part in parts for pair in part.texts))


def two_sides(
    units: Units, source: str | None, target: str | None, name: str, size: int = UNITS_AT_ONCE
) -> Sides:
    first, batches = _batches(units, size)
    if (labels := _labels(first)) and set(labels) <= {*_RAW, *_TOKENS}:
        raise NoSides(f"{name} holds one language: give the other side's file too")
    left, right = choose_sides(labels, source, target, units.source, name)
    if _are_backwards(first, left, right, (source, target), name):
        left, right = right, left
    if isinstance(first[0], Concept):
        batches = (_synonyms(batch, left, right) for batch in batches)
    sides = ((_texts(batch, left, right), _texts(batch, right, left)) for batch in batches)
    blocks = ((block_of(sources), block_of(targets)) for sources, targets in sides)
    texts = chain.from_iterable(zip(*both) for both in sides)
    return Sides(code_of(left), code_of(right), blocks, texts)


def one_side(units: Units, language: str | None, name: str, raw: bool = False) -> Iterator[bytes]:
    """Where a file has its sentences both as text and as tokens, `raw` chooses."""
    first, batches = _batches(units, UNITS_AT_ONCE)
    labels = _labels(first)
    if has_one_language(labels):
        forms = (*_RAW, *_TOKENS) if raw else (*_TOKENS, *_RAW)
        labels = [form for form in forms if form in labels][:1] or labels
    label = only_language(labels, language, name)
    if label == TARGET and _are_backwards(first, SOURCE, TARGET, (None, language), name):
        label = SOURCE
    return (block_of(_texts(batch, label, None)) for batch in batches)


def has_one_language(labels: Sequence[str]) -> bool:
    named = any(map(meaning_of, labels))
    return len(labels) == 1 or not (named or {*_RAW, *_TOKENS}.isdisjoint(labels))


def first_labels(units: Units) -> list[str]:
    return _labels(_batches(units, UNITS_AT_ONCE)[0])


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
    return (
        unit[label] if label in unit else unit.get(_variant(unit, label, other), "")
        for unit in batch
    )


def _variant(unit: dict[str, str], label: str, other: str | None) -> str:
    """The label or, if the unit lacks it, that of another region's variant."""
    if label in unit:
        return label
    return next(iter(matching(label, [each for each in unit if each != other])), label)


def only_language(labels: list[str], language: str | None, name: str) -> str:
    if not labels:
        raise NoSides(f"{name} holds no sentences")
    found = matching(language, labels) if language else []
    if language and not found and SOURCE in map(meaning_of, labels):
        found = [label for label in labels if meaning_of(label) == TARGET]
    if not found and (len(labels) != 1 or (language and code_of(labels[0]))):
        choices = ", ".join(labels)
        raise NoSides(f"say which language or column of {name} to use; its choices are {choices}")
    return (found or labels)[0]
