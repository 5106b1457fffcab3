"""Checkpoint the finished stages of a job in its folder, so that a second run resumes it.

A stage's file holds its arrays, each at a multiple of 64 bytes; then a pickle of the rest, which
may name only this package's classes and a few of NumPy's; then that pickle's place and a checksum.
"""

import functools
import io
import logging
import pickle
import struct
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
import xxhash

from smt.runtime.arrays import Array, bytes_of
from smt.runtime.cluster import parallel_map
from smt.runtime.disk import blocks, is_large, joined, map_file
from smt.runtime.files.locks import patiently
from smt.runtime.files.output import move
from smt.runtime.fingerprint import Fingerprints
from smt.runtime.job import Job
from smt.runtime.progress import track

Inputs = ParamSpec("Inputs")
Result = TypeVar("Result")
Total = TypeVar("Total")

log = logging.getLogger(__name__)

GRACE_SECONDS = 2.0  # A job that is this young is quicker to repeat than to keep.
_FOOTER = struct.Struct("<QQ")
_ALIGNMENT = 64
_LIBRARY_NAMES = {("numpy", "dtype"), ("numpy._core.multiarray", "scalar")}

# The path of the stage that is being computed, and then those of the stages within it.
_running: ContextVar[list[Path] | None] = ContextVar("running stage", default=None)
_written_by: dict[Path, float] = {}  # A run may meet a stage again that it wrote itself.


def checkpointed(driver: Callable[Inputs, Result]) -> Callable[Inputs, Result]:
    """Keep the driver's result in its job's folder, and give it back to a later run.

    The key is the driver's name and all of its arguments, so it cannot leave out an input.
    """

    @functools.wraps(driver)
    def run(*inputs: Inputs.args, **named: Inputs.kwargs) -> Result:
        job = next(each for each in (*inputs, *named.values()) if isinstance(each, Job))
        path = _path(job, (driver, inputs, named), Fingerprints())
        return _restored_or_computed(path, lambda: driver(*inputs, **named), job)

    return run


def map_groups(
    function: Callable[..., Result],
    shared: tuple[Any, ...],
    groups: Sequence[Sequence[Any]],
    combine: Callable[[Iterator[Result]], Total],
    job: Job,
    label: str | None = None,
) -> Iterator[Total]:
    """For each group of chunks, `combine` the `parallel_map` of them, and checkpoint that."""
    digests = Fingerprints()
    common = job.folder and digests.of((function, shared, combine))
    paths = [_path(job, (common, group), digests) for group in groups]
    chunks = [each for group, path in zip(groups, paths) if not _is_whole(path) for each in group]
    results = parallel_map(function, shared, chunks, job)
    if label:
        results = track(results, label, len(chunks))
    for group, path in zip(groups, paths):
        compute = functools.partial(combine, islice(results, len(group)))
        yield _restored_or_computed(path, compute, job)


def _restored_or_computed(path: Path | None, compute: Callable[[], Result], job: Job) -> Result:
    """Once a checkpoint is written, those that were written in the course of it are removed."""
    if path is None:
        return compute()
    if (siblings := _running.get()) is not None:
        siblings.append(path)
    if _is_whole(path):
        if _written_by.get(path) != job.started:
            _announce_resumption(job.started)
        return cast(Result, _load(path))
    inner = [path]
    token = _running.set(inner)
    try:
        result = compute()
    finally:
        _running.reset(token)
    if time.monotonic() - job.started < GRACE_SECONDS:
        return result
    _save(path, result)
    _written_by[path] = job.started
    for each in inner[1:]:
        patiently(functools.partial(each.unlink, missing_ok=True))
    return cast(Result, _load(path)) if is_large(path.stat().st_size) else result


class LoopCheckpoint:
    """The latest state of a driver's loop of unknown length. Each state replaces the last."""

    def __init__(self, job: Job) -> None:
        """Its key is that of the `checkpointed` driver that is running."""
        self._started, self._saved = job.started, time.monotonic()
        stages = _running.get() if job.folder else None
        self._path = stages[0].with_suffix(".loop.stage") if stages else None

    def load(self) -> Any:
        """What an earlier run kept, or None."""
        if self._path is None or not _is_whole(self._path):
            return None
        _announce_resumption(self._started)
        return _load(self._path)

    def offer(self, state: Callable[[], object]) -> None:
        """Keep the state if a tenth of the run so far would otherwise be lost."""
        now = time.monotonic()
        if self._path and now - self._saved > max(GRACE_SECONDS, (now - self._started) / 10):
            _save(self._path, state())
            self._saved = time.monotonic()


def _path(job: Job, key: object, digests: Fingerprints) -> Path | None:
    return job.folder and job.folder / f"{digests.of((_source_code(), key))}.stage"


@functools.cache
def _source_code() -> str:
    """Another version of the package may compute, or lay out, a stage in another way."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return xxhash.xxh3_128_hexdigest(b"".join(file.read_bytes() for file in files))


@functools.cache
def _announce_resumption(_run: float) -> None:
    log.info("Resuming from the work that an earlier run finished")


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
        move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _mapped(path: Path) -> Array:
    with path.open("r+b") as file:
        return np.frombuffer(map_file(file), np.uint8)


def _is_whole(path: Path | None) -> bool:
    if path is None or not path.exists() or path.stat().st_size < _FOOTER.size:
        return False
    content, digest = _mapped(path), xxhash.xxh3_64()
    for block in blocks(content[: -_FOOTER.size]):
        digest.update(block.data)
    return bool(digest.intdigest() == _FOOTER.unpack(content[-_FOOTER.size :].data)[1])


def _load(path: Path) -> object:
    content = _mapped(path)
    if sys.platform == "win32":  # It could not delete the stage while a result mapped it.
        content = joined(blocks(content), np.uint8)
    place, _ = _FOOTER.unpack(content[-_FOOTER.size :].data)
    return _Unpickler(content, place).load()


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, write: Callable[[Array], int]) -> None:
        super().__init__(file, 5)
        self._write = write

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value.shape, value.dtype, self._write(bytes_of(value))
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
        raise pickle.UnpicklingError(f"a checkpoint cannot hold {module}.{name}")
