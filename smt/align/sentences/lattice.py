"""Forward-backward over all the ways to cut two texts into groups.

Node (i, j) stands after i source and j target sentences, and a group of shape (a, b) leads to it
from (i - a, j - b). A path is in one of two states. In step, it takes groups and skips a lone
sentence now and then. Adrift, in a stretch that the other side lacks, it only skips, and cheaply.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Float32s, Float64s, Int64s, offsets_of
from smt.runtime.jit.kernel import inlined, kernel

IMPOSSIBLE = -1e30

# Log probabilities.
_SKIP = -4.0  # Of a sentence with no partner, in step.
_SWITCH = -5.0  # From one state to the other.
_SKIP_ADRIFT = -1.0  # Of each sentence in a stretch that the other side lacks.

_COST_OF_A_GROUP = 0.9  # See `best_path`.
_LEAST_CHANCE = 0.02  # The least posterior of a group that the best path may take.
_UNVISITED = -12.0  # A node's log posterior, below which its groups are taken to have none.
_NEGLIGIBLE = 16.0  # A gap between two logarithms, past which the smaller adds nothing.


class Band(NamedTuple):
    """The nodes that are searched: row i has those from `lows[i]`, numbered from `offsets[i]`."""

    lows: Int64s
    offsets: Int64s

    @classmethod
    def between(cls, lows: Int64s, highs: Int64s) -> "Band":
        return cls(lows, offsets_of(highs + 1 - lows))

    @classmethod
    def around(cls, points: Int64s, reach: int) -> "Band":
        """The nodes within `reach` of a path from (0, 0), whichever way it goes between points."""
        (rows, columns), (n, m) = points.T, points[-1]
        every = np.arange(n + 1)
        before = np.maximum(np.searchsorted(rows, every - reach) - 1, 0)
        after = np.minimum(np.searchsorted(rows, every + reach, "right"), len(rows) - 1)
        lows, highs = columns[before] - reach, columns[after] + reach
        return cls.between(np.maximum(lows, 0), np.minimum(highs, m))

    @property
    def size(self) -> int:
        return int(self.offsets[-1])


class Lattice(NamedTuple):
    band: Band
    shapes: Int64s  # [shape, side]: the numbers of sentences, neither of them 0.
    scores: Float32s  # [node, shape]: of the group that ends there, or IMPOSSIBLE.


class Path(NamedTuple):
    """Group k runs from `points[k]` to `points[k + 1]`. A one-sided group is one sentence."""

    points: Int64s  # [group + 1, side]
    confidences: Float64s  # [group]: its posterior probability.


class Posteriors(NamedTuple):
    forward: Float64s  # [node, state]: logarithms, less that of the whole lattice's probability.
    backward: Float64s

    @classmethod
    def of(cls, lattice: Lattice) -> "Posteriors":
        forward, backward = np.full((2, lattice.band.size, 2), IMPOSSIBLE)
        _forward(lattice, forward)
        _backward(lattice, backward)
        return cls(forward - backward[0, 0], backward)

    @property
    def in_step(self) -> Float64s:
        """[node]: the log probability that the path passes there, in step."""
        return self.forward[:, 0] + self.backward[:, 0]


@inlined
def node_at(band: Band, i: int, j: int) -> int:
    """The node's number, or -1 outside the band."""
    if i < 0 or not 0 <= j - band.lows[i] < band.offsets[i + 1] - band.offsets[i]:
        return -1
    return int(band.offsets[i] + j - band.lows[i])


@inlined
def _log_add(a: float, b: float) -> float:
    gap = abs(a - b)
    return max(a, b) + (math.log1p(math.exp(-gap)) if gap < _NEGLIGIBLE else 0.0)


@kernel
def _forward(lattice: Lattice, forward: Float64s) -> None:
    """A path changes state as it skips a sentence, so that each has one spelling."""
    band, shapes, scores = lattice
    forward[0, 0] = 0
    for i in range(len(band.lows)):
        for node in range(band.offsets[i], band.offsets[i + 1]):
            j = band.lows[i] + node - band.offsets[i]
            in_step, adrift = forward[node, 0], IMPOSSIBLE
            for start in (node_at(band, i - 1, j), node_at(band, i, j - 1)):
                if start >= 0:
                    in_step = _log_add(in_step, forward[start, 0] + _SKIP)
                    drifting = _log_add(forward[start, 0] + _SWITCH, forward[start, 1])
                    adrift = _log_add(adrift, drifting + _SKIP_ADRIFT)
            for shape in range(len(shapes)):
                if scores[node, shape] > IMPOSSIBLE / 2:
                    start = node_at(band, i - shapes[shape, 0], j - shapes[shape, 1])
                    in_step = _log_add(in_step, forward[start, 0] + scores[node, shape])
            forward[node, 0], forward[node, 1] = _log_add(in_step, adrift + _SWITCH), adrift


