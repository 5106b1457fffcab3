"""From counts to a backoff model: an order at a time, and a block of contexts at a time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.lm.estimation.counts import Counts
from smt.lm.estimation.pruning import pruned
from smt.lm.estimation.smoothing import KATZ, KATZ_LIMIT, SMOOTHERS, STUPID_BACKOFF, Block, Census
from smt.lm.ngram.levels import MOST_IN_MEMORY, NGRAMS_AT_ONCE, Level, Ngrams, logarithms
from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s, enlarged
from smt.runtime.disk import GrowingArray, release, zeros
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.runtime.progress import track


class Estimator(NamedTuple):
    smoothing: str
    parameter: float | None
    thresholds: list[int]  # The largest count to drop from each order.


class Order(NamedTuple):
    """The n-grams of one order: all of them, or all those of some contexts."""

    ngrams: Ngrams
    occurrences: Int32s
    predecessors: Int32s  # How many different words come before each n-gram.

    def spans(self) -> list[slice]:
        """Runs of about NGRAMS_AT_ONCE n-grams that end where a context does."""
        contexts, cuts = self.ngrams.contexts, [0]
        while cuts[-1] < len(contexts):
            end = min(cuts[-1] + NGRAMS_AT_ONCE, len(contexts))
            while end < len(contexts) and contexts[end] == contexts[end - 1]:
                end += 1
            cuts.append(end)
        return [slice(*span) for span in pairwise(cuts)]

    def block(self, span: slice, smoothing: str) -> tuple[Block, Int32s]:
        """These n-grams as the smoother sees them, and the order's number for each context."""
        contexts = self.ngrams.contexts[span]
        numbers, distinct = np.empty((2, len(contexts)), np.int32)
        size = _renumber(contexts, numbers, distinct)
        counts = SMOOTHERS[smoothing].counts(self.occurrences[span], self.predecessors[span])
        return Block(numbers, counts), distinct[:size]

    def census(self, smoothing: str, outcomes: int, job: Job) -> Census:
        def count(span: slice) -> tuple[Int64s, int]:
            block, _ = self.block(span, smoothing)
            return np.bincount(block.counts), int(np.count_nonzero(block.per_context(block.counts)))

        frequencies, contexts = np.zeros(KATZ_LIMIT + 2, np.int64), 0
        for found, counted in job.map(count, self.spans()):
            if len(found) > len(frequencies):
                frequencies = enlarged(frequencies, len(found))
            frequencies[: len(found)] += found
            contexts += counted
        release(*self.ngrams, self.occurrences)
        return Census(frequencies, contexts, outcomes)


def survey(counts: Counts, smoothing: str, job: Job) -> tuple[list[Order], list[Census]]:
    """All that a smoother needs, whatever its parameter."""
    orders = [Order(ngrams, each, zeros(len(each), np.int32)) for ngrams, each in zip(*counts)]

    def count_predecessors(below: int) -> None:
        suffixes = orders[below + 1].ngrams.suffixes
        np.add.at(orders[below].predecessors, suffixes, np.int32(1))
        release(suffixes)

    list(job.map(count_predecessors, range(len(orders) - 1)))
    outcomes = len(counts.counts[0]) - 1
    return orders, [order.census(smoothing, outcomes, job) for order in orders]


def estimate(
    orders: Sequence[Order], censuses: Sequence[Census], estimator: Estimator, job: Job
) -> list[Level]:
    """Smooth each order, and drop the n-grams seen no more often than its threshold."""
    on_disk = sum(len(order.occurrences) for order in orders) > MOST_IN_MEMORY
    levels: list[Level] = []

    def smooth_order(below: int, lower: Float64s) -> Float64s:
        order, is_top = orders[below], below + 1 == len(orders)
        probabilities = zeros(0 if is_top else len(order.occurrences), np.float64)

        def smooth(span: slice) -> Float32s:
            own, contexts, backoffs = _smoothed(
                order, span, censuses[below], below, estimator, lower
            )
            if below:
                levels[below - 1].backoffs[contexts] = logarithms(backoffs)
            if not is_top:
                probabilities[span] = own
            return logarithms(own)

        logs = GrowingArray(np.float32, on_disk)
        for part in job.map(smooth, order.spans()):
            logs.append(part)
            release(*order.ngrams, order.occurrences)
        levels.append(Level(order.ngrams, logs.finish(), zeros(len(logs), np.float32)))
        return probabilities

    lower = np.full(1, 1 / censuses[0].outcomes)
    for below in track(range(len(orders)), "Smoothing", len(orders)):
        lower = smooth_order(below, lower)
    levels[0].log_probabilities[-1] = -np.inf  # START is never predicted.
    return pruned(levels, [order.occurrences for order in orders], estimator.thresholds)


def _smoothed(
    order: Order, span: slice, census: Census, below: int, estimator: Estimator, lower: Float64s
) -> tuple[Float64s, Int32s, Float64s]:
    """The probabilities of these n-grams, their contexts, and the backoff weights of those."""
    smoothing, parameter, thresholds = estimator
    block, contexts = order.block(span, smoothing)
    kept, totals = SMOOTHERS[smoothing].shares(block, census, parameter)
    if thresholds[below]:
        kept[order.occurrences[span] <= thresholds[below]] = 0
    shorter = lower.take(order.ngrams.suffixes[span])
    if smoothing == STUPID_BACKOFF:
        steps = np.where(order.predecessors[span], len(thresholds) - 1 - below, 0)
        steps[block.counts == 0] = len(thresholds)  # Unknown is one step below a singleton.
        own = np.maximum(kept, 1) / totals[block.contexts] * (parameter or 0.4) ** steps
        backoffs = np.ones(len(totals))
    elif smoothing == KATZ:
        own, backoffs = _back_off(block, census.outcomes, kept, totals, shorter)
    else:
        own, backoffs = kept, block.per_context(kept)
        _interpolate(block.contexts, own, totals, backoffs, shorter)
    return own, contexts, backoffs


@kernel
def _renumber(contexts: Int32s, numbers: Int32s, distinct: Int32s) -> int:
    number, previous = -1, -1
    for ngram, context in enumerate(contexts):
        number += context != previous
        numbers[ngram], distinct[number], previous = number, context, context
    return number + 1


@kernel
def _interpolate(
    contexts: Int32s, kept: Float64s, totals: Float64s, spent: Float64s, shorter: Float64s
) -> None:
    """Turn `spent`, each context's sum of `kept`, into spare mass, and `kept` into probability."""
    for context, total in enumerate(totals):
        spent[context] = (total - spent[context]) / total if spent[context] else 1
    for ngram in range(len(kept)):
        own = np.uint32(contexts[ngram])
        kept[ngram] = kept[ngram] / totals[own] + spent[own] * shorter[ngram]


def _back_off(
    block: Block, outcomes: int, kept: Float64s, totals: Float64s, shorter: Float64s
) -> tuple[Float64s, Float64s]:
    """Katz's probabilities and backoff weights."""
    seen, spent = kept > 0, block.per_context(kept)
    # Where every word was seen, there is none to save anything for.
    totals = np.where(block.per_context(seen) == outcomes, spent, totals)
    weights = (1 - spent / totals) / np.maximum(1 - block.per_context(shorter * seen), 1e-12)
    probabilities = np.where(seen, kept / totals[block.contexts], weights[block.contexts] * shorter)
    return probabilities, weights
