"""How often each target phrase occurs, in four bytes for each that occurs more than once.

A slot of the hash table has 24 bits of the phrase's key, and 8 for the logarithm of its count.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.phrases.side import LinkedSide
from smt.phrases.suffixes import Part, Suffixes
from smt.phrases.table import phrase_keys
from smt.phrases.weighting import Weighting
from smt.runtime.arrays import UInt64s, offsets_of, owners_of, ranges
from smt.runtime.disk import joined, zeros
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job
from smt.text.sentences import Sentences

Counts = NDArray[np.uint32]

_STEPS = 14  # In a unit of the logarithm.
_LOAD = 0.7
_LOW_BYTE = np.uint64(0xFF)


def count_phrases(side: LinkedSide, weighting: Weighting, job: Job) -> Counts:
    """An occurrence in the lightest corpus counts 1."""
    corpora, weights = side.offsets[weighting.offsets], weighting.multiples()
    suffixes = Suffixes.of(side.words, len(side.literals), job)

    def counted(part: Part) -> UInt64s:
        """The keys, with the count in place of the lowest byte."""
        lows, highs, lengths = suffixes.phrases(side.words, part, 1)
        # Some occurrence must lie within a sentence, and nearly always the middle one tells.
        starts = suffixes.positions[(lows + highs) // 2]
        inside = starts + lengths <= side.offsets[owners_of(side.offsets, starts) + 1]
        kept = (highs - lows > 1) & inside
        words = side.words[ranges(starts[kept], lengths[kept])]
        keys = phrase_keys(Sentences(words, offsets_of(lengths[kept])))
        sums = np.append(0, weights[owners_of(corpora, suffixes.positions[slice(*part)])].cumsum())
        counts = sums[highs[kept] - part[0]] - sums[lows[kept] - part[0]]
        steps = np.rint(_STEPS * np.log(counts)).clip(max=255).astype(np.uint64)
        return np.asarray(keys & ~_LOW_BYTE | steps)

    entries = joined(job.map(counted, suffixes.parts()), np.uint64)
    slots = zeros(int(len(entries) / _LOAD) + 1, np.uint32)
    _fill(entries, slots)
    return slots


@inlined
def _slot_of(slots: Counts, key: Any) -> Any:
    """The one that holds this key, or the free one where it belongs."""
    slot = (key >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32)
    while slots[slot] and (slots[slot] ^ np.uint32(key)) >> np.uint32(8):
        slot = slot + np.uint64(1) if slot + np.uint64(1) < len(slots) else np.uint64(0)
    return slot


@kernel
def _fill(entries: UInt64s, slots: Counts) -> None:
    for entry in entries:
        slots[_slot_of(slots, entry)] = np.uint32(entry)


@inlined
def log_count(slots: Counts, key: Any) -> float:
    """0 for a phrase that is not listed."""
    return float(slots[_slot_of(slots, key)] & np.uint32(0xFF)) / _STEPS