@kernel
def _backward(lattice: Lattice, backward: Float64s) -> None:
    band, shapes, scores = lattice
    backward[-1, 0] = 0
    for i in range(len(band.lows) - 1, -1, -1):
        for node in range(band.offsets[i + 1] - 1, band.offsets[i] - 1, -1):
            j = band.lows[i] + node - band.offsets[i]
            in_step = backward[node, 0]
            backward[node, 1] = _log_add(backward[node, 1], in_step + _SWITCH)
            adrift = backward[node, 1] + _SKIP_ADRIFT
            for start in (node_at(band, i - 1, j), node_at(band, i, j - 1)):
                if start >= 0:
                    onward = _log_add(in_step + _SKIP, adrift + _SWITCH)
                    backward[start, 0] = _log_add(backward[start, 0], onward)
                    backward[start, 1] = _log_add(backward[start, 1], adrift)
            for shape in range(len(shapes)):
                if scores[node, shape] > IMPOSSIBLE / 2:
                    start = node_at(band, i - shapes[shape, 0], j - shapes[shape, 1])
                    backward[start, 0] = _log_add(backward[start, 0], in_step + scores[node, shape])


def best_path(lattice: Lattice, posteriors: Posteriors) -> Path:
    """The path with the greatest expected F1 of groups, or nearly.

    Each group costs the same. It earns its posterior for precision and, if it has both sides, that
    again for recall.
    """
    band = lattice.band
    ends = len(band.lows) - 1, int(band.lows[-1] + band.size - 1 - band.offsets[-2])
    unpaired = np.ones(ends[0]), np.ones(ends[1])
    chances = np.zeros_like(lattice.scores)
    _group_posteriors(lattice, posteriors, chances, unpaired)
    steps = np.zeros((band.size, 4))
    _best_steps(band, lattice.shapes, chances, unpaired, steps)
    points, confidences = np.zeros((sum(ends) + 1, 2), np.int64), np.zeros(sum(ends))
    points[-1] = ends
    first = _trace(band, steps, Path(points, confidences))
    return Path(points[first:], confidences[first:].clip(0, 1))


@kernel
def _group_posteriors(
    lattice: Lattice, both: Posteriors, chances: Float32s, unpaired: tuple[Float64s, Float64s]
) -> None:
    """Each group's posterior is also taken off its sentences' chances of being `unpaired`."""
    band, shapes, scores = lattice
    for i in range(len(band.lows)):
        for node in range(band.offsets[i], band.offsets[i + 1]):
            j = band.lows[i] + node - band.offsets[i]
            if both.forward[node, 0] + both.backward[node, 0] <= _UNVISITED:
                continue
            for shape in range(len(shapes)):
                if scores[node, shape] > IMPOSSIBLE / 2:
                    a, b = shapes[shape]
                    before = both.forward[node_at(band, i - a, j - b), 0]
                    chance = math.exp(before + scores[node, shape] + both.backward[node, 0])
                    chances[node, shape] = chance
                    for sentence in range(i - a, i):
                        unpaired[0][sentence] -= chance
                    for sentence in range(j - b, j):
                        unpaired[1][sentence] -= chance


@inlined
def _offer(steps: Float64s, node: int, start: int, a: int, b: int, chance: float) -> None:
    if start >= 0:
        gain = steps[start, 0] + chance * (2 if a and b else 1) - _COST_OF_A_GROUP
        if gain > steps[node, 0]:
            steps[node, 0], steps[node, 1], steps[node, 2], steps[node, 3] = gain, a, b, chance


@kernel
def _best_steps(
    band: Band,
    shapes: Int64s,
    chances: Float32s,
    unpaired: tuple[Float64s, Float64s],
    steps: Float64s,
) -> None:
    """`steps[node]` becomes the best gain up to there, and the last group's shape and posterior."""
    for i in range(len(band.lows)):
        for node in range(max(band.offsets[i], 1), band.offsets[i + 1]):
            j = band.lows[i] + node - band.offsets[i]
            steps[node, 0] = IMPOSSIBLE
            if j:
                _offer(steps, node, node_at(band, i, j - 1), 0, 1, unpaired[1][j - 1])
            if i:
                _offer(steps, node, node_at(band, i - 1, j), 1, 0, unpaired[0][i - 1])
            for shape in range(len(shapes)):
                if chances[node, shape] > _LEAST_CHANCE:
                    a, b = shapes[shape]
                    _offer(steps, node, node_at(band, i - a, j - b), a, b, chances[node, shape])


@kernel
def _trace(band: Band, steps: Float64s, path: Path) -> int:
    """Fill the path from its last point backwards, and return the place of its first."""
    points, confidences = path
    k = len(confidences)
    while points[k, 0] or points[k, 1]:
        _, a, b, chance = steps[node_at(band, points[k, 0], points[k, 1])]
        k -= 1
        points[k, 0], points[k, 1] = points[k + 1, 0] - int(a), points[k + 1, 1] - int(b)
        confidences[k] = chance
    return k
