"""Arithmetic on short vectors, inside kernels."""

import numpy as np

from smt.runtime.arrays import Float32s
from smt.runtime.jit.kernel import summing


@summing
def dot(left: Float32s, right: Float32s) -> np.float32:
    total = np.float32(0)
    for place in range(len(right)):
        total += left[place] * right[place]
    return total
