"""The training text as a network reads it."""

import numpy as np
import torch
from torch import Tensor

from smt.lm.model import token_offsets, with_stops
from smt.lm.neural.model import network_ids
from smt.lm.neural.networks import STOP, UNKNOWN
from smt.lm.training_text import TrainingText
from smt.runtime.arrays import Int64s

BATCH_TOKENS = 2048
MIN_STEPS = 100  # In an epoch. A small corpus gets smaller batches.
WINDOW = 64  # Gradients flow back through this many words at most.
HIDDEN_SINGLETONS = 0.3  # How often a word seen once stands in for the unknown word.
PADDING = -1


class Batches:
    """Sentences of similar length side by side, as [time, sentence] tensors."""

    def __init__(self, text: TrainingText) -> None:
        words = len(text.vocabulary)
        self.tokens = network_ids(with_stops(text.train, words + 1), words)
        self.size = min(max(len(self.tokens) // MIN_STEPS, 32), BATCH_TOKENS)
        self._offsets = token_offsets(text.train)
        self._lengths = np.diff(self._offsets)
        self._is_singleton = np.bincount(self.tokens) == 1
        self._is_singleton[STOP] = False

    def shuffled(self, random: np.random.Generator) -> list[Int64s]:
        order = np.argsort(self._lengths + 2 * random.random(len(self._lengths)))
        steps = np.cumsum(np.minimum(self._lengths[order], WINDOW)) // self.size
        batches = np.split(order, np.flatnonzero(np.diff(steps)) + 1)
        return [batches[number] for number in random.permutation(len(batches))]

    def words(self, sentences: Int64s, random: np.random.Generator) -> Tensor:
        """The sentences, each after a STOP, with padding after the shorter ones."""
        lengths = self._lengths[sentences]
        times = np.arange(lengths.max())[:, None]
        words = self.tokens.take(self._offsets[sentences] + times, mode="clip")
        hidden = self._is_singleton[words] & (random.random(words.shape) < HIDDEN_SINGLETONS)
        words[hidden] = UNKNOWN
        words[times >= lengths] = PADDING
        return torch.from_numpy(np.pad(words, ((1, 0), (0, 0)), constant_values=STOP))
