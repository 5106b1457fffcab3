"""Split a corpus's spans into parts, so that all occurrences of a phrase fall in one part.

Single words are dealt out by their hash, and longer spans by that of their first two words. So not
even the commonest word brings all the phrases that it starts into one part.
"""

import numpy as np

from smt.phrases.extract import LONGEST_PHRASE, Spans
from smt.phrases.linked import LinkedSide
from smt.phrases.table import extend_key
from smt.runtime.arrays import Int32s, Int64s, offsets_of
from smt.runtime.disk import zeros
from smt.runtime.jit.kernel import kernel

TOKENS_IN_A_PART = 50_000


def split_spans(side: LinkedSide) -> list[Spans]:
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
