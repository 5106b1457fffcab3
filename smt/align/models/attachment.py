"""Attachment: a word with no link shares its neighbour's, as "the" does in "the house", "huset".

This is the project's own method. With p the mean of the two directions' posteriors, a link gains

    max(0, 1 - Σ_k p(k, j)) Σ_{d = ±1} p(i, j + d) o / (1 + o)    o = leaning(y_j, d) capacity(x_i)

and the same with the sides swapped.
"""

import re

import numpy as np

from smt.align.tables.batches import Cells, Sides, in_lanes
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import add, lane_array, lane_zeros, larger, load, repeat, store
from smt.text.corpus import Corpus

_SENTENCES_READ = 100_000
_LETTER = re.compile(r"\w")


def leanings_of(corpus: Corpus, keys: Int32s) -> Float32s:
    """[word, d]: 0.55 f ** 0.8 towards the word before, and 0.28 f ** -0.4 towards the next.

    f is how much more often than usual the word ends a clause. Punctuation has no leanings.
    """
    words, offsets = corpus.sentences.between(0, _SENTENCES_READ)
    marks = np.array([*(not _LETTER.search(word) for word in corpus.vocabulary.words), False])
    last = np.roll(marks[words], -1)
    last[offsets[1:][offsets[1:] > 0] - 1] = True
    usual, tokens = (np.count_nonzero(last) + 1) / (len(last) + 1), keys[words]
    ends, seen = (np.bincount(ids, minlength=keys[-1] + 1)[keys] for ids in (tokens[last], tokens))
    finality = (ends / usual + 5) / (seen + 5)
    odds = np.stack([0.55 * finality**0.8, 0.28 * finality**-0.4], axis=1)
    return np.where(marks[:, None], 0, odds).astype(np.float32)


def capacities_of(relative_lengths: Float64s, counts: Array | int) -> Float32s:
    """A long, rare word is the likeliest to translate as several words."""
    return np.asarray(relative_lengths**0.85 * counts**-0.42, np.float32)


@kernel
def _half(sides: Sides, posteriors: Cells, factors: Cells, means: Float32s, out: Float32s) -> None:
    """p / 2, plus the gains of the generated side's words."""
    (given, generated), (own, other), (leanings, capacities) = sides, posteriors, factors
    for batch, m in enumerate(generated.longest):
        n = given.longest[batch]
        for j in range(m):
            for i in range(n):
                store(means, (j, i), 0.5 * (load(own, (batch, j, i)) + load(other, (batch, i, j))))
        for j in range(m):
            free = repeat(1)
            for i in range(n):
                free -= load(means, (j, i))
                store(out, (batch, j, i), 0.5 * load(means, (j, i)))
            for way, neighbour in enumerate((j - 1, j + 1)):
                for i in range(n if 0 <= neighbour < m else 0):
                    odds = load(leanings, (batch, j, way)) * load(capacities, (batch, i))
                    gain = larger(free, 0) * load(means, (neighbour, i)) * odds / (1 + odds)
                    add(out, (batch, j, i), gain)


def attach(
    sides: Sides, posteriors: Cells, leanings: list[Float32s], capacities: list[Float32s]
) -> Float32s:
    """p and its gains, as [batch, source position, target position, lane]."""
    halves = [lane_zeros(*each.shape[:-1]) for each in posteriors]
    for (a, b), half in zip(((0, 1), (1, 0)), halves):
        factors = in_lanes(leanings[b], sides[b]), capacities[a].take(sides[a].words)
        means = lane_array(*half.shape[1:-1])
        _half((sides[a], sides[b]), (posteriors[a], posteriors[b]), factors, means, half)
    halves[1] += halves[0].swapaxes(1, 2)
    return halves[1]
