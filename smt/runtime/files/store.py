"""The model folder: a JSON manifest and memory-mapped arrays. See docs/model-format.md."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.lib.format import header_data_from_array_1_0, write_array_header_1_0
from numpy.typing import DTypeLike

from smt.runtime.arrays import Array, bytes_of
from smt.runtime.disk import release
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.locks import patiently
from smt.runtime.files.output import PathLike, beside, check_folder, is_empty_folder, move
from smt.runtime.job import Job
from smt.runtime.memory import hold

FORMAT = "smt-model"
FORMAT_VERSION = 3
MANIFEST = "manifest.json"
_ARRAY_FILE = re.compile(r".+\.[0-9a-f]{16}\.npy")  # An earlier save may have left some unlisted.
_BYTES_AT_ONCE = 1 << 25
_UNFIT = LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError


@dataclass
class Bundle:
    """What a model is made of: JSON settings, arrays, and the bundles of its parts."""

    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)
    parts: dict[str, "Bundle"] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # In another library's format.

    def array(
        self, name: str, dtype: DTypeLike, *shape: int | None, within: range | None = None
    ) -> Array:
        """An array that a kernel can trust. None in `shape` is any length; no shape is (None,)."""
        array, shape = self.arrays[name], shape or (None,)
        if array.dtype != dtype or array.ndim != len(shape):
            raise ValueError(f"{name} is of the wrong type")
        if any(wanted not in (None, length) for wanted, length in zip(shape, array.shape)):
            raise ValueError(f"{name} is of the wrong size")
        if within is None or not array.size:
            return array
        if int(array.min()) < within.start or int(array.max()) >= within.stop:
            raise ValueError(f"{name} holds a value out of range")
        return array


def check_model_output(path: PathLike, kind: str | None = None) -> None:
    """Refuse a place that is not new, empty or a model of this kind. Call it before long work."""
    check_folder(path)
    folder = Path(path)
    if folder.exists() and not is_empty_folder(folder):
        try:
            there = _read_manifest(folder).get("kind")
        except SmtError:
            raise SmtError(
                f"cannot write {folder}: it exists and is not a model; choose another name"
            ) from None
        if kind not in (None, there):
            raise SmtError(f"cannot write {folder}: it holds another kind of model ({there})")


def save_model(path: PathLike, kind: str, bundle: Bundle) -> None:
    """Write a model. An earlier one at `path` stays whole until the new one is."""
    check_model_output(path, kind)
    folder = Path(path).resolve()
    with beside(folder, wait=True) as partial:
        partial.mkdir()
        model = _write_bundle(bundle, partial, "")
        manifest = {"format": FORMAT, "version": FORMAT_VERSION, "kind": kind, "model": model}
        manifest["checksum"] = _manifest_checksum(manifest)
        (partial / MANIFEST).write_bytes(f"{json.dumps(manifest, indent=1)}\n".encode())
        if (folder / MANIFEST).exists():
            _move_over(partial, folder)
        else:
            move(partial, folder)


def load_model(path: PathLike, kind: str) -> Bundle:
    """Map a model into memory. Kernels check no bounds, so every byte is verified first.

    A save deletes the earlier model's files, perhaps in the middle of this. So a failure counts
    only if the manifest stayed in place throughout. Readers need no lock, nor the right to write.
    """
    failed = None
    while True:
        stamp = 0, 0
        with suppress(OSError):
            status = Path(path, MANIFEST).stat()
            stamp = status.st_ino, status.st_mtime_ns
        try:
            return _load(Path(path), kind)
        except (SmtError, OSError):
            if stamp == failed:
                raise
            failed = stamp


def kind_of_model(path: PathLike) -> object:
    return _read_manifest(Path(path)).get("kind")


def _load(folder: Path, kind: str) -> Bundle:
    manifest = _read_manifest(folder)
    version = manifest.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise SmtError(
            f"{folder} has the newer model format {version}, and this smt reads up to "
            f"{FORMAT_VERSION}; upgrade smt"
        )
    if manifest.pop("checksum", None) != _manifest_checksum(manifest):
        raise SmtError(f"{folder} is damaged: {MANIFEST} was changed after it was written")
    if (there := manifest.get("kind")) != kind:
        raise SmtError(f"{folder} holds the wrong kind of model: {there}, not {kind}")
    with unpacking(folder):
        model = manifest["model"]
        if (job := Job.current()).memory:
            job.require_memory(_size(model), f"the model {folder}", "use a smaller model")
        return _read_bundle(model, folder)


def _size(entry: dict[str, Any]) -> int:
    own = sum(array["bytes"] for array in entry["arrays"].values())
    return int(own + sum(map(_size, entry["parts"].values())))


@contextmanager
def unpacking(path: PathLike) -> Iterator[None]:
    """Turn a bundle into a model in this block. A missing or unfit value is reported as damage."""
    expect(path, str | os.PathLike, "the path of a model's folder")
    try:
        yield
    except _UNFIT as error:
        raise SmtError(
            f"{path} is damaged: its parts do not fit together ({type(error).__name__}: {error})"
        ) from error


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise SmtError(f"there is no model at {folder}")
    if not (folder / MANIFEST).is_file():
        raise SmtError(f"{folder} is not a model: a model is a folder with a {MANIFEST}")
    try:
        manifest = json.loads(patiently((folder / MANIFEST).read_bytes))
    except (ValueError, RecursionError):
        raise SmtError(f"{folder} is damaged or truncated: {MANIFEST} is not JSON") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise SmtError(f"{folder} is not a model: its {MANIFEST} belongs to something else")
    return manifest


def _manifest_checksum(manifest: dict[str, Any]) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(manifest, sort_keys=True).encode())


def _array_checksum(array: Array) -> str:
    digest = xxhash.xxh3_64(f"{array.dtype.descr}{array.shape}".encode())
    for piece in _pieces(array):
        digest.update(piece)
    return digest.hexdigest()


def _pieces(array: Array) -> Iterator[memoryview]:
    """Its bytes. An array that waits on disk is never all in memory."""
    content = bytes_of(array)
    for start in range(0, len(content), _BYTES_AT_ONCE):
        yield content[start : start + _BYTES_AT_ONCE].data
        release(array)


def _write_bundle(bundle: Bundle, folder: Path, prefix: str) -> dict[str, Any]:
    arrays, files = {}, {}
    for name, values in bundle.arrays.items():
        array = np.ascontiguousarray(values)
        checksum = _array_checksum(array)
        file = folder / f"{prefix}{name}.{checksum}.npy"
        with file.open("wb") as stream:  # np.save would hide the cause of a failed write.
            write_array_header_1_0(stream, header_data_from_array_1_0(array))
            stream.writelines(_pieces(array))
        arrays[name] = _entry(file, checksum)
    for name, content in bundle.files.items():
        checksum = xxhash.xxh3_64_hexdigest(content)
        file = folder / f"{prefix}{Path(name).stem}.{checksum}{Path(name).suffix}"
        file.write_bytes(content)
        files[name] = _entry(file, checksum)
    parts = {
        name: _write_bundle(part, folder, f"{prefix}{name}.") for name, part in bundle.parts.items()
    }
    return {"settings": bundle.settings, "arrays": arrays, "files": files, "parts": parts}


def _entry(file: Path, checksum: str) -> dict[str, Any]:
    return {"file": file.name, "bytes": file.stat().st_size, "checksum": checksum}


def _read_bundle(entry: dict[str, Any], folder: Path) -> Bundle:
    return Bundle(
        entry["settings"],
        {name: _read_array(array, folder) for name, array in entry["arrays"].items()},
        {name: _read_bundle(part, folder) for name, part in entry["parts"].items()},
        {name: _read_file(file, folder) for name, file in entry["files"].items()},
    )


def _whole_file(entry: dict[str, Any], folder: Path) -> Path:
    file = folder / Path(entry["file"]).name
    if not file.is_file():
        raise SmtError(f"{folder} is incomplete: {file.name} is missing")
    if (size := file.stat().st_size) < entry["bytes"]:
        raise SmtError(f"{folder} is truncated: {file.name} has {size} of {entry['bytes']} bytes")
    return file


def _damaged(file: Path) -> SmtError:
    return SmtError(f"{file.parent} is damaged: {file.name} was changed after it was written")


def _read_file(entry: dict[str, Any], folder: Path) -> bytes:
    file = _whole_file(entry, folder)
    content = file.read_bytes()
    if xxhash.xxh3_64_hexdigest(content) != entry["checksum"]:
        raise _damaged(file)
    return content


def _read_array(entry: dict[str, Any], folder: Path) -> Array:
    file = _whole_file(entry, folder)
    try:
        # Copy-on-write arrays have the type of fresh ones, so kernels compile only once.
        array = np.asarray(np.load(file, mmap_mode="c", allow_pickle=False))
    except OSError:
        raise
    except Exception:  # NumPy's header parser raises many kinds.
        raise _damaged(file) from None
    if _array_checksum(array) != entry["checksum"]:
        raise _damaged(file)
    hold(array)
    return array


def _move_over(partial: Path, folder: Path) -> None:
    """Files are named by content, so swapping the manifest swaps the model in one step.

    Windows neither replaces nor deletes a file that a loaded model maps. One that the new model
    shares is already right, and the others are left to a later save.
    """
    earlier = json.dumps(_read_manifest(folder))
    names = {file.name for file in partial.iterdir()}
    for name in names - {MANIFEST}:
        if (folder / name).exists():
            with suppress(PermissionError):
                (partial / name).replace(folder / name)
        else:
            move(partial / name, folder / name)
    move(partial / MANIFEST, folder / MANIFEST)
    for name in {file.name for file in folder.iterdir()} - names:
        if f'"file": "{name}"' in earlier or _ARRAY_FILE.fullmatch(name):
            with suppress(PermissionError):
                (folder / name).unlink()
