"""Turn the sentences to translate into tokens and ids."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from smt.formats.models.moses import unescape
from smt.runtime.arrays import Bools, offsets_of
from smt.runtime.store import Bundle
from smt.system.options.glossary import Glossary, Term
from smt.system.translation import Span
from smt.text.corpus import Corpus
from smt.text.languages.language import Language
from smt.text.languages.lookup import language_named
from smt.text.numbers import bind_groups, quantities
from smt.text.sentences import Sentences
from smt.text.tokenizer import Tokenizer
from smt.text.truecase import SENTENCE_ENDS, Casing, Truecaser
from smt.text.vocabulary import UNKNOWN, Vocabulary

_WALLS = SENTENCE_ENDS | frozenset(':;"()[]/')
_TOKEN = re.compile(r"[^ \t\n\r\f\v\0]+")
# A line that a spreadsheet saved as a cell: in quotes, with its own quotes doubled.
_QUOTED_CELL = re.compile(r'"([^"]*(?:""[^"]*)+)"')


def _split_at_spaces(line: str) -> list[str]:
    return _TOKEN.findall(line)


def _numbered(tokens: list[list[str]]) -> Corpus:
    ids: dict[str, int] = defaultdict(count().__next__)
    words = np.fromiter(map(ids.__getitem__, chain(*tokens)), np.int32)
    return Corpus(Vocabulary(ids), Sentences(words, offsets_of(np.array([*map(len, tokens)]))))


class Source(NamedTuple):
    """Sentences, ready for the search."""

    lines: Sequence[str]
    pretokenized: bool
    tokens: list[list[str]]  # As they were written.
    corpus: Corpus  # Truecased.
    text: Sentences  # The same in the model's ids. New words have ids after those.
    casing: Casing
    walls: Bools  # For each token, whether it is a mark that no word may be moved across.
    quantities: Bools  # For each token, whether it is a number or unit that must keep its value.
    terms: list[list[Term]]  # Each sentence's, if there is a glossary.


@dataclass(frozen=True)
class SourceReader:
    vocabulary: Vocabulary
    truecaser: Truecaser
    languages: tuple[str | None, str | None]
    from_moses: bool = False  # It then reads Moses's escapes, and moves words across any mark.

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.languages[0])

    @cached_property
    def conventions(self) -> list[Language]:
        return [language_named(language) for language in self.languages]

    def read(
        self, lines: Sequence[str], pretokenized: bool, glossary: Glossary | None = None
    ) -> Source:
        lines = [normalize("NFC", line) for line in lines]
        if pretokenized:
            tokens = [
                _split_at_spaces(unescape(line) if self.from_moses else line) for line in lines
            ]
        else:
            lines = [self._tidied(line) for line in lines]
            tokens = [self.tokenizer.split(line) for line in lines]
        corpus = _numbered(tokens)
        casing = Casing.of(corpus)
        if pretokenized:
            casing = Casing(*map(np.zeros_like, casing))
        else:
            corpus = self.truecaser.apply(corpus, casing)
        ids = self.vocabulary.ids_of(corpus.vocabulary)
        new = np.flatnonzero(ids == UNKNOWN).astype(np.int32)
        ids[new] = len(self.vocabulary) + np.arange(len(new))
        marks = np.array(
            [word in _WALLS and not self.from_moses for word in corpus.vocabulary.words], np.bool_
        )
        split = _split_at_spaces if pretokenized else self._split
        return Source(
            lines,
            pretokenized,
            tokens,
            corpus,
            corpus.sentences.mapped(ids),
            casing,
            marks[corpus.sentences.words],
            quantities(corpus) & (not pretokenized),
            [glossary.terms_in(sentence, split) for sentence in tokens] if glossary else [],
        )

    def _split(self, text: str) -> list[str]:
        """Raw text's tokens, as written."""
        return self.tokenizer.split(self._tidied(text))

    def spans(self, line: str, pretokenized: bool) -> list[Span]:
        """Where the tokens of one of a Source's lines are."""
        if pretokenized:
            return [token.span() for token in _TOKEN.finditer(line)]
        return self.tokenizer.spans(line)

    def _tidied(self, line: str) -> str:
        """Every character keeps its place, so spans hold for the line as it was given."""
        if cell := _QUOTED_CELL.fullmatch(line):
            line = " " + cell[1].replace('""', '" ') + " "
        return bind_groups(line.replace("\0", " "), *self.conventions)

    def to_bundle(self) -> Bundle:
        parts = {"vocabulary": self.vocabulary.to_bundle(), "truecaser": self.truecaser.to_bundle()}
        return Bundle({"languages": self.languages, "from_moses": self.from_moses}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "SourceReader":
        source, target = (str(code) if code else None for code in bundle.settings["languages"])
        vocabulary = Vocabulary.from_bundle(bundle.parts["vocabulary"])
        truecaser = Truecaser.from_bundle(bundle.parts["truecaser"])
        return cls(vocabulary, truecaser, (source, target), bool(bundle.settings["from_moses"]))
