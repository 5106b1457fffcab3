"""Which files to translate, in which format, and where each translation goes."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from smt.documents.formats import FORMATS
from smt.formats.lines import extension_of, name_of
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, check_output, is_standard_stream

log = logging.getLogger(__name__)

_FORMAT_OF = {extension: name for name, (_, each) in FORMATS.items() for extension in each}
_BINARY = {"docx", "doc", "odt", "rtf", "pdf", "xls", "xlsx", "ods", "pptx", "epub", "mo", "zip"}
_NOT_PLAIN = _BINARY | {"xml", "tmx", "json", "jsonl"}  # Read as plain text, these would break.


class Task(NamedTuple):
    source: PathLike
    format: str
    output: PathLike


def format_named(name: str) -> str:
    """A format's name, given that or one of its extensions."""
    name = name.lower().lstrip(".")
    if name not in FORMATS and name not in _FORMAT_OF:
        raise SmtError(f"unknown format {name!r}; the choices are {', '.join(FORMATS)}")
    return _FORMAT_OF.get(name, name)


def _format_of(path: PathLike) -> str:
    """A format or, for a kind of file that cannot be translated, its extension."""
    extension = extension_of(path)
    return _FORMAT_OF.get(extension, extension if extension in _NOT_PLAIN else "text")


def plan_tasks(
    inputs: Sequence[PathLike],
    output: PathLike,
    format: str | None,
    language: str | None,
    also_read: Sequence[PathLike],
) -> list[Task]:
    """A task for each file. None may write over an input or another's output."""
    chosen = format_named(format) if format else None
    found = [each for path in inputs for each in _expand(path, chosen, language)]
    tasks = [Task(path, chosen or _format_of(path), output) for path, _ in found]
    has_folder = any(not is_standard_stream(path) and Path(path).is_dir() for path in inputs)
    if not tasks:
        raise SmtError(f"found nothing to translate in {', '.join(map(name_of, inputs))}")
    # Lines of several text files can follow each other; documents cannot.
    one_stream = not has_folder and (
        len(tasks) == 1 or all(task.format == "text" for task in tasks)
    )
    if is_standard_stream(output):
        if not one_stream:
            raise SmtError("name a folder for the translations with -o")
        return tasks
    folder = Path(output)
    is_file = len(tasks) == 1 or folder.suffix or folder.exists()
    is_folder = folder.is_dir() or os.fspath(output).endswith(("/", os.sep))
    if one_stream and is_file and not is_folder:
        check_output(output, [*inputs, *also_read])
        if not chosen:
            _check_same_kind(tasks[0].format, output)
        return tasks
    if folder.exists() and not folder.is_dir():
        raise SmtError(f"cannot write several files into {folder}: it is not a folder")
    if any(map(is_standard_stream, inputs)):
        raise SmtError(f"standard input has no name to give its translation in {folder}")
    tasks = [task._replace(output=folder / name) for task, (_, name) in zip(tasks, found)]
    _check_apart(tasks, also_read)
    return tasks


def _check_same_kind(format: str, output: PathLike) -> None:
    """Nothing is converted, so a name that promises another format would give a broken file."""
    extension = extension_of(output)
    named = _FORMAT_OF.get(extension, extension if extension in _BINARY else format)
    binary = named in _BINARY or (format in _BINARY and format in FORMATS and extension)
    if named != format and (binary or "text" not in (named, format)):
        raise SmtError(f"cannot write {output}: the translation is {format}, like its source")


def _expand(
    path: PathLike, format: str | None, language: str | None
) -> Iterator[tuple[PathLike, Path]]:
    """The file, or those in the folder, each with its name in the output folder."""
    if is_standard_stream(path) or not Path(path).is_dir():
        yield path, Path(Path(path).name)
        return
    others = 0
    for folder, folders, names in os.walk(path, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # `~$report.docx` is Word's lock on a file that is open.
        shown = sorted(name for name in names if not name.startswith((".", "~$")))
        for file in map(Path(folder).joinpath, shown):
            extension = extension_of(file)
            wanted = format or extension in _FORMAT_OF or extension == language
            if wanted and (file.is_file() or not file.exists()):
                yield file, file.relative_to(path)
            else:
                others += 1
    if others:
        log.info("%s: passed over %d files of other kinds", name_of(path), others)


def _refuse(error: OSError) -> None:
    raise SmtError(f"cannot read {error.filename}: {error.strerror}")


def _check_apart(tasks: list[Task], also_read: Sequence[PathLike]) -> None:
    read = {_identity(path) for path in [*(task.source for task in tasks), *also_read]}
    models = [path for path in also_read if Path(path).is_dir()]
    writers: dict[object, PathLike] = {}
    for source, _, output in tasks:
        identity = _identity(output)
        if identity in read:
            raise SmtError(f"cannot write {output}: it is one of the inputs")
        if Path(output).is_file():
            check_output(output, models)
        if identity in writers:
            raise SmtError(f"{writers[identity]} and {source} would both be written to {output}")
        writers[identity] = source


def _identity(path: PathLike) -> object:
    """Equal for two names of one file, whether or not it exists yet."""
    if not Path(path).exists():
        return os.path.realpath(path)
    status = Path(path).stat()
    return status.st_dev, status.st_ino


def check_bilingual(path: PathLike, tasks: list[Task], also_read: Sequence[PathLike]) -> None:
    from smt.documents.review.bilingual import WRITERS

    if extension_of(path) not in WRITERS:
        raise SmtError(f"the bilingual file's name must end in .tsv, .tmx or .html, unlike {path}")
    folder = Path(path).resolve().parent
    # A missing folder is no fault if the translations will make it.
    if folder.exists() or not any(folder in Path(task.output).resolve().parents for task in tasks):
        check_output(path, [*(task.source for task in tasks), *also_read])
    if _identity(path) in {_identity(task.output) for task in tasks}:
        raise SmtError(f"cannot write {path} twice: a translation goes there too")
