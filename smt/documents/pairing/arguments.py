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

    Plain text in one language is a corpus's side if the caller `takes_sides`, or else a document.
    """
    corpora, pairs = [], []
    rest = iter(paths)
    for path in rest:
        is_plain = not takes_sides and len(paths) > 1 and _is_plain_text(path, encoding)
        if not (is_plain or _holds_documents(path, encoding)):
            corpora.append(path)
        elif (translation := next(rest, None)) is not None:
            pairs.append((path, translation))
        elif len(paths) == 2:  # Plain text, and then a document.
            return [], [(paths[0], path)]
        elif is_folder(path):
            corpora.append(path)  # Its reader says what it lacks.
        else:
            raise SmtError(f"{name_of(path)} is a document: give its translation straight after it")
    return corpora, pairs


def _holds_documents(path: PathLike, encoding: str | None) -> bool:
    """A folder does if most of its files are in one language, with no other side beside them."""
    if not is_folder(path):
        return _is_document(path)
    votes = 0
    for files in corpora_in(path, partial(holds_pairs, encoding=encoding), Skipped("")):
        file, *others = files.values()
        if not others and _is_document(file):
            votes += 1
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
    if recognise(path).kind not in ("text", "xlsx"):
        return holds_pairs(path, encoding)
    with probing():
        return bool(open_bilingual(path, None, None, encoding))
    return False
