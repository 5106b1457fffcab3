"""Score text of any size, a block at a time: line by line, or as one perplexity."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np

from smt.formats.lines import block_of, read_blocks
from smt.lm.model import LanguageModel, checked_models, with_stops
from smt.runtime.arrays import Bools, Float32s
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.runtime.progress import track
from smt.text.given import Text, is_file, line_of
from smt.text.sentences import Sentences

_LINES_AT_ONCE = 5000


class Scored(NamedTuple):
    """Some lines, and for each of their tokens, STOP included, its ln P."""

    sentences: Sentences
    log_probabilities: Float32s
    is_unknown: Bools

    @classmethod
    def of(cls, model: LanguageModel, block: bytes) -> "Scored":
        sentences = model.encode_block(block)
        scores = model.token_log_probabilities(sentences)
        return cls(sentences, scores, with_stops(sentences, model.stop) == model.unknown)


@dataclass(frozen=True)
class Perplexity:
    """Sums over a text, which add up across its parts. Each line's `</s>` is a token."""

    tokens: int = 0  # Of all kinds.
    unknown_tokens: int = 0  # Those outside the vocabulary.
    impossible_tokens: int = 0  # Those of probability 0.
    known_log_probability: float = 0.0
    unknown_log_probability: float = 0.0

    @classmethod
    def of(cls, scored: Scored) -> "Perplexity":
        _, scores, is_unknown = scored
        return cls(
            len(scores),
            int(np.count_nonzero(is_unknown)),
            int(np.count_nonzero(scores == -np.inf)),
            float(scores[~is_unknown].sum(dtype=np.float64)),
            float(scores[is_unknown].sum(dtype=np.float64)),
        )

    def __repr__(self) -> str:
        figure = f"{self.perplexity:.2f}" if self.tokens else "undefined"
        return f"<Perplexity {figure} over {self.tokens:,} tokens, {self.unknown_tokens:,} unknown>"

    def __add__(self, other: "Perplexity") -> "Perplexity":
        return Perplexity(*(own + theirs for own, theirs in zip(astuple(self), astuple(other))))

    @property
    def cross_entropy(self) -> float:
        """Bits per token."""
        total = self.known_log_probability + self.unknown_log_probability
        return (0 - total) / self.tokens / math.log(2)

    @property
    def perplexity(self) -> float:
        """2 to the power of the cross-entropy."""
        return _power_of_two(self.cross_entropy)

    @property
    def known_perplexity(self) -> float:
        """Without the unknown words' own scores; the words after them still count."""
        known = self.tokens - self.unknown_tokens
        return _power_of_two(-self.known_log_probability / known / math.log(2))


def _power_of_two(bits: float) -> float:
    return 2**bits if bits < 1024 else math.inf


def blocks_of(text: Text | Iterable[bytes]) -> Iterator[bytes]:
    """Blocks of whole lines in UTF-8, a few thousand lines at a time."""
    if is_file(text):
        yield from read_blocks(text)
        return
    items: Iterator[Any] = iter(cast(Iterable[Any], text))
    for first in items:
        if isinstance(first, bytes):
            yield first
        else:
            yield block_of(map(line_of, [first, *islice(items, _LINES_AT_ONCE)]))


def perplexities(
    models: Sequence[LanguageModel], text: Text | Iterable[bytes], threads: int | None = None
) -> list[Perplexity]:
    """Each model's perplexity, in one pass over the text.

    Args:
        models: A list of language models.
        text: A file, sentences, or blocks of whole lines in UTF-8.
        threads: How many to use.
    """
    models = checked_models(models)
    job = Job.current(threads)

    def measure(block: bytes) -> list[Perplexity]:
        return [Perplexity.of(Scored.of(model, block)) for model in models]

    totals = [Perplexity() for _ in models]
    for parts in track(job.map(measure, blocks_of(text)), "Scoring"):
        totals = [total + part for total, part in zip(totals, parts)]
    if not all(total.tokens for total in totals):
        raise SmtError("the text is empty, so it has no perplexity")
    return totals
