"""The word tables of both directions, and their estimation.

A table holds lifts: P(y | x) / P(y), where P(y) is the word's frequency. A lift can be shared by
all the words of one form, so backing off from each form to the next is

    lift(y | x) = table[form(x), form(y)] + rest[form(x)] * lift of the next form

and after the last form comes 1, plus a bonus for like spellings.
"""

from typing import NamedTuple

import numpy as np

from smt.align.models.recipes import Recipe
from smt.align.models.words import Traits
from smt.align.tables.counts import COUNT, PairCounts
from smt.align.tables.pairs import PairTable, build_table
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s
from smt.runtime.disk import GrowingArray, blocks

SIDES = "source", "target"
DIRECTIONS = "forward", "reverse"  # Direction d is given side d, and generates the other.


class FormTable(NamedTuple):
    """The tables over one form of the words."""

    table: PairTable
    source_rest: Float32s  # [form]: the probability that a source word leaves to the next level.
    target_rest: Float32s

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.table)


def estimate_form_table(
    counts: Array, traits: tuple[Traits, Traits], form: int, recipe: Recipe
) -> FormTable:
    """The M-step for one form, from COUNT records of words."""
    keys = [side.keys[form] for side in traits]
    if any(each[-1] != len(each) - 1 for each in keys):
        counts = _pooled(counts, keys)
    sizes = [int(each[-1]) + 1 for each in keys]
    totals = [np.full(size, float(recipe.smoothing[form])) for size in sizes]
    listed, partners = ([np.zeros(size) for size in sizes] for _ in range(2))
    for block in blocks(counts):
        kept = _listed_share(block, recipe)
        for given, size in enumerate(sizes):
            words, found = block[SIDES[given]].astype(np.intp), block[DIRECTIONS[given]]
            totals[given] += np.bincount(words, found, size)
            listed[given] += np.bincount(words, found * kept, size)
            if recipe.dirichlet is not None:
                partners[given] += np.bincount(words, minlength=size)
    rests = [((whole - part) / whole).astype(np.float32) for whole, part in zip(totals, listed)]
    if recipe.dirichlet is not None:
        totals = [_exp_digamma(t + recipe.dirichlet * n) for t, n in zip(totals, partners)]
    frequencies = [np.bincount(each, side.frequencies) for each, side in zip(keys, traits)]
    return FormTable(_table_of(counts, totals, frequencies, recipe), *rests)


def _table_of(
    counts: Array, totals: list[Float64s], frequencies: list[Array], recipe: Recipe
) -> PairTable:
    """The lifts of the pairs that are listed, given each side's denominators and frequencies."""
    words, lifts = ([GrowingArray(kind) for _ in SIDES] for kind in (np.int32, np.float32))
    for block in blocks(counts):
        kept = _listed_share(block, recipe)
        listed = np.flatnonzero(kept)
        pairs = [block[side][listed] for side in SIDES]
        for given, direction in enumerate(DIRECTIONS):
            found = block[direction][listed] * kept[listed]
            if recipe.dirichlet is not None:
                found = _exp_digamma(found + recipe.dirichlet)
            found /= totals[given][pairs[given]] * frequencies[1 - given][pairs[1 - given]]
            words[given].append(pairs[given])
            lifts[given].append(found)
    # Popped, so that a column is not held twice.
    sources, targets, forward, reverse = (
        each.pop(0).finish() for each in (words, words, lifts, lifts)
    )
    return build_table(len(totals[0]), sources, targets, (forward, reverse))


def _pooled(counts: Array, keys: list[Int32s]) -> Array:
    pool = PairCounts()
    for block in blocks(counts):
        renamed = block.view(np.uint8).copy().view(COUNT)  # NumPy copies records field by field.
        for side, each in zip(SIDES, keys):
            renamed[side] = each[block[side]]
        pool.add(renamed)
    return pool.totals()


def _listed_share(counts: Array, recipe: Recipe) -> Float64s:
    """How much of each pair's count goes into the table. The rest is left to the next level."""
    share = _witnessed_share(counts) if recipe.leave_one_out else np.ones(len(counts))
    if recipe.least_count:
        share[counts["forward"] + counts["reverse"] < 2 * recipe.least_count] = 0
    return share


def _witnessed_share(counts: Array) -> Float64s:
    """The share of a pair's count that one of its occurrences owes to the others.

    An occurrence drawn in proportion to its posterior p has itself given Σp² / Σp of the count Σp.
    So a pair that met only once has no witness, and cannot vouch for itself.
    """
    share = 1 - counts["squares"] / ((counts["forward"] + counts["reverse"]) / 2) ** 2
    return np.where(share > 1e-3, share, 0)


def _exp_digamma(x: Array) -> Float64s:
    """exp ψ(x) to four digits: three steps of ψ's recurrence, then its asymptotic form."""
    values: Float64s = (x + 2.5 + 1 / (24 * x + 60)) * np.exp(-1 / x - 1 / (x + 1) - 1 / (x + 2))
    return values


def estimate_null(linked: Array, seen: Float64s, frequencies: Float32s, recipe: Recipe) -> Float32s:
    """Each word's lift from NULL, from how often it was seen and how often linked."""
    unlinked = np.maximum(seen - linked, 1e-9 * seen)
    rate = unlinked.sum() / seen.sum()
    smoothed = (unlinked + recipe.null_smoothing * rate) / (seen + recipe.null_smoothing)
    mean = (smoothed * frequencies)[:-1].sum()
    lifts: Float32s = (smoothed / mean).astype(np.float32)
    return lifts
