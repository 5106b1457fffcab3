"""Position priors, which replace the zero-order model's uniform one.

P(z_j = i) is in proportion to a weight for the offset i/n - j/m. It is exp(-tension * |offset|) in
the diagonal model (Dyer, Chahuneau and Smith 2013), and is learnt for each band of offsets in our
IBM Model 2 (after Brown and others 1993).
"""

from typing import NamedTuple

import numpy as np

from smt.align.models.recipes import Recipe
from smt.align.models.zero_order import Emissions
from smt.align.tables.batches import Cells, Sides, length_of
from smt.runtime.arrays import Float32s, Float64s
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import LANES, lane_array, larger, load, pick, store

_STEPS = 1024  # Offsets are rounded to multiples of 1 / _STEPS.
OFFSETS = np.arange(-_STEPS, _STEPS + 1) / _STEPS
_BANDS = np.rint(OFFSETS * 16).astype(np.int64) + 16  # Model 2 learns one weight for each band.
_TENSIONS = 0.1, 14.0


class Prior(NamedTuple):
    weights: Float32s  # [batch, j, i, lane]
    offsets: Float32s  # [batch, j, i, lane]: each cell's place in OFFSETS.


def diagonal_weights(tension: float) -> Float32s:
    return np.asarray(np.exp(-tension * np.abs(OFFSETS)), np.float32)


def tension_of(weights: Float32s) -> float:
    return float(np.log(weights[_STEPS] / weights[0]))


@kernel
def _weigh(weights: Float32s, t: Emissions, prior: Prior) -> None:
    for batch, n in enumerate(t.given.longest):
        across = _STEPS / larger(length_of(t.given, batch), 1)
        down = _STEPS / larger(length_of(t.generated, batch), 1)
        for j in range(t.generated.longest[batch]):
            centre = _STEPS + 0.5 - (j + 1) * down * load(t.generated.inside, (batch, j))
            for i in range(n):
                inside = load(t.given.inside, (batch, i))
                offset = (centre + (i + 1) * across) * inside
                store(prior.offsets, (batch, j, i), offset)
                store(prior.weights, (batch, j, i), pick(weights, offset) * inside)


def position_prior(weights: Float32s, t: Emissions) -> Prior:
    prior = Prior(lane_array(*t.words.shape[:-1]), lane_array(*t.words.shape[:-1]))
    _weigh(weights, t, prior)
    return prior


@kernel
def _count(prior: Prior, t: Emissions, posteriors: Float32s, counts: Float64s) -> None:
    for batch, n in enumerate(t.given.longest):
        for j in range(t.generated.longest[batch]):
            links = posteriors[batch, j]
            weights, offsets = prior.weights[batch, j], prior.offsets[batch, j]
            for lane in range(LANES):
                linked = total = 0.0
                for i in range(n):
                    linked += links[i, lane]
                    total += weights[i, lane]
                for i in range(n if linked else 0):
                    counts[0, int(offsets[i, lane])] += links[i, lane]
                    counts[1, int(offsets[i, lane])] += weights[i, lane] * linked / total


def count_offsets(prior: Prior, t: Emissions, posteriors: Float32s) -> list[Float64s]:
    """Each offset's count under the posterior, and under the prior."""
    _count(prior, t, posteriors, counts := np.zeros((2, len(OFFSETS))))
    return list(counts)


def favour_last_words(sides: Sides, cells: Cells, factor: float) -> None:
    """Multiply t(y_m | x_n) by `factor`, in both directions."""
    batch, lane = sides[0].lengths.nonzero()
    i, j = (side.lengths[batch, lane] - 1 for side in sides)
    cells[0][batch, j, i, lane] *= factor
    cells[1][batch, i, j, lane] *= factor


def estimate_positions(weights: Float32s, counts: list[Float64s], recipe: Recipe) -> Float32s:
    """Scale each weight by observed over expected use, a step that never lowers the likelihood.

    For the tension, take the one under which the mean distance from the diagonal is as observed.
    """
    if not np.any(counts):
        return weights
    observed, expected = counts
    if recipe.learn_positions == "offsets":
        ratios = (np.bincount(_BANDS, observed) + 1e-9) / (np.bincount(_BANDS, expected) + 1e-9)
        scaled = weights * ratios[_BANDS]
        return np.asarray(np.maximum(scaled / scaled.max(), 1e-9), np.float32)
    tensions, distances = np.linspace(*_TENSIONS, 140), np.abs(OFFSETS)
    tilted = expected / weights * np.exp(-np.outer(tensions, distances))
    means = (tilted * distances).sum(axis=1) / tilted.sum(axis=1)
    wanted = np.average(distances, weights=observed)
    return diagonal_weights(float(np.interp(-wanted, -means, tensions)))
