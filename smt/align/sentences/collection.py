"""Align a collection of documents, of which only some are known to belong together."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from smt.align.sentences.aligner import SURE, Judge, Round, SentenceAligner
from smt.align.sentences.groups import GroupModel
from smt.align.sentences.guide import block_vectors, stem_weights
from smt.align.sentences.lattice import Groups, Path
from smt.runtime.arrays import Float32s, Float64s, Int64s
from smt.text.corpora.cleaning import copies
from smt.text.corpus import Corpus

Partners = tuple[int, int]  # A source document's number, and a target document's.

# The share of two documents' text that must be translated, round by round. It starts high, so that
# a document that is only similar does not take the place of the true partner.
_LEAST_SHARES = 0.9, 0.9, 0.9, 0.8, 0.8
_LEAST_SUPPORT = 8.0  # The evidence for them that they need too, as a log likelihood ratio.
# Named partners that find no better ones are parted only by this much evidence against them,
_DOUBT = 8.0
_LEAST_NAMED_SHARE = 0.5  # or if neither has this share translated,
_LEAST_FOR_SHARE = 10  # in so many groups or more.
# Short sentences of even lengths fit one another somewhat, even in unrelated texts.
_BY_CHANCE = 1.25  # The mean evidence of a group that they stay under,
_LEAST_FOR_MEAN = 20  # in so many groups or more.
_NEW_TO_RETEACH = 0.25  # New candidates, for each pair of documents that is settled.
_DIMENSIONS = 2048  # Of a document's vector.
_COMPARED_AT_ONCE = 1024  # Documents.


class _Candidate(NamedTuple):
    found: Path
    support: float
    shares: Float64s  # [side]: of its text, in groups that the evidence bears out.

    @classmethod
    def of(cls, found: Path, judge: Judge, texts: Sequence[Float64s]) -> "_Candidate":
        support, paired, evidence = judge.verdict(found)
        borne_out = paired.where(evidence.sum(axis=1) > 0)
        if len(evidence) >= _LEAST_FOR_MEAN:
            form, words = np.average(evidence, axis=0, weights=paired.amounts(0, texts[0]) + 1e-9)
            if max(form, 0) + words < _BY_CHANCE:
                support = -np.inf
        part, whole = (
            np.array([groups.amounts(n, text).sum() for n, text in enumerate(texts)])
            for groups in (borne_out, found.groups)
        )
        return cls(found, support, part / np.maximum(whole, 1e-9))

    @property
    def is_plausible(self) -> bool:
        is_short = len(self.found.confidences) < _LEAST_FOR_SHARE
        is_enough = is_short or self.shares.max() >= _LEAST_NAMED_SHARE
        return bool(self.found.paired.any() and self.support > -_DOUBT and is_enough)


def align_collection(
    aligner: SentenceAligner, bounds: Sequence[Int64s], named: list[Partners]
) -> dict[Partners, Path]:
    """The groups of each pair of documents that are translations of each other.

    `bounds[side]` holds the offsets of the documents' sentences. The `named` pairs are tried first.
    What they teach helps to match the others by content, and so on for a few rounds.
    """

    def spans_of(pairs: Sequence[Partners]) -> Int64s:
        ends = [[bounds[0][i : i + 2], bounds[1][j : j + 2]] for i, j in pairs]
        return np.array(ends, np.int64).reshape(-1, 2, 2).swapaxes(1, 2)

    aligned: dict[Partners, Path] = {}
    tried: dict[Partners, _Candidate] = {}
    texts, lesson = _own_text(aligner), Round(aligner.learn(Groups.join()))
    for least in _LEAST_SHARES:
        by_name = [] if tried else named
        if new := by_name or _most_alike(aligner, lesson.model, bounds, aligned, tried):
            if len(new) > _NEW_TO_RETEACH * len(aligned):
                lesson = aligner.teach(spans_of([*aligned, *new]))
            paths = aligner.align(spans_of(new), lesson)
            judge = aligner.judge(Path.join([*aligned.values(), *paths]).sure(SURE))
            tried |= {key: _Candidate.of(found, judge, texts) for key, found in zip(new, paths)}
        ranked = sorted(tried.items(), key=lambda item: -item[1].shares.mean())
        good = [
            (partners, each.found)
            for partners, each in ranked
            if each.shares.mean() >= least and each.support > _LEAST_SUPPORT
        ]
        _settle(aligned, good)
    _settle(aligned, [(key, tried[key].found) for key in named if tried[key].is_plausible])
    return aligned


def _own_text(aligner: SentenceAligner) -> list[Float64s]:
    """[side][sentence + 1]: the letters before it. A menu on n pages counts 1/n on each."""
    return [
        np.append(0, np.cumsum(np.diff(side.letters) / copies(Corpus(aligner.stems, side.stems))))
        for side in aligner.sides
    ]


def _settle(aligned: dict[Partners, Path], offers: Sequence[tuple[Partners, Path]]) -> None:
    """Add each pair in turn, if both of its documents are still free."""
    sources, targets = {i for i, _ in aligned}, {j for _, j in aligned}
    for (i, j), found in offers:
        if i not in sources and j not in targets:
            aligned[i, j] = found
            sources.add(i)
            targets.add(j)


def _most_alike(
    aligner: SentenceAligner,
    model: GroupModel,
    bounds: Sequence[Int64s],
    aligned: Collection[Partners],
    tried: Collection[Partners],
) -> list[Partners]:
    """New pairs of free documents that are each other's nearest, by the cosine of their stems."""
    free = [
        np.setdiff1d(np.flatnonzero(np.diff(offsets)), [partners[side] for partners in aligned])
        for side, offsets in enumerate(bounds)
    ]
    if all(len(own) == 1 for own in free) or not all(map(len, free)):
        return [each for each in zip(free[0].tolist(), free[1].tolist()) if each not in tried]
    weights = stem_weights(model.lexicon, aligner.counts[1])
    vectors = block_vectors(aligner.sides, model.lexicon, weights, bounds, _DIMENSIONS)
    for each in vectors:  # Less what all have in common. The 1 leaves a lone document something.
        each -= each.sum(axis=0) / (len(each) + 1)
    source, target = (
        each[own] / np.linalg.norm(each[own], axis=1, keepdims=True)
        for each, own in zip(vectors, free)
    )
    places = [{document: n for n, document in enumerate(own.tolist())} for own in free]
    barred = [(places[0][i], places[1][j]) for i, j in tried if i in places[0] and j in places[1]]
    rows, columns = np.array(barred, np.int64).reshape(-1, 2).T
    ahead, back = _nearest(source, target, rows, columns), _nearest(target, source, columns, rows)
    mutual = np.flatnonzero(back[ahead] == np.arange(len(ahead)))
    pairs = zip(free[0][mutual].tolist(), free[1][ahead[mutual]].tolist())
    return [each for each in pairs if each not in tried]


def _nearest(vectors: Float32s, others: Float32s, rows: Int64s, columns: Int64s) -> Int64s:
    """The nearest of the others to each vector, leaving out the pairs in `rows` and `columns`."""
    nearest = []
    for first in range(0, len(vectors), _COMPARED_AT_ONCE):
        cosines = vectors[first : first + _COMPARED_AT_ONCE] @ others.T
        own = (first <= rows) & (rows < first + len(cosines))
        cosines[rows[own] - first, columns[own]] = -1
        nearest.append(cosines.argmax(axis=1))
    return np.concatenate(nearest)
