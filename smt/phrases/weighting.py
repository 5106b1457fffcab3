"""How much the pairs of each corpus count, in training text that was joined from several."""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Float64s, Int64s
from smt.runtime.files.store import Bundle
from smt.text.sentences import checked_offsets


class Weighting(NamedTuple):
    offsets: Int64s  # Where each corpus's pairs start.
    weights: Float64s  # [corpus]: the greatest is 1.

    @classmethod
    def even(cls, pairs: int) -> "Weighting":
        return cls(np.array([0, pairs]), np.ones(1))

    @property
    def is_even(self) -> bool:
        return bool((self.weights == 1).all())

    def by_pair(self) -> Float64s:
        return np.repeat(self.weights, np.diff(self.offsets))

    def multiples(self) -> Float64s:
        """The weights, scaled so that the least is 1."""
        return np.asarray(self.weights / self.weights.min())

    def to_bundle(self) -> Bundle:
        return Bundle(arrays=self._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle, pairs: int) -> "Weighting":
        offsets = checked_offsets(bundle, pairs)
        weights = bundle.array("weights", np.float64, len(offsets) - 1)
        if not (weights.min() > 0 and weights.max() == 1):
            raise ValueError("a corpus's weight is out of range")
        return cls(offsets, weights)
