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
)
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import inlined
from smt.text.sentences import Sentences, checked_offsets

MAX_SOURCE_WORDS = 32  # One bit each in `Phrases.links`.
MONOTONE, SWAP, DISCONTINUOUS = range(3)
AFTER = 3  # Where the orientations to the next phrase start.
ORIENTATIONS = tuple(
    f"{kind} {side}" for side in ("before", "after") for kind in ("monotone", "swap", "jump")
)


class Phrases(NamedTuple):
    """Scored target phrases. Entry `n` has the words `words[offsets[n]:offsets[n + 1]]`."""

    words: Int32s
    offsets: Int64s
    links: NDArray[np.uint32]  # [word]: a bit for each source word that it translates.
    features: Float32s
    reordering: Float32s  # ln P of each of the ORIENTATIONS.

    @property
    def size(self) -> int:
        return len(self.features)

    @property
    def targets(self) -> Sentences:
        return Sentences(self.words, self.offsets)

    def take(self, rows: Array) -> "Phrases":
        starts = self.offsets.take(rows)
        lengths = self.offsets[1:].take(rows) - starts
        words = ranges(starts, lengths)
        return Phrases(
            self.words.take(words),
            offsets_of(lengths),
            self.links.take(words),
            self.features.take(rows, axis=0),
            self.reordering.take(rows, axis=0),
        )

    @classmethod
    def join(cls, parts: Sequence["Phrases"], columns: int = 0) -> "Phrases":
        """The features get at least so many `columns`, and those that a part lacks are 0."""
        columns = max(columns, *(part.features.shape[1] for part in parts))
        ends = list(accumulate(part.size for part in parts))
        features = np.zeros((ends[-1], columns), np.float32)
        for part, end in zip(parts, ends):
            features[end - part.size : end, : part.features.shape[1]] = part.features
        return cls(
            *Sentences.join([part.targets for part in parts]),
            np.concatenate([part.links for part in parts]),
            features,
            np.concatenate([part.reordering for part in parts]),
        )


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

    def match(self, text: Sentences) -> tuple[Matches, Int64s]:
        """Every run of the text that is a source phrase, and the rows of all their entries."""
        starts = np.arange(len(text.words) if len(self.keys) else 0)
        room = np.repeat(text.offsets[1:], text.lengths)[starts] - starts
        keys = np.zeros(len(starts), np.uint64)
        found = []
        for length in range(1, self.longest + 1):
            fits = np.flatnonzero(room >= length)
            keys = extend_key(keys[fits], text.words[starts[fits] + length - 1])
            order = np.argsort(keys)  # Searches in order share their first steps.
            starts, room, keys = starts[fits[order]], room[fits[order]], keys[order]
            places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            hits = np.flatnonzero(self.keys[places] == keys)
            found.append([starts[hits], np.full(len(hits), length), self.keyed[places[hits]]])
        matched = np.concatenate(found, axis=1)
        at, lengths, phrases = matched.take(np.argsort(matched[0], kind="stable"), axis=1)
        first = self.offsets[phrases]
        counts = self.offsets[phrases + 1] - first
        return Matches(at, lengths, counts), ranges(first, counts)

    def rows_of(self, phrases: Sentences) -> list[range]:
        """The entries of each of these phrases; none if it is not listed."""
        keys = phrase_keys(phrases)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        numbers, listed = self.keyed[places], self.keys[places] == keys
        starts, stops = self.offsets[numbers] * listed, self.offsets[numbers + 1] * listed
        return list(map(range, starts.tolist(), stops.tolist()))

    def pruned(self, longest: int, translations: int) -> "PhraseTable":
        """The source phrases up to this length, each with its first few entries."""
        kept = np.flatnonzero(self.sources.lengths <= longest)
        counts = np.minimum(np.diff(self.offsets)[kept], translations)
        entries = self.entries.take(ranges(self.offsets[kept], counts))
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
        entries = Phrases(
            *targets,
            stored.array("links", np.uint32, len(targets.words)),
            stored.array("features", np.float32, targets.size, len(names)),
            stored.array("reordering", np.float32, targets.size, len(ORIENTATIONS)),
        )
        offsets = checked_offsets(bundle, entries.size, empty_runs=False)
        if len(offsets) != len(sources.offsets) or not 1 <= longest <= MAX_SOURCE_WORDS:
            raise ValueError("the source phrases do not match the entries")
        keys = bundle.array("keys", np.uint64, sources.size)
        keyed = bundle.array("keyed", np.int32, sources.size, within=range(sources.size))
        return cls(names, sources, offsets, entries, keys, keyed, longest)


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
