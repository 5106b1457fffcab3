"""Write words and numbers into bytes, in kernels. Each function returns where it stopped."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.formats.scan import LINE_FEED, eight_bytes
from smt.runtime.arrays import Bytes, Int32s, Int64s
from smt.runtime.jit.kernel import inlined

NUMBER_ROOM = 20  # Bytes that hold any number, with a separator.

_MINUS, _POINT, _ZERO = b"-.0"


class PackedTexts(NamedTuple):
    """Text `n` is `letters[starts[n]:starts[n + 1] - 1]`."""

    letters: Bytes
    starts: Int64s

    @classmethod
    def of(cls, texts: Iterable[str]) -> "PackedTexts":
        letters = np.frombuffer("\n".join([*texts, " " * 8]).encode(), np.uint8)
        return cls(letters, np.append(0, np.flatnonzero(letters == LINE_FEED) + 1))

    def room(self, texts: Int32s, numbers: int) -> Bytes:
        """Enough for these texts, each with a separator, and so many numbers."""
        size = (self.starts[1:].take(texts) - self.starts.take(texts)).sum()
        return np.empty(size + NUMBER_ROOM * numbers + 8, np.uint8)


@inlined
def write_text(spellings: PackedTexts, text: int, out: Bytes, place: int) -> int:
    start = spellings.starts[text]
    length: int = spellings.starts[text + 1] - start - 1
    for done in range(0, length, 8):  # Eight bytes at a time; later writes cover the excess.
        chunk = eight_bytes(spellings.letters, start + done)
        for offset in range(8):
            out[np.uint64(place + done + offset)] = chunk >> np.uint64(8 * offset)
    return place + length


@inlined
def write_decimal(value: float, decimals: int, out: Bytes, place: int) -> int:
    """With up to seven decimals, and up to nine digits before the point."""
    scale = 10**decimals
    units = np.uint64(min(abs(value), 1e9 - 1) * scale + 0.5)
    out[place] = _MINUS
    place += value < 0
    point, limit = place + 1, np.uint64(10 * scale)
    while units >= limit:
        point, limit = point + 1, limit * np.uint64(10)
    for digit in range(point + decimals, point, -1):
        out[np.uint64(digit)] = np.uint64(_ZERO) + units % np.uint64(10)
        units //= np.uint64(10)
    out[point] = _POINT
    for digit in range(point - 1, place - 1, -1):
        out[np.uint64(digit)] = np.uint64(_ZERO) + units % np.uint64(10)
        units //= np.uint64(10)
    return point + 1 + decimals
