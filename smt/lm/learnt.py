"""The way in to the models that need PyTorch, which this module does not import."""

import importlib.util
import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from smt.lm.levels import MAX_ORDER
from smt.lm.splitter import WORDS, Splitter
from smt.lm.training_text import TrainingText
from smt.runtime.errors import SmtError
from smt.text.corpus import Corpus

if TYPE_CHECKING:
    from smt.lm.neural import NeuralModel

DEFAULT_EPOCHS = {"log-linear": 3, "feed-forward": 5, "rnn": 6, "lstm": 12}
DEFAULT_FEATURES = (
    "word1",
    "word2",
    "word1+word2",
    "word1+word2+word3",
    "suffix1",
    "tag1",
    "tag1+tag2",
    "word1+tag2",
)
MAX_WORDS = 50_000  # The vocabulary, unless one is given.
MAX_SIZE = 8192


@dataclass(frozen=True)
class Architecture:
    """The shape of a network. Word vectors are half as wide as the hidden layer."""

    model: str = "lstm"
    hidden: int = 512
    order: int = 5  # A feed-forward network sees one word fewer.
    features: tuple[str, ...] = DEFAULT_FEATURES  # A log-linear model's templates.

    def __post_init__(self) -> None:
        if self.model not in DEFAULT_EPOCHS:
            raise SmtError(f"unknown model {self.model!r}; choose from {', '.join(DEFAULT_EPOCHS)}")
        if not 2 <= self.hidden <= MAX_SIZE:
            raise SmtError(f"the hidden size must be from 2 to {MAX_SIZE}, not {self.hidden}")
        if not 2 <= operator.index(self.order) <= MAX_ORDER:
            raise SmtError(f"a network's order must be from 2 to {MAX_ORDER}, not {self.order}")


def require_torch() -> None:
    if not all(importlib.util.find_spec(name) for name in ("torch", "safetensors")):
        raise SmtError("learnt language models need PyTorch: pip install 'smt-translate[neural]'")
    # Without huge pages, a fifth of a training step goes to page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # Threads that spin for long while they wait make training crawl on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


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
    from smt.lm.descent import train

    if isinstance(architecture, str):
        architecture = Architecture(architecture)
    if epochs is None:
        epochs = DEFAULT_EPOCHS[architecture.model]
    if epochs < 1:
        raise SmtError(f"the number of epochs must be at least 1, not {epochs}")
    known = MAX_WORDS if vocabulary is None else vocabulary
    text = TrainingText.of(corpus, dev, splitter, known).by_frequency().with_dev()
    return train(text, splitter, architecture, epochs, tags, seed, threads)
