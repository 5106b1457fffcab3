"""Zip archives, with limits on what they may unpack to."""

import errno
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from smt.formats.encoding import decode
from smt.formats.lines import chunks_of, is_damage, name_of, whole_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

MAX_MEMBERS = 10_000
# Prose shrinks about 4 times and Word's XML about 30; deflate cannot pass 1,032.
MAX_RATIO = 500
_ALWAYS_ALLOWED = 1 << 26


@contextmanager
def open_archive(file: PathLike | BinaryIO, name: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS:
                raise SmtError(f"{name} holds over {MAX_MEMBERS:,} files")
            packed = sum(member.compress_size for member in members)
            if unpacked_size(archive) > max(_ALWAYS_ALLOWED, MAX_RATIO * packed):
                raise SmtError(f"{name} would unpack to over {MAX_RATIO} times its size")
            if any(member.flag_bits & 1 for member in members):
                raise SmtError(f"{name} is locked with a password")
            yield archive
    except Exception as error:
        # A damaged offset fails as a seek, and a damaged name as text.
        is_seek = isinstance(error, OSError) and error.errno == errno.EINVAL
        is_layout = isinstance(error, zipfile.BadZipFile | NotImplementedError | ValueError)
        if isinstance(error, SmtError) or not (is_seek or is_layout or is_damage(error)):
            raise
        raise SmtError(f"{name} is damaged, cut short or no zip archive: {error}") from None


def read_member(path: PathLike, member: str, encoding: str | None) -> Iterator[bytes]:
    """A text file in an archive, as blocks of clean lines."""
    name = f"{name_of(path)}/{member}"
    with open_archive(path, name_of(path)) as archive, archive.open(member) as stream:
        yield from map(str.encode, whole_lines(decode(chunks_of(stream), name, encoding), name))


def unpacked_size(archive: zipfile.ZipFile) -> int:
    """As the archive declares it; `zipfile` never reads more than that."""
    return sum(member.file_size for member in archive.infolist())
