"""The file that keeps lessons: a record for each batch, appended. See docs/model-format.md.

A record is the MARK, its columns' sizes, their bytes, and a checksum of the file so far. So one
kernel call and one hash read a file, however many records it has.
"""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import numpy as np
import xxhash

from smt.formats.scan import eight_bytes
from smt.runtime.arrays import Array, Bytes, Int64s, enlarged, offsets_of
from smt.runtime.errors import SmtError
from smt.runtime.files.locks import patiently
from smt.runtime.files.output import move, writing_to
from smt.runtime.jit.kernel import kernel

log = logging.getLogger(__name__)

MARK = b"\xfflesson1"  # No text holds its first byte. The last is the version.
_NEWER = re.compile(rb"\xfflesson[2-9]")
_CHECKSUM = 8  # Bytes.
_CHANGED = "a record was changed after it was written"

BATCH = np.dtype([("pairs", "<i4"), ("next_lesson", "<i4"), ("pretokenized", "?")])
PAIR = np.dtype([("key", "<u8"), ("lesson", "<i4"), ("bytes", "<i4", 2), ("tokens", "i1", 2)])
WORD = np.dtype([("small", "<i4"), ("stem", "<u4"), ("literal", "<i8")])
TOKEN = np.dtype([("word", "<i4"), ("low", "i1"), ("high", "i1"), ("links", "u1")])


class BatchColumns(NamedTuple):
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


def grown(array: Array, more: Array) -> Array:
    """`array` and then `more`, which goes in the room behind it if there is any.

    So `array` stays as it is, and growing costs a constant for each row. It must be empty, or the
    latest that this gave.
    """
    size, room = len(array) + len(more), array if array.base is None else array.base
    if size > len(room):
        room = enlarged(array, size + len(array) // 2)
    room[len(array) : size] = more
    return room[:size]


class Journal(NamedTuple):
    """The whole records that have been read so far."""

    data: Bytes = np.zeros(0, np.uint8)
    digest: xxhash.xxh3_64 = xxhash.xxh3_64()  # Of the data. It is only ever copied.

    def record(self, columns: BatchColumns) -> bytes:
        """The bytes that would add these columns."""
        parts = [np.asarray(each, kind).tobytes() for each, kind in zip(columns, TYPES)]
        body = b"".join([MARK, np.array([*map(len, parts)], "<i8").tobytes(), *parts])
        return body + self._digest_after(body).digest()

    def read(self, more: bytes, most: int = sys.maxsize) -> tuple["Journal", BatchColumns]:
        """With the `most` records that come next, but not a last one that is torn; and those."""
        data = np.frombuffer(more, np.uint8)
        sizes = np.empty((min(more.count(MARK), most), len(TYPES)), np.int64)
        sizes = sizes[: _measure(data, np.frombuffer(MARK, np.uint64)[0], sizes)]
        ends = offsets_of(sizes.sum(axis=1) + _HEADER + _CHECKSUM).tolist()
        if not (journal := self._extended(data[: ends[-1]])):
            sizes = sizes[:-1]
            if not (journal := self._extended(data[: ends[-2]])):
                raise ValueError(_CHANGED)
        end = ends[len(sizes)]
        if end < len(more) and len(sizes) < most:
            if _NEWER.match(more, end):
                raise ValueError("it has lessons that a newer smt wrote")
            if not len(journal.data) or more.find(MARK, end + 1) >= 0:
                raise ValueError(_CHANGED)
            log.warning("The last batch of lessons is unfinished or damaged, and is left out")
        bounds = offsets_of(sizes.sum(axis=0))
        _gather(data, sizes, bounds[:-1].copy(), gathered := np.empty(bounds[-1], np.uint8))
        parts = np.split(gathered, bounds[1:-1])
        return journal, BatchColumns(*(part.view(kind) for part, kind in zip(parts, TYPES)))

    def _extended(self, records: Bytes) -> "Journal | None":
        """None if they fail their checksum."""
        digest = self._digest_after(records[:-_CHECKSUM].data)
        if len(records) and digest.digest() != records[-_CHECKSUM:].tobytes():
            return None
        digest.update(records[-_CHECKSUM:].data)
        return Journal(grown(self.data, records), digest)

    def _digest_after(self, more: bytes | memoryview) -> xxhash.xxh3_64:
        digest = self.digest.copy()
        digest.update(more)
        return digest

    def unread(self, path: Path) -> bytes | None:
        """What the file has after these records; None if it does not start with them."""
        last = self.data[-_CHECKSUM:].tobytes()
        with _open(path, "rb") as file:
            file.seek(len(self.data) - len(last))
            return file.read() if file.read(len(last)) == last else None

    def append(self, path: Path, record: bytes) -> None:
        """Put a record after these on the disk. The caller holds the lock."""
        status = path.stat() if len(self.data) else None
        if status and status.st_size == len(self.data) and status.st_nlink == 1:
            _write(path, "ab", record)
            return
        if status and status.st_size > len(self.data):
            log.warning(f"Dropped the end of {path}, which a run did not finish writing")
        # A hard link, as `cp -al` makes, would teach two models.
        replace_file(path, self.data.tobytes() + record)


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


def replace_file(path: Path, data: bytes) -> None:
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


def _write(path: Path, mode: str, data: bytes) -> None:
    with writing_to(path), _open(path, mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
