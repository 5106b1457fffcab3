"""Tell documents from corpora, among the files that are given to train on or as memories."""

from collections.abc import Sequence
from functools import partial

from smt.formats.folder import is_folder
from smt.formats.kinds import recognise
from smt.formats.lines import extension_of, is_regular, name_of
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.text.corpora.bilingual import holds_pairs, open_bilingual, probing
from smt.text.corpora.folders import corpora_in
from smt.text.languages.lookup import language_of

_ONE_LANGUAGE = "srt", "vtt", "ass", "html", "markdown", "docx"


def documents_apart(
    paths: Sequence[PathLike], encoding: str | None, takes_sides: bool = True
) -> tuple[list[PathLike], list[tuple[PathLike, PathLike]]]:
    """The corpora, and each document or folder of them with the next, which is its translation.

    A folder with no such partner holds both languages, and is paired with itself. Plain text in one
    language is a corpus's side if the caller `takes_sides`, or else a document.
    """
    corpora, pairs, rest = [], [], list(paths)
    while rest:
        path = rest.pop(0)
        is_plain = not takes_sides and len(paths) > 1 and _is_plain_text(path, encoding)
        if not (is_plain or _holds_documents(path, encoding)):
            corpora.append(path)
        elif is_folder(path) and (not rest or _is_bilingual(rest[0], encoding)):
            pairs.append((path, path))
        elif rest:
            pairs.append((path, rest.pop(0)))
        elif len(paths) == 2:  # Plain text, and then a document.
            return [], [(paths[0], path)]
        else:
            raise SmtError(f"{name_of(path)} is a document: give its translation straight after it")
    return corpora, pairs


def names_of(paths: Sequence[PathLike]) -> str:
    """For messages. A folder that holds both sides is named once."""
    return " and ".join(dict.fromkeys(map(name_of, paths)))


def _holds_documents(path: PathLike, encoding: str | None) -> bool:
    """A folder does if most of its files are documents, or text with no other side beside it."""
    if not is_folder(path):
        return _is_document(path)
    votes = 0
    for files in corpora_in(path, partial(holds_pairs, encoding=encoding), Skipped("")):
        file, *others = files.values()
        if _is_document(file):
            votes += len(files)
        elif others or _is_bilingual(file, encoding):
            votes -= len(files)
        else:
            votes += recognise(file).kind in ("text", "xlsx")
    return votes > 0


def _is_document(path: PathLike) -> bool:
    return is_regular(path) and recognise(path).kind in _ONE_LANGUAGE and not is_named_text(path)


def is_named_text(path: PathLike) -> bool:
    """A corpus's lines may look like Markdown or HTML, so its name outranks such a guess."""
    is_named = extension_of(path) == "txt" or language_of(path)
    return bool(is_named and is_regular(path) and recognise(path).is_guess)


def _is_plain_text(path: PathLike, encoding: str | None) -> bool:
    return is_regular(path) and recognise(path).kind == "text" and not _is_bilingual(path, encoding)


def _is_bilingual(path: PathLike, encoding: str | None) -> bool:
    if not is_regular(path):
        return False
    if recognise(path).kind not in ("text", "xlsx"):
        return holds_pairs(path, encoding)
    with probing():
        return bool(open_bilingual(path, None, None, encoding))
    return False
