"""What a word's letters say in one language: whether it is real, negative, or holds a number."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array
from smt.runtime.jit.kernel import helper
from smt.runtime.jit.unicode import DIGIT, LETTER, UPPER
from smt.system.oov.strings import (
    EMPTY,
    SPACE,
    Constants,
    Strings,
    bounds,
    cut,
    leading,
    length,
    read_line,
    run_of,
    spaced,
    spliced,
    split_last,
    starts_with,
    trimmed,
)
from smt.system.protect.values.notation import notation_of
from smt.text.languages.lookup import language_named
from smt.text.languages.morphology import SHORTEST_PART
from smt.text.languages.word_list import UNLISTED, LemmaIndex, find_lemma, word_list
from smt.text.vocabulary import UNKNOWN, WordIndex, find_word

POSITIVE, UNCLEAR, NEGATIVE = range(3)
NEGATOR, NEGATING, FUNCTION_WORD, HOMONYM = _ROLES = 1, 2, 4, 8
NO_AFFIX = -1
_A, _Z = b"az"
# A shorter part is a suffix or a unit, which changes the value: "femtiotal", "5-mils".
SHORTEST_AFTER_NUMBER = 5


class WordRules(NamedTuple):
    """One language, as kernels read it."""

    vocabulary: WordIndex
    listed: LemmaIndex
    roles: Array  # By string, up to the last that has one: NEGATOR and so on, as bits.
    affixes: Array  # The negative ones first. A `kind` is the same in every language.
    numerals: Array  # Morphemes by `initial`, the longest first.
    joints: Array  # How a modifier ends `inside` a compound, how `alone`, and the joint's `share`.

    @classmethod
    def of(
        cls,
        code: str | None,
        vocabulary: WordIndex,
        joints: Iterable[tuple[str, str, float]],
        constants: Constants,
    ) -> "WordRules":
        language = language_named(code)
        words = [language.negators, language.negating_words, language.function_words]
        numbers = [[*map(constants.number, each)] for each in (*words, language.wording.homonyms)]
        roles = np.zeros(max(chain([EMPTY], *numbers)) + 1, np.int8)
        for role, each in zip(_ROLES, numbers):
            roles[each] |= role
        affixes = [
            (*form.split("*"), kind, "-" in form, NEGATIVE)
            for kind, forms in language.negative_affixes.items()
            for form in forms.split()
        ]
        affixes += [(prefix, "", "", False, UNCLEAR) for prefix in language.weak_negative_prefixes]
        morphemes = notation_of(code).numerals.morphemes
        numerals = [(text[0], text, str(value)) for text, (value, _) in morphemes.items()]
        numerals.sort(key=lambda numeral: (constants.number(numeral[0]), -len(numeral[1])))
        return cls(
            vocabulary,
            word_list(code).index,
            roles,
            constants.table(affixes, prefix=str, suffix=str, kind=str, free=bool, polarity=int),
            constants.table(numerals, initial=str, word=str, digits=str),
            constants.table(joints, inside=str, alone=str, share=float),
        )


@helper
def id_of(strings: Strings, language: WordRules, word: int) -> int:
    """In the vocabulary, or UNKNOWN."""
    if word == EMPTY:
        return UNKNOWN
    return find_word(language.vocabulary, strings.letters, *bounds(strings, word))


@helper
def lemma_of(strings: Strings, language: WordRules, word: int) -> int:
    """EMPTY if the language's list lacks the word."""
    start = find_lemma(language.listed, strings.letters, *bounds(strings, word))
    return EMPTY if start == UNLISTED else read_line(strings, language.listed.letters, start)


@helper
def has_list(language: WordRules) -> bool:
    return len(language.listed.keys) > 1


@helper
def has_role(language: WordRules, word: int, role: int) -> bool:
    return word < len(language.roles) and language.roles[word] & role != 0


@helper
def is_real(strings: Strings, language: WordRules, word: int) -> bool:
    """Training text has typos and foreign words, so it decides only where there is no list."""
    if has_list(language):
        return lemma_of(strings, language, word) != EMPTY
    return id_of(strings, language, word) != UNKNOWN


