"""Translate an unseen form of a word by analogy with its seen forms.

If "bilen" is to "bil" as "the car" is to "car", and likewise for many other words, then the ending
-en calls for the edit "put *the* before it". Rules and their reliability are counted in the
dictionary, so they suit any language that inflects with suffixes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple

from smt.runtime.files.store import Bundle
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
_RELIABLE = 0.1

Words = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]  # Before, core and after.


class Edit(NamedTuple):
    """Swap the ending of a translation's core, and put these words around it."""

    before: tuple[str, ...]
    old: str
    new: str
    after: tuple[str, ...]


_UNCHANGED = [(Edit((), "", "", ()), 0.3)]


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

    def senses(
        self,
        word: str,
        dictionary: Dictionary,
        lemma_of: Callable[[str], str | None],
        is_form: Callable[[str, str], bool],
    ) -> list[Sense]:
        """Guesses, best first. Each has the row of the entry that spoke most for it."""
        votes: dict[Words, list[tuple[float, int]]] = defaultdict(list)
        for relative, edits in self._known_forms(word, dictionary.ids, lemma_of):
            for sense in dictionary.senses(relative)[:2]:
                last, trust = sense.core[-1], sense.probability**0.5
                for (before, old, new, after), reliability in edits:
                    core, weight = sense.core, reliability * trust
                    if old or new:
                        edited = last.removesuffix(old) + new
                        if not (last.endswith(old) and last != old and is_form(edited, last)):
                            continue
                        core = (*core[:-1], edited)
                    votes[before, core, after].append((weight, sense.row))
        guesses = [
            Sense(*words, max(cast)[1], chance)
            for words, cast in votes.items()
            if (chance := sum([weight for weight, _ in cast])) > _LEAST_CHANCE
        ]
        return sorted(guesses, key=lambda guess: -guess.probability)[:_GUESSES]

    def _known_forms(
        self, word: str, known: Container[str], lemma_of: Callable[[str], str | None]
    ) -> list[tuple[str, list[tuple[Edit, float]]]]:
        """Words with the same lemma. Where that is unknown, any that differs by a short ending."""
        lemma = lemma_of(word)
        shared = len(commonprefix([word, lemma])) if lemma else len(word) - 1
        found = [
            (stem + seen, edits)
            for stem, ending in _cuts(word, shared - 2)
            for seen, edits in self._reliable.get(ending, ())
            if stem + seen in known
        ]
        if not lemma:
            return found
        same = [(form, edits) for form, edits in found if lemma in (form, lemma_of(form))]
        is_irregular = not same and self.rules and lemma in known
        return [(lemma, _UNCHANGED)] if is_irregular else same

    @cached_property
    def _reliable(self) -> dict[str, list[tuple[str, list[tuple[Edit, float]]]]]:
        return {
            ending: [(seen, edits) for seen, edits in rules.items() if edits[0][1] > _RELIABLE]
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


def _cuts(word: str, shortest: int = 0) -> list[tuple[str, str]]:
    """Into stem and ending."""
    first = max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM, shortest)
    return [(word[:cut], word[cut:]) for cut in range(len(word), first - 1, -1)]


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
