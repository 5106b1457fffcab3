"""What the order model learns from: source sentences, and where each word's translation stands."""

from typing import NamedTuple

import numpy as np

from smt.order.network import FURTHEST
from smt.phrases.side import COST_STEPS, LinkedSide
from smt.runtime.arrays import Array, Bools, Int64s, counts_in, offsets_of, ranges, runs_of
from smt.text.sentences import Sentences

# A free translation says little about order. In a close one, this share of the words have links
# of at least this lexical weight, and no word overtakes another by more than so many places.
_LEAST_LINKED, _LEAST_WEIGHT, _FURTHEST_OVERTAKING = 0.6, -3, 8
_LEAST_KEPT = 70  # Percent of the sentences. Between distant languages, long moves are the rule.
_LEAST_COUNT, _LEAST_SHARE, _LONGEST_OPENING = 10, 0.1, 4


class Examples(NamedTuple):
    text: Sentences
    places: Array  # [token]: its last link, or -1.

    @classmethod
    def of(cls, source: LinkedSide) -> "Examples":
        """The close translations, without their weak links."""
        text = Sentences(source.words, source.offsets)
        places = np.where(source.costs > -_LEAST_WEIGHT * COST_STEPS, np.int8(-1), source.high)
        every, linked = cls(text, places), counts_in(text.offsets, places >= 0)
        moves = np.zeros(text.size, np.int64)
        for gap in range(1, FURTHEST + 1):
            passed = np.flatnonzero(every._overtaken(gap))
            distances = places[passed].astype(np.int64) - places[passed + gap] + gap
            np.maximum.at(moves, text.owners[passed], distances)
        limit = max(_FURTHEST_OVERTAKING, np.percentile(moves, _LEAST_KEPT))
        close = (linked > 1) & (linked >= _LEAST_LINKED * text.lengths) & (moves <= limit)
        return every.take(np.flatnonzero(close))

    def take(self, sentences: Int64s) -> "Examples":
        tokens, offsets = runs_of(self.text.offsets, sentences)
        return Examples(Sentences(self.text.words[tokens], offsets), self.places[tokens])

    def augmented(self, random: "np.random.Generator") -> "Examples":
        """With copies in which a word that overtakes another gives way to a phrase of its kind.

        In Swedish, the subject that passes a verb is nearly always a pronoun. A word and a phrase
        are of a kind if both can open a sentence, before a word that is often overtaken.
        """
        (words, offsets), passed = self.text, self._overtaken(1)
        starts, lengths = self._openings(passed)
        alone = np.bincount(words[starts[lengths == 1]], minlength=words.max(initial=0) + 1)
        rare = (lengths > 1) | (alone[words[starts]] < _LEAST_COUNT)
        slots = np.flatnonzero(np.roll(passed, 1) & (alone[words] >= _LEAST_COUNT))
        if not rare.any():
            return self
        chosen, owners = random.choice(np.flatnonzero(rare), len(slots)), self.text.owners[slots]
        before, after = slots - offsets[owners], offsets[owners + 1] - slots - 1
        sizes = np.column_stack([before, lengths[chosen], after]).ravel()
        tokens = ranges(np.column_stack([slots - before, starts[chosen], slots + 1]).ravel(), sizes)
        places = self.places[tokens]
        inside = np.repeat(np.tile([False, True, False], len(slots)), sizes)
        places[inside] = self.places[slots].repeat(lengths[chosen])
        copies = Sentences(words[tokens], offsets_of(sizes)[::3].copy())
        return Examples(Sentences.join([self.text, copies]), np.append(self.places, places))

    def _openings(self, passed: Bools) -> tuple[Int64s, Int64s]:
        """The starts and lengths of the phrases before such a word, where nothing overtakes it."""
        words, positions = self.text.words, self.text.places
        times = np.bincount(words, passed)
        is_often = (times >= _LEAST_COUNT) & (times >= _LEAST_SHARE * np.bincount(words))
        found = np.flatnonzero(is_often[words])
        found = found[np.unique(self.text.owners[found], return_index=True)[1]]
        stays = ~np.any([self._overtaken(gap) for gap in range(1, FURTHEST)], axis=0)
        follows = (self.places == np.roll(self.places, 1) + 1) & np.roll(self.places >= 0, 1)
        fits = stays & follows & (positions > 0) & (positions <= _LONGEST_OPENING)
        found = found[fits[found]]
        unlinked = offsets_of(self.places < 0)
        found = found[unlinked[found] == unlinked[found - positions[found]]]
        return found - positions[found], positions[found]

    def _overtaken(self, gap: int) -> Bools:
        """By token: the one so far after it is translated first."""
        later, owners = np.roll(self.places, -gap), self.text.owners
        inside = np.arange(len(later)) + gap < self.text.offsets[owners + 1]
        return np.asarray(inside & (later >= 0) & (later < self.places))
