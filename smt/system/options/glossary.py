"""A user's terms, which are always translated as given."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from smt.phrases.table import MAX_SOURCE_WORDS
from smt.runtime.errors import SmtError

Phrase = tuple[str, ...]
Split = Callable[[str], list[str]]
# By first word in small letters, then by length.
Index = dict[str, dict[int, dict[Phrase, list[Phrase]]]]


class Term(NamedTuple):
    start: int
    length: int
    translations: list[Phrase]


class Glossary:
    """A term matches whole tokens, in its own case or, if it is in small letters, in any case.

    Where a term has several translations, the search picks one.

    Args:
        pairs: (term, translation) pairs, or a mapping from terms to translations.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]] | Mapping[str, str]) -> None:
        if isinstance(pairs, str | os.PathLike):
            raise TypeError("expected pairs of terms; smt.read_pairs reads them from a file")
        pairs = pairs.items() if isinstance(pairs, Mapping) else pairs
        self._pairs = [[unicodedata.normalize("NFC", side) for side in pair] for pair in pairs]
        self._indexes: dict[Split, Index] = {}

    def __repr__(self) -> str:
        return f"<Glossary of {len(self._pairs):,} terms>"

    def __reduce__(self) -> tuple[object, ...]:
        return Glossary, (self._pairs,)  # The indexes belong to this process's tokenizers.

    def terms_in(self, tokens: list[str], split: Split) -> list[Term]:
        """The terms of a sentence. Of those that overlap, the first wins, and then the longest."""
        if split not in self._indexes:
            self._indexes[split] = self._index(split)
        index = self._indexes[split]
        found: list[Term] = []
        free_from = 0
        for start, token in enumerate(tokens):
            for length, terms in sorted(index.get(token.lower(), {}).items(), reverse=True):
                span = tuple(tokens[start : start + length])
                translations = terms.get(span) or terms.get(tuple(map(str.lower, span)))
                if translations and start >= free_from:
                    found.append(Term(start, length, translations))
                    free_from = start + length
        return found

    def _index(self, split: Split) -> Index:
        index: Index = defaultdict(lambda: defaultdict(dict))
        for source, target in self._pairs:
            term, translation = tuple(split(source)), tuple(target.split())
            if len(term) > MAX_SOURCE_WORDS:
                raise SmtError(f"a glossary term has over {MAX_SOURCE_WORDS} words: {source[:60]}…")
            if term and translation:
                index[term[0].lower()][len(term)].setdefault(term, []).append(translation)
        return index
