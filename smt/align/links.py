"""From posteriors to links, with a confidence for each link and a score for each pair."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from smt.align.models.inference import Chunk, Model
from smt.align.pieces import Piece, cut_pieces
from smt.align.symmetrize import merge
from smt.align.tables.batches import Pairs, Side
from smt.formats.links.links import LinkArrays, Links
from smt.runtime.arrays import Float32s, Int64s, offsets_of, ranges
from smt.runtime.checkpoint import map_groups
from smt.runtime.disk import GrowingArray
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import LANES
from smt.runtime.job import Job

_BLOCK_PAIRS = 1 << 15
_MOST_CHUNKS = 16
_TIE = 1e-5  # Rounding error. A tie goes to NULL.
UNALIGNED_SCORE = -99.0
PASSING_SCORE = 0.0  # Where P(one side | the other) equals that of its words by frequency alone.


class Alignment(NamedTuple):
    """Some sentence pairs' links, ordered by source position and then target position."""

    links: Links
    confidences: Float32s  # [link]: its posterior, after any attachment; from 0 to 1.
    scores: Float32s  # [pair]: higher for a likelier translation.

    def __repr__(self) -> str:
        return f"<Alignment: {self.links}, with confidences and scores>"

    @classmethod
    def join(cls, parts: Iterable["Alignment"]) -> "Alignment":
        """The parts end to end, on disk if they are large."""
        kinds = np.int32, np.int32, np.int64, np.float32, np.float32
        source, target, offsets, confidences, scores = map(GrowingArray, kinds)
        offsets.append(np.zeros(1, np.int64))
        for part in parts:
            offsets.append(part.links.offsets[1:] + len(source))
            source.append(part.links.source)
            target.append(part.links.target)
            confidences.append(part.confidences)
            scores.append(part.scores)
        links = Links(source.finish(), target.finish(), offsets.finish())
        return cls(links, confidences.finish(), scores.finish())


@kernel
def _list_links(
    source: Side, target: Side, strengths: Float32s, threshold: float, links: LinkArrays
) -> None:
    size = 0
    for pair in range(len(links.offsets) - 1):
        batch, lane = divmod(pair, LANES)
        for i in range(source.lengths[batch, lane]):
            for j in range(target.lengths[batch, lane]):
                links.source[size], links.target[size] = i, j
                size += strengths[batch, i, j, lane] > threshold
        links.offsets[pair + 1] = size


def _best_links(chunk: Chunk, posteriors: Float32s, direction: int) -> Links:
    """Only each word's likeliest link, where it is likelier than NULL."""
    places = posteriors.argmax(axis=2, keepdims=True)
    best = np.take_along_axis(posteriors, places, axis=2)
    null = 1 - posteriors.sum(axis=2, keepdims=True)
    kept = np.zeros_like(posteriors)
    np.put_along_axis(kept, places, best * (best > null + _TIE), 2)
    return _links_over(chunk, kept if direction else kept.swapaxes(1, 2), 0.0)


def _links_over(chunk: Chunk, strengths: Float32s, threshold: float) -> Links:
    source, target = chunk.sides
    room, pairs = int(np.vdot(source.lengths, target.lengths)) + 1, chunk.size
    links = Links(np.empty(room, np.int32), np.empty(room, np.int32), np.zeros(pairs + 1, np.int64))
    _list_links(source, target, np.ascontiguousarray(strengths), threshold, links.arrays)
    size = links.offsets[-1]
    return Links(links.source[:size].copy(), links.target[:size].copy(), links.offsets)


def decode_chunk(chunk: Chunk, method: str, threshold: float) -> Alignment:
    """The links whose strength passes `threshold`, one direction's best, or a merge of the two."""
    (forward, forward_lifts, _), (reverse, reverse_lifts, _) = chunk.infer(0), chunk.infer(1)
    forward, reverse = chunk.consulted(forward, reverse)
    if method == "forward":
        strengths, links = forward.swapaxes(1, 2), _best_links(chunk, forward, 0)
    elif method == "reverse":
        strengths, links = reverse, _best_links(chunk, reverse, 1)
    elif method == "posterior":
        strengths = chunk.strengths(forward, reverse)
        links = _links_over(chunk, strengths, threshold)
    else:
        strengths = chunk.strengths(forward, reverse)
        ahead, back = _best_links(chunk, forward, 0), _best_links(chunk, reverse, 1)
        links = merge(ahead, back, method, threads=1)
    batch, lane = np.divmod(links.owners, LANES)
    confidences = np.minimum(strengths[batch, links.source, links.target, lane], 1)
    words = (chunk.sides[0].lengths + chunk.sides[1].lengths).ravel()[: len(links)]
    scores = (forward_lifts + reverse_lifts) / words
    return Alignment(links, confidences, scores.astype(np.float32))


def decode_piece(
    model: Model, method: str, threshold: float, piece: Piece
) -> tuple[Int64s, Alignment]:
    found = piece.map(partial(decode_chunk, method=method, threshold=threshold), model)
    return piece.numbers, Alignment.join(found)


def decode(
    model: Model, sentences: Pairs, method: str, threshold: float, job: Job
) -> Iterator[Alignment]:
    """`decode_chunk` for a whole text, in its order, for one block of pairs after another."""
    sections = cut_pieces(sentences, None, _BLOCK_PAIRS, _MOST_CHUNKS)
    label = "Linking words" if len(sections) > 1 else None
    blocks = map_groups(decode_piece, (model, method, threshold), sections, list, job, label)
    for first, parts in zip(range(0, sentences[0].size, _BLOCK_PAIRS), blocks):
        size = min(_BLOCK_PAIRS, sentences[0].size - first)
        yield in_order([(numbers - first, found) for numbers, found in parts], size)


def in_order(parts: list[tuple[Int64s, Alignment]], size: int) -> Alignment:
    """The alignment of `size` pairs, from those of the pairs with some of their numbers."""
    numbers = np.concatenate([np.zeros(0, np.int64), *(numbers for numbers, _ in parts)])
    found = Alignment.join(found for _, found in parts)
    starts, lengths = np.zeros((2, size), np.int64)
    starts[numbers], lengths[numbers] = found.links.offsets[:-1], found.links.lengths
    scores = np.full(size, UNALIGNED_SCORE, np.float32)
    scores[numbers] = found.scores
    order = ranges(starts, lengths)
    links = Links(found.links.source[order], found.links.target[order], offsets_of(lengths))
    return Alignment(links, found.confidences[order], scores)
