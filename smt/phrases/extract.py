"""Extract the phrase pairs that are consistent with the word links (Och and Ney 2004).

Such a pair holds a link, and no link leads from inside it to outside it. The rule is symmetric, so
swapping the sides gives the same pairs.
"""

from typing import NamedTuple

import numpy as np

from smt.phrases.linked import LinkedSide
from smt.phrases.table import DISCONTINUOUS, MONOTONE, SWAP, extend_key
from smt.runtime.arrays import Array, Int32s, Int64s, offsets_of, owners_of
from smt.runtime.disk import zeros
from smt.runtime.jit.intrinsics import prefetch
from smt.runtime.jit.kernel import inlined, kernel

LONGEST_PHRASE = 7
TOKENS_IN_A_PART = 50_000
_AHEAD = 3
_Box = tuple[int, int, int, int]  # A span of the source and one of the target.

OCCURRENCE = np.dtype(
    [
        ("source_key", np.uint64),
        ("target_key", np.uint64),
        ("source_at", np.int64),
        ("target_at", np.int64),
        ("source_start", np.int16),  # Within its sentence.
        ("source_length", np.int8),
        ("target_length", np.int8),
        ("before", np.int8),
        ("after", np.int8),
        ("source_lexical", np.float32),
        ("target_lexical", np.float32),
    ]
)


class Spans(NamedTuple):
    """The runs of `shortest` to `longest` words that start at these tokens."""

    starts: Int64s
    shortest: int
    longest: int


def extract(source: LinkedSide, target: LinkedSide, spans: Spans) -> Array:
    """Each OCCURRENCE of a phrase pair whose source phrase is one of these spans."""
    sentences = owners_of(source.offsets, spans.starts)
    found = np.empty((spans.longest + 2) * len(sentences), OCCURRENCE)
    count = _extract(source, target, spans, sentences, found)
    if count > len(found):
        found = np.empty(count, OCCURRENCE)
        _extract(source, target, spans, sentences, found)
    return found[:count]


@kernel
def _extract(
    source: LinkedSide, target: LinkedSide, spans: Spans, sentences: Int64s, found: Array
) -> int:
    """Write as many occurrences as fit, and return how many there are."""
    count = 0
    for index in range(len(sentences)):
        coming = min(index + _AHEAD, len(sentences) - 1)
        _prefetch_near(source, target, sentences[coming], spans.starts[coming])
        sentence = sentences[index]
        source_at, target_at = source.offsets[sentence], target.offsets[sentence]
        length = source.offsets[sentence + 1] - source_at
        start = spans.starts[index] - source_at
        low, high = 1 << 20, -1
        for end in range(start + 1, min(start + spans.longest, length) + 1):
            low = min(low, source.low[source_at + end - 1])
            high = max(high, source.high[source_at + end - 1])
            if high - low >= LONGEST_PHRASE:
                break
            agrees = high >= 0 and end - start >= spans.shortest
            for token in range(target_at + low, target_at + high + 1):
                agrees &= target.low[token] >= start and target.high[token] < end
            if agrees:
                count = _widen(source, target, sentence, (start, end, low, high + 1), found, count)
    return count


@inlined
def _prefetch_near(source: LinkedSide, target: LinkedSide, sentence: int, token: int) -> None:
    """A part's tokens lie all over the corpus; a translation is mostly near the same position."""
    opposite = target.offsets[sentence] + token - source.offsets[sentence]
    for side, place in (source, token), (target, opposite):
        prefetch(side.words, place)
        prefetch(side.low, place)
        prefetch(side.high, place)
        prefetch(side.lexical, place)


