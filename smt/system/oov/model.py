"""SpanOptions the search scored guesses at words that training never saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from smt.phrases.table import PhraseTable
from smt.runtime.store import Bundle
from smt.system.oov.cognates import Cognates
from smt.system.oov.compounds import Compounds, cuts
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.inflections import Inflections
from smt.system.oov.patterns import NAME_INFLECTED, NUMBER_PATTERN, Patterns
from smt.system.options.entries import COPIED, COPIED_FIRST, COPIED_PLAIN, NEW_WORDS, Option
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
_SPLITS = 2
_SHORT_PART = 4
# A shorter word with a capital, first in its sentence, is more likely a name than a rare word.
_SHORTEST_TO_LOWER = 7
# A respelling that is no known word is offered only for endings that often mark cognates.
_LEAST_RATE = 0.35
_WORDS_REMEMBERED = 20_000

Word = tuple[str, bool]  # With whether it starts a sentence.
Spellings = dict[str, list[tuple[str, float]]]
Split = tuple[str, str, float]


class _Guess(NamedTuple):
    before: tuple[str, ...]
    core: tuple[str, ...]
    after: tuple[str, ...]
    features: dict[str, float]
    rows: tuple[int, ...]


@dataclass(frozen=True)
class OovModel:
    dictionary: Dictionary
    inflections: Inflections
    compounds: Compounds
    cognates: Cognates | None
    patterns: Patterns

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

    @cached_property
    def _recent(self) -> dict[Word, list[Option]]:
        return {}

    def _guess_anew(self, words: Sequence[Word]) -> list[list[Option]]:
        """Inside a sentence a capital marks a name, which keeps its letters.

        It may only gain a word after it, as in a genitive, or start a hyphenated word.
        """
        lowered = [word.lower() if first and may_be_plain(word) else word for word, first in words]
        splits = {word: self._splits(word) for word in lowered if len(word) <= LONGEST_WORD}
        spellings: Spellings = {}
        if self.cognates:
            parts = (part for found in splits.values() for split in found for part in split[:2])
            wanted = dict.fromkeys([*splits, *(p for p in parts if p not in self.dictionary.ids)])
            spellings = self.cognates.respell(list(filter(self.cognates.may_be_one, wanted)))
        options = []
        for (word, _), plain in zip(words, lowered):
            guesses = self._guesses(plain, splits[plain], spellings) if plain in splits else []
            extra = {"capital lowered": 1.0} if plain != word else {}
            found = [
                Option(g.before + g.core + g.after, g.features | extra, g.rows) for g in guesses
            ]
            options.append(found + self.patterns.options(word))
        return options

    def _splits(self, word: str) -> list[Split]:
        """The likeliest cuts into modifier and head, each with the share of its kind of joint."""
        left, _, head = word.rpartition("-")
        if left and head:
            return [(left, head, 1.0)] if head.islower() else []
        if not (word.islower() and word.isalpha()):
            return []
        rated = filter(None, starmap(self._rated_split, cuts(word)))
        return [split for _, split in sorted(rated, reverse=True)[:_SPLITS]]

    def _rated_split(self, left: str, head: str) -> tuple[float, Split] | None:
        """One part must be known, or a form of a known word. The other must then not be short."""
        known = self.dictionary.ids
        modifier = self.compounds.modifier(left, known)
        if not modifier and (len(left) < _SHORT_PART or len(head) <= _SHORT_PART):
            return None
        head_known = 1.0 if head in known else 0.5 * self.inflections.has_relative(head, known)
        if modifier and (head_known or min(len(left), len(head)) > _SHORT_PART):
            alone, share = modifier
            return len(left) * len(head) * share**0.3 * (head_known or 0.1), (alone, head, share)
        return (len(head) * head_known, (left, head, 0.5)) if head_known else None

    def _guesses(self, word: str, splits: list[Split], spellings: Spellings) -> list[_Guess]:
        guesses = self._whole(word, spellings) if word.islower() else []
        hyphenated = "-" in word
        for left, right, share in splits:
            shortness = (
                0 if hyphenated else sum(max(6 - len(part), 0) for part in (left, right)) / 3
            )
            features = {"compound": 1.0, "joint odds": math.log(share), "short parts": shortness}
            modifiers = self._part(left, spellings, hyphenated)
            distinct = {modifier.core: modifier for modifier in reversed(modifiers)}
            for head in self._part(right, spellings, False):
                if "part copied" in head.features and right not in self.dictionary.spelt:
                    continue
                for modifier in distinct.values():
                    guesses += self._joined(modifier, head, features)
        return guesses

    def _part(self, part: str, spellings: Spellings, before_hyphen: bool) -> list[_Guess]:
        if before_hyphen:
            senses = (
                self._whole(part, spellings)[:2]
                if part in self.dictionary.ids or part.islower()
                else []
            )
            return [_Guess((), (part,), (), {COPIED: 1}, ()), *senses]
        if part in self.dictionary.ids:
            return self._whole(part, spellings)
        # Its own parts are not respelt, unless by chance for another word, which must not matter.
        own = {part: spellings.get(part, [])}
        guesses = self._guesses(part, self._splits(part)[:1] if len(part) > 8 else [], own)
        respelt = [guess for guess in guesses if "respelt" in guess.features][:1]
        compound = [guess for guess in guesses if "compound" in guess.features][:1]
        return [*guesses[:2], *respelt, *compound, _Guess((), (part,), (), {"part copied": 1}, ())]

    def _whole(self, word: str, spellings: Spellings) -> list[_Guess]:
        """A word's own translations if it has some; else those of other forms, and respellings."""
        if senses := self.dictionary.senses(word):
            return [_Guess(*sense[:3], {}, (sense.row,)) for sense in senses]
        guesses = [
            _Guess(
                *sense[:3],
                {"inflected": 1, "inflection odds": math.log(sense.probability)},
                (sense.row,),
            )
            for sense in self.inflections.senses(word, self.dictionary)
        ]
        rate = self.cognates.rate(word) if self.cognates else 0
        for spelling, behind in spellings.get(word, ()):
            known = spelling in self.dictionary.spelt
            if not known and spelling.title() in self.dictionary.spelt:
                spelling, known = spelling.title(), True
            if known or (behind == 0 and rate >= _LEAST_RATE):
                features = {"respelt": 1, "respelling odds": behind, "cognate rate": rate}
                guesses.append(_Guess((), (spelling,), (), features, ()))
        return guesses

    def _joined(
        self, modifier: _Guess, head: _Guess, features: dict[str, float]
    ) -> Iterator[_Guess]:
        summed = features | head.features
        for name, value in modifier.features.items():
            summed[name] = summed.get(name, 0) + value
        rows = modifier.rows + head.rows
        yield _Guess(head.before, modifier.core + head.core, head.after, summed, rows)
        if self.compounds.joiner and modifier.rows:
            core = (*head.core, self.compounds.joiner, *modifier.core)
            yield _Guess(head.before, core, (), summed | {"compound swapped": 1}, rows)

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
        cls, bundle: Bundle, source: Vocabulary, target: Vocabulary, table: PhraseTable
    ) -> "OovModel":
        parts = bundle.parts
        return cls(
            Dictionary.from_bundle(parts["dictionary"], source, target, table),
            Inflections.from_bundle(parts["inflections"]),
            Compounds.from_settings(**bundle.settings["compounds"]),
            Cognates.from_bundle(parts["cognates"]) if "cognates" in parts else None,
            Patterns.from_settings(**bundle.settings["patterns"]),
        )


def may_be_plain(word: str) -> bool:
    """Whether a sentence's first word may owe its capital to that place alone."""
    return word.istitle() and word.isalpha() and len(word) >= _SHORTEST_TO_LOWER
