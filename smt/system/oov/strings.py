"""Strings for kernels. Each is stored once and known by its number, so equal ones compare equal.

Lengths and places count characters, as Python's do.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from smt.formats.scan import LINE_FEED
from smt.runtime.arrays import GOLDEN, Array, Bytes, Int32s, Int64s, ranges
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.runtime.jit.reference import by_reference
from smt.runtime.jit.unicode import LETTER, LOWER, UPPER, in_other_case, kind_of

Result = TypeVar("Result")

EMPTY, SPACE, HYPHEN = range(3)


class Full(Exception):
    """A kernel has run out of room."""


class Strings(NamedTuple):
    """String `s` is the UTF-8 `letters[starts[s]:starts[s + 1] - 1]`; a line feed follows each."""

    letters: Bytes
    starts: Int64s
    slots: Int32s  # Open addressing, a power of two in size; -1 marks a free slot.
    size: Int64s  # One number.

    def decode(self, numbers: Array) -> list[str]:
        starts = self.starts[numbers]
        text = self.letters[ranges(starts, self.starts[numbers + 1] - starts)]
        return text.tobytes().decode().split("\n")[:-1]

    def encode(self, words: Iterable[str]) -> Int64s:
        text = np.frombuffer("\n".join([*words, ""]).encode(), np.uint8)
        numbers = np.empty(np.count_nonzero(text == LINE_FEED), np.int64)
        _encode(self, text, numbers)
        return numbers


class Constants:
    """The strings of a model's rules. They have the same numbers in every batch."""

    def __init__(self) -> None:
        self._numbers = {"": EMPTY, " ": SPACE, "-": HYPHEN}

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def table(self, rows: Iterable[tuple[Any, ...]], **fields: type) -> Array:
        """The rows as records with these fields. A `str` becomes its number."""
        dtype = [(name, np.float64 if kind is float else np.int64) for name, kind in fields.items()]
        cells = [tuple(self.number(c) if isinstance(c, str) else c for c in row) for row in rows]
        return np.array(cells, dtype)

    def run(self, work: Callable[[Strings], Result], room: int) -> Result:
        """Do some work with these strings and room for more, and again with more if it runs out."""
        room += len(self._numbers)
        while True:
            slots = np.full(2 << (room - 1).bit_length(), -1, np.int32)
            starts, size = np.zeros(room + 1, np.int64), np.zeros(1, np.int64)
            strings = Strings(np.empty(16 * room, np.uint8), starts, slots, size)
            with suppress(Full):
                strings.encode(self._numbers)
                return work(strings)
            room *= 4


@kernel
def _encode(given: Strings, text: Bytes, numbers: Int64s) -> None:
    strings, start = by_reference(given), 0
    for line in range(len(numbers)):
        numbers[line] = read_line(strings, text, start)
        start += _size(strings, numbers[line]) + 1


@helper
def run_of(keys: Array, word: int) -> range:
    """Where a string is among sorted keys."""
    start, stop = 0, len(keys)
    while start < stop:
        middle = (start + stop) // 2
        start, stop = (middle + 1, stop) if keys[middle] < word else (start, middle)
    while stop < len(keys) and keys[stop] == word:
        stop += 1
    return range(start, stop)


@inlined
def bounds(strings: Strings, word: int) -> tuple[int, int]:
    return strings.starts[np.uint64(word)], strings.starts[np.uint64(word + 1)] - 1


@inlined
def _size(strings: Strings, word: int) -> int:
    start, stop = bounds(strings, word)
    return stop - start


@inlined
def _is_at(strings: Strings, word: int, place: int) -> bool:
    start, stop = bounds(strings, word)
    for offset in range(stop - start):
        if strings.letters[np.uint64(start + offset)] != strings.letters[np.uint64(place + offset)]:
            return False
    return True


@inlined
def _room(strings: Strings, size: int) -> int:
    """Where a new string starts. There is room for so many bytes, and a line feed."""
    start: int = strings.starts[strings.size[0]]
    if start + size >= len(strings.letters) or strings.size[0] + 1 == len(strings.starts):
        raise Full
    return start


@inlined
def _copy(text: Bytes, start: int, stop: int, letters: Bytes, to: int) -> int:
    for offset in range(stop - start):
        letters[np.uint64(to + offset)] = text[np.uint64(start + offset)]
    return to + stop - start


@helper
def _finish(strings: Strings, stop: int) -> int:
    """The number of the new string that ends here. It is kept only if it is like no other."""
    new: int = strings.size[0]
    start, key, mask = strings.starts[new], np.uint64(0), len(strings.slots) - 1
    for place in range(start, stop):
        key = (key ^ np.uint64(strings.letters[np.uint64(place)])) * GOLDEN
    slot = np.int64(key >> np.uint64(32)) & mask
    while strings.slots[slot] >= 0:
        old: Any = np.int64(strings.slots[slot])
        if _size(strings, old) == stop - start and _is_at(strings, old, start):
            return int(old)
        slot = slot + 1 & mask
    strings.letters[stop], strings.starts[new + 1] = LINE_FEED, stop + 1
    strings.slots[slot], strings.size[0] = new, new + 1
    return new


