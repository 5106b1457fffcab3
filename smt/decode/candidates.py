"""N-best lists for a run of sentences, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smt.formats.links.links import Links
from smt.phrases.table import links_from_bits
from smt.runtime.arrays import Array, Float32s, Float64s, Int64s, offsets_of, ranges
from smt.text.sentences import Sentences


@dataclass(frozen=True)
class Candidates:
    """Sentence `n` has the candidates `offsets[n]:offsets[n + 1]`, best first, and at least one."""

    offsets: Int64s
    targets: Sentences
    features: Float32s
    scores: Float64s
    phrase_starts: Int64s  # [target word]: where its phrase starts in the source sentence.
    links: NDArray[np.uint32]  # [target word]: bit `k` is set if it translates that phrase's `k`th.
    options: Int64s  # [target word]: its phrase's row in the options of the lattice searched.

    @property
    def owners(self) -> Int64s:
        """Each candidate's sentence."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def word_links(self) -> Links:
        """Each candidate's links from source positions to its own, by source position."""
        return links_from_bits(self.links, self.targets.offsets, self.phrase_starts).ordered()

    def take(self, rows: Array) -> "Candidates":
        """These candidates, which must be grouped by sentence."""
        words = ranges(self.targets.offsets[rows], self.targets.lengths[rows])
        return Candidates(
            offsets_of(np.bincount(self.owners[rows], minlength=len(self.offsets) - 1)),
            self.targets.take(rows),
            self.features[rows],
            self.scores[rows],
            self.phrase_starts[words],
            self.links[words],
            self.options[words],
        )

    @classmethod
    def join(cls, parts: Sequence["Candidates"]) -> "Candidates":
        return cls(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            Sentences.join([part.targets for part in parts]),
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.phrase_starts for part in parts]),
            np.concatenate([part.links for part in parts]),
            np.concatenate([part.options for part in parts]),
        )
