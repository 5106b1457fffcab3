"""The zero-order models, in which each word picks its source alone.

Word j of m picks position i of n in proportion to a weight for the offset i/n - j/m. The weights
are equal in IBM Model 1, exp(-tension * |offset|) in the diagonal model, and free in IBM Model 2.
"""

import numpy as np

from smt.align.models.batches import Side, length_of
from smt.align.models.recipes import Recipe
from smt.runtime.arrays import Float32s, Float64s
from smt.runtime.jit.kernel import helper, kernel
from smt.runtime.jit.simd import LANES, lane_array, lane_zeros, larger, load, pick, repeat, store

_STEPS = 1024  # Offsets are rounded to multiples of 1 / _STEPS.
OFFSETS = np.arange(-_STEPS, _STEPS + 1) / _STEPS
_BANDS = np.rint(OFFSETS * 16).astype(np.int64) + 16  # Model 2 learns one weight for each band.
_TENSIONS = 0.1, 14.0


def diagonal_weights(tension: float) -> Float32s:
    weights: Float32s = np.exp(-tension * np.abs(OFFSETS)).astype(np.float32)
    return weights


def tension_of(weights: Float32s) -> float:
    return float(np.log(weights[_STEPS] / weights[0]))


@helper
def _tally(places: Float32s, priors: Float32s, posteriors: Float32s, counts: Float64s) -> None:
    """Count one word's offsets: as the posterior has them, and as the prior expected them."""
    for lane in range(LANES):
        linked = total = 0.0
        for i in range(len(places)):
            linked += posteriors[i, lane]
            total += priors[i, lane]
        for i in range(len(places) if linked else 0):
            counts[0, int(places[i, lane])] += posteriors[i, lane]
            counts[1, int(places[i, lane])] += priors[i, lane] * linked / total


@kernel
def _infer(
    weights: Float32s,
    given: Side,
    generated: Side,
    cells: Float32s,
    null: Float32s,
    totals: Float32s,
    posteriors: Float32s,
    counts: Float64s,
    scratch: Float32s,
) -> None:
    for batch, n in enumerate(given.longest):
        places, priors = scratch[0, :n], scratch[1, :n]
        across = _STEPS / larger(length_of(given, batch), 1)
        down = _STEPS / larger(length_of(generated, batch), 1)
        for j in range(generated.longest[batch]):
            centre = _STEPS + 0.5 - (j + 1) * down * load(generated.inside, (batch, j))
            norm, linked = repeat(1e-30), repeat(0)
            for i in range(n):
                inside = load(given.inside, (batch, i))
                store(places, i, (centre + (i + 1) * across) * inside)
                store(priors, i, pick(weights, load(places, i)) * inside)
                norm += load(priors, i)
                linked += load(priors, i) * load(cells, (batch, j, i))
            total = linked / norm + load(null, (batch, j))
            store(totals, (batch, j), total)
            scale = 1 / (norm * total)
            for i in range(n):
                store(
                    posteriors, (batch, j, i), load(priors, i) * load(cells, (batch, j, i)) * scale
                )
            if counts.size:
                _tally(places, priors, posteriors[batch, j], counts)


def infer_positions(
    weights: Float32s, given: Side, generated: Side, cells: Float32s, null: Float32s, count: bool
) -> tuple[Float32s, Float32s, Float64s]:
    """As `hmm.forward_backward`; the counts, if asked for, are [observed or expected, offset]."""
    totals, posteriors = np.ones_like(null), lane_zeros(*cells.shape[:-1])
    counts = np.zeros((2, len(OFFSETS) if count else 0))
    scratch = lane_array(2, cells.shape[2])
    _infer(weights, given, generated, cells, null, totals, posteriors, counts, scratch)
    return posteriors, totals, counts


def estimate_positions(weights: Float32s, counts: Float64s, recipe: Recipe) -> Float32s:
    """Scale each weight by observed over expected use, a step that never lowers the likelihood.

    For the tension, take the one under which the mean distance from the diagonal is as observed.
    """
    if recipe.learn_positions == "nothing" or not counts.any():
        return weights
    observed, expected = counts
    if recipe.learn_positions == "offsets":
        ratios = (np.bincount(_BANDS, observed) + 1e-9) / (np.bincount(_BANDS, expected) + 1e-9)
        scaled = weights * ratios[_BANDS]
        free: Float32s = np.maximum(scaled / scaled.max(), 1e-9).astype(np.float32)
        return free
    tensions, distances = np.linspace(*_TENSIONS, 140), np.abs(OFFSETS)
    tilted = expected / weights * np.exp(-np.outer(tensions, distances))
    means = (tilted * distances).sum(axis=1) / tilted.sum(axis=1)
    wanted = np.average(distances, weights=observed)
    return diagonal_weights(float(np.interp(-wanted, -means, tensions)))
