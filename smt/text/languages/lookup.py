"""Find a language by its code. One that has no file here is treated neutrally."""

import re
from importlib import import_module

from smt.formats.lines import extension_of, uncompressed
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import code_of, meaning_of
from smt.text.languages.language import Language, words

_KNOWN = "en", "fr", "sv"
# Two-letter extensions that name a file type, not a language.
_FILE_TYPES = words("md po in py sh db")
# One language's text may have one of these after the language: `news.sv.txt`.
_SIDE_TYPES = words("txt conllu json jsonl")
# The last mark is in the names of Universal Dependencies: `sv_pud-ud-test.conllu`.
NAME_PARTS = re.compile(r"[./]|_(?=\w+-ud-)")


def language_named(code: str | None) -> Language:
    if (code := code_of(code)) not in _KNOWN:
        return Language()
    language: Language = import_module(f"smt.text.languages.{code}").LANGUAGE
    return language


def language_of(path: PathLike) -> str | None:
    """The language code that a file's name gives, if any."""
    if (extension := extension_of(path)) in _SIDE_TYPES:
        parts = NAME_PARTS.split(uncompressed(path).stem)
        label = parts[-2] if "-ud-" in parts[-1] and len(parts) > 1 else parts[-1]
        is_word = len(parts) == 1 and len(label) == 3  # Such as `cat.txt`.
        return code_of(label) if label.isalpha() and meaning_of(label) and not is_word else None
    code = code_of(extension) or ""
    return code if len(code) == 2 and extension not in _FILE_TYPES else None
