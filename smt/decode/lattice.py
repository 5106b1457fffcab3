"""Every way to translate every span of some sentences: what the search chooses among."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.phrases.table import Entries, Matches
from smt.runtime.arrays import Array, Bools, Float32s, Int64s, offsets_of, ranges
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.vectors import dot
from smt.text.sentences import Sentences

RANKED = np.dtype([("option", np.int32), ("score", np.float32), ("estimate", np.float32)])


class Lattice(NamedTuple):
    """The span of `length` tokens from `token` is number `token * longest + length - 1`.

    Its options are `members[spans[number]:spans[number + 1]]`, as rows of `options`.
    """

    sentences: Int64s
    """Where each sentence's tokens start."""
    longest: int
    spans: Int64s
    members: Int64s
    options: Entries
    starts: Int64s
    """Each option's first source token."""
    estimates: Float32s
    """What the joint model's two scores and each language model give each option out of context."""
    walls: Int64s
    """For each token, how many tokens from it on may be taken out of order."""
    encoded: Float32s
    """The joint model's view of each token, and of each sentence's two marks."""


def build_lattice(
    text: Sentences, matches: Sequence[Matches], options: Entries, estimates: Float32s
) -> Lattice:
    """`options` and `estimates` hold the translations of all the matches, in order."""
    starts, lengths, counts = np.concatenate(matches, axis=1)
    longest = int(lengths.max(initial=1))
    numbers = starts * longest + lengths - 1
    order = np.argsort(numbers, kind="stable")
    members = ranges(offsets_of(counts)[order], counts[order])
    sizes = np.bincount(numbers, counts, len(text.words) * longest).astype(np.int64)
    option_starts = np.repeat(starts, counts)
    return Lattice(
        text.offsets,
        longest,
        offsets_of(sizes),
        members,
        options,
        option_starts,
        estimates,
        np.full(len(text.words), len(text.words)),
        np.zeros((0, 0), np.float32),
    )


def walled(lattice: Lattice, walls: Bools) -> Lattice:
    """The lattice in which no word moves across these tokens, unless inside a phrase."""
    tokens = np.arange(len(walls))
    following = np.minimum.accumulate(np.where(walls, tokens, len(walls))[::-1])[::-1]
    return lattice._replace(walls=following - tokens)


@kernel
def rank_options(lattice: Lattice, weights: Float32s, model_weights: Float32s, out: Array) -> None:
    """Score the options, and sort each span's into `out`, the most promising first."""
    for span in range(len(lattice.spans) - 1):
        first = lattice.spans[span]
        for member in range(first, lattice.spans[span + 1]):
            option = np.uint64(lattice.members[member])
            score = dot(lattice.options.features[option], weights)
            estimate = score + dot(lattice.estimates[option], model_weights)
            place = member
            while place > first and out[np.uint64(place - 1)].estimate < estimate:
                out[np.uint64(place)] = out[np.uint64(place - 1)]
                place -= 1
            ranked = out[place]
            ranked.option, ranked.score, ranked.estimate = option, score, estimate
