"""Names for the array types that kernels pass around, and index arithmetic on them."""

from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)

Array = NDArray[Any]
Record = Any  # An element of a structured array; kernels read its fields as attributes.
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
UInt64s = NDArray[np.uint64]
Float32s = NDArray[np.float32]
Float64s = NDArray[np.float64]

# 2⁶⁴ over the golden ratio, which scatters keys over a hash table. Stored aligners depend on it.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def offsets_of(lengths: Array) -> Int64s:
    """Where each run starts when runs of these lengths lie end to end, and where the last ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: Int64s, places: Array) -> Int64s:
    """For each place, the number of the run that it is in."""
    return np.searchsorted(offsets, places, side="right") - 1


def counts_in(offsets: Int64s, flags: Array) -> Int64s:
    """For each run, how many of its places are flagged."""
    return np.diff(offsets_of(flags)[offsets])


def ranges(starts: Array, lengths: Array) -> Int64s:
    """`arange(start, start + length)` for each start and length, end to end."""
    offsets = offsets_of(lengths)
    indices: Int64s = np.repeat(starts - offsets[:-1], lengths)
    indices += np.arange(offsets[-1])
    return indices


def runs_of(offsets: Int64s, numbers: Array) -> tuple[Int64s, Int64s]:
    """The places of the runs with these numbers, end to end; and their new offsets."""
    starts = offsets.take(numbers)
    lengths = offsets[1:].take(numbers) - starts
    return ranges(starts, lengths), offsets_of(lengths)


def commonest(counts: Array, most: int | None = None) -> Int64s:
    """The places of the highest counts, from the highest down. Of equal ones, the first leads."""
    return np.argsort(-counts, kind="stable")[:most]


def ranks_of(counts: Array) -> Int64s:
    """Each count's place in `commonest`."""
    return np.argsort(commonest(counts))


def enlarged(array: NDArray[T], size: int) -> NDArray[T]:
    """A copy with room for `size` rows; the new ones are zero."""
    larger = np.zeros((size, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def split_work(offsets: Array, chunk_cost: int) -> list[tuple[int, int]]:
    """Cut items into (start, stop) runs of about `chunk_cost`; `offsets` is their running cost.

    For a given `chunk_cost`, the cuts depend on the data alone.
    """
    cuts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], chunk_cost))
    return list(pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1})))


def bytes_of(array: Array) -> Bytes:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)
