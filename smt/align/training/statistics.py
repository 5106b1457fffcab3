"""The E-step's statistics of a chunk, and their sum."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.align.models.agreement import agreement
from smt.align.models.inference import Chunk, Model
from smt.align.pieces import Piece
from smt.align.tables.batches import Cells, Sides, length_of
from smt.align.tables.counts import COUNT, PairCounts
from smt.runtime.arrays import Array, Float64s
from smt.runtime.jit.intrinsics import trailing_zeros
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import lanes_above, larger, load


class Statistics(NamedTuple):
    """What an E-step finds."""

    counts: Array  # COUNT records.
    log_lifts: Float64s  # [direction]
    position_counts: list[list[Array]]  # [direction]: as in `Beliefs`.


@kernel
def _count_links(sides: Sides, posteriors: Cells, agree: bool, pruning: float, out: Array) -> int:
    """Write a COUNT record for each link that passes `pruning`, and return how many there are."""
    (source, target), (forward, reverse) = sides, posteriors
    size = 0
    for batch in range(len(forward)):
        least = pruning / larger(length_of(source, batch) * length_of(target, batch), 1)
        for i in range(source.longest[batch]):
            for j in range(target.longest[batch]):
                ahead, back = load(forward, (batch, j, i)), load(reverse, (batch, i, j))
                lanes = lanes_above(ahead * back if agree else ahead + back, least)
                while lanes:
                    lane, lanes = trailing_zeros(lanes), lanes & (lanes - 1)
                    one, other = forward[batch, j, i, lane], reverse[batch, i, j, lane]
                    if agree:
                        one = other = agreement(one, other)
                    count = out[size]
                    count.source = source.words[batch, i, lane]
                    count.target = target.words[batch, j, lane]
                    count.forward, count.reverse = one, other
                    count.squares = ((count.forward + count.reverse) / 2) ** 2
                    size += 1
    return size


def chunk_statistics(chunk: Chunk) -> Statistics:
    """The E-step for one chunk."""
    recipe = chunk.recipe
    beliefs = [chunk.infer(direction, counting=True) for direction in (0, 1)]
    posteriors = beliefs[0].posteriors, beliefs[1].posteriors
    counts = np.empty(np.vdot(chunk.sides[0].lengths, chunk.sides[1].lengths), COUNT)
    size = _count_links(chunk.sides, posteriors, recipe.agreement, recipe.pruning, counts)
    log_lifts = np.array([each.log_lifts.sum() for each in beliefs])
    return Statistics(counts[:size], log_lifts, [[*each.position_counts] for each in beliefs])


def piece_statistics(model: Model, piece: Piece) -> Statistics:
    parts = piece.map(chunk_statistics, model)
    return add_up(parts) if len(piece.cuts) > 2 else next(parts)


def add_up(parts: Iterable[Statistics], prior: Array | None = None) -> Statistics:
    """The sum of these statistics, in their order, and of the prior's counts."""
    counts = PairCounts()
    if prior is not None:
        counts.add(prior)
    log_lifts = np.zeros(2)
    sums: list[list[Array]] = []
    for part in parts:
        counts.add(part.counts)
        log_lifts += part.log_lifts
        sums = sums or [[np.zeros(each.shape) for each in way] for way in part.position_counts]
        for total, addend in zip(chain(*sums), chain(*part.position_counts)):
            total += addend
    return Statistics(counts.totals(), log_lifts, sums)
