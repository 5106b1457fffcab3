"""What the models know of a word before training: its frequency, forms and spelling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from smt.align.models.recipes import WHOLE_WORD, Recipe
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s
from smt.text.corpus import Corpus
from smt.text.vocabulary import UNKNOWN, Vocabulary

SIGNATURE_WORDS = 4  # Of 32 bits.
JUMP_CLASSES = 1024
SENTENCE_START, _RARE = 0, 1  # The other classes are frequent words, then kinds of rarer ones.
_FREQUENT = 10
_LEANING_SENTENCES = 100_000
_LETTER = re.compile(r"\w")


class Traits(NamedTuple):
    """Arrays by word. In a model's own, a last entry describes any unknown word."""

    ids: Int32s  # [word]: its number in the model.
    keys: Int32s  # [form, word]: the number of the word's form; unseen forms share the last.
    signatures: Float32s  # [word, SIGNATURE_WORDS]: a set of bits, one for each pair of letters.
    classes: Int32s  # [word]: whose jumps it shares.
    frequencies: Float32s  # [word]: its share of the training text.
    leanings: Float32s  # [word, 2]: the odds that it belongs with the word before, or after.
    capacities: Float32s  # [word]: multiplies those odds, for the word that they would link to.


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
        signatures = _signatures([*vocabulary.words, ""], recipe)
        frequencies = (seen / max(seen[:-1].sum(), 1)).astype(np.float32)
        counts = np.bincount(keys[0], seen)[keys[0]]
        lengths = np.array([*map(len, vocabulary.words), 1])
        mean_length = float(np.average(lengths, weights=seen))
        ids = np.arange(len(seen), dtype=np.int32)
        traits = Traits(
            ids,
            keys,
            signatures,
            _classes(keys[0], 2 * keys[-1] + (lengths > 2 * mean_length), seen),
            frequencies,
            _leanings(corpus, keys[0]),
            _capacities(lengths / mean_length, counts),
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
            found.signatures[new] = _signatures(spellings, self.recipe)
            found.capacities[new] = _capacities(
                np.array([*map(len, spellings)]) / self.mean_length, 1
            )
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


def _classes(words: Int32s, kinds: Array, seen: Array) -> Int32s:
    """A frequent word has its own jumps. Others share those of their kind: ending and length."""
    classes = np.full(len(words), _RARE, np.int32)
    half = JUMP_CLASSES // 2
    for keys, numbers in (words, np.arange(2, half)), (kinds, np.arange(half, JUMP_CLASSES)):
        left = classes == _RARE
        counts = np.bincount(keys, seen * left)
        commonest = np.argsort(-counts, kind="stable")[: len(numbers)]
        commonest = commonest[counts[commonest] >= _FREQUENT]
        by_key = np.full(len(counts), _RARE)
        by_key[commonest] = numbers[: len(commonest)]
        classes[left] = by_key[keys[left]]
    return classes


def _leanings(corpus: Corpus, keys: Int32s) -> Float32s:
    """A word that seldom ends a clause, such as "the", leans on the word after it."""
    words, offsets = corpus.sentences.between(0, _LEANING_SENTENCES)
    marks = np.array([*(not _LETTER.search(word) for word in corpus.vocabulary.words), False])
    last = np.roll(marks[words], -1)
    last[offsets[1:][offsets[1:] > 0] - 1] = True
    usual, tokens = (np.count_nonzero(last) + 1) / (len(last) + 1), keys[words]
    ends, seen = (
        np.bincount(each, minlength=keys[-1] + 1)[keys] for each in (tokens[last], tokens)
    )
    finality = (ends / usual + 5) / (seen + 5)
    odds = np.stack([0.55 * finality**0.8, 0.28 * finality**-0.4], axis=1)
    return np.where(marks[:, None], 0, odds).astype(np.float32)


def _capacities(relative_lengths: Float64s, counts: Array | int) -> Float32s:
    """A long, rare word is the likeliest to stand for several, and the tables know least of it."""
    capacities: Float32s = (relative_lengths**0.85 * counts**-0.42).astype(np.float32)
    return capacities


def _signatures(words: Sequence[str], recipe: Recipe) -> Float32s:
    """Hash the pairs of adjacent letters, both ends included, after spelling them in ASCII."""
    bits = np.zeros((len(words), 32 * SIGNATURE_WORDS), np.bool_)
    if recipe.spelling:
        text = "\n".join(["", *words, ""])
        spellings = {ord(letter): anyascii(letter).replace("\n", "") for letter in set(text)}
        text = text.translate({**spellings, ord("\n"): "\n"}).lower()
        letters = np.frombuffer(text.encode(), np.uint8).astype(np.uint32)
        hashes = (letters[:-1] << 8 | letters[1:]) * np.uint32(0x9E3779B1)
        bits[np.cumsum(letters[:-1] == ord("\n")) - 1, hashes >> 25] = True
    return np.packbits(bits, axis=1).view(np.float32)
