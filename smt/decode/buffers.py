"""A hypothesis, and the memory that the search works in."""

from typing import NamedTuple

import numpy as np

from smt.decode.features.registry import FEATURES
from smt.decode.heap import ITEM
from smt.decode.lattice import Lattice
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s

MAX_DISTORTION_LIMIT = 30

HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("future", np.float64),  # The best that the uncovered words could add, out of context.
        ("key", np.uint64),  # A hash of all that later scores depend on.
        ("window", np.int64),  # Bit k is set if word gap + k is covered.
        ("gap", np.int32),  # The first uncovered word.
        ("start", np.int32),  # The last option's source span.
        ("end", np.int32),
        ("option", np.int32),
        ("previous", np.int32),
        ("arc", np.int32),  # The next in the list of those that recombined into one hypothesis.
        *(field for kind in FEATURES for field in kind.STATE),
    ],
    align=True,
)

EDGE = np.dtype(
    [
        ("outlook", np.float64),  # All of the edge's promise that is the same for each option.
        ("future", np.float64),
        ("detour", np.float64),  # The features' cost for the jump back to the gap, which must come.
        ("hypothesis", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("member", np.int32),  # The next option to try, and in `stop` the end of the span's.
        ("stop", np.int32),
    ],
    align=True,
)


class Beam(NamedTuple):
    width: int  # How many hypotheses of each stack are extended.
    pops: int  # How many are scored in order to choose those.
    varied: bool = False  # Prefer the best hypothesis for each coverage and `likeness`.

    @classmethod
    def of(cls, width: int, varied: bool) -> "Beam":
        return cls(width, 2 * width + 8, varied)


class Buffers(NamedTuple):
    """Working memory for one sentence at a time."""

    beam: Beam
    distortion_limit: int
    ranked: Array  # The lattice's `ranked_options`.
    hypotheses: Array
    values: Float32s  # [hypothesis, value]: the features' values for its last option.
    chosen: Int32s  # The hypotheses of the last stack that are extended.
    edges: Array  # A row for each stack that is still to be filled, used round and round.
    queues: Array
    queue_sizes: Int64s
    slots: Int32s  # The current stack's winners, by key.
    winners: Array
    inner: Float64s  # [start, length]: the future score of a gap between covered words.
    tail: Float64s  # [start]: the future score of the rest of the sentence.

    @classmethod
    def of(cls, lattice: Lattice, ranked: Array, beam: Beam, limit: int, values: int) -> "Buffers":
        words = int(np.diff(lattice.sentences).max(initial=0))
        edges = (lattice.longest + 1, beam.width * lattice.longest * (limit + 1))
        return cls(
            beam,
            limit,
            ranked,
            np.zeros(words * beam.pops + 1, HYPOTHESIS),
            np.empty((words * beam.pops + 1, values), np.float32),
            np.empty(beam.width, np.int32),
            np.empty(edges, EDGE),
            np.empty(edges, ITEM),
            np.zeros(edges[0], np.int64),
            np.empty(2 << beam.pops.bit_length(), np.int32),
            np.empty(beam.pops, ITEM),
            np.zeros((words + 1, limit + 1)),
            np.zeros(words + 1),
        )
