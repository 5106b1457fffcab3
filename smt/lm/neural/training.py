"""The way in to training a network. PyTorch is imported only when it is called."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from smt.lm.neural.architecture import DEFAULT_EPOCHS, Architecture, require_torch
from smt.lm.training_text import TrainingText
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.splitter import WORDS, Splitter

if TYPE_CHECKING:
    from smt.lm.neural.model import NeuralModel

DEFAULT_VOCABULARY = 50_000


def train_neural(
    corpus: Corpus,
    architecture: Architecture | str = "lstm",
    *,
    dev: Corpus | None = None,
    epochs: int | None = None,
    tags: Mapping[str, str] | None = None,
    vocabulary: Iterable[str] | int | None = None,
    splitter: Splitter = WORDS,
    seed: int = 0,
    threads: int | None = None,
) -> "NeuralModel":
    """Train by gradient descent. Stop early, and keep the weights that did best on `dev`.

    Without `dev`, a few sentences are held out to serve as it.
    `tags` gives a log-linear model each word's part of speech; without it, classes are induced.
    """
    require_torch()
    from smt.lm.neural.descent import descend
    from smt.lm.neural.model import NeuralModel

    if isinstance(architecture, str):
        architecture = Architecture(architecture)
    if epochs is None:
        epochs = DEFAULT_EPOCHS[architecture.model]
    if epochs < 1:
        raise SmtError(f"the number of epochs must be at least 1, not {epochs}")
    known = DEFAULT_VOCABULARY if vocabulary is None else vocabulary
    text = TrainingText.of(corpus, dev, splitter, known).by_frequency().with_dev()
    job, tagged = Job.current(threads), None if tags is None else dict(tags)
    return NeuralModel.from_bundle(descend(text, splitter, architecture, epochs, tagged, seed, job))
