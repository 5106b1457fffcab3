"""One side of a word-aligned corpus, laid out token by token for phrase extraction."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.runtime.arrays import Array, Bytes, Int32s, Int64s, offsets_of, ranges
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
    literals: (
        Int64s  # [word]: its `linked.literal`. The sums over the sides of a phrase pair are equal.
    )

    def take(self, sentences: Int64s) -> "LinkedSide":
        lengths = np.diff(self.offsets)[sentences]
        tokens = ranges(self.offsets[sentences], lengths)
        by_token: list[Array] = [each[tokens] for each in self[2:-1]]
        low, high, links, costs = by_token
        offsets = offsets_of(lengths)
        return LinkedSide(self.words[tokens], offsets, low, high, links, costs, self.literals)

    def to_bundle(self) -> Bundle:
        return Bundle(arrays=self._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle, vocabulary: int) -> "LinkedSide":
        literals = bundle.array("literals", np.int64)
        words, offsets = Sentences.from_bundle(bundle, min(vocabulary, len(literals)))
        low = bundle.array("low", np.int8, len(words), within=range(UNLINKED + 1))
        links, costs = (bundle.array(name, np.uint8, len(words)) for name in ("links", "costs"))
        return cls(
            words, offsets, low, bundle.array("high", np.int8, len(words)), links, costs, literals
        )
