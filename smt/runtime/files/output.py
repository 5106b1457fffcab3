"""Write a file so that it is either complete or as it was before."""

import errno
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from smt.runtime.errors import SmtError
from smt.runtime.files.locks import claim, clear, patiently

PathLike = str | os.PathLike[str]


def is_standard_stream(path: PathLike | None) -> bool:
    return path is None or os.fspath(path) == "-"


def move(partial: Path, final: Path) -> None:
    """Rename over a file or an empty folder. Windows cannot do the latter in one step."""
    if sys.platform == "win32" and is_empty_folder(final):
        final.rmdir()
    patiently(partial.replace, final)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Name the place in the error that a full disk gives."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
            error.filename = os.fspath(path)
        raise


@contextmanager
def beside(path: Path, *, wait: bool = False) -> Iterator[Path]:
    """A free name in a hidden folder, with the same extension, to be filled and moved to `path`.

    It is removed at the end of the block or, after a kill, by the next run. With `wait`, runs that
    write the same path take turns.
    """
    name = f".smt-partial-{zlib.crc32(os.fsencode(os.path.normcase(path.name))):08x}"
    folders = (path.with_name(f"{name}-{slot}") for slot in count())
    with claim(folders, path, wait=wait) as folder, writing_to(path):
        clear(folder)
        try:
            yield folder / f"new{path.suffix}"
        finally:
            clear(folder)


def check_parent(path: Path) -> None:
    folder = path.resolve().parent
    if not folder.is_dir():
        raise SmtError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise SmtError(f"cannot write {path}: the folder {folder} is not writable")


def check_folder(path: PathLike) -> None:
    if is_standard_stream(path):
        raise SmtError("a folder cannot go to standard output; give it a name")
    check_parent(Path(path))


def check_output(path: PathLike | None, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse an output file that cannot or must not be written. Call it before long work."""
    if path is None or is_standard_stream(path):
        return
    output, inputs = Path(path), list(inputs)
    if output.is_dir():
        raise SmtError(f"cannot write {output}: it is a folder")
    if output.is_file():
        if any(_is_same(source, output) for source in inputs):
            raise SmtError(f"cannot write {output}: it is one of the inputs")
        if _is_in_model(output.resolve()):
            raise SmtError(f"cannot write {output}: it is part of a model")
        if any(Path(source).resolve() in output.resolve().parents for source in inputs):
            raise SmtError(f"cannot write {output}: it is in a folder that is one of the inputs")
        if not os.access(output, os.W_OK):
            raise SmtError(f"cannot write {output}: it is read-only")
    if output.is_file() or not output.exists():
        check_parent(output)


def check_outputs(paths: Sequence[PathLike | None], inputs: Sequence[PathLike] = ()) -> None:
    """`check_output` for the outputs of one job, which must differ."""
    for path in paths:
        check_output(path, inputs)
    check_distinct(paths)


def check_distinct(paths: Iterable[PathLike | None]) -> None:
    names = ["standard output" if is_standard_stream(p) else Path(p or "").resolve() for p in paths]
    for name in names:
        if names.count(name) > 1 and name != Path(os.devnull).resolve():
            raise SmtError(f"two outputs would both go to {name}")


def _is_same(source: PathLike, output: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(0) if is_standard_stream(source) else Path(source).stat()
        return os.path.samestat(status, output.stat())
    return False


def manifest_of(folder: Path) -> bytes:
    """The manifest of the model that this folder is, or nothing if it is none."""
    manifest = folder / "manifest.json"
    text = manifest.read_bytes() if manifest.is_file() else b""
    return text if b'"smt-model"' in text else b""


def _is_in_model(file: Path) -> bool:
    text = manifest_of(file.parent)
    return bool(text) and (file.name == "manifest.json" or os.fsencode(f'"{file.name}"') in text)


@contextmanager
def open_output(path: PathLike | None, inputs: Iterable[PathLike] = ()) -> Iterator[BinaryIO]:
    """A binary stream to `path`, compressed as its extension says; None or `-` is standard output.

    The file takes its name only when the block ends without an error.
    """
    check_output(path, inputs)
    if path is None or is_standard_stream(path):
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
                raise BrokenPipeError(errno.EPIPE, "the reader closed the pipe") from None
            raise
    elif Path(path).exists() and not Path(path).is_file():
        with writing_to(Path(path)), Path(path).open("wb") as device:
            yield device
    else:
        final = Path(path).resolve()
        with beside(final) as partial:
            with xopen(partial, "wb", threads=0) as stream:
                if final.exists():
                    shutil.copymode(final, partial)
                yield stream
            move(partial, final)


@contextmanager
def new_folder(path: PathLike) -> Iterator[Path]:
    """A folder to fill, which takes this name only when the block ends without an error."""
    check_folder(path)
    final = Path(path).resolve()
    if final.exists() and not is_empty_folder(final):
        raise SmtError(f"cannot write {path}: it exists already; choose another name")
    with beside(final) as partial:
        partial.mkdir()
        yield partial
        move(partial, final)


def is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())
