"""Which files of a folder are the sides of one corpus."""

import json
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from smt.formats.folder import files_in
from smt.formats.lines import head_of, uncompressed
from smt.formats.skipped import Skipped
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import code_of, meaning_of
from smt.text.languages.lookup import NAME_PARTS, language_of

_WORD = re.compile(r"[^\W\d_]+(?:[-_][A-Z]{2}\b)?")  # With any region, as in `sv-SE`.


def corpora_in(
    folder: PathLike, holds_pairs: Callable[[Path], bool], skipped: Skipped
) -> list[dict[str, Path]]:
    """Files by language, whose paths differ in that alone: `a.sv` and `a.en`, or `sv/a` and `en/a`.

    Any other file stands alone, under no language.
    """
    corpora: dict[object, dict[str, Path]] = {}
    for file, language in languages_in(folder, skipped).items():
        _, rest = _side_named(file, folder)
        if language and language not in corpora.get(rest, ()) and not holds_pairs(file):
            corpora.setdefault(rest, {})[language] = file
        else:
            corpora[file] = {"": file}
    return list(corpora.values())


def languages_in(folder: PathLike, skipped: Skipped) -> dict[Path, str | None]:
    """The files that may be corpora, each with the language or role that its path gives."""
    sides = {}
    for file in files_in(folder, skipped):
        if file.suffix == ".json" and _is_flat_object(file):
            place = file.relative_to(folder).as_posix()
            skipped.add("JSON objects that may be settings, passed over", place)
        else:
            sides[file] = _side_named(file, folder)
    # A word such as `it` is too weak a sign in one path, but not in two that differ in it alone.
    alike = Counter(rest for _, rest in sides.values())
    return {
        file: language if alike[rest] > 1 else language_in(file, folder)
        for file, (language, rest) in sides.items()
    }


def _is_flat_object(file: Path) -> bool:
    """Whether it holds strings alone, as a `config.json` does, which would pass for a glossary."""
    try:
        document = json.loads(head_of(file)[1])
    except (ValueError, RecursionError):
        return False
    return isinstance(document, dict) and all(isinstance(each, str) for each in document.values())


def _side_named(file: Path, folder: PathLike) -> tuple[str | None, tuple[str, ...]]:
    """The language or role that a file's path gives, and the rest of the path."""
    place = uncompressed(file.relative_to(folder)).as_posix()
    if language := language_in(file, folder):
        parts = NAME_PARTS.split(place)
        return language, tuple(each for each in parts if "-" in each or code_of(each) != language)
    match [word for word in _WORD.finditer(place) if meaning_of(word[0])]:
        case [word]:
            return meaning_of(word[0]), (place[: word.start()], place[word.end() :])
    return None, ()


def language_in(file: Path, folder: PathLike) -> str | None:
    """The language that a file's name gives, or else a folder on the way to it."""
    outer = (name for name in file.relative_to(folder).parts[:-1] if name.isalpha())
    return language_of(file) or next(filter(None, map(code_of, filter(meaning_of, outer))), None)
