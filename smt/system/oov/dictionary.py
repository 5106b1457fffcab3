"""The phrase table's best translations of single words: what guesses are made from."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Int32s, Int64s, ranges
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.vocabulary import Vocabulary

SENSES = 3
_FUNCTION_WORDS = 40


class Sense(NamedTuple):
    """A translation, such as "of the member state", as its core and the small words around it."""

    before: tuple[str, ...]
    core: tuple[str, ...]
    after: tuple[str, ...]
    row: int
    probability: float


@dataclass
class Dictionary:
    source: Vocabulary
    target: Vocabulary
    table: PhraseTable
    rows: Int64s
    """[source word, rank]: an entry of the table, or -1."""
    small_words: Int32s
    """The commonest target words."""

    def __post_init__(self) -> None:
        self._small = frozenset(self.target.decode(self.small_words))
        self._forward = self.table.entries.features[:, self.table.names.index("phrase forward")]
        self._senses: dict[str, list[Sense]] = {}

    @cached_property
    def ids(self) -> dict[str, int]:
        """Of the source words that have a translation."""
        listed = np.flatnonzero(self.rows[:, 0] >= 0).astype(np.int32)
        return dict(zip(self.source.decode(listed), listed.tolist()))

    @cached_property
    def spelt(self) -> frozenset[str]:
        return frozenset(self.target.words)

    @classmethod
    def of(
        cls, table: PhraseTable, source: Vocabulary, corpus: Corpus, target: Vocabulary
    ) -> "Dictionary":
        single = np.flatnonzero(table.sources.lengths == 1)
        counts = np.diff(table.offsets)[single]
        ranks = ranges(np.zeros_like(counts), np.minimum(counts, SENSES))
        owners = np.repeat(single, np.minimum(counts, SENSES))
        rows = np.full((len(source), SENSES), -1)
        rows[table.sources.words[table.sources.offsets[owners]], ranks] = (
            table.offsets[owners] + ranks
        )
        common = np.argsort(-corpus.word_counts(), kind="stable")[:_FUNCTION_WORDS]
        return cls(source, target, table, rows, common.astype(np.int32))

    def senses(self, word: str) -> list[Sense]:
        """Best first; none for an unknown word."""
        if word not in self._senses:
            if word not in self.ids:
                return []
            senses = [self._sense(row) for row in self.rows[self.ids[word]].tolist() if row >= 0]
            self._senses[word] = [sense for sense in senses if sense.core]
        return self._senses[word]

    def _sense(self, row: int) -> Sense:
        entries = self.table.entries
        words = tuple(
            self.target.decode(entries.words[entries.offsets[row] : entries.offsets[row + 1]])
        )
        inner = [
            place
            for place, word in enumerate(words)
            if word not in self._small and word[0].isalnum()
        ]
        start, stop = (inner[0], inner[-1] + 1) if inner else (0, 0)
        return Sense(
            words[:start], words[start:stop], words[stop:], row, math.exp(self._forward[row])
        )

    def to_bundle(self) -> Bundle:
        return Bundle(arrays={"rows": self.rows, "small_words": self.small_words})

    @classmethod
    def from_bundle(
        cls, bundle: Bundle, source: Vocabulary, target: Vocabulary, table: PhraseTable
    ) -> "Dictionary":
        entries = range(-1, table.entries.size)
        rows = bundle.array("rows", np.int64, len(source), SENSES, within=entries)
        small_words = bundle.array("small_words", np.int32, within=range(len(target)))
        return cls(source, target, table, rows, small_words)
