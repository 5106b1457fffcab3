"""How alike the words of each sentence pair are to an encoder.

Each sentence's vectors are first centred, which removes most of what tells the languages apart.
The rest of that is learnt from the text itself: subwords that are each other's nearest show in
which directions translations differ, and those directions are shrunk.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smt.align.encoder.model import Encoded
from smt.runtime.arrays import Float32s, Int64s

Sides = tuple[Encoded, Encoded]

_SHARPNESS = 30
_CENTRING_PRIOR = 2  # Subwords at the origin, so that a sentence of one word keeps its direction.
_LEAST_SMOOTHING, _SMOOTHING_PAIRS = 0.3, 2000


class Similarity(NamedTuple):
    """[source word, target word], each the greatest over their subwords."""

    cosines: Float32s
    agreement: Float32s  # The geometric mean of the two softmaxes.


class Whitening(NamedTuple):
    means: list[Float32s]  # [side]
    whitening: Float32s

    @classmethod
    def learn(cls, sides: Sides) -> "Whitening":
        nearest = []
        for (left, _), (right, _) in _centred(sides):
            cosines = unit(left) @ unit(right).T
            partners = cosines.argmax(axis=1)
            mutual = cosines.argmax(axis=0)[partners] == np.arange(len(left))
            nearest.append((left[mutual], right[partners[mutual]]))
        left, right = map(np.vstack, zip(*nearest))
        trust = np.float32(len(left) / (len(left) + _SMOOTHING_PAIRS))
        means = [trust * each.mean(axis=0) for each in (left, right)]
        differences = (left - means[0]) - (right - means[1])
        spreads, axes = np.linalg.eigh(differences.T @ differences / len(left))
        floor = (_LEAST_SMOOTHING + _SMOOTHING_PAIRS / len(left)) * spreads.mean() + 1e-6
        return cls(means, (axes / np.sqrt(spreads.clip(0) + floor)).astype(np.float32))

    def similarities(self, sides: Sides) -> Iterator[Similarity]:
        shifts = [mean @ self.whitening for mean in self.means]
        source, target = (side._replace(vectors=side.vectors @ self.whitening) for side in sides)
        for (left, rows), (right, columns) in _centred((source, target)):
            cosines = unit(left - shifts[0]) @ unit(right - shifts[1]).T
            both = softmax(_SHARPNESS * cosines, 0) * softmax(_SHARPNESS * cosines, 1)
            yield Similarity(*(_by_word(each, rows, columns) for each in (cosines, np.sqrt(both))))


def softmax(scores: Float32s, axis: int) -> Float32s:
    weights = np.exp(scores - scores.max(axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis, keepdims=True))


def _centred(sides: Sides) -> Iterator[list[tuple[Float32s, Int64s]]]:
    for number in range(len(sides[0].sentences) - 1):
        pair = (side.sentence(number) for side in sides)
        yield [(own - own.sum(axis=0) / (len(own) + _CENTRING_PRIOR), at) for own, at in pair]


def unit(vectors: Float32s) -> Float32s:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))


def _by_word(values: Float32s, rows: Int64s, columns: Int64s) -> Float32s:
    return np.maximum.reduceat(np.maximum.reduceat(values, rows, 0), columns, 1)
