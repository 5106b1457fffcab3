"""The linked training corpus, indexed so that a phrase's translations can be extracted on demand.

Most phrases are rare, and are quick to extract but costly to store. So a phrase table need hold
only the single words and the frequent phrases (Callison-Burch, Bannard and Schroeder 2005).
"""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from smt.phrases.counts import Counts, count_phrases
from smt.phrases.extract import extracted_from
from smt.phrases.score import MOST_OCCURRENCES, SCORES, LinkedCorpus, translations
from smt.phrases.side import LinkedSide
from smt.phrases.suffixes import Part, Suffixes
from smt.phrases.table import Matches, Options, Phrases, PhraseTable, phrase_keys
from smt.phrases.weighting import Weighting
from smt.runtime.arrays import Int32s, Int64s, offsets_of, owners_of, ranges
from smt.runtime.checkpoint import checkpointed, map_groups
from smt.runtime.disk import GrowingArray
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job
from smt.text.sentences import GrowingSentences, Sentences, checked_offsets

RARE = 8  # Occurrences. The more, the smaller a model is, and the slower.
_BYTES_A_TOKEN = 13  # Read at random: its LinkedSide, its suffix, and its share of the counts.


@dataclass(frozen=True)
class PhraseIndex:
    source: LinkedSide
    target: LinkedSide
    suffixes: Suffixes  # Of the source.
    target_counts: Counts
    rare: int  # It serves the phrases of several words that occur at most so many times.
    weighting: Weighting

    @property
    def corpus(self) -> LinkedCorpus:
        weights = self.source.offsets[self.weighting.offsets], self.weighting.multiples()
        return LinkedCorpus(
            self.source, self.target, self.suffixes.positions, self.target_counts, *weights
        )

    def match(self, text: Sentences) -> Options:
        """The text's rare phrases, with their translations."""
        starts, phrases = self.suffixes.rare_phrases(self.source.words, text, self.rare)
        counts, entries = translations(self.corpus, phrases)
        found = counts > 0
        matches = Matches(starts[found], phrases.lengths[found], counts[found])
        return Options(matches, entries._replace(reordering=entries.reordering[:, :0]))

    def sentences_with(self, source: Int32s, target: Int32s) -> Iterator[int]:
        """The numbers of the training pairs that this phrase pair is extracted from."""
        places = self.suffixes.places_of(self.source.words, source.tolist())
        key, seen = phrase_keys(Sentences.of([target.tolist()]))[0], set()
        # In blocks, since the first few are usually all that is asked for.
        for block in np.split(places, range(64, len(places), 1024)):
            giving = extracted_from(self.source, self.target, block, len(source), key)
            for sentence in owners_of(self.source.offsets, block[giving]).tolist():
                if sentence not in seen:
                    seen.add(sentence)
                    yield sentence

    def to_bundle(self) -> Bundle:
        parts = {"source": self.source.to_bundle(), "target": self.target.to_bundle()}
        if not self.weighting.is_even:
            parts["weighting"] = self.weighting.to_bundle()
        arrays = self.suffixes._asdict() | {"target_counts": self.target_counts}
        return Bundle({"rare": self.rare}, arrays, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle, source_words: int, target_words: int) -> "PhraseIndex":
        source = LinkedSide.from_bundle(bundle.parts["source"], source_words)
        target = LinkedSide.from_bundle(bundle.parts["target"], target_words)
        size = len(source.words)
        positions = bundle.array("positions", np.int32, size, within=range(size))
        counts = bundle.array("target_counts", np.uint32)
        if len(source.offsets) != len(target.offsets) or counts.all():
            raise ValueError("the index does not match its corpus")
        suffixes = Suffixes(positions, checked_offsets(bundle, size, name="buckets"))
        pairs, stored = len(source.offsets) - 1, bundle.parts.get("weighting")
        weighting = Weighting.from_bundle(stored, pairs) if stored else Weighting.even(pairs)
        rare = operator.index(bundle.settings["rare"])
        if not 0 <= rare <= MOST_OCCURRENCES:
            raise ValueError("the limit of a rare phrase is out of range")
        return cls(source, target, suffixes, counts, rare, weighting)


def options_for(text: Sentences, table: PhraseTable, index: PhraseIndex | None) -> Options:
    """All that training learnt of the text's phrases. With no index, the table has them all."""
    return Options.join([table.match(text), index.match(text)]) if index else table.match(text)


def check_index_fits(sides: Iterable[Sentences], job: Job) -> None:
    """Refuse a corpus whose phrases cannot be scored in the memory allowed. Call it early."""
    tokens = sum(len(side.words) for side in sides)
    job.require_memory(tokens * _BYTES_A_TOKEN, "the phrase table", "train on fewer sentence pairs")


@checkpointed
def build_index(
    source: LinkedSide, target: LinkedSide, job: Job, weighting: Weighting | None = None
) -> PhraseIndex:
    weighting = weighting or Weighting.even(len(source.offsets) - 1)
    suffixes = Suffixes.of(source.words, len(source.literals), job)
    counts = count_phrases(target, weighting, job)
    return PhraseIndex(source, target, suffixes, counts, RARE, weighting)


@checkpointed
def build_table(index: PhraseIndex, job: Job, whole: bool = False) -> PhraseTable:
    """The phrases that the index does not serve, narrowed; or else the `whole` of them."""
    groups = [[part] for part in index.suffixes.parts()]
    scored = map_groups(score_part, (index, whole), groups, list, job, "Scoring phrases")
    sources, targets, counts = GrowingSentences(), GrowingSentences(), GrowingArray(np.int64)
    columns: list[GrowingArray] = []
    for ((phrases, sizes, entries),) in scored:
        sources.append(phrases)
        targets.append(entries.targets)
        counts.append(sizes)
        columns = columns or [GrowingArray(each.dtype) for each in entries[2:]]
        for column, values in zip(columns, entries[2:]):
            column.append(values.ravel())
    links, features, reordering = (column.finish() for column in columns)
    features = features.reshape(-1, len(SCORES))
    reordering = reordering.reshape(len(features), entries.reordering.shape[1])
    entries = Phrases(*targets.finish(), links, features, reordering)
    return PhraseTable.of(SCORES, sources.finish(), counts.finish(), entries)


def score_part(index: PhraseIndex, whole: bool, part: Part) -> tuple[Sentences, Int64s, Phrases]:
    """Source phrases, their numbers of entries, and those."""
    phrases = index.suffixes.phrases(index.source.words, part, 0 if whole else index.rare)
    counts, entries = translations(index.corpus, phrases)
    lows, _, lengths = (each[counts > 0] for each in phrases)
    words = index.source.words[ranges(index.suffixes.positions[lows], lengths)]
    entries = entries if whole else entries.narrowed()
    return Sentences(words, offsets_of(lengths)), counts[counts > 0], entries
