"""Train the order model on the word links, on one thread and from a fixed seed.

Of two linked source words, the one whose last link comes first is translated first.
"""

from typing import NamedTuple

import numpy as np

from smt.lm.contexts import WordVectors
from smt.nnjm.descent import Embeddings, Schedule, adam, dropout_mask, trained, update_rows
from smt.nnjm.quantized import Quantized
from smt.order.examples import Examples
from smt.order.model import OrderModel
from smt.order.network import (
    PAIR,
    SIZE,
    STATE,
    WIDTH,
    Activations,
    NetworkWeights,
    add_product,
    forward,
)
from smt.order.preordering import Ordering
from smt.phrases.side import LinkedSide
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s
from smt.runtime.checkpoint import checkpointed
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.text.corpus import Corpus

_TUNED_WORDS = 400  # A rarer word keeps its vector, or the network would learn its pairs by heart.
_TOKENS_READ, _MOST_EPOCHS = 2_000_000, 6
_BATCH, _LAPS = 40, 10
_DROPOUT, _SCALE = 0.1, 0.5
_ONE, _HALF = np.float32(1), np.float32(0.5)


class _Learner(NamedTuple):
    weights: Float32s
    moments: Float32s
    vectors: Embeddings
    random: "np.random.Generator"


class _Course(NamedTuple):
    examples: Examples
    rows: Int32s  # [word]
    first_word: int  # The endings' rows come before it.


