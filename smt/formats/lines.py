"""The one reader: any file or pipe, compressed or not, to Unicode text and to clean lines."""

import lzma
import os
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, FileIO
from itertools import chain
from pathlib import Path
from typing import IO, TypeVar, cast

from xopen import xopen

from smt.formats.encoding import decode
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, is_standard_stream

BLOCK_BYTES = 1 << 20
MAX_LINE_CHARACTERS = 1 << 26
MAX_WHOLE_BYTES = 1 << 29
HEAD_BYTES = 1 << 16

Item = TypeVar("Item")

_composing = ContextVar("composing", default=True)


@dataclass
class Replayed:
    """Stands for the path of a pipe that was looked into, and gives its reader every byte."""

    path: PathLike
    head: bytes
    chunks: Iterator[bytes]

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def read(self, _size: int) -> bytes:
        return next(self.chunks, b"")


def name_of(path: PathLike) -> str:
    """What messages call this input."""
    return "standard input" if is_standard_stream(path) else os.fspath(path)


def extension_of(path: PathLike) -> str:
    """The lowercase extension, without its dot, under any compression: `sv` for `a.SV.gz`."""
    return uncompressed(path).suffix[1:].lower()


def uncompressed(path: PathLike) -> Path:
    """The name without a compressor's extension."""
    name = Path(path)
    return name.with_suffix("") if name.suffix.lower() in (".gz", ".bz2", ".xz", ".zst") else name


def is_regular(path: PathLike) -> bool:
    """Whether this is a file that can be read twice, unlike a pipe."""
    return not (isinstance(path, Replayed) or is_standard_stream(path)) and Path(path).is_file()


def head_of(path: PathLike) -> tuple[PathLike, bytes]:
    """What to read in place of `path`, and its first bytes."""
    if isinstance(path, Replayed):
        return path, path.head
    if is_regular(path):
        with open_input(path) as stream:
            return path, stream.read(HEAD_BYTES)
    chunks, head = _read_chunks(path), b""
    while b"\n" not in head and len(head) < HEAD_BYTES and (chunk := next(chunks, b"")):
        head += chunk
    replayed = Replayed(path, head[:HEAD_BYTES], chain([head], chunks))
    return replayed, replayed.head


@contextmanager
def open_input(path: PathLike) -> Iterator[BufferedReader]:
    """The decompressed bytes of a file or pipe; `-` is standard input."""
    if isinstance(path, Replayed):
        yield cast(BufferedReader, path)
        return
    with ExitStack() as stack:
        try:
            standard = is_standard_stream(path)
            raw = sys.stdin.buffer if standard else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise SmtError(f"cannot read {name_of(path)}: {error.strerror}") from None
        try:
            stream = xopen(raw, "rb", threads=0)
            yield cast(BufferedReader, stream if stream is raw else stack.enter_context(stream))
        except Exception as error:
            if not is_damage(error):
                raise
            raise SmtError(f"{name_of(path)} is damaged or cut short: {error}") from None


def is_damage(error: Exception) -> bool:
    """Each decompressor has its own exception; those that use OSError set no error number."""
    if isinstance(error, OSError):
        return error.errno is None
    library = type(error).__module__
    return isinstance(error, EOFError | lzma.LZMAError | zlib.error) or any(
        name in library.lower() for name in ("zstd", "zlib", "isal", "igzip")
    )


def read_text(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """A file's text in pieces of any size, with its line endings. A pipe yields what has come."""
    return decode(_read_chunks(path), name_of(path), encoding)


def _read_chunks(path: PathLike) -> Iterator[bytes]:
    with open_input(path) as stream:
        yield from chunks_of(stream)


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    # `read1` may give only a few kilobytes, but a plain pipe's `read` would wait for more.
    if isinstance(stream, BufferedReader) and (
        stream.isatty() or (isinstance(stream.raw, FileIO) and not stream.seekable())
    ):
        return iter(partial(stream.read1, BLOCK_BYTES), b"")
    return iter(partial(stream.read, BLOCK_BYTES), b"")


def read_whole(path: PathLike) -> bytes:
    """A file that cannot be parsed a piece at a time."""
    chunks, size = [], 0
    for chunk in _read_chunks(path):
        chunks.append(chunk)
        if (size := size + len(chunk)) > MAX_WHOLE_BYTES:
            raise SmtError(f"{name_of(path)} is over {MAX_WHOLE_BYTES >> 20} MB")
    return b"".join(chunks)


def whole_lines(pieces: Iterable[str], name: str, normalize: bool = True) -> Iterator[str]:
    """Regroup text into blocks of lines in NFC, each ended by a line feed and nothing else."""
    held: list[str] = []
    held_size = 0
    saw_line_feed = False
    for piece in pieces:
        end = piece.rfind("\n") + 1
        if end:
            yield _clean("".join([*held, piece[:end]]), normalize)
            held, held_size, saw_line_feed = [], 0, True
        held.append(piece[end:])
        held_size += len(piece) - end
        if held_size > MAX_LINE_CHARACTERS:
            raise SmtError(f"{name} has a line of over {MAX_LINE_CHARACTERS:,} characters")
    if last := "".join(held):
        if not saw_line_feed:  # Excel for Mac can end a table's lines with CR alone.
            last = last.removesuffix("\r").replace("\r", "\n")
        yield _clean(last + "\n", normalize)


def _clean(block: str, normalize: bool = True) -> str:
    if "\r" in block:
        block = block.replace("\r\n", "\n")
    if "\ufeff" in block:  # Files joined by cat keep their byte-order marks.
        block = block.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    return unicodedata.normalize("NFC", block) if normalize and _composing.get() else block


def as_written(reader: Iterator[Item]) -> Iterator[Item]:
    """What a generator reads, in any format, without NFC: character offsets need the original."""
    context = copy_context()
    context.run(_composing.set, False)
    while (item := context.run(next, reader, None)) is not None:
        yield item


def read_blocks(
    path: PathLike, encoding: str | None = None, *, normalize: bool = True
) -> Iterator[bytes]:
    """A file as UTF-8 blocks of clean, whole lines: what kernels read.

    NFC takes half the time. A caller that normalises each distinct word itself can turn it off.
    """
    blocks = whole_lines(read_text(path, encoding), name_of(path), normalize)
    return (block.encode() for block in blocks)


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """A file's clean lines, without their endings."""
    for block in whole_lines(read_text(path, encoding), name_of(path)):
        yield from block[:-1].split("\n")


def block_of(lines: Iterable[str]) -> bytes:
    """Strings as a block like those of `read_blocks`. Each stays one line."""
    if isinstance(lines, str):
        raise TypeError("expected a list of sentences, not one string")
    text = "\n".join([*(line.replace("\n", " ") for line in lines), ""])
    return _clean(text.replace("\0", " ")).encode()
