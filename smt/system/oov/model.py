"""Options for the words that training never saw."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Array, Bools, Float32s, Int64s
from smt.runtime.files.store import Bundle
from smt.runtime.remembered import Remembered
from smt.system.oov.analysis import WORD, analyse
from smt.system.oov.cognates import NO_SPELLINGS, Cognates
from smt.system.oov.composer import SPELLING, compose
from smt.system.oov.compounds import MOST_SPLITS, SPLIT, Compounds
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.inflections import Inflections
from smt.system.oov.lexicon import FEATURES, NO_ROW, NO_WORD, Guesses, Lexicon
from smt.system.oov.morphology import WordRules
from smt.system.oov.patterns import NAME_INFLECTED, NUMBER_PATTERN, Patterns
from smt.system.oov.strings import Constants, Strings
from smt.system.options.entries import COPIED_FIRST, COPIED_PLAIN, NEW_WORDS
from smt.system.reader import SourceReader
from smt.text.languages.lookup import language_named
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

_STRINGS_A_WORD, _STRINGS_A_GUESS = 128, 4  # The room that a batch starts with.
_WORDS_REMEMBERED = 20_000


class Guessed(NamedTuple):
    """Guesses at some words, in the words' order."""

    lowered: Bools  # [word]: it was taken to owe its capital to its place.
    owners: Int64s  # [guess]: its word.
    texts: list[str]
    features: dict[str, Array]  # By name, the table's included.


class _Guesses(NamedTuple):
    """At one word."""

    lowered: bool
    texts: list[str]
    features: Float32s  # [guess, feature]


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
        senses = dictionary.spelt()
        rules = Inflections.learn(senses), Compounds.learn(senses)
        cognates = Cognates.learn(senses, dictionary.target)
        return cls(dictionary, *rules, cognates, Patterns.learn(senses))

    def guess(self, words: Sequence[str], first: Bools) -> Guessed:
        """A word's guesses depend only on it, and on whether it is `first` in its sentence.

        Inside a sentence a capital marks a name, which keeps its letters. It may only start a
        hyphenated word, or fit one of the `patterns`.
        """
        keys = list(zip(words, first.tolist()))
        lowered, texts, features = zip(*map(self._remembered(keys).__getitem__, keys))
        owners = np.repeat(np.arange(len(keys)), [*map(len, texts)])
        names = *(name.replace("_", " ") for name in FEATURES), *self.dictionary.table.names
        columns = dict(zip(names, np.concatenate(features).T))
        columns["capital lowered"] = np.take(lowered, owners)
        return Guessed(np.array(lowered), owners, [*chain(*texts)], columns)

    @cached_property
    def _remembered(self) -> Remembered[tuple[str, bool], _Guesses]:
        def compute(keys: list[tuple[str, bool]]) -> list[_Guesses]:
            return self._rules[0].run(partial(self._guess, keys), _STRINGS_A_WORD * len(keys))

        return Remembered(compute, _WORDS_REMEMBERED)

    @cached_property
    def _rules(self) -> tuple[Constants, WordRules, WordRules, Array, Array, int]:
        constants, (source, target) = Constants(), self.languages
        joints = [(*joint, 1.0) for joint in language_named(target).joints]
        return (
            constants,
            WordRules.of(source, self.dictionary.source.table, self.compounds.joints, constants),
            WordRules.of(target, self.dictionary.target.table, joints, constants),
            *self.inflections.tables(constants),
            constants.number(self.compounds.joiner or ""),
        )

    def _guess(self, keys: list[tuple[str, bool]], strings: Strings) -> list[_Guesses]:
        spelt, first = zip(*keys)
        _, source, target, relatives, edits, joiner = self._rules
        room, senses = len(strings.starts), self.dictionary.senses
        guesses, translated = Guesses.of(room // _STRINGS_A_GUESS), np.zeros((room, 2), np.int64)
        lexicon = Lexicon(strings, guesses, translated, source, target, senses, relatives, edits)
        words, splits = np.zeros(len(spelt), WORD), np.zeros((len(spelt), MOST_SPLITS), SPLIT)
        words["string"], words["first"] = strings.encode(spelt), first
        analyse(lexicon, words, splits, to_respell := np.zeros(room, np.bool_))
        spellings = self._spellings(strings, np.flatnonzero(to_respell))
        compose(lexicon, words, splits, spellings, joiner)

        made = guesses.all[: guesses.size[0]]
        offered = made[made["word"] != NO_WORD]
        parts = np.stack([offered, made[offered["modifier"]], made[offered["head"]]])
        texts, features = strings.decode(offered["core"]), self._features(parts)
        ends = pairwise(np.searchsorted(offered["word"], range(len(keys) + 1)).tolist())
        return [
            _Guesses(lowered, texts[start:stop], features[start:stop])
            for lowered, (start, stop) in zip(words["lowered"].tolist(), ends)
        ]

    def _spellings(self, strings: Strings, words: Int64s) -> Array:
        found = self.cognates.respell(strings.decode(words)) if self.cognates else NO_SPELLINGS
        spellings = np.empty(len(found.texts), SPELLING)
        spellings["word"], spellings["text"] = words[found.owners], strings.encode(found.texts)
        spellings["behind"], spellings["rate"] = found.behind, found.rates
        return spellings

    def _features(self, guesses: Array) -> Float32s:
        """Sums over [each guess, its modifier, its head], and over their entries in the table."""
        table, listed = self.dictionary.table, guesses["row"] != NO_ROW
        scores = np.zeros((*listed.shape, len(table.names)), np.float32)
        scores[listed] = table.entries.features[guesses["row"][listed]]
        own = [guesses[name].sum(axis=0) for name in FEATURES]
        return np.column_stack([*own, scores.sum(axis=0)]).astype(np.float32)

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
