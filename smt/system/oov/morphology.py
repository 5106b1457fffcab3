"""What a word's letters say in one language: whether it is real, negative, or holds a number."""

import re
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from smt.system.protect.values.lexicon import Lexicon
from smt.text.languages.lookup import language_named
from smt.text.languages.word_list import word_list

POSITIVE, UNCLEAR, NEGATIVE = range(3)
# A shorter part is a suffix or a unit, which changes the value: "femtiotal", "5-mils".
SHORTEST_AFTER_NUMBER = 5

_SHORTEST_BASE = 3
_WORDS_REMEMBERED = 50_000
_NUMBER_AND_ENDING = re.compile(r"(\d{1,9})(\D+)")
_PIECES = re.compile(r"\d+|[^\d-]+")


class Meaning(NamedTuple):
    """The facts in a word, which its translation must keep."""

    polarity: int
    numbers: tuple[int, ...]  # By morpheme: "twenty-five" is 20, 5.


class Negated(NamedTuple):
    kind: str  # A key of `Language.negative_affixes`.
    base: str


class Morphology:
    def __init__(self, code: str | None) -> None:
        self.language, self.listed = language_named(code), word_list(code)
        self._code = code
        self._affixes = [
            (kind, *form.split("*"))
            for kind, forms in self.language.negative_affixes.items()
            for form in forms.split()
        ]
        self._prefixes = tuple(prefix for _, prefix, _ in self._affixes if prefix)
        self._suffixes = tuple(suffix for _, _, suffix in self._affixes if suffix)
        self._suffix_inside = re.compile("|".join(map(re.escape, self._suffixes)))
        self.lemma = lru_cache(_WORDS_REMEMBERED)(self.listed.lemma)
        self.polarity = lru_cache(_WORDS_REMEMBERED)(self._polarity)
        self.meaning = lru_cache(_WORDS_REMEMBERED)(self._meaning)

    def is_name(self, word: str) -> bool:
        """The list has some ordinary words with a capital too, but not their lemmas."""
        return (self.lemma(word) or "")[:1].isupper()

    def negated(self, word: str) -> Negated | None:
        """Many words merely start like a negative one, so a prefix needs a real word after it."""
        if word.startswith(self._prefixes) or word.endswith(self._suffixes):
            for kind, prefix, suffix in self._affixes:
                if word.startswith(prefix) and word.endswith(suffix):
                    base = word.removeprefix(prefix).removesuffix(suffix)
                    if len(base) >= _SHORTEST_BASE if suffix else self._is_base(prefix, base):
                        return Negated(kind, base)
        return None

    def looks_negative(self, word: str) -> bool:
        """Its lemma must too: "oroar" is not "o-roar", since "oroa" is too short for that."""
        return bool(self.negated(word) and self.negated(self.lemma(word) or word))

    def negate(self, kind: str, base: str) -> str | None:
        """A real word. An affix with a hyphen makes one of any word."""
        for own, prefix, suffix in self._affixes:
            if own == kind and ("-" in prefix + suffix or self.lemma(prefix + base + suffix)):
                return prefix + base + suffix
        return None

    def join(self, modifier: str, head: str) -> str | None:
        """The compound, if the language writes it as one word and the list has it."""
        for inside, alone in self.language.joints:
            word = modifier.removesuffix(alone) + inside + head
            if modifier.endswith(alone) and word in self.listed:
                return word
        return None

    def with_ordinal_ending(self, word: str) -> str:
        """An ordinal in digits with the ending that its number takes; any other word as it is."""
        match = _NUMBER_AND_ENDING.fullmatch(word)
        if match and match[2] in self.language.wording.ordinal_endings.values():
            return self._values.ordinal_in_digits(int(match[1]))[0]
        return word

    def _is_base(self, prefix: str, base: str) -> bool:
        return "-" in prefix or (len(base) > _SHORTEST_BASE and bool(self.lemma(base)))

    def _meaning(self, word: str) -> Meaning:
        pieces = [word] if word.isalpha() else _PIECES.findall(word)
        numbers = [number for piece in pieces for number in self._numbers(piece)]
        return Meaning(self.polarity(word), tuple(numbers))

    def _polarity(self, word: str) -> int:
        if word in self.language.negators or self.negated(word):
            return NEGATIVE
        if self._suffix_inside.search(word) and self.negated(self.lemma(word) or word):
            return NEGATIVE
        prefixes = self.language.weak_negative_prefixes
        if word.startswith(prefixes) and any(
            word.startswith(prefix) and self._is_base(prefix, word[len(prefix) :])
            for prefix in prefixes
        ):
            return UNCLEAR
        return POSITIVE

    def _numbers(self, word: str) -> list[int]:
        """Of a number, or of a word that is a number and then a real word."""
        if word.isdecimal():
            return [int(word)]
        if word[:3] in self._values.numerals.openings:
            for cut in len(word), *range(len(word) - _SHORTEST_BASE, 2, -1):
                start, rest = word[:cut], word[cut:]
                if (found := self._values.numerals.split(start)) and (not rest or self.lemma(rest)):
                    plain = start not in self.language.wording.homonyms
                    return [value for value, _ in found if plain]
        return []

    @cached_property
    def _values(self) -> Lexicon:
        return Lexicon(self._code)


@cache
def morphology(code: str | None) -> Morphology:
    return Morphology(code)
