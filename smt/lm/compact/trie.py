"""The n-grams of a backoff model as a trie, to and from the cells of smt.lm.ngram.automaton.

The n-grams of each order are sorted by context and then by last word. What tells an n-gram from
its siblings is not that word, but the place of its suffix among the suffix's own siblings, which
is a far smaller number (Pibiri and Venturini 2017). For a bigram the two are the same.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.lm.compact.binning import Binned
from smt.lm.compact.packed import MISSING, Packed
from smt.lm.ngram.automaton import CELL, States, Tables
from smt.lm.ngram.levels import Level, Ngrams, slices
from smt.lm.ngram.listing import Arcs
from smt.lm.ngram.model import NgramModel
from smt.runtime.arrays import Array, Float32s, Int32s, enlarged, offsets_of
from smt.runtime.disk import release
from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job


class Tier(NamedTuple):
    """The n-grams of one order above the first."""

    offsets: Packed  # [n-gram of the order below]: its first child; then the end.
    keys: Packed
    log_probabilities: Binned
    backoffs: Binned  # The top order has none.

    @property
    def size(self) -> int:
        return len(self.log_probabilities.codes)

    def children(self, contexts: Int32s) -> tuple[Int32s, Int32s]:
        """Where those of each context start and stop. Clipping spares a check of all on loading."""
        first, stop = self.offsets.take_pairs(contexts).clip(0, self.size)
        return first, stop

    def to_bundle(self) -> Bundle:
        return Bundle(parts={name: part.to_bundle() for name, part in self._asdict().items()})

    @classmethod
    def from_bundle(cls, bundle: Bundle, contexts: int, size: int, is_top: bool) -> "Tier":
        return cls(
            Packed.from_bundle(bundle.parts["offsets"], contexts + 1),
            Packed.from_bundle(bundle.parts["keys"], size),
            Binned.from_bundle(bundle.parts["log_probabilities"], size),
            Binned.from_bundle(bundle.parts["backoffs"], 0 if is_top else size),
        )


def unigram_weights(model: NgramModel) -> Float32s:
    """[word]: ln P and ln backoff, exactly."""
    arcs = slice(CELL, CELL * (1 + model.sizes[0]), CELL)
    weights = model.tables.weights
    return np.column_stack([weights[arcs], weights[model.tables.targets[arcs]]])


def tiers_of(model: NgramModel, job: Job) -> Iterator[Tier]:
    """States lie in order of length, so an arc past all shorter ones leads to its n-gram's own."""
    tables, words = model.tables, model.sizes[0]
    states, last_state = tables.targets[CELL : CELL * (1 + words) : CELL].copy(), 0
    suffixes = np.zeros(words, np.int32)
    lower_offsets = np.array([0, words], np.int32)
    lower_words = Packed.of(np.arange(words, dtype=np.int32))
    for order, size in enumerate(model.sizes[1:], 2):
        arcs = _sorted_arcs(tables, states, last_state, job)
        firsts, stops = (lower_offsets[each:][suffixes][arcs.contexts] for each in (0, 1))
        suffixes = lower_words.find(arcs.words, firsts, stops)
        if len(suffixes) != size or (suffixes == MISSING).any():
            raise _damaged(order)
        lower_offsets = offsets_of(np.bincount(arcs.contexts, None, len(states))).astype(np.int32)
        lower_words = Packed.of(arcs.words)
        last_state = int(states.max(initial=last_state))
        states = arcs.targets[: size if order < model.order else 0]
        backoffs = np.where(states > last_state, tables.weights[states], 0)
        release(model.cells)
        yield Tier(
            Packed.of(lower_offsets),
            Packed.of(suffixes - firsts),
            Binned.of(arcs.log_probabilities, job),
            Binned.of(backoffs, job),
        )


def _sorted_arcs(tables: Tables, states: States, last_state: int, job: Job) -> Arcs:
    """Those of the states past `last_state`, by context and then by word."""

    def list_block(block: slice) -> Arcs:
        own = block.start + np.flatnonzero(states[block] > last_state)
        arcs = Arcs.of(tables, states[own])
        contexts = own.take(arcs.contexts)
        order = (contexts << 32 | arcs.words).argsort()
        return Arcs(contexts.astype(np.int32), *(column.take(order) for column in arcs[1:]))

    return Arcs(*map(np.concatenate, zip(*job.map(list_block, slices(len(states) + 1)))))


def levels_of(unigrams: Float32s, tiers: Sequence[Tier]) -> list[Level]:
    """The inverse of `tiers_of`, with the weights as they were rounded."""
    levels = [Level(Ngrams.unigrams(len(unigrams)), *unigrams.T.copy())]
    lower_offsets: Array = np.array([0, len(unigrams)], np.int32)
    for order, tier in enumerate(tiers, 2):
        below = levels[-1].ngrams
        offsets = tier.offsets.between(0, len(below.words) + 1)
        keys, counts = tier.keys.between(0, tier.size), np.diff(offsets)
        if offsets[0] or offsets[-1] != tier.size or min(offsets.min(), counts.min(initial=0)) < 0:
            raise _damaged(order)
        contexts = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        firsts, stops = (lower_offsets[each:][below.suffixes][contexts] for each in (0, 1))
        if ((keys < 0) | (keys >= stops - firsts)).any():
            raise _damaged(order)
        ngrams = Ngrams(contexts, below.words[firsts + keys], firsts + keys)
        backoffs = enlarged(tier.backoffs.between(0, tier.size), tier.size)
        levels.append(Level(ngrams, tier.log_probabilities.between(0, tier.size), backoffs))
        lower_offsets = offsets
    return levels


def _damaged(order: int) -> SmtError:
    return SmtError(f"the model is damaged: its {order}-grams do not fit the order below")
