"""Lay out n-grams as the cells that smt.lm.ngram.automaton reads."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from smt.lm.ngram import automaton
from smt.lm.ngram.automaton import CELL, EMPTY_STATE, LIST_LIMIT, States, Tables, signed
from smt.lm.ngram.levels import Level, slices
from smt.runtime.arrays import Float32s, Int32s, Int64s
from smt.runtime.disk import zeros
from smt.runtime.errors import SmtError
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job
from smt.runtime.progress import track

CELL_BYTES = 4 * CELL
MAX_CELLS = 2**32 // CELL


@inlined
def _buckets_for(arcs: Any) -> Any:
    return (arcs > LIST_LIMIT) * (arcs + arcs // 2)


def state_cells(arcs: Int64s) -> Int64s:
    """The cells of states that have so many arcs each."""
    cells: Int64s = 1 + np.maximum(arcs, _buckets_for(arcs))
    return cells


def lay_out(levels: Sequence[Level], job: Job) -> tuple[Int32s, list[int]]:
    """The cells, and the size of each order. Every n-gram's context and suffix must be listed."""
    unigrams = levels[0].log_probabilities
    end = CELL * (1 + len(unigrams))
    states = [np.zeros(1, np.uint32)]
    buckets = []
    for level, above in pairwise(levels):
        buckets.append(zeros(len(level.backoffs), np.int32))
        states.append(zeros(len(level.backoffs), np.uint32))
        end = _place_states(level, above.ngrams.contexts, states[-2], end, states[-1], buckets[-1])
    if end // CELL >= MAX_CELLS:
        raise SmtError("the model would be over 16 GiB; prune it or lower its order")
    job.require_memory(end // CELL * CELL_BYTES, "the language model", "use a pruned one")

    cells = zeros((end // CELL + 1, CELL), np.int32)
    tables = Tables.of(cells)
    cells[[0, -1], 0] = -1
    root = slice(CELL, CELL * (1 + len(unigrams)), CELL)
    tables.keys[root] = np.arange(1, 1 + len(unigrams))
    tables.weights[root] = unigrams
    tables.targets[root] = states[1] if len(levels) > 1 else EMPTY_STATE

    def fill(order: int) -> None:
        level, above = levels[order - 1 : order + 1]
        _write_headers(tables, level, states[order], states[order - 1], buckets[order - 1])
        top = order + 1 == len(levels)
        for block in slices(len(above.log_probabilities)):
            contexts, words, suffixes = (column[block] for column in above.ngrams)
            targets = states[order][suffixes] if top else states[order + 1][block]
            weights = above.log_probabilities[block]
            _insert_arcs(tables, states[order][contexts], words, weights, targets)

    orders = range(len(levels) - 1, 0, -1)
    list(track(job.map(fill, orders), "Building the model", len(orders)))
    return cells, [len(level.backoffs) for level in levels]


@kernel
def _place_states(
    level: Level, continued: Int32s, shorter: States, end: int, states: States, buckets: Int32s
) -> int:
    """Give room from `end` on to each n-gram that matters as a context; return the new end.

    Any other takes the state of its suffix, and -1 buckets.
    """
    arcs = buckets
    for context in continued:
        arcs[np.uint32(context)] += 1
    for ngram in range(len(states)):
        size = arcs[ngram]
        if size == 0 and level.backoffs[ngram] == 0:
            states[ngram], buckets[ngram] = shorter[level.ngrams.suffixes[ngram]], -1
        else:
            states[ngram] = end
            buckets[ngram] = _buckets_for(size)
            end += CELL * (1 + max(size, buckets[ngram]))
    return end


@kernel
def _write_headers(
    tables: Tables, level: Level, states: States, shorter: States, buckets: Int32s
) -> None:
    for ngram, state in enumerate(states):
        if buckets[ngram] >= 0:
            tables.keys[state] = -1 - buckets[ngram]
            tables.weights[state] = level.backoffs[ngram]
            tables.targets[state] = shorter[np.uint32(level.ngrams.suffixes[ngram])]


@kernel
def _insert_arcs(
    tables: Tables, sources: States, words: Int32s, weights: Float32s, targets: States
) -> None:
    """Ordered hashing (Amble and Knuth): the cells come out the same in any order of insertion."""
    for ngram in range(len(sources)):
        prefetch(tables.keys, sources[min(ngram + AHEAD, len(sources) - 1)] + CELL)
        state, word = signed(sources[ngram]), words[ngram]
        key, weight, target = word + 1, weights[ngram], targets[ngram]
        buckets = automaton.bucket_count(tables, state)
        cell = automaton.home(state, buckets, word)
        while key:
            at = np.uint64(cell)
            if tables.keys[at] < key:
                tables.keys[at], key = key, tables.keys[at]
                tables.weights[at], weight = weight, tables.weights[at]
                tables.targets[at], target = target, tables.targets[at]
            cell = automaton.following(state, buckets, cell)
