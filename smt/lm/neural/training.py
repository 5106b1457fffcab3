"""Train a network, with checkpoints. PyTorch is imported only when that starts."""

import logging
import math
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from smt.lm.neural.architecture import DEFAULT_EPOCHS, Architecture, require_neural
from smt.lm.training_text import TrainingText
from smt.runtime.checkpoint import LoopCheckpoint, checkpointed
from smt.runtime.errors import expect_integer
from smt.runtime.job import Job
from smt.runtime.pytorch import use_threads
from smt.text.given import Text
from smt.text.splitter import WORDS, Splitter

if TYPE_CHECKING:
    from smt.lm.neural.model import NeuralModel

log = logging.getLogger(__name__)

DEFAULT_VOCABULARY = 50_000


def train_neural(
    corpus: Text,
    architecture: Architecture | str = "lstm",
    *,
    dev: Text | None = None,
    epochs: int | None = None,
    tags: Mapping[str, str] | None = None,
    vocabulary: Iterable[str] | int | None = None,
    splitter: Splitter = WORDS,
    seed: int = 0,
    threads: int | None = None,
) -> "NeuralModel":
    """Train by gradient descent. Stop early, and keep the weights that did best on `dev`.

    Args:
        corpus, vocabulary, splitter, threads: Those of `train_ngram`.
        architecture: The shape of the network, or just the model's name.
        dev: Held-out text. Without it, a few sentences are held out.
        epochs, seed: Those of `train`.
        tags: Each word's part of speech, for a log-linear model. Without them, classes are induced.
    """
    require_neural()
    if isinstance(architecture, str):
        architecture = Architecture(architecture)
    if epochs is None:
        epochs = DEFAULT_EPOCHS[architecture.model]
    expect_integer(epochs, "the number of epochs", 1)
    expect_integer(seed, "the seed", 0)
    known = DEFAULT_VOCABULARY if vocabulary is None else vocabulary
    text = TrainingText.of(corpus, dev, splitter, known).by_frequency().with_dev()
    job, tagged = Job.current(threads), None if tags is None else dict(tags)
    return _descend(text, splitter, architecture, epochs, tagged, seed, job)


@checkpointed
def _descend(
    text: TrainingText,
    splitter: Splitter,
    architecture: Architecture,
    epochs: int,
    tags: dict[str, str] | None,
    seed: int,
    job: Job,
) -> "NeuralModel":
    from smt.lm.neural.descent import Descent
    from smt.lm.neural.model import NeuralModel

    use_threads(job.threads)
    descent, checkpoint = Descent(text, architecture, epochs, tags, seed), LoopCheckpoint(job)
    if state := checkpoint.load():
        descent.restore(*state)
    model = NeuralModel(text.vocabulary, splitter, architecture, descent.average)
    while not descent.is_finished:
        began, perplexity = time.perf_counter(), math.inf
        report = f"perplexity {descent.run_epoch(lambda: checkpoint.offer(descent.state)):.1f}"
        if text.dev is not None:
            perplexity = math.exp(-model.token_log_probabilities(text.dev, job).mean())
            report += f", on dev {perplexity:.1f}"
        descent.close_epoch(perplexity)
        seconds = time.perf_counter() - began
        log.info("Epoch %d of %d: %s (%.0f s)", descent.progress.epoch, epochs, report, seconds)
    if descent.best:
        log.info("Keeping the weights of epoch %d", descent.progress.best_epoch + 1)
        descent.average.load_state_dict(descent.best)
    return model
