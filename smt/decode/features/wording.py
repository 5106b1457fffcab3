"""Reward the wording of examples: translations that a user gave for sentences like this one.

An option earns what its caller says. A word earns, for each n-gram that it ends and that an example
has, a + b max(s) + c (1 - Π(1 - s)), over the similarities s of those examples, with a, b and c for
each order. It is a cache language model (Kuhn and De Mori 1990) that each sentence fills anew.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Feature, Input, Sentence
from smt.decode.lattice import Lattice
from smt.phrases.table import extend_key
from smt.runtime.arrays import Array, Float32s, Int64s, Record
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.text.sentences import Sentences

ORDERS = 4
_START, _STOP = -1, -2  # Words.
# A free one has key 0.
_SLOT = np.dtype([("key", np.uint32), ("similarity", np.float32), ("support", np.float32)])
_STATE = [("ngrams", np.uint32, ORDERS - 1)]  # The keys of those that end here, or 0.


class Wordings(NamedTuple):
    """Sentence `n` has the examples `offsets[n]:offsets[n + 1]`."""

    offsets: Int64s = np.zeros(0, np.int64)
    targets: Sentences = Sentences.of([])
    similarities: Float32s = np.zeros(0, np.float32)
    rewards: Float32s = np.zeros((ORDERS, 3, 0), np.float32)  # [order - 1, a to c, value]
    earned: Float32s = np.zeros((0, 1), np.float32)  # [option, value]. Any later ones earn 0.


class _Cache(NamedTuple):
    """One sentence's n-grams at a time, in a hash table."""

    examples: Wordings
    phrases: Sentences
    masks: Int64s  # [sentence]: one less than the slots that it uses.
    slots: Array


@inlined
def _slot(cache: _Cache, mask: int, before: Any, word: int) -> tuple[Any, Any]:
    """The slot and key of an n-gram, from the key of its first words."""
    hashed = extend_key(np.uint64(before) << np.uint64(32), word)
    key, place = np.uint32(hashed >> np.uint64(32) | np.uint64(1)), hashed & np.uint64(mask)
    while cache.slots[place].key != key and cache.slots[place].key:
        place = (place + np.uint64(1)) & np.uint64(mask)
    return place, key


@helper
def _fill(cache: _Cache, sentence: int) -> None:
    examples, mask = cache.examples, cache.masks[sentence]
    for slot in cache.slots[: mask + 1]:
        slot.key, slot.similarity, slot.support = 0, 0, 0
    words, offsets = examples.targets
    for example in range(examples.offsets[sentence], examples.offsets[sentence + 1]):
        first, stop = offsets[example], offsets[example + 1]
        for start in range(first - 1, stop + 1):
            key = np.uint32(0)
            for place in range(start, min(start + ORDERS, stop + 1)):
                word = _START if place < first else _STOP if place == stop else words[place]
                found, key = _slot(cache, mask, key, word)
                slot = cache.slots[found]
                slot.key = key
                slot.similarity = max(slot.similarity, examples.similarities[example])
                slot.support += (1 - slot.support) * examples.similarities[example]


@inlined
def _advance(cache: _Cache, mask: int, at: Record, word: int, values: Float32s) -> None:
    before, rewards = np.uint32(0), cache.examples.rewards
    for order in range(ORDERS):
        place, key = _slot(cache, mask, before, word)
        slot = cache.slots[place]
        if not slot.key:
            for longer in range(order, ORDERS - 1):
                at.ngrams[longer] = 0
            return
        for value in range(len(values) * (word >= 0 or order > 0)):
            values[value] += rewards[order, 0, value] + rewards[order, 1, value] * slot.similarity
            values[value] += rewards[order, 2, value] * slot.support
        if order < ORDERS - 1:
            before, at.ngrams[order] = at.ngrams[order], key
        if not before:  # Then no longer n-gram was under way either.
            return


@inlined
def _score(cache: _Cache, mask: int, at: Record, option: int, values: Float32s) -> None:
    if option < len(cache.examples.earned):
        for value in range(len(values)):
            values[value] += cache.examples.earned[option, value]
    for place in range(cache.phrases.offsets[option], cache.phrases.offsets[option + 1]):
        _advance(cache, mask, at, cache.phrases.words[place], values)


@kernel
def _estimate(cache: _Cache, lattice: Lattice, at: Record, out: Float32s) -> None:
    for sentence, mask in enumerate(cache.masks):
        if mask:
            _fill(cache, sentence)
            first = lattice.spans[lattice.sentences[sentence] * lattice.longest]
            stop = lattice.spans[lattice.sentences[sentence + 1] * lattice.longest]
            for option in lattice.members[first:stop]:
                for order in range(ORDERS - 1):
                    at.ngrams[order] = 0
                _score(cache, mask, at, option, out[option])


@dataclass(frozen=True)
class WordingFeature(Feature):
    """It is neither trained nor stored: a translator that has lessons makes one for each text."""

    examples: Wordings = field(default_factory=Wordings)
    values: tuple[str, ...] = ()

    STATE = _STATE
    WEIGHTS: ClassVar = {}

    class Scorer(NamedTuple):
        cache: _Cache

        def begin(self, sentence: Sentence, new: Record) -> None:
            _fill(self.cache, sentence.number)
            for order in range(ORDERS - 1):
                new.ngrams[order] = 0
            place, _ = _slot(self.cache, self.cache.masks[sentence.number], 0, _START)
            new.ngrams[0] = self.cache.slots[place].key

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            for order in range(ORDERS - 1):
                new.ngrams[order] = old.ngrams[order]
            mask = self.cache.masks[sentence.number]
            if mask:
                _score(self.cache, mask, new, new.option, values)
                if new.gap == sentence.length:
                    _advance(self.cache, mask, new, _STOP, values)

        def key(self, new: Record) -> Any:
            return new.ngrams[0] ^ new.ngrams[1] ^ new.ngrams[2]

    @property
    def names(self) -> list[str]:
        return list(self.values)

    def read(self, text: Input) -> tuple[Lattice, _Cache]:
        examples, lattice = self.examples, text.lattice
        words = np.diff(examples.targets.offsets[examples.offsets] + 2 * examples.offsets)
        masks = (1 << np.frexp(1.5 * ORDERS * words)[1].astype(np.int64)) - 1
        slots = np.zeros(masks.max(initial=0) + 1, _SLOT)  # They are part of a checkpoint's key.
        return lattice, _Cache(examples, lattice.options.targets, masks, slots)

    def estimate(self, view: tuple[Lattice, _Cache]) -> Float32s:
        lattice, cache = view
        out = np.zeros((lattice.options.size, len(self.values)), np.float32)
        _estimate(cache, lattice, np.zeros(1, _STATE)[0], out)
        return out

    def scorer(self, view: tuple[Lattice, _Cache], weights: Mapping[str, float]) -> Scorer:
        return self.Scorer(view[1])
