"""The second pass: put guesses at a word together from the translations of its parts."""

import math

import numpy as np

from smt.runtime.arrays import Array, Record
from smt.runtime.jit.kernel import helper, kernel
from smt.runtime.jit.reference import by_reference
from smt.system.oov.analysis import LONG_PART, is_settled
from smt.system.oov.compounds import LONGEST_WORD, halves, is_word, modifier_of
from smt.system.oov.inflections import translations
from smt.system.oov.lexicon import (
    BLANK,
    NO_ROW,
    Lexicon,
    copy_of,
    core_of,
    faithful,
    senses_of,
    text_of,
)
from smt.system.oov.morphology import (
    NEGATIVE,
    corrected,
    find_affix,
    id_of,
    is_real,
    is_seen,
    lemma_of,
)
from smt.system.oov.strings import (
    EMPTY,
    HYPHEN,
    SPACE,
    cut,
    is_alpha,
    is_lower,
    is_upper,
    joined,
    length,
    recased,
    run_of,
    spaced,
    split_last,
    trimmed,
)
from smt.system.protect.knowledge import ESTABLISHED
from smt.text.languages.morphology import SHORTEST_PART
from smt.text.vocabulary import UNKNOWN

# `behind` is its score less that of the word's best spelling.
SPELLING = np.dtype([("word", np.int64), ("text", np.int64), ("behind", float), ("rate", float)])

_MODIFIERS, _HEADS = 2, 3
_SHORT_PART = 6  # Each letter that a part has fewer than these makes a split more doubtful.
# How far a respelling may score below the best one, and how much of the lemma it must keep.
_FURTHEST_BEHIND, _LEAST_LENGTH = 4.0, 0.6
_SHORTEST_CORRECTED = 9  # A shorter spelling is often one letter from a word by chance.
_CORRECTION, _THIRD_PART = 3.0, 3.0  # Their costs, as a spelling's score and as short parts.


@kernel
def compose(given: Lexicon, words: Array, splits: Array, spellings: Array, joiner: int) -> None:
    """Make guesses at the analysed `words`. One that is offered has all its text in its core."""
    lexicon = by_reference(given)
    strings, guesses = lexicon.strings, lexicon.guesses
    for number, word in enumerate(words):
        if length(strings, word.string) > LONGEST_WORD:
            continue
        reach = _FURTHEST_BEHIND if word.respell else -1.0
        _offer(lexicon, _whole(lexicon, word.string, spellings, reach).start, number)
        hyphenated = split_last(strings, word.string, HYPHEN)[0] != EMPTY
        for split in splits[number]:
            if split.rating:
                heads = _part(lexicon, split.head, spellings)
                if hyphenated:
                    modifiers = _before_hyphen(lexicon, split.modifier, spellings)
                else:
                    modifiers = _part(lexicon, split.modifier, spellings)
                start = guesses.size[0]
                _pair(lexicon, modifiers, heads, _MODIFIERS + hyphenated, joiner)
                lacking = max(_SHORT_PART - length(strings, split.modifier), 0)
                lacking += max(_SHORT_PART - length(strings, split.head), 0)
                for guess in guesses.all[start : guesses.size[0]]:
                    guess.compound, guess.joint_odds = 1, math.log(split.share)
                    guess.short_parts = 0 if hyphenated else lacking / 3
                _offer(lexicon, start, number)


@helper
def _offer(lexicon: Lexicon, start: int, word: int) -> None:
    for guess in lexicon.guesses.all[start : lexicon.guesses.size[0]]:
        guess.word, guess.core = word, text_of(lexicon.strings, guess)


@helper
def _whole(lexicon: Lexicon, word: int, spellings: Array, reach: float) -> range:
    """New guesses that need no split: translations, negations of its base's, and respellings."""
    strings, guesses, source = lexicon.strings, lexicon.guesses, lexicon.source
    if not (is_lower(strings, word) or len(senses_of(lexicon, word))):
        return range(guesses.size[0], guesses.size[0])
    row, base = find_affix(strings, source, word, NEGATIVE)
    if base and source.affixes[row].suffix:  # Before a suffix, it is joined as in a compound.
        base = modifier_of(lexicon, base, True)[0] or base
    own, positive = translations(lexicon, word), translations(lexicon, base)
    start = guesses.size[0]
    for number in own:
        copy_of(guesses, number)
    for number in range(positive.start, min(positive.stop, positive.start + _HEADS)):
        _negate(lexicon, number, source.affixes[row].kind)
    _respell(lexicon, word, spellings, reach)
    return range(start, guesses.size[0])


@helper
def _negate(lexicon: Lexicon, number: int, kind: int) -> None:
    """Give a one-word guess the target language's affix of this kind, if that makes a word."""
    strings, target = lexicon.strings, lexicon.target
    others, base = split_last(strings, text_of(strings, lexicon.guesses.all[number]), SPACE)
    for affix in target.affixes:
        if affix.kind == kind and not others:
            word = joined(strings, affix.prefix, base, affix.suffix)
            if affix.free or lemma_of(strings, target, word):
                guess = copy_of(lexicon.guesses, number)
                guess.core, guess.compound = word, 1
                return


@helper
def _respell(lexicon: Lexicon, word: int, spellings: Array, reach: float) -> None:
    """Add the spellings, sorted by word, that are within `reach` of the best and are real.

    Failing those, a whole word's best spelling may be corrected.
    """
    strings, start = lexicon.strings, lexicon.guesses.size[0]
    shortest = _LEAST_LENGTH * length(strings, lemma_of(strings, lexicon.source, word) or word)
    rows = run_of(spellings["word"], word)
    for row in rows:
        spelling = spellings[row]
        if -spelling.behind <= reach and length(strings, spelling.text) > shortest:
            _add_spelling(lexicon, _real(lexicon, spelling), spelling, 0.0)
    if len(rows) and reach > 0 and lexicon.guesses.size[0] == start:
        best = spellings[rows.start]
        if length(strings, best.text) >= max(_SHORTEST_CORRECTED, shortest):
            text = corrected(strings, lexicon.target, best.text)
            _add_spelling(lexicon, text, best, _CORRECTION)
    faithful(lexicon, word, start)


