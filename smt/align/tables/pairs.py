"""The word table: values for pairs of words, laid out so that a chunk's lookups are quick."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.tables.batches import Cells, Sides
from smt.align.tables.counts import HALF
from smt.runtime.arrays import GOLDEN, Array, Float32s, Int32s, Int64s, offsets_of
from smt.runtime.disk import GrowingArray, blocks, zeros
from smt.runtime.jit.intrinsics import WINDOW, first_equal, prefetch
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.runtime.jit.simd import LANES, load, store
from smt.text.sentences import Sentences

UInt32s = NDArray[np.uint32]

_PER_BUCKET = 6
_CACHED_ENTRIES = 1 << 17  # Prefetching only slows a table that fits the processor's cache.


class PairTable(NamedTuple):
    """Two values for each listed pair of words.

    Source word `s` owns buckets `rows[s]:rows[s + 1]`, one at least, and a target word's hash picks
    one of them. Bucket `b` owns entries `buckets[b]:buckets[b + 1]`. So the lookups for one word
    stay within a few cache lines.
    """

    rows: Int64s
    buckets: Int64s
    targets: Int32s  # [entry], and WINDOW more, which a comparison may read.
    values: Float32s  # [entry + 1, direction]; row 0 holds zeros, for pairs that are not listed.

    @property
    def listed(self) -> Sentences:
        """[source word]: the target words of its entries."""
        return Sentences(self.targets[:-WINDOW], self.buckets[self.rows])


@inlined
def hash_of(word: int) -> np.uint64:
    return np.uint64(word) * GOLDEN >> HALF


@inlined
def bucket_of(first: int, count: int, hashed: np.uint64) -> np.uint64:
    """The bucket for a target word's hash, in a row of `count` buckets."""
    return np.uint64(first) + (np.uint64(hashed) * np.uint64(count) >> HALF)


@inlined
def find_entry(table: PairTable, bucket: np.uint64, target: int) -> np.uint64:
    """The row of `values` for a target word in its bucket."""
    start, stop = table.buckets[bucket], table.buckets[bucket + np.uint64(1)]
    entry = start + first_equal(table.targets, start, target)
    if stop - start > WINDOW:
        while entry < stop and table.targets[entry] != target:
            entry += 1
    # A mask, since the processor could not predict a branch.
    return np.uint64((entry + 1) & ((entry - stop) >> 63))


@inlined
def _bucket(rows: Int64s, source: int, target: int) -> np.uint64:
    return bucket_of(rows[source], rows[source + 1] - rows[source], hash_of(target))


@kernel
def _place(
    table: PairTable, sources: Int32s, targets: Int32s, forward: Float32s, reverse: Float32s
) -> None:
    """A counting sort by bucket."""
    buckets = table.buckets
    for pair, source in enumerate(sources):
        buckets[_bucket(table.rows, source, targets[pair])] += 1
    for bucket in range(1, len(buckets)):
        buckets[bucket] += buckets[bucket - 1]
    for pair, source in enumerate(sources):
        home = _bucket(table.rows, source, targets[pair])
        buckets[home] -= 1
        entry = buckets[home]
        table.targets[entry] = targets[pair]
        table.values[entry + 1, 0], table.values[entry + 1, 1] = forward[pair], reverse[pair]


def table_of(source_size: int, parts: Iterable[Iterable[Array]]) -> PairTable:
    """A table of distinct pairs, from parts of its columns: source, target, forward and reverse."""
    columns = [GrowingArray(kind) for kind in (np.int32, np.int32, np.float32, np.float32)]
    for part in parts:
        for number, values in enumerate(part):
            columns[number].append(values)
    # Popped, so that a column is not held twice.
    return placed(source_size, *(columns.pop(0).finish() for _ in range(4)))


