"""An automaton that reads a sentence from the left, and counts its faults of grammatical number.

It suits a language whose subject comes before its verb. A language lists its small words; whether
any other word is a noun or a verb is learnt from the small words that it follows. In doubt the
automaton forgets the subject, and so finds no fault.
"""

from enum import IntEnum
from itertools import product
from typing import Any

import numpy as np

from smt.runtime.arrays import Array, Bools, Int32s
from smt.text.corpus import Corpus
from smt.text.languages.grammar import Concord
from smt.text.languages.lookup import language_named
from smt.text.languages.word_list import word_list
from smt.text.shapes import classes_by_shape

Number = IntEnum("Number", "UNKNOWN SINGULAR PLURAL", start=0)
# An ambiguous word has a verb's number. As a noun it has the other, since they share an ending.
Role = IntEnum(
    "Role",
    "OTHER NOUN MOSTLY_NOUN MOSTLY_VERB VERB MODIFIER DETERMINER PREPOSITION AND RELATIVE OPENER "
    "ADVERB STOP",
    start=0,
)
# Before a subject; within it; just after its head; within a phrase that follows the head, and after
# that phrase's noun; after a relative pronoun; past the verb, or lost.
Phase = IntEnum("Phase", "START OPEN HEAD TAIL_OPEN TAIL RELATIVE DONE", start=0)

_AWAITING_VERB = Phase.HEAD, Phase.TAIL, Phase.RELATIVE
_SOMETIMES, _MOSTLY, _ALWAYS = 0.03, 0.5, 0.9  # Shares of a word's uses.
_MODIFYING = 0.7
_SMOOTHING = 2
_MOST_TOKENS = 2_000_000


def _kind(role: int, number: int = Number.UNKNOWN) -> int:
    return role * len(Number) + number


def _clash(one: int, other: int) -> bool:
    return {one, other} == {Number.SINGULAR, Number.PLURAL}


def _subject(phase: int, subject: int, role: int, number: int) -> tuple[int, int]:
    """The next phase, and the subject's number."""
    lost, has_head = (Phase.DONE, Number.UNKNOWN), phase in (Phase.HEAD, Phase.TAIL)
    if role == Role.RELATIVE and phase == Phase.HEAD:
        return Phase.RELATIVE, subject
    if role in (Role.OPENER, Role.STOP, Role.RELATIVE):
        return Phase.START, Number.UNKNOWN
    if role == Role.ADVERB or (role == Role.AND and not has_head):
        return phase, subject
    if phase == Phase.DONE or role in (Role.VERB, Role.OTHER):
        return lost
    if role == Role.AND:
        return Phase.TAIL_OPEN, Number.PLURAL if phase == Phase.HEAD else Number.UNKNOWN
    if role == Role.PREPOSITION:
        return (Phase.TAIL_OPEN, subject) if has_head else lost
    if role == Role.DETERMINER and phase == Phase.TAIL:
        return lost
    if phase in (Phase.TAIL_OPEN, Phase.TAIL):
        return Phase.TAIL if role == Role.NOUN else Phase.TAIL_OPEN, subject
    return (Phase.HEAD, number) if role == Role.NOUN else (Phase.OPEN, Number.UNKNOWN)


def automaton() -> tuple[Array, Array]:
    """[state, kind of word]: the next state, and a bit for each fault. State 0 is the start.

    The faults are a verb of the wrong number, a noun of the wrong number, and a sentence with no
    verb. Beside the phase and the subject's number, a state has the number that a determiner has
    called for, whether the last noun lacks it, and whether there may have been a verb.
    """
    flags = False, True
    every = product(Phase, Number, Number, flags, flags)
    states: dict[tuple[Any, ...], int] = {state: n for n, state in enumerate(every)}
    following, faults = np.zeros((2, len(states), len(Role) * len(Number)), np.uint8)
    for state, role, number in product(states, Role, Number):
        phase, subject, wanted, wrong, has_verb = state
        cell = states[state], _kind(role, number)
        awaited = phase in _AWAITING_VERB
        if role in (Role.MOSTLY_NOUN, Role.MOSTLY_VERB):
            has_verb |= phase == Phase.START  # An imperative.
            if awaited and (role == Role.MOSTLY_VERB or not _clash(subject, number)):
                role = Role.VERB
            else:
                role, number = Role.NOUN, Number(-number % len(Number))
        goes_on = role in (Role.NOUN, Role.MODIFIER, Role.DETERMINER)
        faults[cell] = (
            (role == Role.VERB and awaited and _clash(subject, number))
            | (wrong and not goes_on) << 1
            | (role == Role.STOP and phase in _AWAITING_VERB and not has_verb) << 2
        )
        following[cell] = states[
            *_subject(phase, subject, role, number),
            number if role == Role.DETERMINER else wanted if goes_on else Number.UNKNOWN,
            role == Role.NOUN and _clash(wanted, number),
            has_verb or role in (Role.VERB, Role.OTHER, Role.STOP),
        ]
    return following, faults


