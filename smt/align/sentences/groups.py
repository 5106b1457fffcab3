"""The score of a group of sentences: how much likelier it is a translation than a coincidence.

It is the sum of a prior on the group's shape and of log likelihood ratios for its lengths, its
words (`lexicon.py`), the blocks that it opens and, in subtitles, its times. Each is learnt from the
groups that the pass before was sure of.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from smt.align.sentences.lattice import Groups
from smt.align.sentences.lexicon import Lexicon, Places, word_evidence
from smt.align.sentences.text import Sides, SideText
from smt.runtime.arrays import Float64s, Int64s, ranges
from smt.runtime.jit.kernel import inlined, kernel

_WORD_WEIGHT = 0.38  # Of each direction. The two directions see much the same evidence.
_LENGTH_WEIGHT = 1.5  # The exponent on `length_fit`.
_VARIANCE = 3.0  # Of the difference in length, for each letter.
_SLACK = 10  # Letters added to a length for its variance, since short sentences differ by more.
_FREEDOM = 5  # The degrees of freedom of Student's t.
_DRAWS = 4000  # Random pairs of sentences, that show how lengths fit by chance.
_ALIKE = 0.8  # The share of blocks that are assumed to keep their kind in translation.
_ODD = 0.005  # The share of translations whose lengths or times may be anything.
_JOINED = 0.18, 0.02  # P(a group runs on into a sentence), inside a block and at the start of one.
_JOINED_ON_BOTH_SIDES = 0.75  # A join on one side makes one on the other likelier.
_JOINED_SCRAP = -3.0  # A page number or a row of dots is seldom part of the sentence beside it.
_PRIOR_GROUPS = 30  # What is assumed weighs as much as so many groups.
_NEARBY_CUES = 15  # Sure groups, whose median lag sets the clock among them.
_LEAST_LAG = 0.25  # Seconds. Times are never trusted more closely than this.
_USUAL_PAUSE = 4.0  # Seconds from one sentence's start to the next.


class GroupModel(NamedTuple):
    lexicon: Lexicon
    stretch: float  # Target letters for each source letter.
    chance_fit: float  # The mean `length_fit` of unrelated sentences.
    joins: Float64s  # [side, opening]: the log odds that a group runs on into such a sentence.
    openings: Float64s  # [source's, target's]: the evidence of a group's first sentences.
    times: Float64s  # The source's, by the target's clock.
    lag: float  # The usual difference between a group's two times.

    @classmethod
    def of(cls, sides: Sides, lexicon: Lexicon, sure: Groups) -> "GroupModel":
        """With no sure groups, this is what is assumed at first."""
        source, target = (np.diff(side.letters) for side in sides)
        stretch = (sure.amounts(1, sides[1].letters).sum() + _PRIOR_GROUPS * _mean(target)) / (
            sure.amounts(0, sides[0].letters).sum() + _PRIOR_GROUPS * _mean(source)
        )
        drawn = [
            np.random.default_rng(0).choice(np.append(each, 1), _DRAWS) for each in (source, target)
        ]
        chance_fit = float(length_fit(drawn[0], drawn[1][::-1], stretch).mean())
        kinds = max(int(side.openings.max(initial=0)) for side in sides) + 1
        joins = np.array([_joins(side, sure, n, kinds) for n, side in enumerate(sides)])
        openings = _openings(sides, sure, kinds)
        return cls(lexicon, stretch, chance_fit, joins, openings, *_clock(sides, sure))


def _mean(lengths: Int64s) -> float:
    return float((lengths.sum() + 1) / (np.count_nonzero(lengths) + 1))


def _joins(side: SideText, sure: Groups, n: int, kinds: int) -> Float64s:
    starts, stops = sure.starts[:, n], sure.stops[:, n]
    joined = np.bincount(side.openings[ranges(starts + 1, stops - starts - 1)], minlength=kinds)
    parted = np.bincount(side.openings[starts], minlength=kinds)
    assumed = _PRIOR_GROUPS * np.where(np.arange(kinds) == 0, *_JOINED)
    return np.asarray(np.log((joined + assumed) / (parted + _PRIOR_GROUPS - assumed)))


def _openings(sides: Sides, sure: Groups, kinds: int) -> Float64s:
    """Pointwise mutual information. Like is assumed to go with like."""
    source, target = (np.bincount(side.openings, minlength=kinds) + 1.0 for side in sides)
    by_chance = np.outer(source / source.sum(), target / target.sum())
    alike = np.diag(np.minimum(by_chance.sum(axis=0), by_chance.sum(axis=1)))
    counts = _PRIOR_GROUPS * ((1 - _ALIKE) * by_chance + _ALIKE * alike)
    np.add.at(counts, tuple(side.openings[at] for side, at in zip(sides, sure.starts.T)), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return np.asarray(np.log(_ODD + (1 - _ODD) * counts / expected))


def _clock(sides: Sides, sure: Groups) -> tuple[Float64s, float]:
    """Two releases of a film may start apart, run at different speeds and have different cuts.

    So a sentence is moved by the median lag of the sure groups around it.
    """
    lags = sides[1].times[sure.starts[:, 1], 0] - sides[0].times[sure.starts[:, 0], 0]
    timed = ~np.isnan(lags)
    if not timed.any():
        return np.full_like(sides[0].times, np.nan), _LEAST_LAG
    padded = np.pad(lags[timed], _NEARBY_CUES // 2, "reflect")
    usual = np.median(np.lib.stride_tricks.sliding_window_view(padded, _NEARBY_CUES), axis=1)
    shifts = np.interp(np.arange(len(sides[0].times)), sure.starts[timed, 0], usual)
    lag = float(np.median(abs(lags[timed] - usual)))
    return sides[0].times + shifts[:, None], max(lag, _LEAST_LAG)


@inlined
def length_fit(source: Any, target: Any, stretch: float) -> Any:
    """1 for lengths in the usual ratio, and falling as Student's t does (Gale and Church 1993)."""
    left, right = source * stretch**0.5, target / stretch**0.5
    deviation = (left - right) ** 2 / (_VARIANCE * ((left + right) / 2 + _SLACK))
    return 1 / (1 + deviation / _FREEDOM) ** ((_FREEDOM + 1) // 2)


@inlined
def _time_evidence(source: float, target: float, lag: float) -> float:
    """A Cauchy distribution's density, over that of one chance in each usual pause."""
    density = 1 / (math.pi * lag * (1 + ((source - target) / lag) ** 2))
    return 0.0 if math.isnan(density) else math.log(_ODD + density * _USUAL_PAUSE)


@inlined
def _joining(joins: Float64s, side: SideText, first: int, count: int) -> float:
    """The log prior odds that these sentences belong together."""
    score = _JOINED_SCRAP * (count > 1 and side.scraps[first])
    for later in range(first + 1, first + count):
        score += joins[side.openings[later]] + _JOINED_SCRAP * side.scraps[later]
    return score


@inlined
def _form_evidence(model: GroupModel, sides: Sides, i: int, a: int, j: int, b: int) -> float:
    """All but the words, of the `a` sentences from `i` and the `b` from `j`."""
    source, target = sides
    lengths = source.letters[i + a] - source.letters[i], target.letters[j + b] - target.letters[j]
    fit = length_fit(lengths[0], lengths[1], model.stretch)
    score = _LENGTH_WEIGHT * math.log(_ODD + fit) - math.log(model.chance_fit)
    score += _JOINED_ON_BOTH_SIDES * (min(a, b) - 1)
    score += _joining(model.joins[0], source, i, a) + _joining(model.joins[1], target, j, b)
    score += model.openings[source.openings[i], target.openings[j]]
    score += _time_evidence(model.times[i, 0], target.times[j, 0], model.lag)
    ends = model.times[i + a - 1, 1], target.times[j + b - 1, 1]
    return float(score + _time_evidence(ends[0], ends[1], 2 * model.lag) / 2)


def evidence_of(
    model: GroupModel, sides: Sides, groups: Groups, least: float = -np.inf
) -> Float64s:
    """[group, form or words]: the scores of these groups, which must have both sides.

    Words take most of the time, so they are read only where the form scores `least`.
    """
    scores = np.zeros((len(groups.starts), 2))
    places = Places.for_stems(len(model.lexicon[0].unexplained))
    _score(model, sides, groups, least, places, scores)
    return scores


@kernel
def _score(
    model: GroupModel, sides: Sides, groups: Groups, least: float, places: Places, out: Float64s
) -> None:
    (source, source_at), (target, target_at) = sides[0].stems, sides[1].stems
    for k in range(len(out)):
        i, j = groups.starts[k, 0], groups.starts[k, 1]
        a, b = groups.stops[k, 0] - i, groups.stops[k, 1] - j
        out[k, 0] = _form_evidence(model, sides, i, a, j, b)
        if out[k, 0] >= least:
            left = source[source_at[i] : source_at[i + a]]
            right = target[target_at[j] : target_at[j + b]]
            ahead = word_evidence(model.lexicon[0], left, right, places)
            back = word_evidence(model.lexicon[1], right, left, places)
            out[k, 1] = _WORD_WEIGHT * (ahead + back)
