"""Put the sides of a line-by-line corpus back in step, as when one of them has lost a line.

Where a line's partner fits it no better than a line nearby does, the sentence aligner takes over.
"""

import logging
from dataclasses import replace

import numpy as np

from smt.align.sentences.aligner import SURE, SentenceAligner, sample_of
from smt.align.sentences.lattice import Groups, Path
from smt.align.sentences.text import SideText
from smt.formats.skipped import counted
from smt.runtime.arrays import Bools, Int64s, offsets_of, ranges
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.text.corpora.left_out import Parts
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_LEAST_STEMS = 3  # Shorter lines, such as a dictionary's, show too little to be judged.
_WINDOW = 12  # Lines that are judged together.
_WIDEST_WINDOW = 36  # With the short lines among them. A sparser window is passed over.
_RIVAL = 2  # The distance of the line that competes with a line's partner.
_MOST_SAY = 4.0  # Of one line, as a log likelihood ratio.
_IN_STEP = 1.0  # The least mean lead of the partners in a window.
_MARGIN = 25  # Lines on each side of a doubtful window, that are aligned with it.
_LONG = 200  # Lines, in a doubtful stretch that is more than noise.
_LEAST_MOVED = 8  # Lines. Less than this is ordinary noise, which cleaning deals with.
_LEAST_UNRELATED = 50  # Lines with no partner. Fewer are noise too.
_STEADY = 4  # So many pairs in a row must have one shift, for it to be believed.
_HOPELESS = 0.12  # A share of sure pairs. Shuffled lines reach 0.07, and shifted ones 0.9.
_CONVINCING = 15.0  # The lead that a repair needs over the lines as given, in log likelihood.


def put_in_step(corpus: ParallelCorpus, parts: Parts, job: Job) -> tuple[ParallelCorpus, Parts]:
    """The pairs of these files, repaired where they drift. A file of unrelated sides is refused."""
    stems = Vocabulary()
    sides = SideText.of(corpus.source, stems), SideText.of(corpus.target, stems)
    aligner = SentenceAligner(sides, stems, job)
    judged = np.minimum(*(side.stems.lengths for side in sides)) >= _LEAST_STEMS
    bounds = offsets_of(np.array([part.length for part in parts]))
    partners = _partners(aligner, judged, _doubtful_stretches(aligner, judged, bounds))
    if np.array_equal(partners, np.arange(len(corpus))):
        return corpus, parts
    kept_parts = []
    for part, first, last in zip(parts, bounds, bounds[1:]):
        _report(part.name, partners[first:last] - first, judged[first:last])
        lines = np.flatnonzero(partners[first:last] >= 0)
        kept_parts.append(part._replace(length=len(lines), lines=lines))
    kept = partners >= 0, np.bincount(partners + 1, minlength=len(corpus) + 1)[1:] > 0
    return ParallelCorpus(corpus.source.where(kept[0]), corpus.target.where(kept[1])), kept_parts


def _one_to_one(source: Int64s, target: Int64s) -> Groups:
    starts = np.stack([source, target], axis=1)
    return Groups(starts, starts + 1)


def _doubtful_stretches(aligner: SentenceAligner, judged: Bools, bounds: Int64s) -> Int64s:
    """[stretch, first or last]: lines, within one file each."""
    lines = np.flatnonzero(judged)
    if len(lines) < _WINDOW:
        return np.zeros((0, 2), np.int64)
    given, rivals = _one_to_one(lines, lines), _one_to_one(lines, np.roll(lines, _RIVAL))
    judge = aligner.judge(given)
    leads = (judge.evidence(given) - judge.evidence(rivals)).sum(axis=1)
    sums = np.convolve(leads.clip(-_MOST_SAY, _MOST_SAY), np.ones(_WINDOW), "valid")
    are_close = lines[_WINDOW - 1 :] - lines[: len(sums)] < _WIDEST_WINDOW
    weak = np.flatnonzero((sums < _IN_STEP * _WINDOW) & are_close)
    stretches = _covered(lines[weak] - _MARGIN, lines[weak + _WINDOW - 1] + _MARGIN, bounds)
    # A drift goes on unseen among short or similar lines, so a long one takes in its surroundings.
    lengths = stretches[:, 1] - stretches[:, 0]
    reach = np.where(lengths >= _LONG, lengths, 0)
    return _covered(stretches[:, 0] - reach, stretches[:, 1] + reach, bounds)


