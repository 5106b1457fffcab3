"""Translate an unseen form of a word by analogy with its seen forms.

If "bilen" is to "bil" as "the car" is to "car", and likewise for many other words, then the ending
-en calls for the edit "put *the* before it". Rules and their reliability are counted in the
dictionary, so they suit any language that inflects with suffixes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from smt.runtime.arrays import Array
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import helper
from smt.system.oov.dictionary import RARE, Sense
from smt.system.oov.lexicon import (
    BLANK,
    Guesses,
    Lexicon,
    copy_of,
    core_of,
    faithful,
    phrase_of,
    senses_of,
    source_polarity,
)
from smt.system.oov.morphology import NEGATIVE, has_list, id_of, lemma_of
from smt.system.oov.strings import (
    EMPTY,
    SPACE,
    Constants,
    cut,
    joined,
    length,
    run_of,
    spaced,
    split_last,
    starts_with,
    trimmed,
)
from smt.system.options.entries import checked_words
from smt.text.languages.tagger import edit_between
from smt.text.vocabulary import UNKNOWN

_LONGEST_ENDING = 5
_SHORTEST_STEM, _LONG_STEM = 3, 5
_LARGEST_FAMILY = 12
_LEAST_EVIDENCE = 3
_RELATIVES = 14
_EDITS = 4
_VOTING_SENSES, _GUESSES = 2, 5
_LEAST_CHANCE = 0.03
_RELIABLE = 0.1
_OWN_VOTE = 0.4  # The reliability of a rare word's own senses.


class Edit(NamedTuple):
    """Swap the ending of a translation's core, and put these words around it."""

    before: tuple[str, ...]
    old: str
    new: str
    after: tuple[str, ...]


_IRREGULAR = Edit((), "", "", ()), 0.3  # What a lemma needs, to stand for a form that no rule fits.


@dataclass(frozen=True)
class Inflections:
    rules: dict[str, dict[str, list[tuple[Edit, float]]]]
    """By the unseen form's ending and then the seen one's: edits, and how often each is right."""

    @classmethod
    def learn(cls, dictionary: dict[str, list[Sense]]) -> "Inflections":
        tried: dict[tuple[str, str], list[str]] = defaultdict(list)
        right: dict[tuple[str, str], Counter[Edit]] = defaultdict(Counter)
        for endings, wanted, known in _relatives(dictionary):
            tried[endings].append(known.core[-1])
            if edit := _edit_between(known, wanted):
                right[endings][edit] += 1
        rules: dict[str, dict[str, list[tuple[Edit, float]]]] = defaultdict(dict)
        for (unseen, seen), edits in sorted(right.items(), key=lambda item: -item[1].total()):
            rated = [
                (edit, count / (3 + sum(word.endswith(edit.old) for word in tried[unseen, seen])))
                for edit, count in edits.most_common(2 * _EDITS)
                if count >= _LEAST_EVIDENCE
            ]
            rated = [(edit, round(rate, 4)) for edit, rate in rated if rate > _LEAST_CHANCE / 2]
            if rated and len(rules[unseen]) < _RELATIVES:
                rules[unseen][seen] = sorted(rated, key=lambda each: -each[1])
        return cls({ending: rules for ending, rules in rules.items() if rules})

    def tables(self, constants: Constants) -> tuple[Array, Array]:
        """The reliable pairs of endings, each with its run of edits; and the edits."""
        relatives, edits = [], [_IRREGULAR]
        for unseen, rules in self.rules.items():
            for seen, own in rules.items():
                if own[0][1] > _RELIABLE:
                    relatives.append((unseen, seen, len(edits), len(edits) + len(own)))
                    edits += own
        relatives.sort(key=lambda pair: constants.number(pair[0]))
        rows = [(" ".join(e.before), e.old, e.new, " ".join(e.after), rate) for e, rate in edits]
        return (
            constants.table(relatives, unseen=str, seen=str, start=int, stop=int),
            constants.table(rows, before=str, old=str, new=str, after=str, reliability=float),
        )

    def to_bundle(self) -> Bundle:
        return Bundle({"rules": self.rules})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Inflections":
        def edit(before: list[str], old: str, new: str, after: list[str]) -> Edit:
            checked_words(filter(len, [old, new]))
            return Edit(checked_words(before), str(old), str(new), checked_words(after))

        stored = bundle.settings["rules"]
        checked_words(filter(len, {*stored, *chain(*stored.values())}))
        return cls(
            {
                unseen: {
                    seen: [(edit(*fields), float(rate)) for fields, rate in edits]
                    for seen, edits in rules.items()
                    if edits
                }
                for unseen, rules in stored.items()
            }
        )


@helper
def translations(lexicon: Lexicon, word: int) -> range:
    """Guesses from a word's senses. If it is rare or unseen, its other forms vote. Best first."""
    guesses, known = lexicon.guesses, lexicon.translated[word]
    if not known[0]:
        start, senses = guesses.size[0], senses_of(lexicon, word)
        mass = 0.0
        for number in senses:
            guess, sense = copy_of(guesses, BLANK), lexicon.senses.all[number]
            guess.before = phrase_of(lexicon, sense.cuts[0], sense.cuts[1])
            guess.core = core_of(lexicon, sense)
            guess.after = phrase_of(lexicon, sense.cuts[2], sense.cuts[3])
            guess.row, mass = sense.row, mass + sense.probability
            guess.probability = guess.strongest_vote = _OWN_VOTE * math.sqrt(sense.probability)
        # A negative word's own senses are already held to its affix.
        is_open = not len(senses) or (mass < RARE and source_polarity(lexicon, word) != NEGATIVE)
        if is_open and _ask_relatives(lexicon, word, start):
            start = _elect(guesses, start)
        known[0], known[1] = start, faithful(lexicon, word, start).stop
    return range(known[0], known[1])


