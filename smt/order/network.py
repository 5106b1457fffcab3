"""A recurrent network that reads the whole sentence, and scores each pair of nearby words.

It estimates whether the later word's translation comes first. In each direction a gated unit
carries a state h, and the two states at each word of a pair give its log odds:

    (z, c) = squash(W x + U h)        h ← ((1 + z) h + (1 - z) c) / 2
    odds(i, j) = v · relu(A h[i] + B h[j] + D[j - i]) + b[j - i]
"""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Float32s, Int64s
from smt.runtime.jit.kernel import inlined, kernel, summing

WIDTH, STATE, PAIR = 32, 64, 32
FURTHEST = 9  # Between the words of a pair.
_NEVER = -30.0
_ONE, _HALF = np.float32(1), np.float32(0.5)


class NetworkWeights(NamedTuple):
    inputs: Float32s  # W, for both directions.
    gate_biases: Float32s
    recurrent: Float32s  # U, by direction.
    sides: Float32s  # A and B.
    distances: Float32s  # D.
    output: Float32s  # v.
    biases: Float32s  # b.

    @classmethod
    def within(cls, values: Float32s) -> "NetworkWeights":
        """As views of SIZE numbers."""
        parts = np.split(values, _ENDS[:-1])
        return cls(*(part.reshape(shape) for part, shape in zip(parts, _SHAPES)))


_SHAPES = [
    (WIDTH, 4 * STATE),
    (4 * STATE,),
    (2, STATE, 2 * STATE),
    (2 * STATE, 2 * PAIR),
    (FURTHEST, PAIR),
    (PAIR,),
    (FURTHEST,),
]
_ENDS = np.cumsum([np.prod(shape) for shape in _SHAPES])
SIZE = int(_ENDS[-1])


class Activations(NamedTuple):
    """By token."""

    gates: Float32s  # [direction]: z, then c.
    states: Float32s  # [direction]
    sides: Float32s  # Its part in a pair as the first word, then as the second.
    odds: Float32s  # [distance - 1]; _NEVER past the sentence's end.


def forward(weights: NetworkWeights, vectors: Float32s, offsets: Int64s) -> Activations:
    gates = (vectors @ weights.inputs + weights.gate_biases).reshape(-1, 2, 2 * STATE)
    states = np.empty((len(gates), 2, STATE), np.float32)
    _recur(weights.recurrent, offsets, np.zeros(STATE, np.float32), gates, states)
    sides = (states.reshape(-1, 2 * STATE) @ weights.sides).reshape(-1, 2, PAIR)
    odds = np.full((len(gates), FURTHEST), _NEVER, np.float32)
    _score_pairs(weights, offsets, sides, odds)
    return Activations(gates, states, sides, odds)


@inlined
def add_product(vector: Float32s, matrix: Float32s, total: Float32s) -> None:
    """Four rows at a time, so that `total` is stored less often."""
    for row in range(0, len(vector), 4):
        a, b, c, d = vector[row], vector[row + 1], vector[row + 2], vector[row + 3]
        first, second, third, last = matrix[row], matrix[row + 1], matrix[row + 2], matrix[row + 3]
        for n in range(len(total)):
            total[n] += a * first[n] + b * second[n] + (c * third[n] + d * last[n])


@kernel
def _recur(
    recurrent: Float32s, offsets: Int64s, zeros: Float32s, gates: Float32s, states: Float32s
) -> None:
    for sentence in range(len(offsets) - 1):
        first, stop = offsets[sentence], offsets[sentence + 1]
        for backward in range(2):
            before = zeros
            for step in range(stop - first):
                token = stop - 1 - step if backward else first + step
                own, state = gates[token, backward], states[token, backward]
                add_product(before, recurrent[backward], own)
                for n in range(2 * STATE):
                    own[n] /= np.sqrt(_ONE + own[n] * own[n])
                for n in range(STATE):
                    state[n] = _HALF * (
                        (_ONE + own[n]) * before[n] + (_ONE - own[n]) * own[STATE + n]
                    )
                before = state


@summing
def _pair_odds(weights: NetworkWeights, first: Float32s, second: Float32s, gap: int) -> np.float32:
    total, distance = weights.biases[gap], weights.distances[gap]
    for n in range(len(first)):
        hidden = first[n] + second[n] + distance[n]
        total += weights.output[n] * max(hidden, np.float32(0))
    return total  # type: ignore[no-any-return]


@kernel
def _score_pairs(weights: NetworkWeights, offsets: Int64s, sides: Float32s, odds: Float32s) -> None:
    for sentence in range(len(offsets) - 1):
        stop = offsets[sentence + 1]
        for token in range(offsets[sentence], stop):
            for gap in range(min(FURTHEST, stop - token - 1)):
                odds[token, gap] = _pair_odds(
                    weights, sides[token, 0], sides[token + gap + 1, 1], gap
                )
