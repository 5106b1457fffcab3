"""Which system translates best: intervals and the paired bootstrap test (Koehn 2004).

The resamples are those of `sacrebleu --paired-bs`, so its figures are too.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.evaluate.metrics import Metric
from smt.evaluate.systems import aligned, format_p_value, printable
from smt.runtime.arrays import Array

RESAMPLES, SEED = 1000, 12345


class Estimate(NamedTuple):
    score: float
    low: float  # The ends of the 95% interval.
    high: float
    p_value: float | None  # Against the best system by this metric, which itself has None.


class TranslationScores(NamedTuple):
    """The table of `compare_translations`, which `print` shows."""

    systems: dict[str, dict[str, Estimate]]  # By system and metric; best first by the first metric.
    signatures: dict[str, str]
    lines: int
    references: int

    def __str__(self) -> str:
        several = len(self.systems) > 1
        rows = [["System", *(cell for name in self.signatures for cell in (name, "95%", "p"))]]
        for name, estimates in self.systems.items():
            rows.append([name])
            for score, low, high, p_value in estimates.values():
                margin = (high - low) / 2
                rows[-1] += f"{score:.2f}", f"±{margin:.2f}", format_p_value(p_value) * several
        sizes = [(self.lines, "line"), (self.references, "reference")]
        lines, references = (f"{size:,} {unit}{'s' * (size > 1)}" for size, unit in sizes)
        notes = [
            f"Over {lines}, against {references}. ± is half the width of the 95% interval.",
            *["p is from a paired bootstrap test against the best system by that metric."]
            * several,
            *["Lower TER is better."] * ("TER" in self.signatures),
            *(f"{name:<6} {signature}" for name, signature in self.signatures.items()),
        ]
        return "\n".join(map(printable, [*aligned(rows), "", *notes]))

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        systems = [
            {"name": name} | {metric: each._asdict() for metric, each in estimates.items()}
            for name, estimates in self.systems.items()
        ]
        return self._asdict() | {"systems": systems}


def estimate(metric: Metric, counts: Array) -> list[Estimate]:
    """Each system's figures, from its counts for each line.

    p = (c + 1) / (RESAMPLES + 1), where c counts the resamples in which the absolute difference
    from the best system exceeds its own mean by at least the difference observed.
    """
    random, lines, counts = np.random.default_rng(SEED), counts.shape[1], counts.astype(np.float64)
    draws = (random.integers(lines, size=lines) for _ in range(RESAMPLES))
    sums = np.array([np.bincount(drawn, minlength=lines) @ counts for drawn in draws])
    scores, resampled = metric.score(counts.sum(axis=1)), metric.score(sums)
    best = scores.argmin() if metric.lower_is_better else scores.argmax()
    gaps = abs(resampled - resampled[:, [best]])
    # sacreBLEU leaves out ties, and so finds two identical outputs different at p = 0.001.
    by_chance = (gaps - gaps.mean(axis=0) >= abs(scores - scores[best])).sum(axis=0)
    p_values = ((by_chance + 1) / (RESAMPLES + 1)).tolist()
    p_values[best] = None
    tail = RESAMPLES // 40
    low, high = np.sort(resampled, axis=0)[[tail, -1 - tail]].tolist()
    return [*map(Estimate, scores.tolist(), low, high, p_values)]
