"""Which files are named alike, but for their languages: `sv/avtal.docx` and `avtal_en-GB.docx`."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path, PurePosixPath

from smt.documents.files import Task, documents_in
from smt.formats.folder import files_in, is_folder
from smt.formats.lines import name_of
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import code_of, meaning_of
from smt.text.languages.lookup import language_of
from smt.text.parallel import Languages

_WORD = re.compile(r"[^\W_]+")
# A language with its region or script. In lower case, only those that are seldom a word.
_REGION = re.compile(
    r"(?<![^\W_])([a-z]{2})[-_](?:[A-Z]{2}|us|gb|uk|se|br|cn|tw|Han[st])(?![^\W_])"
)


def partners_by_name(
    names: Sequence[Sequence[str]], languages: Collection[str | None]
) -> list[tuple[int, int]]:
    """The numbers of a source and a target file. A name that several files share pairs none."""
    marks = set(filter(None, languages))
    forms = (
        lambda name: name,
        lambda name: _unmarked(name, marks),
        lambda name: _unmarked(str(PurePosixPath(name).with_suffix("")), marks),
        lambda name: _unmarked(PurePosixPath(name).stem, marks),
    )
    waiting = [dict(enumerate(side)) for side in names]
    pairs = []
    for form in forms:
        source, target = (_by_key(side, form) for side in waiting)
        for key in source.keys() & target.keys():
            pairs.append((source[key], target[key]))
            del waiting[0][source[key]], waiting[1][target[key]]
    return sorted(pairs)


def languages_marked(first: PathLike, second: PathLike) -> Languages:
    """The languages that mark the paths, as in `sv/a.md` and `en/a.md`, or else their files."""
    words = [set(_words(os.fspath(path))) for path in (first, second)]
    left, right = (
        {code_of(word) for word in own - other if meaning_of(word)} - {None}
        for own, other in (words, words[::-1])
    )
    if len(left) == len(right) == 1 and left != right:
        return left.pop(), right.pop()
    source, target = map(_language_within, (first, second))
    return (None, None) if source == target else (source, target)


def _language_within(path: PathLike) -> str | None:
    """The language whose code ends the names of most of a folder's files, as in `a.de`."""
    files = files_in(path, Skipped("")) if is_folder(path) else ()
    codes = Counter(map(language_of, files))
    return next((code for code, count in codes.items() if 2 * count > codes.total()), None)


def documents_of(paths: Sequence[PathLike], languages: Languages) -> list[list[Task]]:
    """Each side's files. Those of `site/en` are not among those of `site`."""
    roots = [Path(path).resolve() for path in paths]
    if roots[0] == roots[1]:
        return _by_marks(paths[0], languages)
    found = [list(documents_in(path, None, [code])) for path, code in zip(paths, languages)]
    for own, root, other in zip(found, roots, roots[::-1]):
        if other.is_relative_to(root):
            own[:] = [task for task in own if not (root / task.output).is_relative_to(other)]
    return found


def _by_marks(folder: PathLike, languages: Languages) -> list[list[Task]]:
    """A file is the translation's if its name says so, and otherwise the original's."""
    if not is_folder(folder):
        raise SmtError(f"{name_of(folder)} is given twice")
    if not all(languages):
        raise SmtError(
            f"{folder} holds documents: give their translations' folder after it or, if it holds "
            "both languages, give --source and --target"
        )
    sides: list[list[Task]] = [[], []]
    for task in documents_in(folder, None, languages):
        sides[languages[1] in map(code_of, _words(str(task.output)))].append(task)
    if not all(sides):
        raise SmtError(
            f"the names in {folder} do not tell its two languages apart, as a_{languages[0]}.docx "
            f"and a_{languages[1]}.docx would; give a folder for each language"
        )
    return sides


def _words(name: str) -> list[str]:
    return _WORD.findall(_REGION.sub(r"\1", name).casefold())


def _unmarked(name: str, marks: set[str]) -> str:
    return " ".join(word for word in _words(name) if code_of(word) not in marks)


def _by_key(names: dict[int, str], key: Callable[[str], str]) -> dict[str, int]:
    """The number of each name whose key no other has."""
    keys = list(map(key, names.values()))
    counts = Counter(keys)
    return {each: number for each, number in zip(keys, names) if counts[each] == 1}
