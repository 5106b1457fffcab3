"""Expected links between pairs of words, added up in a hash table."""

import weakref
from collections.abc import Iterator
from functools import cached_property
from io import BufferedRandom
from typing import Any

import numpy as np

from smt.runtime.arrays import GOLDEN, Array, Float64s, Int32s, Int64s, offsets_of
from smt.runtime.disk import blocks, joined, temporary_file
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import inlined, kernel

SIDES = "source", "target"
DIRECTIONS = "forward", "reverse"  # Direction d is given side d, and generates the other.
# Expected links between two words, as each direction counts them, and the sum of their squares.
COUNT = np.dtype(
    [("source", "i4"), ("target", "i4"), ("forward", "f8"), ("reverse", "f8"), ("squares", "f8")]
)

_RUN = 1 << 20  # The most pairs that are added up in memory at once.
_SHARDS = 256
_LOAD = 0.7
HALF = np.uint64(32)


@inlined
def _home(slots: Array, count: Any) -> np.uint64:
    # The size is mixed in, or part of one table's totals would crowd one end of the next.
    pair = np.uint64(count.source) << HALF | np.uint64(count.target)
    key = (pair + np.uint64(len(slots))) * GOLDEN
    return ((key ^ key >> HALF) * GOLDEN >> HALF) * np.uint64(len(slots)) >> HALF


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
        file = temporary_file()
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


@kernel
def _add_by(words: Int32s, counts: Array, sums: Float64s) -> None:
    for number, word in enumerate(words):
        sums[np.uint32(word)] += counts[number]


def sums_by(words: Int32s, counts: Array, size: int) -> Float64s:
    """`np.bincount`, without its copies."""
    _add_by(words, counts, sums := np.zeros(size))
    return sums


def pooled(counts: Array, keys: list[Int32s]) -> Array:
    """COUNT records added up by `keys[side][word]`, which are numbered as they first occur."""
    if all(each[-1] == len(each) - 1 for each in keys):
        return counts
    pool = PairCounts()
    for block in blocks(counts):
        renamed = block.view(np.uint8).copy().view(COUNT)  # NumPy copies records field by field.
        for side, each in zip(SIDES, keys):
            renamed[side] = each[block[side]]
        pool.add(renamed)
    return pool.totals()
