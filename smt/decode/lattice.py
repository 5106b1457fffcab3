"""Every way to translate every span of some sentences: what the search chooses among."""

from typing import NamedTuple

import numpy as np

from smt.phrases.table import Options, Phrases
from smt.runtime.arrays import Array, Float32s, Int64s, offsets_of, ranges
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.vectors import dot
from smt.text.sentences import Sentences

NONE = -1  # No option, position or hypothesis.
_RANKED = np.dtype([("option", np.int32), ("score", np.float32), ("estimate", np.float32)])


class Lattice(NamedTuple):
    """The span of `length` tokens from `token` is number `token * longest + length - 1`.

    Its options are `members[spans[number]:spans[number + 1]]`, as rows of `options`.
    """

    sentences: Int64s  # Where each sentence's tokens start.
    longest: int
    spans: Int64s
    members: Int64s
    options: Phrases
    starts: Int64s  # Each option's first source token.
    reach: Int64s  # For each token, how many tokens from it on may be taken out of order.


def build_lattice(text: Sentences, found: Options, reach: Int64s) -> Lattice:
    (starts, lengths, counts), options = found
    longest = int(lengths.max(initial=1))
    numbers = starts * longest + lengths - 1
    order = np.argsort(numbers, kind="stable")
    members = ranges(offsets_of(counts)[order], counts[order])
    spans = offsets_of(np.bincount(numbers, counts, len(reach) * longest).astype(np.int64))
    return Lattice(text.offsets, longest, spans, members, options, np.repeat(starts, counts), reach)


def ranked_options(
    lattice: Lattice, weights: Float32s, estimates: Float32s, estimate_weights: Float32s
) -> Array:
    """`members`, with their static scores and their estimates, and each span's best first."""
    ranked = np.empty(len(lattice.members), _RANKED)
    _rank(lattice, weights, estimates, estimate_weights, ranked)
    return ranked


@kernel
def _rank(
    lattice: Lattice, weights: Float32s, estimates: Float32s, estimate_weights: Float32s, out: Array
) -> None:
    for span in range(len(lattice.spans) - 1):
        first = lattice.spans[span]
        for member in range(first, lattice.spans[span + 1]):
            option = np.uint64(lattice.members[member])
            score = dot(lattice.options.features[option], weights)
            estimate = score + dot(estimates[option], estimate_weights)
            place = member
            while place > first and out[np.uint64(place - 1)].estimate < estimate:
                out[np.uint64(place)] = out[np.uint64(place - 1)]
                place -= 1
            ranked = out[place]
            ranked.option, ranked.score, ranked.estimate = option, score, estimate
