"""Unseen names and numbers keep their letters, but may carry an ending that must be translated."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from smt.system.oov.dictionary import Sense
from smt.system.oov.morphology import SHORTEST_AFTER_NUMBER
from smt.system.options.entries import COPIED, Option, checked_words
from smt.system.protect.values.notation import notation_of

NAME_INFLECTED, NUMBER_PATTERN = "name inflected", "number pattern"

_SHORTEST_NAME, _LEAST_NAMES = 2, 3
_DIGITS = re.compile(r"\d+")
_NUMBER_AND_ENDING = re.compile(r"(\d{1,9})(\D+)")


@dataclass(frozen=True)
class Patterns:
    name_endings: dict[str, str]
    """The clitic that an ending becomes: "Rudds" is "Rudd 's"."""
    numbers: dict[str, list[str]]
    """What stands around a number, marked #: "#-talet" is "#s"."""

    @classmethod
    def learn(cls, dictionary: dict[str, list[Sense]]) -> "Patterns":
        return cls(_name_endings(dictionary), _number_patterns(dictionary))

    @classmethod
    def from_settings(
        cls, name_endings: dict[str, str], numbers: dict[str, list[str]]
    ) -> "Patterns":
        checked_words(name_endings.values())
        return cls(name_endings, {word: list(map(str, found)) for word, found in numbers.items()})

    def options(self, word: str, target: str | None) -> list[Option]:
        if word[0].isdigit() and len(found := _DIGITS.findall(word)) == 1:
            if sum(map(str.isalpha, word)) < SHORTEST_AFTER_NUMBER:
                return []
            patterns = self.numbers.get(_DIGITS.sub("#", word), ())
            filled = [pattern.replace("#", found[0]).split() for pattern in patterns]
            features = {COPIED: 1.0, NUMBER_PATTERN: 1.0}
            return [Option(tuple(_ordinal(w, target) for w in each), features) for each in filled]
        for ending, clitic in self.name_endings.items():
            name = word.removesuffix(ending)
            is_name = name.isalpha() and not name.islower() and not name.endswith(ending)  # "Voss"
            if is_name and _SHORTEST_NAME <= len(name) < len(word):
                return [Option((name, clitic), {COPIED: 1, NAME_INFLECTED: 1})]
        return []


def _ordinal(word: str, language: str | None) -> str:
    """An ordinal in digits with the ending that its number takes; any other word as it is."""
    match, notation = _NUMBER_AND_ENDING.fullmatch(word), notation_of(language)
    if match and match[2] in notation.wording.ordinal_endings.values():
        return notation.ordinal_in_digits(int(match[1]))[0]
    return word


def _number_patterns(dictionary: dict[str, list[Sense]]) -> dict[str, list[str]]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for word, senses in dictionary.items():
        if word[0].isdigit() and word[-1].isalpha():
            for sense in senses:
                pattern, numbers = _DIGITS.subn("#", " ".join(sense.core))
                if numbers == 1 and pattern != "#":
                    found[_DIGITS.sub("#", word)][pattern] += 1
    return {
        word: [pattern for pattern, _ in patterns.most_common(2)]
        for word, patterns in found.items()
    }


def _name_endings(dictionary: dict[str, list[Sense]]) -> dict[str, str]:
    """Endings of names that become a clitic after the name, as a genitive's does."""
    found: Counter[tuple[str, str]] = Counter()
    for word, senses in dictionary.items():
        for sense in senses if word[0].isupper() else ():
            name, *after = sense.core + sense.after
            clitic = len(after) == 1 and after[0][-1].isalpha() and not after[0].isalpha()
            if clitic and word.startswith(name) and 0 < len(word) - len(name) <= 2:
                found[word[len(name) :], after[0]] += 1
    return {
        ending: after for (ending, after), n in reversed(found.most_common()) if n >= _LEAST_NAMES
    }
