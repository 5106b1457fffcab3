"""Sums over the cells of a text, visited word by word through an inverted index.

All the cells of one source word read one row of the word table. That row is spread over a vector
with a place for every target word, so a cell costs an array access and no hashing.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from smt.align.tables.batches import Pairs
from smt.align.tables.pairs import FormTable, placed
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, offsets_of, split_work
from smt.runtime.disk import joined, zeros
from smt.runtime.jit.intrinsics import prefetch
from smt.runtime.jit.kernel import inlined, kernel
from smt.text.sentences import Sentences

Result = TypeVar("Result")
Map = Callable[..., Iterator[Any]]  # `parallel_map`, with its job given.

_SECTION_CELLS = 1 << 26
_CHUNKS = 8  # In a section. Each has its own sums by target token, so they are few.
_AHEAD = 4  # Sentences.


class _Rows(NamedTuple):
    """A chunk: some source words, with their rows of the table."""

    pairs: Sentences  # [word]: the sentence pair of each of its tokens.
    listed: Sentences  # [word]: the target word of each of its entries.
    values: Float32s  # [entry or token, ...]: what is summed.


@inlined
def _span(runs: Sentences, number: int) -> range:
    """Unsigned, which spares each access the check for a negative index."""
    return range(np.uint64(runs.offsets[number]), np.uint64(runs.offsets[number + 1]))


@inlined
def _facing(target: Sentences, pairs: Sentences, token: int, beside: Array) -> range:
    """The target tokens of a source token's pair. Those of a later one start to load."""
    later = int(np.int64(token)) + _AHEAD
    soon = target.offsets[pairs.words[min(later, len(pairs.words) - 1)]]
    for place in (soon, soon + 16):
        prefetch(target.words, place)
        prefetch(beside, place)
    return _span(target, pairs.words[token])


@kernel
def _list(target: Sentences, rows: _Rows, last_met: Int32s, out: Sentences) -> None:
    size = 0
    for word in range(len(out.offsets) - 1):
        for entry in _span(rows.listed, word):
            out.words[size], last_met[rows.listed.words[entry]] = rows.listed.words[entry], word
            size += 1
        for token in _span(rows.pairs, word):
            for j in _facing(target, rows.pairs, token, target.words):
                out.words[size] = other = np.uint32(target.words[j])
                size += last_met[other] != word
                last_met[other] = word
        out.offsets[word + 1] = size


@kernel
def _sum_entries(
    target: Sentences, rows: _Rows, row: Float32s, by_target: Float32s, by_source: Float32s
) -> None:
    for word in range(len(rows.pairs.offsets) - 1):
        for entry in _span(rows.listed, word):
            other = np.uint32(rows.listed.words[entry])
            row[other, 0], row[other, 1] = rows.values[entry, 0], rows.values[entry, 1]
        for token in _span(rows.pairs, word):
            total = np.float32(0)
            for j in _facing(target, rows.pairs, token, by_target):
                other = np.uint32(target.words[j])
                by_target[j] += row[other, 0]
                total += row[other, 1]
            by_source[token] = total


@kernel
def _sum_tokens(
    target: Sentences, weights: Float32s, rows: _Rows, row: Array, by_entry: Float32s
) -> None:
    for word in range(len(rows.pairs.offsets) - 1):
        for token in _span(rows.pairs, word):
            own = rows.values[token]
            for j in _facing(target, rows.pairs, token, weights):
                other = np.uint32(target.words[j])
                row[other, 0] += weights[j]
                row[other, 1] += own
        for entry in _span(rows.listed, word):
            other = np.uint32(rows.listed.words[entry])
            by_entry[0, entry], by_entry[1, entry] = row[other, 0], row[other, 1]
            row[other, 0] = row[other, 1] = 0


def _listed(target: Sentences, rows: _Rows) -> Sentences:
    room = len(rows.listed.words) + target.lengths[rows.pairs.words].sum() + 1
    out = Sentences(np.empty(room, np.int32), np.zeros_like(rows.pairs.offsets))
    _list(target, rows, np.full(_width(target, rows), -1, np.int32), out)
    return Sentences(out.words[: out.offsets[-1]].copy(), out.offsets)


def _by_token(target: Sentences, rows: _Rows) -> list[Float32s]:
    sums = [np.zeros(len(side.words), np.float32) for side in (target, rows.pairs)]
    _sum_entries(target, rows, np.empty((_width(target, rows), 2), np.float32), *sums)
    return sums


