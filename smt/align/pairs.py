"""Numbers kept for pairs of words: a hash table that adds counts up, and one built for reading."""

import tempfile
import weakref
from collections.abc import Callable, Iterator
from functools import cached_property
from io import BufferedRandom
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, offsets_of
from smt.runtime.disk import blocks, joined, zeros
from smt.runtime.kernel import inlined, kernel
from smt.runtime.prefetch import AHEAD, prefetch
from smt.runtime.workspace import temporary_folder

# Expected links between two words, as each direction counts them, and the sum of their squares.
COUNT = np.dtype(
    [("source", "i4"), ("target", "i4"), ("forward", "f8"), ("reverse", "f8"), ("squares", "f8")]
)

_RUN = 1 << 20  # The most pairs that are added up in memory at once.
_SHARDS = 256
_LOAD = 0.7
WINDOW = 16  # Words compared in one instruction.
_PER_BUCKET = 6
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@inlined
def _home(slots: Array, count: Any) -> np.uint64:
    # The size is mixed in, or part of one table's totals would crowd one end of the next.
    pair = np.uint64(count.source) << _HALF | np.uint64(count.target)
    key = (pair + np.uint64(len(slots))) * _GOLDEN
    return ((key ^ key >> _HALF) * _GOLDEN >> _HALF) * np.uint64(len(slots)) >> _HALF


@kernel
def _add(slots: Array, counts: Array) -> int:
    """Add counts by open addressing, and return how many pairs were new. Free slots hold zeros."""
    new = 0
    for number, count in enumerate(counts):
        soon = _home(slots, counts[min(number + AHEAD, len(counts) - 1)])
        prefetch(slots, soon)
        prefetch(slots, soon + np.uint64(1))
        place = _home(slots, count)
        slot = slots[place]
        while (slot.source != count.source or slot.target != count.target) and slot.squares > 0:
            place = place + np.uint64(1) if place + np.uint64(1) < len(slots) else np.uint64(0)
            slot = slots[place]
        new += slot.squares == 0
        slot.source, slot.target = count.source, count.target
        slot.forward += count.forward
        slot.reverse += count.reverse
        slot.squares += count.squares
    return new


@kernel
def _gather(slots: Array, totals: Array) -> None:
    size = 0
    for slot in slots:
        totals[size] = slot
        size += slot.squares > 0


class _Sums:
    """COUNT records, added up in memory."""

    def __init__(self) -> None:
        self._slots = np.zeros(16, COUNT)
        self.size = 0

    def add(self, counts: Array) -> None:
        needed = self.size + len(counts)
        if needed > _LOAD * len(self._slots):
            earlier = self.drain()
            room = 2 * needed if needed > _RUN else min(2 * needed, _RUN)
            self._slots = np.zeros(int(room / _LOAD) + 1, COUNT)
            self.size = _add(self._slots, earlier)
        self.size += _add(self._slots, counts)

    def drain(self) -> Array:
        """One record for each pair. The table is left empty."""
        totals = np.empty(self.size + 1, COUNT)
        _gather(self._slots, totals)
        self._slots, self.size = np.zeros(16, COUNT), 0
        return totals[:-1]


class PairCounts:
    """A growing sum of COUNT records, whose `squares` must be positive.

    Whenever memory holds _RUN pairs they are set aside on disk as a run, sorted into shards by
    source word, and at the end the runs are added up shard by shard.
    _RUN is fixed, so that rounding is too.
    """

    def __init__(self) -> None:
        self._sums = _Sums()
        self._cuts: list[Int64s] = []  # [run][shard]: where it starts in `_runs`, in bytes.

    @cached_property
    def _runs(self) -> BufferedRandom:
        file = tempfile.TemporaryFile(dir=temporary_folder())  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def add(self, counts: Array) -> None:
        for block in blocks(counts):
            if self._sums.size + len(block) > _RUN:
                self._set_aside()
            self._sums.add(block)

    def totals(self) -> Array:
        """One record for each pair. Call it once, at the end."""
        if not self._cuts:
            return self._sums.drain()
        self._set_aside()
        return joined(self._shards(), COUNT)

    def _set_aside(self) -> None:
        run = self._sums.drain()
        shards = (run["source"] % _SHARDS).astype(np.uint8)
        sizes = np.bincount(shards, minlength=_SHARDS) * COUNT.itemsize
        self._cuts.append(self._runs.tell() + offsets_of(sizes))
        self._runs.write(run.take(np.argsort(shards, kind="stable")).data)

    def _shards(self) -> Iterator[Array]:
        for shard in range(_SHARDS):
            for cuts in self._cuts:
                part = np.empty((cuts[shard + 1] - cuts[shard]) // COUNT.itemsize, COUNT)
                self._runs.seek(cuts[shard])
                self._runs.readinto(part.data)
                self._sums.add(part)
            yield self._sums.drain()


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


def _first_equal(_: Any, words: Any, start: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        window, bits = ir.VectorType(ir.IntType(32), WINDOW), ir.IntType(WINDOW)
        first = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(first, [values[1]]), window.as_pointer())
        sought = builder.insert_element(window(None), values[2], ir.IntType(32)(0))
        sought = builder.shuffle_vector(sought, sought, window(None))
        equal = builder.icmp_signed("==", builder.load(address, align=4, typ=window), sought)
        place = builder.cttz(builder.bitcast(equal, bits), ir.IntType(1)(0))
        return builder.zext(place, ir.IntType(64))

    return types.int64(words, types.int64, types.int32), emit


# Where a word is among the WINDOW words from `start`, or WINDOW: a search without branches.
first_equal: Callable[[Int32s, int, int], int] = intrinsic(_first_equal)


@inlined
def hash_of(word: int) -> np.uint64:
    return np.uint64(word) * _GOLDEN >> _HALF


@inlined
def bucket_of(first: int, count: int, hashed: np.uint64) -> np.uint64:
    """The bucket for a target word's hash, in a row of `count` buckets."""
    return np.uint64(first) + (np.uint64(hashed) * np.uint64(count) >> _HALF)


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


def build_table(
    source_size: int, sources: Int32s, targets: Int32s, values: tuple[Array, Array]
) -> PairTable:
    """A table of distinct pairs, with a value for each direction."""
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
    forward, reverse = (np.ascontiguousarray(each, np.float32) for each in values)
    _place(table, sources, targets, forward, reverse)
    return table
