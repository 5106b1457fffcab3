"""A word's shape: all that can be told about an unseen word's grammar from its letters."""

import zlib
from collections.abc import Sequence

import numpy as np

from smt.runtime.arrays import Int32s, Int64s
from smt.runtime.jit.kernel import inlined

SHAPES = 512
_NUMBER, _NAME, _ACRONYM, _MARK, _ENDINGS = range(5)
_RARE = 5


def _shape(word: str) -> int:
    if word[0].isdigit():
        return _NUMBER
    if word[0].isupper():
        return _ACRONYM if word.isupper() else _NAME
    if not word[0].isalpha():
        return _MARK
    return _ENDINGS + zlib.crc32(word[-2:].encode()) % (SHAPES - _ENDINGS)


def shapes_of(words: Sequence[str]) -> Int32s:
    return np.array([_shape(word) for word in words], np.int32)


def classes_by_shape(shapes: Int32s, counts: Int64s, classes: Int32s) -> Int32s:
    """For each shape, the commonest class among its rare words."""
    rare = np.flatnonzero(counts <= _RARE)
    votes = np.zeros((SHAPES, classes.max() + 1))
    np.add.at(votes, (shapes[rare], classes[rare]), 1)
    votes += votes.sum(axis=0) / (len(rare) + 1)
    by_shape: Int32s = votes.argmax(axis=1).astype(np.int32)
    return by_shape


@inlined
def row_of(word: int, rows: int) -> int:
    """A word's row in a table that has one for each known word and then one for each shape.

    New word number `n` has the id `known + n * SHAPES + shape`.
    """
    known = rows - SHAPES
    return word if word < known else known + (word - known & SHAPES - 1)
