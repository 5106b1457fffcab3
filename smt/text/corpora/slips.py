"""Find where the two sides of a corpus slip out of step, as when one has lost a line."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from smt.runtime.arrays import Array, Bools, Float64s, Int64s

_WINDOW = 30
_WINDOWS_IN_A_SLIP = 3
_CORRELATION_IN_STEP = 0.55
_NEIGHBOURS = 5
_LONGEST_PREAMBLE = 20
_LONGEST_SHIFT = 200
_PROBE = _WINDOWS_IN_A_SLIP * _WINDOW


def find_slips(source_lengths: Array, target_lengths: Array, scores: Float64s) -> list[range]:
    """The stretches of one corpus whose lines no longer translate each other, counted from 0.

    Lengths are in characters. `scores` says how well each pair aligned, per word and higher for
    better, or is NaN. A change of subject lowers scores too, so a stretch must also have lost the
    usual correlation between the two sides' lengths. Sorting by length loses that as well, so
    moving one side by some lines must bring it back.
    """
    windows = len(scores) // _WINDOW
    if windows <= _WINDOWS_IN_A_SLIP or not np.isfinite(_in_windows(scores)).any():
        return []
    source, target = np.sqrt(source_lengths), np.sqrt(target_lengths)
    scores = np.where(np.isfinite(scores), scores, np.nan)
    scored = np.ma.masked_invalid(_in_windows(scores))
    means = scored.mean(axis=1).filled(np.nan)
    correlations = _correlations(_in_windows(source), _in_windows(target))
    correlated = (correlations > _CORRELATION_IN_STEP) & ~np.isnan(means)
    slips = []
    # With a title on one side only, no good scores remain to compare with, but lengths tell.
    if _is_shifted(source, target, _LONGEST_PREAMBLE, _LONGEST_PREAMBLE):
        in_step = (
            np.convolve(correlated, np.ones(_WINDOWS_IN_A_SLIP), "valid") == _WINDOWS_IN_A_SLIP
        )
        if not in_step.any():
            return [range(len(scores))]
        slips.append(range((int(in_step.argmax()) + 1) * _WINDOW))
    usual = np.median(means[correlated]) if correlated.any() else means[0]
    suspect = ~correlated & (means < usual - np.median(scored.std(axis=1).compressed()))
    for first, last in _runs(suspect):
        if np.count_nonzero(suspect[first:last]) >= _WINDOWS_IN_A_SLIP:
            excess = np.nan_to_num(scores - (usual + np.nanmedian(means[first:last])) / 2)
            start = _turn(excess, first - 3, first + 2)
            stop = len(scores) if last >= windows - 1 else _turn(-excess, last - 2, last + 3)
            probes = np.linspace(start, max(start, stop - _PROBE), 4, dtype=int).tolist()
            if not any(_is_shifted(source, target, line, _LONGEST_SHIFT) for line in probes):
                continue
            if not slips or start >= slips[-1].stop:
                slips.append(range(start, stop))
            else:
                slips[-1] = range(slips[-1].start, max(stop, slips[-1].stop))
    return slips


def _turn(excess: Float64s, first: int, last: int) -> int:
    """Within these windows, the line where values above zero give way to values below it."""
    start = max(first, 0) * _WINDOW
    return start + int(np.argmax(np.append(0, np.cumsum(excess[start : last * _WINDOW]))))


def _in_windows(values: Array) -> Array:
    return values[: len(values) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)


def _is_shifted(source: Float64s, target: Float64s, line: int, reach: int) -> bool:
    """Whether the source's lengths from this line on fit the target's only some lines away."""
    line = min(line, len(source) - _PROBE)
    first = max(line - reach, 0)
    own = _ranks(source[line : line + _PROBE])
    around = _ranks(target[first : line + _PROBE + reach])
    by_shift = _correlations(own[None], sliding_window_view(around, len(own)))
    unshifted = abs(by_shift[line - first])
    return bool(unshifted < _CORRELATION_IN_STEP / 2 and by_shift.max() > _CORRELATION_IN_STEP)


def _ranks(lengths: Float64s) -> Int64s:
    """Of each length beside its neighbours', so that no trend or one long line feigns a fit."""
    nearby = sliding_window_view(np.pad(lengths, _NEIGHBOURS, "edge"), 2 * _NEIGHBOURS + 1)
    excess = lengths - nearby.mean(axis=1)
    ranks: Int64s = np.searchsorted(np.sort(excess), excess)
    return ranks


def _correlations(source: Array, target: Array) -> Float64s:
    """Pearson's r of each row."""
    source, target = (side - side.mean(axis=1, keepdims=True) for side in (source, target))
    spread = np.sqrt((source**2).sum(axis=1) * (target**2).sum(axis=1))
    correlations: Float64s = (source * target).sum(axis=1) / (spread + 1e-9)
    return correlations


def _runs(flags: Bools) -> list[tuple[int, int]]:
    """(start, stop) of each run of true flags; a gap of one or two does not end a run."""
    places: Int64s = np.flatnonzero(flags)
    runs = np.split(places, np.flatnonzero(np.diff(places) > 3) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
