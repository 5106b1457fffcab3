"""Number in English: the faults that are found."""

from dataclasses import replace

import numpy as np
import pytest

from smt import Settings
from smt.decode.features.agreement import Agreement
from smt.text.corpus import Corpus
from smt.text.languages.agreement import automaton, word_kinds
from smt.text.shapes import SHAPES, shapes_of

VERB, NOUN, NO_VERB = 1, 2, 4
USAGE = [
    *(f"{who} {verb} ." for who, verb in [("he", "resides"), ("they", "reside")] * 9),
    *(
        f"the {noun} ."
        for noun in ["brother", "wife", "price", "prices", "house", "houses", "computer"]
    ),
    "the big house .",
    "my brother and the computer .",
]


def faults_of(words, kinds, following, faults):
    state = 0
    for word in words:
        yield faults[state, kinds[word]]
        state = following[state, kinds[word]]


@pytest.mark.parametrize(
    "sentence, expected",
    [
        ("my brother resides here .", 0),
        ("my brother reside here .", VERB),
        ("my brother and his wife resides here .", VERB),
        ("Anna and Erik reside here .", 0),
        ("the price of the houses is big .", 0),
        ("the prices of the house is big .", VERB),
        ("the houses which is big .", VERB),
        ("the number of houses are big .", 0),  # Either number will do.
        ("he resides in the houses and his wife is here .", 0),
        ("they have many big house .", NOUN),
        ("they have a computer houses .", NOUN),
        ("they have two computer houses .", 0),
        ("my brother living in the house .", NO_VERB),
        ("the big house", 0),  # A heading needs no verb.
    ],
)
def test_faults(sentence, expected):
    corpus = Corpus.from_lines(USAGE)
    words = corpus.vocabulary.copy()
    ids, own = words.add(sentence.split()), np.arange(len(words), dtype=np.int32)
    kinds = word_kinds("en", corpus, words.words, np.append(own, own), shapes_of(words.words))
    assert sum(faults_of(ids, kinds, *automaton())) == expected


def test_the_search_counts_faults_across_phrases(systems):
    translator = next(each for each in systems.values() if each.oov)
    weights = translator.decoder.weights | dict.fromkeys(Agreement.WEIGHTS, 30.0)
    faulty = replace(translator, decoder=replace(translator.decoder, weights=weights))
    lines = ["min bror och hans fru är här .", "många hus är stora ."]
    found = faulty.explain(lines, Settings(nbest=5, pretokenized=True))
    total, tables = 0, translator.decoder.feature(Agreement).automaton
    for each in (each for own in found for each in own):
        words, known = translator.output_words().ids(each.text.split()), len(translator.target)
        rows = np.where(words < known, words, known + (words - known) % SHAPES)
        faults = np.array([*faults_of(rows, *tables)])
        counts = [np.count_nonzero(faults & bit) for bit in (VERB, NOUN, NO_VERB)]
        assert [each.features[name] for name in Agreement.WEIGHTS] == counts
        total += sum(counts)
    assert total
