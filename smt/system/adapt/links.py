"""Word links for new sentence pairs, without a trained aligner.

The default aligner's inference runs on a word table that is made on the spot, for the words at
hand. For whole words and then for stems, with n(x) occurrences of x and c(x, y) links,

    lift(y | x) = (c(x, y) / P(y) + SMOOTHING * the next form's lift) / (n(x) + SMOOTHING)

and after the last form comes the spelling bonus. The counts have three sources: the translator's
entries for single words, the links of earlier pairs, and in a batch its own previous pass.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.links import decode_chunk, in_order
from smt.align.models.attachment import capacities_of, leanings_of
from smt.align.models.hmm import JUMPS
from smt.align.models.inference import Chunk, Model, Parameters
from smt.align.models.jumps import Jumps
from smt.align.models.recipes import DEFAULT_MODEL, MODELS
from smt.align.models.spelling import signatures_of
from smt.align.models.words import Traits
from smt.align.tables.batches import alignable, cut_chunks
from smt.align.tables.pairs import FormTable, table_of
from smt.formats.links.links import Links
from smt.runtime.arrays import Array, Float64s, Int64s, ranges
from smt.runtime.counting import KeyCounts
from smt.system.protect.knowledge import Knowledge
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN

_RECIPE = replace(MODELS[DEFAULT_MODEL], threshold=0.5)
_STEM = 4  # Letters.
_SMOOTHING = 4.0
_TABLE_COUNT = 10.0  # The occurrences that a word's entries stand for.
_OWN_SHARE = 0.9  # Taken off a batch's counts, so that a pair cannot vouch for itself.
_PRIOR_TOKENS = 20_000
_PASSES, _LEAST_TO_TEACH = 3, 20
_FAINT = 0.1  # A weaker link is not counted.
_NULL_LIFT = 1.0
_BY_DISTANCE = [0.01, 0.01, 0.015, 0.03, 0.05, 0.12, 0.55, 0.12, 0.05, 0.025, 0.02]
_JUMPS = Jumps(np.array([_BY_DISTANCE], np.float32), np.ones((3, 1, JUMPS), np.float32))
_ANY = 0  # In place of a form's hash: the count is of the other form's occurrences.
_HALF = 32


class _Counts(NamedTuple):
    """Links between forms, by their numbers in the two `_Side`s. A pair may be listed twice."""

    keys: Int64s  # Source << _HALF | target
    counts: Array

    @classmethod
    def of(cls, sides: "_Sides", source: Int64s, target: Int64s, counts: Array) -> "_Counts":
        """From hashes. Those whose target is not at hand are left out."""
        y = sides[1].numbers(target)
        return cls(sides[0].numbers(source[y >= 0]) << _HALF | y[y >= 0], counts[y >= 0])


def link_words(
    pairs: ParallelCorpus, knowledge: Knowledge, learnt: Sequence[KeyCounts] = ()
) -> Links:
    """The links of tokenised, truecased pairs. An empty or overlong pair gets none.

    `learnt` holds the `link_counts` of earlier pairs, in any number of parts.
    """
    if not len(pairs):
        return Links.of([])
    sides = _Side(pairs.source, learnt, 0), _Side(pairs.target, learnt, 1)
    known = [_from_table(sides, knowledge), *(_from_learnt(sides, part) for part in learnt)]
    own: list[_Counts] = []
    for _ in range(_PASSES - 1 if len(pairs) >= _LEAST_TO_TEACH else 0):
        links, confidences = _aligned(sides, known + own, _FAINT)
        keys = _link_keys(pairs, links, sides[0].keys.astype(np.int64), sides[1].keys)
        keys, pair_of = np.unique(keys, return_inverse=True)
        counts = np.bincount(pair_of, np.tile(confidences, 2)) - _OWN_SHARE
        own = [_Counts(keys[counts > 0], counts[counts > 0])]
        for side in sides:
            side.teaching = True
    return _aligned(sides, known + own, _RECIPE.threshold)[0]


def link_counts(pairs: ParallelCorpus, links: Links) -> KeyCounts:
    """What these pairs teach `link_words`. Keys are hashes of spellings, and counts add up."""
    source, target = (_hashes(side.vocabulary.words) for side in (pairs.source, pairs.target))
    tokens = [
        source[:, pairs.source.sentences.words].ravel() << _HALF,
        target[:, pairs.target.sentences.words].ravel(),
        np.full(len(pairs.source.sentences.words), _ANY),
    ]
    return KeyCounts.of(np.concatenate([_link_keys(pairs, links, source, target), *tokens]))


def _hashes(words: Iterable[str]) -> Int64s:
    """[form, word]: 31 bits of the word in lower case, and of its stem. None is _ANY."""
    folded = [word.casefold() for word in words]
    forms = folded, [word[:_STEM] + " " for word in folded]
    hashes = np.array([[zlib.crc32(form.encode()) for form in each] for each in forms], np.int64)
    return (hashes >> 1).clip(_ANY + 1)


def _link_keys(pairs: ParallelCorpus, links: Links, source: Int64s, target: Array) -> Int64s:
    """Of each link's words, and then of each link's stems, given each side's by [form, word]."""
    x, y, owners = pairs.source.sentences, pairs.target.sentences, links.owners
    source = source[:, x.words[x.offsets[owners] + links.source]]
    return np.ravel(source << _HALF | target[:, y.words[y.offsets[owners] + links.target]])


