"""Merge the links of the two directions (Koehn, Och and Marcu 2003), exactly as atools does."""

from typing import NamedTuple

import numpy as np

from smt.formats.links.links import (
    MAX_POSITION,
    POSITION_BITS,
    LinkArrays,
    Links,
    MarkedLinks,
    key_of,
)
from smt.runtime.arrays import Bytes, Int64s, split_work
from smt.runtime.errors import SmtError, expect, expect_choice
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.runtime.job import Job

MERGES = ("intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and")
_INTERSECT, _UNION, _GROW, _FINAL, _FINAL_AND = range(len(MERGES))

# A link's state: which directions hold it. One that both hold is accepted, so growing sets both.
_FORWARD, _REVERSE, _ACCEPTED = 1, 2, 3
_PAST_THE_END = 1 << 2 * POSITION_BITS
_LINKS_AT_ONCE = 100_000


class _Union(NamedTuple):
    """The ordered links that either direction gives one pair."""

    keys: Int64s
    states: Bytes
    source_linked: Bytes
    target_linked: Bytes


def merge(forward: Links, reverse: Links, method: str, *, threads: int | None = None) -> Links:
    """Combine two alignments. The result is ordered by source position and then target position.

    Args:
        forward, reverse: The links of the same pairs, both given as source-target.
        method: "intersect", "union", "grow-diag", "grow-diag-final" or "grow-diag-final-and".
        threads: How many to use.
    """
    for links in forward, reverse:
        expect(links, Links, "Links, such as smt.Links.of(lists)")
    job = Job.current(threads)
    expect_choice(method, "merge", MERGES)
    if len(forward) != len(reverse):
        raise SmtError(f"cannot merge the links of {len(forward):,} and {len(reverse):,} pairs")

    def merge_chunk(span: tuple[int, int]) -> Links:
        return _merged(forward.between(*span).ordered(), reverse.between(*span).ordered(), method)

    chunks = split_work(forward.offsets + reverse.offsets, _LINKS_AT_ONCE)
    return Links.join(list(job.map(merge_chunk, chunks)))


def _merged(forward: Links, reverse: Links, method: str) -> Links:
    room = len(forward.source) + len(reverse.source)
    out = MarkedLinks.room_for(room, len(forward))
    linked = np.zeros((2, MAX_POSITION + 1), np.uint8)
    union = _Union(np.empty(room, np.int64), np.empty(room, np.uint8), linked[0], linked[1])
    _merge(forward.arrays, reverse.arrays, MERGES.index(method), union, out.arrays)
    return out.filled().links


@inlined
def _accept(union: _Union, link: int) -> None:
    union.states[link] = _ACCEPTED
    union.source_linked[union.keys[link] >> POSITION_BITS] = 1
    union.target_linked[union.keys[link] & MAX_POSITION] = 1


@inlined
def _linked_words(union: _Union, link: int) -> int:
    """How many of this link's two words already have an accepted link."""
    key = union.keys[link]
    return int(union.source_linked[key >> POSITION_BITS] + union.target_linked[key & MAX_POSITION])


@inlined
def _has_neighbour(union: _Union, size: int, link: int) -> bool:
    source, target = union.keys[link] >> POSITION_BITS, union.keys[link] & MAX_POSITION
    while link > 0 and union.keys[link - 1] >> POSITION_BITS >= source - 1:
        link -= 1
    while link < size and union.keys[link] >> POSITION_BITS <= source + 1:
        if union.states[link] == _ACCEPTED and abs((union.keys[link] & MAX_POSITION) - target) <= 1:
            return True
        link += 1
    return False


@helper
def _unite(forward: LinkArrays, reverse: LinkArrays, pair: int, union: _Union) -> int:
    """Fill `union`, accept the links that both directions hold, and return its size."""
    left, right, size = forward.offsets[pair], reverse.offsets[pair], 0
    while True:
        left_key = key_of(forward, left) if left < forward.offsets[pair + 1] else _PAST_THE_END
        right_key = key_of(reverse, right) if right < reverse.offsets[pair + 1] else _PAST_THE_END
        key = min(left_key, right_key)
        if key == _PAST_THE_END:
            return size
        union.keys[size] = key
        union.states[size] = _FORWARD * (left_key == key) + _REVERSE * (right_key == key)
        if left_key == right_key:
            _accept(union, size)
        left += left_key == key
        right += right_key == key
        size += 1


@helper
def _grow(union: _Union, size: int, method: int) -> None:
    """Accept links that touch an accepted one and give a word its first link, until none is left.

    The final step then takes, touching or not, those with one such word ("and": with two).
    """
    growing = True
    while growing:
        growing = False
        for link in range(size):
            if _linked_words(union, link) < 2 and _has_neighbour(union, size, link):
                _accept(union, link)
                growing = True
    if method != _GROW:
        most_linked = 1 if method == _FINAL else 0
        for direction in range(_FORWARD, _REVERSE + 1):
            for link in range(size):
                if union.states[link] == direction and _linked_words(union, link) <= most_linked:
                    _accept(union, link)


@kernel
def _merge(
    forward: LinkArrays, reverse: LinkArrays, method: int, union: _Union, out: LinkArrays
) -> None:
    written = 0
    for pair in range(len(out.offsets) - 1):
        size = _unite(forward, reverse, pair, union)
        if method >= _GROW:
            _grow(union, size, method)
        for link in range(size):
            source, target = union.keys[link] >> POSITION_BITS, union.keys[link] & MAX_POSITION
            union.source_linked[source] = union.target_linked[target] = 0
            out.source[written], out.target[written] = source, target
            written += method == _UNION or union.states[link] == _ACCEPTED
        out.offsets[pair + 1] = written
