"""N-grams as arrays, an order at a time: how a model is held while it is being made."""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Float32s, Float64s, Int32s

MAX_ORDER = 32
NGRAMS_AT_ONCE = 1 << 17  # N-grams that are worked on at once.
MOST_IN_MEMORY = 8_000_000  # While a model of more n-grams is made, its arrays wait on disk.


class Ngrams(NamedTuple):
    """The n-grams of one order. `contexts` and `suffixes` number n-grams of the order below.

    Unigram `w` is word `w`. The last three are the unknown word, STOP and START.
    """

    contexts: Int32s  # Without the last word.
    words: Int32s  # The last word.
    suffixes: Int32s  # Without the first word.

    @classmethod
    def unigrams(cls, size: int) -> "Ngrams":
        empty = np.zeros(size, np.int32)
        return cls(empty, np.arange(size, dtype=np.int32), empty)


class Level(NamedTuple):
    """The n-grams of one order, in any sequence, with natural logarithms of their weights."""

    ngrams: Ngrams
    log_probabilities: Float32s
    backoffs: Float32s


def slices(size: int) -> list[slice]:
    return [slice(start, start + NGRAMS_AT_ONCE) for start in range(0, size, NGRAMS_AT_ONCE)]


def logarithms(values: Float64s) -> Float32s:
    with np.errstate(divide="ignore"):
        return np.log(values, out=np.empty(len(values), np.float32))