@helper
def corrected(strings: Strings, language: WordRules, word: int) -> int:
    """The listed word that differs by one letter, not the first: "molecyle" gives "molecule".

    Of several, one that training saw. EMPTY if that leaves a choice.
    """
    (first, last), letters = bounds(strings, word), strings.letters
    best, best_rank, is_alone = EMPTY, 0, False
    for start in range(first + 1, last + 1):
        for stop in range(start, min(start + 1, last) + 1):
            for byte in range(_A - 1, _Z + 1):
                draft, end = spliced(strings, word, start, stop, byte if byte >= _A else 0)
                if find_lemma(language.listed, letters, draft, end) != UNLISTED:
                    found = read_line(strings, letters, draft)
                    rank = 1 + is_seen(strings, language, found)
                    if rank >= best_rank and found != best:
                        best, best_rank, is_alone = found, rank, rank > best_rank
    return best if is_alone else EMPTY


@helper
def is_seen(strings: Strings, language: WordRules, word: int) -> bool:
    """Whether training saw it or its lemma."""
    lemma = lemma_of(strings, language, word)
    return max(id_of(strings, language, word), id_of(strings, language, lemma)) != UNKNOWN


@helper
def is_name(strings: Strings, language: WordRules, word: int) -> bool:
    """The list has some ordinary words with a capital too, but not their lemmas."""
    return leading(strings, lemma_of(strings, language, word), UPPER) > 0


@helper
def find_affix(strings: Strings, language: WordRules, word: int, polarity: int) -> tuple[int, int]:
    """The row of a word's affix, and its base. Many words merely start like a negative one, so a
    prefix needs a real word after it, unless it is `free`: it has a hyphen, and takes any word.
    """
    for row, affix in enumerate(language.affixes):
        if affix.polarity != polarity:
            continue
        base = trimmed(strings, word, affix.prefix, affix.suffix)
        if not base:
            continue
        size = length(strings, base)
        if affix.suffix:
            if size >= SHORTEST_PART:
                return row, base
        elif affix.free or (size > SHORTEST_PART and lemma_of(strings, language, base)):
            return row, base
    return NO_AFFIX, EMPTY


@helper
def polarity_of(strings: Strings, language: WordRules, phrase: int) -> int:
    """That of its most negative word. An ending may hide a suffix, which the lemma then shows."""
    polarity = POSITIVE
    while phrase:
        phrase, word = split_last(strings, phrase, SPACE)
        if has_role(language, word, NEGATOR) or find_affix(strings, language, word, NEGATIVE)[1]:
            return NEGATIVE
        row, base = find_affix(strings, language, lemma_of(strings, language, word), NEGATIVE)
        if base and language.affixes[row].suffix:
            return NEGATIVE
        if find_affix(strings, language, word, UNCLEAR)[1]:
            polarity = UNCLEAR
    return polarity


@helper
def numbers_in(strings: Strings, language: WordRules, phrase: int) -> int:
    """In digits, by morpheme: "twenty-five" has "20 5"."""
    numbers = EMPTY
    while phrase:
        digits = leading(strings, phrase, DIGIT)
        piece, phrase = cut(strings, phrase, digits or leading(strings, phrase, LETTER) or 1)
        found = piece if digits else _spelt_number(strings, language, piece)
        numbers = spaced(strings, numbers, found)
    return numbers


@helper
def _spelt_number(strings: Strings, language: WordRules, word: int) -> int:
    """Of a number word, or of one that a real word follows, as in "femårsplan"."""
    found, digits, rest = EMPTY, EMPTY, word
    while rest:
        for row in run_of(language.numerals["initial"], cut(strings, rest, 1)[0]):
            numeral = language.numerals[row]
            if starts_with(strings, rest, numeral.word):
                rest = trimmed(strings, rest, numeral.word, EMPTY)
                digits = spaced(strings, digits, numeral.digits)
                break
        else:
            break
        number = trimmed(strings, word, EMPTY, rest)
        is_long = min(length(strings, number), length(strings, rest)) >= SHORTEST_PART
        if not rest or (is_long and lemma_of(strings, language, rest)):
            found = EMPTY if has_role(language, number, HOMONYM) else digits
    return found
