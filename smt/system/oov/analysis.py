"""The first pass over unknown words: lower a capital, split, and choose what to respell."""

import math

import numpy as np

from smt.runtime.arrays import Array, Bools, Record
from smt.runtime.jit.kernel import helper, kernel
from smt.runtime.jit.reference import by_reference
from smt.runtime.jit.unicode import LETTER, UPPER
from smt.system.oov.compounds import LONGEST_WORD, find_splits
from smt.system.oov.inflections import translations
from smt.system.oov.lexicon import Lexicon, senses_of
from smt.system.oov.morphology import NEGATING, has_role, is_name, lemma_of
from smt.system.oov.strings import (
    cut,
    has,
    is_alpha,
    is_lower,
    leading,
    length,
    recased,
)

WORD = np.dtype(
    [
        ("string", np.int64),
        ("first", np.bool_),  # In its sentence.
        ("lowered", np.bool_),
        ("respell", np.bool_),
    ]
)
_SURE_ODDS = math.log(0.1)
LONG_PART = 4
_SURE_COMPOUND = 9  # Letters. A shorter one with a capital may well be a name.


@kernel
def analyse(given: Lexicon, words: Array, splits: Array, to_respell: Bools) -> None:
    """Complete the `words`, give each a row of `splits`, and mark the strings `to_respell`."""
    lexicon = by_reference(given)
    strings = lexicon.strings
    for number, word in enumerate(words):
        own = splits[number]
        if length(strings, word.string) > LONGEST_WORD:
            continue
        if word.first and _may_be_plain(lexicon, word.string, own):
            word.string, word.lowered = recased(strings, word.string), True
        for split in own:
            split.rating = 0
        if not is_settled(lexicon, word.string):
            find_splits(lexicon, word.string, own)
            _choose_respellings(lexicon, word, own, to_respell)


@helper
def is_settled(lexicon: Lexicon, word: int) -> bool:
    """Whether it is known, or surely a form of a known word. It then needs no other guess."""
    found = translations(lexicon, word) if is_lower(lexicon.strings, word) else range(0)
    return len(found) > 0 and lexicon.guesses.all[found.start].inflection_odds > _SURE_ODDS


@helper
def _may_be_plain(lexicon: Lexicon, word: int, splits: Array) -> bool:
    """Whether a sentence's first word may owe its capital to that place alone."""
    strings, source = lexicon.strings, lexicon.source
    lower = recased(strings, word)
    if not leading(strings, word, UPPER) or has(strings, lower, UPPER):
        return False
    if is_name(strings, source, word):
        return False
    opening = cut(strings, lower, leading(strings, lower, LETTER) + 1)[0]
    if lemma_of(strings, source, lower) or has_role(source, opening, NEGATING):
        return True
    if length(strings, word) >= _SURE_COMPOUND and is_alpha(strings, word):
        find_splits(lexicon, lower, splits)
    for split in splits:
        known = split.rating and len(translations(lexicon, split.modifier))
        known = known and len(translations(lexicon, split.head))
        if known and not is_name(strings, source, recased(strings, split.head)):  # As in surnames.
            return True
    return False


@helper
def _choose_respellings(lexicon: Lexicon, word: Record, splits: Array, to_respell: Bools) -> None:
    """The parts that are not settled; and the whole, unless it is made of long, settled parts."""
    parts = sure = 0
    for split in splits:
        for part in split.modifier, split.head:
            if split.rating:
                settled = is_settled(lexicon, part)
                to_respell[part] |= not (settled or len(senses_of(lexicon, part)))
                parts += 1
                sure += settled and length(lexicon.strings, part) >= LONG_PART
    word.respell = not (0 < sure == parts or len(senses_of(lexicon, word.string)))
    to_respell[word.string] |= word.respell
