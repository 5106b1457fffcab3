"""The NNJM's layers in training. Gradients are of the log-likelihood, so updates add them."""

from typing import NamedTuple

import numpy as np

from smt.nnjm.model import marked, windows
from smt.runtime.arrays import Float32s, Int32s, Int64s
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.jit.vectors import dot
from smt.text.sentences import Sentences

EMBEDDING, HIDDEN = 48, 128
ROW_RATE = 0.1
_DENSE_RATE = 0.003
_DROPOUT = 0.15


class Embeddings(NamedTuple):
    """A table of which each batch updates a few rows, by AdaGrad with one rate for each row."""

    values: Float32s
    squares: Float32s

    @classmethod
    def of(cls, rows: int, width: int, scale: float, random: "np.random.Generator") -> "Embeddings":
        values = scale * random.standard_normal((rows, width), np.float32)
        return cls(values, np.full(rows, 0.01, np.float32))


class Encoder:
    """Embeds each token as the sum of its features' rows, and maps windows to the hidden layer."""

    def __init__(self, rows: int, window: Int64s, random: "np.random.Generator") -> None:
        self._window, self._random = window, random
        self.embeddings = Embeddings.of(rows, EMBEDDING, 0.1, random)
        inputs = len(window) * EMBEDDING
        self.weights: Float32s = random.standard_normal((inputs, HIDDEN), np.float32) / inputs**0.5
        self._moments = np.zeros((2, self.weights.size), np.float32)

    def forward(self, sentences: Sentences, features: Int32s) -> tuple[Float32s, Int64s]:
        """A row for each token and mark, and where each sentence's rows start."""
        self._rows, offsets = marked(sentences, features)
        embedded = self.embeddings.values.take(self._rows.T, axis=0).sum(axis=0)
        kept = self._random.random(embedded.shape, np.float32) > _DROPOUT
        self._mask = kept * np.float32(1 / (1 - _DROPOUT))
        self._neighbours = windows(offsets, self._window)
        embedded *= self._mask
        self._inputs = embedded.take(self._neighbours, axis=0).reshape(len(embedded), -1)
        return self._inputs @ self.weights, offsets

    def backward(self, gradient: Float32s, rate: float) -> None:
        """Learn from the gradient of what `forward` last returned."""
        by_input = (gradient @ self.weights.T).reshape(*self._neighbours.shape, EMBEDDING)
        by_token = np.zeros_like(self._mask)
        _gather(self._neighbours, by_input, by_token)
        _update_embeddings(self.embeddings, self._rows, by_token * self._mask, rate * ROW_RATE)
        by_weight = self._inputs.T @ gradient
        adam(self.weights.reshape(-1), by_weight.reshape(-1), self._moments, rate * _DENSE_RATE)


@inlined
def step_size(table: Embeddings, row: int, square: float, rate: float) -> np.float32:
    """AdaGrad: add a gradient's mean square to the row's sum, and return rate / √sum."""
    table.squares[row] += square
    return np.float32(np.float32(rate) / np.sqrt(table.squares[row]))


@inlined
def update_row(table: Embeddings, row: int, gradient: Float32s, rate: float) -> None:
    square = dot(gradient, gradient)
    step, values = step_size(table, row, float(square) / len(gradient), rate), table.values[row]
    for unit in range(len(gradient)):
        values[unit] += step * gradient[unit]


@kernel
def _gather(neighbours: Int64s, by_input: Float32s, by_token: Float32s) -> None:
    for token in range(len(neighbours)):
        for place in range(neighbours.shape[1]):
            total, part = by_token[neighbours[token, place]], by_input[token, place]
            for unit in range(EMBEDDING):
                total[unit] += part[unit]


@kernel
def _update_embeddings(table: Embeddings, rows: Int32s, by_token: Float32s, rate: float) -> None:
    for token in range(len(rows)):
        for place in range(rows.shape[1]):
            update_row(table, rows[token, place], by_token[token], rate)


@kernel
def adam(weights: Float32s, gradient: Float32s, moments: Float32s, rate: float) -> None:
    mean, square = moments[0], moments[1]
    for place in range(len(weights)):
        mean[place] += np.float32(0.1) * (gradient[place] - mean[place])
        square[place] += np.float32(0.02) * (gradient[place] * gradient[place] - square[place])
        spread = np.sqrt(square[place]) + np.float32(1e-6)
        weights[place] += np.float32(rate) * mean[place] / spread
