"""The phrase table's best translations of single words: what guesses are made from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Array, Bools, Int32s, Int64s, counts_in, offsets_of, ranges
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.letters import Letters
from smt.text.vocabulary import Vocabulary

SENSES = 3
RARE = 0.25  # Smoothing leaves less than this to the senses of a word that was seen once or twice.
_FUNCTION_WORDS = 40
_SENSE = np.dtype([("cuts", np.int32, 4), ("row", np.int32), ("probability", np.float32)])


class Sense(NamedTuple):
    """A translation, such as "of the member state", as its core and the small words around it."""

    before: tuple[str, ...]
    core: tuple[str, ...]
    after: tuple[str, ...]


class SenseTable(NamedTuple):
    """Source word `w` has `all[offsets[w]:offsets[w + 1]]`, best first."""

    offsets: Int64s
    all: Array  # Each has `cuts`, the places in `words` that bound its three parts.
    words: Int32s
    listed: Bools  # [source word]: whether it has any entry, with a core or not.


@dataclass(frozen=True)
class Dictionary:
    source: Vocabulary
    target: Vocabulary
    table: PhraseTable
    rows: Int32s
    """[source word, rank]: an entry of the table, or -1."""
    small_words: Int32s
    """The commonest target words."""

    @classmethod
    def of(
        cls, table: PhraseTable, source: Vocabulary, corpus: Corpus, target: Vocabulary
    ) -> "Dictionary":
        single = np.flatnonzero(table.sources.lengths == 1)
        counts = np.diff(table.offsets)[single]
        listed = ranges(table.offsets[single], counts)
        words = np.repeat(table.sources.words[table.sources.offsets[single]], counts)
        common = np.argsort(-corpus.word_counts(), kind="stable")[:_FUNCTION_WORDS]
        entries = table.entries.take(listed)
        # An unlinked word, as in "my nerve", belongs to one sentence and not to the word.
        stray = counts_in(entries.offsets, (entries.links == 0) & ~np.isin(entries.words, common))
        forward = entries.features[:, table.names.index("phrase forward")]
        order = np.lexsort((-forward, stray > 0, words))
        listed, words = listed[order], words[order]
        ranks = np.arange(len(words)) - np.searchsorted(words, words)
        kept = (ranks < SENSES) & ((stray[order] == 0) | (ranks == 0))
        rows = np.full((len(source), SENSES), -1, np.int32)
        rows[words[kept], ranks[kept]] = listed[kept]
        return cls(source, target, table, rows, common.astype(np.int32))

    @cached_property
    def senses(self) -> SenseTable:
        """The entries that have a core: a word that is neither small nor a mark."""
        listed = np.flatnonzero(self.rows >= 0)
        rows = self.rows.take(listed)
        entries = self.table.entries.take(rows)
        is_content = Letters(self.target).first(str.isalnum)
        is_content[self.small_words] = False
        content = np.flatnonzero(is_content[entries.words])
        before = offsets_of(is_content[entries.words])[entries.offsets]
        kept = np.flatnonzero(np.diff(before))
        senses = np.empty(len(kept), _SENSE)
        core = content[before[kept]], content[before[kept + 1] - 1] + 1
        senses["cuts"] = np.stack([entries.offsets[kept], *core, entries.offsets[kept + 1]], 1)
        senses["row"] = rows[kept]
        forward = self.table.names.index("phrase forward")
        senses["probability"] = np.exp(entries.features[kept, forward])
        counts = np.bincount(listed[kept] // SENSES, minlength=len(self.rows))
        return SenseTable(offsets_of(counts), senses, entries.words, self.rows[:, 0] >= 0)

    def spelt(self) -> dict[str, list[Sense]]:
        """Every word that has senses, with them: what the rules are learnt from."""
        offsets, senses, ids, _ = self.senses
        words, ends = tuple(self.target.decode(ids)), offsets.tolist()
        spelt = [
            Sense(words[a:b], words[b:c], words[c:d]) for a, b, c, d in senses["cuts"].tolist()
        ]
        runs = zip(self.source.words, ends, ends[1:])
        return {word: spelt[start:stop] for word, start, stop in runs if start < stop}

    def to_bundle(self) -> Bundle:
        return Bundle(arrays={"rows": self.rows, "small_words": self.small_words})

    @classmethod
    def from_bundle(
        cls, bundle: Bundle, source: Vocabulary, target: Vocabulary, table: PhraseTable
    ) -> "Dictionary":
        entries = range(-1, table.entries.size)
        width = np.int64 if bundle.arrays["rows"].itemsize == 8 else np.int32  # Before version 3.
        rows = bundle.array("rows", width, len(source), SENSES, within=entries)
        small_words = bundle.array("small_words", np.int32, within=range(len(target)))
        return cls(source, target, table, rows, small_words)
