"""The report's line charts, as numbers for templates/chart.html to draw."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.evaluate.alignment.aer import measures
from smt.evaluate.alignment.comparison import Comparison
from smt.evaluate.report.breakdown import Breakdown, Errors, precision_recall

_MOST_STEPS = 7  # Between an axis's ticks.
_CURVE_PAIRS = 5000


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    ticks: dict[float, str]

    @classmethod
    def of_numbers(cls, label: str, values: Iterable[float], least_step: float = 0.01) -> "Axis":
        """Ticks at multiples of 1, 2 or 5 times a power of ten, which enclose the values."""
        values = list(values)
        rough = max((max(values) - min(values)) / _MOST_STEPS, least_step)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(min(values) / step)
        last = max(math.ceil(max(values) / step), first + 1)
        ticks = {n * step: f"{n * step:g}".replace("-", "−") for n in range(first, last + 1)}
        return cls(label, first * step, last * step, ticks)

    @classmethod
    def of_bins(cls, label: str, names: Sequence[str]) -> "Axis":
        return cls(label, -0.5, len(names) - 0.5, dict(enumerate(names)))

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)


class Series(NamedTuple):
    system: str
    points: Sequence[tuple[float, float]]
    marker_size: float = 3  # In pixels; 0 for none.


class Chart(NamedTuple):
    title: str
    caption: str
    x: Axis
    y: Axis
    lines: list[Series]
    breakdown: Breakdown | None = None  # The numbers, to list under it.


def error_charts(comparison: Comparison, errors: Errors) -> Iterator[Chart]:
    def chart(title: str, caption: str, x_label: str, breakdown: Breakdown) -> Chart:
        x = Axis.of_bins(x_label, breakdown.labels)
        y = Axis.of_numbers("AER (%)", [0, breakdown.aer.max()], least_step=1)
        rates = zip(comparison.systems, breakdown.aer.tolist())
        lines = [Series(system.name, list(enumerate(own))) for system, own in rates]
        return Chart(title, caption, x, y, lines, breakdown)

    if comparison.text and comparison.corpus:
        caption = f"Words are counted in {len(comparison.corpus):,} sentence pairs."
        breakdown = errors.by_frequency(comparison.text, comparison.corpus)
        yield chart("Word frequency", caption, "Occurrences of the source word", breakdown)
    caption = "All links of a pair fall in one bin." if comparison.text else "Read off the links."
    yield chart("Sentence length", caption, "Words in the source sentence", errors.by_length())
    caption = "How far the gold moves along the source from one target word to the next."
    yield chart("Jump distance", caption, "Jump in the gold alignment", errors.by_jump())


def training_charts(comparison: Comparison) -> Iterator[Chart]:
    trials = {system.name: system.trial for system in comparison.systems if system.trial}
    if not trials:
        return

    def by_iteration(title: str, caption: str, y_label: str, field: str) -> Chart:
        lines = [
            Series(name, [(n, getattr(each, field)) for n, each in enumerate(trial.iterations, 1)])
            for name, trial in trials.items()
        ]
        numbers, values = zip(*(point for line in lines for point in line.points))
        x = Axis.of_numbers("Iteration", numbers, least_step=1)
        return Chart(title, caption, x, Axis.of_numbers(y_label, values), lines)

    caption = "Of the training text, both ways. Smoothing lowers it, so it does not rank models."
    yield by_iteration("Likelihood", caption, "Log-likelihood per word", "log_likelihood")
    if not (comparison.gold and comparison.text):
        return
    caption = "Models begin with simpler ones, so a drop often marks a new stage."
    yield by_iteration("AER by iteration", caption, "AER (%)", "aer")

    pairs = np.arange(min(comparison.gold.size, _CURVE_PAIRS))
    gold = comparison.gold.marked.take(pairs)
    curves = [
        Series(name, precision_recall(*trial.posteriors(comparison.text, pairs), gold).tolist(), 0)
        for name, trial in trials.items()
    ]
    scores = measures(np.array([each.counts.sum(axis=0) for each in comparison.gradings]))
    points = [
        Series(system.name, [(recall, precision)], 5)
        for system, (precision, recall, _, _) in zip(comparison.systems, scores)
    ]
    ends = max(scores[:, :2].min() - 10, 0), 100
    x, y = Axis.of_numbers("Recall (%)", ends), Axis.of_numbers("Precision (%)", ends)
    caption = "Lines vary the threshold on the posterior. Points are the links as given."
    yield Chart("Precision and recall", caption, x, y, curves + points)
