"""A second opinion on doubtful groups, from the word aligner's HMM and from an encoder.

The HMM knows word order and spelling, which place a boundary better. An encoder knows words that
the text is too short to teach. Both are too slow for all the groups that a search tries.
"""

from typing import NamedTuple

import numpy as np

from smt.align.aligner import Aligner, log_lifts
from smt.align.sentences.groups import GroupModel, evidence_of
from smt.align.sentences.lattice import GroupLattice, Groups, Path, best_path
from smt.align.sentences.meaning import Meaning
from smt.align.sentences.text import Sides
from smt.runtime.arrays import Float64s, offsets_of, owners_of
from smt.runtime.job import SERIAL

_SETTLED = 0.99  # A group that is this sure, between two others that are, is left alone.
_SETTLED_FOR_ENCODER = 0.999
_CONTENDING = -12.0  # The least log posterior of a group that is scored again.
_HMM_WEIGHT = 0.42  # Of each direction's log likelihood ratio.
_BESIDE_ENCODER = 0.8  # The weight on the stems' evidence, which the encoder partly repeats.


class Opinions(NamedTuple):
    hmm: Aligner | None = None  # It helps only if it has read all of the text, and knows enough.
    meaning: Meaning | None = None

    def scores(self, model: GroupModel, sides: Sides, groups: Groups) -> Float64s:
        """The HMM's evidence takes the place of the lexicon's."""
        form, words = evidence_of(model, sides, groups).T
        if self.hmm:
            text = groups.joined(0, sides[0].stems), groups.joined(1, sides[1].stems)
            words = _HMM_WEIGHT * sum(log_lifts(self.hmm, text, side, SERIAL) for side in (0, 1))
        if self.meaning:
            words = _BESIDE_ENCODER * words + self.meaning.evidence(groups)
        return np.asarray(form + words)


def rescored(
    opinions: Opinions, model: GroupModel, sides: Sides, lattice: GroupLattice, path: Path
) -> Path:
    """The best path, with new scores wherever there is doubt."""
    groups, (_, chances) = lattice.band.groups(lattice.arcs), lattice.posteriors()

    # A contender lies wholly within one run of unsettled groups.
    settled = _SETTLED_FOR_ENCODER if opinions.meaning else _SETTLED
    is_open = np.convolve(path.confidences < settled, [1, 1, 1])[1:-1] > 0
    settled_before = offsets_of(~is_open)
    progress = path.groups.starts.sum(axis=1)
    first = owners_of(progress, groups.starts.sum(axis=1))
    last = progress.searchsorted(groups.stops.sum(axis=1))
    contends = (settled_before[first] == settled_before[last]) & (chances > _CONTENDING)
    if not contends.any():
        return path
    scores = lattice.scores.copy()
    scores[contends] = opinions.scores(model, sides, groups.where(contends))
    return best_path(lattice._replace(scores=scores).where(contends | (chances > np.log(settled))))
