"""The likeliest order of a sentence's words.

It is made by swapping neighbouring blocks of words. Dynamic programming finds the swaps, none of
them overlapping, whose pairs of words have the greatest sum of log odds.
"""

from typing import NamedTuple

import numpy as np

from smt.order.model import OrderModel
from smt.order.network import FURTHEST
from smt.runtime.arrays import Array, Bools, Float32s, Int64s
from smt.runtime.jit.kernel import kernel
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences

_STEP = np.dtype([("gain", np.float32), ("middle", np.int64), ("end", np.int64)], align=True)
_IMPLAUSIBLE = -3.0


class Ordering(NamedTuple):
    """What the order model makes of a text, by token."""

    odds: Float32s  # As `OrderModel.swap_odds` gives them; empty where there is no model.
    places: Int64s  # In the likeliest order.
    reach: Int64s  # So many tokens, from this one on, may be taken out of order.

    @classmethod
    def of(
        cls, model: OrderModel | None, text: Sentences, spelt: Corpus, walls: Bools | None = None
    ) -> "Ordering":
        """No word moves across the `walls`, nor further than the model finds plausible."""
        places = np.arange(len(text.words))
        stops = np.where(False if walls is None else walls, places, text.offsets[1:][text.owners])
        reach = np.minimum.accumulate(stops[::-1])[::-1] - places
        if model is None:
            return cls(np.zeros((0, FURTHEST), np.float32), places, reach)
        odds = model.swap_odds(text, spelt)
        plausible = ((odds > _IMPLAUSIBLE) * np.arange(2, FURTHEST + 2)).max(axis=1)
        reach = np.minimum(reach, plausible)
        _swap_blocks(odds, reach, np.zeros(len(odds) + 1, _STEP), places)
        return cls(odds, places, reach)


@kernel
def _swap_blocks(odds: Float32s, reach: Int64s, best: Array, places: Int64s) -> None:
    for start in range(len(odds) - 1, -1, -1):
        own = best[start]
        own.gain, own.middle, own.end = best[start + 1].gain, start + 1, start + 1
        stop = start + reach[start]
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