def placed(
    source_size: int, sources: Int32s, targets: Int32s, forward: Float32s, reverse: Float32s
) -> PairTable:
    """`table_of` whole columns."""
    sizes = np.zeros(source_size, np.int64)
    for block in blocks(sources):
        sizes += np.bincount(block, minlength=source_size)
    rows = offsets_of(np.where(sizes > WINDOW, sizes // _PER_BUCKET, 1))
    table = PairTable(
        rows,
        zeros(int(rows[-1]) + 1, np.int64),
        zeros(len(sources) + WINDOW, np.int32),
        zeros((len(sources) + 1, 2), np.float32),
    )
    table.targets[len(sources) :] = -1
    _place(table, sources, targets, forward, reverse)
    return table


class FormTable(NamedTuple):
    """Both directions' word tables, over one form of the words."""

    table: PairTable
    source_rest: Float32s  # [form]: a source word's back-off weight.
    target_rest: Float32s

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.table)


Level = tuple[FormTable, Int32s, Int32s]  # With the form of each source and each target word.


class _Batch(NamedTuple):
    """Working memory for looking up one batch in one level."""

    keys: Int32s  # [target position, lane]
    hashes: UInt32s  # [target position, lane]
    rests: Float32s  # [target position, lane]
    rows: UInt32s  # [first bucket or number of buckets, lane], of one source position.
    rest: Float32s  # [1, lane], of the same.
    buckets: UInt32s  # [target position, lane]
    found: Float32s  # [direction, target position, lane]


@inlined
def _prefetch_buckets(table: PairTable, buckets: UInt32s) -> None:
    for bucket in buckets.flat:
        prefetch(table.buckets, bucket)
    for bucket in buckets.flat:
        start = table.buckets[bucket]
        prefetch(table.targets, start)
        prefetch(table.targets, start + WINDOW - 1)
        prefetch(table.values, 2 * start + _PER_BUCKET)


@helper
def _find_row(table: PairTable, m: int, work: _Batch) -> None:
    """Look one source position up with every target position."""
    for j in range(m):
        for lane in range(LANES):
            hashed = work.hashes[j, lane]
            work.buckets[j, lane] = bucket_of(work.rows[0, lane], work.rows[1, lane], hashed)
    if len(table.targets) > _CACHED_ENTRIES:
        _prefetch_buckets(table, work.buckets[:m])
    for j in range(m):
        for lane in range(LANES):
            entry = find_entry(table, np.uint64(work.buckets[j, lane]), work.keys[j, lane])
            ahead, back = table.values[entry, 0], table.values[entry, 1]
            work.found[0, j, lane], work.found[1, j, lane] = ahead, back


@kernel
def _interpolate(forms: Level, sides: Sides, cells: Cells, work: _Batch) -> None:
    (level, source_keys, target_keys), (source, target), (forward, reverse) = forms, sides, cells
    rows = level.table.rows
    for batch, m in enumerate(target.longest):
        for j in range(m):
            for lane in range(LANES):
                key = work.keys[j, lane] = target_keys[target.words[batch, j, lane]]
                work.hashes[j, lane], work.rests[j, lane] = hash_of(key), level.target_rest[key]
        for i in range(source.longest[batch]):
            for lane in range(LANES):
                key = source_keys[source.words[batch, i, lane]]
                work.rows[0, lane], work.rows[1, lane] = rows[key], rows[key + 1] - rows[key]
                work.rest[0, lane] = level.source_rest[key]
            _find_row(level.table, m, work)
            for j in range(m):
                inside = load(source.inside, (batch, i)) * load(target.inside, (batch, j))
                backed_off = load(work.rest, 0) * load(forward, (batch, j, i))
                store(forward, (batch, j, i), inside * load(work.found, (0, j)) + backed_off)
                backed_off = load(work.rests, j) * load(reverse, (batch, i, j))
                store(reverse, (batch, i, j), inside * load(work.found, (1, j)) + backed_off)


def look_up(levels: list[Level], sides: Sides, cells: Cells) -> None:
    """For each level in turn, a cell becomes the table's value + rest * the cell."""
    m = sides[1].words.shape[1]
    work = _Batch(
        keys=np.empty((m, LANES), np.int32),
        hashes=np.empty((m, LANES), np.uint32),
        rests=np.empty((m, LANES), np.float32),
        rows=np.empty((2, LANES), np.uint32),
        rest=np.empty((1, LANES), np.float32),
        buckets=np.empty((m, LANES), np.uint32),
        found=np.empty((2, m, LANES), np.float32),
    )
    for level in levels:
        _interpolate(level, sides, cells, work)
