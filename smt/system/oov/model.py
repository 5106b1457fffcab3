"""Options for the words that training never saw."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain

from smt.phrases.table import PhraseTable
from smt.runtime.files.store import Bundle
from smt.runtime.remembered import Remembered
from smt.system.oov.cognates import Cognates
from smt.system.oov.composer import Composer, Respellings
from smt.system.oov.compounds import Compounds
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.inflections import Inflections
from smt.system.oov.lexicon import BilingualLexicon, Guess
from smt.system.oov.patterns import NAME_INFLECTED, NUMBER_PATTERN, Patterns
from smt.system.options.entries import COPIED_FIRST, COPIED_PLAIN, NEW_WORDS, Option
from smt.system.reader import SourceReader
from smt.text.vocabulary import Vocabulary

GUESS_WEIGHTS = {
    COPIED_PLAIN: -24.0,
    "inflected": -1.0,
    "inflection odds": 1.2,
    "compound": 2.0,
    "compound swapped": -4.0,
    "joint odds": 0.5,
    "short parts": -2.0,
    "part copied": -14.0,
    "respelt": -11.0,
    "respelling odds": 1.5,
    "cognate rate": 6.0,
    "capital lowered": 0.0,
    COPIED_FIRST: -8.0,
    NAME_INFLECTED: 5.0,
    NUMBER_PATTERN: 5.0,
    NEW_WORDS: 0.0,
}

LONGEST_WORD = 48
_SURE_COMPOUND = 9  # Letters. A shorter one with a capital may well be a name.
# How far a respelling may score below the best one, and how much of the lemma it must keep.
_FURTHEST_BEHIND, _LEAST_LENGTH = 4.0, 0.6
_WORDS_REMEMBERED = 20_000

Word = tuple[str, bool]  # With whether it starts a sentence.


@dataclass(frozen=True)
class OovModel:
    dictionary: Dictionary
    inflections: Inflections
    compounds: Compounds
    cognates: Cognates | None
    patterns: Patterns
    languages: tuple[str | None, str | None] = None, None

    @classmethod
    def learn(cls, dictionary: Dictionary) -> "OovModel":
        kinds = Inflections.learn(dictionary), Compounds.learn(dictionary)
        return cls(dictionary, *kinds, Cognates.learn(dictionary), Patterns.learn(dictionary))

    def guess(self, words: Sequence[Word]) -> list[list[Option]]:
        """Options for each word. They depend on that word alone, so recent ones are remembered."""
        options = self._recent(words)
        return [options[word] for word in words]

    def may_be_plain(self, word: str) -> bool:
        """Whether a sentence's first word may owe its capital to that place alone."""
        lexicon, lower = self._lexicon, word.lower()
        if word[1:] != lower[1:] or not word[0].isupper() or lexicon.source.is_name(word):
            return False
        if lexicon.source.lemma(lower) or lower.startswith(lexicon.source.language.negating_words):
            return True
        return (
            _SURE_COMPOUND <= len(word) <= LONGEST_WORD
            and word.isalpha()
            and any(
                lexicon.translations(modifier)
                and lexicon.translations(head)
                and not lexicon.source.is_name(head.title())  # As in many surnames.
                for modifier, head, _ in self.compounds.splits(lower, lexicon)
            )
        )

    @cached_property
    def _recent(self) -> Remembered[Word, list[Option]]:
        return Remembered(self._guess_anew, _WORDS_REMEMBERED)

    @cached_property
    def _lexicon(self) -> BilingualLexicon:
        return BilingualLexicon(self.dictionary, self.inflections, self.languages)

    def _guess_anew(self, words: Sequence[Word]) -> list[list[Option]]:
        """Inside a sentence a capital marks a name, which keeps its letters.

        It may only gain a word after it, as in a genitive, or start a hyphenated word.
        """
        lowered = [
            word.lower() if first and self.may_be_plain(word) else word for word, first in words
        ]
        composer = Composer(self._lexicon, self.compounds)
        splits = {word: composer.splits(word) for word in lowered if len(word) <= LONGEST_WORD}
        wanted = {word: composer.untranslated(word, found) for word, found in splits.items()}
        respellings = self._respellings(chain(*wanted.values()))
        options = []
        for (word, _), plain in zip(words, lowered):
            # What was respelt for another word must not matter.
            own = {each: respellings.get(each, []) for each in wanted.get(plain, ())}
            guesses = composer.guesses(plain, splits[plain], own) if plain in splits else []
            extra = {"capital lowered": 1.0} if plain != word else {}
            found = [
                Option(g.before + g.core + g.after, g.features | extra, g.rows) for g in guesses
            ]
            if plain == word:
                found += self.patterns.options(word, self._lexicon.target)
            options.append(found)
        return options

    def _respellings(self, words: Iterable[str]) -> Respellings:
        if not (cognates := self.cognates):
            return {}
        lexicon, found = self._lexicon, {}
        wanted = list(filter(cognates.may_be_one, dict.fromkeys(words)))
        for word, spellings in cognates.respell(wanted).items():
            guesses, rate = [], cognates.rate(word)
            shortest = _LEAST_LENGTH * len(lexicon.source.lemma(word) or word)
            for spelling, behind in spellings:
                close = behind > -_FURTHEST_BEHIND and len(spelling) > shortest
                if close and (real := self._real_spelling(spelling, best=not behind)):
                    features = {"respelt": 1, "respelling odds": behind, "cognate rate": rate}
                    guesses.append(Guess((), (real,), (), features, ()))
            found[word] = lexicon.faithful(word, guesses)
        return found

    def _real_spelling(self, spelling: str, best: bool) -> str | None:
        """A word that training never saw must be the best spelling."""
        lexicon = self._lexicon
        if lexicon.is_familiar(spelling):
            return spelling
        if spelling.title() in self.dictionary.spelt and lexicon.is_target_word(spelling.title()):
            return spelling.title()
        return spelling if best and lexicon.is_target_word(spelling) else None

    def to_bundle(self) -> Bundle:
        parts = {
            "dictionary": self.dictionary.to_bundle(),
            "inflections": self.inflections.to_bundle(),
        }
        if self.cognates:
            parts["cognates"] = self.cognates.to_bundle()
        return Bundle(
            {"compounds": asdict(self.compounds), "patterns": asdict(self.patterns)},
            parts=parts,
        )

    @classmethod
    def from_bundle(
        cls, bundle: Bundle, reader: SourceReader, target: Vocabulary, table: PhraseTable
    ) -> "OovModel":
        parts = bundle.parts
        return cls(
            Dictionary.from_bundle(parts["dictionary"], reader.vocabulary, target, table),
            Inflections.from_bundle(parts["inflections"]),
            Compounds.from_settings(**bundle.settings["compounds"]),
            Cognates.from_bundle(parts["cognates"]) if "cognates" in parts else None,
            Patterns.from_settings(**bundle.settings["patterns"]),
            reader.languages,
        )
