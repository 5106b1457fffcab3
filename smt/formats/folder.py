"""The files in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, is_standard_stream, manifest_of

OTHER_KINDS = "files of other kinds, passed over"


def is_folder(path: PathLike) -> bool:
    return not is_standard_stream(path) and Path(path).is_dir()


def files_in(root: PathLike, skipped: Skipped) -> Iterator[Path]:
    """At any depth, in order. A link to a folder is followed unless that would repeat files."""
    walked = [Path(root).resolve()]
    for folder, folders, names in os.walk(root, onerror=_refuse, followlinks=True):
        inner, entries = set(folders), sorted(folders + names)
        folders.clear()
        for path in map(Path(folder).joinpath, entries):
            place = path.relative_to(root).as_posix()
            if path.name.startswith((".", "~$")):  # `~$a.docx` is Word's lock on an open file.
                skipped.add("hidden files and folders, passed over", place)
            elif path.name in inner and path.is_symlink() and not _is_new(path.resolve(), walked):
                skipped.add("links to folders that are read anyway, passed over", place)
            elif path.name in inner and manifest_of(path):
                skipped.add("models, passed over", place)
            elif path.name in inner:
                folders.append(path.name)
            elif path.is_file() or not path.exists():  # A broken link fails when it is read.
                yield path
            else:
                skipped.add(OTHER_KINDS, place)


def _is_new(folder: Path, walked: list[Path]) -> bool:
    if any(folder.is_relative_to(each) or each.is_relative_to(folder) for each in walked):
        return False
    walked.append(folder)
    return True


def _refuse(error: OSError) -> None:
    raise SmtError(f"cannot read {error.filename}: {error.strerror}")
