"""The EM loop of every model. The plain E-step and M-step are in `models/zero_order.py`."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.align.dictionary import LinkCounts
from smt.align.models import zero_order
from smt.align.models.inference import Model, Parameters
from smt.align.models.jumps import Jumps, estimate_jumps, initial_jumps
from smt.align.models.lexicon import estimate_form_table, refill_table
from smt.align.models.positions import diagonal_weights, estimate_positions
from smt.align.models.recipes import Recipe
from smt.align.models.words import BothTraits
from smt.align.pieces import Pieces, cut_pieces
from smt.align.tables.batches import Pairs, cells_in
from smt.align.tables.counts import DIRECTIONS, SIDES, sums_by
from smt.align.tables.inverted import InvertedIndex, invert, uniform_table
from smt.align.tables.pairs import PairTable
from smt.align.training.footprint import forecast_table, require_table
from smt.align.training.statistics import Statistics, add_up, piece_statistics
from smt.runtime.arrays import GOLDEN, Array, Float32s, Float64s, Int32s
from smt.runtime.checkpoint import checkpointed, map_groups
from smt.runtime.cluster import parallel_map
from smt.runtime.disk import blocks
from smt.runtime.job import Job
from smt.runtime.memory import return_freed_blocks

log = logging.getLogger(__name__)

_SMALLEST_SAMPLE = 5_000_000  # Cells. Fewer in the first passes cost a tenth of a point of AER.
_SMALLEST_SECTION = 1 << 26  # Cells.
_MOST_SECTIONS = 4
_SORTED_PAIRS = 1 << 18  # Pairs are sorted by length this many at a time.
_LEVEL_MEMORY = 384 << 20


class Pass(NamedTuple):
    """One iteration's result."""

    stage: str
    log_likelihoods: tuple[float, float]  # For a word, under the parameters that it started from.
    parameters: Parameters
    counts: LinkCounts


class _Reading(NamedTuple):
    """The sample of the text that a pass reads."""

    share: float
    sections: list[Pieces]
    seen: list[Float64s]  # [side][word]: how often it occurs in those pairs.
    prior: Array  # COUNT records from the user's dictionary, added to each pass's.


def run_em(
    text: Pairs, traits: BothTraits, recipe: Recipe, prior: Array, seed: int | None, job: Job
) -> Iterator[Pass]:
    """Train, starting from the prior's counts alone or, given a seed, from random word tables.

    Every pair of the text must be `alignable`.
    """
    forecast_table(text, recipe, job)
    parameters = Parameters(
        [estimate_form_table(prior, traits, form, recipe) for form in range(len(recipe.forms))],
        [np.ones(len(side.ids), np.float32) for side in traits[::-1]],
        [diagonal_weights(recipe.tension)] * 2,
        [],
    )
    iterate = _iterate
    if recipe.is_model_one and not len(prior):
        index = invert(text, len(traits[0].ids))
        run = partial(parallel_map, job=job)
        parameters.levels[0], sources = uniform_table(index, parameters.levels[0], run)
        require_table(parameters.levels[0].nbytes, job)
        iterate = partial(_iterate_by_word, index, sources)
    shares, reading = _shares(text, recipe), None
    for number, share in enumerate(shares, 1):
        if reading is None or reading.share != share:
            reading = _reading(text, share, traits, recipe, prior)
        if number == recipe.zero_order_passes + 1:
            parameters = parameters._replace(jumps=[initial_jumps(recipe)] * 2)
        if number == 1 and seed is not None:
            uniform = Model(parameters, recipe, traits)
            parameters = iterate(uniform, reading, seed, "Drawing word tables", job).parameters
        label = f"Alignment pass {number} of {len(shares)} ({parameters.stage})"
        done = iterate(Model(parameters, recipe, traits), reading, None, label, job)
        log.info(
            "%s: log-likelihood per word %.4f forward, %.4f reverse", label, *done.log_likelihoods
        )
        parameters = done.parameters
        yield done


@checkpointed
def _iterate(model: Model, reading: _Reading, seed: int | None, label: str, job: Job) -> Pass:
    """An E-step and an M-step. Given a seed, the counts are scaled at random in between."""
    found = _e_step(model, reading, label, job)
    _scale_at_random([found.counts[name] for name in DIRECTIONS], seed)
    return_freed_blocks()
    parameters = _m_step(found, reading, model, job)
    likelihoods = _log_likelihoods(found.log_lifts, reading, model.traits)
    return Pass(model.parameters.stage, likelihoods, parameters, LinkCounts.of(found.counts))


