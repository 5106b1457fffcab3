"""Sentence pairs of like lengths, laid side by side in lanes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Bools, Float32s, Int32s, Int64s
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.jit.simd import LANES, Lanes, lane_array, load, repeat
from smt.text.sentences import Sentences

Pairs = tuple[Sentences, Sentences]  # Source and target.

LONGEST_SENTENCE = 1200
_CHUNK_CELLS = 1 << 18


class Side(NamedTuple):
    """One language's half of a chunk: batches of LANES sentences."""

    words: Int32s  # [batch, position, lane]; 0 past the end of a sentence.
    lengths: Int32s  # [batch, lane]; 0 in an unused lane.
    longest: Int32s  # [batch]
    inside: Float32s  # [batch, position, lane]: 1 where there is a word, else 0.


Sides = tuple[Side, Side]
Cells = tuple[Float32s, Float32s]  # [direction][batch, generated position, given position, lane]


def blank_cells(sides: Sides) -> Cells:
    (batches, n, _), m = sides[0].words.shape, sides[1].words.shape[1]
    return lane_array(batches, m, n), lane_array(batches, n, m)


@inlined
def length_of(side: Side, batch: int) -> Lanes:
    length = repeat(0)
    for position in range(side.longest[batch]):
        length += load(side.inside, (batch, position))
    return length


def alignable(source_lengths: Int64s, target_lengths: Int64s) -> Bools:
    """Which pairs have from 1 to LONGEST_SENTENCE words on each side."""
    shorter = np.minimum(source_lengths, target_lengths)
    return (shorter > 0) & (np.maximum(source_lengths, target_lengths) <= LONGEST_SENTENCE)


def cells_in(text: Pairs) -> int:
    """A cell is one source word with one target word of the same pair."""
    return int(text[0].lengths @ text[1].lengths)


def cut_chunks(numbers: Int64s, source: Sentences, target: Sentences) -> list[Int64s]:
    """Group these pairs by length, into chunks whose matrices stay in the processor's cache."""
    if len(numbers) <= LANES:
        return [numbers] if len(numbers) else []
    left, right = (side.offsets[numbers + 1] - side.offsets[numbers] for side in (source, target))
    longer = np.maximum(left, right)
    order = np.argsort(longer * 4 * LONGEST_SENTENCE + left - right, kind="stable")
    widths = longer[order]
    cuts = [0]
    while cuts[-1] < len(order):
        # A chunk is as wide as its last pair.
        ahead = widths[cuts[-1] : cuts[-1] + _CHUNK_CELLS // widths[cuts[-1]] ** 2]
        fitting = np.count_nonzero(ahead**2 * np.arange(1, len(ahead) + 1) <= _CHUNK_CELLS)
        cuts.append(cuts[-1] + max(int(fitting) // LANES, 1) * LANES)
    return [numbers[order[start:stop]] for start, stop in pairwise(cuts)]


@kernel
def _fill(sentences: Sentences, numbers: Int64s, side: Side) -> None:
    for place, number in enumerate(numbers):
        batch, lane = divmod(place, LANES)
        start = sentences.offsets[number]
        length = sentences.offsets[number + 1] - start
        side.lengths[batch, lane] = length
        side.longest[batch] = max(side.longest[batch], length)
        for position in range(length):
            side.words[batch, position, lane] = sentences.words[start + position]
            side.inside[batch, position, lane] = 1


def side_of(sentences: Sentences, numbers: Int64s) -> Side:
    """These sentences in lanes: number `k` of them is lane `k % LANES` of batch `k // LANES`."""
    batches = -(-len(numbers) // LANES)
    shape = batches, (sentences.offsets[numbers + 1] - sentences.offsets[numbers]).max(), LANES
    side = Side(
        np.zeros(shape, np.int32),
        np.zeros((batches, LANES), np.int32),
        np.zeros(batches, np.int32),
        np.zeros(shape, np.float32),
    )
    _fill(sentences, numbers, side)
    return side


def in_lanes(rows: Float32s, side: Side) -> Float32s:
    """Each word's row of values, as [batch, position, column, lane]."""
    return np.ascontiguousarray(rows.take(side.words, axis=0).swapaxes(2, 3))
