"""Train a network by stochastic gradient descent on batches of sentences."""

import copy
import io
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor

from smt.lm.model import token_offsets, with_stops
from smt.lm.neural.architecture import Architecture
from smt.lm.neural.log_linear import LogLinear
from smt.lm.neural.model import network_ids, new_network
from smt.lm.neural.networks import STOP, UNKNOWN, Network
from smt.lm.training_text import TrainingText
from smt.runtime.arrays import Bytes, Int64s
from smt.runtime.progress import track
from smt.runtime.pytorch import best_device, has_bfloat16

BATCH_TOKENS = 2048
MIN_STEPS = 100  # In an epoch. A small corpus gets smaller batches.
WINDOW = 64  # Gradients flow back through this many words at most.
HIDDEN_SINGLETONS = 0.3  # How often a word seen once stands in for the unknown word.
PADDING = -1
MAX_GRADIENT = 1.0
WARM_UP = 0.02
PATIENCE = 3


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


@dataclass
class _Progress:
    """All that a resumed run needs besides tensors."""

    random: np.random.Generator
    epoch: int = 0
    order: list[Int64s] = field(default_factory=list)  # This epoch's batches, once they are drawn.
    done: int = 0  # Of those.
    loss: float = 0.0  # Over those.
    best_epoch: int = 0
    best_perplexity: float = math.inf


class Descent:
    """The model is a running average of the weights, which predicts better than any one step's."""

    def __init__(
        self,
        text: TrainingText,
        architecture: Architecture,
        epochs: int,
        tags: Mapping[str, str] | None,
        seed: int,
    ) -> None:
        batches, random = Batches(text), np.random.default_rng(seed)
        network = new_network(architecture, len(text.vocabulary), seed=seed)
        if isinstance(network, LogLinear):
            network.describe_words(text, tags)
            words = (batches.words(batch, random) for batch in batches.shuffled(random))
            network.collect_features(each for batch in words for each in _examples(network, batch))
        self.network = network.to(best_device())
        self.average = copy.deepcopy(network)
        self.best: dict[str, Tensor] = {}
        self.optimizer = network.optimizer(batches.size)
        self.batches, self.progress, self.epochs = batches, _Progress(random), epochs

    @property
    def is_finished(self) -> bool:
        epoch, best_epoch = self.progress.epoch, self.progress.best_epoch
        return epoch == self.epochs or (bool(self.best) and epoch - best_epoch > PATIENCE)

    def run_epoch(self, after_step: Callable[[], None]) -> float:
        """Returns the perplexity of the training text."""
        progress = self.progress
        progress.order = progress.order or self.batches.shuffled(progress.random)
        remaining = progress.order[progress.done :]
        for sentences in track(remaining, f"Epoch {progress.epoch + 1}", len(remaining)):
            self._step(self.batches.words(sentences, progress.random))
            progress.done += 1
            after_step()
        return math.exp(progress.loss / len(self.batches.tokens))

    def close_epoch(self, dev_perplexity: float) -> None:
        progress = self.progress
        if dev_perplexity < progress.best_perplexity:
            progress.best_perplexity, progress.best_epoch = dev_perplexity, progress.epoch
            self.best = copy.deepcopy(self.average.state_dict())
        self.progress = replace(progress, epoch=progress.epoch + 1, order=[], done=0, loss=0.0)

    def _step(self, words: Tensor) -> None:
        """The learning rate rises briefly, then falls to 0 at the end of the last epoch."""
        network, optimizer, progress = self.network, self.optimizer, self.progress
        done = (progress.epoch + (progress.done + 0.5) / len(progress.order)) / self.epochs
        for group in optimizer.param_groups:
            group["lr"] = optimizer.defaults["lr"] * min(done / WARM_UP, 1 - done)
        for histories, following in _examples(network, words):
            with _half_precision(network):
                loss = -network.log_probabilities(histories, following).sum()
            optimizer.zero_grad()
            torch.autograd.backward(loss / self.batches.size)
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
            optimizer.step()
            progress.loss += loss.item()
        # The average looks back over an eighth of the steps so far.
        share = min(8 / (progress.epoch * len(progress.order) + progress.done + 1), 1)
        for averaged, latest in zip(self.average.parameters(), network.parameters()):
            averaged.detach().lerp_(latest.detach(), share)

    def state(self) -> tuple[_Progress, Bytes]:
        parts = [part.state_dict() for part in (self.network, self.average, self.optimizer)]
        torch.save([parts, self.best, self.network.random.get_state()], tensors := io.BytesIO())
        return self.progress, np.frombuffer(tensors.getbuffer(), np.uint8)

    def restore(self, progress: _Progress, tensors: Bytes) -> None:
        parts, self.best, random = torch.load(io.BytesIO(tensors.data), "cpu", weights_only=True)
        for part, state in zip((self.network, self.average, self.optimizer), parts):
            part.load_state_dict(state)  # type: ignore[attr-defined]
        self.network.random.set_state(random)
        self.progress = progress


def _examples(network: Network, words: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Histories and the words after them, a window at a time: truncated backpropagation."""
    words = words.to(network.device)
    state = network.first_state(words.shape[1])
    for inputs, targets in zip(torch.split(words[:-1], WINDOW), torch.split(words[1:], WINDOW)):
        with _half_precision(network):
            histories, state = network(inputs.clamp(min=0), state.detach())
        real = torch.nonzero(targets.flatten() != PADDING)[:, 0]
        yield histories.flatten(0, 1).index_select(0, real), targets.flatten()[real]


def _half_precision(network: Network) -> torch.autocast:
    return torch.autocast(network.device.type, torch.bfloat16, enabled=has_bfloat16(network.device))