@inlined
def _widen(
    source: LinkedSide, target: LinkedSide, sentence: int, box: _Box, found: Array, count: int
) -> int:
    """Pair `start:end` with `low:high` of the target, and with unlinked words around that."""
    start, end, low, high = box
    source_at, target_at = source.offsets[sentence], target.offsets[sentence]
    left = _linked_neighbour(target, sentence, low - 1, -1)
    right = _linked_neighbour(target, sentence, high, 1)
    source_left = _linked_neighbour(source, sentence, start - 1, -1)
    source_right = _linked_neighbour(source, sentence, end, 1)
    before = _orientation(source, target, sentence, left, source_left, source_right)
    after = _orientation(source, target, sentence, right, source_right, source_left)
    key, literals, lexical = _describe(source, source_at + start, source_at + end)
    for first in range(max(left + 1, high - LONGEST_PHRASE), low + 1):
        for stop in range(high, min(right, first + LONGEST_PHRASE) + 1):
            other = _describe(target, target_at + first, target_at + stop)
            if other[1] != literals:
                continue
            if count < len(found):
                pair = found[count]
                pair.source_key, pair.target_key = key, other[0]
                pair.source_at, pair.target_at = source_at + start, target_at + first
                pair.source_start = start
                pair.source_length, pair.target_length = end - start, stop - first
                pair.before, pair.after = before, after
                pair.source_lexical, pair.target_lexical = lexical, other[2]
            count += 1
    return count


@inlined
def _linked_neighbour(side: LinkedSide, sentence: int, position: int, step: int) -> int:
    """The first linked position from here on, or the one just outside the sentence."""
    first, length = side.offsets[sentence], side.offsets[sentence + 1] - side.offsets[sentence]
    while 0 <= position < length and side.high[first + position] < 0:
        position += step
    return position


@inlined
def _orientation(
    source: LinkedSide, target: LinkedSide, sentence: int, neighbour: int, same: int, opposite: int
) -> int:
    """Whether a target neighbour is linked to the source neighbour on the same side or the other.

    The ends of the two sentences count as linked to each other.
    """
    token = target.offsets[sentence] + neighbour
    if neighbour < 0:
        low = high = -1
    elif token == target.offsets[sentence + 1]:
        low = high = source.offsets[sentence + 1] - source.offsets[sentence]
    else:
        low, high = target.low[token], target.high[token]
    if (low <= same <= high) == (low <= opposite <= high):
        return DISCONTINUOUS
    return MONOTONE if low <= same <= high else SWAP


@inlined
def _describe(side: LinkedSide, start: int, end: int) -> tuple[np.uint64, int, float]:
    """A phrase's key, sum of literals and lexical weight."""
    key, literals, lexical = np.uint64(0), 0, 0.0
    for token in range(start, end):
        key = extend_key(key, side.words[token])
        literals += side.literals[side.words[token]]
        lexical += side.lexical[token]
    return key, literals, lexical


def split_spans(side: LinkedSide) -> list[Spans]:
    """All of a side's spans, in parts, so that all occurrences of a phrase fall in one part.

    Single words are dealt out by their hash, and longer spans by that of their first two words. So
    not even the commonest word brings all the phrases that it starts into one part.
    """
    return [
        Spans(starts, shortest, longest)
        for shortest, longest in ((1, 1), (2, LONGEST_PHRASE))
        for starts in _starts_by_part(side, shortest)
    ]


def _starts_by_part(side: LinkedSide, head: int) -> list[Int64s]:
    sizes = np.zeros(len(side.words) // TOKENS_IN_A_PART + 1, np.int64)
    _deal(side.words, side.offsets, head, sizes, np.zeros(0, np.int64))
    cuts = offsets_of(sizes)
    starts = zeros(cuts[-1], np.int64)
    _deal(side.words, side.offsets, head, cuts[:-1].copy(), starts)
    return np.split(starts, cuts[1:-1])


@kernel
def _deal(words: Int32s, offsets: Int64s, head: int, free: Int64s, out: Int64s) -> None:
    """Put each start of `head` words in its part's next `free` place; with no `out`, only count."""
    for sentence in range(len(offsets) - 1):
        for start in range(offsets[sentence], offsets[sentence + 1] - head + 1):
            key = np.uint64(0)
            for token in range(start, start + head):
                key = extend_key(key, words[token])
            part = key % np.uint64(len(free))
            if len(out):
                out[free[part]] = start
            free[part] += 1
