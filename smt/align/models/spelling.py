"""The spelling bonus, which links names and cognates before any count does.

Dice is the coefficient of two words' sets of letter pairs (Adamson and Boreham 1974), and

    lift(y | x) = 1 + spelling * max(0, (Dice(x, y) - 0.25) / 0.75)³ / P(y)
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from smt.align.tables.batches import Cells, Side, Sides, in_lanes
from smt.runtime.arrays import Float32s
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import common_bits, larger, load, repeat, store

SIGNATURE_WORDS = 4  # Of 32 bits.


class Signatures(NamedTuple):
    """One side of a chunk."""

    signatures: Float32s  # [batch, position, SIGNATURE_WORDS, lane]
    sizes: Float32s  # [batch, position, lane]: the bits set in each signature.
    bonuses: Float32s  # [batch, position, lane]: spelling / P(word)


def spellings_in(side: Side, signatures: Float32s, frequencies: Float32s, by: float) -> Signatures:
    found = in_lanes(signatures, side)
    sizes = np.bitwise_count(found.view(np.uint32)).sum(axis=2, dtype=np.float32)
    return Signatures(found, sizes, by / frequencies.take(side.words))


def signatures_of(words: Sequence[str], weight: float) -> Float32s:
    """A hashed bit for each pair of adjacent letters in ASCII, the word's two ends included."""
    bits = np.zeros((len(words), 32 * SIGNATURE_WORDS), np.bool_)
    if weight:
        text = "\n".join(["", *words, ""])
        spellings = {ord(letter): anyascii(letter).replace("\n", "") for letter in set(text)}
        text = text.translate({**spellings, ord("\n"): "\n"}).lower()
        letters = np.frombuffer(text.encode(), np.uint8).astype(np.uint32)
        hashes = (letters[:-1] << 8 | letters[1:]) * np.uint32(0x9E3779B1)
        bits[np.cumsum(letters[:-1] == ord("\n")) - 1, hashes >> 25] = True
    return np.packbits(bits, axis=1).view(np.float32)


@kernel
def spelling_bonus(sides: Sides, left: Signatures, right: Signatures, out: Cells) -> None:
    """Set each cell to that lift, in both directions."""
    (source, target), (forward, reverse) = sides, out
    for batch in range(len(forward)):
        for i in range(source.longest[batch]):
            for j in range(target.longest[batch]):
                common = repeat(0)
                for part in range(SIGNATURE_WORDS):
                    own = load(left.signatures, (batch, i, part))
                    common += common_bits(own, load(right.signatures, (batch, j, part)))
                sizes = load(left.sizes, (batch, i)) + load(right.sizes, (batch, j))
                dice = 2 * common / larger(sizes, 1)
                likeness = larger(dice - 0.25, 0) * (1 / 0.75)
                likeness *= likeness * likeness
                inside = load(source.inside, (batch, i)) * load(target.inside, (batch, j))
                ahead = 1 + likeness * load(right.bonuses, (batch, j))
                back = 1 + likeness * load(left.bonuses, (batch, i))
                store(forward, (batch, j, i), inside * ahead)
                store(reverse, (batch, i, j), inside * back)
