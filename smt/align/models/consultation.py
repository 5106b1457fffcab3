"""Consultation: each direction runs again, favouring the links that the other believes in.

This is the project's own method. With p this direction's posteriors and q the other's, the second
run multiplies t(y_j | NULL) by 0.1, and t(y_j | x_i) by

    (0.02 + q(i, j) + q(i, j - 1) / 2 + q(i, j + 1) / 2) / (1 + cost(x_i) Σ_{k ≠ j} p(i, k))²

Neighbours count because q can give x_i only one link. The divisor is a fertility penalty, which
grows with the word's frequency: cost(x) = (4000 P(x)) ** crowding / 2.
"""

from collections.abc import Callable

import numpy as np

from smt.align.models.zero_order import Emissions
from smt.align.tables.batches import Cells
from smt.runtime.arrays import Float32s
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import load, repeat, store

NULL_FACTOR = 0.1


@kernel
def _reweigh(t: Emissions, own: Float32s, other: Float32s, costs: Float32s) -> None:
    for batch, m in enumerate(t.generated.longest):
        for i in range(t.given.longest[batch]):
            fertility = repeat(0)
            for j in range(m):
                fertility += load(own, (batch, j, i))
            for j in range(m):
                belief = 0.02 + load(other, (batch, i, j))
                if j > 0:
                    belief += 0.5 * load(other, (batch, i, j - 1))
                if j + 1 < m:
                    belief += 0.5 * load(other, (batch, i, j + 1))
                penalty = 1 + load(costs, (batch, i)) * (fertility - load(own, (batch, j, i)))
                weighed = load(t.words, (batch, j, i)) * belief / (penalty * penalty)
                store(t.words, (batch, j, i), weighed)


def fertility_costs(frequencies: Float32s, crowding: float) -> Float32s:
    return np.asarray(np.power(frequencies / (1 / 4000), crowding) / 2)


def consult(
    infer: Callable[[Emissions], Float32s], t: Emissions, posteriors: Cells, costs: Float32s
) -> Float32s:
    """0.4 p + 0.6 of the second run's posteriors, given (p, q). This overwrites `t`."""
    own, other = posteriors
    _reweigh(t, own, other, costs)
    revised = infer(t)
    revised -= own
    revised *= 0.6
    revised += own
    return revised
