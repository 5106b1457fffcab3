"""Undo the capital that a word owes only to its place in the sentence, and put it back."""

from collections.abc import Container
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Bools, Int64s, counts_in
from smt.runtime.disk import blocks, joined
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.languages.language import Language
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

SENTENCE_ENDS = frozenset(".!?।؟。！？")
_OPENERS = frozenset("\"'([-–—*•¿¡")


def is_opener(token: str) -> bool:
    """Whether a sentence's first word may still follow this token."""
    return token in _OPENERS or "\ue000" <= token[0] <= "\uf8ff"


class Style(IntEnum):
    """A use of capitals that a translation takes over from its source."""

    PLAIN = 0
    CAPITALS = 1  # A whole line in them.
    TITLE_CASE = 2
    LOUD = 3  # One word in capitals.
    CAPITALISED = 4  # One word, as after a heading's number.

    def applied(self, word: str, language: Language) -> str:
        if _is_address(word) or (self == Style.TITLE_CASE and word in language.minor_words):
            return word
        if self in (Style.CAPITALS, Style.LOUD):
            return word.upper()
        return word[0].title() + word[1:] if word.islower() else word


class Casing(NamedTuple):
    """Where a capital says nothing about the word."""

    starts: Bools  # [token]: it is first in a sentence, or in a quotation after a colon.
    capitals: Bools  # [line]: it has two words or more in capitals, and no small letter.

    @classmethod
    def of(cls, corpus: Corpus) -> "Casing":
        return cls(_sentence_starts(corpus), _in_capitals(corpus))


def _sentence_starts(corpus: Corpus) -> Bools:
    spellings = corpus.vocabulary.words
    ends = np.array([word in SENTENCE_ENDS or word == ":" for word in spellings], np.bool_)
    opens = np.array([is_opener(word) for word in spellings], np.bool_)
    parts = (part for _, part in corpus.sentences.parts())
    return joined((_starts(part, ends[part.words], opens[part.words]) for part in parts), np.bool_)


def _starts(sentences: Sentences, ends: Bools, opens: Bools) -> Bools:
    words, offsets = sentences
    starts = np.zeros(len(words) + 1, np.bool_)
    starts[offsets] = True
    starts[1:] |= ends
    # An opener hands the start on to the token after it.
    waiting = np.flatnonzero(starts[:-1] & opens)
    while len(waiting):
        waiting = waiting[~starts[waiting + 1]] + 1
        starts[waiting] = True
        waiting = waiting[waiting < len(words)]
        waiting = waiting[opens[waiting]]
    return starts[:-1] & ~opens


@dataclass(frozen=True)
class Truecaser:
    """Each known word's usual spelling: the commonest one away from the start of a sentence."""

    usual: Vocabulary
    lowercase: Vocabulary
    """The same words, by the same ids."""

    @classmethod
    def train(cls, corpus: Corpus) -> "Truecaser":
        inside = np.zeros(len(corpus.vocabulary), np.int64)
        for words, starts in zip(blocks(corpus.sentences.words), blocks(_sentence_starts(corpus))):
            np.add.at(inside, words[~starts], 1)
        spellings = corpus.vocabulary.words
        usual: dict[str, str] = {}
        for word in np.argsort(-inside, kind="stable").tolist():
            usual.setdefault(spellings[word].lower(), spellings[word])
        return cls(Vocabulary(usual.values()), Vocabulary(usual))

    def apply(self, corpus: Corpus) -> Corpus:
        """Give the usual spelling to first words, and to every word of a line set in capitals.

        Capitals elsewhere are kept, since they mark names.
        """
        spellings = corpus.vocabulary.words
        vocabulary = corpus.vocabulary.copy()
        usual = vocabulary.add(self.usual_spellings([*map(str.lower, spellings)], spellings))
        # An acronym, such as "US", keeps its capitals at the start too.
        plain = np.array([word[1:] == word[1:].lower() for word in spellings], np.bool_)
        starts, capitals = Casing.of(corpus)

        def recased(span: slice, part: Sentences) -> Sentences:
            first = starts[corpus.sentences.offsets[span.start] :][: len(part.words)]
            change = first & plain[part.words] | np.repeat(capitals[span], part.lengths)
            return Sentences(np.where(change, usual[part.words], part.words), part.offsets)

        sentences = Sentences.join(starmap(recased, corpus.sentences.parts()))
        return Corpus(vocabulary, sentences).with_sentences(sentences)

    def usual_spellings(self, small: list[str], otherwise: list[str]) -> list[str]:
        """Of words in small letters. One that is not known gets its spelling in `otherwise`."""
        known, forms = self.lowercase.ids(small).tolist(), self.usual.words
        return [other if word == UNKNOWN else forms[word] for word, other in zip(known, otherwise)]

    def to_bundle(self) -> Bundle:
        return Bundle(
            parts={"usual": self.usual.to_bundle(), "lowercase": self.lowercase.to_bundle()}
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Truecaser":
        usual, lowercase = (Vocabulary.from_bundle(bundle.parts[n]) for n in ("usual", "lowercase"))
        if len(usual) != len(lowercase):
            raise ValueError("the truecaser's two lists differ in length")
        return cls(usual, lowercase)


def _in_capitals(corpus: Corpus) -> Bools:
    spellings = corpus.vocabulary.words

    def count(test: list[bool]) -> Int64s:
        passes, counts = np.array(test, np.bool_), np.zeros(len(corpus), np.int64)
        for span, part in corpus.sentences.parts():
            counts[span] = counts_in(part.offsets, passes[part.words])
        return counts

    capitals = count([word.isupper() and len(word) > 1 for word in spellings])
    result: Bools = (capitals > 1) & (count([word != word.upper() for word in spellings]) == 0)
    return result


def restore_case(tokens: list[str], source: list[str], verbatim: Container[int] = ()) -> list[str]:
    """Capitalise the sentences of a translation, following the tokens of its raw source.

    The tokens at the `verbatim` places count as words, and stay as they are.
    """
    first = next((token for token in source if not is_opener(token)), "")
    capital = not first[:1].islower()
    cased = [first if not capital and token.lower() == first else token for token in tokens[:1]]
    cased += tokens[1:]
    several = not SENTENCE_ENDS.isdisjoint(tokens[:-1]) and _starts_another(source)
    for place, token in enumerate(tokens):
        if place in verbatim:
            capital, cased[place] = False, token
        elif token in SENTENCE_ENDS:
            capital = capital or several
        elif token == '"' and place and tokens[place - 1] == ":":
            capital = True
        elif capital and not is_opener(token):
            capital = False
            if token.islower() and not _is_address(token):
                cased[place] = token[0].title() + token[1:]
    return cased


def _is_address(token: str) -> bool:
    return "://" in token or "@" in token or token.startswith("www.")


def _starts_another(source: list[str]) -> bool:
    """False where the source's stops are followed only by small letters, as after "etc."."""
    after_stops = [word for stop, word in pairwise(source) if stop in SENTENCE_ENDS]
    return not after_stops or not all(word[0].islower() for word in after_stops)
