"""A rough path through two long texts, found from coarse to fine in linear time.

A block of sentences is a vector of the target stems that it has or should have, hashed into a few
dimensions. Large blocks are aligned by their cosines, and then their halves near that path.
"""

import math
from collections.abc import Sequence

import numpy as np

from smt.align.sentences.lattice import Band, GroupLattice, Groups, best_path
from smt.align.sentences.lexicon import Lexicon, Translations
from smt.align.sentences.text import Sides, SideText
from smt.runtime.arrays import GOLDEN, Array, Float32s, Float64s, Int64s, offsets_of
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.runtime.jit.vectors import dot
from smt.text.sentences import Sentences

_BLOCK = 8  # Sentences in the smallest block.
_DIMENSIONS = 256  # Of a block's vector.
_LENGTH_CLASSES = 8  # Its first dimensions, which count sentences from the shortest to the longest.
_NEEDS_NO_GUIDE = 64  # The most nodes between blocks, in a pair that needs no guide.
_SEARCHED_WHOLE = 1 << 14  # The most nodes, in a search that no coarser one guides.
_REACH = 3  # Blocks, around the coarser path.
_SHAPES = np.array([(1, 1), (1, 2), (2, 1)])
_PER_COSINE = 12.0  # The score of a block whose partner is just the same.
_UNEVEN = -1.0  # The score for pairing one block with two.


def guide_path(sides: Sides, lexicon: Lexicon, weights: Float32s, span: Int64s) -> Int64s:
    """Points from one corner of a document pair to the other, as [point, side]."""
    cuts = [np.append(np.arange(first, last, _BLOCK), last) for first, last in span.T]
    if min(map(len, cuts)) < 2 or len(cuts[0]) * len(cuts[1]) <= _NEEDS_NO_GUIDE:
        return span
    vectors = block_vectors(sides, lexicon, weights, cuts, _DIMENSIONS)
    points = _path(*(each - each.mean(axis=0) for each in vectors))
    return np.stack([cuts[0][points[:, 0]], cuts[1][points[:, 1]]], axis=1)


def stem_weights(lexicon: Lexicon, target_counts: Int64s) -> Float32s:
    """1 / √count gives each stem the same variance in a block, whatever the block's size."""
    known = 1 - lexicon[1].unexplained
    return np.asarray(known / np.sqrt(np.maximum(target_counts, 1)), np.float32)


def block_vectors(
    sides: Sides, lexicon: Lexicon, weights: Float32s, cuts: Sequence[Int64s], dimensions: int
) -> list[Float32s]:
    """[side][block, dimension]. Block k of a side has the sentences from `cuts[side][k]`."""
    vectors = [np.zeros((len(each) - 1, dimensions), np.float32) for each in cuts]
    for side, own, out, translated in zip(sides, cuts, vectors, (True, False)):
        _add_stems(side.stems, own, lexicon[0], translated, weights, out)
        _add_lengths(side, own, out)
    return vectors


@inlined
def _add(vector: Float32s, stem: int, weight: float) -> None:
    """Feature hashing: the stem's hash gives a dimension and a sign."""
    hashed = np.uint64(stem + 1) * GOLDEN
    hashed = (hashed ^ hashed >> np.uint64(32)) * GOLDEN >> np.uint64(32)
    dimension = (hashed >> np.uint64(1)) % np.uint64(len(vector) - _LENGTH_CLASSES)
    vector[_LENGTH_CLASSES + int(dimension)] += weight if hashed & np.uint64(1) else -weight


@kernel
def _add_stems(
    text: Sentences,
    cuts: Int64s,
    table: Translations,
    translated: bool,
    weights: Float32s,
    out: Array,
) -> None:
    """A source stem is translated by its likeliest partner."""
    for block in range(len(out)):
        for stem in text.words[text.offsets[cuts[block]] : text.offsets[cuts[block + 1]]]:
            if not translated:
                _add(out[block], stem, weights[stem])
            elif table.offsets[stem] < table.offsets[stem + 1]:
                partner = table.partners[table.offsets[stem]]
                _add(out[block], partner, weights[partner] * (1 - table.unexplained[stem]))


def _add_lengths(side: SideText, cuts: Int64s, out: Float32s) -> None:
    """Short and long sentences count as stems do, which helps where no word is shared."""
    lengths = np.diff(side.letters[cuts[0] : cuts[-1] + 1])
    _, kinds, ties = np.unique(lengths, return_inverse=True, return_counts=True)
    # Classes are equally full, so sentences of one length share those that their ranks reach into.
    ranks, bounds = offsets_of(ties)[:, None], np.linspace(0, len(lengths), _LENGTH_CLASSES + 1)
    shares = np.diff(bounds.clip(ranks[:-1], ranks[1:])) / ties[:, None]
    shares *= 2 * (_LENGTH_CLASSES / len(side.openings)) ** 0.5
    blocks = np.repeat(np.arange(len(out)), np.diff(cuts))
    np.add.at(out[:, :_LENGTH_CLASSES], blocks, shares.astype(np.float32)[kinds])


def _path(source: Float32s, target: Float32s) -> Int64s:
    corner = np.array([len(source), len(target)])
    if corner.prod() <= _SEARCHED_WHOLE:
        points = np.array([(0, 0), corner])
    else:
        halved = (np.add.reduceat(each, np.arange(0, len(each), 2)) for each in (source, target))
        points = np.minimum(2 * _path(*halved), corner)
    band = Band.around(points, _REACH)
    arcs = band.arcs(_SHAPES)
    _score(source, target, band.groups(arcs), scores := np.empty(len(arcs)))
    return np.append(best_path(GroupLattice(band, arcs, scores)).groups.starts, [corner], axis=0)


@helper
def _product(left: Float32s, i: int, a: int, right: Float32s, j: int, b: int) -> float:
    """Of the sums of the `a` vectors from `i`, and the `b` from `j`."""
    total = np.float32(0)
    for x in range(i, i + a):
        for y in range(j, j + b):
            total += dot(left[x], right[y])
    return float(total)


@kernel
def _score(source: Float32s, target: Float32s, groups: Groups, out: Float64s) -> None:
    for k in range(len(out)):
        i, j = groups.starts[k, 0], groups.starts[k, 1]
        a, b = groups.stops[k, 0] - i, groups.stops[k, 1] - j
        squares = _product(source, i, a, source, i, a) * _product(target, j, b, target, j, b)
        cosine = _product(source, i, a, target, j, b) / (math.sqrt(squares) + 1e-12)
        out[k] = _PER_COSINE * cosine * (a + b) / 2 + _UNEVEN * (a != b)
