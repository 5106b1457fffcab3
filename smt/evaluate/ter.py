"""The edits that TER counts (Snover et al. 2006), with sacreBLEU's limits and tie-breaks.

A greedy search shifts the run of words that lowers the edit distance most, until none does. The
edits are the shifts made plus the distance left.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Bools, Int32s
from smt.runtime.jit.kernel import helper, kernel

_LONGEST_RUN, _FARTHEST_SHIFT, _MOST_TRIALS, _BAND = 10, 50, 1000, 25
_UNREACHED = 1 << 30

_Shift = tuple[int, int, int, int]  # The least is best: distance left, minus size, start, place.


class _Buffers(NamedTuple):
    costs: Int32s  # [i, j]: the distance between the first i words and the first j wanted.
    shifted: Int32s
    wrong: Bools  # For each word, whether it is edited.
    missed: Bools  # The same for each wanted word.
    after: Int32s  # [j]: how many words the first j wanted ones are aligned with.


def count_edits(words: Int32s, wanted: Int32s) -> int:
    """The fewest edits found that turn one list of word ids into the other."""
    n, m = len(words), len(wanted)
    if not (n and m):
        return n + m
    costs = np.full((n + 1, m + 1), _UNREACHED, np.int32)
    costs[0] = np.arange(m + 1)
    flags = np.empty(n, np.bool_), np.empty(m, np.bool_)
    buffers = _Buffers(costs, np.empty(n, np.int32), *flags, np.zeros(m + 1, np.int32))
    return _search(words.copy(), wanted, buffers)


@kernel
def _search(words: Int32s, wanted: Int32s, buffers: _Buffers) -> int:
    shifts = trials = 0
    while True:
        distance = _distance(words, wanted, buffers.costs)
        _align(words, wanted, buffers)
        (left, minus_size, start, place), trials = _best_shift(words, wanted, buffers, trials)
        if left >= distance or trials >= _MOST_TRIALS:
            return shifts + distance
        _shift(words, start, -minus_size, place, buffers.shifted)
        for i in range(len(words)):
            words[i] = buffers.shifted[i]
        shifts += 1


@helper
def _best_shift(
    words: Int32s, wanted: Int32s, buffers: _Buffers, trials: int
) -> tuple[_Shift, int]:
    """Try moving each run with a wrong word to where the reference misses it."""
    costs, shifted, wrong, missed, after = buffers
    best = _UNREACHED, 0, 0, 0
    for i in range(len(words)):
        for j in range(max(0, i - _FARTHEST_SHIFT), min(len(wanted), i + _FARTHEST_SHIFT + 1)):
            is_wrong = is_missed = False
            for size in range(1, 1 + min(_LONGEST_RUN, len(words) - i, len(wanted) - j)):
                if words[i + size - 1] != wanted[j + size - 1] or trials >= _MOST_TRIALS:
                    break
                is_wrong, is_missed = (
                    is_wrong or wrong[i + size - 1],
                    is_missed or missed[j + size - 1],
                )
                if not (is_wrong and is_missed) or i < after[j + 1] <= i + size:
                    continue
                for k in range(j, j + size + 1):
                    if k == j or after[k] != after[k - 1]:
                        _shift(words, i, size, after[k], shifted)
                        shift = _distance(shifted, wanted, costs), -size, i, after[k]
                        if shift < best:
                            best = shift
                        trials += 1
    return best, trials


@helper
def _distance(words: Int32s, wanted: Int32s, costs: Int32s) -> int:
    """Levenshtein distance, within a band about the diagonal."""
    n, m = len(words), len(wanted)
    slope = m / n
    band = math.ceil(slope / 2 + _BAND) if slope / 2 > _BAND else _BAND
    for i in range(1, n + 1):
        middle = math.floor(i * slope)
        for j in range(max(0, middle - band), m + 1 if i == n else min(m + 1, middle + band)):
            cost = costs[i - 1, j] + 1
            if j:
                replaced = costs[i - 1, j - 1] + (words[i - 1] != wanted[j - 1])
                cost = min(cost, replaced, costs[i, j - 1] + 1)
            costs[i, j] = cost
    return int(costs[n, m])


@helper
def _align(words: Int32s, wanted: Int32s, buffers: _Buffers) -> None:
    """Trace the costs back, preferring a match or substitution, and then dropping a word."""
    costs, _, wrong, missed, after = buffers
    i, j = len(words), len(wanted)
    while i or j:
        if i and j and costs[i, j] == costs[i - 1, j - 1] + (words[i - 1] != wanted[j - 1]):
            wrong[i - 1] = missed[j - 1] = words[i - 1] != wanted[j - 1]
            after[j] = i
            i, j = i - 1, j - 1
        elif i and costs[i, j] == costs[i - 1, j] + 1:
            wrong[i - 1] = True
            i -= 1
        else:
            missed[j - 1], after[j] = True, i
            j -= 1


@helper
def _shift(words: Int32s, start: int, size: int, place: int, shifted: Int32s) -> None:
    """Move a run of words to before the word at `place`; a place inside it is its new start."""
    to = place - size if place > start + size else min(place, len(words) - size)
    for k in range(len(words) - size):
        shifted[k + size * (k >= to)] = words[k + size * (k >= start)]
    for k in range(size):
        shifted[to + k] = words[start + k]
