"""Each word's fixed traits, found before training: frequency, forms, spelling and jump class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.align.models.attachment import capacities_of, leanings_of
from smt.align.models.jumps import jump_classes
from smt.align.models.recipes import WHOLE_WORD, Recipe
from smt.align.models.spelling import signatures_of
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s
from smt.text.corpus import Corpus
from smt.text.vocabulary import UNKNOWN, Vocabulary


class Traits(NamedTuple):
    """Arrays by word. In a model's own, a last entry describes any unknown word."""

    ids: Int32s  # [word]: its number in the model.
    keys: Int32s  # [form, word]: the number of the word's form; unseen forms share the last.
    signatures: Float32s  # [word, SIGNATURE_WORDS]: a set of bits, one for each pair of letters.
    classes: Int32s  # [word]: its class for lexicalised jumps.
    frequencies: Float32s  # [word]: its share of the training text.
    leanings: Float32s  # [word, 2]: the odds of attachment to the word before, or after.
    capacities: Float32s  # [word]: multiplies those odds, for the word that they would link to.


BothTraits = tuple[Traits, Traits]  # Source and target.


@dataclass(frozen=True)
class Words:
    """One side's words."""

    vocabulary: Vocabulary
    traits: Traits
    recipe: Recipe
    mean_length: float  # Letters in a token.

    @classmethod
    def of(cls, corpus: Corpus, recipe: Recipe) -> "Words":
        vocabulary = corpus.vocabulary
        keys = np.empty((len(recipe.forms), len(vocabulary) + 1), np.int32)
        for row, forms in zip(keys, _forms(vocabulary.words, recipe)):
            numbers: dict[str, int] = {}
            row[:-1] = [numbers.setdefault(form, len(numbers)) for form in forms]
            row[-1] = len(numbers)
        seen = np.maximum(np.append(corpus.word_counts(), 0), 1)
        signatures = signatures_of([*vocabulary.words, ""], recipe.spelling)
        frequencies = (seen / max(seen[:-1].sum(), 1)).astype(np.float32)
        counts = np.bincount(keys[0], seen)[keys[0]]
        lengths = np.array([*map(len, vocabulary.words), 1])
        mean_length = float(np.average(lengths, weights=seen))
        ids = np.arange(len(seen), dtype=np.int32)
        traits = Traits(
            ids,
            keys,
            signatures,
            jump_classes(keys[0], 2 * keys[-1] + (lengths > 2 * mean_length), seen),
            frequencies,
            leanings_of(corpus, keys[0]),
            capacities_of(lengths / mean_length, counts),
        )
        return cls(vocabulary, traits, recipe, mean_length)

    def describe(self, words: Sequence[str], ids: Int32s) -> Traits:
        """The traits of these words, given their ids. A new word takes those of its known forms."""
        rows: list[Array] = [each.take(ids, axis=0) for each in self.traits[2:]]
        found = Traits(ids.copy(), self.traits.keys.take(ids, axis=1), *rows)
        new = np.flatnonzero(ids == UNKNOWN)
        if len(new):
            spellings = [words[word] for word in new.tolist()]
            forms = _forms(spellings, self.recipe)
            for keys, numbers, each in zip(found.keys, self._form_numbers, forms):
                keys[new] = [*map(numbers.get, each, keys[new].tolist())]
            found.signatures[new] = signatures_of(spellings, self.recipe.spelling)
            lengths = np.array([*map(len, spellings)])
            found.capacities[new] = capacities_of(lengths / self.mean_length, 1)
            twins = self._twins[found.keys[0, new]]
            recased = twins != self.traits.ids[-1]
            for own, known in zip(found, self.traits):
                if own is not found.keys:
                    own[new[recased]] = known[twins[recased]]
        return found

    @cached_property
    def _form_numbers(self) -> list[dict[str, int]]:
        forms = _forms(self.vocabulary.words, self.recipe)
        return [dict(zip(each, keys.tolist())) for each, keys in zip(forms, self.traits.keys)]

    @cached_property
    def _twins(self) -> Int64s:
        """For each first form, the first word that has it: the same word in another case."""
        return np.unique(self.traits.keys[0], return_index=True)[1]


def _forms(words: Sequence[str], recipe: Recipe) -> list[Sequence[str]]:
    if recipe.fold_case:
        words = [word.casefold() for word in words]
    cuts = (slice(size) if size > 0 else slice(size, None) for size in recipe.forms)
    return [words if cut.start == WHOLE_WORD else [word[cut] for word in words] for cut in cuts]
