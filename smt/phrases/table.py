"""The phrase table: source phrases, found by hash, each with a run of scored translations."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.formats.links.links import Links
from smt.runtime.arrays import (
    Array,
    Bools,
    Float32s,
    Int32s,
    Int64s,
    UInt64s,
    counts_in,
    offsets_of,
    owners_of,
    ranges,
    runs_of,
)
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import inlined, kernel
from smt.text.sentences import Sentences, checked_offsets

MAX_SOURCE_WORDS = 32  # One bit each in `Phrases.links`.
MONOTONE, SWAP, DISCONTINUOUS = range(3)
AFTER = 3  # Where the orientations to the next phrase start.
ORIENTATIONS = tuple(
    f"{kind} {side}" for side in ("before", "after") for kind in ("monotone", "swap", "jump")
)


class Phrases(NamedTuple):
    """Scored target phrases. Entry `n` has the words `words[offsets[n]:offsets[n + 1]]`.

    Kernels take these types. A table may hold `narrowed` ones.
    """

    words: Int32s
    offsets: Int64s
    links: NDArray[np.uint32]  # [word]: a bit for each source word that it translates.
    features: Float32s
    reordering: Float32s  # ln P of each of the ORIENTATIONS, or no columns.

    @property
    def size(self) -> int:
        return len(self.features)

    @property
    def targets(self) -> Sentences:
        return Sentences(self.words, self.offsets)

    def take(self, rows: Array) -> "Phrases":
        """These entries, in the types that kernels take."""
        words, offsets = runs_of(self.offsets, rows)
        return Phrases(
            self.words.take(words),
            offsets,
            self.links.take(words).astype(np.uint32, copy=False),
            self.features.take(rows, axis=0).astype(np.float32, copy=False),
            self.reordering.take(rows, axis=0).astype(np.float32, copy=False),
        )

    def narrowed(self) -> "Phrases":
        """To store: in small types, and without the orientations, which only Moses systems use."""
        scores: list[Array] = [
            self.features.astype(np.float16),
            np.zeros((self.size, 0), np.float16),
        ]
        return Phrases(self.words, self.offsets, self.links.astype(np.uint8), *scores)

    @classmethod
    def join(cls, parts: Sequence["Phrases"], columns: int = 0) -> "Phrases":
        """The features get at least so many `columns`, and those that a part lacks are 0."""
        return cls(
            *Sentences.join([part.targets for part in parts]),
            np.concatenate([part.links for part in parts]),
            _stacked([part.features for part in parts], columns),
            _stacked([part.reordering for part in parts], 0),
        )


def _stacked(blocks: Sequence[Float32s], columns: int) -> Float32s:
    ends = list(accumulate(map(len, blocks)))
    stack = np.zeros((ends[-1], max(columns, *(block.shape[1] for block in blocks))), np.float32)
    for block, end in zip(blocks, ends):
        stack[end - len(block) : end, : block.shape[1]] = block
    return stack


class Matches(NamedTuple):
    """Runs of a text's tokens, and for each the number of translations that it has."""

    starts: Int64s
    lengths: Int64s
    counts: Int64s

    def keeping(self, keep: Bools) -> "Matches":
        """With only the translations to `keep`, and without the runs that then have none."""
        counts = counts_in(offsets_of(self.counts), keep)
        left = counts > 0
        return Matches(self.starts[left], self.lengths[left], counts[left])


class Options(NamedTuple):
    """Some ways to translate runs of a text. The phrases are in the order of their matches."""

    matches: Matches
    phrases: Phrases

    @classmethod
    def join(cls, parts: Sequence["Options"], columns: int = 0) -> "Options":
        """`columns` is as for `Phrases.join`."""
        matches = Matches(*np.concatenate([part.matches for part in parts], axis=1))
        return cls(matches, Phrases.join([part.phrases for part in parts], columns))

    def keeping(self, keep: Bools) -> "Options":
        if keep.all():
            return self
        return Options(self.matches.keeping(keep), self.phrases.take(np.flatnonzero(keep)))


@inlined
def extend_key(key: Any, word: Any) -> Any:
    """The hash of a phrase, from that of the phrase without its last word. The empty one has 0."""
    key = (key ^ np.uint64(word + 2)) * np.uint64(0x9E3779B97F4A7C15)
    return key ^ key >> np.uint64(29)


def phrase_keys(phrases: Sentences) -> UInt64s:
    keys = np.zeros(phrases.size, np.uint64)
    lengths = phrases.lengths
    for place in range(lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > place)
        keys[longer] = extend_key(keys[longer], phrases.words[phrases.offsets[longer] + place])
    return keys


