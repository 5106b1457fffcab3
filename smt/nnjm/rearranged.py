"""The NNJM reads the source with its words at new places, and the links must follow them."""

from typing import Any

import numpy as np

from smt.phrases.side import LinkedSide
from smt.runtime.arrays import Array, Int64s, owners_of
from smt.runtime.jit.kernel import inlined, kernel
from smt.text.sentences import Sentences


def with_links_moved(target: LinkedSide, source: Sentences, places: Int64s) -> LinkedSide:
    """All but `high`, which the NNJM does not read."""
    starts = source.offsets[owners_of(target.offsets, np.arange(len(target.words)))]
    firsts, links = starts + target.low, target.links.astype(np.uint32)
    move_links(places, np.arange(len(links) + 1), firsts, links)
    return target._replace(low=(firsts - starts).astype(np.int8), links=links.astype(np.uint8))


@kernel
def move_links(places: Int64s, offsets: Int64s, firsts: Int64s, links: Array) -> None:
    """Bit `k` of each of `links[offsets[n]:offsets[n + 1]]` stands for token `firsts[n] + k`.

    Both are changed to tell of the tokens' new places. A bit that no longer fits is lost.
    """
    for run in range(len(firsts)):
        first, linked = firsts[run], 0
        for word in range(offsets[run], offsets[run + 1]):
            linked |= links[word]
        lowest, shift = _lowest_place(places, first, linked)
        if shift:
            firsts[run] = lowest
            for word in range(offsets[run], offsets[run + 1]):
                bits, links[word], token = np.int64(links[word]), 0, first
                while bits:
                    links[word] |= (bits & 1) << min(places[token] - lowest, 63)
                    bits, token = bits >> 1, token + 1


@inlined
def _lowest_place(places: Int64s, token: int, bits: Any) -> tuple[int, bool]:
    """Also whether any of these tokens has moved."""
    lowest, moved = len(places), False
    while bits:
        if bits & 1:
            lowest, moved = min(lowest, places[token]), moved or places[token] != token
        bits, token = bits >> 1, token + 1
    return lowest, moved
