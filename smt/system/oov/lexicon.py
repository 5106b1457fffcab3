"""Translations of single words, seen or inferred, that are real words and keep the facts."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from smt.system.oov.dictionary import Dictionary
from smt.system.oov.inflections import Inflections
from smt.system.oov.morphology import NEGATIVE, POSITIVE, UNCLEAR, Meaning, morphology
from smt.system.protect.knowledge import ESTABLISHED

_WORDS_REMEMBERED = 20_000


class Guess(NamedTuple):
    before: tuple[str, ...]
    core: tuple[str, ...]
    after: tuple[str, ...]
    features: dict[str, float]
    rows: tuple[int, ...]


class BilingualLexicon:
    def __init__(
        self, dictionary: Dictionary, inflections: Inflections, languages: Iterable[str | None]
    ) -> None:
        self.dictionary, self._inflections = dictionary, inflections
        self.source, self.target = map(morphology, languages)
        self.translations = lru_cache(_WORDS_REMEMBERED)(self._translations)

    def is_source_word(self, word: str) -> bool:
        if self.source.listed:
            return word in self.dictionary.ids or bool(self.source.lemma(word))
        return word in self.dictionary.ids or bool(self.translations(word))

    def is_target_word(self, word: str) -> bool:
        """Training text has typos and foreign words, so it decides only where there is no list."""
        if self.target.listed:
            return bool(self.target.lemma(word))
        return word in self.dictionary.spelt

    def is_familiar(self, word: str) -> bool:
        """Whether it is a real target word that training saw, in this form or as its lemma."""
        spelt = self.dictionary.spelt
        return self.is_target_word(word) and (word in spelt or self.target.lemma(word) in spelt)

    def meaning(self, word: str) -> Meaning:
        """Of a source word. Some only look negative, as a well-attested translation shows."""
        meaning = self.source.meaning(word)
        if meaning.polarity == NEGATIVE:
            senses = self.dictionary.senses(word) or self.dictionary.senses(
                self.source.lemma(word) or word
            )
            if senses and senses[0].probability >= ESTABLISHED:
                before, core, after = senses[0][:3]
                if self._target_meaning(before + core + after).polarity == POSITIVE:
                    return meaning._replace(polarity=UNCLEAR)
        return meaning

    def faithful(self, word: str, guesses: list[Guess]) -> list[Guess]:
        """Those that neither lose nor add a negation, and keep the word's number."""
        if not guesses:
            return []
        polarity, numbers = self.meaning(word)
        kept = []
        for guess in guesses:
            found = self._target_meaning(guess.before + guess.core + guess.after)
            if abs(found.polarity - polarity) <= UNCLEAR and numbers in ((), found.numbers):
                kept.append(guess)
        return kept

    def _target_meaning(self, words: tuple[str, ...]) -> Meaning:
        if len(words) == 1:
            return self.target.meaning(words[0])
        polarities, numbers = zip(*map(self.target.meaning, words))
        return Meaning(max(polarities), sum(numbers, ()))

    def _translations(self, word: str) -> list[Guess]:
        """A word's own if it has some; else those of its other forms. Best first."""
        if senses := self.dictionary.senses(word):
            return self.faithful(word, [Guess(*sense[:3], {}, (sense.row,)) for sense in senses])
        guesses = [
            Guess(before, core, after, {"inflected": 1, "inflection odds": math.log(odds)}, (row,))
            for before, core, after, row, odds in self._inflections.senses(
                word, self.dictionary, self.source.lemma, self._is_form
            )
        ]
        return self.faithful(word, guesses)

    def _is_form(self, edited: str, original: str) -> bool:
        """Word lists are generous, so a word that training never saw must keep the lemma."""
        lemma = self.target.lemma(edited)
        if edited in self.dictionary.spelt:
            return bool(lemma) or not self.target.listed
        return lemma is not None and lemma in (original, self.target.lemma(original))
