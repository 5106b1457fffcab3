"""Undo the capital that a word owes only to its place in the sentence, and put it back."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import starmap
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Bools, Int64s, counts_in, offsets_of, owners_of
from smt.runtime.disk import blocks, joined
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.languages.language import Language
from smt.text.letters import Letters
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

SENTENCE_ENDS = frozenset(".!?।؟。！？")
_OPENERS = frozenset("\"'([-–—*•¿¡")


def _openers(letters: Letters) -> Bools:
    """The tokens that a sentence's first word may still follow."""
    return letters.among(_OPENERS) | letters.first(lambda letter: "\ue000" <= letter <= "\uf8ff")


class Style(IntEnum):
    """A use of capitals that a translation takes over from its source."""

    PLAIN = 0
    CAPITALS = 1  # A whole line in them.
    TITLE_CASE = 2
    LOUD = 3  # One word in capitals.
    CAPITALISED = 4  # One word, as after a heading's number.

    def applied(self, word: str, language: Language) -> str:
        if self in (Style.CAPITALS, Style.LOUD):
            return word if _is_address(word) else word.upper()
        is_minor = self == Style.TITLE_CASE and word in language.minor_words
        return word if is_minor else _capitalised(word)


class Casing(NamedTuple):
    """Where a capital says nothing about the word."""

    starts: Bools  # [token]: it is first in a sentence, or in a quotation after a colon.
    capitals: Bools  # [line]: it has two words or more in capitals, and no small letter.

    @classmethod
    def of(cls, corpus: Corpus) -> "Casing":
        letters = Letters(corpus.vocabulary)
        return cls(_sentence_starts(corpus, letters), _in_capitals(corpus, letters))


def _sentence_starts(corpus: Corpus, letters: Letters) -> Bools:
    ends, opens = letters.among([*SENTENCE_ENDS, ":"]), _openers(letters)
    parts = (part for _, part in corpus.sentences.parts())
    return joined((_starts(p.offsets, ends[p.words], opens[p.words]) for p in parts), np.bool_)


def _starts(offsets: Int64s, ends: Bools, opens: Bools, lines: Bools | bool = True) -> Bools:
    """The tokens that come first after `ends` or in these `lines`, if `opens` are passed over."""
    starts = np.append(False, ends)
    starts[offsets[:-1]] = lines
    # An opener hands the start on to the next token in its line.
    handed = np.append(False, opens) & ~starts
    handed[offsets] = False
    origins = np.maximum.accumulate(np.where(handed, 0, np.arange(len(handed))))
    return np.asarray(starts[origins[:-1]] & ~opens)


@dataclass(frozen=True)
class Truecaser:
    """Each known word's usual spelling: the commonest one away from the start of a sentence."""

    usual: Vocabulary
    lowercase: Vocabulary
    """The same words, by the same ids."""

    @classmethod
    def train(cls, corpus: Corpus) -> "Truecaser":
        inside = np.zeros(len(corpus.vocabulary), np.int64)
        first = _sentence_starts(corpus, Letters(corpus.vocabulary))
        for words, starts in zip(blocks(corpus.sentences.words), blocks(first)):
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
        plain = ~Letters(corpus.vocabulary).has_inner_capital
        starts, capitals = Casing.of(corpus)

        def recased(span: slice, part: Sentences) -> Sentences:
            first = starts[corpus.sentences.offsets[span.start] :][: len(part.words)]
            change = first & plain[part.words] | np.repeat(capitals[span], part.lengths)
            return Sentences(np.where(change, usual[part.words], part.words), part.offsets)

        sentences = Sentences.join(starmap(recased, corpus.sentences.parts()))
        return Corpus(vocabulary, sentences).with_sentences(sentences)

    def usual_spellings(self, small: list[str], otherwise: list[str]) -> list[str]:
        """Of words in small letters. One that is not known gets its spelling in `otherwise`."""
        ids = self.lowercase.ids(small)
        known = ids != UNKNOWN
        forms = self.usual.spell(Sentences(ids[known], offsets_of(known)))
        return [form or other for form, other in zip(forms, otherwise)]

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


def _in_capitals(corpus: Corpus, letters: Letters) -> Bools:
    def count(passes: Bools) -> Int64s:
        counts = np.zeros(len(corpus), np.int64)
        for span, part in corpus.sentences.parts():
            counts[span] = counts_in(part.offsets, passes[part.words])
        return counts

    capitals = count(letters.is_upper & (letters.lengths > 1))
    return np.asarray((capitals > 1) & (count(letters.has_small) == 0))


def restore_case(corpus: Corpus, source: Corpus, verbatim: Bools) -> Corpus:
    """Capitalise the sentences of each line, following the tokens of that line's raw source.

    The `verbatim` tokens count as words, and stay as they are.
    """
    letters, sentences = corpus.letters, corpus.sentences
    firsts = _small_firsts(source)
    stops = letters.among(SENTENCE_ENDS)
    ends = stops & _starts_another(source)[sentences.owners]
    ends |= letters.among('"') & sentences.after(letters.among(":"))
    opens = (stops | _openers(letters)) & ~verbatim
    starts = _starts(sentences.offsets, ends & ~verbatim, opens, firsts < 0)
    places = np.flatnonzero(starts & ~verbatim)
    cased = corpus.replaced(places, map(_capitalised, corpus.spellings(places)))

    # A copy of such a first word keeps its small letter.
    given = np.where((sentences.places == 0) & ~verbatim, firsts[sentences.owners], -1)
    places = np.flatnonzero(given >= 0)
    pairs = zip(corpus.spellings(places), source.spellings(given[places]))
    return cased.replaced(places, [first if own.lower() == first else own for own, first in pairs])


def _small_firsts(source: Corpus) -> Int64s:
    """Each line's first word if it starts with a small letter, or else -1."""
    letters, offsets = source.letters, source.sentences.offsets
    starts = _starts(offsets, np.zeros_like(opens := _openers(letters)), opens)
    places = np.flatnonzero(starts & letters.first(str.islower))
    firsts = np.full(len(source), -1)
    firsts[owners_of(offsets, places)] = places
    return firsts


def _capitalised(word: str) -> str:
    return word[0].title() + word[1:] if word.islower() and not _is_address(word) else word


def _is_address(token: str) -> bool:
    return "://" in token or "@" in token or token.startswith("www.")


def _starts_another(source: Corpus) -> Bools:
    """By line. False where stops are followed only by small letters, as after "etc."."""
    offsets, small = source.sentences.offsets, source.letters.first(str.islower)
    after_stops = source.sentences.after(source.letters.among(SENTENCE_ENDS))
    stops = counts_in(offsets, after_stops)
    return np.asarray((stops == 0) | (counts_in(offsets, after_stops & small) < stops))
