"""The one decoder: a phrase table, language models and weights, and the search over them."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.decode.buffers import (
    JOINT_COLUMN,
    MAX_DISTORTION_LIMIT,
    MAX_MODELS,
    MODEL_COLUMN,
    ORIENTATION_COLUMN,
    Buffers,
    Scorer,
)
from smt.decode.candidates import Candidates
from smt.decode.features.language_model import LanguageModels
from smt.decode.lattice import RANKED, Lattice, build_lattice, rank_options
from smt.decode.nbest import NBest, Queue, translate_lattice
from smt.nnjm.model import Nnjm
from smt.nnjm.network import NO_JOINT_TABLES, SITUATION_FIELDS, estimate_joint
from smt.phrases.table import ORIENTATIONS, Entries, Matches, PhraseTable
from smt.runtime.arrays import Float32s, Int64s, offsets_of
from smt.runtime.errors import SmtError
from smt.runtime.job import SERIAL, Job
from smt.runtime.store import Bundle
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences

WORDS, PHRASES, DISTORTION = "words", "phrases", "distortion"
JOINT = ("joint moves", "joint words")
_HEAVIEST = 1e12


class Beam(NamedTuple):
    width: int
    """How many hypotheses of each stack are extended."""
    pops: int
    """How many are scored in order to choose those."""
    varied: bool = False
    """Whether a hypothesis that is much like a better one gives up its place."""

    @classmethod
    def of(cls, width: int, varied: bool) -> "Beam":
        return cls(width, 2 * width + 8, varied)


@dataclass(frozen=True)
class Decoder:
    """A translation's score is the sum of its features' values, each times its weight."""

    table: PhraseTable
    language: LanguageModels
    estimates: Float32s
    """What the language models give each of the table's entries out of context."""
    weights: dict[str, float]
    """By feature. The table's come first, and the features that depend on context last."""
    distortion_limit: int
    joint: Nnjm | None

    @classmethod
    def of(
        cls,
        table: PhraseTable,
        language: LanguageModels,
        weights: dict[str, float],
        distortion_limit: int,
        joint: Nnjm | None = None,
        job: Job = SERIAL,
    ) -> "Decoder":
        """A feature that `weights` does not name has weight 0."""
        ordered = {name: weights.get(name, 0.0) for name in _in_order(table, language, weights)}
        estimates = language.estimate(table.entries.targets, job)
        return cls(table, language, estimates, ordered, distortion_limit, joint)

    @property
    def static_names(self) -> list[str]:
        """The features that an option has wherever it is used."""
        names = list(self.weights)
        return names[: names.index(DISTORTION)]

    def lattice(
        self,
        text: Sentences,
        found: tuple[Matches, Int64s],
        extra: tuple[Matches, Entries] | None = None,
        spelt: Corpus | None = None,
    ) -> Lattice:
        """The options `found` in the table, and `extra` ones with a column for each static name.

        Together they must be able to cover the text. A joint model needs the text `spelt` too.
        """
        matches, rows = [found[0]], found[1]
        names = self.static_names
        options = self.table.entries.take(rows)
        # Checking all of a stored table's links would slow every start.
        lengths = np.repeat(np.repeat(found[0].lengths, found[0].counts), options.targets.lengths)
        if (options.links >> lengths).any():
            raise SmtError("the model is damaged: a link leads out of its phrase")
        features = np.zeros((options.size, len(names)), np.float32)
        features[:, : len(self.table.names)] = options.features
        options, estimates = options._replace(features=features), self.estimates.take(rows, axis=0)
        if extra:
            matches.append(extra[0])
            options = Entries.join([options, extra[1]])
            estimates = np.vstack([estimates, self.language.estimate(extra[1].targets)])
        options.features[:, names.index(WORDS)] = options.targets.lengths
        options.features[:, names.index(PHRASES)] = 1
        lattice = build_lattice(text, matches, options, np.pad(estimates, [(0, 0), (2, 0)]))
        if self.joint is None:
            return lattice
        assert spelt is not None
        lattice = lattice._replace(encoded=self.joint.encode(text, spelt))
        lengths = np.diff(lattice.sentences)
        marks_before = np.repeat(2 * np.arange(len(lengths)) + 1, lengths)
        firsts = lattice.starts + marks_before[lattice.starts]
        scratch = np.zeros(1, SITUATION_FIELDS)
        estimate_joint(
            self.joint.tables, lattice.encoded, lattice.options, firsts, scratch, lattice.estimates
        )
        return lattice

    def search(self, lattice: Lattice, beam: Beam, nbest: int = 1) -> Candidates:
        weights = np.array(list(self.weights.values()), np.float32)
        static, in_context = np.split(weights, [len(self.static_names)])
        distortion, reordering, of_joint, of_models = np.split(
            in_context, [ORIENTATION_COLUMN, JOINT_COLUMN, MODEL_COLUMN]
        )
        models = list(self.language.models.values())
        scorer = Scorer(
            tuple(model.tables for model in (models * MAX_MODELS)[:MAX_MODELS]),
            self.language.tokens,
            np.array([model.start_state for model in models], np.int64),
            np.array([model.stop for model in models], np.int64),
            of_models,
            reordering,
            float(distortion[0]),
            self.distortion_limit,
            self.joint.tables if self.joint else NO_JOINT_TABLES,
            of_joint,
        )
        ranked = np.empty(len(lattice.members), RANKED)
        rank_options(lattice, static, np.append(of_joint, of_models), ranked)
        space = Buffers.of(lattice, self.distortion_limit, *beam)
        found = NBest.of(lattice, nbest, len(models))
        translate_lattice(lattice, ranked, scorer, space, Queue.of(lattice, nbest), found)
        candidates = _candidates(lattice, found)
        if not np.isfinite(candidates.scores).all():
            raise SmtError("the model is damaged: a score is not a number")
        return candidates

    def to_bundle(self) -> Bundle:
        return Bundle(
            {"weights": list(self.weights.items()), "distortion_limit": self.distortion_limit},
            {"estimates": self.estimates},
            {"table": self.table.to_bundle(), "language": self.language.to_bundle()}
            | ({"joint": self.joint.to_bundle()} if self.joint else {}),
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle, source_words: int, target_words: int) -> "Decoder":
        parts, limit = bundle.parts, operator.index(bundle.settings["distortion_limit"])
        table = PhraseTable.from_bundle(parts["table"], source_words, target_words)
        language = LanguageModels.from_bundle(parts["language"], target_words)
        weights = checked_weights(bundle.settings["weights"])
        if list(weights) != _in_order(table, language, weights):
            raise ValueError("the weights do not match the features")
        if not (0 <= limit <= MAX_DISTORTION_LIMIT and 1 <= len(language.models) <= MAX_MODELS):
            raise ValueError("the search's limits are passed")
        estimates = bundle.array("estimates", np.float32, table.entries.size, len(language.models))
        joint = None
        if "joint" in parts:
            joint = Nnjm.from_bundle(parts["joint"], source_words, target_words)
        return cls(table, language, estimates, weights, limit, joint)


