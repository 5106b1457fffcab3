"""Align with an encoder's similarities as a prior inside the HMM.

In each direction t(y | x) becomes t(y | x) ** 0.4 · n · softmax(25 cos(x, y)), over the n given
words. The aligner's inference runs on that, and its strengths are mixed with the encoder's own.
"""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.align.encoder.model import Encoder
from smt.align.encoder.similarity import Similarity, Whitening, softmax
from smt.align.links import Alignment, decode_chunk, in_order
from smt.align.models.inference import Chunk, Model
from smt.align.tables.batches import Pairs, alignable, cut_chunks
from smt.runtime.arrays import Float32s, Int64s
from smt.runtime.blas import single_threaded_blas
from smt.runtime.errors import SmtError, expect_integer
from smt.runtime.files.output import PathLike
from smt.runtime.jit.simd import LANES
from smt.runtime.job import Job
from smt.runtime.progress import track
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)

MOST_ENCODED = 10_000  # Pairs, unless the user says otherwise.
THRESHOLD = 0.5
_TABLE_POWER, _SHARPNESS, _ENCODERS_SHARE = 0.4, 25, 0.3
_BLOCK = 30_000  # Words whose vectors are held at once.


class _GuidedChunk(Chunk):
    def __init__(
        self, model: Model, text: Pairs, numbers: Int64s, similarities: Sequence[Similarity]
    ) -> None:
        super().__init__(model, text, numbers)
        forward, reverse = self._cells[0].swapaxes(1, 2), self._cells[1]
        self._agreement = np.zeros_like(reverse)
        for place, number in enumerate(numbers):
            cosines, agreement = similarities[number]
            own = place // LANES, slice(len(cosines)), slice(cosines.shape[1]), place % LANES
            for given, cells in enumerate((forward, reverse)):
                prior = cosines.shape[given] * softmax(_SHARPNESS * cosines, given)
                cells[own] = cells[own] ** _TABLE_POWER * prior
            self._agreement[own] = np.sqrt(agreement)

    def strengths(self, forward: Float32s, reverse: Float32s) -> Float32s:
        own = super().strengths(forward, reverse)
        return np.asarray(own + np.float32(_ENCODERS_SHARE) * (self._agreement - own))


class Guide(NamedTuple):
    encoder: Encoder
    most: int  # Pairs to encode.

    @classmethod
    def of(cls, encoder: Encoder | PathLike | None, encode: int | None = None) -> "Guide | None":
        if encode is not None:
            expect_integer(encode, "the number of pairs to encode", 1)
            if encoder is None:
                raise SmtError("--encode applies only to --encoder")
        return None if encoder is None else cls(Encoder.of(encoder), encode or MOST_ENCODED)


def realigned(
    plain: Alignment,
    corpus: ParallelCorpus,
    model: Model,
    guide: Guide,
    choice: tuple[str, float],
    job: Job,
) -> Alignment:
    """With new links for the pairs that are in the most doubt. The scores stay.

    `choice` is the method and threshold by which links are chosen.
    """
    encoder, most = guide
    chosen = _most_doubtful(plain, corpus, most)
    parts = [
        (np.arange(len(corpus)), plain),
        *_aligned(corpus, chosen, model, encoder, choice, job),
    ]
    return in_order(parts, len(corpus))._replace(scores=plain.scores)


def _most_doubtful(plain: Alignment, corpus: ParallelCorpus, most: int) -> Int64s:
    """Doubt is the number of words that no sure link accounts for."""
    sides, links = (corpus.source.sentences, corpus.target.sentences), plain.links
    usable = np.flatnonzero(alignable(sides[0].lengths, sides[1].lengths))
    if len(usable) <= most:
        return usable
    log.info(
        f"Encoding the {most:,} most doubtful of {len(usable):,} pairs; --encode sets how many"
    )
    doubts = np.zeros(len(corpus))
    for side, positions in zip(sides, (links.source, links.target)):
        surest = np.zeros(len(side.words), np.float32)
        np.maximum.at(surest, side.offsets[links.owners] + positions, plain.confidences)
        doubts += np.bincount(side.owners, 1 - surest, side.size)
    return np.sort(usable[np.argsort(-doubts[usable], kind="stable")[:most]])


def _aligned(
    corpus: ParallelCorpus,
    chosen: Int64s,
    model: Model,
    encoder: Encoder,
    choice: tuple[str, float],
    job: Job,
) -> Iterator[tuple[Int64s, Alignment]]:
    """Each block is spread over the whole text, so the first can teach the metric."""
    words = sum(
        int(side.sentences.lengths[chosen].sum()) for side in (corpus.source, corpus.target)
    )
    count, metric = -(-words // _BLOCK), None
    for first in track(range(count), "Encoding") if count > 1 else range(count):
        block = corpus.take(numbers := chosen[first::count])
        sides = encoder.encode(block.source, job), encoder.encode(block.target, job)
        with single_threaded_blas():
            metric = metric or Whitening.learn(sides)
            similarities = list(metric.similarities(sides))
        text = block.source.sentences, block.target.sentences
        for own in cut_chunks(np.arange(len(block)), *text):
            yield numbers[own], decode_chunk(_GuidedChunk(model, text, own, similarities), *choice)
