"""Which files of a folder are the sides of one corpus."""

from collections.abc import Callable
from pathlib import Path

from smt.formats.folder import files_in
from smt.formats.lines import uncompressed
from smt.formats.skipped import Skipped
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import code_of, meaning_of
from smt.text.languages.lookup import NAME_PARTS, language_of


def corpora_in(
    folder: PathLike, holds_pairs: Callable[[Path], bool], skipped: Skipped
) -> list[dict[str, Path]]:
    """Files by language, whose paths differ in that alone: `a.sv` and `a.en`, or `sv/a` and `en/a`.

    Any other file stands alone, under no language.
    """
    corpora: dict[object, dict[str, Path]] = {}
    for file in files_in(folder, skipped):
        place = uncompressed(file.relative_to(folder)).as_posix()
        language = language_in(file, folder)
        parts = NAME_PARTS.split(place)
        rest = tuple(each for each in parts if "-" in each or code_of(each) != language)
        if language and language not in corpora.get(rest, ()) and not holds_pairs(file):
            corpora.setdefault(rest, {})[language] = file
        else:
            corpora[file] = {"": file}
    return list(corpora.values())


def language_in(file: Path, folder: PathLike) -> str | None:
    """The language that a file's name gives, or else a folder on the way to it."""
    outer = (name for name in file.relative_to(folder).parts[:-1] if name.isalpha())
    return language_of(file) or next(filter(None, map(code_of, filter(meaning_of, outer))), None)
