"""Find one document pair's groups, a section at a time, given a model."""

from itertools import pairwise

import numpy as np

from smt.align.sentences.groups import GroupModel, evidence_of
from smt.align.sentences.lattice import Band, GroupLattice, Path, best_path
from smt.align.sentences.rescoring import Opinions, rescored
from smt.align.sentences.text import Sides
from smt.runtime.arrays import Int64s

_SMALL_SHAPES = np.array([(1, 1), (1, 2), (2, 1)])
_SHAPES = np.array([(a, b) for a in range(1, 7) for b in range(1, 7) if a + b <= 7])
_REACH = 6  # Sentences, around the guide.
_SECTION = 2000  # Sentences of both sides together, in one search.
_MARGIN = 8  # Points of the guide on each side of a cut, that are searched to place it.
_PROMISING = -3.5  # The least score of a small group's form.
_POSSIBLE = -12.0  # The same for any group, in the second search.
_LENIENCY = 2  # The factor on both, if an encoder can vouch for a group of unlikely form.
_PLAUSIBLE = -12.0  # The least log posterior of a node that the second search may use.


def sections_of(model: GroupModel, sides: Sides, guide: Int64s) -> list[Int64s]:
    """The guide, cut at points that the best path passes, so that each part is searched alone."""
    progress = (guide - guide[0]).sum(axis=1)
    cuts = np.searchsorted(progress, np.arange(_SECTION, progress[-1] - _SECTION // 2, _SECTION))
    corners = [guide[0]]
    for cut in cuts:
        nearby = guide[max(cut - _MARGIN, 0) : cut + _MARGIN + 1]
        around = search(model, sides, nearby, Opinions()).groups.stops
        corners.append(np.maximum(around[(len(around) - 1) // 2], corners[-1]))
    bounds = pairwise([0, *cuts, len(guide)])
    return [
        np.concatenate([[first], guide[start:stop].clip(first, last), [last]])
        for (start, stop), (first, last) in zip(bounds, pairwise([*corners, guide[-1]]))
    ]


def search(model: GroupModel, sides: Sides, guide: Int64s, opinions: Opinions) -> Path:
    """Small groups show where the path can run. Groups of any shape then join those nodes."""
    band, leniency = Band.around(guide, _REACH), _LENIENCY if opinions.meaning else 1

    def scored(arcs: Int64s, least: float) -> GroupLattice:
        form, words = evidence_of(model, sides, band.groups(arcs), least).T
        return GroupLattice(band, arcs, form + words).where(form >= least)

    in_step, _ = scored(band.arcs(_SMALL_SHAPES), leniency * _PROMISING).posteriors()
    lattice = scored(band.arcs(_SHAPES, in_step > _PLAUSIBLE), leniency * _POSSIBLE)
    path = best_path(lattice)
    return rescored(opinions, model, sides, lattice, path) if any(opinions) else path