def _by_entry(target: Sentences, weights: Float32s, rows: _Rows) -> Float32s:
    sums = np.empty((2, len(rows.listed.words)), np.float32)
    _sum_tokens(target, weights, rows, np.zeros((_width(target, rows), 2)), sums)
    return sums


def _width(target: Sentences, rows: _Rows) -> int:
    return int(max(target.words.max(), rows.listed.words.max(initial=0))) + 1


class InvertedIndex(NamedTuple):
    """A section of a text. Its source tokens are in order of word; its target ones as they came.

    `listed` is a `PairTable`'s. For the sums it must hold every pair of words that meet.
    """

    pairs: Sentences  # [source word]: the sentence pair of each of its tokens.
    target: Sentences
    source_lengths: Int64s

    @property
    def generated(self) -> tuple[Int32s, Int32s]:
        """[direction][token]: the word of each token that the direction generates."""
        words = np.arange(self.pairs.size, dtype=np.int32)
        return self.target.words, np.repeat(words, self.pairs.lengths)

    def extend(self, listed: Sentences, run: Map) -> Sentences:
        """`listed`, and the pairs of words that meet here."""
        parts = self._map(_listed, (), listed, lambda *_: np.zeros(0, np.float32), run)
        return Sentences.join(part for _, part in parts)

    def sum_by_token(self, listed: Sentences, values: Float32s, run: Map) -> list[Float32s]:
        """[direction][generated token]: the sum of `values[entry, direction]` over its cells."""
        by_target, by_source = np.zeros(len(self.target.words), np.float32), []
        for _, part in self._map(_by_token, (), listed, lambda _, entries: values[entries], run):
            by_target += part[0]
            by_source.append(part[1])
        return [by_target, np.concatenate(by_source)]

    def add_by_entry(
        self, listed: Sentences, weights: list[Float32s], sums: Float32s, run: Map
    ) -> None:
        """Add each cell's `weights[direction][generated token]` to `sums[direction, entry]`."""
        parts = self._map(_by_entry, (weights[0],), listed, lambda own, _: weights[1][own], run)
        for entries, part in parts:
            sums[:, entries] += part

    def _map(
        self,
        function: Callable[..., Result],
        shared: tuple[Float32s, ...],
        listed: Sentences,
        values: Callable[[slice, slice], Float32s],
        run: Map,
    ) -> Iterator[tuple[slice, Result]]:
        """Each chunk's entries and result. `values` takes its source tokens and its entries."""
        costs = 8 * self.pairs.offsets + listed.offsets
        chunks, spans = [], []
        for start, stop in split_work(costs, costs[-1] // _CHUNKS + 1):
            tokens, entries = (slice(*each.offsets[[start, stop]]) for each in (self.pairs, listed))
            rows = self.pairs.between(start, stop), listed.between(start, stop)
            chunks.append(_Rows(*rows, values(tokens, entries)))
            spans.append(entries)
        return zip(spans, run(function, (self.target, *shared), chunks))


def invert(text: Pairs, source_size: int) -> list[InvertedIndex]:
    """An index for each section of the text."""
    indices = []
    for span in split_work(offsets_of(text[0].lengths * text[1].lengths), _SECTION_CELLS):
        source, target = (side.between(*span) for side in text)
        keys = source.words.astype(np.int64) << 32
        keys |= np.repeat(np.arange(source.size, dtype=np.int32), source.lengths)
        keys.sort()
        offsets = np.searchsorted(keys, np.arange(source_size + 1) << 32)
        pairs = Sentences(joined([keys], np.int32), offsets)
        indices.append(InvertedIndex(pairs, target, source.lengths))
    return indices


def uniform_table(
    text: list[InvertedIndex], empty: FormTable, run: Map
) -> tuple[FormTable, Int32s]:
    """List every pair of words that meet, with the lift 1. Also give each entry's source word."""
    size = text[0].pairs.size
    listed = Sentences(np.zeros(0, np.int32), np.zeros(size + 1, np.int64))
    for section in text:
        listed = section.extend(listed, run)
    words = np.arange(size, dtype=np.int32)
    sources = joined((words[span].repeat(part.lengths) for span, part in listed.parts()), np.int32)
    ones = zeros(len(sources), np.float32)
    ones.fill(1)
    return empty._replace(table=placed(size, sources, listed.words, ones, ones)), sources
