"""Find the value of a smoother's parameter that predicts held-out text best."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from smt.lm.estimation.backoff import Order
from smt.lm.ngram.levels import Ngrams
from smt.runtime.arrays import Int32s, Int64s
from smt.runtime.disk import blocks, joined


def needed_for(in_dev: Sequence[Ngrams], orders: Sequence[Order]) -> list[Order]:
    """Just the n-grams whose context is in the dev text. A model of these scores it the same."""
    ids = len(orders[0].occurrences)
    needed = [orders[0]]
    rows = np.arange(ids)  # The needed n-grams of the order below.
    same = np.arange(ids)  # For each of dev's n-grams of that order, its place in `rows`, or -1.
    for (below, order), theirs in zip(pairwise(orders), in_dev[1:]):
        is_met = np.zeros(len(below.occurrences), np.bool_)
        is_met[rows[same[same >= 0]]] = True
        shorter = rows
        rows = np.flatnonzero(joined(map(is_met.take, blocks(order.ngrams.contexts)), np.bool_))
        contexts, words, suffixes = (column[rows] for column in order.ngrams)
        contexts, suffixes = np.searchsorted(shorter, [contexts, suffixes]).astype(np.int32)
        ngrams = Ngrams(contexts, words, suffixes)
        needed.append(Order(ngrams, order.occurrences[rows], order.predecessors[rows]))
        keys = _keys(contexts, words), _keys(same[theirs.contexts], theirs.words)
        _, own, shared = np.intersect1d(*keys, return_indices=True)
        same = np.full(len(theirs.words), -1)
        same[shared] = own
    return needed


def _keys(contexts: Int32s | Int64s, words: Int32s) -> Int64s:
    return contexts.astype(np.int64) << 32 | words


def maximize(likelihood: Callable[[float], float], unbounded: bool) -> float:
    """Golden-section search over (0, 1), or over 1e-7 to 1e3 on a logarithmic scale."""

    def value(point: float) -> float:
        return 10 ** (10 * point - 7) if unbounded else point

    ratio = (math.sqrt(5) - 1) / 2
    near, far, best = 0.0, 1.0, ratio
    best_likelihood = likelihood(value(best))
    for _ in range(12):
        probe = far - ratio * (far - near)  # Between `near` and `best`.
        if (probe_likelihood := likelihood(value(probe))) > best_likelihood:
            far, best, best_likelihood = best, probe, probe_likelihood
        else:
            near, far = far, probe
    return value(best)