def checked_weights(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    weights = {str(name): float(weight) for name, weight in pairs}
    if not all(abs(weight) < _HEAVIEST for weight in weights.values()):
        raise ValueError("a weight is out of range")
    return weights


def _in_order(table: PhraseTable, language: LanguageModels, others: Iterable[str]) -> list[str]:
    """The features' names: the table's first, and last those that depend on context."""
    in_context = [DISTORTION, *ORIENTATIONS, *JOINT, *language.models]
    static = dict.fromkeys([*table.names, WORDS, PHRASES, *others])
    return [name for name in static if name not in in_context] + in_context


def _candidates(lattice: Lattice, found: NBest) -> Candidates:
    offsets = offsets_of(found.per_sentence)
    count = offsets[-1]
    steps = found.offsets[: count + 1]
    options = found.options[: steps[-1]]
    used = lattice.options.take(options)
    static = np.zeros((count, used.features.shape[1]), np.float32)
    filled = np.flatnonzero(np.diff(steps))  # An empty sentence takes no option.
    static[filled] = np.add.reduceat(used.features, steps[filled])
    sentence_starts = np.repeat(lattice.sentences[:-1], found.per_sentence)
    starts = lattice.starts[options] - np.repeat(sentence_starts, np.diff(steps))
    return Candidates(
        offsets,
        Sentences(used.words, used.offsets[steps]),
        np.hstack([static, found.features[:count]]),
        found.scores[:count],
        np.repeat(starts, used.targets.lengths),
        used.links,
    )
