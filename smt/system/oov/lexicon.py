"""What kernels know of the two languages, and the guesses that they make for one batch of words."""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Int64s, Record
from smt.runtime.jit.kernel import helper
from smt.system.oov.dictionary import SenseTable
from smt.system.oov.morphology import (
    NEGATIVE,
    POSITIVE,
    UNCLEAR,
    WordRules,
    id_of,
    lemma_of,
    numbers_in,
    polarity_of,
)
from smt.system.oov.strings import EMPTY, Full, Strings, read_line, spaced
from smt.system.protect.knowledge import ESTABLISHED

FEATURES = (
    *("inflected", "inflection_odds"),
    *("compound", "compound_swapped", "joint_odds", "short_parts"),
    *("respelt", "respelling_odds", "cognate_rate"),
    *("copied", "part_copied"),
)
BLANK, NO_ROW, NO_WORD = 0, -1, -1
_GUESS = np.dtype(
    [
        *((part, np.int64) for part in ("before", "core", "after")),
        ("row", np.int64),  # An entry of the phrase table, whose scores it takes on.
        *((part, np.int64) for part in ("modifier", "head")),  # Guesses, whose scores it does too.
        ("word", np.int64),  # Which word of the batch it is offered for.
        *((name, np.float64) for name in ("probability", "strongest_vote", *FEATURES)),
    ]
)


class Guesses(NamedTuple):
    """A list of guesses is a `range` of `all`. The first of all is BLANK, and stands for none."""

    all: Array
    size: Int64s  # One number.

    @classmethod
    def of(cls, room: int) -> "Guesses":
        guesses = np.empty(room, _GUESS)
        guesses[BLANK] = 0
        guesses["row"][BLANK], guesses["word"][BLANK] = NO_ROW, NO_WORD
        return cls(guesses, np.ones(1, np.int64))


class Lexicon(NamedTuple):
    strings: Strings
    guesses: Guesses
    translated: Array  # [string]: the ends of its range of guesses, or zeros until it is asked for.
    source: WordRules
    target: WordRules
    senses: SenseTable
    relatives: Array  # See `Inflections.tables`.
    edits: Array


@helper
def copy_of(guesses: Guesses, number: int) -> Record:
    """A new guess, at the end of all, that starts out like another."""
    new = guesses.size[0]
    if new == len(guesses.all):
        raise Full
    guesses.all[new], guesses.size[0] = guesses.all[number], new + 1
    return guesses.all[new]


@helper
def text_of(strings: Strings, guess: Record) -> int:
    return spaced(strings, spaced(strings, guess.before, guess.core), guess.after)


@helper
def senses_of(lexicon: Lexicon, word: int) -> range:
    """None for an unknown word."""
    offsets, number = lexicon.senses.offsets, id_of(lexicon.strings, lexicon.source, word)
    is_listed = 0 <= number < len(offsets) - 1
    return range(offsets[number], offsets[number + 1]) if is_listed else range(0)


@helper
def is_known(lexicon: Lexicon, word: int) -> bool:
    """Whether the table translates it, if only by small words."""
    listed, number = lexicon.senses.listed, id_of(lexicon.strings, lexicon.source, word)
    return 0 <= number < len(listed) and listed[number]


@helper
def phrase_of(lexicon: Lexicon, start: int, stop: int) -> int:
    """A run of the senses' words."""
    strings, words, phrase = lexicon.strings, lexicon.target.vocabulary, EMPTY
    for place in range(start, stop):
        word = read_line(strings, words.letters, words.starts[lexicon.senses.words[place]])
        phrase = spaced(strings, phrase, word)
    return phrase


@helper
def core_of(lexicon: Lexicon, sense: Record) -> int:
    return phrase_of(lexicon, sense.cuts[1], sense.cuts[2])


@helper
def source_polarity(lexicon: Lexicon, word: int) -> int:
    """Some words only look negative, as a well-attested translation shows."""
    strings, source = lexicon.strings, lexicon.source
    polarity = polarity_of(strings, source, word)
    if polarity != NEGATIVE:
        return polarity
    senses = senses_of(lexicon, word)
    if not len(senses):
        senses = senses_of(lexicon, lemma_of(strings, source, word))
    if len(senses) and lexicon.senses.all[senses.start].probability >= ESTABLISHED:
        cuts = lexicon.senses.all[senses.start].cuts
        if polarity_of(strings, lexicon.target, phrase_of(lexicon, cuts[0], cuts[3])) == POSITIVE:
            return UNCLEAR
    return NEGATIVE


@helper
def faithful(lexicon: Lexicon, word: int, start: int) -> range:
    """Keep the guesses from `start` on that neither lose nor add a negation, and keep a number."""
    strings, guesses, target = lexicon.strings, lexicon.guesses, lexicon.target
    stop, guesses.size[0] = guesses.size[0], start
    if start < stop:
        polarity = source_polarity(lexicon, word)
        numbers = numbers_in(strings, lexicon.source, word)
        for number in range(start, stop):
            text = text_of(strings, guesses.all[number])
            agrees = abs(polarity_of(strings, target, text) - polarity) <= UNCLEAR
            if agrees and (not numbers or numbers == numbers_in(strings, target, text)):
                copy_of(guesses, number)
    return range(start, guesses.size[0])
