"""Unseen names and numbers keep their letters, but may carry an ending that must be translated."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from smt.system.oov.dictionary import Dictionary
from smt.system.oov.morphology import SHORTEST_AFTER_NUMBER, Morphology
from smt.system.options.entries import COPIED, Option, checked_words

NAME_INFLECTED, NUMBER_PATTERN = "name inflected", "number pattern"

_SHORTEST_NAME, _LEAST_NAMES = 2, 3
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Patterns:
    name_endings: dict[str, str]
    """The clitic that an ending becomes: "Rudds" is "Rudd 's"."""
    numbers: dict[str, list[str]]
    """What stands around a number, marked #: "#-talet" is "#s"."""

    @classmethod
    def learn(cls, dictionary: Dictionary) -> "Patterns":
        return cls(_name_endings(dictionary), _number_patterns(dictionary))

    @classmethod
    def from_settings(
        cls, name_endings: dict[str, str], numbers: dict[str, list[str]]
    ) -> "Patterns":
        checked_words(name_endings.values())
        return cls(name_endings, {word: list(map(str, found)) for word, found in numbers.items()})

    def options(self, word: str, target: Morphology) -> list[Option]:
        if word[0].isdigit() and len(found := _DIGITS.findall(word)) == 1:
            if sum(map(str.isalpha, word)) < SHORTEST_AFTER_NUMBER:
                return []
            patterns = self.numbers.get(_DIGITS.sub("#", word), ())
            filled = [pattern.replace("#", found[0]).split() for pattern in patterns]
            features = {COPIED: 1.0, NUMBER_PATTERN: 1.0}
            return [
                Option(tuple(map(target.with_ordinal_ending, each)), features) for each in filled
            ]
        for ending, clitic in self.name_endings.items():
            name = word.removesuffix(ending)
            if _SHORTEST_NAME <= len(name) < len(word) and name.isalpha() and not name.islower():
                return [Option((name, clitic), {COPIED: 1, NAME_INFLECTED: 1})]
        return []


def _number_patterns(dictionary: Dictionary) -> dict[str, list[str]]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for word in dictionary.ids:
        if word[0].isdigit() and word[-1].isalpha():
            for sense in dictionary.senses(word):
                pattern, numbers = _DIGITS.subn("#", " ".join(sense.core))
                if numbers == 1 and pattern != "#":
                    found[_DIGITS.sub("#", word)][pattern] += 1
    return {
        word: [pattern for pattern, _ in patterns.most_common(2)]
        for word, patterns in found.items()
    }


def _name_endings(dictionary: Dictionary) -> dict[str, str]:
    """Endings of names that become a clitic after the name, as a genitive's does."""
    found: Counter[tuple[str, str]] = Counter()
    for word in dictionary.ids:
        for sense in dictionary.senses(word) if word[0].isupper() else ():
            name, *after = sense.core + sense.after
            clitic = len(after) == 1 and after[0][-1].isalpha() and not after[0].isalpha()
            if clitic and word.startswith(name) and 0 < len(word) - len(name) <= 2:
                found[word[len(name) :], after[0]] += 1
    return {
        ending: after for (ending, after), n in reversed(found.most_common()) if n >= _LEAST_NAMES
    }
