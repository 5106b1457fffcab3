"""A user's terms, and what they are to be translated as."""

import logging
import os
import re
import threading
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING
from unicodedata import normalize

from smt.formats.lines import name_of
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

if TYPE_CHECKING:
    from smt.system.protect.knowledge import Knowledge
    from smt.system.terms.matcher import Matcher, Term

log = logging.getLogger(__name__)

Pairs = list[tuple[str, str]]
_INDEXING = threading.Lock()  # Threads share one index, and its messages come once.


class Glossary:
    """A term in small letters matches in any case and form, and its translation is inflected.

    One with capitals, digits or marks stays as given. Of several translations, the search picks.

    Args:
        pairs: (term, translation) pairs, or a mapping from terms to translations.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]] | Mapping[str, str]) -> None:
        if isinstance(pairs, str | os.PathLike):
            raise TypeError("expected pairs of terms; Glossary.read reads them from a file")
        pairs = pairs.items() if isinstance(pairs, Mapping) else pairs
        self._parts = {"the glossary": [*map(_checked, pairs)]}
        self._matchers: dict[tuple[Knowledge, bool], Matcher] = {}

    @classmethod
    def read(
        cls,
        *paths: PathLike,
        source: str | None = None,
        target: str | None = None,
        encoding: str | None = None,
    ) -> "Glossary":
        """The terms of several files together.

        Args:
            paths, encoding: Bilingual files, and their encoding if not Unicode.
            source, target: The languages or columns to take, or None where the files say.
        """
        from smt.text.corpora.pairs import read_pairs

        glossary = cls([])
        glossary._parts = {
            name_of(path): list(read_pairs(path, source, target, encoding)) for path in paths
        }
        return glossary

    def __repr__(self) -> str:
        return f"<Glossary of {sum(map(len, self._parts.values())):,} terms>"

    def __getstate__(self) -> dict[str, object]:
        return {"_parts": self._parts, "_matchers": {}}  # They belong to this process's models.

    @property
    def unused(self) -> list[str]:
        """The names of its files of which no term has yet matched in this process."""
        used = {name for matcher in self._matchers.values() for name in matcher.used}
        return [name for name in self._parts if name not in used]

    def terms_in(self, tokens: list[str], model: "Knowledge", pretokenized: bool) -> "list[Term]":
        with _INDEXING:
            if (model, pretokenized) not in self._matchers:
                self._matchers[model, pretokenized] = self._matcher(model, pretokenized)
        return self._matchers[model, pretokenized].terms_in(tokens)

    def _matcher(self, model: "Knowledge", pretokenized: bool) -> "Matcher":
        from smt.system.terms.lexicon import TermLexicon
        from smt.system.terms.matcher import Matcher

        lexicon, parts = TermLexicon(model), dict(self._parts)
        for name, pairs in self._parts.items():
            if lexicon.is_backwards(pairs):
                log.warning("The terms in %s are the other way round, so they are turned", name)
                parts[name] = [(translation, term) for term, translation in pairs]
        return Matcher(parts, model.reader.splitting(pretokenized), lexicon)


def _checked(pair: Iterable[object]) -> tuple[str, str]:
    match [pair] if isinstance(pair, str) else list(pair):
        case str(term), str(translation):
            if re.search("[\ud800-\udfff]", term + translation):
                raise SmtError(f"the glossary's entry {pair!r} has a lone surrogate")
            return normalize("NFC", term), normalize("NFC", translation)
    raise TypeError(f"expected a term and its translation as two strings, not {pair!r}")