def word_kinds(
    language: str | None, corpus: Corpus, words: list[str], classes: Int32s, tags: Int32s
) -> Array | None:
    """The role and number of each word, then of each shape. None if the language has no rules."""
    if not (rules := language_named(language).grammar.concord):
        return None
    listed = word_list(language)
    small = {
        word: _kind(Role[role.upper()], Number[(number or "unknown").upper()])
        for name, own in rules.words.items()
        for role, _, number in [name.partition(" ")]
        for word in own.split()
    }
    verbs, modifiers = _usage(corpus, words, classes, rules, small)

    def kind_of(word: str, verb: float, modifier: float) -> int:
        if word in small:
            return small[word]
        if not word.islower():
            return _kind(Role.NOUN if word[0].isalnum() else Role.OTHER)
        lemma = listed.lemma(word)
        is_marked = lemma not in (None, word) and word.endswith(rules.ending)
        if word.endswith(rules.adverb_ending) and listed.lemma(word + rules.ending) is None:
            return _kind(Role.ADVERB)
        if lemma != word and not is_marked:
            is_finite = verb > _SOMETIMES and not word.endswith(rules.participle_ending)
            return _kind(Role.MOSTLY_VERB if is_finite else Role.NOUN)
        if verb > _MOSTLY and word.endswith(rules.ending):  # The list has "remains" as a lemma.
            is_marked |= word.removesuffix(rules.ending) in listed
        number = Number.SINGULAR if is_marked else Number.PLURAL
        if verb > _MOSTLY:
            return _kind(Role.VERB if verb > _ALWAYS else Role.MOSTLY_VERB, number)
        if modifier > _MODIFYING and not is_marked:
            return _kind(Role.MODIFIER)
        if word.endswith(rules.ending) and not is_marked:  # As "progress" and "politics".
            return _kind(Role.NOUN)
        if verb > _SOMETIMES:
            return _kind(Role.MOSTLY_NOUN, number)
        return _kind(Role.NOUN, Number.PLURAL if is_marked else Number.SINGULAR)

    kinds = np.array([*map(kind_of, words, verbs.tolist(), modifiers.tolist())], np.int32)
    counts = corpus.word_counts()
    return np.append(kinds, classes_by_shape(tags, counts, kinds)).astype(np.uint8)


def _usage(
    corpus: Corpus, words: list[str], classes: Int32s, rules: Concord, small: dict[str, int]
) -> tuple[Array, Array]:
    """By word, how often it is a verb and no noun, and how often it is no phrase's last word."""
    stride = 1 + len(corpus.sentences.words) // _MOST_TOKENS
    text = corpus.sentences.take(np.arange(0, len(corpus), stride))

    def among(listed: str) -> Bools:
        return np.isin(text.words, corpus.vocabulary.ids(listed.split()))

    def rates(hits: Bools, chances: Bools) -> Array:
        """Smoothed toward the class's, in which every word has the same say."""
        hit, total = (np.bincount(text.words[each], None, len(words)) for each in (hits, chances))
        own = classes[: len(words)]
        votes = np.bincount(own, hit / (total + 1)), np.bincount(own, total / (total + 1))
        prior = (votes[0] / (votes[1] + 1))[own]
        smoothed: Array = (hit + _SMOOTHING * prior) / (total + _SMOOTHING)
        return smoothed

    as_verb, as_noun = text.after(among(rules.before_verbs)), text.after(among(rules.before_nouns))
    content = np.array([word[0].isalpha() and word not in small for word in words])[text.words]
    return rates(as_verb, as_verb | as_noun), rates(as_noun & text.before(content), as_noun)
