"""Hold the phrase table to negative affixes too: "obegränsat" is never "limited"."""

import numpy as np

from smt.phrases.table import Matches
from smt.runtime.arrays import Bools, Int64s, offsets_of
from smt.system.oov.morphology import POSITIVE, morphology
from smt.system.protect.knowledge import ESTABLISHED, Knowledge
from smt.text.corpus import Corpus


def keeping_affixes(
    matches: Matches, rows: Int64s, corpus: Corpus, knowledge: Knowledge
) -> tuple[Matches, Int64s, Bools]:
    """Without the options that lose one. It counts unless its word is well known to be positive.

    Also which tokens have such an affix, and were seen too seldom to do without guesses.
    """
    source, target = map(morphology, knowledge.reader.languages)
    words = corpus.sentences.words
    looks = np.array([source.looks_negative(word) for word in corpus.vocabulary.words], np.bool_)
    if not (looks.any() and target.language.negative_affixes):
        return matches, rows, np.zeros(len(words), np.bool_)
    places = np.flatnonzero(np.repeat(_covering(matches, looks[words]), matches.counts))
    owners = np.searchsorted(offsets_of(matches.counts), places, "right") - 1
    options = knowledge.table.entries.take(rows[places])
    distinct, each = np.unique(options.words, return_inverse=True)
    polarities = [target.polarity(word) for word in knowledge.target_words.decode(distinct)]
    negative = np.diff(offsets_of(np.array(polarities)[each] != POSITIVE)[options.offsets]) > 0

    chances = np.exp(options.features[:, knowledge.forward]) * (matches.lengths[owners] == 1)
    mass, negative_mass = (
        np.bincount(matches.starts[owners], weights, len(words))
        for weights in (chances, chances * negative)
    )
    rare = looks[words] & (mass > 0) & (mass < ESTABLISHED)
    affixed = rare | (2 * negative_mass > mass)
    lost = _covering(matches, affixed)[owners] & ~negative
    counts = matches.counts - np.bincount(owners[lost], minlength=len(matches.counts))
    kept = Matches(*(part[counts > 0] for part in (*matches[:2], counts)))
    return kept, np.delete(rows, places[lost]), rare


def _covering(matches: Matches, tokens: Bools) -> Bools:
    before = offsets_of(tokens)
    covering: Bools = before[matches.starts + matches.lengths] > before[matches.starts]
    return covering
