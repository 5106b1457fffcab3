"""GIZA++'s `A3.final` files: a header, the target sentence, then source words with their links."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.formats.links.alignments import Alignments
from smt.formats.links.links import MAX_POSITION, LinkArrays, MarkedLinks, put_link
from smt.formats.links.pharaoh import read_number
from smt.formats.scan import LINE_FEED, skip_blanks, token_end
from smt.runtime.arrays import Bytes
from smt.runtime.errors import SmtError
from smt.runtime.jit.kernel import inlined, kernel

HEADER = re.compile(rb"\s*#\s*Sentence\s+pair\s*\((\d{1,15})\)", re.I)
_NULL = re.compile(rb"\s*NULL\s", re.I)
_OPEN, _CLOSE, _SPACE = tuple(b"({"), tuple(b"})"), ord(" ")


class _Pair(NamedTuple):
    target: bytes
    linked: bytes
    line: int  # That of `linked`.


def parse_giza(lines: Iterable[bytes], name: str) -> Alignments:
    """Pairs are put in order of number, so MGIZA's parts may simply be joined."""
    by_number = _pairs(lines, name)
    numbers = sorted(by_number)
    pairs = [by_number[number] for number in numbers]
    text = np.frombuffer(b"\n".join([*(pair.linked for pair in pairs), b""]), np.uint8)
    source, out = np.empty_like(text), MarkedLinks.room_for(len(text) // 2, len(pairs))
    parsed, length = _parse(text, source, out.arrays)
    if parsed < len(pairs):
        raise _malformed(name, pairs[parsed].line)
    marked = out.filled()
    furthest = marked.links.extents()[:, 1] - 1
    for pair, position in zip(pairs, furthest.tolist()):
        if position > len(pair.target.split()):
            raise SmtError(f"{name}, line {pair.line}: the line above has no word {position}")
    sides = source[:length].tobytes(), b"\n".join([*(pair.target for pair in pairs), b""])
    return Alignments.from_one_based(name, np.array(numbers, np.int64), marked, sides)


def _pairs(lines: Iterable[bytes], name: str) -> dict[int, _Pair]:
    pairs: dict[int, _Pair] = {}
    numbered = enumerate(lines, 1)
    for line, text in numbered:
        if not text.strip():
            continue
        if not (header := HEADER.match(text)):
            raise SmtError(f"{name}, line {line}: expected `# Sentence pair (N) ...`")
        if (number := int(header[1])) in pairs:
            raise SmtError(f"{name}, line {line}: a second sentence pair {number}")
        pairs[number] = _Pair(next(numbered, (0, b""))[1], next(numbered, (0, b""))[1], line + 2)
        if not _NULL.match(pairs[number].linked):
            raise _malformed(name, line + 2)
    return pairs


def _malformed(name: str, line: int) -> SmtError:
    return SmtError(
        f"{name}, line {line}: expected `NULL ({{ 3 }}) word ({{ 1 2 }}) ...`, "
        f"with positions from 1 to {MAX_POSITION:,}"
    )


@inlined
def _is_at(text: Bytes, place: int, mark: tuple[int, ...]) -> bool:
    return bool(text[place] == mark[0] and text[place + 1] == mark[1])


@kernel
def _parse(text: Bytes, words: Bytes, out: LinkArrays) -> tuple[int, int]:
    """Part the words, less NULL, from their links. Return the lines read and the bytes written."""
    place = written = count = 0
    for pair in range(len(out.offsets) - 1):
        source, place = 0, skip_blanks(text, place)
        while text[place] != LINE_FEED:
            end = token_end(text, place)
            if source:
                for index in range(place, end + 1):
                    words[written] = text[index] if index < end else _SPACE
                    written += 1
            place = skip_blanks(text, end)
            if source > MAX_POSITION or not _is_at(text, place, _OPEN):
                return pair, written
            place = skip_blanks(text, place + 2)
            while not _is_at(text, place, _CLOSE):
                target, end = read_number(text, place, MAX_POSITION)
                if not 1 <= target <= MAX_POSITION:
                    return pair, written
                put_link(out, count, source, target, True)
                count, place = count + 1, skip_blanks(text, end)
            source, place = source + 1, skip_blanks(text, place + 2)
        words[written], out.offsets[pair + 1] = LINE_FEED, count
        written, place = written + 1, place + 1
    return len(out.offsets) - 1, written
