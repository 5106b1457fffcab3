"""A table of values for pairs of words, built for reading."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.align.tables.counts import HALF
from smt.runtime.arrays import GOLDEN, Array, Float32s, Int32s, Int64s, offsets_of
from smt.runtime.disk import GrowingArray, blocks, zeros
from smt.runtime.jit.intrinsics import WINDOW, first_equal
from smt.runtime.jit.kernel import inlined, kernel

_PER_BUCKET = 6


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
    sources, targets, forward, reverse = (columns.pop(0).finish() for _ in range(4))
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
