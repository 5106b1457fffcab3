"""A suffix array: a text's positions, sorted by the words that follow (Manber and Myers 1993).

So the occurrences of any phrase stand together. Only a phrase's length of each suffix is sorted,
and a suffix runs on into the next sentence.
"""

from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple

import numpy as np

from smt.phrases.extract import LONGEST_PHRASE
from smt.runtime.arrays import Int32s, Int64s, offsets_of, split_work
from smt.runtime.disk import blocks, zeros
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job
from smt.text.sentences import Sentences

TOKENS_IN_A_PART = 50_000

Part = tuple[int, int]  # A run of the suffixes that has all of those of some first words.


class Ranges(NamedTuple):
    """Phrase `n` has `lengths[n]` words, and stands at each of `positions[lows[n]:highs[n]]`."""

    lows: Int64s
    highs: Int64s
    lengths: Int64s


class Suffixes(NamedTuple):
    positions: Int32s
    buckets: Int64s  # Those that start with word `w` are `positions[buckets[w]:buckets[w + 1]]`.

    @classmethod
    def of(cls, words: Int32s, vocabulary: int, job: Job) -> "Suffixes":
        counts = np.zeros(vocabulary, np.int64)
        for block in blocks(words):
            counts += np.bincount(block, minlength=vocabulary)
        suffixes = cls(zeros(len(words), np.int32), offsets_of(counts))
        _deal(words, suffixes.buckets.copy(), suffixes.positions)

        def sort(part: Part) -> None:
            own = suffixes.positions[slice(*part)]
            columns = [_words_at(words, own, depth) + 1 for depth in range(LONGEST_PHRASE + 1)]
            keys = [first << 32 | second for first, second in zip(columns[::2], columns[1::2])]
            own[:] = own[np.lexsort(keys[::-1])]

        list(job.map(sort, suffixes.parts()))
        return suffixes

    def parts(self) -> list[Part]:
        runs = split_work(self.buckets, TOKENS_IN_A_PART)
        return [(int(self.buckets[first]), int(self.buckets[last])) for first, last in runs]

    def phrases(self, words: Int32s, part: Part, more_than: int) -> Ranges:
        """A part's single words, and its longer phrases that occur more than so many times."""
        own, found = self.positions[slice(*part)], []
        is_new = np.zeros(len(own), np.bool_)
        for depth in range(LONGEST_PHRASE):
            is_new |= np.diff(_words_at(words, own, depth), prepend=-2) != 0
            lows = np.flatnonzero(is_new)
            highs = np.append(lows[1:], len(own))[: len(lows)]
            kept = highs - lows > (more_than if depth else 0)
            lengths = np.full(kept.sum(), depth + 1)
            found.append([lows[kept] + part[0], highs[kept] + part[0], lengths])
        return Ranges(*np.concatenate(found, axis=1))

    def rare_phrases(self, words: Int32s, text: Sentences, at_most: int) -> tuple[Int64s, Ranges]:
        """The starts of the text's phrases of several words that occur at most so many times."""
        found = np.empty((4, len(text.words) * (LONGEST_PHRASE - 1)), np.int64)
        count = _find_rare(self, words, text, at_most, found)
        return found[0, :count], Ranges(*found[1:, :count])

    def places_of(self, words: Int32s, phrase: list[int]) -> Int32s:
        """Wherever it stands in the text."""

        def key(place: int) -> list[int]:
            return [*words[place : place + len(phrase)].tolist()]

        low = bisect_left(self.positions, phrase, key=key)
        return self.positions[low : bisect_right(self.positions, phrase, low, key=key)]


def _words_at(words: Int32s, positions: Int32s, depth: int) -> Int64s:
    """Past the end of the text, -1."""
    places = positions.astype(np.int64) + depth
    return np.where(places < len(words), words.take(places, mode="clip"), np.int64(-1))


@kernel
def _deal(words: Int32s, free: Int64s, positions: Int32s) -> None:
    for position, word in enumerate(words):
        positions[free[word]] = position
        free[word] += 1


@inlined
def _first_from(
    positions: Int32s, words: Int32s, low: int, high: int, depth: int, word: Any
) -> int:
    """Of suffixes that agree up to this depth, the first that has at least this word there."""
    while low < high:
        middle = (low + high) >> 1
        place = positions[np.uint64(middle)] + depth
        if place >= len(words) or words[np.uint64(place)] < word:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _find_rare(
    suffixes: Suffixes, words: Int32s, text: Sentences, at_most: int, out: Int64s
) -> int:
    (positions, buckets), count = suffixes, 0
    for sentence in range(len(text.offsets) - 1):
        end = text.offsets[sentence + 1]
        for start in range(text.offsets[sentence], end):
            if not 0 <= text.words[start] < len(buckets) - 1:
                continue
            low, high = buckets[text.words[start]], buckets[text.words[start] + 1]
            for depth in range(1, min(LONGEST_PHRASE, end - start)):
                word = np.int64(text.words[start + depth])
                low = _first_from(positions, words, low, high, depth, word)
                high = _first_from(positions, words, low, high, depth, word + 1)
                if low == high:
                    break
                if high - low <= at_most:
                    out[0, count], out[1, count], out[2, count] = start, low, high
                    out[3, count] = depth + 1
                    count += 1
    return count
