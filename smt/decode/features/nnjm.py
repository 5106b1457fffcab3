"""The NNJM's two scores: of each move through the source, and of each word."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Evidence, Feature, Input, Sentence, Sizes
from smt.decode.features.distortion import DISTORTION
from smt.nnjm import network
from smt.nnjm.model import Nnjm
from smt.nnjm.network import MOVES, NO_TABLES, SITUATION_FIELDS, NnjmTables, move_of, move_score
from smt.phrases.table import Phrases, extend_key
from smt.runtime.arrays import Float32s, Record
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job

NNJM = "joint moves", "joint words"


@dataclass(frozen=True)
class NnjmFeature(Feature):
    network: Nnjm | None = None

    STATE = SITUATION_FIELDS
    WEIGHTS: ClassVar = dict.fromkeys(NNJM, 1.2)
    PART = "joint"

    class Scorer(NamedTuple):
        tables: NnjmTables
        encoded: Float32s  # A row for each source token, and for each sentence's two marks.
        options: Phrases
        move_weight: float
        distortion_weight: float

        def begin(self, sentence: Sentence, new: Record) -> None:
            network.begin(new)

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            source = self.encoded[sentence.first + 2 * sentence.number :]
            for back in range(3):
                new.history[back] = old.history[back]
            new.linked, new.anchor, new.move = old.linked, old.anchor, old.move
            values[0], values[1] = network.advance(
                self.tables, source, new, self.options, new.option, new.start + 1
            )
            if new.gap == sentence.length:
                values[0] += move_score(self.tables, source, new, move_of(new.gap + 1 - new.anchor))

        def key(self, new: Record) -> Any:
            key = extend_key(extend_key(np.uint64(0), new.linked), new.anchor * MOVES + new.move)
            return extend_key(key, new.history[0] << 40 | new.history[1] << 20 | new.history[2])

        def likeness(self, new: Record) -> Any:
            return new.history[0] << 20 | new.history[1]

        def preview_jump(self, sentence: Sentence, old: Record, start: int) -> Any:
            """The gain over going straight on, which the options' estimates assume."""
            source = self.encoded[sentence.first + 2 * sentence.number :]
            move = move_score(self.tables, source, old, move_of(start + 1 - old.anchor))
            return self.move_weight * (move - self.tables.move_priors[move_of(1)])

        def future(self, gap: int, end: int) -> float:
            """The network will charge about as much for the jump back as distortion does."""
            return -self.distortion_weight * (end - gap)

    @property
    def names(self) -> list[str]:
        return list(NNJM) if self.network else []

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> "NnjmFeature":
        from smt.nnjm.training import train_nnjm

        classes = evidence.source_classes, evidence.target_classes
        words = evidence.target_words.words
        return cls(train_nnjm(evidence.corpus, evidence.linked_target, classes, words, job))

    def read(self, text: Input) -> tuple[Input, Float32s]:
        if self.network is None:
            return text, np.zeros((0, 0), np.float32)
        return text, self.network.encode(text.text, text.spelt)

    def estimate(self, view: tuple[Input, Float32s]) -> Float32s:
        assert self.network
        lattice, lengths = view[0].lattice, view[0].text.lengths
        marks_before = np.repeat(2 * np.arange(len(lengths)) + 1, lengths)
        firsts = lattice.starts + marks_before[lattice.starts]
        at, out = np.zeros(1, SITUATION_FIELDS)[0], np.empty((len(firsts), 2), np.float32)
        network.estimate_options(self.network.tables, view[1], lattice.options, firsts, at, out)
        return out

    def scorer(self, view: tuple[Input, Float32s], weights: Mapping[str, float]) -> Scorer:
        tables = self.network.tables if self.network else NO_TABLES
        options = view[0].lattice.options
        return self.Scorer(tables, view[1], options, weights[NNJM[0]], weights[DISTORTION])

    def store(self, decoder: Bundle) -> None:
        if self.network:
            decoder.parts[self.PART] = self.network.to_bundle()

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "NnjmFeature":
        return cls(Nnjm.from_bundle(decoder.parts[cls.PART], *sizes))
