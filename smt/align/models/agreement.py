"""Alignment by agreement (Liang, Taskar and Klein 2006): train both directions on shared counts."""

import numpy as np

from smt.runtime.jit.kernel import inlined

_POWER = np.float32(0.8)  # The paper's is 1, but the two directions are not independent.


@inlined
def agreement(forward: np.float32, reverse: np.float32) -> np.float32:
    """A link's count in both directions, from its two posteriors: (forward * reverse) ** 0.8."""
    return (forward * reverse) ** _POWER
