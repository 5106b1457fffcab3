"""Look a chunk's cells up in the word tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.tables.batches import Cells, Sides
from smt.align.tables.pairs import PairTable, bucket_of, find_entry, hash_of
from smt.runtime.arrays import Float32s, Int32s
from smt.runtime.jit.kernel import helper, kernel
from smt.runtime.jit.simd import LANES, load, store

UInt32s = NDArray[np.uint32]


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


@helper
def _find_row(table: PairTable, m: int, work: _Batch) -> None:
    """Look one source position up with every target position."""
    for j in range(m):
        for lane in range(LANES):
            hashed = work.hashes[j, lane]
            work.buckets[j, lane] = bucket_of(work.rows[0, lane], work.rows[1, lane], hashed)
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
