"""The smoothers.

Each says how much of its count an n-gram keeps, and out of what total for its context:

    P(w | c) = kept(c w) / total(c) + spare(c) P(w | c less its first word)

where spare(c) is all that the context's n-grams do not keep. Below unigrams lies the uniform
distribution. Katz's model gives the spare mass to unseen words only.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import NamedTuple

import numpy as np

from smt.lm.estimation.good_turing import simple_good_turing
from smt.runtime.arrays import Array, Float64s, Int32s, Int64s
from smt.runtime.errors import SmtError, expect, expect_choice
from smt.runtime.jit.kernel import kernel

KATZ_LIMIT = 5  # Larger counts are taken at face value.
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
DEFAULT_SMOOTHING = "modified-kneser-ney"
KATZ = "katz"
STUPID_BACKOFF = "stupid-backoff"


@dataclass(frozen=True)
class Census:
    """What a smoother knows of one order as a whole."""

    frequencies: Int64s  # How many n-grams have each count.
    contexts: int  # How many have an n-gram with a count.
    outcomes: int  # The words that can be predicted.

    @cached_property
    def good_turing(self) -> Float64s:
        return simple_good_turing(self.frequencies)

    @cached_property
    def discounts(self) -> list[float]:
        """Chen and Goodman's D[k] = k - (k + 1) Y N[k+1] / N[k], with Y = D[1]; NaN if N[k] = 0."""
        n = self.frequencies[:5].tolist()
        y = n[1] / (n[1] + 2 * n[2]) if n[1] and n[2] else FALLBACK_DISCOUNTS[0]
        rest = [k - (k + 1) * y * n[k + 1] / n[k] if n[1] * n[k] else math.nan for k in (2, 3)]
        return [y, *rest]

    @property
    def has_three_discounts(self) -> bool:
        return all(0 < discount <= count for count, discount in enumerate(self.discounts, 1))


class Block(NamedTuple):
    """All the n-grams of some contexts, which are numbered in sequence from 0."""

    contexts: Int32s
    counts: Int32s

    def per_context(self, values: Array) -> Float64s:
        sums = np.zeros(self.contexts[-1] + 1)
        _add_at(sums, self.contexts, values.astype(np.float64, copy=False))
        return sums


@kernel
def _add_at(sums: Float64s, indices: Int32s, values: Float64s) -> None:
    for each in range(len(indices)):
        sums[np.uint32(indices[each])] += values[each]


Shares = tuple[Float64s, Float64s]  # What each n-gram keeps, and each context's total.


def _maximum_likelihood(block: Block, census: Census, _: float | None) -> Shares:
    return block.counts.astype(np.float64), block.per_context(block.counts)


def _add_alpha(block: Block, census: Census, alpha: float | None) -> Shares:
    """(count + α) / (total + α |V|)."""
    kept = block.counts.astype(np.float64)
    return kept, block.per_context(kept) + (alpha or 1) * census.outcomes


def _good_turing(block: Block, census: Census, _: float | None) -> Shares:
    """r* / Σ r*, where unseen n-grams share N[1] equally. It is add-α with α = 0*."""
    unseen = max(census.contexts * census.outcomes - int(census.frequencies[1:].sum()), 1)
    floor = min(max(census.frequencies[1], 1) / unseen, census.good_turing[1])
    kept = np.maximum(census.good_turing[block.counts] - floor, 0)
    return kept, block.per_context(kept) + floor * census.outcomes


def _interpolation(block: Block, census: Census, weight: float | None) -> Shares:
    return block.counts.astype(np.float64) * (weight or 0.6), block.per_context(block.counts)


def _witten_bell(block: Block, census: Census, alpha: float | None) -> Shares:
    """λ(c) = total / (total + α × the number of different words after c)."""
    kept = block.counts.astype(np.float64)
    return kept, block.per_context(kept + (alpha or 1) * (kept > 0))