@helper
def _ask_relatives(lexicon: Lexicon, word: int, start: int) -> bool:
    """Those with the same lemma; failing them, an unseen word asks any with the same long stem."""
    lemma = lemma_of(lexicon.strings, lexicon.source, word)
    if _ask_forms(lexicon, word, lemma, _SHORTEST_STEM, start):
        return True
    senses = senses_of(lexicon, lemma if lemma != word else EMPTY)
    if len(senses) and len(lexicon.relatives):
        _vote(lexicon, senses, range(1), start)
        return True
    is_unseen = lemma != EMPTY and not len(senses_of(lexicon, word))
    return is_unseen and _ask_forms(lexicon, word, EMPTY, _LONG_STEM, start)


@helper
def _ask_forms(lexicon: Lexicon, word: int, lemma: int, least_stem: int, start: int) -> bool:
    """With no `lemma`, they need only differ by a short ending. Says whether there were any."""
    strings, source = lexicon.strings, lexicon.source
    size, asked = length(strings, word), False
    shared = size if lemma else 0  # Letters that it has in common with its lemma.
    while lemma and not starts_with(strings, lemma, cut(strings, word, shared)[0]):
        shared -= 1
    shortest = max(size - _LONGEST_ENDING, least_stem, shared - 2)
    for at in range(size, shortest - 1, -1):
        stem, ending = cut(strings, word, at)
        for row in run_of(lexicon.relatives["unseen"], ending):
            pair = lexicon.relatives[row]
            form = joined(strings, stem, EMPTY, pair.seen)
            senses = senses_of(lexicon, form)
            if len(senses) and (not lemma or lemma in (form, lemma_of(strings, source, form))):
                _vote(lexicon, senses, range(pair.start, pair.stop), start)
                asked = True
    return asked


@helper
def _vote(lexicon: Lexicon, senses: range, edits: range, start: int) -> None:
    """Each edit of each sense gets the vote reliability(edit) × √P(sense | relative)."""
    strings, guesses = lexicon.strings, lexicon.guesses
    for sense in lexicon.senses.all[senses.start : min(senses.stop, senses.start + _VOTING_SENSES)]:
        first, last = split_last(strings, core_of(lexicon, sense), SPACE)
        for edit in lexicon.edits[edits.start : edits.stop]:
            stem = trimmed(strings, last, EMPTY, edit.old)
            edited = joined(strings, stem, EMPTY, edit.new)
            if not stem or (edited != last and not _is_form(lexicon, edited, last)):
                continue
            words = edit.before, spaced(strings, first, edited), edit.after
            for guess in guesses.all[start : guesses.size[0]]:
                if (guess.before, guess.core, guess.after) == words:
                    break
            else:
                guess = copy_of(guesses, BLANK)
                guess.before, guess.core, guess.after = words
            vote = edit.reliability * math.sqrt(sense.probability)
            guess.probability += vote
            if vote >= guess.strongest_vote:
                guess.strongest_vote, guess.row = vote, sense.row


@helper
def _is_form(lexicon: Lexicon, edited: int, original: int) -> bool:
    """Word lists are generous, so a word that training never saw must keep the lemma."""
    strings, target = lexicon.strings, lexicon.target
    lemma = lemma_of(strings, target, edited)
    if id_of(strings, target, edited) != UNKNOWN:
        return lemma != EMPTY or not has_list(target)
    return lemma != EMPTY and lemma in (original, lemma_of(strings, target, original))


@helper
def _elect(guesses: Guesses, start: int) -> int:
    """Copy the likeliest of the guesses from `start` on, and say where the copies start."""
    stop: int = guesses.size[0]
    for _ in range(_GUESSES):
        best = BLANK
        for number in range(start, stop):
            if guesses.all[number].probability > max(guesses.all[best].probability, _LEAST_CHANCE):
                best = number
        if best != BLANK:
            guess = copy_of(guesses, best)
            guess.inflected, guess.inflection_odds = 1, math.log(guess.probability)
            guesses.all[best].probability = 0
    return stop


def _relatives(
    dictionary: dict[str, list[Sense]],
) -> Iterator[tuple[tuple[str, str], Sense, Sense]]:
    """For each two words that differ only in their endings: those, and their best translations."""
    families: dict[str, list[tuple[str, Sense]]] = defaultdict(list)
    for word, senses in dictionary.items():
        if word.isalpha():
            for at in range(len(word), max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
                families[word[:at]].append((word[at:], senses[0]))
    for family in families.values():
        shortest = sorted(family, key=lambda member: len(member[0]))[:_LARGEST_FAMILY]
        for ending, wanted in shortest:
            for other, known in shortest:
                if ending[:1] != other[:1]:
                    yield (ending, other), wanted, known


def _edit_between(known: Sense, wanted: Sense) -> Edit | None:
    old, new = known.core[-1], wanted.core[-1]
    if old[:_SHORTEST_STEM] != new[:_SHORTEST_STEM] or known.core[:-1] != wanted.core[:-1]:
        return None
    return Edit(wanted.before, *edit_between(old, new), wanted.after)
