"""The HMM's jump probabilities, and their M-step.

A lexicalised jump (after He 2007) has a factor for the class k of each of three words:

    ((c(k, d) + 8 P(d)) / ((c(k) + 8) P(d))) ** word_jumps
"""

from typing import NamedTuple

import numpy as np

from smt.align.models.hmm import JUMPS, REACH, Transitions
from smt.align.models.recipes import Recipe
from smt.align.tables.batches import Side
from smt.runtime.arrays import Array, Float32s, Int32s
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import LANES, lane_array

_DISTANCES = np.arange(-REACH, REACH + 1)
_FIRST_ORDER = np.zeros(JUMPS, np.int64)
_SECOND_ORDER = np.select([_DISTANCES < 0, _DISTANCES == 0, _DISTANCES > 1], [1, 2, 3], 0)
SECOND_ORDER_STATES = 4
# A long jump's count is spread over several positions; this is the nearest one's share.
_NEAREST = np.where(np.abs(_DISTANCES) == REACH, 0.3, 1)
_WORD_SMOOTHING = 8
JUMP_CLASSES = 1024
SENTENCE_START, _RARE = 0, 1  # The other classes are frequent words, then kinds of rarer ones.
_FREQUENT = 10
_GENERATED, _PREVIOUS, _ORIGIN = range(3)  # y_j, y_{j-1}, and the given word that is jumped from.


class Jumps(NamedTuple):
    """One direction's weights for each jump, or its expected counts."""

    by_state: Array  # [state, jump]
    by_class: Array  # [which word, its class, jump]


def jump_classes(words: Int32s, kinds: Array, seen: Array) -> Int32s:
    """A frequent word has its own jumps. Others share those of their kind: ending and length."""
    classes = np.full(len(words), _RARE, np.int32)
    half = JUMP_CLASSES // 2
    for keys, numbers in (words, np.arange(2, half)), (kinds, np.arange(half, JUMP_CLASSES)):
        left = classes == _RARE
        counts = np.bincount(keys, seen * left)
        commonest = np.argsort(-counts, kind="stable")[: len(numbers)]
        commonest = commonest[counts[commonest] >= _FREQUENT]
        by_key = np.full(len(counts), _RARE)
        by_key[commonest] = numbers[: len(commonest)]
        classes[left] = by_key[keys[left]]
    return classes


def initial_jumps(recipe: Recipe) -> Jumps:
    states = SECOND_ORDER_STATES if recipe.second_order else 1
    by_state = np.tile(np.exp(-0.5 * np.abs(_DISTANCES - 1)), (states, 1))
    return estimate_jumps(Jumps(1e6 * by_state, np.zeros((3, JUMP_CLASSES, JUMPS))), recipe)


def estimate_jumps(counts: Jumps, recipe: Recipe) -> Jumps:
    by_state = counts.by_state + 1
    usual = by_state.sum(axis=0) / by_state.sum()
    by_class = counts.by_class + _WORD_SMOOTHING * usual
    by_class /= by_class.sum(axis=2, keepdims=True) * usual
    by_state *= _NEAREST / by_state.sum(axis=1, keepdims=True)
    return Jumps(by_state.astype(np.float32), (by_class**recipe.word_jumps).astype(np.float32))


@kernel
def _spread(by_class: Float32s, given: Int32s, generated: Int32s, moves: Transitions) -> None:
    for batch in range(len(given)):
        for j in range(generated.shape[1] - 1):
            for lane in range(LANES):
                own = by_class[_GENERATED, generated[batch, j + 1, lane]]
                previous = by_class[_PREVIOUS, generated[batch, j, lane]]
                for jump in range(JUMPS):
                    moves.by_word[batch, j, jump, lane] = own[jump] * previous[jump]
        for i in range(given.shape[1]):
            for lane in range(LANES):
                origin = by_class[_ORIGIN, given[batch, i, lane]]
                for jump in range(JUMPS):
                    moves.by_origin[batch, i, jump, lane] = origin[jump]


@kernel
def _collect(by_class: Float32s, classes: Int32s, shift: int, counts: Float32s) -> None:
    for batch in range(len(counts)):
        for position in range(counts.shape[1]):
            for lane in range(LANES):
                row = by_class[classes[batch, position + shift, lane]]
                for jump in range(JUMPS):
                    row[jump] += counts[batch, position, jump, lane]


def classes_in(side: Side, classes: Int32s) -> Int32s:
    """The class at each position, with the start of the sentence as position 0."""
    batches, length, _ = side.words.shape
    found = np.full((batches, length + 1, LANES), SENTENCE_START, np.int32)
    found[:, 1:] = classes.take(side.words)
    return found


def transitions(jumps: Jumps, given: Int32s, generated: Int32s) -> Transitions:
    """The weights for a chunk, given the `classes_in` each side."""
    moves = Transitions(
        lane_array(len(given), generated.shape[1] - 1, JUMPS),
        lane_array(len(given), given.shape[1], JUMPS),
        jumps.by_state[:, :, None].repeat(LANES, axis=2),
        _SECOND_ORDER if len(jumps.by_state) > 1 else _FIRST_ORDER,
    )
    _spread(jumps.by_class, given, generated, moves)
    return moves


def count_jumps(counts: Transitions, given: Int32s, generated: Int32s) -> Jumps:
    """A chunk's expected jumps, by state and class."""
    by_class = np.zeros((3, JUMP_CLASSES, JUMPS), np.float32)
    _collect(by_class[_GENERATED], generated, 1, counts.by_word)
    _collect(by_class[_PREVIOUS], generated, 0, counts.by_word)
    _collect(by_class[_ORIGIN], given, 0, counts.by_origin)
    return Jumps(counts.by_state.sum(axis=2), by_class)
