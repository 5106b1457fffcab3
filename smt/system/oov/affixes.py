"""Hold the phrase table to negative affixes too: "obegränsat" is never "limited"."""

from collections.abc import Callable
from functools import cache

import numpy as np

from smt.phrases.table import Matches, Options
from smt.runtime.arrays import Bools, Int64s, counts_in, offsets_of, owners_of
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.reference import by_reference
from smt.system.oov.morphology import (
    NEGATIVE,
    POSITIVE,
    Morphology,
    find_affix,
    lemma_of,
    polarity_of,
)
from smt.system.oov.strings import EMPTY, Constants, Strings
from smt.system.protect.knowledge import ESTABLISHED, Knowledge
from smt.text.corpus import Corpus
from smt.text.vocabulary import Vocabulary


def keeping_affixes(found: Options, corpus: Corpus, knowledge: Knowledge) -> tuple[Bools, Bools]:
    """Which options lose none. One counts unless its word is well known to be positive.

    Also which tokens have such an affix, and were seen too seldom to do without guesses.
    """
    source, target = knowledge.reader.languages
    looks = _tested(_look_negative, source, corpus.vocabulary.words)[corpus.sentences.words]
    matches, keep = found.matches, np.ones(found.phrases.size, np.bool_)
    if not (looks.any() and knowledge.target.negative_affixes):
        return keep, np.zeros_like(looks)
    places = np.flatnonzero(np.repeat(_covering(matches, looks), matches.counts))
    owners = owners_of(offsets_of(matches.counts), places)
    options = found.phrases.take(places)
    distinct, each = np.unique(options.words, return_inverse=True)
    are_negative = _tested(_are_negative, target, knowledge.target_words.decode(distinct))
    negative = counts_in(options.offsets, are_negative[each]) > 0

    chances = np.exp(options.features[:, knowledge.forward]) * (matches.lengths[owners] == 1)
    mass, negative_mass = (
        np.bincount(matches.starts[owners], weights, len(looks))
        for weights in (chances, chances * negative)
    )
    rare = looks & (mass > 0) & (mass < ESTABLISHED)
    affixed = rare | (2 * negative_mass > mass)
    keep[places] = negative | ~_covering(matches, affixed)[owners]
    return keep, rare


def _covering(matches: Matches, tokens: Bools) -> Bools:
    before = offsets_of(tokens)
    covering: Bools = before[matches.starts + matches.lengths] > before[matches.starts]
    return covering


def _tested(test: Callable[..., None], code: str | None, words: list[str]) -> Bools:
    (constants, language), passing = _morphology(code), np.empty(len(words), np.bool_)
    constants.run(lambda own: test(own, language, own.encode(words), passing), 4 * len(words))
    return passing


@cache
def _morphology(code: str | None) -> tuple[Constants, Morphology]:
    constants = Constants()
    return constants, Morphology.of(code, Vocabulary().table, (), constants)


@kernel
def _look_negative(own: Strings, given: Morphology, words: Int64s, passing: Bools) -> None:
    """A word's lemma must too: "oroar" is not "o-roar", since "oroa" is too short for that."""
    strings, language = by_reference(own), by_reference(given)
    for number, word in enumerate(words):
        base = find_affix(strings, language, word, NEGATIVE)[1]
        lemma = lemma_of(strings, language, word) if base else EMPTY
        if lemma:
            base = find_affix(strings, language, lemma, NEGATIVE)[1]
        passing[number] = base != EMPTY


@kernel
def _are_negative(own: Strings, given: Morphology, words: Int64s, passing: Bools) -> None:
    strings, language = by_reference(own), by_reference(given)
    for number, word in enumerate(words):
        passing[number] = polarity_of(strings, language, word) != POSITIVE