def _katz(block: Block, census: Census, _: float | None) -> Shares:
    frequencies, small = census.frequencies, np.arange(1, KATZ_LIMIT + 1)
    ratios = census.good_turing[small] / small
    # Katz's correction: small counts alone pay for the whole unseen mass.
    correction = (KATZ_LIMIT + 1) * frequencies[KATZ_LIMIT + 1] / max(frequencies[1], 1)
    if correction < ratios.min():
        ratios = (ratios - correction) / (1 - correction)
    kept = block.counts * np.concatenate([[1], ratios, [1]]).take(block.counts, mode="clip")
    totals = block.per_context(block.counts)
    # A context with large counts alone would leave nothing for unseen words.
    return kept, totals + (block.per_context(kept) == totals)


def _one_discount(block: Block, census: Census, discount: float | None) -> Shares:
    return _discounted(block, [discount or census.discounts[0]])


def _three_discounts(block: Block, census: Census, _: float | None) -> Shares:
    return _discounted(
        block, census.discounts if census.has_three_discounts else FALLBACK_DISCOUNTS
    )


def _discounted(block: Block, discounts: Sequence[float]) -> Shares:
    kept = block.counts.astype(np.float64)
    totals = block.per_context(kept)
    kept -= np.array([0, *discounts]).take(block.counts, mode="clip")
    return kept, totals


# A smoother's counts follow from how often each n-gram occurs, and how many different words come
# before it. None come before the longest n-grams: the top order, and the openings of sentences.


def _occurrences(occurrences: Int32s, predecessors: Int32s) -> Int32s:
    return occurrences


def _longest_only(occurrences: Int32s, predecessors: Int32s) -> Int32s:
    """Shorter contexts keep nothing, and so stay uniform."""
    return np.where(predecessors, 0, occurrences)


def _continuations(occurrences: Int32s, predecessors: Int32s) -> Int32s:
    return np.where(predecessors, predecessors, occurrences)


class Smoother(NamedTuple):
    counts: Callable[[Int32s, Int32s], Int32s]
    shares: Callable[[Block, Census, float | None], Shares]
    parameter: str | None = None  # The name of its one setting.


SMOOTHERS = {
    "maximum-likelihood": Smoother(_occurrences, _maximum_likelihood),
    "add-alpha": Smoother(_longest_only, _add_alpha, "alpha"),
    "interpolation": Smoother(_occurrences, _interpolation, "lambda"),
    "witten-bell": Smoother(_occurrences, _witten_bell, "alpha"),
    STUPID_BACKOFF: Smoother(_occurrences, _maximum_likelihood, "alpha"),
    "good-turing": Smoother(_longest_only, _good_turing),
    KATZ: Smoother(_occurrences, _katz),
    "absolute": Smoother(_occurrences, _one_discount, "discount"),
    "kneser-ney": Smoother(_continuations, _one_discount, "discount"),
    DEFAULT_SMOOTHING: Smoother(_continuations, _three_discounts),
}


def parameter_named(smoothing: str, given: Mapping[str, float | None]) -> float | None:
    """Of values given by name, the one that this smoother takes. Any other is refused."""
    own = smoother_for(smoothing).parameter
    for name, value in given.items():
        if value is not None and name != own:
            raise SmtError(f"{smoothing} smoothing has no {name} to set")
    return given[own] if own else None


def smoother_for(smoothing: str, parameter: float | None = None) -> Smoother:
    """The smoother of this name, if it can take the parameter."""
    expect_choice(smoothing, "smoothing", SMOOTHERS)
    name = SMOOTHERS[smoothing].parameter
    if parameter is not None:
        if name is None:
            raise SmtError(f"{smoothing} smoothing has no parameter to set")
        expect(parameter, Real, f"a number for {name}")
        limit = 1e6 if name == "alpha" and smoothing != STUPID_BACKOFF else 1
        if not 0 < parameter <= limit:
            raise SmtError(f"{name} must be above 0 and at most {limit:,.0f}, not {parameter}")
    return SMOOTHERS[smoothing]
