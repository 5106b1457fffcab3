"""Word classes by the exchange algorithm (Kneser and Ney).

Each word in turn moves to the class that most raises the likelihood of a class bigram model:

    Σ f(N[c, d]) - 2 Σ f(N[c])    where f(n) = n ln n
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.lm.estimation.counts import count_ngrams
from smt.runtime.arrays import Float64s, Int32s, Int64s, offsets_of
from smt.runtime.errors import expect, expect_integer
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.runtime.job import Job
from smt.text.corpus import Corpus

MAX_CLASSES = 4096
MAX_PASSES = 10
SETTLED = 0.002  # Stop when a pass moves less than this share of the tokens.


class _Neighbours(NamedTuple):
    """Run 2w has the words after word `w`, and run 2w + 1 those before it, less `w` itself."""

    offsets: Int64s
    words: Int32s
    counts: Int32s
    repeats: Int64s  # How often each word follows itself.
    totals: Int64s


class _Clustering(NamedTuple):
    classes: Int32s
    pairs: Int64s  # [0, d, c] counts class c before d, and [1, d, c] class c after d.
    totals: Int64s
    beside: Int64s  # The classes after, and before, the word that is moving.
    gains: Float64s
    small_entropies: Float64s


def induce_classes(corpus: Corpus, count: int, threads: int | None = None) -> Int32s:
    """A class for each word of `corpus.vocabulary.words`, by the exchange algorithm.

    Args:
        corpus, count: The text, and the number of classes.
        threads: How many to use.
    """
    expect(corpus, Corpus, "a Corpus, such as Corpus.from_lines(lines)")
    expect_integer(count, "the number of classes", 1, MAX_CLASSES)
    size = len(corpus.vocabulary)
    if not len(corpus.sentences.words):
        return np.zeros(size, np.int32)
    job = replace(Job.current(threads), folder=None)  # Bigrams are quicker to count than to keep.
    (_, (first, second, _)), (totals, counts) = count_ngrams(corpus.sentences, size, 2, job)
    ranked = np.argsort(-totals[:size], kind="stable")
    classes = np.full(len(totals), count, np.int32)  # Sentence ends keep a class to themselves.
    classes[ranked] = np.arange(size) % count

    pairs = np.zeros((count + 1, count + 1), np.int64)
    np.add.at(pairs, (classes[first], classes[second]), counts)
    small = np.arange(1 << 16, dtype=np.float64)
    clustering = _Clustering(
        classes,
        np.ascontiguousarray([pairs.T, pairs]),
        pairs.sum(axis=0),
        np.zeros((2, count + 1), np.int64),
        np.zeros(count),
        small * np.log(np.maximum(small, 1)),
    )
    neighbours = _neighbours(first, second, counts, totals)
    for _ in range(MAX_PASSES):
        if _exchange(neighbours, clustering, ranked) < SETTLED * len(corpus.sentences.words):
            break
    return classes[:size]


def _neighbours(first: Int32s, second: Int32s, counts: Int32s, totals: Int32s) -> _Neighbours:
    differ = first != second
    repeats = np.zeros(len(totals), np.int64)
    repeats[first[~differ]] = counts[~differ]
    runs = np.concatenate([2 * first[differ], 2 * second[differ] + 1])
    order = np.argsort(runs, kind="stable")
    return _Neighbours(
        offsets_of(np.bincount(runs, minlength=2 * len(totals))),
        np.concatenate([second[differ], first[differ]])[order],
        np.tile(counts[differ], 2)[order],
        repeats,
        totals.astype(np.int64),
    )


@inlined
def _rise(small_entropies: Float64s, count: int, added: int) -> float:
    """f(count + added) - f(count)."""
    total = count + added
    if total < len(small_entropies):
        return float(small_entropies[np.uint64(total)] - small_entropies[np.uint64(count)])
    return total * math.log(total) - count * math.log(max(count, 1))


@helper
def _add_word(neighbours: _Neighbours, clustering: _Clustering, word: int, sign: int) -> None:
    own, pairs = clustering.classes[word], clustering.pairs
    for side in range(2):
        for other, count in enumerate(clustering.beside[side]):
            if count:
                pairs[side, other, own] += sign * count
                pairs[1 - side, own, other] += sign * count
        pairs[side, own, own] += sign * neighbours.repeats[word]
    clustering.totals[own] += sign * neighbours.totals[word]


@helper
def _best_class(neighbours: _Neighbours, clustering: _Clustering, word: int) -> int:
    classes, pairs, totals, beside, gains, small = clustering
    for own in range(len(gains)):
        # The loop below counts the cell [own, own] once for each side; it must rise just once.
        within, after, before = pairs[0, own, own], beside[0, own], beside[1, own]
        gains[own] = (
            _rise(small, within + after, before + neighbours.repeats[word])
            - _rise(small, within, before)
            - 2 * _rise(small, totals[own], neighbours.totals[word])
        )
    for side in range(2):
        for other, count in enumerate(beside[side]):
            if count:
                row = pairs[side, other]
                for own in range(len(gains)):
                    gains[own] += _rise(small, row[own], count)
    best: int = classes[word]
    for own in range(len(gains)):
        if gains[own] > gains[best] + 1e-6:
            best = own
    return best


@kernel
def _exchange(neighbours: _Neighbours, clustering: _Clustering, ranked: Int64s) -> int:
    """One pass over the words; returns how many tokens moved."""
    classes, beside = clustering.classes, clustering.beside
    moved = 0
    for word in ranked:
        for side in range(2):
            for other in range(beside.shape[1]):
                beside[side, other] = 0
            run = 2 * word + side
            for each in range(neighbours.offsets[run], neighbours.offsets[run + 1]):
                beside[side, classes[neighbours.words[each]]] += neighbours.counts[each]
        _add_word(neighbours, clustering, word, -1)
        best = _best_class(neighbours, clustering, word)
        moved += neighbours.totals[word] * (best != classes[word])
        classes[word] = best
        _add_word(neighbours, clustering, word, 1)
    return moved
