"""Translate an unseen form of a word by analogy with its seen forms.

If "bilen" is to "bil" as "the car" is to "car", and likewise for many other words, then the ending
-en calls for the edit "put *the* before it". Rules and their reliability are counted in the
dictionary, so they suit any language that inflects with suffixes.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple

from smt.runtime.store import Bundle
from smt.system.oov.dictionary import Dictionary, Sense
from smt.system.options.entries import checked_words

_LONGEST_ENDING = 5
_SHORTEST_STEM = 3
_LARGEST_FAMILY = 12
_LEAST_EVIDENCE = 3
_RELATIVES = 14
_EDITS = 4
_GUESSES = 5
_LEAST_CHANCE = 0.03

Words = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]  # Before, core and after.


class Edit(NamedTuple):
    """Swap the ending of a translation's core, and put these words around it."""

    before: tuple[str, ...]
    old: str
    new: str
    after: tuple[str, ...]


@dataclass(frozen=True)
class Inflections:
    rules: dict[str, dict[str, list[tuple[Edit, float]]]]
    """By the unseen form's ending and then the seen one's: edits, and how often each is right."""

    @classmethod
    def learn(cls, dictionary: Dictionary) -> "Inflections":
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

    def senses(self, word: str, dictionary: Dictionary) -> list[Sense]:
        """Guesses, best first. Each has the row of the entry that spoke most for it."""
        votes: dict[Words, list[tuple[float, int]]] = defaultdict(list)
        known, spelt = dictionary.ids, dictionary.spelt
        for stem, ending in _cuts(word):
            for seen, edits in self.rules.get(ending, {}).items():
                for sense in dictionary.senses(stem + seen)[:2] if stem + seen in known else ():
                    last, trust = sense.core[-1], sense.probability**0.5
                    for (before, old, new, after), reliability in edits:
                        if last.endswith(old) and len(last) > len(old):
                            edited = last.removesuffix(old) + new
                            weight = reliability * trust
                            if edited != last and edited not in spelt:
                                weight /= 4
                            core = (*sense.core[:-1], edited)
                            votes[before, core, after].append((weight, sense.row))
        guesses = [
            Sense(*words, max(cast)[1], chance)
            for words, cast in votes.items()
            if (chance := sum([weight for weight, _ in cast])) > _LEAST_CHANCE
        ]
        return sorted(guesses, key=lambda guess: -guess.probability)[:_GUESSES]

    def has_relative(self, word: str, known: Container[str]) -> bool:
        """Whether one of the surest rules leads to a known word."""
        if len(word) <= _SHORTEST_STEM + 1:
            return False
        for cut in range(len(word), max(len(word) - _LONGEST_ENDING - 1, _SHORTEST_STEM), -1):
            for seen in self._surest.get(word[cut:], ()):
                if word[:cut] + seen in known:
                    return True
        return False

    @cached_property
    def _surest(self) -> dict[str, list[str]]:
        return {
            ending: [seen for seen, edits in rules.items() if edits[0][1] > 0.2][:4]
            for ending, rules in self.rules.items()
        }

    def to_bundle(self) -> Bundle:
        return Bundle({"rules": self.rules})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Inflections":
        def edit(before: list[str], old: str, new: str, after: list[str]) -> Edit:
            checked_words(filter(len, [old, new]))
            return Edit(checked_words(before), str(old), str(new), checked_words(after))

        return cls(
            {
                unseen: {
                    seen: [(edit(*fields), float(rate)) for fields, rate in edits]
                    for seen, edits in rules.items()
                    if edits
                }
                for unseen, rules in bundle.settings["rules"].items()
            }
        )


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    for cut in range(len(word), max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
        yield word[:cut], word[cut:]


def _relatives(dictionary: Dictionary) -> Iterator[tuple[tuple[str, str], Sense, Sense]]:
    """For each two words that differ only in their endings: those, and their best translations."""
    families: dict[str, list[tuple[str, Sense]]] = defaultdict(list)
    for word in dictionary.ids:
        if word.isalpha() and (senses := dictionary.senses(word)):
            for stem, ending in _cuts(word):
                families[stem].append((ending, senses[0]))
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
    shared = len(commonprefix([old, new]))
    return Edit(wanted.before, old[shared:], new[shared:], wanted.after)
