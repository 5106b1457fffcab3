"""The shapes of the models that need PyTorch, which this module does not import."""

from dataclasses import dataclass

from smt.lm.ngram.levels import MAX_ORDER
from smt.runtime.errors import expect_choice, expect_integer
from smt.runtime.pytorch import require_torch

DEFAULT_EPOCHS = {"log-linear": 3, "feed-forward": 5, "rnn": 6, "lstm": 12}
_WORD_FEATURES = "word1", "word2", "word1+word2", "word1+word2+word3"
DEFAULT_FEATURES = *_WORD_FEATURES, "suffix1", "tag1", "tag1+tag2", "word1+tag2"
MAX_SIZE = 8192


@dataclass(frozen=True)
class Architecture:
    """The shape of a network. Word vectors are half as wide as the hidden layer."""

    model: str = "lstm"  # Or "rnn", "feed-forward" or "log-linear".
    hidden: int = 512  # The size of the hidden layer.
    order: int = 5  # A feed-forward network sees one word fewer.
    features: tuple[str, ...] = DEFAULT_FEATURES  # A log-linear model's templates.

    def __post_init__(self) -> None:
        expect_choice(self.model, "model", DEFAULT_EPOCHS)
        expect_integer(self.hidden, "the hidden size", 2, MAX_SIZE)
        expect_integer(self.order, "a network's order", 2, MAX_ORDER)


def require_neural() -> None:
    require_torch("learnt language models need", "neural", "safetensors")
