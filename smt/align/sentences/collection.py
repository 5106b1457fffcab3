"""Align a collection of documents, of which only some are known to belong together."""

from collections.abc import Sequence

import numpy as np

from smt.align.sentences.aligner import SURE, Found, Lesson, SentenceAligner
from smt.align.sentences.groups import Groups, Model
from smt.align.sentences.guide import block_vectors, stem_weights
from smt.runtime.arrays import Int64s

Partners = tuple[int, int]  # A source document's number, and a target document's.

_ROUNDS = 4
_DIMENSIONS = 2048
_COMPARED_AT_ONCE = 1024  # Documents.
_DOUBT = 8.0  # Named partners are parted only by this much evidence against them.
_LEAST_SUPPORT = 8.0  # Others need this much for them,
_LEAST_PAIRED = 0.5  # and this share of the shorter one's sentences.


def align_collection(
    aligner: SentenceAligner, bounds: Sequence[Int64s], named: list[Partners]
) -> dict[Partners, Found]:
    """The groups of each pair of documents that are translations of each other.

    `bounds[side]` holds the offsets of the documents' sentences. The `named` pairs are tried first.
    What they teach helps to match the others by content, and so on for a few rounds.
    """

    def spans_of(pairs: Sequence[Partners]) -> Int64s:
        ends = [[bounds[0][i : i + 2], bounds[1][j : j + 2]] for i, j in pairs]
        return np.array(ends, np.int64).reshape(-1, 2, 2).swapaxes(1, 2)

    aligned: dict[Partners, Found] = {}
    tried: set[Partners] = set()
    lesson = Lesson(aligner.learn(Groups.join()))
    for turn in range(_ROUNDS):
        by_name = bool(named) and turn == 0
        new = named if by_name else _most_alike(aligner, lesson.model, bounds, aligned, tried)
        if not new:
            break
        if len(new) > len(aligned) // 4:
            lesson = aligner.teach(spans_of([*aligned, *new]))
        paths = aligner.align(spans_of(new), lesson)
        judge = aligner.judge(Found.join([*aligned.values(), *paths]).sure(SURE))
        for partners, found in zip(new, paths):
            least = -_DOUBT if by_name else _LEAST_SUPPORT
            is_enough = found.paired.any() and (by_name or _share_paired(found) >= _LEAST_PAIRED)
            if is_enough and judge.support(found) > least:
                aligned[partners] = found
        tried.update(new)
    return aligned


def _share_paired(found: Found) -> float:
    sizes = found.groups.stops - found.groups.starts
    return float((sizes[found.paired].sum(axis=0) / sizes.sum(axis=0)).max())


def _most_alike(
    aligner: SentenceAligner,
    model: Model,
    bounds: Sequence[Int64s],
    aligned: dict[Partners, Found],
    tried: set[Partners],
) -> list[Partners]:
    """The free documents that are each other's nearest, by the cosine of their stems."""
    free = [
        np.setdiff1d(np.flatnonzero(np.diff(offsets)), [partners[side] for partners in aligned])
        for side, offsets in enumerate(bounds)
    ]
    if not all(map(len, free)):
        return []
    weights = stem_weights(model.lexicon, aligner.counts[1])
    vectors = block_vectors(aligner.sides, model.lexicon, weights, bounds, _DIMENSIONS)
    source, target = (
        each[own] / np.linalg.norm(each[own], axis=1, keepdims=True)
        for each, own in zip(vectors, free)
    )
    ahead, back = (
        np.concatenate(
            [
                (rows @ others.T).argmax(axis=1)
                for rows in np.split(own, range(_COMPARED_AT_ONCE, len(own), _COMPARED_AT_ONCE))
            ]
        )
        for own, others in ((source, target), (target, source))
    )
    mutual = np.flatnonzero(back[ahead] == np.arange(len(ahead)))
    pairs = zip(free[0][mutual].tolist(), free[1][ahead[mutual]].tolist())
    return [partners for partners in pairs if partners not in tried]
