"""What the lessons add to the search for some sentences: options, and rewards for their wording."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from smt.decode.decoder import Decoder
from smt.decode.features.language_model import LANGUAGE_MODEL
from smt.decode.features.reordering import USUAL
from smt.decode.features.wording import ORDERS, Examples, Wording
from smt.phrases.linked import literal
from smt.phrases.table import AFTER, MAX_SOURCE_WORDS, Matches, Options, Phrases
from smt.runtime.arrays import Array, Bools, Float32s, Int32s, Int64s, offsets_of, ranges
from smt.runtime.jit.kernel import kernel
from smt.system.adapt.index import Learnt
from smt.system.adapt.phrases import pairings_for
from smt.system.adapt.retrieval import Query, examples_for
from smt.system.options.entries import OutputWords
from smt.system.protect.knowledge import Knowledge
from smt.system.source import Source
from smt.text.sentences import Sentences

LESSONS = "lessons"
DOUBT = 0.5  # The weight of the occurrences that were not seen.
LEAST_SHARE = 0.03  # Of its span's weight, that an option must have.
_NONE = -1


class Clues(NamedTuple):
    """A value for each option that the lessons give."""

    option: Array | float
    chance: Array | float  # ln P(target | source), among the examples.
    share: Array | float
    source_words: Array | float
    target_words: Array | float
    rarity: Array | float
    similarity: Array | float
    neighbours: Array | float
    latest: Array | float
    other_case: Array | float
    unlinked: Array | float
    unlisted: Array | float  # The model does not give it.
    unlisted_words: Array | float
    new_words: Array | float
    surprise: Array | float


# Fitted by experiments/learning.py: the clues', and then a and b for each order of n-gram.
REWARDS = np.array(
    [
        *Clues(
            option=-1.59,
            chance=-0.89,
            share=1.01,
            source_words=-0.91,
            target_words=-1.36,
            rarity=-0.18,
            similarity=4.14,
            neighbours=1.52,
            latest=-0.66,
            other_case=-2.6,
            unlinked=-2.76,
            unlisted=-3.12,
            unlisted_words=0.15,
            new_words=-1.92,
            surprise=2.6,
        ),
        *(0.22, 1.88, 0.85, 4.94, 2.12, 3.16, 0.83, 1.9),
    ],
    np.float32,
)
_SCALE = 5.1  # Of the model that they were fitted for.


@dataclass(frozen=True)
class Rewards:
    """How the clues make up the values that the decoder weighs. Fitting keeps them apart."""

    weights: dict[str, float]
    mixing: Float32s  # [clue, value]

    @classmethod
    def scaled_to(cls, weights: dict[str, float]) -> "Rewards":
        """Only the ratios of a model's weights matter, so the rewards must grow with them."""
        scale = sum(w for n, w in weights.items() if _is_chance(n) or n == LANGUAGE_MODEL)
        return cls({LESSONS: abs(scale) / _SCALE}, REWARDS.reshape(-1, 1))

    def added_to(self, decoder: Decoder) -> Decoder:
        decoder = decoder.replacing(Wording(values=tuple(self.weights)))
        return replace(decoder, weights=decoder.weights | self.weights)


def _is_chance(name: str) -> bool:
    """Whether a table's score is ln P(one side | the other)."""
    return name.endswith(("forward", "reverse"))


def released(source: Source, learnt: Learnt, knowledge: Knowledge) -> Source:
    """Learnt words are not unknown; nor names or copies, if the lessons translate them.

    People, addresses and anything with digits stay protected.
    """
    if not learnt:
        return source
    written, language = source.written.corpus, knowledge.source
    reworded = learnt.rewords(written.vocabulary.words)[written.sentences.words]
    kept = np.ones(len(source.protected), np.bool_)
    for number in np.unique(source.span_of[reworded & (source.span_of >= 0)]).tolist():
        span = source.protected[number]
        words = written.spellings(np.arange(span.start, span.end))
        is_person = words[0] in language.names or words[0] in language.rarer_names
        is_free = span.kind in ("name", "copy") and not (is_person or any(map(literal, words)))
        kept[number] = not (is_free and (learnt.ids_of(words) >= 0).all())
    numbers = np.append(np.where(kept, np.cumsum(kept) - 1, _NONE), _NONE)
    spans = list(compress(source.protected, kept))
    unknown = source.unknown & (learnt.occurrences(written) == 0)
    return source._replace(protected=spans, span_of=numbers[source.span_of], unknown=unknown)


