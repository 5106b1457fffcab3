"""A line cut finely enough for the rules on values, and phrases to look for in it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from smt.system.protect.span import Kind

T = TypeVar("T")

TOKEN = re.compile(
    r"""(
        [0-9]+ (?:[.,:/][0-9]+)* [¼½¾]? | [¼½¾]
      | (?<=[0-9]) [a-z]+ (?=-[0-9])                  # 10am-2pm
      | [^\W0-9]\w* (?: -\w+ | ['’:.][^\W\d]+ )*      # twenty-five  EU:s  p.m
      | \S
    )""",
    re.VERBOSE,
)
DASHES = frozenset("-–—−")
_LONGEST_MINOR_WORD = 4
_MARGIN = [""] * 8  # Rules may look this far beyond either end, and find nothing.


class Reading(NamedTuple):
    """What a rule makes of the tokens up to `stop`. With no renderings, they are left alone."""

    stop: int
    renderings: Iterable[str]
    doubt: str = ""
    kind: Kind = "value"


class Line:
    def __init__(self, text: str) -> None:
        parts = TOKEN.split(text)
        self.whole = text
        self.texts = parts[1::2] + _MARGIN
        self.words = [*map(str.lower, self.texts)]
        self.gaps = parts[::2] + _MARGIN  # The space before each.
        self._offsets = [*accumulate(map(len, parts))]

    def span(self, start: int, stop: int) -> tuple[int, int]:
        return self._offsets[2 * start], self._offsets[2 * stop - 1]

    def text(self, start: int, stop: int) -> str:
        return self.whole[self._offsets[2 * start] : self._offsets[2 * stop - 1]]

    def copy(self, start: int, stop: int, doubt: str = "") -> Reading:
        return Reading(stop, [self.text(start, stop)], doubt, "copy")

    def joined(self, at: int) -> bool:
        """Whether it touches the token before it."""
        return not self.gaps[at] and at > 0 and bool(self.texts[at])

    def named(self, at: int) -> bool:
        """Whether it has a capital that the start of a sentence does not explain."""
        before = self.texts[at - 1]
        return self.texts[at].istitle() and (before[:1].isalnum() or before == ",")

    @cached_property
    def is_heading(self) -> bool:
        """Whether it has several capitals, and only short words without one."""
        small = any(len(text) > _LONGEST_MINOR_WORD and text.islower() for text in self.texts)
        return not small and sum(map(str.istitle, self.texts)) > 2

    def closes_quotation(self, at: int) -> bool:
        """Whether the last mark of its kind before it began a word."""
        text, place = self._straight, self.span(at, at + 1)[0]
        last = text.rfind(text[place], 0, place)
        return last == 0 or (last > 0 and text[last - 1] in " ([")

    @cached_property
    def _straight(self) -> str:
        return self.whole.translate(str.maketrans("“”‘’", "\"\"''"))

    def past_stop(self, at: int) -> int:
        """Beyond an abbreviation's full stop, unless that ends the sentence too."""
        after = self.texts[at + 1]
        return at + (self.texts[at] == "." and bool(after) and not after.istitle())


class PhraseList(Generic[T]):
    """Phrases, each with a meaning. An abbreviation is found with or without its full stop."""

    def __init__(self, meanings: Iterable[tuple[str, T]], *, cased: bool = False) -> None:
        self._cased = cased
        self.by_first: dict[str, list[tuple[list[str], bool, T]]] = {}
        for phrase, meaning in sorted(meanings, key=lambda pair: -len(pair[0].strip())):
            words = TOKEN.findall((phrase if cased else phrase.lower()).rstrip("."))
            self.by_first.setdefault(words[0], []).append((words, phrase[-1] == ".", meaning))

    def match(self, line: Line, at: int) -> tuple[int, T] | None:
        """The end and meaning of the longest that begins there."""
        return next(self.matches(line, at), None)

    def matches(self, line: Line, at: int) -> Iterator[tuple[int, T]]:
        given = line.texts if self._cased else line.words
        for words, abbreviated, meaning in self.by_first.get(given[at], ()):
            if given[at : (stop := at + len(words))] == words:
                yield line.past_stop(stop) if abbreviated else stop, meaning

    def skip(self, line: Line, at: int) -> int:
        found = self.match(line, at)
        return found[0] if found else at


def listed(phrases: Iterable[str]) -> PhraseList[None]:
    return PhraseList((phrase, None) for phrase in phrases)
