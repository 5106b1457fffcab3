"""Good-Turing estimates of how often things seen r times will be seen again."""

import numpy as np

from smt.runtime.arrays import Array, Float64s


def simple_good_turing(frequencies: Array) -> Float64s:
    """r* for each r from 1, by Gale and Sampson's method; entry 0 is 0.

    Turing's estimate, (r + 1) N[r+1] / N[r], serves while it differs significantly from that of a
    power law fitted to N, and the power law from then on, so gaps in N do no harm.
    """
    seen = np.flatnonzero(frequencies[1:]) + 1
    slope = -2.0
    if len(seen) > 1:
        neighbours = np.concatenate([[0], seen, [2 * seen[-1] - seen[-2]]])
        density = 2 * frequencies[seen] / (neighbours[2:] - neighbours[:-2])
        fitted = np.polyfit(np.log(seen), np.log(density), 1)[0]
        slope = min(fitted, -1.01)  # A flatter law would raise counts instead of discounting them.
    r = np.arange(1.0, len(frequencies))
    counts = np.append(0, r * (1 + 1 / r) ** (slope + 1))
    for count in range(1, len(frequencies) - 1):
        here, above = frequencies[count : count + 2].astype(float)
        if not (here and above) or (turing := (count + 1) * above / here) >= count:
            break
        deviation = (count + 1) / here * np.sqrt(above * (1 + above / here))
        if abs(turing - counts[count]) <= 1.96 * deviation:
            break
        counts[count] = turing
    return counts
