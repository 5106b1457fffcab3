"""Carry a label for each token, such as its part of speech."""

import numpy as np

from smt.labels.forms import FormModel, Votes
from smt.labels.linked import LinkedWords
from smt.runtime.arrays import Array, Float64s, Int32s
from smt.text.corpus import Corpus

NO_LABEL = -1

_LEAST_DOUBT = 0.05  # Even a sure link leaves room for the word's usual label.
_LEAST_PROBABILITY = 0.01
_TOKENS_AT_ONCE = 1 << 15


def carry_tags(words: LinkedWords, labels: Int32s) -> Int32s:
    """Each target token takes the label l with the highest (v(l) + 1 - Σ v) P(l | its form).

    v(l) is the confidence of its links to words labelled l. So a weak or missing link yields to
    what the same form, or one with the same ending, got elsewhere (Yarowsky and Ngai 2001).
    """
    size, votes = len(words.target.sentences.words), _votes(words, labels)
    model, frequencies = FormModel(words.target, votes), np.bincount(labels)
    doubts = 1 - votes.totals(size) + _LEAST_DOUBT
    chosen, best = np.full(size, NO_LABEL, np.int32), np.full(size, -np.inf)

    def consider(tokens: Array, options: Array) -> None:
        vote = votes.at(tokens, options)
        # Few other words could vouch for a rare label, so its links are trusted more.
        least = _LEAST_PROBABILITY + vote / frequencies[options]
        scores = (vote + doubts[tokens]) * (model.probability(tokens, options) + least)
        np.maximum.at(best, tokens, scores)
        wins = scores == best[tokens]
        chosen[tokens[wins]] = options[wins]

    commonest = model.commonest()
    for first in range(0, size, _TOKENS_AT_ONCE):
        options = np.sort(commonest[first : first + _TOKENS_AT_ONCE])
        is_new = np.diff(options, prepend=NO_LABEL) != 0
        consider(first + is_new.nonzero()[0], options[is_new])
    consider(votes.rows, votes.labels)  # Last, so that they win a tie.
    return chosen


def _votes(words: LinkedWords, labels: Int32s) -> Votes:
    """Each target token's labels, with weights that add up to the strength of its best link.

    Of "the house", linked to "huset", the head is taken to be the word of more similar frequency.
    """
    (source, target), strengths = words.ends(), words.confidences**2
    distances = abs(_log_counts(words.source)[source] - _log_counts(words.target)[target])
    weights = strengths / (1 + distances)
    best = np.zeros(len(words.target.sentences.words))
    np.maximum.at(best, target, strengths)
    shares = weights / np.bincount(target, weights)[target]
    return Votes.summed(target, labels[source], best[target] * shares)


def _log_counts(side: Corpus) -> Float64s:
    """For each token, ln of how often its word occurs in any case."""
    numbers: dict[str, int] = {}
    lowered = [numbers.setdefault(word.lower(), len(numbers)) for word in side.vocabulary.words]
    tokens = np.array(lowered, np.int64)[side.sentences.words]
    return np.log(np.bincount(tokens)[tokens], dtype=np.float64)
