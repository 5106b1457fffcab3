"""Find the tokens of UTF-8 text in kernels, eight bytes at a time."""

import numpy as np

from smt.runtime.arrays import Bytes
from smt.runtime.jit.intrinsics import trailing_zeros
from smt.runtime.jit.kernel import inlined

LINE_FEED = 10

_EVERY_BYTE = 0x0101010101010101
_EXCLAMATION_MARKS = np.uint64(ord("!") * _EVERY_BYTE)
_HIGH_BITS = np.uint64(0x80 * _EVERY_BYTE)


@inlined
def is_space(byte: int) -> bool:
    return byte <= 32 and (byte == 32 or 9 <= byte <= 13)


@inlined
def skip_blanks(text: Bytes, place: int) -> int:
    """The start of the next token, or the end of the line."""
    while text[np.uint64(place)] != LINE_FEED and is_space(text[np.uint64(place)]):
        place += 1
    return place


@inlined
def eight_bytes(text: Bytes, start: int) -> np.uint64:
    """The first is the lowest. The compiler makes this a single load."""
    value = np.uint64(0)
    for offset in range(8):
        value |= np.uint64(text[np.uint64(start + offset)]) << np.uint64(8 * offset)
    return value


@inlined
def token_end(text: Bytes, start: int) -> int:
    """The first white space from `start` on. There must be one."""
    end = start
    while end + 8 <= len(text):
        chunk = eight_bytes(text, end)
        below_printable = (chunk - _EXCLAMATION_MARKS) & ~chunk & _HIGH_BITS
        if below_printable:
            end += np.int64(trailing_zeros(below_printable)) >> 3  # type: ignore[assignment]
            break
        end += 8
    while not is_space(text[np.uint64(end)]):
        end += 1
    return end
