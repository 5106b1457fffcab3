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
from smt.nnjm.rearranged import move_links
from smt.phrases.table import Phrases, extend_key
from smt.runtime.arrays import Float32s, Int64s, Record
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job

NNJM = "joint moves", "joint words"


class _View(NamedTuple):
    """The network reads the source in the order model's order."""

    encoded: Float32s  # A row for each source token, and for each sentence's two marks.
    options: Phrases
    firsts: Int64s  # [option]: the row that the lowest bit of its links stands for.
    rows: Int64s  # [token]


@dataclass(frozen=True)
class NnjmFeature(Feature):
    network: Nnjm | None = None

    STATE = SITUATION_FIELDS
    WEIGHTS: ClassVar = dict(zip(NNJM, [1.3, 1.9]))
    PART = "joint"

    class Scorer(NamedTuple):
        tables: NnjmTables
        seen: _View
        move_weight: float
        distortion_weight: float

        def begin(self, sentence: Sentence, new: Record) -> None:
            network.begin(new)

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            mark = sentence.first + 2 * sentence.number
            source, first = self.seen.encoded[mark:], self.seen.firsts[new.option] - mark
            for back in range(3):
                new.history[back] = old.history[back]
            new.linked, new.anchor, new.move = old.linked, old.anchor, old.move
            values[0], values[1] = network.advance(
                self.tables, source, new, self.seen.options, new.option, first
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
            mark = sentence.first + 2 * sentence.number
            jump = self.seen.rows[sentence.first + start] - mark - old.anchor
            move = move_score(self.tables, self.seen.encoded[mark:], old, move_of(jump))
            return self.move_weight * (move - self.tables.move_priors[move_of(1)])

        def future(self, gap: int, end: int) -> float:
            """The network will charge about as much for the jump back as distortion does."""
            return -self.distortion_weight * (end - gap)

    @property
    def names(self) -> list[str]:
        return list(NNJM) if self.network else []

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> "NnjmFeature":
        from smt.nnjm.training import sample_of, train_nnjm
        from smt.order.training import likeliest_places

        corpus = evidence.corpus.take(pairs := sample_of(evidence.corpus, evidence.weights))
        places = likeliest_places(evidence.order, corpus.source, job)
        classes = evidence.source_classes, evidence.target_classes
        linked, tags = evidence.linked_target.take(pairs), evidence.target_tags
        return cls(train_nnjm(corpus, linked, places, classes, tags, evidence.weights[pairs], job))

    def read(self, text: Input) -> _View:
        options, firsts = text.lattice.options, text.lattice.starts
        if self.network is None:
            return _View(np.zeros((0, 0), np.float32), options, firsts, text.places)
        options, firsts = options._replace(links=options.links.copy()), firsts.copy()
        move_links(text.places, options.offsets, firsts, options.links)
        marks_before = 2 * text.text.owners + 1
        encoded = self.network.encode(text.text, text.spelt, text.places)
        return _View(encoded, options, firsts + marks_before[firsts], text.places + marks_before)

    def estimate(self, view: _View) -> Float32s:
        assert self.network
        at, out = np.zeros(1, SITUATION_FIELDS)[0], np.empty((len(view.firsts), 2), np.float32)
        network.estimate_options(self.network.tables, *view[:3], at, out)
        return out

    def scorer(self, view: _View, weights: Mapping[str, float]) -> Scorer:
        tables = self.network.tables if self.network else NO_TABLES
        return self.Scorer(tables, view, weights[NNJM[0]], weights[DISTORTION])

    def store(self, decoder: Bundle) -> None:
        if self.network:
            decoder.parts[self.PART] = self.network.to_bundle()

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "NnjmFeature":
        return cls(Nnjm.from_bundle(decoder.parts[cls.PART], *sizes))
