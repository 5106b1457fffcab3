"""The file that keeps lessons: a record for each batch, appended. See docs/model-format.md.

A record is the MARK, its columns' sizes, their bytes, and a checksum of the file so far. So one
kernel call and one hash read a file, however many records it has.
"""

import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import numpy as np
import xxhash

from smt.formats.scan import eight_bytes
from smt.runtime.arrays import Array, Bytes, Int64s, offsets_of
from smt.runtime.errors import SmtError
from smt.runtime.files.locks import patiently
from smt.runtime.files.output import move, writing_to
from smt.runtime.jit.kernel import kernel

log = logging.getLogger(__name__)

MARK = b"\xfflesson1"  # No text holds its first byte. The last is the version.
_CHECKSUM = 8  # Bytes.

BATCH = np.dtype([("pairs", "<i4"), ("next_lesson", "<i4"), ("pretokenized", "?")])
PAIR = np.dtype([("key", "<u8"), ("lesson", "<i4"), ("bytes", "<i4", 2), ("tokens", "i1", 2)])
WORD = np.dtype([("small", "<i4"), ("stem", "<u4"), ("literal", "<i8")])
TOKEN = np.dtype([("word", "<i4"), ("low", "i1"), ("high", "i1"), ("links", "u1")])


class Columns(NamedTuple):
    """What some batches hold. The columns of several are those of each, end to end."""

    batches: Array
    pairs: Array  # Each lesson, and after it its sentences if it has several.
    text: Bytes  # Each pair's source and target, in UTF-8.
    words: Array  # Those that no earlier batch has, of both languages.
    spellings: Bytes  # Each ended by a line feed.
    source: Array  # The fields of a TOKEN are as in a `LinkedSide`.
    target: Array
    reworded: Bytes  # [source token]: the target has other letters for it.


TYPES: tuple[Any, ...] = BATCH, PAIR, np.uint8, WORD, np.uint8, TOKEN, TOKEN, np.uint8
_HEADER = 8 * (1 + len(TYPES))


class Journal:
    """The whole records that have been read so far."""

    def __init__(self) -> None:
        self.data, self._digest = bytearray(), xxhash.xxh3_64()

    def record(self, columns: Columns) -> bytes:
        """The bytes that would add these columns."""
        parts = [np.asarray(each, kind).tobytes() for each, kind in zip(columns, TYPES)]
        body = b"".join([MARK, np.array([*map(len, parts)], "<i8").tobytes(), *parts])
        digest = self._digest.copy()
        digest.update(body)
        return body + digest.digest()

    def read(self, more: bytes, most: int = sys.maxsize) -> Columns:
        """Take in the `most` records that come next, but not a last one that is torn."""
        data = np.frombuffer(more, np.uint8)
        sizes = np.empty((min(more.count(MARK), most), len(TYPES)), np.int64)
        sizes = sizes[: _measure(data, np.frombuffer(MARK, np.uint64)[0], sizes)]
        ends = offsets_of(sizes.sum(axis=1) + _HEADER + _CHECKSUM).tolist()
        if not self._extend(memoryview(more)[: ends[-1]]):
            sizes = sizes[:-1]
            if not self._extend(memoryview(more)[: ends[-2]]):
                raise ValueError("a record was changed after it was written")
            log.warning("The last batch of lessons is torn or damaged, and is left out")
        end = ends[len(sizes)]
        if (not self.data and more) or (len(sizes) < most and more.find(MARK, end + 1) >= 0):
            raise ValueError("a record was changed after it was written, or is of a newer smt")
        bounds = offsets_of(sizes.sum(axis=0))
        _gather(data, sizes, bounds[:-1].copy(), gathered := np.empty(bounds[-1], np.uint8))
        parts = np.split(gathered, bounds[1:-1])
        return Columns(*(part.view(kind) for part, kind in zip(parts, TYPES)))

    def _extend(self, records: memoryview) -> bool:
        digest = self._digest.copy()
        digest.update(records[:-_CHECKSUM])
        if records and digest.digest() != records[-_CHECKSUM:]:
            return False
        digest.update(records[-_CHECKSUM:])
        self._digest = digest
        self.data += records
        return True

    def unread(self, path: Path) -> bytes | None:
        """What the file has after these records; None if it does not start with them."""
        last = self.data[-_CHECKSUM:]
        with _open(path, "rb") as file:
            file.seek(len(self.data) - len(last))
            return file.read() if file.read(len(last)) == last else None

    def append(self, path: Path, record: bytes) -> None:
        """Put a record after these on the disk. The caller holds the lock."""
        status = path.stat() if self.data else None
        if status and status.st_size == len(self.data) and status.st_nlink == 1:
            _write(path, "ab", record)
            return
        if status and status.st_size > len(self.data):
            log.warning(f"Dropped the end of {path}, which a run did not finish writing")
        # A hard link, as `cp -al` makes, would teach two models.
        replace_file(path, self.data + record)


@kernel
def _measure(data: Bytes, mark: np.uint64, sizes: Int64s) -> int:
    """Note the columns' sizes in each record, and return how many records have all their bytes."""
    start = 0
    for record in range(len(sizes)):
        end = start + _HEADER + _CHECKSUM
        if end > len(data) or eight_bytes(data, start) != mark:
            return record
        for column in range(sizes.shape[1]):
            sizes[record, column] = eight_bytes(data, start + 8 + 8 * column)
            if not 0 <= sizes[record, column] <= len(data) - end:
                return record
            end += sizes[record, column]
        start = end
    return len(sizes)


@kernel
def _gather(data: Bytes, sizes: Int64s, places: Int64s, out: Bytes) -> None:
    start = 0
    for record in sizes:
        start += _HEADER
        for column, size in enumerate(record):
            given, taken = data[start:], out[places[column] :]
            for place in range(size):
                taken[place] = given[place]
            places[column] += size
            start += size
        start += _CHECKSUM


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Writers take turns. Even a kill unlocks."""
    from filelock import lock_descriptor, unlock_descriptor

    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise SmtError(f"cannot change the lessons in {path.parent}: it is read-only, or gone")
    with path.with_suffix(".lock").open("ab") as lock:
        lock_descriptor(lock.fileno())
        try:
            yield
        finally:
            unlock_descriptor(lock.fileno())


def replace_file(path: Path, data: bytes | bytearray) -> None:
    """In one step, and durably. The caller holds the lock."""
    partial = path.with_suffix(".partial")
    try:
        _write(partial, "wb", data)
        if path.exists():
            shutil.copymode(path, partial)
        move(partial, path)
    finally:
        partial.unlink(missing_ok=True)
    if sys.platform != "win32":  # Windows cannot open a folder, and logs a rename by itself.
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def _open(path: Path, mode: str) -> BinaryIO:
    return cast(BinaryIO, patiently(path.open, mode))


def _write(path: Path, mode: str, data: bytes | bytearray) -> None:
    with writing_to(path), _open(path, mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
