"""BLEU's counts for candidates in word ids. Tuning needs them for a million candidates."""

import numpy as np

from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s
from smt.runtime.jit.kernel import kernel
from smt.text.sentences import Sentences

ORDER = 4


def bleu_counts(candidates: Sentences, owners: Int64s, references: Sentences) -> Float32s:
    """Each candidate's matches of each order, its n-grams of each, and its reference's length."""
    matches = np.zeros((candidates.size, ORDER), np.float32)
    room = references.lengths.max(initial=0) + 1
    _count_matches(candidates, owners, references, np.empty((2, room), np.int32), matches)
    totals = np.maximum(candidates.lengths[:, None] - np.arange(ORDER), 0)
    return np.hstack([matches, totals, references.lengths[owners, None]], dtype=np.float32)


def log_bleu(counts: Float64s) -> float:
    """ln BLEU of summed counts, smoothed just enough to be finite."""
    matches, totals = counts[:ORDER] + 0.1, counts[ORDER:-1] + 0.1
    return float(np.log(matches / totals).mean() + min(0, 1 - counts[-1] / totals[0]))


@kernel
def _count_matches(
    candidates: Sentences, owners: Int64s, references: Sentences, work: Int32s, matches: Float32s
) -> None:
    """`runs[j]` is how many words match up to reference word `j`; `used[j]` has a bit per order."""
    runs, used = work[0], work[1]
    for candidate in range(len(owners)):
        owner = owners[candidate]
        reference = references.words[references.offsets[owner] : references.offsets[owner + 1]]
        for place in range(len(reference)):
            runs[place] = used[place] = 0
        for token in range(candidates.offsets[candidate], candidates.offsets[candidate + 1]):
            word, diagonal, counted = candidates.words[token], 0, 0
            for place in range(len(reference)):
                run = min(diagonal + 1, ORDER) if reference[place] == word else 0
                diagonal, runs[place] = runs[place], run
                fresh = ((1 << run) - 1) & ~used[place] & ~counted
                used[place] |= fresh
                counted |= fresh
            for order in range(ORDER):
                matches[candidate, order] += counted >> order & 1