def _count_of(keys: Int64s, learnt: Sequence[KeyCounts]) -> Float64s:
    total = np.zeros(len(keys))
    for listed, counts in learnt:
        if len(listed):
            places = np.searchsorted(listed, keys).clip(max=len(listed) - 1)
            total += counts[places] * (listed[places] == keys)
    return total


class _Side:
    """One language's words and stems, numbered together as `forms`."""

    def __init__(self, corpus: Corpus, learnt: Sequence[KeyCounts], number: int) -> None:
        self.corpus, words = corpus, corpus.vocabulary.words
        self.hashes = _hashes(words)
        self.forms, keys = np.unique(self.hashes, return_inverse=True)
        self.keys = keys.reshape(self.hashes.shape).astype(np.int32)
        self.earlier = _count_of(self.forms if number else self.forms << _HALF, learnt)
        self.repeats = (self.summed(corpus.word_counts()) - _OWN_SHARE).clip(0)
        self.listed = np.zeros(len(self.forms))
        self.teaching = False

        # No model keeps its words' frequencies, but short words are the common ones.
        lengths = np.array([*map(len, words)])
        expected = self.summed(0.03 * lengths**-3.0) * _PRIOR_TOKENS
        tokens = len(corpus.sentences.words) + _count_of(np.array([_ANY]), learnt)[0]
        self.frequencies = (expected + self.earlier + self.repeats) / (_PRIOR_TOKENS + tokens)
        own = self.frequencies[self.keys[0]].astype(np.float32)
        ids = np.arange(len(words) + 1, dtype=np.int32)
        self.traits = Traits(
            ids,
            self.keys,
            signatures_of(words, _RECIPE.spelling),
            np.zeros(len(words), np.int32),
            own,
            leanings_of(corpus, ids),
            capacities_of(lengths / 5, own * 1e5),
        )

    def summed(self, by_word: Array) -> Array:
        return np.bincount(self.keys.ravel(), np.tile(by_word, 2), len(self.forms))

    def occurrences(self) -> Array:
        return np.asarray(self.listed + self.earlier + self.teaching * self.repeats + _SMOOTHING)

    def numbers(self, hashes: Int64s) -> Int64s:
        """The number of each form, or -1."""
        places = np.searchsorted(self.forms, hashes).clip(max=len(self.forms) - 1)
        return np.where(self.forms[places] == hashes, places, -1)


_Sides = tuple[_Side, _Side]


def _from_table(sides: _Sides, knowledge: Knowledge) -> _Counts:
    source, target = sides
    ids = knowledge.reader.vocabulary.ids_of(source.corpus.vocabulary)
    matches, entries = knowledge.table.match(Sentences(ids, np.arange(len(ids) + 1)))
    given = np.repeat(matches.starts, matches.counts)
    counts = _TABLE_COUNT * np.exp(np.minimum(entries.features[:, knowledge.forward], 0))
    source.listed = source.summed(np.bincount(given, counts, len(ids)))
    is_known = knowledge.target_words.ids_of(target.corpus.vocabulary) != UNKNOWN
    target.listed = target.summed(is_known * _TABLE_COUNT)

    entry_of = np.repeat(np.arange(entries.size), entries.targets.lengths)[entries.links > 0]
    words, word_of = np.unique(entries.words[entries.links > 0], return_inverse=True)
    translations = _hashes(knowledge.target_words.decode(words))[:, word_of]
    own = source.hashes[:, given[entry_of]]
    return _Counts.of(sides, own.ravel(), translations.ravel(), np.tile(counts[entry_of], 2))


def _from_learnt(sides: _Sides, learnt: KeyCounts) -> _Counts:
    forms = sides[0].forms
    starts, stops = np.searchsorted(learnt.keys, [forms << _HALF, forms + 1 << _HALF])
    rows = ranges(starts, stops - starts)
    return _Counts.of(sides, *np.divmod(learnt.keys[rows], 1 << _HALF), learnt.counts[rows])


def _model(sides: _Sides, evidence: list[_Counts]) -> Model:
    source, target = sides
    found = _Counts(*map(np.concatenate, zip(*evidence)))
    keys, pair_of = np.unique(found.keys, return_inverse=True)
    counts = np.bincount(pair_of, found.counts, len(keys))
    x, y = np.divmod(keys, 1 << _HALF)
    totals = source.occurrences(), target.occurrences()
    lifts = counts / totals[0][x] / target.frequencies[y]
    table = table_of(len(source.forms), [(x, y, lifts, lifts)])
    level = FormTable(table, *((_SMOOTHING / each).astype(np.float32) for each in totals))
    nulls = [np.full(len(side.traits.ids), _NULL_LIFT, np.float32) for side in (target, source)]
    parameters = Parameters([level, level], nulls, [], [_JUMPS, _JUMPS])
    return Model(parameters, _RECIPE, (source.traits, target.traits))


def _aligned(sides: _Sides, evidence: list[_Counts], threshold: float) -> tuple[Links, Array]:
    model, text = _model(sides, evidence), (sides[0].corpus.sentences, sides[1].corpus.sentences)
    chunks = cut_chunks(np.flatnonzero(alignable(text[0].lengths, text[1].lengths)), *text)
    parts = [
        (each, decode_chunk(Chunk(model, text, each), "posterior", threshold)) for each in chunks
    ]
    return in_order(parts, text[0].size)[:2]
