"""The one decoder: a phrase table, features and weights, and the search over them."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from smt.decode.buffers import MAX_DISTORTION_LIMIT, Beam, Buffers
from smt.decode.candidates import Candidates
from smt.decode.features.base import Feature, Input, Sizes
from smt.decode.features.registry import FEATURES, Scorers
from smt.decode.features.word_order import WordOrder
from smt.decode.lattice import Lattice, build_lattice, ranked_options
from smt.decode.nbest import NBest, Queue, translate_lattice
from smt.order.preordering import Ordering
from smt.phrases.index import PhraseIndex, options_for
from smt.phrases.score import SCORES
from smt.phrases.table import ORIENTATIONS, Options, PhraseTable
from smt.runtime.arrays import Bools, Float32s, Int64s, offsets_of
from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences

Kind = TypeVar("Kind", bound=Feature)

WORDS, PHRASES = "words", "phrases"
_HEAVIEST = 1e12


class Problem(NamedTuple):
    """All that the search needs of some sentences, whatever the weights."""

    lattice: Lattice
    views: list[Any]  # By feature.
    estimated: list[str]
    estimates: Float32s  # [option, each of those values], out of context.
    from_table: int  # So many of the lattice's options, from the first on, are the table's.
    lengths: Int64s  # [option]: how many source tokens it covers.


@dataclass(frozen=True)
class Decoder:
    """A log-linear model: score(y) = Σ weight[name] × value[name] (Och and Ney 2002).

    An option's static values are the same wherever it is used. The `features` give the others.
    """

    table: PhraseTable
    features: list[Feature]  # One of each kind. Those whose names `weights` lacks are unused.
    weights: dict[str, float]  # Kept in order: the table's, other static values', the features'.
    distortion_limit: int
    index: PhraseIndex | None = None  # It has the rare phrases, if the table lacks them.

    @classmethod
    def of(
        cls,
        table: PhraseTable,
        features: Sequence[Feature],
        weights: dict[str, float],
        distortion_limit: int,
        index: PhraseIndex | None = None,
    ) -> "Decoder":
        """A value that `weights` does not name has weight 0."""
        given = {type(feature): feature for feature in features}
        names = [*table.names, WORDS, PHRASES, *(n for each in features for n in each.names)]
        complete = [given.get(kind) or kind() for kind in FEATURES]
        return cls(table, complete, dict.fromkeys(names, 0.0) | weights, distortion_limit, index)

    def __post_init__(self) -> None:
        order = [*self.static_names, *chain(*map(self._names, self.features))]
        object.__setattr__(self, "weights", {name: self.weights[name] for name in order})

    def replacing(self, feature: Feature) -> "Decoder":
        others = [feature if type(each) is type(feature) else each for each in self.features]
        return replace(self, features=others)

    def feature(self, kind: type[Kind]) -> Kind:
        return next(each for each in self.features if isinstance(each, kind))

    @property
    def static_names(self) -> list[str]:
        in_context = set(chain(*map(self._names, self.features)))
        names = dict.fromkeys([*self.table.names, WORDS, PHRASES, *self.weights])
        return [name for name in names if name not in in_context]

    def _names(self, feature: Feature) -> list[str]:
        """The names of its values; empty if the model lacks the feature."""
        return feature.names if self.weights.keys() >= {*feature.names} else []

    def match(self, text: Sentences) -> Options:
        return options_for(text, self.table, self.index)

    def ordering(self, text: Sentences, spelt: Corpus, walls: Bools | None = None) -> Ordering:
        return Ordering.of(self.feature(WordOrder).model, text, spelt, walls)

    def problem(
        self,
        text: Sentences,
        spelt: Corpus,
        found: Options,
        extra: Options | None = None,
        ordering: Ordering | None = None,
        learnt: Options | None = None,
    ) -> Problem:
        """The options `found` by `match`, and `extra` ones with a column for each static name.

        Together they must be able to cover the text. Phrase pairs that were `learnt` later come
        between the two, and count as found.
        """
        names, (matches, listed) = self.static_names, found
        # Checking all of a stored model's links would slow every start.
        lengths = np.repeat(np.repeat(matches.lengths, matches.counts), listed.targets.lengths)
        if (listed.links >> lengths).any():
            raise SmtError("the model is damaged: a link leads out of its phrase")
        options = Options.join([each for each in (found, learnt, extra) if each], len(names))
        pairs = listed.size + (learnt.phrases.size if learnt else 0)
        options.phrases.features[:, names.index(WORDS)] = options.phrases.targets.lengths
        options.phrases.features[:, names.index(PHRASES)] = 1
        odds, places, reach = ordering or self.ordering(text, spelt)
        lattice = build_lattice(text, options, reach)
        given = Input(lattice, text, spelt, pairs, odds, places)
        views = [each.read(given) for each in self.features]
        estimated, columns = [], []
        for feature, view in zip(self.features, views):
            if self._names(feature) and (own := feature.estimate(view)) is not None:
                estimated += feature.names
                columns.append(own)
        lengths = np.repeat(options.matches.lengths, options.matches.counts)
        return Problem(lattice, views, estimated, np.hstack(columns), pairs, lengths)

    def search(self, problem: Problem, beam: Beam, nbest: int = 1) -> Candidates:
        candidates = _candidates(problem.lattice, self.run(problem, beam, nbest)[0])
        if not np.isfinite(candidates.scores).all():
            raise SmtError("the model is damaged: a score is not a number")
        return candidates

    def run(self, problem: Problem, beam: Beam, nbest: int) -> tuple[NBest, Buffers]:
        """The search's raw result, and the hypotheses of the last sentence."""
        lattice, weights = problem.lattice, defaultdict(float, self.weights)
        static, in_context = np.split(self._vector(self.weights), [len(self.static_names)])
        scorers = Scorers(
            tuple(each.scorer(view, weights) for each, view in zip(self.features, problem.views)),
            offsets_of(np.array([len(self._names(each)) for each in self.features])),
            in_context.astype(np.float64),
        )
        ranked = ranked_options(lattice, static, problem.estimates, self._vector(problem.estimated))
        buffers = Buffers.of(lattice, ranked, beam, self.distortion_limit, len(in_context))
        found = NBest.of(lattice, nbest, len(in_context))
        translate_lattice(lattice, scorers, buffers, Queue.of(lattice, nbest), found)
        return found, buffers

    def _vector(self, names: Iterable[str]) -> Float32s:
        return np.array([self.weights[name] for name in names], np.float32)

    def to_bundle(self) -> Bundle:
        settings = {"weights": [*self.weights.items()], "distortion_limit": self.distortion_limit}
        bundle = Bundle(settings, parts={"table": self.table.to_bundle()})
        if self.index:
            bundle.parts["index"] = self.index.to_bundle()
        for feature in self.features:
            feature.store(bundle)
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle, source_words: int, target_words: int) -> "Decoder":
        table = PhraseTable.from_bundle(bundle.parts["table"], source_words, target_words)
        sizes = Sizes(source_words, target_words)
        index = bundle.parts.get("index")
        features = [k.load(bundle, sizes) if k.PART in bundle.parts else k() for k in FEATURES]
        weights = checked_weights(bundle.settings["weights"])
        limit = operator.index(bundle.settings["distortion_limit"])
        if not 0 <= limit <= MAX_DISTORTION_LIMIT:
            raise ValueError("the distortion limit is out of range")
        if ORIENTATIONS[0] in weights and not table.entries.reordering.shape[1]:
            raise ValueError("the table has no orientations")
        if index and table.names != SCORES:
            raise ValueError("the table does not match its index")
        rare = PhraseIndex.from_bundle(index, *sizes) if index else None
        return cls(table, features, weights, limit, rare)


def checked_weights(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    weights = {str(name): float(weight) for name, weight in pairs}
    if not all(abs(weight) < _HEAVIEST for weight in weights.values()):
        raise ValueError("a weight is out of range")
    return weights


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
        np.hstack([static, found.values[:count]]),
        found.scores[:count],
        np.repeat(starts, used.targets.lengths),
        used.links,
        np.repeat(options, used.targets.lengths),
    )
