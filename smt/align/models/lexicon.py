"""What the word table adds to `zero_order.m_step`: back-off, leave-one-out, variational Bayes."""

from collections.abc import Iterator

import numpy as np

from smt.align.dictionary import LinkCounts
from smt.align.models import zero_order
from smt.align.models.recipes import Recipe
from smt.align.models.spelling import spelling_bonus, spellings_in
from smt.align.models.words import BothTraits
from smt.align.tables.batches import Cells, Sides, blank_cells
from smt.align.tables.counts import DIRECTIONS, SIDES, pooled, sums_by
from smt.align.tables.pairs import FormTable, PairTable, look_up, table_of
from smt.runtime.arrays import Array, Float64s
from smt.runtime.disk import blocks, zeros


def back_off(levels: list[FormTable], sides: Sides, traits: BothTraits, recipe: Recipe) -> Cells:
    """Interpolate each form of the words with the next, as in MacKay and Peto (1995):

        lift(y | x) = table[form(x), form(y)] + rest[form(x)] * the next form's lift(y | x)

    All the words of a form share its lift. After the last form comes the `spelling_bonus`.
    """
    cells = blank_cells(sides)
    left, right = (
        spellings_in(side, each.signatures, each.frequencies, recipe.spelling)
        for side, each in zip(sides, traits)
    )
    spelling_bonus(sides, left, right, cells)
    look_up([*zip(levels, traits[0].keys, traits[1].keys)][::-1], sides, cells)
    return cells


def leave_one_out(counts: Array) -> Float64s:
    """The share of c(x, y) = Σp that is left without one occurrence's own posterior p.

    An occurrence drawn in proportion to p gave Σp² / Σp, so the share is 1 - Σp² / (Σp)², and 0
    for words that met once. Wang and others (2015) subtract each sentence's own counts exactly.
    """
    share = 1 - counts["squares"] / ((counts["forward"] + counts["reverse"]) / 2) ** 2
    return np.where(share > 1e-3, share, 0)


def variational_bayes(counts: Array, prior: Array | float) -> Float64s:
    """exp ψ(count + prior), in place of c(x, y) and of c(x) (Riley and Gildea 2012).

    To four digits: three steps of ψ's recurrence, then its asymptotic form.
    """
    x = counts + prior
    return np.asarray((x + 2.5 + 1 / (24 * x + 60)) * np.exp(-1 / x - 1 / (x + 1) - 1 / (x + 2)))


def estimate_form_table(counts: Array, traits: BothTraits, form: int, recipe: Recipe) -> FormTable:
    """Both directions' M-step for one form, from COUNT records of words.

    c(x) gains the form's `smoothing`, and `rest` is the share of c(x) that no listed pair holds.
    """
    keys = [side.keys[form] for side in traits]
    counts = pooled(counts, keys)
    frequencies = [np.bincount(each, side.frequencies) for each, side in zip(keys, traits)]
    totals = [np.full(len(each), float(recipe.smoothing[form])) for each in frequencies]
    listed, partners = ([np.zeros_like(each) for each in totals] for _ in range(2))
    for block in blocks(counts):
        share = _listed_share(block, recipe)
        for given, size in enumerate(map(len, totals)):
            words, expected = block[SIDES[given]].astype(np.intp), block[DIRECTIONS[given]]
            totals[given] += np.bincount(words, expected, size)
            listed[given] += np.bincount(words, expected * share, size)
            if recipe.dirichlet is not None:
                partners[given] += np.bincount(words, minlength=size)
    rests = [((whole - part) / whole).astype(np.float32) for whole, part in zip(totals, listed)]
    if recipe.dirichlet is not None:
        totals = [variational_bayes(t, recipe.dirichlet * n) for t, n in zip(totals, partners)]

    def columns(block: Array) -> Iterator[Array]:
        share = _listed_share(block, recipe)
        rows = np.flatnonzero(share)
        yield from (words := [block[side][rows] for side in SIDES])
        for given, direction in enumerate(DIRECTIONS):
            expected = block[direction][rows] * share[rows]
            if recipe.dirichlet is not None:
                expected = variational_bayes(expected, recipe.dirichlet)
            found = zero_order.ExpectedCounts(words[given], words[1 - given], expected)
            yield zero_order.m_step(found, totals[given], frequencies[1 - given])

    return FormTable(table_of(len(totals[0]), map(columns, blocks(counts))), *rests)


def refill_table(
    table: PairTable, counts: LinkCounts, traits: BothTraits, recipe: Recipe
) -> FormTable:
    """Plain Model 1's M-step, where `counts` has a row for each of the table's entries."""
    values, rests = zeros(table.values.shape, np.float32), []
    words = counts.source, counts.target
    for given, expected in enumerate((counts.forward, counts.reverse)):
        totals = recipe.smoothing[0] + sums_by(words[given], expected, len(traits[given].ids))
        columns = values[1:, given], words[given], words[1 - given], expected
        for lifts, *found in zip(*map(blocks, columns)):
            frequencies = traits[1 - given].frequencies
            lifts[:] = zero_order.m_step(zero_order.ExpectedCounts(*found), totals, frequencies)
        rests.append((recipe.smoothing[0] / totals).astype(np.float32))
    return FormTable(table._replace(values=values), *rests)


def _listed_share(counts: Array, recipe: Recipe) -> Float64s:
    """How much of each pair's count goes into the table. The rest is left to the next form."""
    share = leave_one_out(counts) if recipe.leave_one_out else np.ones(len(counts))
    if recipe.least_count:
        share[counts["forward"] + counts["reverse"] < 2 * recipe.least_count] = 0
    return share