class Advice:
    """For one source."""

    def __init__(self, learnt: Learnt, rewards: Rewards, source: Source, output: OutputWords):
        self._learnt, self.rewards, self._output = learnt, rewards, output
        self._query = Query.of(source.written.corpus, learnt)
        self._pairs, self._offsets = examples_for(self._query, learnt)
        found, self._similarities = pairings_for(self._query, learnt, self._pairs, self._offsets)
        self._pairings = found.compress(found["weight"] >= LEAST_SHARE * found["total"])
        target = learnt.target
        self._examples = Sentences(target.words, target.offsets).take(self._pairs)
        used = np.zeros(len(learnt.counts), np.bool_)
        used[self._examples.words] = True
        self._ids = np.zeros(len(used), np.int32)
        self._ids[used] = output.ids(learnt.spelt(np.flatnonzero(used)))

    def options(
        self, listed: Options, decoder: Decoder, admit: Callable[[Options], Bools]
    ) -> tuple[Options, Wording]:
        """Those that the model's `listed` ones lack; and the feature, for those two in turn.

        A listed option that the lessons give too is made at least as probable as they say.
        """
        options = self._options(decoder.table.names)
        keep = admit(options)
        options, pairings = options.keeping(keep), self._pairings.compress(keep)
        rows = _rows_among(listed, options.phrases, pairings)
        is_new, scores = rows == _NONE, listed.phrases.features
        chances = np.flatnonzero([*map(_is_chance, decoder.table.names)])
        cells = np.ix_(rows[~is_new], chances)
        scores[cells] = np.maximum(scores[cells], options.phrases.features[~is_new][:, chances])
        rows[is_new] = listed.phrases.size + np.arange(np.count_nonzero(is_new))
        numbers = np.zeros(rows.max(initial=_NONE) + 1, np.int32)
        numbers[rows] = np.arange(len(rows)) + 1

        clues = np.array(self._clues(pairings, options.phrases, is_new, decoder), np.float32)
        mixing = self.rewards.mixing
        earned = np.zeros((len(rows) + 1, mixing.shape[1]), np.float32)
        for clue, mixed in zip(clues, mixing):  # BLAS's sums would depend on the other sentences.
            earned[1:] += clue[:, None] * mixed
        targets = Sentences(self._ids[self._examples.words], self._examples.offsets)
        by_order = mixing[len(clues) :].reshape(ORDERS, 2, -1)
        examples = Examples(self._offsets, targets, self._similarities, by_order, numbers, earned)
        return options.keeping(is_new), Wording(examples, tuple(self.rewards.weights))

    def _options(self, scores: tuple[str, ...]) -> Options:
        pairings, target = self._pairings, self._learnt.target
        lengths = pairings["target_length"].astype(np.int64)
        tokens = ranges(pairings["target_at"], lengths)
        shifts = (target.low[tokens] - pairings["shift"].repeat(lengths)).clip(0, 7)
        masks = (1 << pairings["length"].astype(np.int64)) - 1
        links = (target.links[tokens].astype(np.int64) << shifts) & masks.repeat(lengths)
        features = np.outer(_chances(pairings), [*map(_is_chance, scores)]).astype(np.float32)
        # An orientation that was seen once, mixed with the usual ones.
        seen = np.log((np.eye(AFTER) + 2 * np.array(USUAL)) / 3).astype(np.float32)
        reordering = np.hstack([seen[pairings["before"]], seen[pairings["after"]]])
        words = self._ids[target.words[tokens]]
        phrases = Phrases(words, offsets_of(lengths), links.astype(np.uint32), features, reordering)
        firsts = np.flatnonzero(np.diff(_spans(pairings["start"], pairings["length"]), prepend=-1))
        starts, sizes = (pairings[name][firsts].astype(np.int64) for name in ("start", "length"))
        return Options(Matches(starts, sizes, np.diff(firsts, append=len(pairings))), phrases)

    def _clues(self, pairings: Array, phrases: Phrases, is_new: Bools, decoder: Decoder) -> Clues:
        def summed(values: Array) -> Array:
            owners = np.arange(phrases.size).repeat(phrases.targets.lengths)
            return np.bincount(owners, values, phrases.size)

        from smt.decode.features.language_model import LanguageModels

        model = decoder.feature(LanguageModels)
        alone = model.word_scores(phrases.targets)[0].clip(-14, 0)
        new = phrases.words >= len(self._output.known)
        length, lengths = pairings["length"].astype(np.int64), phrases.targets.lengths
        rarities = self._query.rarities[ranges(pairings["start"], length)]
        share = pairings["weight"] / (pairings["total"] + DOUBT)
        return Clues(
            option=np.ones(phrases.size),
            chance=_chances(pairings),
            share=share * length,
            source_words=length,
            target_words=lengths,
            rarity=np.bincount(np.arange(phrases.size).repeat(length), rarities, phrases.size) / 6,
            similarity=pairings["similarity"] * length,
            neighbours=pairings["neighbours"],
            latest=pairings["latest"],
            other_case=~pairings["cased"],
            unlinked=summed(phrases.links == 0),
            unlisted=is_new,
            unlisted_words=is_new * length,
            new_words=summed(new),
            surprise=summed(np.where(new, 14, -alone) * (phrases.links > 0)) / 5 * share,
        )


def _chances(pairings: Array) -> Array:
    chances: Array = np.log(pairings["weight"] / (pairings["total"] + np.float32(DOUBT)))
    return chances


def _spans(starts: Array, lengths: Array) -> Int64s:
    return starts.astype(np.int64) * (MAX_SOURCE_WORDS + 1) + lengths


def _rows_among(listed: Options, phrases: Phrases, pairings: Array) -> Int64s:
    """For each pairing, the listed option with the same span and words, or _NONE."""
    spans = _spans(listed.matches.starts, listed.matches.lengths)
    order, offsets = np.argsort(spans, kind="stable"), offsets_of(listed.matches.counts)
    wanted, spans = _spans(pairings["start"], pairings["length"]), np.append(spans[order], _NONE)
    places = np.searchsorted(spans[:-1], wanted)
    matches = np.where(spans[places] == wanted, np.append(order, _NONE)[places], _NONE)
    rows = np.full(len(pairings), _NONE)
    _find_rows(listed.phrases.targets, offsets, matches, phrases.targets, rows)
    return rows


@kernel
def _find_rows(
    listed: Sentences, offsets: Int64s, matches: Int32s, phrases: Sentences, rows: Int64s
) -> None:
    for phrase, match in enumerate(matches):
        words = phrases.words[phrases.offsets[phrase] : phrases.offsets[phrase + 1]]
        for row in range(offsets[match], offsets[match + 1]):  # For _NONE, it is empty.
            first, same = listed.offsets[row], 0
            if listed.offsets[row + 1] - first == len(words):
                while same < len(words) and listed.words[first + same] == words[same]:
                    same += 1
                if same == len(words):
                    rows[phrase] = row
