"""Test the spellings of many words at once."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from smt.formats.scan import LINE_FEED
from smt.runtime.arrays import Array, Bools, Int32s, Int64s, ranges
from smt.text.vocabulary import Vocabulary

Test = Callable[[str], object]  # Of one character. It runs once for each distinct one.


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def text_of(codes: Array) -> str:
    return codes.astype(np.uint32).tobytes().decode("utf-32-le")


class Letters:
    """Each result has an item for each of the `words`, which by default are all, by id."""

    def __init__(self, vocabulary: Vocabulary, words: Int32s | None = None) -> None:
        self._vocabulary, self._text = vocabulary, vocabulary.block().decode()
        self._words = np.arange(len(vocabulary)) if words is None else words.astype(np.int64)
        self._codes = code_points(self._text).astype(np.int64)
        self._ends: Int64s = np.flatnonzero(self._codes == LINE_FEED)
        self._starts: Int64s = np.append(0, self._ends + 1)[:-1]

    def among(self, listed: Iterable[str]) -> Bools:
        found = np.zeros(len(self._vocabulary) + 1, np.bool_)  # The last is for unknown words.
        found[self._vocabulary.ids(listed)] = True
        return found[self._words]

    def first(self, test: Test) -> Bools:
        return self._passing(test)[self._codes[self._starts]].take(self._words)

    def last(self, test: Test) -> Bools:
        return self._passing(test)[self._codes[self._ends - 1]].take(self._words)

    def any(self, test: Test, but_first: bool = False) -> Bools:
        passing = self._passing(test)[self._codes]
        if but_first:
            passing[self._starts] = False
        return np.logical_or.reduceat(passing, self._starts)[self._words]

    def all(self, test: Test) -> Bools:
        return ~self.any(lambda letter: not test(letter))

    @property
    def lengths(self) -> Int64s:
        return (self._ends - self._starts)[self._words]

    @property
    def is_lower(self) -> Bools:
        return self.any(str.islower) & ~self.any(str.istitle)

    @property
    def is_upper(self) -> Bools:
        return self.any(str.isupper) & self.all(lambda letter: f"A{letter}".isupper())

    @property
    def has_small(self) -> Bools:
        return self.any(lambda letter: letter != letter.upper())

    @property
    def has_inner_capital(self) -> Bools:
        """As an acronym has, such as "US", which keeps its capitals at a sentence's start too."""
        return self.any(lambda letter: letter != letter.lower(), but_first=True)

    @cached_property
    def small(self) -> "Letters":
        """The same words in small letters."""
        vocabulary = Vocabulary()
        ids = vocabulary.encode(self._text.lower().encode(), grow=True).words
        return Letters(vocabulary, ids[self._words])

    def codes(self) -> Int64s:
        """The words' code points, end to end."""
        return self._codes[ranges(self._starts[self._words], self.lengths)]

    def _passing(self, test: Test) -> Bools:
        """By code point."""
        passing = np.zeros(ord(self._alphabet[-1:] or "\n") + 1, np.bool_)
        passing[code_points("".join(filter(test, self._alphabet)))] = True
        passing[LINE_FEED] = False
        return passing

    @cached_property
    def _alphabet(self) -> str:
        seen = np.zeros(self._codes.max(initial=0) + 1, np.bool_)
        seen[self._codes] = True
        return text_of(np.flatnonzero(seen))
