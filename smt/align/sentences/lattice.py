"""Forward-backward over all the ways to cut two texts into groups.

Node (i, j) stands after i source and j target sentences, and a group of shape (a, b) is an arc to
it from (i - a, j - b). A path is in one of two states. In step, it takes groups and skips a lone
sentence now and then. Adrift, in a stretch that the other side lacks, it only skips, and cheaply.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Bools, Float64s, Int64s, offsets_of, ranges
from smt.runtime.jit.kernel import inlined, kernel
from smt.text.sentences import Sentences

_IMPOSSIBLE = -1e30

# Log probabilities.
_SKIP = -4.0  # Of a sentence with no partner, in step.
_SWITCH = -5.0  # From one state to the other.
_SKIP_ADRIFT = -1.0  # Of each sentence in a stretch that the other side lacks.

_COST_OF_A_GROUP = 0.9  # See `best_path`.
_LEAST_CHANCE = 0.02  # The least posterior of a group that the best path may take.
_NEGLIGIBLE = 16.0  # A gap between two logarithms, past which the smaller adds nothing.


class Groups(NamedTuple):
    """Group k has sentences `starts[k, side]` up to `stops[k, side]`."""

    starts: Int64s
    stops: Int64s

    @classmethod
    def join(cls, *parts: "Groups") -> "Groups":
        none = np.zeros((0, 2), np.int64)
        return cls(*(np.concatenate([none, *(part[end] for part in parts)]) for end in (0, 1)))

    def where(self, keep: Array) -> "Groups":
        return Groups(self.starts[keep], self.stops[keep])

    def amounts(self, side: int, offsets: Array) -> Array:
        """What each group has of something that `offsets` counts by sentence."""
        return np.asarray(offsets[self.stops[:, side]] - offsets[self.starts[:, side]])

    def joined(self, side: int, sentences: Sentences) -> Sentences:
        """Each group's words on one side."""
        words, offsets = sentences
        lengths = self.amounts(side, offsets)
        return Sentences(words[ranges(offsets[self.starts[:, side]], lengths)], offsets_of(lengths))


class Path(NamedTuple):
    """Groups in reading order. One with no partner is a single sentence."""

    groups: Groups
    confidences: Float64s  # [group]: its posterior probability.

    @classmethod
    def join(cls, parts: Sequence["Path"]) -> "Path":
        confidences = np.concatenate([[], *(part.confidences for part in parts)])
        return cls(Groups.join(*(part.groups for part in parts)), confidences)

    @property
    def paired(self) -> Bools:
        return np.asarray((self.groups.stops > self.groups.starts).all(axis=1))

    def sure(self, least: float) -> Groups:
        return self.groups.where(self.paired & (self.confidences >= least))


class Band(NamedTuple):
    """The nodes that are searched, row by row."""

    points: Int64s  # [node, side]
    offsets: Int64s  # [row]: its first node.

    @classmethod
    def around(cls, guide: Int64s, reach: int) -> "Band":
        """The nodes within `reach` of a guide, whichever way it goes between its points."""
        rows, columns = guide.T
        every = np.arange(rows[0], rows[-1] + 1)
        before = np.maximum(np.searchsorted(rows, every - reach) - 1, 0)
        after = np.minimum(np.searchsorted(rows, every + reach, "right"), len(rows) - 1)
        lows = np.maximum(columns[before] - reach, columns[0])
        widths = np.minimum(columns[after] + reach, columns[-1]) + 1 - lows
        points = np.stack([np.repeat(every, widths), ranges(lows, widths)], axis=1)
        return cls(points, offsets_of(widths))

    def arcs(self, shapes: Int64s, allowed: Bools | None = None) -> Int64s:
        """[arc, start or stop]: the groups of these shapes between `allowed` nodes, by stop."""
        allowed = np.ones(len(self.points), np.bool_) if allowed is None else allowed
        arcs = np.empty((np.count_nonzero(allowed) * len(shapes), 2), np.int64)
        return arcs[: _list_arcs(self, shapes, allowed, arcs)]

    def groups(self, arcs: Int64s) -> Groups:
        return Groups(*(self.points.take(nodes, axis=0) for nodes in arcs.T))


class GroupLattice(NamedTuple):
    band: Band
    arcs: Int64s  # The groups that have both sides. A skip joins any two neighbouring nodes.
    scores: Float64s  # [arc]

    def where(self, keep: Bools) -> "GroupLattice":
        return GroupLattice(self.band, self.arcs.compress(keep, axis=0), self.scores[keep])

    def posteriors(self) -> tuple[Float64s, Float64s]:
        """The log probabilities that the path passes each node in step, and takes each arc."""
        forward, backward = np.full((2, len(self.band.points), 2), _IMPOSSIBLE)
        _forward(self, forward)
        _backward(self, backward)
        before, after = forward[:, 0] - backward[0, 0], backward[:, 0]
        return before + after, before[self.arcs[:, 0]] + self.scores + after[self.arcs[:, 1]]


