"""Word vectors from the words on either side, which place like parts of speech together.

A word's contexts are smoothed toward those of its ending, and an ending's toward those of a shorter
one, so a rare or unseen word is judged by its letters:

    P(context | word) = (c(word, context) + α P(context | ending)) / (c(word) + α)

Its vector is the projection of √P on the principal components of the frequent words.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Float32s, Int32s
from smt.runtime.counting import KeyCounts
from smt.text.corpus import Corpus
from smt.text.vocabulary import UNKNOWN, Vocabulary

_OWN_CONTEXTS = 200  # As a context, any rarer word counts as its class.
_LONGEST_ENDING, _LEAST_WORDS_AN_ENDING = 4, 3
_LEAST_COUNT, _MOST_WORDS, _MOST_ENDINGS = 3, 30_000, 10_000
_WORD_SMOOTHING, _ENDING_SMOOTHING = 5, 10
_MOST_VOTES = 5  # A word's say in its ending, which should speak for the rare ones.
_MOST_TOKENS = 5_000_000
_BLOCK = 2048
_CASES = "aA0"


class WordVectors(NamedTuple):
    endings: Vocabulary  # Their rows come first, and then the words', the commonest first.
    rows: Int32s  # [word]: its own, or its ending's.
    values: Float32s

    @classmethod
    def learn(cls, corpus: Corpus, classes: Int32s, width: int) -> "WordVectors":
        words, counts = corpus.vocabulary.words, corpus.word_counts()
        ranks = np.argsort(np.argsort(-counts, kind="stable"))
        contexts = 1 + np.where(ranks < _OWN_CONTEXTS, ranks, _OWN_CONTEXTS + classes[: len(ranks)])
        size = 2 * (int(contexts.max()) + 1)
        owners, columns, seen = _context_counts(corpus, contexts, size)
        endings = _endings(words)
        rows = ending_rows(endings, words)
        votes = seen * np.minimum(_MOST_VOTES / (np.bincount(owners, seen)[owners] / 2), 1)
        priors = _by_ending(endings, _table(rows[owners], columns, votes, len(endings), size))
        own = np.argsort(ranks)[: min(np.count_nonzero(counts >= _LEAST_COUNT), _MOST_WORDS)]

        def smoothed(start: int) -> Float32s:
            block = own[start : start + _BLOCK]
            places = ranks[owners] - start
            inside = (places >= 0) & (places < len(block))
            table = _table(places[inside], columns[inside], seen[inside], len(block), size)
            return _normalised(table + _WORD_SMOOTHING * priors[rows[block]])

        frequent = np.sqrt(np.vstack([smoothed(0), priors[:1]]))
        weights = np.sqrt(np.append(counts[own[:_BLOCK]], 1))
        spread = np.cov(frequent.T, aweights=weights, bias=True)
        axes = np.linalg.eigh(spread)[1][:, -width:].astype(np.float32)
        blocks = map(smoothed, range(0, len(own), _BLOCK))
        values = np.vstack([np.sqrt(priors) @ axes, *(np.sqrt(each) @ axes for each in blocks)])
        values -= np.average(frequent, 0, weights).astype(np.float32) @ axes
        rows[own] = len(endings) + np.arange(len(own))
        values = np.pad(values, ((0, 0), (0, width - values.shape[1])))
        return cls(endings, rows, values / max(values.std(), np.float32(1e-6)))


def ending_rows(endings: Vocabulary, words: Sequence[str]) -> Int32s:
    """The number of each word's longest listed ending."""
    rows = np.zeros(len(words), np.int32)
    for found in endings.ids(_all_endings(words)).reshape(-1, _LONGEST_ENDING + 1).T:
        np.copyto(rows, found, where=found != UNKNOWN)
    return rows


def _all_endings(words: Sequence[str]) -> list[str]:
    """Each word's, from the empty one on, after a letter that stands for its case."""
    cases = (_CASES[word[0].isupper() + 2 * word[0].isdigit()] for word in words)
    sizes = range(1, _LONGEST_ENDING + 1)
    return [e for case, w in zip(cases, words) for e in (case, *(case + w[-n:] for n in sizes))]


def _endings(words: Sequence[str]) -> Vocabulary:
    """Each comes after the one that is a letter shorter, which is at least as common."""
    common = Counter(_all_endings(words)).most_common(_MOST_ENDINGS)
    kept = dict.fromkeys([*_CASES, *(e for e, count in common if count >= _LEAST_WORDS_AN_ENDING)])
    return Vocabulary(sorted((e for e in kept if _shorter(e) in kept), key=len))


def _shorter(ending: str) -> str:
    return ending[0] + ending[2:]


def _context_counts(corpus: Corpus, contexts: Array, size: int) -> tuple[Array, Array, Array]:
    """Words, contexts and counts. Contexts on the right follow those on the left; 0 is an end."""
    stride = 1 + len(corpus.sentences.words) // _MOST_TOKENS
    words, offsets = corpus.sentences.take(np.arange(0, len(corpus), stride))
    left, right = np.roll(contexts[words], 1), np.roll(contexts[words], -1)
    left[offsets[:-1]] = right[offsets[1:] - 1] = 0
    keys = words.astype(np.int64) * size
    found = KeyCounts.sum(KeyCounts.of(keys + side) for side in (left, right + size // 2))
    return *np.divmod(found.keys, size), found.counts


def _table(rows: Array, columns: Array, counts: Array, *shape: int) -> Float32s:
    table = np.zeros(shape, np.float32)
    np.add.at(table, (rows, columns), counts.astype(np.float32))
    return table


def _by_ending(endings: Vocabulary, table: Float32s) -> Float32s:
    """Turn the counts of the words whose longest ending it is into P(context | ending)."""
    shorter = list(enumerate(endings.ids([*map(_shorter, endings.words)]).tolist()))
    for row, parent in shorter[: len(_CASES) - 1 : -1]:
        table[parent] += table[row]
    table[: len(_CASES)] = _normalised(table[: len(_CASES)] + _normalised(table.sum(axis=0)))
    for row, parent in shorter[len(_CASES) :]:
        table[row] = _normalised(table[row] + _ENDING_SMOOTHING * table[parent])
    return table


def _normalised(counts: Float32s) -> Float32s:
    """Each side then sums to 1."""
    return np.asarray(2 * counts / counts.sum(axis=-1, keepdims=True))
