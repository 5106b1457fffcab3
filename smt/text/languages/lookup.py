"""Find a language by its code. One that has no file here is treated neutrally."""

from importlib import import_module

from smt.formats.lines import extension_of
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import code_of
from smt.text.languages.language import Language, words

_KNOWN = "en", "fr", "sv"
# Two-letter extensions that name a file type, not a language.
_FILE_TYPES = words("md po in py sh db")


def language_named(code: str | None) -> Language:
    if (code := code_of(code)) not in _KNOWN:
        return Language()
    language: Language = import_module(f"smt.text.languages.{code}").LANGUAGE
    return language


def language_of(path: PathLike) -> str | None:
    """The language code that a file's extension gives, if any."""
    extension = extension_of(path)
    code = code_of(extension) or ""
    return code if len(code) == 2 and extension not in _FILE_TYPES else None
