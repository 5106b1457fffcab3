"""The usual text of word links: a line of `i-j` for each sentence pair."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from smt.formats.in_step import count_lines
from smt.formats.links.links import MAX_POSITION, LinkArrays, Links, MarkedLinks, put_link
from smt.formats.scan import LINE_FEED
from smt.runtime.arrays import Bools, Bytes
from smt.runtime.errors import SmtError
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import SERIAL, Job
from smt.runtime.memory import keep_freed_blocks

Result = TypeVar("Result")

_SPACE, _ZERO, _DASH, _QUERY, _P = b" 0-?p"


@inlined
def read_number(text: Bytes, place: int, most: int) -> tuple[int, int]:
    """The number written at `place`, and the place after it. Over `most` if there is none."""
    value, start = 0, place
    while _ZERO <= text[np.uint64(place)] <= _ZERO + 9 and value <= most:
        value = 10 * value + text[np.uint64(place)] - _ZERO
        place += 1
    return (value if place > start else most + 1), place


@kernel
def _parse(text: Bytes, out: LinkArrays) -> int:
    """Return the place of the first fault, or -1."""
    place = count = lines = 0
    while place < len(text):
        if text[np.uint64(place)] > _SPACE:
            start = place
            source, place = read_number(text, place, MAX_POSITION)
            mark = text[np.uint64(place)]
            if source > MAX_POSITION or (mark != _DASH and mark != _QUERY and mark != _P):
                return start
            target, place = read_number(text, place + 1, MAX_POSITION)
            if target > MAX_POSITION or text[np.uint64(place)] > _SPACE:
                return start
            put_link(out, count, source, target, mark == _DASH)
            count += 1
        if text[np.uint64(place)] == LINE_FEED:
            lines += 1
            out.offsets[lines] = count
        place += 1
    return -1


def _as_written(block: bytes, name: str, first_line: int) -> MarkedLinks:
    if block and not block.endswith(b"\n"):
        block += b"\n"
    out = MarkedLinks.room_for(len(block) // 4, count_lines(block))
    if (fault := _parse(np.frombuffer(block, np.uint8), out.arrays)) >= 0:
        line = first_line + block.count(b"\n", 0, fault)
        found = block[fault : fault + 40].split()[0].decode(errors="ignore")
        raise SmtError(
            f"{name}, line {line}: {found!r} is not a link; write 3-4 for a sure link and 3?4 or "
            f"3p4 for a possible one, with positions up to {MAX_POSITION:,}"
        )
    return out.filled()


def parse_links(block: bytes, name: str = "the links", first_line: int = 1) -> MarkedLinks:
    """Lines of `i-j` links, with `i?j` or `ipj` as possible. The result is ordered."""
    return _as_written(block, name, first_line).ordered()


def map_parsed(
    function: Callable[..., Result],
    steps: Iterable[Sequence[bytes]],
    names: Sequence[str],
    job: Job = SERIAL,
) -> Iterator[Result]:
    """Call `function` on threads with each step's links: a block from each file, unordered."""

    def numbered() -> Iterator[tuple[Sequence[bytes], int]]:
        line = 1
        for blocks in steps:
            yield blocks, line
            line += count_lines(blocks[0])

    def call(step: tuple[Sequence[bytes], int]) -> Result:
        return function(*(_as_written(block, name, step[1]) for block, name in zip(step[0], names)))

    keep_freed_blocks()
    return job.map(call, numbered())


@inlined
def _write_number(value: int, text: Bytes, place: int) -> int:
    end = place + 1 + (value > 9) + (value > 99) + (value > 999) + (value > 9999)
    rest = np.uint32(value)
    for digit in range(end - 1, place - 1, -1):
        text[np.uint64(digit)] = _ZERO + rest % np.uint32(10)
        rest = np.uint32(rest // np.uint32(10))
    return end


@kernel
def _format(links: LinkArrays, text: Bytes) -> int:
    place = 0
    for pair in range(len(links.offsets) - 1):
        start, stop = links.offsets[pair], links.offsets[pair + 1]
        for link in range(start, stop):
            place = _write_number(links.source[np.uint64(link)], text, place)
            text[np.uint64(place)] = _DASH if links.sure[np.uint64(link)] else _QUERY
            place = _write_number(links.target[np.uint64(link)], text, place + 1) + 1
            text[np.uint64(place - 1)] = _SPACE
        place += start == stop
        text[place - 1] = LINE_FEED
    return place


def format_links(links: Links, sure: Bools | None = None) -> bytes:
    """A line for each pair, with its links in the order given: `i-j`, or `i?j` if not `sure`."""
    text = np.empty(12 * len(links.source) + len(links), np.uint8)
    marks = MarkedLinks.all_sure(links).sure if sure is None else sure
    return text[: _format(MarkedLinks(links.checked(), marks).arrays, text)].tobytes()
