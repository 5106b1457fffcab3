"""One side of a word-aligned corpus, laid out token by token for phrase extraction."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.runtime.arrays import Bytes, Int32s, Int64s, runs_of
from smt.runtime.files.store import Bundle
from smt.text.sentences import Sentences

UNLINKED = 127  # Positions take one byte, so a sentence must be shorter than this.
COST_STEPS = 16  # In a unit of a lexical weight's logarithm.


class LinkedSide(NamedTuple):
    """One side's sentences, and what each token is linked to in the other side's sentence."""

    words: Int32s
    offsets: Int64s
    low: NDArray[np.int8]  # The first linked position, or UNLINKED.
    high: NDArray[np.int8]  # The last linked position, or -1.
    links: Bytes  # Bit `k` is set if position `low + k` is linked.
    costs: Bytes  # Minus its lexical weight, in COST_STEPS. See `linked.lexical_weights`.
    literals: Int64s  # [word]: its `linked.literal`. A phrase pair's sides have equal sums.

    def take(self, sentences: Int64s) -> "LinkedSide":
        tokens, offsets = runs_of(self.offsets, sentences)
        links = self.low[tokens], self.high[tokens], self.links[tokens]
        return LinkedSide(self.words[tokens], offsets, *links, self.costs[tokens], self.literals)

    def to_bundle(self) -> Bundle:
        return Bundle(arrays=self._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle, vocabulary: int) -> "LinkedSide":
        literals = bundle.array("literals", np.int64)
        words, offsets = Sentences.from_bundle(bundle, min(vocabulary, len(literals)))
        low = bundle.array("low", np.int8, len(words), within=range(UNLINKED + 1))
        high = bundle.array("high", np.int8, len(words))
        links, costs = (bundle.array(name, np.uint8, len(words)) for name in ("links", "costs"))
        return cls(words, offsets, low, high, links, costs, literals)
