"""The layer that encodes the source, or the target history, while the NNJM is trained."""

import numpy as np

from smt.nnjm.descent import Embeddings, adam, dropout_mask, update_rows
from smt.nnjm.model import marked, windows
from smt.runtime.arrays import Float32s, Int32s, Int64s
from smt.runtime.jit.kernel import kernel

EMBEDDING, HIDDEN = 48, 128
_DROPOUT = 0.15


class WindowEncoder:
    """Embeds each token as the sum of its features' rows, and maps windows to the hidden layer."""

    def __init__(self, rows: int, window: Int64s, random: "np.random.Generator") -> None:
        self._window, self._random = window, random
        self.embeddings = Embeddings.drawn((rows, EMBEDDING), 0.1, random)
        inputs = len(window) * EMBEDDING
        self.weights: Float32s = random.standard_normal((inputs, HIDDEN), np.float32) / inputs**0.5
        self._moments = np.zeros((2, self.weights.size), np.float32)

    def forward(self, features: Int32s, offsets: Int64s) -> tuple[Float32s, Int64s]:
        """A row for each token and mark, and where each sentence's rows start."""
        self._rows, offsets = marked(features, offsets)
        embedded = self.embeddings.values.take(self._rows.T, axis=0).sum(axis=0)
        self._mask = dropout_mask(embedded.shape, _DROPOUT, self._random)
        self._neighbours = windows(offsets, self._window)
        embedded *= self._mask
        self._inputs = embedded.take(self._neighbours, axis=0).reshape(len(embedded), -1)
        return self._inputs @ self.weights, offsets

    def backward(self, gradient: Float32s, rate: float) -> None:
        """Learn from the gradient of what `forward` last returned."""
        by_input = (gradient @ self.weights.T).reshape(*self._neighbours.shape, EMBEDDING)
        by_token = np.zeros_like(self._mask)
        _gather(self._neighbours, by_input, by_token)
        update_rows(self.embeddings, self._rows, by_token * self._mask, rate)
        by_weight = self._inputs.T @ gradient
        adam(self.weights.reshape(-1), by_weight.reshape(-1), self._moments, rate)


@kernel
def _gather(neighbours: Int64s, by_input: Float32s, by_token: Float32s) -> None:
    for token in range(len(neighbours)):
        for place in range(neighbours.shape[1]):
            total, part = by_token[neighbours[token, place]], by_input[token, place]
            for unit in range(EMBEDDING):
                total[unit] += part[unit]
