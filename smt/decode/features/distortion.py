"""Distortion: minus the number of source words jumped over (Koehn, Och and Marcu 2003)."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from smt.decode.features.base import Feature, Input, Sentence
from smt.runtime.arrays import Float32s, Record

DISTORTION = "distortion"


class Distortion(Feature):
    WEIGHTS: ClassVar = {DISTORTION: 0.8}

    class Scorer(NamedTuple):
        weight: float

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            values[0] = -abs(new.start - old.end)

        def preview_jump(self, sentence: Sentence, old: Record, start: int) -> Any:
            return -self.weight * abs(start - old.end)

        def future(self, gap: int, end: int) -> float:
            return -self.weight * (end - gap)

    def scorer(self, view: Input, weights: Mapping[str, float]) -> Scorer:
        return self.Scorer(weights[DISTORTION])
