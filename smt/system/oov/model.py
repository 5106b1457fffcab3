"""Options for the words that training never saw."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Array, Bools, Int64s
from smt.runtime.files.store import Bundle
from smt.system.oov.analysis import WORD, analyse
from smt.system.oov.cognates import NO_SPELLINGS, Cognates
from smt.system.oov.composer import SPELLING, compose
from smt.system.oov.compounds import MOST_SPLITS, SPLIT, Compounds
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.inflections import Inflections
from smt.system.oov.lexicon import FEATURES, NO_ROW, NO_WORD, Guesses, Lexicon
from smt.system.oov.morphology import Morphology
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


class Guessed(NamedTuple):
    """Guesses at some words, in the words' order."""

    words: Array  # What the analysis found of each `WORD`.
    owners: Int64s  # [guess]: its word.
    texts: list[str]
    features: dict[str, Array]  # By name, the table's included.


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
        room = _STRINGS_A_WORD * len(words)
        return self._rules[0].run(lambda strings: self._guess(words, first, strings), room)

    @cached_property
    def _rules(self) -> tuple[Constants, Morphology, Morphology, Array, Array, int]:
        constants, (source, target) = Constants(), self.languages
        joints = [(*joint, 1.0) for joint in language_named(target).joints]
        return (
            constants,
            Morphology.of(source, self.dictionary.source.table, self.compounds.joints, constants),
            Morphology.of(target, self.dictionary.target.table, joints, constants),
            *self.inflections.tables(constants),
            constants.number(self.compounds.joiner or ""),
        )

    def _guess(self, spelt: Sequence[str], first: Bools, strings: Strings) -> Guessed:
        _, source, target, relatives, edits, joiner = self._rules
        room, senses = len(strings.starts), self.dictionary.senses
        guesses, translated = Guesses.of(room // _STRINGS_A_GUESS), np.zeros((room, 2), np.int32)
        lexicon = Lexicon(strings, guesses, translated, source, target, senses, relatives, edits)
        words, splits = np.zeros(len(spelt), WORD), np.zeros((len(spelt), MOST_SPLITS), SPLIT)
        words["string"], words["first"] = strings.encode(spelt), first
        analyse(lexicon, words, splits, to_respell := np.zeros(room, np.bool_))
        spellings = self._spellings(strings, np.flatnonzero(to_respell))
        compose(lexicon, words, splits, spellings, joiner)

        made = guesses.all[: guesses.size[0]]
        offered = made[made["word"] != NO_WORD]
        features = self._features(
            np.stack([offered, *(made[offered[p]] for p in ("modifier", "head"))])
        )
        features["capital lowered"] = words["lowered"][offered["word"]]
        return Guessed(words, offered["word"], strings.decode(offered["core"]), features)

    def _spellings(self, strings: Strings, words: Int64s) -> Array:
        found = self.cognates.respell(strings.decode(words)) if self.cognates else NO_SPELLINGS
        spellings = np.empty(len(found.texts), SPELLING)
        spellings["word"], spellings["text"] = words[found.owners], strings.encode(found.texts)
        spellings["behind"], spellings["rate"] = found.behind, found.rates
        return spellings

    def _features(self, guesses: Array) -> dict[str, Array]:
        """Sums over [each guess, its modifier, its head], and over their entries in the table."""
        table, listed = self.dictionary.table, guesses["row"] != NO_ROW
        scores = np.zeros((*listed.shape, len(table.names)), np.float32)
        scores[listed] = table.entries.features[guesses["row"][listed]]
        own = {name.replace("_", " "): guesses[name].sum(axis=0) for name in FEATURES}
        return own | dict(zip(table.names, scores.sum(axis=0).T))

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
