"""The word tables' values for a chunk's cells, backed off as `lexicon` describes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.models.batches import Side, in_lanes
from smt.align.models.lexicon import FormTable
from smt.align.models.recipes import Recipe
from smt.align.models.words import SIGNATURE_WORDS, Traits
from smt.align.tables.pairs import PairTable, bucket_of, find_entry, hash_of
from smt.runtime.arrays import Float32s, Int32s
from smt.runtime.jit.kernel import helper, kernel
from smt.runtime.jit.simd import LANES, common_bits, lane_array, larger, load, repeat, store

UInt32s = NDArray[np.uint32]

_CHANCE_LIKENESS = 0.25


class _Spellings(NamedTuple):
    """One side's words, as the last step of backing off sees them."""

    signatures: Float32s  # [batch, position, SIGNATURE_WORDS, lane]
    sizes: Float32s  # [batch, position, lane]: the bits set in each signature.
    bonuses: Float32s  # [batch, position, lane]: the lift for being spelt the same.


@kernel
def _start(
    source: Side,
    target: Side,
    left: _Spellings,
    right: _Spellings,
    forward: Float32s,
    reverse: Float32s,
) -> None:
    """Set each cell to 1 and a bonus, which grows with the share of letter pairs in common."""
    for batch in range(len(forward)):
        for i in range(source.longest[batch]):
            for j in range(target.longest[batch]):
                common = repeat(0)
                for part in range(SIGNATURE_WORDS):
                    own = load(left.signatures, (batch, i, part))
                    common += common_bits(own, load(right.signatures, (batch, j, part)))
                sizes = load(left.sizes, (batch, i)) + load(right.sizes, (batch, j))
                dice = 2 * common / larger(sizes, 1)
                likeness = larger(dice - _CHANCE_LIKENESS, 0) * (1 / (1 - _CHANCE_LIKENESS))
                likeness *= likeness * likeness
                inside = load(source.inside, (batch, i)) * load(target.inside, (batch, j))
                ahead = 1 + likeness * load(right.bonuses, (batch, j))
                back = 1 + likeness * load(left.bonuses, (batch, i))
                store(forward, (batch, j, i), inside * ahead)
                store(reverse, (batch, i, j), inside * back)


class _Batch(NamedTuple):
    """Working memory for looking up one batch in one level."""

    keys: Int32s  # [target position, lane]
    hashes: UInt32s  # [target position, lane]
    rests: Float32s  # [target position, lane]
    rows: UInt32s  # [first bucket or number of buckets, lane], of one source position.
    rest: Float32s  # [1, lane], of the same.
    buckets: UInt32s  # [target position, lane]
    found: Float32s  # [direction, target position, lane]


@helper
def _find_row(table: PairTable, m: int, work: _Batch) -> None:
    """Look one source position up with every target position."""
    for j in range(m):
        for lane in range(LANES):
            hashed = work.hashes[j, lane]
            work.buckets[j, lane] = bucket_of(work.rows[0, lane], work.rows[1, lane], hashed)
    for j in range(m):
        for lane in range(LANES):
            entry = find_entry(table, np.uint64(work.buckets[j, lane]), work.keys[j, lane])
            ahead, back = table.values[entry, 0], table.values[entry, 1]
            work.found[0, j, lane], work.found[1, j, lane] = ahead, back


@kernel
def _refine(
    level: FormTable,
    source: Side,
    target: Side,
    source_keys: Int32s,
    target_keys: Int32s,
    forward: Float32s,
    reverse: Float32s,
    work: _Batch,
) -> None:
    """Put one level in front of those that the cells already hold."""
    rows = level.table.rows
    for batch, m in enumerate(target.longest):
        for j in range(m):
            for lane in range(LANES):
                key = work.keys[j, lane] = target_keys[target.words[batch, j, lane]]
                work.hashes[j, lane], work.rests[j, lane] = hash_of(key), level.target_rest[key]
        for i in range(source.longest[batch]):
            for lane in range(LANES):
                key = source_keys[source.words[batch, i, lane]]
                work.rows[0, lane], work.rows[1, lane] = rows[key], rows[key + 1] - rows[key]
                work.rest[0, lane] = level.source_rest[key]
            _find_row(level.table, m, work)
            for j in range(m):
                inside = load(source.inside, (batch, i)) * load(target.inside, (batch, j))
                backed_off = load(work.rest, 0) * load(forward, (batch, j, i))
                store(forward, (batch, j, i), inside * load(work.found, (0, j)) + backed_off)
                backed_off = load(work.rests, j) * load(reverse, (batch, i, j))
                store(reverse, (batch, i, j), inside * load(work.found, (1, j)) + backed_off)


def _spellings(side: Side, traits: Traits, recipe: Recipe) -> _Spellings:
    signatures = in_lanes(traits.signatures, side)
    sizes = np.bitwise_count(signatures.view(np.uint32)).sum(axis=2, dtype=np.float32)
    return _Spellings(signatures, sizes, recipe.spelling / traits.frequencies.take(side.words))


def look_up(
    levels: list[FormTable], sides: tuple[Side, Side], traits: tuple[Traits, Traits], recipe: Recipe
) -> tuple[Float32s, Float32s]:
    """Each direction's lifts, as [batch, generated position, given position, lane]."""
    source, target = sides
    (batches, n, _), m = source.words.shape, target.words.shape[1]
    forward, reverse = lane_array(batches, m, n), lane_array(batches, n, m)
    left, right = _spellings(source, traits[0], recipe), _spellings(target, traits[1], recipe)
    _start(source, target, left, right, forward, reverse)
    work = _Batch(
        keys=np.empty((m, LANES), np.int32),
        hashes=np.empty((m, LANES), np.uint32),
        rests=np.empty((m, LANES), np.float32),
        rows=np.empty((2, LANES), np.uint32),
        rest=np.empty((1, LANES), np.float32),
        buckets=np.empty((m, LANES), np.uint32),
        found=np.empty((2, m, LANES), np.float32),
    )
    for form in reversed(range(len(levels))):
        keys = traits[0].keys[form], traits[1].keys[form]
        _refine(levels[form], source, target, *keys, forward, reverse, work)
    if recipe.last_words != 1:
        batch, lane = source.lengths.nonzero()
        i, j = source.lengths[batch, lane] - 1, target.lengths[batch, lane] - 1
        forward[batch, j, i, lane] *= recipe.last_words
        reverse[batch, i, j, lane] *= recipe.last_words
    return forward, reverse
