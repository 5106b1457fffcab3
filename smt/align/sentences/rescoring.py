"""A second opinion on doubtful groups, from the word aligner's HMM.

The HMM knows word order and spelling, which place a boundary better, but it is too slow for all the
groups that a search tries.
"""

import numpy as np

from smt.align.aligner import Aligner, log_lifts
from smt.align.sentences.groups import Groups, Model, evidence_of
from smt.align.sentences.lattice import IMPOSSIBLE, Lattice, Path, Posteriors, best_path
from smt.align.sentences.text import Sides
from smt.runtime.arrays import owners_of
from smt.runtime.job import SERIAL

_SETTLED = 0.99  # A group that is this sure, between two others that are, is left alone.
_CONTENDING = -12.0  # The least log posterior of a group that is scored again.
_HMM_WEIGHT = 0.42  # Of each direction's log likelihood ratio.


def rescored(
    hmm: Aligner, model: Model, sides: Sides, lattice: Lattice, posteriors: Posteriors, path: Path
) -> Path:
    """The best path, with the HMM's evidence in place of the lexicon's wherever there is doubt."""
    band, shapes, scores = lattice
    origin, points = path.points[0], path.points - path.points[0]
    nodes, kinds = np.nonzero(scores > IMPOSSIBLE / 2)
    rows = owners_of(band.offsets, nodes)
    stops = np.stack([rows, band.lows[rows] + nodes - band.offsets[rows]], axis=1)
    starts = stops - shapes[kinds]
    before = band.offsets[starts[:, 0]] + starts[:, 1] - band.lows[starts[:, 0]]
    chances = posteriors.forward[before, 0] + scores[nodes, kinds] + posteriors.backward[nodes, 0]

    # A contender lies wholly within one run of unsettled groups.
    is_open = np.convolve(path.confidences < _SETTLED, [1, 1, 1])[1:-1] > 0
    settled_before = np.append(0, np.cumsum(~is_open))
    progress = points.sum(axis=1)
    first, last = owners_of(progress, starts.sum(axis=1)), progress.searchsorted(stops.sum(axis=1))
    contends = (settled_before[first] == settled_before[last]) & (chances > _CONTENDING)
    if not contends.any():
        return path

    groups = Groups(starts[contends] + origin, stops[contends] + origin)
    text = groups.joined(0, sides[0].stems), groups.joined(1, sides[1].stems)
    words = log_lifts(hmm, text, 0, SERIAL) + log_lifts(hmm, text, 1, SERIAL)
    new = np.full_like(scores, IMPOSSIBLE)
    stays = chances > np.log(_SETTLED)
    new[nodes[stays], kinds[stays]] = scores[nodes[stays], kinds[stays]]
    form, _ = evidence_of(model, sides, groups).T
    new[nodes[contends], kinds[contends]] = form + _HMM_WEIGHT * words
    lattice = lattice._replace(scores=new)
    points, confidences = best_path(lattice, Posteriors.of(lattice))
    return Path(points + origin, confidences)
