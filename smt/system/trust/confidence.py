"""A translation's confidence: the sentence chrF, over 100, that it is expected to score.

    p(word) = σ(output · max(0, clues(word) hidden))
    confidence = σ(a + b · 8 (m - 0.6)), where m is the mean of p over the characters

p is the share of the word's character n-grams that a reference should have, and (a, b) is the
calibration. system/training/confidence.py learns all three.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Float64s
from smt.runtime.files.store import Bundle
from smt.system.trust.evidence import Clues, WordEvidence

DEFAULT = Path(__file__).with_suffix(".json")  # Written by experiments/confidence.py.
_HEAVIEST = 1e6
# Matrix products may differ in the last bits with the number of rows, and rounding hides that.
_DECIMALS = 4


class Confidence(NamedTuple):
    hidden: Float64s  # [clue, unit]
    output: Float64s  # [unit]
    calibration: Float64s

    def of(self, evidence: WordEvidence) -> Float64s:
        """Each translation's. One with no words has 0."""
        expected = sigmoid(self.summaries(evidence) @ self.calibration)
        return np.where(evidence.lengths > 0, expected.round(_DECIMALS), 0.0)

    def summaries(self, evidence: WordEvidence) -> Float64s:
        """[translation, what the calibration multiplies], scaled so that it is near (0.5, 1)."""
        mean = evidence.averaged(sigmoid(np.maximum(evidence.clues @ self.hidden, 0) @ self.output))
        return np.column_stack([np.ones(len(mean)), 8 * (mean - 0.6)])

    def to_bundle(self) -> Bundle:
        return Bundle(arrays=self._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Confidence":
        output = bundle.array("output", np.float64)
        hidden = bundle.array("hidden", np.float64, len(Clues._fields), len(output))
        confidence = cls(hidden, output, bundle.array("calibration", np.float64, 2))
        if not all((np.abs(part) < _HEAVIEST).all() for part in confidence):
            raise ValueError("a weight of the confidence model is out of range")
        return confidence


@cache
def default_confidence() -> Confidence:
    """For a translator that was not tuned, and where tuning starts."""
    stored = json.loads(DEFAULT.read_bytes())
    return Confidence(*(np.array(stored[name], np.float64) for name in Confidence._fields))


def sigmoid(values: Array) -> Array:
    """By way of tanh, which cannot overflow."""
    chances: Array = 0.5 + 0.5 * np.tanh(values / 2)
    return chances
