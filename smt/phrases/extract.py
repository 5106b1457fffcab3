"""Extract the phrase pairs that are consistent with the word links (Och and Ney 2004).

Such a pair holds a link, and no link leads from inside it to outside it. The rule is symmetric, so
swapping the sides gives the same pairs.
"""

import numpy as np

from smt.phrases.side import COST_STEPS, UNLINKED, LinkedSide
from smt.phrases.table import DISCONTINUOUS, MONOTONE, SWAP, extend_key, last_at_most
from smt.runtime.arrays import Array, Bools, Int32s
from smt.runtime.jit.kernel import helper, inlined, kernel

LONGEST_PHRASE = 7
MOST_WIDENINGS = LONGEST_PHRASE * (LONGEST_PHRASE + 1) // 2
_Box = tuple[int, int, int, int]  # A span of the source and one of the target.

OCCURRENCE = np.dtype(
    [
        ("target_key", np.uint64),
        ("target_at", np.int64),
        ("source_start", np.int16),  # Within its sentence.
        ("target_length", np.int8),
        ("before", np.int8),
        ("after", np.int8),
        ("source_lexical", np.float32),
        ("target_lexical", np.float32),
    ]
)


def extracted_from(
    source: LinkedSide, target: LinkedSide, tokens: Int32s, length: int, key: np.uint64
) -> Bools:
    """Whether the source phrase at each token is paired with the target phrase of this key."""
    out = np.zeros(len(tokens), np.bool_)
    _mark(source, target, tokens, length, key, np.empty(MOST_WIDENINGS, OCCURRENCE), out)
    return out


@kernel
def _mark(
    source: LinkedSide,
    target: LinkedSide,
    tokens: Int32s,
    length: int,
    key: np.uint64,
    found: Array,
    out: Bools,
) -> None:
    for number, token in enumerate(tokens):
        for each in range(extract_at(source, target, token, length, found)):
            out[number] |= found[each].target_key == key


@helper
def extract_at(
    source: LinkedSide, target: LinkedSide, token: int, length: int, found: Array
) -> int:
    """Write each OCCURRENCE whose source is these words, and return how many there are.

    `found` must have room for MOST_WIDENINGS. Words that run into the next sentence have none.
    """
    sentence = last_at_most(source.offsets, token)
    start, target_at = token - source.offsets[sentence], target.offsets[sentence]
    if token + length > source.offsets[sentence + 1]:
        return 0
    low, high = UNLINKED, -1
    for own in range(token, token + length):
        low, high = min(low, source.low[own]), max(high, source.high[own])
    if not low <= high < min(low + LONGEST_PHRASE, target.offsets[sentence + 1] - target_at):
        return 0
    for other in range(target_at + low, target_at + high + 1):
        if target.low[other] < start or target.high[other] >= start + length:
            return 0
    return _widen(source, target, sentence, (start, start + length, low, high + 1), found)


@inlined
def _widen(source: LinkedSide, target: LinkedSide, sentence: int, box: _Box, found: Array) -> int:
    """Pair `start:end` with `low:high` of the target, and with unlinked words around that."""
    start, end, low, high = box
    source_at, target_at = source.offsets[sentence], target.offsets[sentence]
    left = _linked_neighbour(target, sentence, low - 1, -1)
    right = _linked_neighbour(target, sentence, high, 1)
    source_left = _linked_neighbour(source, sentence, start - 1, -1)
    source_right = _linked_neighbour(source, sentence, end, 1)
    before = _orientation(source, target, sentence, left, source_left, source_right)
    after = _orientation(source, target, sentence, right, source_right, source_left)
    _, literals, lexical = _describe(source, source_at + start, source_at + end)
    count = 0
    for first in range(max(left + 1, high - LONGEST_PHRASE), low + 1):
        for stop in range(high, min(right, first + LONGEST_PHRASE) + 1):
            other = _describe(target, target_at + first, target_at + stop)
            if other[1] == literals:
                pair = found[count]
                pair.target_key, pair.source_start = other[0], start
                pair.target_at, pair.target_length = target_at + first, stop - first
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
    key, literals, cost = np.uint64(0), 0, 0
    for token in range(start, end):
        key = extend_key(key, side.words[token])
        literals += side.literals[side.words[token]]
        cost += side.costs[token]
    return key, literals, -cost / COST_STEPS
