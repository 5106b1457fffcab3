"""An encoder's evidence for groups of sentences.

Two subwords have the affinity k(x, y) = exp(β cos(x, y)), and z(y) is y's mean affinity by chance.
The ratio k(x, y) / z(y) takes the place of t(y | x) / P(y) in the formula of `lexicon.py`. That
evidence thins out as a group grows, so the expected number of links is added, which does not:

    Σ k(x, y)² / ((N z(y) + Σ_x k(x, y)) (N z(x) + Σ_y k(x, y)))
"""

from typing import NamedTuple

import numpy as np

from smt.align.encoder.model import Encoder
from smt.align.encoder.similarity import Whitening, unit
from smt.align.sentences.lattice import Groups
from smt.align.sentences.lexicon import EXPLAINED, MOST_WORDS, tension_of
from smt.runtime.arrays import Float32s, Float64s, ranges
from smt.runtime.blas import single_threaded_blas
from smt.runtime.job import Job
from smt.text.corpus import Corpus

_SHARPNESS = 26  # β
_RIVALS = 400  # N: unrelated subwords that a link must outweigh.
_BACKGROUND = 1000  # Subwords of each side, against which z is measured.
_OFF_DIAGONAL = 0.5  # More than for stems, since a vector knows its context.
_RATIO_WEIGHT, _LINK_WEIGHT = 0.11, 3.0


class Encodable(NamedTuple):
    encoder: Encoder
    texts: list[Corpus]  # [side]: the sentences as they are written.


class Meaning(NamedTuple):
    given: Encodable
    whitening: Float32s
    means: list[Float32s]  # [side]
    background: list[Float32s]  # [side]: unit vectors.
    job: Job

    @classmethod
    def learn(cls, given: Encodable, paired: Groups, job: Job) -> "Meaning | None":
        """From groups that are mostly translations, or None if they have no words."""
        encoder, texts = given
        lengths = [paired.amounts(n, text.sentences.offsets) for n, text in enumerate(texts)]
        paired = paired.where((np.minimum(*lengths) > 0) & (np.maximum(*lengths) <= MOST_WORDS))
        if not len(paired.starts):
            return None
        source, target = (
            encoder.encode(Corpus(text.vocabulary, paired.joined(n, text.sentences)), job)
            for n, text in enumerate(texts)
        )
        sides = source.vectors, target.vectors
        means = [side.mean(axis=0) for side in sides]
        with single_threaded_blas():
            whitening = Whitening.learn((source, target)).whitening
            background = [
                unit((side[:: len(side) // _BACKGROUND + 1] - mean) @ whitening)
                for side, mean in zip(sides, means)
            ]
        return cls(given, whitening, means, background, job)

    def evidence(self, groups: Groups) -> Float64s:
        """Each sentence is encoded once, however many of the groups have it."""
        source, target = (self._subwords(groups, side) for side in (0, 1))
        with single_threaded_blas():
            return np.array([*map(_evidence, source, target)])

    def _subwords(self, groups: Groups, side: int) -> list["_Subwords"]:
        starts, stops = groups.starts[:, side], groups.stops[:, side]
        numbers = np.unique(ranges(starts, stops - starts))
        encoded = self.given.encoder.encode(self.given.texts[side].take(numbers), self.job)
        with single_threaded_blas():
            vectors = unit((encoded.vectors - self.means[side]) @ self.whitening)
            chances = _affinities(vectors, self.background[1 - side]).mean(axis=1)
        edges = encoded.words[encoded.sentences]
        return [
            _Subwords(vectors[first:stop][:MOST_WORDS], chances[first:stop][:MOST_WORDS])
            for first, stop in edges[numbers.searchsorted([starts, stops])].T
        ]


class _Subwords(NamedTuple):
    vectors: Float32s
    chances: Float32s  # z


def _affinities(left: Float32s, right: Float32s) -> Float32s:
    return np.asarray(np.exp(_SHARPNESS * (left @ right.T)))


def _evidence(source: _Subwords, target: _Subwords) -> float:
    affinities = _affinities(source.vectors, target.vectors)
    if not affinities.size:
        return 0.0
    rows, columns = ((np.arange(n, dtype=np.float32) + 0.5) / n for n in affinities.shape)
    nearness = (1 + tension_of(len(rows) + len(columns)) * abs(rows[:, None] - columns)) ** -2
    ratios, links = 0.0, np.ones_like(affinities)
    for axis, chances in (1, source.chances), (0, target.chances):
        nearby = (affinities * nearness).sum(axis) / nearness.sum(axis)
        expected = _OFF_DIAGONAL * affinities.mean(axis) + (1 - _OFF_DIAGONAL) * nearby
        ratios += np.log(1 - EXPLAINED + EXPLAINED * expected / chances).sum()
        links *= affinities / np.expand_dims(affinities.sum(axis) + _RIVALS * chances, axis)
    return float(_RATIO_WEIGHT * ratios + _LINK_WEIGHT * links.sum())
