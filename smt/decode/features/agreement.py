"""Count faults of grammatical number, however far a verb is from the head of its subject."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Evidence, Feature, Input, Sentence, Sizes
from smt.runtime.arrays import Bytes, Float32s, Record
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES, row_of


class Automaton(NamedTuple):
    """`text/languages/agreement.py` makes it."""

    kinds: Bytes = np.zeros(0, np.uint8)  # [word, then shape]
    following: Bytes = np.zeros((0, 0), np.uint8)  # [state, kind]
    faults: Bytes = np.zeros((0, 0), np.uint8)  # [state, kind]: a bit for each value.


@dataclass(frozen=True)
class Agreement(Feature):
    automaton: Automaton = field(default_factory=Automaton)

    STATE: ClassVar = [("clause", np.uint8)]
    WEIGHTS: ClassVar = {"verb disagrees": -8.0, "noun disagrees": -5.0, "no verb": -3.0}
    PART = "agreement"

    class Scorer(NamedTuple):
        automaton: Automaton
        phrases: Sentences

        def begin(self, sentence: Sentence, new: Record) -> None:
            new.clause = 0

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            kinds, following, faults = self.automaton
            new.clause = old.clause
            for at in range(self.phrases.offsets[new.option], self.phrases.offsets[new.option + 1]):
                kind = kinds[row_of(self.phrases.words[at], len(kinds))]
                if faults[new.clause, kind]:
                    for value in range(len(values)):
                        values[value] += faults[new.clause, kind] >> value & 1
                new.clause = following[new.clause, kind]

        def key(self, new: Record) -> Any:
            return new.clause

    @property
    def names(self) -> list[str]:
        return list(self.WEIGHTS) if len(self.automaton.kinds) else []

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> "Agreement":
        from smt.text.languages.agreement import automaton, word_kinds

        words = evidence.target_words.words, evidence.target_classes, evidence.target_tags
        kinds = word_kinds(evidence.target_language, evidence.corpus.target, *words)
        return cls() if kinds is None else cls(Automaton(kinds, *automaton()))

    def scorer(self, view: Input, weights: Mapping[str, float]) -> Scorer:
        return self.Scorer(self.automaton, view.lattice.options.targets)

    def store(self, decoder: Bundle) -> None:
        if self.names:
            decoder.parts[self.PART] = Bundle(arrays=self.automaton._asdict())

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "Agreement":
        own = decoder.parts[cls.PART]
        faults = own.array("faults", np.uint8, None, None)
        if not faults.size:
            raise ValueError("the automaton is empty")
        following = own.array("following", np.uint8, *faults.shape, within=range(len(faults)))
        size = sizes.target_words + SHAPES
        kinds = own.array("kinds", np.uint8, size, within=range(faults.shape[1]))
        return cls(Automaton(kinds, following, faults))
