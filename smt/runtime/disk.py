"""Arrays that live on disk when they are large, and look like any other to NumPy and to kernels.

This is the allocator, so it asks for the calling thread's job itself. Its files have no names, and
vanish with the array or the process. Whenever the process nears its allowance, a watcher lets go of
their pages, which are read again on their next use. So work through them in order: what is read at
random must fit, as `Job.require_memory` checks.
"""

import ctypes
import functools
import mmap
import os
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from io import BufferedRandom
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike

from smt.runtime.arrays import Array
from smt.runtime.job import Job
from smt.runtime.memory import resident_memory, return_freed_blocks

BLOCK = 1 << 20  # Elements to work on at once.
_LARGE = 1 / 64  # Of the allowance.
_SMALL_PROCESS = 8  # Large arrays.
_HIGH_WATER = 0.9  # Of the allowance.
_SURGE = 96 << 20  # What a thread can touch between two of the watcher's looks.
_WATCH_SECONDS = 0.005

_mappings = weakref.WeakKeyDictionary[mmap.mmap, int]()  # Each with its job's allowance.
_mappings_lock = threading.Lock()


def is_large(size: int) -> bool:
    """Whether this many bytes belong on disk. Memory is quicker, so a small process keeps them."""
    limit = _LARGE * Job.current().allowance
    return size > limit and resident_memory() + size > _SMALL_PROCESS * limit


def temporary_file() -> BufferedRandom:
    """On Windows it keeps a name while it is in use, and so would keep the job's folder alive."""
    return tempfile.TemporaryFile(dir=None if sys.platform == "win32" else Job.current().folder)


def zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """`np.zeros`, on disk if it is large."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    if not is_large(size):
        return np.zeros(shape, dtype)
    with temporary_file() as file:
        file.truncate(size)
        if hasattr(os, "posix_fallocate"):  # A full disk is then an error now, not a crash later.
            os.posix_fallocate(file.fileno(), 0, size)
        return np.frombuffer(map_file(file), dtype).reshape(shape)


class GrowingArray:
    """A one-dimensional array that is written a part at a time, and moves to disk once large.

    With `on_disk`, it is there from the start.
    """

    def __init__(self, dtype: DTypeLike, on_disk: bool = False) -> None:
        self._dtype, self._on_disk = np.dtype(dtype), on_disk
        self._parts = [np.zeros(0, np.uint8)]
        self._file: IO[bytes] | None = None
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def append(self, part: Array) -> None:
        """The part must not change afterwards."""
        self._parts.append(np.ascontiguousarray(part, self._dtype).view(np.uint8))
        self._size += len(part)
        size = self._size * self._dtype.itemsize
        if self._file is None and size and (self._on_disk or is_large(size)):
            self._file = temporary_file()
            weakref.finalize(self, self._file.close)
        if self._file is not None:
            self._file.writelines(each.data for each in self._parts)
            self._file.flush()
            self._parts.clear()

    def finish(self) -> Array:
        if self._file is None:
            return np.concatenate(self._parts).view(self._dtype)
        return np.frombuffer(map_file(self._file), self._dtype)


def joined(parts: Iterable[Array], dtype: DTypeLike) -> Array:
    """The parts end to end, on disk if they are large."""
    whole = GrowingArray(dtype)
    for part in parts:
        whole.append(part)
    return whole.finish()


def blocks(array: Array) -> Iterator[Array]:
    """The array a slice at a time, which keeps NumPy's temporary arrays small."""
    return (array[start : start + BLOCK] for start in range(0, len(array), BLOCK))


def map_file(file: IO[bytes]) -> mmap.mmap:
    """A shared mapping of a whole file, under the watcher's care."""
    mapping = mmap.mmap(file.fileno(), 0)
    with _mappings_lock:
        _mappings[mapping] = Job.current().allowance
        _start_watcher()
    return mapping


def release(*arrays: Array) -> None:
    """Take any of these that are on disk out of the resident size. Nothing is lost."""
    for array in arrays:
        owner: Any = array
        while isinstance(owner, np.ndarray | memoryview):
            owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
        if isinstance(owner, mmap.mmap) and owner in _mappings:
            _release([owner])


def release_pages() -> None:
    """`release` every array on disk."""
    with _mappings_lock:
        mappings = list(_mappings)
    _release(mappings)


def _release(mappings: list[mmap.mmap]) -> None:
    for mapping in mappings:
        if sys.platform == "win32":  # Unlocking pages that are not locked releases them.
            start = np.frombuffer(mapping, np.uint8).ctypes.data_as(ctypes.c_void_p)
            ctypes.windll.kernel32.VirtualUnlock(start, ctypes.c_size_t(len(mapping)))
        else:
            mapping.madvise(mmap.MADV_DONTNEED)


@functools.cache
def _start_watcher() -> None:
    threading.Thread(target=_watch, name="smt memory watcher", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_WATCH_SECONDS if _mappings else 10 * _WATCH_SECONDS)
        with _mappings_lock:
            allowance = min(_mappings.values(), default=0)
        if allowance and resident_memory() > _HIGH_WATER * allowance - _SURGE:
            release_pages()
            return_freed_blocks()
