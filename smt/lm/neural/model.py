"""A trained network as a language model."""

import dataclasses
import threading

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from smt.lm.model import LanguageModel, shared_parts, token_offsets, with_stops
from smt.lm.neural.architecture import Architecture
from smt.lm.neural.log_linear import LogLinear
from smt.lm.neural.networks import FIRST_WORD, STOP, FeedForward, Lstm, Network, Rnn
from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s
from smt.runtime.files.store import Bundle
from smt.runtime.job import SERIAL, Job
from smt.runtime.pytorch import best_device, use_threads
from smt.text.sentences import Sentences
from smt.text.splitter import Splitter
from smt.text.vocabulary import Vocabulary

AT_ONCE = 4096  # Words that are scored in one step.
WEIGHTS = "weights.safetensors"

_default_generator_lock = threading.Lock()


def new_network(
    architecture: Architecture, words: int, features: int = 0, seed: int = 0
) -> Network:
    """PyTorch's layers draw their weights from the default generator, which this borrows."""
    with _default_generator_lock, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed % 2**64)
        network = _network(architecture, FIRST_WORD + words, features)
        network.random = torch.Generator().set_state(torch.get_rng_state())
    return network


def _network(architecture: Architecture, outcomes: int, features: int) -> Network:
    if architecture.model == "log-linear":
        return LogLinear(outcomes, architecture.features, features)
    if architecture.model == "feed-forward":
        return FeedForward(outcomes, architecture.hidden, architecture.order - 1)
    return (Rnn if architecture.model == "rnn" else Lstm)(outcomes, architecture.hidden)


class NeuralModel(LanguageModel):
    """Each sentence is scored on its own, in single precision."""

    kind = "neural"

    def __init__(
        self,
        vocabulary: Vocabulary,
        splitter: Splitter,
        architecture: Architecture,
        network: Network,
    ) -> None:
        super().__init__(vocabulary, splitter)
        self.architecture = architecture
        self.network = network.to(best_device()).eval()

    def __str__(self) -> str:
        weights = sum(each.numel() for each in self.network.parameters())
        return f"{self.architecture.model}, {len(self.vocabulary):,} words, {weights:,} weights"

    def __getstate__(self) -> Bundle:
        """Plain data, which a checkpoint can hold and any device can load."""
        return self.to_bundle()

    def __setstate__(self, bundle: Bundle) -> None:
        vars(self).update(vars(self.from_bundle(bundle)))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "NeuralModel":
        vocabulary, splitter = shared_parts(bundle)
        settings = bundle.settings["architecture"]
        architecture = Architecture(**settings | {"features": tuple(settings["features"])})
        try:
            weights = safetensors.torch.load(bundle.files[WEIGHTS])
            network = new_network(architecture, len(vocabulary), len(weights.get("keys", ())))
            network.load_state_dict(weights)
        except (safetensors.SafetensorError, RuntimeError) as error:
            raise ValueError("the weights are not those of this network") from error
        network.check()
        return cls(vocabulary, splitter, architecture, network)

    def token_log_probabilities(self, sentences: Sentences, job: Job = SERIAL) -> Float32s:
        use_threads(job.threads)
        tokens = network_ids(with_stops(sentences, self.stop), self.unknown)
        offsets = token_offsets(sentences)
        scores = np.empty(len(tokens), np.float32)
        for first in range(0, sentences.size, AT_ONCE):
            self._score_tree(tokens, offsets[first : first + AT_ONCE + 1], scores)
        return scores

    @torch.inference_mode()
    def _score_tree(self, tokens: Int64s, offsets: Int64s, scores: Float32s) -> None:
        """Score these sentences side by side, a word at a time, and each prefix only once."""
        network, outcomes = self.network, self.stop + 1
        histories, states = network(self._tensor(np.array([[STOP]])), network.first_state(1))
        places, prefixes = offsets[:-1], np.zeros(len(offsets) - 1, np.int64)
        while len(places) > 1:
            arcs, taken = np.unique(prefixes * outcomes + tokens[places], return_inverse=True)
            parents, words = map(self._tensor, np.divmod(arcs, outcomes))
            arc_scores = network.log_probabilities(histories[0, parents], words)
            scores[places] = arc_scores.cpu().numpy()[taken]
            going_on = tokens[places] != STOP
            if not going_on.any():
                return
            live, prefixes = np.unique(taken[going_on], return_inverse=True)
            places, rows = places[going_on] + 1, self._tensor(live)
            histories, states = network(words[None, rows], states[parents[rows]])
        rest = slice(places[0], offsets[np.searchsorted(offsets, places[0], "right")])
        self._score_alone(histories[0], states, tokens[rest], scores[rest])

    def _score_alone(self, history: Tensor, state: Tensor, tokens: Int64s, out: Float32s) -> None:
        """The rest of the one sentence that is left, many words at a time."""
        for first in range(0, len(tokens), AT_ONCE):
            words = self._tensor(tokens[first : first + AT_ONCE])
            after, state = self.network(words[:, None], state)
            scores = self.network.log_probabilities(torch.cat([history, after[:-1, 0]]), words)
            out[first : first + AT_ONCE], history = scores.cpu().numpy(), after[-1]

    @torch.inference_mode()
    def next_log_probabilities(self, history: Int32s) -> Float64s:
        words = self._tensor(np.append(STOP, network_ids(history, self.unknown)))
        histories, _ = self.network(words[:, None], self.network.first_state(1))
        scores = self.network.distribution(histories[-1, 0])
        return np.roll(scores.double().cpu().numpy(), -FIRST_WORD)

    def _tensor(self, values: Int64s) -> Tensor:
        return torch.from_numpy(values).to(self.network.device)

    def _own_bundle(self) -> Bundle:
        weights = {name: each.cpu() for name, each in self.network.state_dict().items()}
        settings = {"architecture": dataclasses.asdict(self.architecture)}
        return Bundle(settings, files={WEIGHTS: safetensors.torch.save(weights)})


def network_ids(ids: Int32s, words: int) -> Int64s:
    """A network puts the unknown word and STOP first, among the frequent words."""
    return (ids.astype(np.int64) + FIRST_WORD) % (words + FIRST_WORD)