@inlined
def _node_before(band: Band, node: int, a: int, b: int) -> int:
    """The node `a` source and `b` target sentences earlier, or -1 outside the band."""
    row = band.points[node, 0] - band.points[0, 0] - a
    if row < 0:
        return -1
    first = band.offsets[row]
    found = int(first + band.points[node, 1] - b - band.points[first, 1])
    return found if first <= found < band.offsets[row + 1] else -1


@kernel
def _list_arcs(band: Band, shapes: Int64s, allowed: Bools, arcs: Int64s) -> int:
    count = 0
    for stop in range(len(allowed)):
        for shape in range(len(shapes) if allowed[stop] else 0):
            start = _node_before(band, stop, shapes[shape, 0], shapes[shape, 1])
            if start >= 0 and allowed[start]:
                arcs[count, 0], arcs[count, 1] = start, stop
                count += 1
    return count


@inlined
def _log_add(a: float, b: float) -> float:
    gap = abs(a - b)
    return max(a, b) + (math.log1p(math.exp(-gap)) if gap < _NEGLIGIBLE else 0.0)


@kernel
def _forward(lattice: GroupLattice, forward: Float64s) -> None:
    """`forward[node, state]`. A path changes state as it skips, so that each has one spelling."""
    band, arcs, scores = lattice
    forward[0, 0] = arc = 0
    for node in range(len(forward)):
        in_step, adrift = forward[node, 0], _IMPOSSIBLE
        for side in range(2):
            start = _node_before(band, node, 1 - side, side)
            if start >= 0:
                in_step = _log_add(in_step, forward[start, 0] + _SKIP)
                drifting = _log_add(forward[start, 0] + _SWITCH, forward[start, 1])
                adrift = _log_add(adrift, drifting + _SKIP_ADRIFT)
        while arc < len(arcs) and arcs[arc, 1] == node:
            in_step = _log_add(in_step, forward[arcs[arc, 0], 0] + scores[arc])
            arc += 1
        forward[node, 0], forward[node, 1] = _log_add(in_step, adrift + _SWITCH), adrift


@kernel
def _backward(lattice: GroupLattice, backward: Float64s) -> None:
    band, arcs, scores = lattice
    backward[-1, 0], arc = 0, len(arcs) - 1
    for node in range(len(backward) - 1, -1, -1):
        in_step = backward[node, 0]
        adrift = _log_add(backward[node, 1], in_step + _SWITCH) + _SKIP_ADRIFT
        onward = _log_add(in_step + _SKIP, adrift + _SWITCH)
        for side in range(2):
            start = _node_before(band, node, 1 - side, side)
            if start >= 0:
                backward[start, 0] = _log_add(backward[start, 0], onward)
                backward[start, 1] = _log_add(backward[start, 1], adrift)
        while arc >= 0 and arcs[arc, 1] == node:
            start = arcs[arc, 0]
            backward[start, 0] = _log_add(backward[start, 0], in_step + scores[arc])
            arc -= 1


def best_path(lattice: GroupLattice) -> Path:
    """The path with the greatest expected F1 of groups, or nearly.

    Each group costs the same. It earns its posterior for precision and, if it has both sides, that
    again for recall.
    """
    band, (_, logs) = lattice.band, lattice.posteriors()
    likely = GroupLattice(band, lattice.arcs, np.exp(logs)).where(logs > -_NEGLIGIBLE)
    previous, chances = np.zeros(len(band.points), np.int64), np.zeros(len(band.points))
    gains = np.full(len(band.points), _IMPOSSIBLE)
    _best_steps(
        likely.where(likely.scores > _LEAST_CHANCE), _lone(likely), gains, previous, chances
    )
    nodes = [len(previous) - 1]
    while nodes[-1]:
        nodes.append(previous.item(nodes[-1]))
    points = band.points[nodes[::-1]]
    return Path(Groups(points[:-1], points[1:]), chances[nodes[-2::-1]].clip(0, 1))


def _lone(chances: GroupLattice) -> Float64s:
    """[side, sentence of the band]: its chance of being in none of these groups."""
    band, arcs, scores = chances
    size = (band.points[-1] - band.points[0]).max() + 1
    opened, closed = (
        np.array([np.bincount(side, scores, size) for side in (points - band.points[0]).T])
        for points in band.groups(arcs)
    )
    return np.asarray(1.0 - np.cumsum(opened - closed, axis=1))


@kernel
def _best_steps(
    likely: GroupLattice, lone: Float64s, gains: Float64s, previous: Int64s, chances: Float64s
) -> None:
    """For each node, the best gain up to there, and its last group's start and posterior."""
    band, arcs, scores = likely
    gains[0] = arc = 0
    for node in range(len(gains)):
        for side in range(1, -1, -1):
            start = _node_before(band, node, 1 - side, side)
            if start >= 0:
                chance = lone[side, band.points[start, side] - band.points[0, side]]
                gain = gains[start] + chance - _COST_OF_A_GROUP
                if gain > gains[node]:
                    gains[node], previous[node], chances[node] = gain, start, chance
        while arc < len(arcs) and arcs[arc, 1] == node:
            start, chance = arcs[arc, 0], scores[arc]
            gain = gains[start] + 2 * chance - _COST_OF_A_GROUP
            if gain > gains[node]:
                gains[node], previous[node], chances[node] = gain, start, chance
            arc += 1
