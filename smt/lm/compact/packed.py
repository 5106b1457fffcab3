"""Integers in as few bits as their neighbours allow: frame-of-reference coding.

A block of 64 values keeps its least one, and each value's excess over that in `width` bits. So it
fills `width` 64-bit words, and its width is the distance to the next block's first word.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.runtime.arrays import Int32s, UInt64s, offsets_of
from smt.runtime.files.store import Bundle
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import inlined, kernel

MISSING = -1

_BLOCK = 64
_SPARE_WORDS = 2  # A read takes two words, even in a block that has none.
_INTERLEAVED = 256  # Searches that take their steps in turn, so that their cache misses overlap.


class Packed(NamedTuple):
    """Values from 0 to 2³¹ - 1. The caller keeps indices within their number."""

    blocks: NDArray[np.uint32]  # [block]: its first word and its least value; then one for the end.
    words: UInt64s

    @classmethod
    def of(cls, values: Int32s) -> "Packed":
        starts = np.arange(0, len(values), _BLOCK)
        least = np.minimum.reduceat(values, starts)
        widths = np.frexp(np.maximum.reduceat(values, starts) - least)[1]
        blocks = np.column_stack([offsets_of(widths), np.append(least, 0)]).astype(np.uint32)
        packed = cls(blocks, np.zeros(blocks[-1, 0] + _SPARE_WORDS, np.uint64))
        _pack(values, packed)
        return packed

    def take_pairs(self, indices: Int32s) -> Int32s:
        """Two rows: the values at these indices, and those that follow them."""
        values = np.empty((2, len(indices)), np.int32)
        _take_pairs(self, indices, values)
        return values

    def between(self, first: int, stop: int) -> Int32s:
        values = np.empty(max(stop - first, 0), np.int32)
        _unpack(self, int(first), values)
        return values

    def find(self, values: Int32s, firsts: Int32s, stops: Int32s) -> Int32s:
        """The index of each value within its own sorted range, or MISSING."""
        indices = firsts.copy()
        _find(self, values, indices, stops - firsts, np.empty(_INTERLEAVED, np.uint32))
        return indices

    def to_bundle(self) -> Bundle:
        return Bundle(arrays=self._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle, size: int) -> "Packed":
        blocks = bundle.array("blocks", np.uint32, -(-size // _BLOCK) + 1, 2)
        widths = np.diff(blocks[:, 0].astype(np.int64))
        if ((widths < 0) | (widths > 31)).any():
            raise ValueError("a block of packed integers has an impossible width")
        return cls(blocks, bundle.array("words", np.uint64, int(blocks[-1, 0]) + _SPARE_WORDS))


@inlined
def _place(packed: Packed, index: Any) -> tuple[Any, Any, Any, Any]:
    """A value's first word, its first bit in that, its width, and its block's least value."""
    block, slot = np.uint64(index) // np.uint64(_BLOCK), np.uint64(index) % np.uint64(_BLOCK)
    first = np.uint64(packed.blocks[block, 0])
    width = packed.blocks[block + np.uint64(1), 0] - first
    bit = slot * width
    return first + (bit >> np.uint64(6)), bit & np.uint64(63), width, packed.blocks[block, 1]


@inlined
def _value(packed: Packed, index: Any) -> Any:
    word, bit, width, least = _place(packed, index)
    one = np.uint64(1)
    bits = packed.words[word] >> bit | packed.words[word + one] << one << (np.uint64(63) - bit)
    return np.int32(least + (bits & ((one << width) - one)))


@kernel
def _pack(values: Int32s, packed: Packed) -> None:
    one = np.uint64(1)
    for index, value in enumerate(values):
        word, bit, _, least = _place(packed, index)
        excess = np.uint64(value) - least
        packed.words[word] |= excess << bit
        packed.words[word + one] |= excess >> one >> (np.uint64(63) - bit)


@inlined
def _prefetch(packed: Packed, index: Any) -> None:
    prefetch(packed.words, _place(packed, index)[0])


@kernel
def _unpack(packed: Packed, first: int, values: Int32s) -> None:
    for each in range(len(values)):
        values[each] = _value(packed, first + each)


@kernel
def _take_pairs(packed: Packed, indices: Int32s, values: Int32s) -> None:
    last = len(indices) - 1
    for each, index in enumerate(indices):
        prefetch(packed.blocks, 2 * (indices[np.uint64(min(each + 2 * AHEAD, last))] // _BLOCK))
        _prefetch(packed, indices[np.uint64(min(each + AHEAD, last))])
        values[0, each], values[1, each] = _value(packed, index), _value(packed, index + 1)


@kernel
def _find(
    packed: Packed, values: Int32s, indices: Int32s, sizes: Int32s, active: NDArray[np.uint32]
) -> None:
    """Binary search without branches: halve each range until one candidate is left."""
    for first in range(0, len(values), len(active)):
        batch = range(np.uint32(first), np.uint32(min(first + len(active), len(values))))
        count = np.uint32(0)
        for each in batch:
            prefetch(packed.blocks, 2 * ((indices[each] + (sizes[each] >> 1)) // _BLOCK))
            active[count] = each
            count += np.uint32(sizes[each] > 0)
        while count:
            searches, count = active[:count], np.uint32(0)
            for each in searches:
                _prefetch(packed, indices[each] + (sizes[each] >> 1))
            for each in searches:
                half = sizes[each] >> 1
                excess = _value(packed, indices[each] + half) - values[each]
                indices[each] += half & ((excess - 1) >> 63)  # All of `half` if there is no excess.
                sizes[each] -= half
                active[count] = each
                count += np.uint32(sizes[each] > 1)
        for each in batch:
            if sizes[each] <= 0 or _value(packed, indices[each]) != values[each]:
                indices[each] = MISSING