@checkpointed
def train_order(corpus: Corpus, source: LinkedSide, classes: Int32s, job: Job) -> OrderModel:
    random = np.random.default_rng(0)
    sampled = len(corpus) * 2 * _TOKENS_READ // len(source.words)
    close = Examples.of(source.take(np.sort(random.permutation(len(corpus))[:sampled])))
    examples = close.augmented(random)
    lengths = examples.text.lengths
    endings, rows, values = WordVectors.learn(corpus, classes, WIDTH)
    vectors = Embeddings.of(_SCALE * values)
    learner = _Learner(_first_weights(random), np.zeros((2, SIZE), np.float32), vectors, random)
    epochs = min(1 + _TOKENS_READ // (len(examples.places) + 1), _MOST_EPOCHS)
    order = np.concatenate([random.permutation(len(lengths)) for _ in range(epochs)])
    schedule = Schedule(order[np.cumsum(lengths[order]) <= _TOKENS_READ], _BATCH, _LAPS)
    course = _Course(examples, rows, len(endings))
    learner = trained(learner, _step, course, schedule, "the order model", job)
    return OrderModel(endings, rows, Quantized.of(learner.vectors.values), learner.weights)


@checkpointed
def likeliest_places(model: OrderModel, corpus: Corpus, job: Job) -> Int64s:
    """Those of `Ordering`, for a training text."""
    return Ordering.of(model, corpus.sentences, corpus).places


def _first_weights(random: "np.random.Generator") -> Float32s:
    values = np.zeros(SIZE, np.float32)
    weights = NetworkWeights.within(values)
    for matrix, inputs in zip(weights[:1] + weights[2:4], (WIDTH, 4 * STATE, 2 * STATE)):
        matrix[:] = random.standard_normal(matrix.shape) / inputs**0.5
    weights.output[:] = random.standard_normal(PAIR) / PAIR
    weights.biases[:] = -3  # Few pairs swap.
    return values


def _step(learner: _Learner, course: _Course, batch: Int64s, rate: float) -> None:
    values, moments, vectors, random = learner
    (words, offsets), places = course.examples.take(batch)
    rows, mask = course.rows[words], dropout_mask((len(words), WIDTH), _DROPOUT, random)
    by_value, by_input = gradients(values, vectors.values[rows] * mask, offsets, places)
    adam(values, by_value, moments, rate)
    tuned = (course.first_word <= rows) & (rows < course.first_word + _TUNED_WORDS)
    update_rows(vectors, rows[tuned].reshape(-1, 1), (by_input * mask)[tuned], rate)


def gradients(
    values: Float32s, inputs: Float32s, offsets: Int64s, places: Array
) -> tuple[Float32s, Float32s]:
    """By the weights and by the inputs. `places` has each token's last link, or -1."""
    weights, by = (
        NetworkWeights.within(values),
        NetworkWeights.within(by_value := np.zeros_like(values)),
    )
    seen = forward(weights, inputs, offsets)
    by_side = np.zeros_like(seen.sides)
    _back_through_pairs(weights, offsets, places, seen, by, by_side)
    by_side, states = by_side.reshape(-1, 2 * PAIR), seen.states.reshape(-1, 2 * STATE)
    by.sides[:] = states.T @ by_side
    by_state = (by_side @ weights.sides.T).reshape(seen.states.shape)

    before = np.stack([np.roll(seen.states[:, 0], 1, 0), np.roll(seen.states[:, 1], -1, 0)])
    before[0, offsets[:-1]] = before[1, offsets[1:] - 1] = 0
    by_gate, turned = np.empty_like(seen.gates), weights.recurrent.transpose(0, 2, 1).copy()
    _back_through_time(turned, offsets, seen.gates, before, by_state, by_gate)
    for direction in range(2):
        by.recurrent[direction] = before[direction].T @ by_gate[:, direction]
    by_gate = by_gate.reshape(-1, 4 * STATE)
    by.inputs[:], by.gate_biases[:] = inputs.T @ by_gate, by_gate.sum(axis=0)
    return by_value, by_gate @ weights.inputs.T


@kernel
def _back_through_pairs(
    weights: NetworkWeights,
    offsets: Int64s,
    places: Array,
    seen: Activations,
    by: NetworkWeights,
    out: Float32s,
) -> None:
    for sentence in range(len(offsets) - 1):
        stop = offsets[sentence + 1]
        for token in range(offsets[sentence], stop):
            for gap in range(min(len(by.biases), stop - token - 1)):
                later = token + gap + 1
                if min(places[token], places[later]) < 0:
                    continue
                swapped = np.float32(places[later] < places[token])
                error = swapped - _ONE / (_ONE + np.exp(-seen.odds[token, gap]))
                by.biases[gap] += error
                first, second = seen.sides[token, 0], seen.sides[later, 1]
                by_first, by_second = out[token, 0], out[later, 1]
                distance, by_distance = weights.distances[gap], by.distances[gap]
                for n in range(len(first)):
                    hidden = first[n] + second[n] + distance[n]
                    active = error if hidden > 0 else np.float32(0)
                    by.output[n] += active * hidden
                    share = active * weights.output[n]
                    by_first[n] += share
                    by_second[n] += share
                    by_distance[n] += share


@kernel
def _back_through_time(
    turned: Float32s,
    offsets: Int64s,
    gates: Float32s,
    before: Float32s,
    by_state: Float32s,
    by_gate: Float32s,
) -> None:
    for sentence in range(len(offsets) - 1):
        first, stop = offsets[sentence], offsets[sentence + 1]
        for backward in range(2):
            for step in range(stop - first - 1, -1, -1):
                token = stop - 1 - step if backward else first + step
                own, last = gates[token, backward], before[backward, token]
                total, out = by_state[token, backward], by_gate[token, backward]
                for n in range(STATE):
                    out[n] = _HALF * total[n] * (last[n] - own[STATE + n])
                    out[STATE + n] = _HALF * total[n] * (_ONE - own[n])
                for n in range(2 * STATE):
                    room = max(_ONE - own[n] * own[n], np.float32(0))
                    out[n] *= room * np.sqrt(room)
                if step:
                    earlier = by_state[token + 1 if backward else token - 1, backward]
                    for n in range(STATE):
                        earlier[n] += _HALF * total[n] * (_ONE + own[n])
                    add_product(out, turned[backward], earlier)
