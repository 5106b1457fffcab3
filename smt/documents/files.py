"""Which files to translate, in which format, and where each translation goes."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from smt.documents.formats import FORMATS
from smt.formats.folder import OTHER_KINDS, files_in, is_folder
from smt.formats.kinds import KINDS, kind_named, recognise
from smt.formats.lines import extension_of, name_of
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, check_output, is_standard_stream

_FORMAT_OF = {extension: name for name, (_, each) in FORMATS.items() for extension in each}


class Task(NamedTuple):
    source: PathLike
    format: str  # Or the kind of a file that cannot be translated.
    output: PathLike


def format_named(name: str) -> str:
    """A format's name, given that or one of its extensions."""
    name = name.lower().lstrip(".")
    if name not in FORMATS and name not in _FORMAT_OF:
        raise SmtError(f"unknown format {name!r}; the choices are {', '.join(FORMATS)}")
    return _FORMAT_OF.get(name, name)


def check_translatable(name: str, kind: str, can_force: bool = True) -> None:
    if kind not in FORMATS:
        description, _, remedy, is_binary = KINDS[kind]
        forced = ", or give --format text to take it as prose" * (can_force and not is_binary)
        raise SmtError(f"{name} is {description}, which cannot be translated; {remedy}{forced}")


def plan_tasks(
    inputs: Sequence[PathLike],
    output: PathLike,
    format: str | None,
    language: str | None,
    also_read: Sequence[PathLike],
) -> list[Task]:
    """A task for each file. None may write over an input or another's output."""
    chosen = format_named(format) if format else None
    found = [task for path in inputs for task in documents_in(path, chosen, [language])]
    if not found:
        raise SmtError(f"found nothing to translate in {', '.join(map(name_of, inputs))}")
    # Lines of several text files can follow each other; documents cannot.
    all_text = all(task.format == "text" for task in found)
    one_stream = not any(map(is_folder, inputs)) and (len(found) == 1 or all_text)
    if is_standard_stream(output):
        if not one_stream:
            raise SmtError("name a folder for the translations with -o")
        return [task._replace(output=output) for task in found]
    folder = Path(output)
    into_folder = folder.is_dir() or os.fspath(output).endswith(("/", os.sep))
    if one_stream and not into_folder and (len(found) == 1 or folder.suffix or folder.exists()):
        check_output(output, [*inputs, *also_read])
        if not chosen:
            _check_same_kind(found[0], output)
        return [task._replace(output=output) for task in found]
    if folder.exists() and not folder.is_dir():
        raise SmtError(f"cannot write several files into {folder}: it is not a folder")
    if any(map(is_standard_stream, inputs)):
        raise SmtError(f"standard input has no name to give its translation in {folder}")
    tasks = [task._replace(output=folder / task.output) for task in found]
    _check_apart(tasks, also_read)
    return tasks


def _check_same_kind(task: Task, output: PathLike) -> None:
    """Nothing is converted, so a name that promises another format would give a broken file."""
    source, format, _ = task
    check_translatable(name_of(source), format)
    named, extension = kind_named(output), extension_of(output)
    if named == format or extension in ("", extension_of(source)):
        return
    is_other_format = named in FORMATS and "text" not in (named, format)
    if is_other_format or KINDS[named].is_binary or KINDS[format].is_binary:
        raise SmtError(f"cannot write {output}: the translation is {format}, like its source")


def documents_in(
    path: PathLike, format: str | None, languages: Collection[str | None]
) -> Iterator[Task]:
    """The file, or those in the folder, each with its name in the output folder."""
    if not is_folder(path):
        yield _task(path, format, Path(path).name)
        return
    with Skipped(name_of(path)) as skipped:
        for file in files_in(path, skipped):
            task = _task(file, format, place := file.relative_to(path).as_posix())
            extension = extension_of(file)
            # What its name offers for translation is refused aloud, if it is something else.
            offered = extension and (extension in _FORMAT_OF or extension in languages)
            is_document = task.format in FORMATS and (task.format != "text" or not extension)
            if format or is_document or offered:
                yield task
            else:
                skipped.add(OTHER_KINDS, place)


def _task(path: PathLike, format: str | None, name: str) -> Task:
    if format:
        return Task(path, format, name)
    try:
        path, kind, _ = recognise(path)
    except SmtError:
        if is_standard_stream(path):
            raise
        kind = kind_named(path)  # It fails again in its turn, which spares the other files.
    return Task(path, kind, name)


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