@helper
def read_line(strings: Strings, text: Bytes, start: int) -> int:
    """From `start` to the next line feed."""
    stop = start
    while text[stop] != LINE_FEED:
        stop += 1
    return _finish(strings, _copy(text, start, stop, strings.letters, _room(strings, stop - start)))


@helper
def _part(strings: Strings, word: int, start: int, stop: int) -> int:
    """Some of a word's bytes."""
    if start >= stop or stop - start == _size(strings, word):
        return word if start < stop else EMPTY
    letters = strings.letters
    return _finish(strings, _copy(letters, start, stop, letters, _room(strings, stop - start)))


@helper
def joined(strings: Strings, first: int, between: int, second: int) -> int:
    if not (between or second):
        return first
    place = _room(strings, _size(strings, first) + _size(strings, between) + _size(strings, second))
    for part in first, between, second:
        start, stop = bounds(strings, part)
        place = _copy(strings.letters, start, stop, strings.letters, place)
    return _finish(strings, place)


@helper
def spliced(strings: Strings, word: int, start: int, stop: int, byte: int) -> tuple[int, int]:
    """The bounds of a draft of the word, with a byte, unless it is 0, in place of `start:stop`.

    A draft is not stored, and lasts until the next string is made.
    """
    (first, last), letters = bounds(strings, word), strings.letters
    draft = _room(strings, last - first + 1)
    place = _copy(letters, first, start, letters, draft)
    letters[place] = byte
    place = _copy(letters, stop, last, letters, place + (byte != 0))
    letters[place] = LINE_FEED
    return draft, place


@helper
def spaced(strings: Strings, first: int, second: int) -> int:
    """Two phrases as one."""
    return joined(strings, first, SPACE, second) if first and second else first or second


@inlined
def starts_with(strings: Strings, word: int, prefix: int) -> bool:
    fits = _size(strings, prefix) <= _size(strings, word)
    return fits and _is_at(strings, prefix, strings.starts[word])


@inlined
def ends_with(strings: Strings, word: int, suffix: int) -> bool:
    start, stop = bounds(strings, word)
    place = stop - _size(strings, suffix)
    return place >= start and _is_at(strings, suffix, place)


@helper
def trimmed(strings: Strings, word: int, prefix: int, suffix: int) -> int:
    """The word without a prefix and a suffix, or EMPTY if it lacks either."""
    if not (starts_with(strings, word, prefix) and ends_with(strings, word, suffix)):
        return EMPTY
    start, stop = bounds(strings, word)
    return _part(strings, word, start + _size(strings, prefix), stop - _size(strings, suffix))


@helper
def split_last(strings: Strings, text: int, separator: int) -> tuple[int, int]:
    """What comes before the last separator, and what after. With none, all of it comes after."""
    (start, stop), byte = bounds(strings, text), strings.letters[strings.starts[separator]]
    for place in range(stop - 1, start - 1, -1):
        if strings.letters[place] == byte:
            return _part(strings, text, start, place), _part(strings, text, place + 1, stop)
    return EMPTY, text


@inlined
def _character(strings: Strings, place: int) -> tuple[int, int]:
    """The character at a byte, and the byte at which the next one starts."""
    lead: Any = np.int64(strings.letters[place])
    more = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)
    character = lead & 0x7F >> more
    for offset in range(more):
        character = character << 6 | strings.letters[place + 1 + offset] & 0x3F
    return character, place + 1 + more


@helper
def length(strings: Strings, word: int) -> int:
    count = 0
    for place in range(*bounds(strings, word)):
        count += strings.letters[place] & 0xC0 != 0x80
    return count


@helper
def cut(strings: Strings, word: int, at: int) -> tuple[int, int]:
    """`word[:at]` and `word[at:]`."""
    start, stop = bounds(strings, word)
    place = start
    while at > 0 and place < stop:
        place, at = _character(strings, place)[1], at - 1
    return _part(strings, word, start, place), _part(strings, word, place, stop)


@helper
def leading(strings: Strings, word: int, kinds: int) -> int:
    """How many characters in a row, from the first on, are of these kinds."""
    (place, stop), count = bounds(strings, word), 0
    while place < stop:
        character, place = _character(strings, place)
        if not kind_of(character) & kinds:
            break
        count += 1
    return count


@helper
def has(strings: Strings, word: int, kinds: int) -> bool:
    return leading(strings, word, ~kinds) < length(strings, word)


@helper
def is_alpha(strings: Strings, word: int) -> bool:
    return word != EMPTY and not has(strings, word, ~LETTER)


@helper
def is_lower(strings: Strings, word: int) -> bool:
    return has(strings, word, LOWER) and not has(strings, word, UPPER)


@helper
def is_upper(strings: Strings, word: int) -> bool:
    return has(strings, word, UPPER) and not has(strings, word, LOWER)


@helper
def recased(strings: Strings, word: int) -> int:
    """With its first letter in the other case."""
    start, stop = bounds(strings, word)
    character, rest = _character(strings, start)
    character = in_other_case(character)
    more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000)
    place, letters = _room(strings, more + 1 + stop - rest), strings.letters
    letters[place] = character >> 6 * more | (0xFF80 >> more if more else 0)
    for offset in range(1, more + 1):
        letters[place + offset] = character >> 6 * (more - offset) & 0x3F | 0x80
    return _finish(strings, _copy(letters, rest, stop, letters, place + more + 1))
