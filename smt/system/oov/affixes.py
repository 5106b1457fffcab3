"""Hold the phrase table to negative affixes too: "obegränsat" is never "limited"."""

from functools import cache

import numpy as np

from smt.phrases.table import Matches, Options
from smt.runtime.arrays import Bools, Int64s, counts_in, offsets_of, owners_of
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.reference import by_reference
from smt.system.oov.morphology import (
    NEGATIVE,
    POSITIVE,
    WordRules,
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
    looks = _negative(corpus.vocabulary.words, source, strict=True)[corpus.sentences.words]
    matches, keep = found.matches, np.ones(found.phrases.size, np.bool_)
    if not (looks.any() and knowledge.target.negative_affixes):
        return keep, np.zeros_like(looks)
    places = np.flatnonzero(np.repeat(_covering(matches, looks), matches.counts))
    owners = owners_of(offsets_of(matches.counts), places)
    options = found.phrases.take(places)
    distinct, each = np.unique(options.words, return_inverse=True)
    are_negative = _negative(knowledge.target_words.decode(distinct), target, strict=False)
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


def _negative(words: list[str], code: str | None, strict: bool) -> Bools:
    """Which words may be negative or, if `strict`, have a negative affix that their lemmas have."""
    (constants, language), found = _tables(code), np.zeros(len(words), np.bool_)
    constants.run(
        lambda own: _mark(own, language, own.encode(words), strict, found), 4 * len(words)
    )
    return found


@cache
def _tables(code: str | None) -> tuple[Constants, WordRules]:
    constants = Constants()
    return constants, WordRules.of(code, Vocabulary().table, (), constants)


@kernel
def _mark(own: Strings, given: WordRules, words: Int64s, strict: bool, found: Bools) -> None:
    strings, language = by_reference(own), by_reference(given)
    for number, word in enumerate(words):
        if not strict:
            found[number] = polarity_of(strings, language, word) != POSITIVE
        elif find_affix(strings, language, word, NEGATIVE)[1]:
            # "Oroar" is not "o-roar", since "oroa" is too short for that.
            lemma = lemma_of(strings, language, word) or word
            found[number] = find_affix(strings, language, lemma, NEGATIVE)[1] != EMPTY
