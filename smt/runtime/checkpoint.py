"""Keep the finished stages of a long job in its work folder, so that a second run resumes it.

A stage's file holds its arrays, each at a multiple of 64 bytes; then a pickle of the rest, which
may name only this package's classes and a few of NumPy's; then that pickle's place and a checksum.
"""

import dataclasses
import functools
import io
import logging
import pickle
import struct
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import xxhash

from smt.runtime.arrays import Array
from smt.runtime.disk import blocks, is_large, map_file
from smt.runtime.workspace import current

Result = TypeVar("Result")

log = logging.getLogger(__name__)

GRACE_SECONDS = 2.0  # A job that is this young is quicker to repeat than to keep.
_FOOTER = struct.Struct("<QQ")
_ALIGNMENT = 64
_LIBRARY_NAMES = {("numpy", "dtype"), ("numpy._core.multiarray", "scalar")}

_inner_stages: ContextVar[list[Path] | None] = ContextVar("inner stages", default=None)


def fingerprint(*values: object) -> str:
    """A digest of plain values, arrays, models, and tuples, lists and dataclasses of them."""
    digest = xxhash.xxh3_128()
    for value in values:
        if isinstance(value, np.ndarray):
            digest.update(f"{value.dtype.descr}{value.shape}".encode())
            for block in blocks(_bytes_of(value)):
                digest.update(block.data)
        elif isinstance(value, str | bytes | int | float | np.generic | None):
            digest.update(f"{value!r},".encode())
        else:
            digest.update(f"({fingerprint(*_parts_of(value))})".encode())
    return digest.hexdigest()


def _parts_of(value: Any) -> Any:
    if hasattr(value, "to_bundle"):
        return [value.to_bundle()]
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return value.items() if isinstance(value, dict) else value


def kept(key: object, compute: Callable[[], Result]) -> Result:
    """What `compute()` gives, or gave in an earlier run. The key holds all that it depends on.

    Once a stage is kept, those that were kept in the course of it are removed.
    """
    space = current()
    if space.folder is None:
        return compute()
    path = _path(space.folder, key)
    if (siblings := _inner_stages.get()) is not None:
        siblings.append(path)
    if _is_whole(path):
        _announce_resumption(space.started)
        return cast(Result, _load(path))
    inner: list[Path] = []
    token = _inner_stages.set(inner)
    try:
        result = compute()
    finally:
        _inner_stages.reset(token)
    if time.monotonic() - space.started < GRACE_SECONDS:
        return result
    _save(path, result)
    for each in inner:
        each.unlink(missing_ok=True)
    return cast(Result, _load(path)) if is_large(path.stat().st_size) else result


def kept_each(
    key: object, count: int, compute: Callable[[list[int]], Iterator[Result]]
) -> Iterator[Result]:
    """`kept`, for a series of stages. `compute` yields those whose numbers it is given."""
    folder, missing = current().folder, list(range(count))
    if folder is not None:
        key = fingerprint(key)
        missing = [number for number in missing if not _is_whole(_path(folder, (key, number)))]
    results = compute(missing)
    for number in range(count):
        yield kept((key, number), lambda: next(results))


class Checkpoint:
    """The latest state of a loop of unknown length. Each state that is kept replaces the last."""

    def __init__(self, key: object) -> None:
        self._space, self._saved = current(), time.monotonic()
        self._path = self._space.folder and _path(self._space.folder, key)

    def load(self) -> Any:
        """What an earlier run kept, or None."""
        if self._path is None or not _is_whole(self._path):
            return None
        _announce_resumption(self._space.started)
        return _load(self._path)

    def offer(self, state: Callable[[], object]) -> None:
        """Keep the state if a tenth of the run so far would otherwise be lost."""
        now = time.monotonic()
        if self._path and now - self._saved > max(GRACE_SECONDS, (now - self._space.started) / 10):
            _save(self._path, state())
            self._saved = time.monotonic()


def _path(folder: Path, key: object) -> Path:
    return folder / f"{fingerprint(_source_code(), key)}.stage"


@functools.cache
def _source_code() -> str:
    """Another version of the package may compute, or lay out, a stage in another way."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return xxhash.xxh3_128_hexdigest(b"".join(file.read_bytes() for file in files))


@functools.cache
def _announce_resumption(_run: float) -> None:
    log.info("Resuming from the work that an earlier run finished")


def _bytes_of(array: Array) -> Array:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _save(path: Path, value: object) -> None:
    partial, digest = path.with_suffix(".partial"), xxhash.xxh3_64()
    try:
        with partial.open("wb") as file:

            def write(content: Array) -> int:
                start = file.tell()
                for block in (*blocks(content), np.zeros(-len(content) % _ALIGNMENT, np.uint8)):
                    digest.update(block.data)
                    file.write(block.data)
                return start

            rest = io.BytesIO()
            _Pickler(rest, write).dump(value)
            place = write(np.frombuffer(rest.getvalue(), np.uint8))
            file.write(_FOOTER.pack(place, digest.intdigest()))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _mapped(path: Path) -> Array:
    with path.open("r+b") as file:
        return np.frombuffer(map_file(file), np.uint8)


def _is_whole(path: Path) -> bool:
    if not path.exists() or path.stat().st_size < _FOOTER.size:
        return False
    content, digest = _mapped(path), xxhash.xxh3_64()
    for block in blocks(content[: -_FOOTER.size]):
        digest.update(block.data)
    return bool(digest.intdigest() == _FOOTER.unpack(content[-_FOOTER.size :].data)[1])


def _load(path: Path) -> object:
    content = _mapped(path)
    place, _ = _FOOTER.unpack(content[-_FOOTER.size :].data)
    return _Unpickler(content, place).load()


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, write: Callable[[Array], int]) -> None:
        super().__init__(file, 5)
        self._write = write

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value.shape, value.dtype, self._write(_bytes_of(value))
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: Array, place: int) -> None:
        super().__init__(io.BytesIO(content[place:].data))
        self._content = content

    def persistent_load(self, description: Any) -> Array:
        shape, dtype, place = description
        array = np.ndarray(shape, dtype, self._content.data, place)
        # A mapping holds a file open, which only a sizeable array is worth.
        return array if is_large(64 * array.nbytes) else array.copy()

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _LIBRARY_NAMES or (
            module.startswith("numpy.random.") and "." not in name
        ):
            return super().find_class(module, name)
        if module.startswith("smt.") and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"a kept stage cannot hold {module}.{name}")
