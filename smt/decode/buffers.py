"""What the search scores with, and the memory that it works in."""

from typing import NamedTuple

import numpy as np

from smt.decode.heap import ITEM
from smt.decode.lattice import Lattice
from smt.lm.ngram.automaton import Tables
from smt.nnjm.network import SITUATION_FIELDS, NnjmTables
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s

MAX_MODELS = 2
MAX_DISTORTION_LIMIT = 30
NONE = -1

# The features that depend on context: distortion, six orientations, the joint model's two scores,
# and each language model. These are the columns where each kind starts.
ORIENTATION_COLUMN, JOINT_COLUMN, MODEL_COLUMN = 1, 7, 9

HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("future", np.float64),  # The best that the uncovered words could add, out of context.
        ("key", np.uint64),  # A hash of all that later scores depend on.
        ("window", np.int64),  # Bit k is set if word gap + k is covered.
        ("gap", np.int32),  # The first uncovered word.
        ("start", np.int32),
        ("end", np.int32),
        ("option", np.int32),
        ("orientation", np.int32),
        ("previous", np.int32),
        ("rival", np.int32),  # The next in the list of those that lost to one hypothesis.
        ("states", np.uint32, MAX_MODELS),
        ("values", np.float32, 2 + MAX_MODELS),  # The joint model's moves and words, then each LM.
        *SITUATION_FIELDS,
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("score", np.float64),  # The hypothesis's, plus the cost of moving to the span.
        ("future", np.float64),
        ("detour", np.float32),  # The cost of the jump back to the gap, which must come.
        ("surprise", np.float32),  # What the move to the span should gain over going straight on.
        ("hypothesis", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("orientation", np.int32),
        ("member", np.int32),  # The next option to try, and in `stop` the end of the span's.
        ("stop", np.int32),
    ],
    align=True,
)


class Scorer(NamedTuple):
    """The features that depend on context, and their weights."""

    models: tuple[Tables, ...]
    """Padded to MAX_MODELS, so that the search compiles once."""
    tokens: Int32s
    """[target word, model]: the model's id for the word, or for a new word's shape."""
    start_states: Int64s
    stops: Int64s
    model_weights: Float32s
    reordering_weights: Float32s
    distortion_weight: float
    distortion_limit: int
    joint: NnjmTables
    joint_weights: Float32s


class Buffers(NamedTuple):
    """Working memory for one sentence at a time."""

    pops: int
    varied: bool
    hypotheses: Array
    chosen: Int32s
    """Those of the last stack that are extended: the beam."""
    edges: Array
    """A row for each stack that is still to be filled, used round and round."""
    queues: Array
    queue_sizes: Int64s
    slots: Int32s
    """The current stack's winners, by key."""
    winners: Array
    inner: Float64s
    """[start, length]: the future score of a gap between covered words."""
    tail: Float64s
    """[start]: the future score of the rest of the sentence."""

    @classmethod
    def of(cls, lattice: Lattice, limit: int, beam: int, pops: int, varied: bool) -> "Buffers":
        words = int(np.diff(lattice.sentences).max(initial=0))
        edges = (lattice.longest + 1, beam * lattice.longest * (limit + 1))
        return cls(
            pops,
            varied,
            np.empty(words * pops + 1, HYPOTHESIS),
            np.empty(beam, np.int32),
            np.empty(edges, EDGE),
            np.empty(edges, ITEM),
            np.zeros(edges[0], np.int64),
            np.empty(2 << pops.bit_length(), np.int32),
            np.empty(pops, ITEM),
            np.zeros((words + 1, limit + 1)),
            np.zeros(words + 1),
        )
