"""The likeliest order of a sentence's words.

It is made by swapping neighbouring blocks of words. Dynamic programming finds the swaps, none of
them overlapping, whose pairs of words have the greatest sum of log odds.
"""

import numpy as np

from smt.order.network import FURTHEST
from smt.runtime.arrays import Array, Float32s, Int64s
from smt.runtime.jit.kernel import kernel
from smt.text.sentences import Sentences

_STEP = np.dtype([("gain", np.float32), ("middle", np.int64), ("end", np.int64)], align=True)
# Added to each pair's log odds, since free translations hide many of the swaps that grammar needs.
BOLDNESS = np.float32(0.5)
_IMPLAUSIBLE = -3.0


def plausible_reach(odds: Float32s) -> Int64s:
    """For each token, how many from it on include all that could plausibly overtake it."""
    return np.asarray(((odds > _IMPLAUSIBLE) * np.arange(2, FURTHEST + 2)).max(axis=1))


def preordered(odds: Float32s, text: Sentences, walls: Int64s | None = None) -> Int64s:
    """Each token's new place. A swap that starts at a token covers at most its `walls` tokens."""
    places = np.arange(len(odds))
    reach = text.offsets[1:][text.owners] - places
    reach = reach if walls is None else np.minimum(reach, walls)
    _swap_blocks(odds + BOLDNESS, reach, np.zeros(len(odds) + 1, _STEP), places)
    return places


@kernel
def _swap_blocks(odds: Float32s, reach: Int64s, best: Array, places: Int64s) -> None:
    for start in range(len(odds) - 1, -1, -1):
        own = best[start]
        own.gain, own.middle, own.end = best[start + 1].gain, start + 1, start + 1
        stop = start + min(reach[start], FURTHEST + 1)
        # The two ends of a swap must themselves be likelier to change places than not.
        for end in range(start + 2, stop + 1):
            for middle in range(start + 1, end if odds[start, end - start - 2] > 0 else 0):
                gain = best[end].gain
                for word in range(start, middle):
                    for other in range(middle, end):
                        gain += odds[word, other - word - 1]
                if gain > own.gain:
                    own.gain, own.middle, own.end = gain, middle, end
    start = 0
    while start < len(odds):
        middle, end = best[start].middle, best[start].end
        for word in range(start, end):
            places[word] += end - middle if word < middle else start - middle
        start = end