@dataclass(frozen=True)
class PhraseTable:
    """Source phrase `n` has the entries `offsets[n]:offsets[n + 1]`."""

    names: tuple[str, ...]  # Of the columns of the entries' features.
    sources: Sentences
    offsets: Int64s
    entries: Phrases
    keys: UInt64s  # The source phrases' hashes, sorted.
    keyed: Int32s  # The phrase that each key belongs to.
    longest: int

    @classmethod
    def of(
        cls, names: Sequence[str], sources: Sentences, counts: Array, entries: Phrases
    ) -> "PhraseTable":
        """Index distinct source phrases that have `counts` entries each."""
        keys = phrase_keys(sources)
        keyed = np.argsort(keys).astype(np.int32)
        longest = int(sources.lengths.max(initial=1))
        return cls(tuple(names), sources, offsets_of(counts), entries, keys[keyed], keyed, longest)

    def match(self, text: Sentences) -> Options:
        """Every run of the text that is a source phrase, with its entries."""
        found = np.empty((3, len(text.words) * self.longest), np.int64)
        starts, lengths, places = found[:, : _find(self.keys, self.longest, text, found)]
        first = self.offsets[phrases := self.keyed[places]]
        counts = self.offsets[phrases + 1] - first
        return Options(Matches(starts, lengths, counts), self.entries.take(ranges(first, counts)))

    def pruned(self, keep: Bools, translations: int) -> "PhraseTable":
        """The source phrases to `keep`, each with its first few entries, narrowed."""
        kept = np.flatnonzero(keep)
        counts = np.minimum(np.diff(self.offsets)[kept], translations)
        entries = self.entries.take(ranges(self.offsets[kept], counts)).narrowed()
        return PhraseTable.of(self.names, self.sources.take(kept), counts, entries)

    def to_bundle(self) -> Bundle:
        settings = {"names": self.names, "longest": self.longest}
        arrays: dict[str, Array] = {"offsets": self.offsets, "keys": self.keys, "keyed": self.keyed}
        sources, entries = (Bundle(arrays=each._asdict()) for each in (self.sources, self.entries))
        return Bundle(settings, arrays, {"sources": sources, "entries": entries})

    @classmethod
    def from_bundle(cls, bundle: Bundle, source_words: int, target_words: int) -> "PhraseTable":
        names, longest = tuple(bundle.settings["names"]), operator.index(bundle.settings["longest"])
        sources = Sentences.from_bundle(bundle.parts["sources"], source_words)
        stored = bundle.parts["entries"]
        targets = Sentences.from_bundle(stored, target_words)
        narrowed = stored.arrays["links"].dtype == np.uint8
        bits, real = (np.uint8, np.float16) if narrowed else (np.uint32, np.float32)
        entries = Phrases(
            *targets,
            stored.array("links", bits, len(targets.words)),
            stored.array("features", real, targets.size, len(names)),
            stored.array("reordering", real, targets.size, 0 if narrowed else len(ORIENTATIONS)),
        )
        offsets = checked_offsets(bundle, entries.size, empty_runs=False)
        if len(offsets) != len(sources.offsets) or not 1 <= longest <= MAX_SOURCE_WORDS:
            raise ValueError("the source phrases do not match the entries")
        keys = bundle.array("keys", np.uint64, sources.size)
        keyed = bundle.array("keyed", np.int32, sources.size, within=range(sources.size))
        return cls(names, sources, offsets, entries, keys, keyed, longest)


@kernel
def _find(keys: UInt64s, longest: int, text: Sentences, found: Int64s) -> int:
    """Write the start, length and place in `keys` of each listed run, and return their number."""
    count = 0
    for sentence in range(len(text.offsets) - 1 if len(keys) else 0):
        end = text.offsets[sentence + 1]
        for start in range(text.offsets[sentence], end):
            key = np.uint64(0)
            for length in range(1, min(longest, end - start) + 1):
                key = extend_key(key, text.words[start + length - 1])
                place = last_at_most(keys, key)
                found[0, count], found[1, count], found[2, count] = start, length, place
                count += keys[place] == key
    return count


@inlined
def last_at_most(ordered: Array, value: Any) -> int:
    """The place of the last item that is no greater, or 0. It has no branch to mispredict."""
    first, size = 0, len(ordered)
    while size > 1:
        half = size >> 1
        first += half * (ordered[np.uint64(first + half)] <= value)
        size -= half
    return first


def links_from_bits(bits: Array, offsets: Int64s, shifts: Int64s | None = None) -> Links:
    """Unpack `Phrases.links`. `offsets` groups the words, and `shifts` moves each one's bits."""
    places = np.arange(int(bits.max(initial=0)).bit_length(), dtype=np.uint32)
    words, sources = np.nonzero(bits[:, None] >> places & 1)
    owners = owners_of(offsets, words)
    return Links(
        (sources if shifts is None else sources + shifts[words]).astype(np.int32),
        (words - offsets[owners]).astype(np.int32),
        offsets_of(np.bincount(owners, minlength=len(offsets) - 1)),
    )


def best_in_groups(groups: Array, scores: Array, limit: int) -> Int64s:
    """The indices of each group's `limit` highest scores: by group, then best first."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    return order.compress(np.arange(len(order)) - np.searchsorted(ordered, ordered) < limit)
