"""Lexicalised reordering: ln P(orientation | phrase pair), to the phrase before and the one after.

A phrase is monotone if its source follows the last one's, a swap if it comes just before that, and
otherwise discontinuous (Koehn et al. 2005).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Feature, Input, Sentence, Sizes
from smt.decode.lattice import NONE
from smt.phrases.table import AFTER, DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from smt.runtime.arrays import Float32s, Record
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import inlined

USUAL = 0.7, 0.05, 0.25


@inlined
def _orientation(old: Record, start: int, end: int) -> int:
    return MONOTONE if start == old.end else SWAP if end == old.start else DISCONTINUOUS


@dataclass(frozen=True)
class Reordering(Feature):
    # P(orientation) for an option that is not in the table. Moses charges it nothing.
    unlisted: tuple[float, ...] = (1.0, 1.0, 1.0)

    WEIGHTS: ClassVar = dict(zip(ORIENTATIONS, [0.4, 0.0, 0.0, 0.3, 0.0, 0.0]))
    PART = "reordering"

    class Scorer(NamedTuple):
        scores: Float32s  # [option, orientation]
        weights: Float32s

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            kind = _orientation(old, new.start, new.end)
            values[kind] = self.scores[new.option, kind]
            if old.option != NONE:
                values[AFTER + kind] = self.scores[old.option, AFTER + kind]

        def key(self, new: Record) -> Any:
            if self.scores[new.option, AFTER] != 0:  # The next phrase's score depends on it.
                return new.option
            return ~new.start if self.weights[SWAP] != 0 else NONE

        def preview(self, old: Record, start: int, end: int, option: int) -> Any:
            before = np.uint32(_orientation(old, start, end))
            after = before + np.uint32(AFTER)
            score = self.weights[before] * self.scores[np.uint32(option), before]
            if old.option != NONE:
                score += self.weights[after] * self.scores[np.uint32(old.option), after]
            return score

    def read(self, text: Input) -> Float32s:
        scores = text.lattice.options.reordering
        scores[text.listed :] = np.log(self.unlisted * 2)[: scores.shape[1]]
        return scores

    def scorer(self, view: Float32s, weights: Mapping[str, float]) -> Scorer:
        return self.Scorer(view, np.array([weights[name] for name in ORIENTATIONS], np.float32))

    def store(self, decoder: Bundle) -> None:
        decoder.parts[self.PART] = Bundle({"unlisted": self.unlisted})

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "Reordering":
        unlisted = tuple(decoder.parts[cls.PART].settings["unlisted"])
        if len(unlisted) != AFTER or not all(0 < chance <= 1 for chance in unlisted):
            raise ValueError("the orientations are not probabilities")
        return cls(unlisted)
