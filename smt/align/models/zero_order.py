"""The zero-order HMM: IBM Model 1 (Brown and others 1993) with a length model.

The given sentence x has n words, and the generated one y has m. Each word y_j picks a position
z_j of x, or NULL, whatever the other words picked, and translates the word that is there:

    P(y, z | x) = P(m | n) ∏_j P(z_j | n) t(y_j | x_{z_j})        P(z_j | n) = 1 / (n + 1)

EM learns t, by `expected_counts` and `m_step` in turn, and `e_step` gives a pair's posteriors.
This is the code of `--model ibm1`. The other models are additions to it, and count posteriors.
t is stored as a lift, t(y | x) / P(y), where P(y) is the word's frequency. No posterior changes.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.align.tables.batches import Side
from smt.align.tables.inverted import InvertedIndex, Map
from smt.align.tables.pairs import PairTable
from smt.runtime.arrays import Array, Float32s, Float64s, Int64s
from smt.runtime.disk import zeros
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import lane_array, load, repeat, store


class Emissions(NamedTuple):
    """The word table's values for some sentence pairs. A lane is one pair of a batch."""

    given: Side
    generated: Side
    words: Float32s  # [batch, j, i, lane]: t(y_j | x_i); 0 past a sentence's end.
    null: Float32s  # [batch, j, lane]: t(y_j | NULL) P(NULL) / (1 - P(NULL)); 1 past the end.


class Posteriors(NamedTuple):
    links: Float32s  # [batch, j, i, lane]: P(z_j = i | x, y)
    totals: Float32s  # [batch, j, lane]: P(y_j | x, the words before it) / (1 - P(NULL))


class ExpectedCounts(NamedTuple):
    """c(x, y): the sum of the posteriors of all links between two words, by pair of words."""

    given: Array
    generated: Array
    expected: Float64s


@kernel
def e_step(prior: Float32s, t: Emissions, out: Posteriors) -> None:
    """P(z_j = i | x, y) = P(i) t(y_j | x_i) / Σ_k P(k) t(y_j | x_k), where k includes NULL.

    P(i) is in proportion to `prior[batch, j, i]`. Each `load` reads all of a batch's lanes.
    """
    for batch, n in enumerate(t.given.longest):
        for j in range(t.generated.longest[batch]):
            norm, linked = repeat(1e-30), repeat(0)
            for i in range(n):
                norm += load(prior, (batch, j, i))
                linked += load(prior, (batch, j, i)) * load(t.words, (batch, j, i))
            total = linked / norm + load(t.null, (batch, j))
            store(out.totals, (batch, j), total)
            scale = 1 / (norm * total)
            for i in range(n):
                joint = load(prior, (batch, j, i)) * load(t.words, (batch, j, i))
                store(out.links, (batch, j, i), joint * scale)


def expected_counts(
    text: list[InvertedIndex], t: PairTable, null: list[Float32s], run: Map
) -> tuple[Float32s, Float64s]:
    """c(x, y) as [direction, entry of the table], and each direction's log-likelihood, as a lift.

    A uniform P(i) cancels, so no posterior need be formed:

        total_j = Σ_k t(y_j | x_k), where k includes NULL
        c(x, y) = t(y | x) Σ 1 / total_j, over the cells with x_i = x and y_j = y
    """
    listed, lifts = t.listed, t.values[1:]
    counts, logs = zeros(lifts.T.shape, np.float32), np.zeros(2)
    for section in text:
        linked = section.sum_by_token(listed, lifts, run)
        totals = [linked[way] + null[way][y] for way, y in enumerate(section.generated)]
        section.add_by_entry(listed, [1 / total for total in totals], counts, run)
        n, m = section.source_lengths, section.target.lengths
        logs += [np.log(total).sum(dtype=np.float64) for total in totals]
        logs -= (m * np.log1p(n)).sum(), (n * np.log1p(m)).sum()
    counts *= lifts.T
    return counts, logs


def m_step(counts: ExpectedCounts, totals: Float64s, frequencies: Array) -> Float64s:
    """t(y | x) = c(x, y) / c(x), as a lift. `totals` holds c(x) = Σ_y c(x, y)."""
    return np.asarray(counts.expected / (totals[counts.given] * frequencies[counts.generated]))


def null_m_step(linked: Array, seen: Array, frequencies: Float32s, smoothing: float) -> Float32s:
    """t(y | NULL) ∝ c(NULL, y) = seen - linked, as a lift, smoothed towards the overall rate."""
    unlinked = np.maximum(seen - linked, 1e-9 * seen)
    rates = (unlinked + smoothing * (unlinked.sum() / seen.sum())) / (seen + smoothing)
    return np.asarray(rates / (rates * frequencies)[:-1].sum(), np.float32)


def uniform_prior(t: Emissions) -> Float32s:
    """Every position of the given sentence has the weight 1."""
    prior = lane_array(*t.words.shape[:-1])
    prior[:] = t.given.inside[:, None]
    return prior


def log_length_probability(n: Int64s, m: Int64s, ratio: float) -> Float64s:
    """ln P(m | n), which is Poisson with the mean 0.05 + ratio * n, as in fast_align."""
    log_factorials = np.array([math.lgamma(k + 1) for k in range(m.max(initial=0) + 1)])
    means = 0.05 + n * ratio
    return np.asarray(m * np.log(means) - means - log_factorials[m])