def _covered(starts: Int64s, stops: Int64s, bounds: Int64s) -> Int64s:
    """The union of these stretches, cut at the files' bounds."""
    changes = np.zeros(bounds[-1] + 1, np.int64)
    np.add.at(changes, np.maximum(starts, 0), 1)
    np.add.at(changes, np.minimum(stops, bounds[-1]), -1)
    doubtful = np.cumsum(changes) > 0
    cuts = np.union1d(np.flatnonzero(np.diff(doubtful)) + 1, bounds)
    return np.stack([cuts[:-1], cuts[1:]], axis=1)[doubtful[cuts[:-1]]]


def _partners(aligner: SentenceAligner, judged: Bools, stretches: Int64s) -> Int64s:
    """Each source line's target line, or -1."""
    partners, trusted = np.arange(len(judged)), judged.copy()
    if not len(stretches):
        return partners
    for first, last in stretches:
        trusted[first:last] = False
    known = sample_of(_one_to_one(partners[trusted], partners[trusted]))
    taught = replace(aligner, lent=[aligner.links(known)])
    spans = np.stack([stretches, stretches], axis=2)
    lesson = taught.teach(spans, _HOPELESS)
    is_hopeless = lesson.share <= _HOPELESS
    paths = [Path.join([])] * len(spans) if is_hopeless else taught.align(spans, lesson)
    judge = aligner.judge(Groups.join(known, Path.join(paths).sure(SURE)))
    for (first, last), found in zip(stretches.tolist(), paths):
        lines = np.arange(first, last)
        as_given = judge.evidence(_one_to_one(lines, lines)).sum()
        as_found = judge.verdict(found).support
        new = _steady(found.sure(SURE) if as_found > 0 else Groups.join(), first, last)
        moved, lost = (new != lines) & (new >= 0), (new < 0) & judged[lines]
        is_large = moved.sum() >= _LEAST_MOVED or lost.sum() >= _LEAST_UNRELATED
        if is_large and max(as_found, 0) > as_given + _CONVINCING:
            partners[lines] = new
    return partners


def _steady(groups: Groups, first: int, last: int) -> Int64s:
    """These lines' partners. A short detour is a bad pair or two, not a slip, and is ignored."""
    pairs = groups.starts[(groups.stops - groups.starts == 1).all(axis=1)]
    runs = np.split(pairs, np.flatnonzero(np.diff(pairs[:, 1] - pairs[:, 0])) + 1)
    steady = [run for run in runs if len(run) >= _STEADY]
    source, target = np.concatenate([[(first - 1, first - 1)], *steady, [(last, last)]]).T
    gaps = np.diff(source)
    filled = np.where((gaps == np.diff(target)) & (gaps <= _LEAST_MOVED), gaps, 1)
    partners = np.full(last - first + 1, -1)
    partners[ranges(source[:-1], filled) - first + 1] = ranges(target[:-1], filled)
    return partners[1:]


def _report(name: str, partners: Int64s, judged: Bools) -> None:
    lost, kept = np.flatnonzero(partners < 0), np.flatnonzero(partners >= 0)
    if 2 * judged[lost].sum() > judged.sum():
        raise SmtError(
            f"{name}: the two sides are not translations of each other, line for line; "
            "is one of them sorted, shuffled, or from another corpus?"
        )
    shifts = partners[kept] - kept
    if len(slips := kept[np.diff(shifts, prepend=0) != 0]):
        log.warning(
            f"{name}: put {np.count_nonzero(shifts):,} pairs back in step; "
            f"places where the sides slip: {counted(len(slips), (slips + 1).tolist())}"
        )
    if len(lost):
        log.warning(f"{name}: left out, with no partner: {counted(len(lost), (lost + 1).tolist())}")