def _iterate_by_word(
    index: list[InvertedIndex],
    sources: Int32s,
    model: Model,
    reading: _Reading,
    seed: int | None,
    _: str,
    job: Job,
) -> Pass:
    """`_iterate` for plain Model 1, whose table keeps its entries and only changes their values."""
    parameters, recipe, traits = model
    table = parameters.levels[0].table
    expected, log_lifts = _count_by_word(index, table, parameters.null_lifts, seed, job)
    return_freed_blocks()
    counts = LinkCounts(sources, table.listed.words, *expected)
    parameters = parameters._replace(
        levels=[refill_table(table, counts, traits, recipe)],
        null_lifts=_null_lifts(counts._asdict(), reading, model),
    )
    return Pass(parameters.stage, _log_likelihoods(log_lifts, reading, traits), parameters, counts)


@checkpointed
def _count_by_word(
    text: list[InvertedIndex], table: PairTable, null: list[Float32s], seed: int | None, job: Job
) -> tuple[Float32s, Float64s]:
    """Only this is kept, since the M-step is quicker to repeat than its table is to write."""
    counts, log_lifts = zero_order.expected_counts(
        text, table, null, partial(parallel_map, job=job)
    )
    _scale_at_random(counts, seed)
    return counts, log_lifts


def _scale_at_random(counts: Iterable[Array], seed: int | None) -> None:
    if seed is not None:
        for direction, draws in zip(counts, np.random.default_rng(seed).spawn(2)):
            for block in blocks(direction):
                block *= draws.uniform(0.01, 1, len(block))


def _log_likelihoods(lifts: Float64s, reading: _Reading, traits: BothTraits) -> tuple[float, float]:
    forward, reverse = (
        float((lift + (words * np.log(side.frequencies)).sum()) / words.sum())
        for lift, words, side in zip(lifts, reading.seen[::-1], traits[::-1])
    )
    return forward, reverse


def _e_step(model: Model, reading: _Reading, label: str, job: Job) -> Statistics:
    """Expected counts: the sum over chunks of `zero_order.e_step`, or `hmm.forward_backward`."""
    sections = reading.sections
    sums = map_groups(piece_statistics, (model,), sections, add_up, job, label)
    return add_up(sums, reading.prior) if len(sections) > 1 or len(reading.prior) else next(sums)


def _m_step(found: Statistics, reading: _Reading, earlier: Model, job: Job) -> Parameters:
    """New parameters from the counts. Each word table comes from `zero_order.m_step`."""
    parameters, recipe, traits = earlier
    estimate = partial(estimate_form_table, found.counts, traits, recipe=recipe)
    levels = list(job.affording(_LEVEL_MEMORY).map(estimate, range(len(recipe.forms))))
    require_table(sum(level.nbytes for level in levels), job)
    positions, jumps, counts = parameters.positions, parameters.jumps, found.position_counts
    if jumps:
        jumps = [estimate_jumps(Jumps(*each), recipe) for each in counts]
    else:
        positions = [estimate_positions(*each, recipe) for each in zip(positions, counts)]
    return Parameters(levels, _null_lifts(found.counts, reading, earlier), positions, jumps)


def _null_lifts(
    counts: Array | dict[str, Array], reading: _Reading, model: Model
) -> list[Float32s]:
    """NULL's M-step, from the columns of COUNT records."""
    lifts, prior, smoothing = [], reading.prior, model.recipe.null_smoothing
    for name, side, seen, each in zip(DIRECTIONS[::-1], SIDES, reading.seen, model.traits):
        linked = -sums_by(prior[side], prior[name], len(seen))
        for words, expected in zip(blocks(counts[side]), blocks(counts[name])):
            linked += sums_by(words, expected, len(seen))
        lifts.append(zero_order.null_m_step(linked, seen, each.frequencies, smoothing))
    return lifts[::-1]


def _shares(text: Pairs, recipe: Recipe) -> list[float]:
    """How much each pass reads. Early ones need only learn the commoner words, from a sample."""
    passes, least = recipe.zero_order_passes + recipe.hmm_passes, _SMALLEST_SAMPLE / cells_in(text)
    early = [min(max(share, least), 1.0) for share in recipe.samples[: passes - 1]]
    return early + [1.0] * (passes - len(early))


def _reading(
    text: Pairs, share: float, traits: BothTraits, recipe: Recipe, prior: Array
) -> _Reading:
    chosen = np.arange(text[0].size, dtype=np.uint64) * GOLDEN <= share * 2.0**64
    # Where nearly every cell gives a count, a piece must be small for its counts to be.
    pieces = list(chain(*cut_pieces(text, chosen, _SORTED_PAIRS, 4 if recipe.is_dense else 64)))
    count = min(int(share * cells_in(text)) // _SMALLEST_SECTION + 1, _MOST_SECTIONS, len(pieces))
    seen = [np.zeros(len(side.ids)) for side in traits]
    for counts, side in zip(seen, text):
        for span, part in side.parts():
            np.add.at(counts, part.words[np.repeat(chosen[span], part.lengths)], 1.0)
    return _Reading(share, [pieces[first::count] for first in range(count)], seen, prior)
