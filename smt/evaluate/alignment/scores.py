"""The score table: each system against the gold, with intervals and a test against the best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.evaluate.alignment.aer import GIVEN, LinkScore, error_rate, measures
from smt.runtime.arrays import Float64s, Int32s

RESAMPLES = 2000  # Seeded, and the same for every system.
_RESAMPLES_AT_ONCE = 20  # Their weights stay in the cache.
_MOST_GROUPS = 2000


class Iteration(NamedTuple):
    stage: str
    log_likelihood: float  # Per word, the mean of the two directions.
    aer: float | None


class SystemScore(NamedTuple):
    name: str
    score: LinkScore
    low: LinkScore  # The ends of the 95% intervals.
    high: LinkScore
    p_value: float | None  # Against the best system, which itself has None.
    links: int
    # For a model that was trained for the comparison.
    seconds: float | None = None
    iterations: Sequence[Iteration] = ()


class Scores(NamedTuple):
    """The score table of `compare_links` or `score_files`."""

    results: list[SystemScore]  # Lowest AER first.
    pairs: int
    sure: int  # The gold's links.
    possible: int

    def __repr__(self) -> str:
        rates = ", ".join(f"{result.name} {result.score.aer:.2f}" for result in self.results)
        return f"Scores({self.pairs:,} pairs; AER: {rates})"


def rank(counts: dict[str, Int32s]) -> list[SystemScore]:
    """Results, lowest AER first, from each system's counts for each pair."""
    grouped = _grouped(list(counts.values()))
    totals, intervals = grouped.sum(axis=1), _intervals(grouped)
    ranking = np.argsort(error_rate(totals), kind="stable").tolist()
    results: list[SystemScore] = []
    for index in ranking:
        figures = measures(totals[index]), *intervals[index]
        score, low, high = (LinkScore(*row.tolist()) for row in figures)
        p_value = _p_value(grouped[ranking[0]], grouped[index]) if results else None
        name, links = list(counts)[index], int(totals[index, GIVEN])
        results.append(SystemScore(name, score, low, high, p_value, links))
    return results


def _grouped(counts: Sequence[Int32s]) -> Float64s:
    """Counts as [system, group, count]. Resampling costs time per group, so pairs beyond
    `_MOST_GROUPS` are summed in random groups, which keeps the variance of the total."""
    pairs = len(counts[0])
    if pairs <= _MOST_GROUPS:
        return np.array(counts, np.float64)
    group_of = np.random.default_rng(0).integers(_MOST_GROUPS, size=pairs)
    return np.array(
        [np.transpose([np.bincount(group_of, n, _MOST_GROUPS) for n in own.T]) for own in counts]
    )


def _intervals(grouped: Float64s) -> Float64s:
    """The 95% percentile bootstrap interval of each measure: [system, low or high, measure]."""
    random, groups, totals = np.random.default_rng(1), grouped.shape[1], []
    rows = np.arange(_RESAMPLES_AT_ONCE)[:, None] * groups
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        draws = rows + random.integers(groups, size=(len(rows), groups))
        weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
        totals.append(weights @ grouped)
    tail = RESAMPLES // 40
    return np.sort(measures(np.hstack(totals)), axis=1)[:, [tail, -1 - tail]]


def _p_value(first: Float64s, second: Float64s) -> float:
    """Paired approximate randomisation test (Noreen 1989): p = (c + 1) / (RESAMPLES + 1).

    A trial swaps the systems' counts in each group with probability 1/2, and c is the number of
    trials whose absolute difference in AER is at least the observed one.
    """
    swaps = np.random.default_rng(2).integers(2, size=(RESAMPLES, len(first)), dtype=np.bool_)
    batches = np.split(swaps, RESAMPLES // _RESAMPLES_AT_ONCE)
    moved = np.vstack([batch @ (second - first) for batch in batches])
    one, other = first.sum(axis=0), second.sum(axis=0)
    observed = abs(error_rate(one) - error_rate(other))
    by_chance = np.abs(error_rate(one + moved) - error_rate(other - moved))
    return (1 + int(np.count_nonzero(by_chance >= observed - 1e-9))) / (1 + RESAMPLES)
