"""Score text of any size, a block at a time: line by line, or as one perplexity."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from smt.formats.lines import read_blocks
from smt.lm.model import LanguageModel, with_stops
from smt.runtime.arrays import Bools, Float32s
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.runtime.output import PathLike
from smt.runtime.progress import track
from smt.text.sentences import Sentences

Text = PathLike | Iterable[bytes]  # A file, or blocks of whole lines in UTF-8.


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
    """Sums over a text, which add up across its parts. Each line's STOP is a token."""

    tokens: int = 0
    unknown_tokens: int = 0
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

    def __add__(self, other: "Perplexity") -> "Perplexity":
        return Perplexity(*(own + theirs for own, theirs in zip(astuple(self), astuple(other))))

    @property
    def cross_entropy(self) -> float:
        """Bits per token."""
        total = self.known_log_probability + self.unknown_log_probability
        return (0 - total) / self.tokens / math.log(2)

    @property
    def perplexity(self) -> float:
        return _power_of_two(self.cross_entropy)

    @property
    def known_perplexity(self) -> float:
        """Without the unknown words' own scores; the words after them still count."""
        known = self.tokens - self.unknown_tokens
        return _power_of_two(-self.known_log_probability / known / math.log(2))


def _power_of_two(bits: float) -> float:
    return 2**bits if bits < 1024 else math.inf


def blocks_of(text: Text) -> Iterable[bytes]:
    return read_blocks(text) if isinstance(text, str | os.PathLike) else text


def perplexities(
    models: Sequence[LanguageModel], text: Text, threads: int | None = None
) -> list[Perplexity]:
    """Each model's perplexity, in one pass over the text."""
    job = Job.current(threads)

    def measure(block: bytes) -> list[Perplexity]:
        return [Perplexity.of(Scored.of(model, block)) for model in models]

    totals = [Perplexity() for _ in models]
    for parts in track(job.map(measure, blocks_of(text)), "Scoring"):
        totals = [total + part for total, part in zip(totals, parts)]
    if not all(total.tokens for total in totals):
        raise SmtError("the text is empty, so it has no perplexity")
    return totals
