"""Which stems translate which, and the evidence that this gives for a group of sentences.

If y's sentence translates the stems x_1 … x_n, y is explained by one of them with probability λ(y),
and otherwise occurs by chance. So its likelihood ratio is

    1 - λ(y) + λ(y) Σ_i P(i | y's place) t(y | x_i) / P(y)

where P(i | place) favours the diagonal. A stem with no known translation has λ = 0, and no say.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.aligner import Aligner
from smt.align.models.recipes import DEFAULT_MODEL, MODELS, WHOLE_WORD
from smt.align.training import em
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s, offsets_of
from smt.runtime.counting import KeyCounts
from smt.runtime.jit.kernel import helper, inlined
from smt.runtime.job import Job
from smt.runtime.progress import muted
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

MOST_WORDS = 1000  # A group is judged by so many of each side's words.

# The default word aligner's first stage. Its HMM would treble the time, and finds no better groups.
_RECIPE = replace(
    MODELS[DEFAULT_MODEL],
    zero_order_passes=3,
    hmm_passes=0,
    forms=(WHOLE_WORD,),
    smoothing=(5,),
    consult=False,
    attach=False,
    threshold=0.4,
)
_DISCOUNT = 1  # Taken off each count of links, so that a group cannot vouch for itself.
_SMOOTHING = 0.2  # Added to the denominator of t(y | x).
_PARTNERS = 6  # The most translations kept for a stem.
EXPLAINED = 0.65  # λ of a stem whose translations are all known.
_TENSION = 3.0  # Of the preference for the diagonal, in a pair of short sentences.
_TIGHTENING = 60  # Words of both sides, in which the square of the tension doubles.
_OFF_DIAGONAL = 0.2  # The share of translations that may stand anywhere.


class StemPairs(NamedTuple):
    """Counts for pairs of stems. A pair may be listed several times."""

    source: Array
    target: Array
    counts: Array

    @classmethod
    def join(cls, *parts: "StemPairs") -> "StemPairs":
        return cls(*map(np.concatenate, zip(*parts)))


class Translations(NamedTuple):
    """One direction: stem y may translate `partners[offsets[y]:offsets[y + 1]]`."""

    offsets: Int64s
    partners: Int32s
    lifts: Float32s  # λ(y) t(y | x) / P(y)
    unexplained: Float32s  # [y]: 1 - λ(y)


Lexicon = tuple[Translations, Translations]  # For source stems, and for target stems.


class Places(NamedTuple):
    """Working memory: where each stem stands in a group, from 1, as linked lists."""

    last: Int32s  # [stem]; zeros between calls.
    earlier: Int32s  # [place]

    @classmethod
    def for_stems(cls, count: int) -> "Places":
        return cls(np.zeros(count, np.int32), np.zeros(MOST_WORDS + 1, np.int32))


def equal_stems(counts: list[Int64s]) -> StemPairs:
    """A stem on both sides counts as up to one link, the more the closer its two counts are."""
    shared = np.flatnonzero(np.minimum(*counts))
    return StemPairs(shared, shared, np.minimum(*counts)[shared] / np.maximum(*counts)[shared])


def linked_stems(stems: Vocabulary, source: Sentences, target: Sentences, job: Job) -> StemPairs:
    """Word-align these pairs, and count the links."""
    if not source.size:
        return StemPairs(*np.zeros((3, 0), np.int64))
    pairs = ParallelCorpus(*(Corpus(stems, each).with_sentences(each) for each in (source, target)))
    with muted(em.log):
        links = Aligner.train(pairs, _RECIPE, threads=job.threads).align(pairs, threads=job.threads)
    left, right = (
        side.words[side.offsets[links.owners] + places].astype(np.int64)
        for side, places in ((source, links.source), (target, links.target))
    )
    keys, counts = KeyCounts.of(left << 32 | right)
    keys, counts = keys[counts > _DISCOUNT], counts[counts > _DISCOUNT] - _DISCOUNT
    return StemPairs(keys >> 32, keys & 0xFFFFFFFF, counts)


def lexicon_of(pairs: StemPairs, counts: list[Int64s]) -> Lexicon:
    source, target = (np.maximum(each, 1) / max(each.sum(), 1) for each in counts)
    keys, which = np.unique(pairs.source.astype(np.int64) << 32 | pairs.target, return_inverse=True)
    left, right, links = keys >> 32, keys & 0xFFFFFFFF, np.bincount(which, pairs.counts)
    return (
        _translations(left, right, links, source, target),
        _translations(right, left, links, target, source),
    )


def _translations(y: Int64s, x: Int64s, links: Array, p_y: Float64s, p_x: Float64s) -> Translations:
    lifts = links / (np.bincount(x, links)[x] + _SMOOTHING) / p_y[y]
    order = np.lexsort((-lifts * p_x[x], y))
    ranks = np.arange(len(y)) - np.searchsorted(y[order], y[order])
    y, x, lifts = (each[order[ranks < _PARTNERS]] for each in (y, x, lifts))
    # The share of y's occurrences that its partners account for. Dividing by it makes the mean
    # likelihood ratio 1 in unrelated sentences.
    known = np.bincount(y, lifts * p_x[x], len(p_y))
    explained = EXPLAINED * np.minimum(known, 1)
    return Translations(
        offsets_of(np.bincount(y, minlength=len(p_y))),
        x.astype(np.int32),
        (lifts * explained[y] / known[y]).astype(np.float32),
        (1 - explained).astype(np.float32),
    )


@inlined
def tension_of(words: int) -> float:
    return _TENSION * math.sqrt(1 + words / _TIGHTENING)


@helper
def word_evidence(table: Translations, own: Int32s, other: Int32s, places: Places) -> float:
    """The log likelihood ratio of one side's stems, given the other side's."""
    m, n = len(own), min(len(other), MOST_WORDS)
    for i in range(1, n + 1):
        places.earlier[i] = places.last[other[i - 1]]
        places.last[other[i - 1]] = i
    tension = tension_of(n + m)
    total, ratio = 0.0, 1.0
    for j in range(min(m, MOST_WORDS)):
        stem, place = own[j], (j + 0.5) / m
        anywhere, nearby = 0.0, 0.0
        for entry in range(table.offsets[stem], table.offsets[stem + 1]):
            i = places.last[table.partners[entry]]
            while i:
                distance = abs((i - 0.5) / len(other) - place)
                anywhere += table.lifts[entry]
                nearby += table.lifts[entry] / (1 + tension * distance) ** 2
                i = places.earlier[i]
        if anywhere:
            area = place / (1 + tension * place) + (1 - place) / (1 + tension * (1 - place))
            anywhere = (_OFF_DIAGONAL * anywhere + (1 - _OFF_DIAGONAL) * nearby / area) / n
        ratio *= table.unexplained[stem] + anywhere
        if j % 16 == 15:  # One logarithm serves many words.
            total, ratio = total + math.log(ratio), 1.0
    for i in range(n):
        places.last[other[i]] = 0
    return total + math.log(ratio)
