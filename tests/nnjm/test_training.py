"""The NNJM's hand-written gradients against finite differences of its loss."""

import copy

import numpy as np
import pytest

from smt.nnjm import descent, layers, training
from smt.nnjm.events import MOVE, NOISE_DRAWS
from smt.system.training.pipeline import train_translator
from smt.text.parallel import ParallelCorpus


@pytest.fixture(scope="module")
def laps(sample_corpus):
    """The arguments of each lap of a real training run."""
    calls, trained = [], descent._lap
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(descent, "_lap", lambda *each: calls.append(each) or trained(*each))
        train_translator(ParallelCorpus.where(sample_corpus, np.arange(len(sample_corpus)) < 600))
    return [call for call in calls if call[1] is training._step]


class Batch:
    """Some sentences' events, with fixed noise and dropout."""

    def __init__(self, lap, size):
        network, _, self.examples, *_ = lap
        self.events = self.examples.events
        self.network = copy.deepcopy(network)
        self.numbers = np.arange(size)

    def encode(self):
        random = self.network.random
        random.bit_generator.state = np.random.default_rng(1).bit_generator.state
        records, encoded = training._encoded(self.network, self.examples, self.numbers)
        return records, random.random(len(records)), encoded

    def log_likelihood(self):
        """Σ ln σ(s) over real outputs, and ln σ(-s) over noise: the NCE objective."""
        records, draws, (source, history) = self.encode()
        head, noise, total = self.network.head, self.events.noise, 0.0
        situations, outputs = head.situations.values, head.outputs.values
        for event, draw in zip(records, draws):
            hidden = source[event["anchor"]].astype(float) + history[event["history"]]
            hidden = np.maximum(
                hidden + situations[event["move"]] + situations[event["coverage"]], 0
            )
            first, stop = noise.offsets[event["kind"] : event["kind"] + 2]
            places = [
                first + int((k + draw) * (stop - first) / NOISE_DRAWS) for k in range(NOISE_DRAWS)
            ]
            cases = [(1, event["output"], event["shift"])]
            cases += [(-1, noise.outputs[place], noise.shifts[place]) for place in places]
            for sign, output, shift in cases:
                parts = head.parts[output, : 1 if event["kind"] == MOVE else None]
                total -= np.logaddexp(0, -sign * (shift + outputs[parts].sum(axis=0) @ hidden))
        return total

    def gradients(self, monkeypatch):
        """By the training code. Huge AdaGrad sums make a step a known multiple of the gradient."""
        learner = copy.deepcopy(self)
        left, right, head, _ = learner.network
        records, draws, encoded = learner.encode()
        by_encoding = tuple(map(np.zeros_like, encoded))
        training._learn(records, self.events.noise, draws, head, encoded, by_encoding, 0.0)
        found = []
        monkeypatch.setattr(layers, "adam", lambda _, gradient, *__: found.append(gradient))
        for encoder, gradient in zip((left, right), by_encoding):
            encoder.embeddings.values[:], encoder.embeddings.squares[:] = 0, 1e12
            encoder.backward(gradient, 1e6 / descent.ROW_RATE)
            found.append(encoder.embeddings.values)
        for name, rate in ("situations", descent.ROW_RATE), ("outputs", training._OUTPUT_RATE):
            head = copy.deepcopy(self.network.head)
            head.situations.squares[:] = head.outputs.squares[:] = np.inf
            table = getattr(head, name)
            table.squares[:] = 1e8
            training._learn(records, self.events.noise, draws, head, encoded, by_encoding, 1 / rate)
            found.append((table.values - getattr(self.network.head, name).values) * 1e4)
        return found


def test_gradients_match_finite_differences(laps, monkeypatch):
    batch = Batch(laps[-1], 4)
    left, right, head, _ = batch.network
    parameters = [left.weights, left.embeddings.values, right.weights, right.embeddings.values]
    parameters += [head.situations.values, head.outputs.values]
    for values, gradient in zip(parameters, batch.gradients(monkeypatch), strict=True):
        values, gradient = values.reshape(-1), gradient.reshape(-1)
        places, slopes = np.argsort(-np.abs(gradient))[:200:25], []
        for place in places:
            sides = []
            for step in 2e-4, -4e-4, 2e-4:
                values[place] += step
                sides.append(batch.log_likelihood())
            slopes.append((sides[0] - sides[1]) / 4e-4)
        # A step may cross the kink of a rectified unit.
        assert np.linalg.norm(slopes - gradient[places]) < 0.02 * np.linalg.norm(slopes)


def test_the_loss_falls(laps):
    first, middle, last = (-Batch(laps[lap], 60).log_likelihood() for lap in (0, 3, -1))
    assert first > middle > last
