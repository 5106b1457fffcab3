"""Choose weights that maximise expected BLEU over n-best lists (Rosti et al. 2010).

Weights give each sentence a distribution over its candidates. BLEU of the expected counts is smooth
in the weights, so gradient ascent finds them, with no randomness.
"""

import logging
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from smt.decode.candidates import Candidates
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s, offsets_of
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.vectors import dot
from smt.text.sentences import Sentences

log = logging.getLogger(__name__)

Weights = dict[str, float]

ORDER = 4  # BLEU's. It is counted here, on word ids, as tuning has a million candidates.
_STEPS = 40
_STEP_SIZE = 0.02
_PULL_IN_WORDS = 60.0  # L2 regularisation toward the first weights, divided by the dev set's words.


class Pool(NamedTuple):
    """Candidates from all rounds so far. Sentence `n` has `offsets[n]:offsets[n + 1]`."""

    offsets: Int64s
    features: Float32s
    counts: Float32s

    @classmethod
    def of(cls, candidates: Candidates, references: Sentences) -> "Pool":
        counts = bleu_counts(candidates.targets, candidates.owners, references)
        return cls(candidates.offsets, candidates.features, counts)

    @property
    def bleu(self) -> float:
        """Of each sentence's first candidate."""
        return 100 * float(np.exp(log_bleu(self.counts[self.offsets[:-1]].sum(0, np.float64))))

    def merged(self, other: "Pool") -> "Pool":
        sentences = np.arange(len(self.offsets) - 1)
        owners = np.concatenate([np.repeat(sentences, np.diff(p.offsets)) for p in (self, other)])
        features = np.concatenate([self.features, other.features])
        mixers = np.random.default_rng(0).integers(1 << 32, size=features.shape[1], dtype=np.uint32)
        hashes = np.einsum("ij,j->i", features.view(np.uint32), mixers | 1)
        _, distinct = np.unique(owners << 32 | hashes, return_index=True)
        counts = np.concatenate([self.counts, other.counts])
        return Pool(offsets_of(np.bincount(owners[distinct])), features[distinct], counts[distinct])


def tune(
    decode: Callable[[Weights], Candidates],
    references: Sentences,
    weights: Weights,
    rounds: int,
    fixed: Collection[str] = (),
) -> Weights:
    """Decode and optimise in turn. `decode` gives features in the order of `weights`."""
    first = np.array(list(weights.values()))
    free = np.array([name not in fixed for name in weights])
    pool, current = None, first
    for number in range(1, rounds + 1):
        latest = Pool.of(decode(dict(zip(weights, current.tolist()))), references)
        log.info("Tuning round %d of %d: BLEU %.2f on dev tokens", number, rounds, latest.bleu)
        pool = latest if pool is None else pool.merged(latest)
        current = _ascend(pool, current, first, free, _PULL_IN_WORDS / (len(references.words) + 1))
    return dict(zip(weights, current.tolist()))


def _ascend(pool: Pool, weights: Float64s, first: Float64s, free: Array, pull: float) -> Float64s:
    # A feature that few candidates have needs longer steps to have the same effect.
    scales = np.clip(np.abs(pool.features[pool.offsets[:-1]]).mean(axis=0), 0.05, 1) ** -0.5

    def slope(weights: Float64s) -> Any:
        return (expected_bleu_gradient(pool, weights) - pull * (weights - first) / scales**2) * free

    return adam(slope, weights, _STEPS, _STEP_SIZE * scales, epsilon=1e-5)


def adam(
    slope: Callable[[Float64s], Array], weights: Float64s, steps: int, size: Any, epsilon: float
) -> Float64s:
    """Gradient ascent (Kingma and Ba 2015), with a step size that falls linearly to 0."""
    mean, square = np.zeros((2, *weights.shape))
    for step in range(1, steps + 1):
        gradient = slope(weights)
        mean = 0.8 * mean + 0.2 * gradient
        square = 0.98 * square + 0.02 * gradient**2
        direction = mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.98**step)) + epsilon)
        weights = weights + size * (1 - (step - 1) / steps) * direction
    return weights


def expected_bleu_gradient(pool: Pool, weights: Float64s) -> Float64s:
    chances = np.empty(len(pool.features), np.float32)
    counts = np.zeros(pool.counts.shape[1])
    _expect(pool, weights.astype(np.float32), chances, counts)
    # How ln BLEU changes with each count. The brevity penalty sets in smoothly.
    slopes = np.append(np.repeat([1, -1], ORDER) / (ORDER * (counts[:-1] + 0.1)), 0)
    length = counts[ORDER] + 0.1
    shortness = np.tanh(200 * (counts[-1] / length - 1)) / 2 + 0.5
    slopes[ORDER] += shortness * counts[-1] / length**2
    gradient = np.zeros(len(weights))
    _covary(pool, slopes.astype(np.float32), chances, gradient)
    return gradient


@kernel
def _expect(pool: Pool, weights: Float32s, chances: Float32s, expected: Float64s) -> None:
    """Set `chances` to the softmax of each sentence's scores, and sum the expected counts."""
    offsets, features, counts = pool
    for sentence in range(len(offsets) - 1):
        candidates = range(offsets[sentence], offsets[sentence + 1])
        best, total = np.float32(-np.inf), np.float32(0)
        for candidate in candidates:
            chances[candidate] = dot(features[candidate], weights)
            best = max(best, chances[candidate])
        for candidate in candidates:
            behind = chances[candidate] - best
            chances[candidate] = np.exp(behind) if behind > -9 else 0
            total += chances[candidate]
        for candidate in candidates:
            if chances[candidate]:
                chances[candidate] /= total
                for column in range(len(expected)):
                    expected[column] += chances[candidate] * counts[candidate, column]


@kernel
def _covary(pool: Pool, slopes: Float32s, chances: Float32s, gradient: Float64s) -> None:
    """Add each sentence's covariance between its candidates' features and their gain in BLEU."""
    offsets, features, counts = pool
    for sentence in range(len(offsets) - 1):
        candidates = range(offsets[sentence], offsets[sentence + 1])
        mean = 0.0
        for candidate in candidates:
            if chances[candidate]:
                mean += chances[candidate] * dot(counts[candidate], slopes)
        for candidate in candidates:
            if chances[candidate]:
                pull = chances[candidate] * (dot(counts[candidate], slopes) - mean)
                for column in range(len(gradient)):
                    gradient[column] += pull * features[candidate, column]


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
