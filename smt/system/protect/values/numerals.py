"""Number words, joined or apart, read as a sequence of CLDR's morphemes: två-hundra-femtio-ett."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from smt.system.protect.values.line import Line

SCALES = 100, 10**3, 10**6, 10**9, 10**12
_LONGEST_WORD = 120
_MOST_WORDS = 30


class Numeral(NamedTuple):
    stop: int
    value: int
    ordinal: bool


class Numerals:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.cardinals: dict[int, list[str]] = dict(data.get("cardinals", ()))
        self.ordinals: dict[int, list[str]] = dict(data.get("ordinals", ()))
        self.points: list[str] = data.get("points", [])
        self._scales: dict[int, tuple[list[str], list[str]]] = {
            n: (one, many) for n, one, many in data.get("scales", ())
        }
        self._conjunctions: dict[str, int] = data.get("conjunctions", {})
        self.morphemes: dict[str, tuple[int, bool]] = {
            text.lower().replace("-", "").replace(" ", ""): meaning
            for text, meaning in data.get("morphemes", {}).items()
        }
        self._longest = max(map(len, self.morphemes), default=0)
        # Nearly every other word fails this test, which is far quicker than splitting it.
        short = [text for text in self.morphemes if len(text) < 3]
        self.openings = {text[:3] for text in self.morphemes}
        self.openings |= {(head + text)[:3] for head in short for text in self.morphemes}
        self._endings = tuple({text[-3:] for text in self.morphemes})
        self.split = functools.lru_cache(1 << 12)(self._split)

    def scale_words(self, scale: int, singular: bool) -> list[str]:
        one, many = self._scales.get(scale, ([], []))
        return one if singular and scale >= 10**6 else many

    def _split(self, word: str) -> list[tuple[int, bool]]:
        """Each morpheme's value and whether it is ordinal; nothing if it is no number word."""
        if word[:3] not in self.openings or not word.endswith(self._endings):
            return []
        rest, found = word.replace("-", ""), []
        while 0 < len(rest) <= _LONGEST_WORD:
            heads = (rest[:length] for length in range(min(len(rest), self._longest), 0, -1))
            if not (head := next(filter(self.morphemes.__contains__, heads), "")):
                break
            found.append(self.morphemes[head])
            rest = rest[len(head) :]
        return [] if rest else found

    def value(self, word: str, ordinal: bool = False) -> int | None:
        morphemes = self.split(word)
        if not morphemes or morphemes[-1][1] != ordinal:
            return None
        return _value([value for value, _ in morphemes])

    def read(self, line: Line, at: int, homonyms: frozenset[str]) -> Numeral | None:
        """The longest number that begins there."""
        first, after = self.split(line.words[at]), line.words[at + 1]
        if len(first) == 1 and not self.split(after) and after not in self._conjunctions:
            return Numeral(at + 1, *first[0])  # As most are.
        values: list[int] = []
        found: list[Numeral] = []
        for place in range(at, at + _MOST_WORDS):
            word = line.words[place]
            if found and found[-1].stop == place and word in self._conjunctions:
                if found[-1].value >= self._conjunctions[word]:
                    continue
                break
            if not (morphemes := self.split(word)):
                break
            ordinal = morphemes[-1][1]
            if found and ordinal and word in homonyms:  # "Hundra andra" is "a hundred others".
                break
            values += [value for value, _ in morphemes]
            if (value := _value(values)) is None or any(nth for _, nth in morphemes[:-1]):
                if len(found) > 1 and morphemes[0][0] in SCALES:
                    found.pop()  # In "two hundred and three hundred", "three" begins another.
                break
            found.append(Numeral(place + 1, value, ordinal))
            if ordinal:
                break
        return found[-1] if found else None


def _value(morphemes: list[int]) -> int | None:
    """A scale multiplies the smaller terms before it. A term must fit in the zeros of the last."""
    terms: list[tuple[int, int]] = []  # Each with the bound on what may be added to it.
    for value in morphemes:
        bound = 100 if value >= 100 else 10 if value >= 20 and value % 10 == 0 else 0
        if value in SCALES:
            times = 0
            while terms and terms[-1][0] < value:
                times += terms.pop()[0]
            value, bound = (times or 1) * value, value
        if terms and not 0 < value < terms[-1][1]:
            return None
        terms.append((value, bound))
    return sum(value for value, _ in terms)