@helper
def _add_spelling(lexicon: Lexicon, text: int, spelling: Record, cost: float) -> None:
    if text:
        guess = copy_of(lexicon.guesses, BLANK)
        guess.core, guess.respelt = text, 1
        guess.respelling_odds, guess.cognate_rate = spelling.behind - cost, spelling.rate


@helper
def _real(lexicon: Lexicon, spelling: Record) -> int:
    """The real word, or EMPTY. Unless training saw it or its lemma, it must be the best one."""
    strings, target, word = lexicon.strings, lexicon.target, int(spelling.text)
    name, real = recased(strings, word), is_real(strings, target, word)
    if real and is_seen(strings, target, word):
        return word
    if id_of(strings, target, name) != UNKNOWN and is_real(strings, target, name):
        return name
    return word if real and not spelling.behind else EMPTY


@helper
def _part(lexicon: Lexicon, part: int, spellings: Array) -> range:
    """Only its best respelling counts. A word of both languages may be copied."""
    if is_settled(lexicon, part):
        return translations(lexicon, part)
    strings, target, found = lexicon.strings, lexicon.target, _whole(lexicon, part, spellings, 0.0)
    is_shared = length(strings, part) >= LONG_PART and id_of(strings, target, part) != UNKNOWN
    if is_shared and is_real(strings, target, part):
        copy = copy_of(lexicon.guesses, BLANK)
        copy.core, copy.part_copied = part, 1
    if lexicon.guesses.size[0] == found.start:
        return _as_compound(lexicon, part)
    return range(found.start, lexicon.guesses.size[0])


@helper
def _as_compound(lexicon: Lexicon, part: int) -> range:
    """Guesses at a part that has two parts itself. They take on the scores of its head."""
    guesses, (modifier, head) = lexicon.guesses, halves(lexicon, part)
    modifiers, heads = translations(lexicon, modifier), translations(lexicon, head)
    start = guesses.size[0]
    _pair(lexicon, modifiers, heads, _MODIFIERS, EMPTY)
    for guess in guesses.all[start : guesses.size[0]]:
        guess.row, guess.short_parts = guesses.all[guess.head].row, _THIRD_PART
    return faithful(lexicon, part, start)


@helper
def _before_hyphen(lexicon: Lexicon, part: int, spellings: Array) -> range:
    """It is copied unless it is an ordinary word or an acronym of the source language alone."""
    strings, guesses, found = lexicon.strings, lexicon.guesses, range(0)
    is_long = length(strings, part) >= SHORTEST_PART or is_upper(strings, cut(strings, part, 1)[1])
    if is_long and is_alpha(strings, part):
        found = _whole(lexicon, part, spellings, -1.0)
        if not len(found):
            found = _as_compound(lexicon, part)
    if len(found) and is_upper(strings, part):
        best = lexicon.senses.all[senses_of(lexicon, part).start]
        if best.probability >= ESTABLISHED and core_of(lexicon, best) != part:
            return found
    last = split_last(strings, part, HYPHEN)[1]
    ordinary = length(strings, last) >= SHORTEST_PART and is_lower(strings, last)
    if ordinary and is_word(lexicon, last, False) and not is_real(strings, lexicon.target, last):
        return found
    start, copy = guesses.size[0], copy_of(guesses, BLANK)
    copy.core, copy.copied = part, 1
    for number in found:
        copy_of(guesses, number)
    return range(start, guesses.size[0])


@helper
def _pair(lexicon: Lexicon, modifiers: range, heads: range, most: int, joiner: int) -> None:
    """Add "modifier head" and "head of modifier", for the first few modifiers that differ."""
    strings, guesses = lexicon.strings, lexicon.guesses
    for m in modifiers:
        modifier, repeats = guesses.all[m], False
        for earlier in range(modifiers.start, m):
            repeats |= guesses.all[earlier].core == modifier.core
        if repeats or not most:
            continue
        most -= 1
        for h in range(heads.start, min(heads.stop, heads.start + _HEADS)):
            head, guess = guesses.all[h], copy_of(guesses, BLANK)
            guess.modifier, guess.head, guess.before, guess.after = m, h, head.before, head.after
            word = _one_word(lexicon, modifier, head.core)
            guess.core = word or spaced(strings, modifier.core, head.core)
            if joiner and modifier.row != NO_ROW and not word:
                swapped = copy_of(guesses, guesses.size[0] - 1)
                swapped.core = spaced(strings, spaced(strings, head.core, joiner), modifier.core)
                swapped.after, swapped.compound_swapped = EMPTY, 1


@helper
def _one_word(lexicon: Lexicon, modifier: Record, head: int) -> int:
    """The compound, if the target language writes it as one word and has it; or else EMPTY."""
    strings, target = lexicon.strings, lexicon.target
    if split_last(strings, modifier.core, SPACE)[0] or split_last(strings, head, SPACE)[0]:
        return EMPTY
    for joint in target.joints:
        if modifier.copied:
            return joined(strings, modifier.core, HYPHEN, head)
        stem = trimmed(strings, modifier.core, EMPTY, joint.alone)
        word = joined(strings, stem, joint.inside, head)
        if stem and lemma_of(strings, target, word):
            return word
    return EMPTY
