"""What a model and its two languages know of words: all that protection is decided by."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, starmap
from typing import NamedTuple

import numpy as np

from smt.phrases.index import PhraseIndex, options_for
from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Array, Bools, offsets_of
from smt.runtime.remembered import Remembered
from smt.system.reader import SourceReader
from smt.text.languages.language import Language
from smt.text.languages.lookup import language_named
from smt.text.languages.word_list import word_list
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

Phrase = tuple[str, ...]

# Smoothing leaves a pair that was seen once about 0.1, so this takes several that agree.
ESTABLISHED = 0.4
FORBIDDEN, NEVER, MAYBE, ALWAYS = range(-1, 3)  # Whether a word is a negator, or calls for one.
PHRASES_REMEMBERED = 50_000
_SENSES = 3


class Senses(NamedTuple):
    """A source phrase's translations in the table."""

    best_first: list[Phrase]
    mass: float  # The sum of their probabilities.


@dataclass(frozen=True, eq=False)
class Knowledge:
    reader: SourceReader
    target_words: Vocabulary
    table: PhraseTable
    forward: int  # The table's column for ln P(target | source).
    index: PhraseIndex | None = None

    @cached_property
    def source(self) -> Language:
        return language_named(self.reader.languages[0])

    @cached_property
    def target(self) -> Language:
        return language_named(self.reader.languages[1])

    @property
    def shows_evidence(self) -> bool:
        """Smoothing leaves a rare phrase little mass, while EM gives a rare word as much as any."""
        return self.table.names[self.forward] != "word forward"

    def in_source_list(self, words: Sequence[str]) -> Bools:
        return word_list(self.reader.languages[0]).known(words)

    def in_target_list(self, words: Sequence[str]) -> Bools:
        return word_list(self.reader.languages[1]).known(words)

    def in_target(self, words: Sequence[str]) -> Bools:
        """Whether each, in this case, is a word of the target language."""
        known: Bools = self.in_target_list(words) | (self.target_words.ids(words) != UNKNOWN)
        return known

    @cached_property
    def negators(self) -> Array:
        """By target word; empty if none is known. Unless listed, they are the source's senses."""
        senses = self.senses(zip(() if self.target.negators else self.source.negators)).values()
        best = [
            words for each in senses if each.mass >= ESTABLISHED for words in each.best_first[:1]
        ]
        listed = self.target.negators | {words[0] for words in best if len(words) == 1}
        kinds = np.zeros(len(self.target_words) + 1, np.int8)  # The last is for unknown words.
        for kind, words in (MAYBE, self.target.weak_negators), (ALWAYS, listed):
            kinds[self.target_words.ids(words)] = kind
            kinds[self.target_words.ids(map(str.capitalize, words))] = MAYBE  # As in "No 5".
        starts, spellings = self.target.negating_words, self.target_words.words
        kinds[[n for n, word in enumerate(spellings) if word.startswith(starts)]] = ALWAYS
        return kinds[: -1 if listed else 0]

    @cached_property
    def senses(self) -> Remembered[Phrase, Senses]:
        return Remembered(self._look_up, PHRASES_REMEMBERED)

    def _look_up(self, phrases: list[Phrase]) -> list[Senses]:
        lengths = np.array([*map(len, phrases)])
        words = self.reader.vocabulary.ids(chain(*phrases))
        text = Sentences(words, offsets_of(lengths))
        matches, entries = options_for(text, self.table, self.index)
        runs = zip(matches.starts.tolist(), matches.lengths.tolist())
        listed = dict(zip(runs, starmap(range, pairwise(offsets_of(matches.counts).tolist()))))
        scores, targets = entries.features[:, self.forward].tolist(), entries.targets
        found = []
        for run in zip(text.offsets.tolist(), lengths.tolist()):
            rows = listed.get(run, range(0))
            best = sorted(rows, key=scores.__getitem__)[::-1][:_SENSES]
            senses = (tuple(self.target_words.decode(targets.sentence(row))) for row in best)
            mass = sum(math.exp(min(scores[row], 0)) for row in rows)
            found.append(Senses([*filter(None, senses)], mass))
        return found
