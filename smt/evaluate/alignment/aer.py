"""Precision, recall, F1 and alignment error rate (Och and Ney 2003).

With A the links given, S the sure gold links and P the possible ones, S included:
precision = |A∩P| / |A|, recall = |A∩S| / |S|, AER = 1 - (|A∩S| + |A∩P|) / (|A| + |S|).
"""

from typing import NamedTuple

import numpy as np

from smt.formats.links.links import POSITION_BITS, LinkArrays, Links, MarkedLinks, key_of
from smt.runtime.arrays import GOLDEN, Array, Bytes, Float64s, Int32s, Int64s, split_work
from smt.runtime.errors import SmtError, expect
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import SERIAL, Job

# A link's grade: how the gold marks it.
WRONG, POSSIBLE, SURE = range(3)
# The counts that add up over pairs: |A|, |S|, |A∩P| and |A∩S|.
GIVEN, WANTED, ALLOWED, FOUND = range(4)

_SEEN, _FLAG_BITS = 4, 3  # POSSIBLE and SURE are the other two flags.
_TURN_SHIFT = 2 * POSITION_BITS + _FLAG_BITS
_LAST_KEY = np.uint64((1 << 2 * POSITION_BITS) - 1)
_LEAST_SLOTS = 4096  # So that links seldom collide.
_LINKS_AT_ONCE = 1 << 21


class LinkScore(NamedTuple):
    """Precision, recall, F1 and alignment error rate, as percentages."""

    precision: float
    recall: float
    f1: float
    aer: float


class Grading(NamedTuple):
    grades: Bytes  # One for each link.
    counts: Int32s  # A row for each pair.


def score_links(links: Links, gold: Links | MarkedLinks) -> LinkScore:
    """Score links in memory. For files, see `score_files`.

    Args:
        links: As `Aligner.align` gives them.
        gold: The right links of the same pairs. Plain `Links` all count as sure.
    """
    gold = MarkedLinks.all_sure(gold) if isinstance(gold, Links) else gold
    expect(links, Links, "Links, as Aligner.align gives them (score_files takes files)")
    expect(gold, MarkedLinks, "the gold as Links or MarkedLinks (score_files takes files)")
    counts = grade(links.checked(), MarkedLinks(gold.links.checked(), gold.sure)).counts
    return LinkScore(*measures(counts.sum(axis=0)).tolist())


def grade(links: Links, gold: MarkedLinks, job: Job = SERIAL) -> Grading:
    """Look each link up in the gold. Order does not matter, and a repeated link counts once."""
    if len(links) != gold.size:
        raise SmtError(f"the links cover {len(links):,} pairs but the gold {gold.size:,}")
    out = Grading(np.empty(len(links.source), np.uint8), np.empty((len(links), 4), np.int32))
    offsets = links.offsets + gold.links.offsets
    slots = max(_LEAST_SLOTS, 2 << int(np.diff(offsets).max(initial=0)).bit_length())

    def grade_span(span: tuple[int, int]) -> None:
        _grade(links.arrays, gold.arrays, *span, np.zeros(slots, np.int64), out)

    list(job.map(grade_span, split_work(offsets, _LINKS_AT_ONCE)))
    return out


@inlined
def _flag(table: Int64s, turn: int, key: int, flags: int) -> int:
    """Add flags to a link's entry in a hash table, and return those that it had.

    An entry packs a generation (`turn`), a key and flags. Each pair has a new generation, and older
    entries count as empty, so the table is never cleared.
    """
    entry, mask = turn << _TURN_SHIFT | key << _FLAG_BITS, np.uint64(len(table) - 1)
    slot = np.uint64(key) * GOLDEN >> np.uint64(32) & mask
    # The same turn with another key, in one test: a second branch would be mispredicted.
    while np.uint64(((table[slot] ^ entry) >> _FLAG_BITS) - 1) < _LAST_KEY:
        slot = slot + np.uint64(1) & mask
    earlier: int = max(table[slot] - entry, 0)
    table[slot] = entry | earlier | flags
    return earlier


@kernel
def _grade(
    links: LinkArrays, gold: LinkArrays, start: int, stop: int, table: Int64s, out: Grading
) -> None:
    for pair in range(start, stop):
        turn = pair - start + 1
        given = wanted = allowed = found = 0
        for link in range(gold.offsets[pair], gold.offsets[pair + 1]):
            flags = POSSIBLE | SURE * gold.sure[np.uint64(link)]
            wanted += flags & ~_flag(table, turn, key_of(gold, link), flags) & SURE != 0
        for link in range(links.offsets[pair], links.offsets[pair + 1]):
            flags = _flag(table, turn, key_of(links, link), _SEEN)
            out.grades[np.uint64(link)] = min(flags & ~_SEEN, SURE)
            given += flags < _SEEN
            allowed += flags & (_SEEN | POSSIBLE) == POSSIBLE
            found += flags == POSSIBLE | SURE
        out.counts[pair, GIVEN], out.counts[pair, WANTED] = given, wanted
        out.counts[pair, ALLOWED], out.counts[pair, FOUND] = allowed, found


def _ratio(part: Array, whole: Array) -> Float64s:
    return np.asarray(np.divide(part, whole, out=np.zeros(np.shape(whole)), where=whole > 0))


def link_errors(counts: Array) -> Array:
    """Wrong links plus missed sure links: the numerator of AER."""
    wrong = counts[..., GIVEN] - counts[..., ALLOWED]
    return np.asarray(wrong + counts[..., WANTED] - counts[..., FOUND])


def error_rate(counts: Array) -> Float64s:
    return 100 * _ratio(link_errors(counts), counts[..., GIVEN] + counts[..., WANTED])


def measures(counts: Array) -> Float64s:
    """The fields of a `LinkScore`, in place of the four counts on the last axis."""
    precision = 100 * _ratio(counts[..., ALLOWED], counts[..., GIVEN])
    recall = 100 * _ratio(counts[..., FOUND], counts[..., WANTED])
    f1 = _ratio(2 * precision * recall, precision + recall)
    return np.stack([precision, recall, f1, error_rate(counts)], axis=-1)
