"""Hold the phrase table to negative affixes too: "obegränsat" is never "limited"."""

import numpy as np

from smt.phrases.table import Matches, Options
from smt.runtime.arrays import Bools, counts_in, offsets_of, owners_of
from smt.system.oov.morphology import POSITIVE, morphology
from smt.system.protect.knowledge import ESTABLISHED, Knowledge
from smt.text.corpus import Corpus, tokens_where


def keeping_affixes(found: Options, corpus: Corpus, knowledge: Knowledge) -> tuple[Bools, Bools]:
    """Which options lose none. One counts unless its word is well known to be positive.

    Also which tokens have such an affix, and were seen too seldom to do without guesses.
    """
    source, target = map(morphology, knowledge.reader.languages)
    looks = tokens_where(corpus, source.looks_negative)
    matches, keep = found.matches, np.ones(found.phrases.size, np.bool_)
    if not (looks.any() and target.language.negative_affixes):
        return keep, np.zeros_like(looks)
    places = np.flatnonzero(np.repeat(_covering(matches, looks), matches.counts))
    owners = owners_of(offsets_of(matches.counts), places)
    options = found.phrases.take(places)
    distinct, each = np.unique(options.words, return_inverse=True)
    polarities = [target.polarity(word) for word in knowledge.target_words.decode(distinct)]
    negative = counts_in(options.offsets, np.array(polarities)[each] != POSITIVE) > 0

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
