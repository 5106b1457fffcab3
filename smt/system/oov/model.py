"""Options for the words that training never saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from smt.phrases.table import PhraseTable
from smt.runtime.store import Bundle
from smt.system.oov.cognates import Cognates
from smt.system.oov.compounds import SHORTEST_PART, Compounds, Split
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.inflections import Inflections
from smt.system.oov.lexicon import BilingualLexicon, Guess
from smt.system.oov.patterns import NAME_INFLECTED, NUMBER_PATTERN, Patterns
from smt.system.options.entries import COPIED, COPIED_FIRST, COPIED_PLAIN, NEW_WORDS, Option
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
_SURE_ODDS = math.log(0.1)
_LONG_PART = 4
# How far a respelling may score below the best one, and how much of the lemma it must keep.
_FURTHEST_BEHIND, _LEAST_LENGTH = 4.0, 0.6
_MODIFIERS, _HEADS = 2, 3
_WORDS_REMEMBERED = 20_000

Word = tuple[str, bool]  # With whether it starts a sentence.
Respellings = dict[str, list[Guess]]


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
        recent = self._recent
        options = {word: found for word in words if (found := recent.get(word)) is not None}
        if new := [word for word in dict.fromkeys(words) if word not in options]:
            options.update(zip(new, self._guess_anew(new)))
            if len(recent) > _WORDS_REMEMBERED:
                recent.clear()
            recent.update(options)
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
    def _recent(self) -> dict[Word, list[Option]]:
        return {}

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
        splits = {word: self._splits(word) for word in lowered if len(word) <= LONGEST_WORD}
        respellings = self._respellings(
            [each for word, found in splits.items() for each in self._untranslated(word, found)]
        )
        options = []
        for (word, _), plain in zip(words, lowered):
            guesses = self._guesses(plain, splits[plain], respellings) if plain in splits else []
            extra = {"capital lowered": 1.0} if plain != word else {}
            found = [
                Option(g.before + g.core + g.after, g.features | extra, g.rows) for g in guesses
            ]
            options.append(
                found if extra else found + self.patterns.options(word, self._lexicon.target)
            )
        return options

    def _splits(self, word: str) -> list[Split]:
        return [] if self._is_settled(word) else self.compounds.splits(word, self._lexicon)

    def _is_settled(self, word: str) -> bool:
        """Whether it is known, or surely a form of a known word. It then needs no other guess."""
        found = self._lexicon.translations(word) if word.islower() else []
        return bool(found) and found[0].features.get("inflection odds", 0) > _SURE_ODDS

    def _untranslated(self, word: str, splits: list[Split]) -> list[str]:
        """What is worth respelling. A compound of two long known words is not."""
        parts = [part for split in splits[:1] for part in split[:2]]
        open_parts = [part for part in parts if not self._is_settled(part)]
        is_sure = parts and not open_parts and min(map(len, parts)) >= _LONG_PART
        return [] if is_sure or self._is_settled(word) else [word, *open_parts]

    def _respellings(self, words: list[str]) -> Respellings:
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

    def _guesses(self, word: str, splits: list[Split], respellings: Respellings) -> list[Guess]:
        guesses = self._whole(word, respellings)
        hyphenated = "-" in word
        for left, right, share in splits:
            shortness = sum(max(6 - len(part), 0) for part in (left, right)) / 3 * (not hyphenated)
            features = {"compound": 1.0, "joint odds": math.log(share), "short parts": shortness}
            if not (heads := self._part(right, respellings)[:_HEADS]):
                continue
            modifiers = self._before_hyphen(left) if hyphenated else self._part(left, respellings)
            distinct: dict[tuple[str, ...], Guess] = {}
            for modifier in modifiers:
                distinct.setdefault(modifier.core, modifier)
            for modifier in list(distinct.values())[: _MODIFIERS + hyphenated]:
                for head in heads:
                    guesses += self._joined(modifier, head, features)
        return guesses

    def _whole(self, word: str, respellings: Respellings) -> list[Guess]:
        if not (word.islower() or word in self.dictionary.ids):
            return []
        found = self._lexicon.translations(word)
        return [*found, *self._negated(word), *respellings.get(word, ())]

    def _part(self, part: str, respellings: Respellings) -> list[Guess]:
        if self._is_settled(part):
            return self._lexicon.translations(part)
        # Only its best respelling counts. Those of its own parts, made by chance, must not matter.
        own = {part: [g for g in respellings.get(part, ()) if not g.features["respelling odds"]]}
        splits = self._splits(part)[:1] if len(part) >= _SURE_COMPOUND else []
        guesses = self._guesses(part, splits, own)
        if len(part) > 3 and part in self.dictionary.spelt and self._lexicon.is_target_word(part):
            guesses.append(Guess((), (part,), (), {"part copied": 1}, ()))
        return guesses

    def _before_hyphen(self, part: str) -> list[Guess]:
        """It is copied unless it is an ordinary word of the source language alone."""
        lexicon, last = self._lexicon, part.rpartition("-")[2]
        guesses = self._whole(part, {}) if part.isalpha() and len(part) >= SHORTEST_PART else []
        ordinary = len(last) >= SHORTEST_PART and last.islower() and lexicon.is_source_word(last)
        if ordinary and not lexicon.is_target_word(last):
            return guesses
        return [Guess((), (part,), (), {COPIED: 1}, ()), *guesses]

    def _negated(self, word: str) -> Iterator[Guess]:
        """The base's translations, with the target language's affix of the same kind."""
        lexicon = self._lexicon
        if not (negated := lexicon.source.negated(word)):
            return
        kind, base = negated
        if word.startswith(base):  # Before a suffix, it is joined as in a compound.
            base, _ = self.compounds.modifier(base, self.dictionary.ids.__contains__) or (base, 0)
        for guess in lexicon.translations(base)[:_HEADS]:
            alone = len(guess.before + guess.core + guess.after) == 1
            if alone and (found := lexicon.target.negate(kind, guess.core[0])):
                yield Guess((), (found,), (), guess.features | {"compound": 1}, guess.rows)

    def _joined(self, modifier: Guess, head: Guess, features: dict[str, float]) -> Iterator[Guess]:
        summed = features | head.features
        for name, value in modifier.features.items():
            summed[name] = summed.get(name, 0) + value
        rows, core = modifier.rows + head.rows, modifier.core + head.core
        target = self._lexicon.target
        if target.language.joints and len(core) == 2:
            one_word = "-".join(core) if COPIED in modifier.features else target.join(*core)
            core = (one_word,) if one_word else core
        yield Guess(head.before, core, head.after, summed, rows)
        if self.compounds.joiner and modifier.rows and len(core) > 1:
            core = (*head.core, self.compounds.joiner, *modifier.core)
            yield Guess(head.before, core, (), summed | {"compound swapped": 1}, rows)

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
