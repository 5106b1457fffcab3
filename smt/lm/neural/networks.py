"""Neural networks that predict the next word.

A network numbers the unknown word 0, STOP 1, and the words from 2 by falling frequency. STOP is
also the input that begins a sentence.
"""

import math
from abc import ABC, abstractmethod
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

UNKNOWN, STOP, FIRST_WORD = range(3)

HEAD_WORDS = 1024
MAX_WEIGHT = 1e5  # Far above any trained one, and no layer's output overflows.


class Network(nn.Module, ABC):
    """Tensors are [time, sentence, ...]; a state is one row for each sentence."""

    random: torch.Generator  # For dropout. PyTorch's own is shared by all threads.

    @abstractmethod
    def first_state(self, sentences: int) -> Tensor: ...

    @abstractmethod
    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """What is known of the history after each word, and the state after the last."""

    @abstractmethod
    def log_probabilities(self, histories: Tensor, words: Tensor) -> Tensor:
        """ln P of one word for each history."""

    @abstractmethod
    def distribution(self, history: Tensor) -> Tensor:
        """ln P of every word after one history."""

    @abstractmethod
    def optimizer(self, batch_tokens: int) -> torch.optim.Optimizer:
        """For a loss that is the mean over about so many tokens."""

    def check(self) -> None:
        """Refuse stored weights that would give NaN, or an index out of range."""
        if not all((each.abs() < MAX_WEIGHT).all() for each in self.parameters()):
            raise ValueError("a weight is out of range")

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class _Embedded(Network):
    """The same word vectors serve as input and in an adaptive softmax (Grave et al.).

    The softmax first picks a frequent word or a band of rarer ones, each twice the size of the
    last, and then a word in that band. It is exact, at a twentieth of the cost of a flat one.
    """

    learning_rate = 0.005
    dropout = 0.25

    def __init__(self, outcomes: int, hidden: int) -> None:
        super().__init__()
        self.width = hidden // 2
        bands = max(math.ceil(math.log2(outcomes / HEAD_WORDS)), 0)
        self.cuts = [0, *(HEAD_WORDS << band for band in range(bands)), outcomes]
        self.band_sizes = [end - start for start, end in pairwise(self.cuts)]
        self.vectors = nn.Parameter(0.05 * torch.randn(outcomes, self.width))
        self.biases = nn.Parameter(-torch.log(torch.arange(outcomes) + 2.0) + 7)
        self.band_vectors = nn.Parameter(torch.zeros(bands, self.width))
        self.band_biases = nn.Parameter(torch.full((bands,), 6.5))
        self.projection = nn.Linear(hidden, self.width)

    def embed(self, words: Tensor) -> Tensor:
        vectors = functional.embedding(words, self.vectors) * 4
        return self.drop(vectors) * self._mask(vectors, (*words.shape, 1), self.dropout / 4)

    def drop(self, values: Tensor) -> Tensor:
        """Dropout with one mask for all of a sentence."""
        return values * self._mask(values, values.shape[1:], self.dropout)

    def _mask(self, like: Tensor, shape: tuple[int, ...], rate: float) -> Tensor:
        if not self.training:
            return like.new_ones(shape)
        kept = torch.empty(shape, dtype=like.dtype).bernoulli_(1 - rate, generator=self.random)
        return kept.div_(1 - rate).to(like.device)

    def _bands(self) -> list[tuple[Tensor, Tensor]]:
        sizes = self.band_sizes
        bands = list(zip(torch.split(self.vectors, sizes), torch.split(self.biases, sizes)))
        vectors, biases = bands[0]
        bands[0] = torch.cat([vectors, self.band_vectors]), torch.cat([biases, self.band_biases])
        return bands

    def log_probabilities(self, histories: Tensor, words: Tensor) -> Tensor:
        head, *bands = self._bands()
        band_of = torch.bucketize(words, words.new_tensor(self.cuts[1:]), right=True)
        choices = torch.where(band_of > 0, self.cuts[1] + band_of - 1, words)
        scores = _chosen(functional.linear(histories, *head), choices)
        for number, band in enumerate(bands, 1):
            rows = torch.nonzero(band_of == number)[:, 0]
            logits = functional.linear(histories[rows], *band)
            scores = scores.index_add(0, rows, _chosen(logits, words[rows] - self.cuts[number]))
        return scores

    def distribution(self, history: Tensor) -> Tensor:
        head, *bands = (functional.linear(history, *band).log_softmax(0) for band in self._bands())
        shares = head[self.cuts[1] :]
        return torch.cat([head[: self.cuts[1]], *map(torch.add, bands, shares)])

    def optimizer(self, batch_tokens: int) -> torch.optim.Optimizer:
        matrices = [each for each in self.parameters() if each.ndim > 1]
        biases = [each for each in self.parameters() if each.ndim == 1]
        groups: list[dict[str, Any]] = [{"params": matrices}, {"params": biases, "weight_decay": 0}]
        return torch.optim.AdamW(
            groups, self.learning_rate, betas=(0.9, 0.99), weight_decay=0.2, fused=True
        )


def _chosen(logits: Tensor, choices: Tensor) -> Tensor:
    return -functional.cross_entropy(logits, choices, reduction="none")


def windows(words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """The latest words at each time, oldest first, for a state that is such a window."""
    latest = torch.cat([state.T, words]).unfold(0, state.shape[1], 1)[1:]
    return latest, latest[-1]


class FeedForward(_Embedded):
    """One hidden layer over the vectors of a fixed number of words (Bengio et al.)."""

    def __init__(self, outcomes: int, hidden: int, context: int) -> None:
        super().__init__(outcomes, hidden)
        self.context = context
        self.layer = nn.Linear(context * self.width, hidden)

    def first_state(self, sentences: int) -> Tensor:
        return torch.full((sentences, self.context), STOP, device=self.device)

    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        latest, state = windows(words, state)
        hidden = functional.gelu(self.layer(self.embed(latest).flatten(2)))
        return self.projection(self.drop(hidden)), state


class Rnn(_Embedded):
    """Elman's network."""

    learning_rate = 0.002

    def __init__(self, outcomes: int, hidden: int) -> None:
        super().__init__(outcomes, hidden)
        self.layer = nn.RNN(self.width, hidden)

    def first_state(self, sentences: int) -> Tensor:
        return torch.zeros(sentences, self.layer.hidden_size, device=self.device)

    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        hidden, state = self.layer(self.embed(words), state[None])
        return self.projection(self.drop(hidden)), state[0]


class Lstm(_Embedded):
    dropout = 0.4

    def __init__(self, outcomes: int, hidden: int) -> None:
        super().__init__(outcomes, hidden)
        self.layer = nn.LSTM(self.width, hidden)

    def first_state(self, sentences: int) -> Tensor:
        return torch.zeros(sentences, 2, self.layer.hidden_size, device=self.device)

    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        output, cell = state.transpose(0, 1).contiguous().chunk(2)
        hidden, (output, cell) = self.layer(self.embed(words), (output, cell))
        return self.projection(self.drop(hidden)), torch.stack([output[0], cell[0]], 1)
