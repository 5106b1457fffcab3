"""Lay out n-grams as the cells that smt.lm.ngram.automaton reads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from smt.lm.ngram import automaton
from smt.lm.ngram.automaton import CELL, EMPTY_STATE, LIST_LIMIT, States, Tables, signed
from smt.lm.ngram.levels import MOST_IN_MEMORY, Level, slices
from smt.runtime.arrays import Float32s, Int32s, Int64s
from smt.runtime.disk import GrowingArray, release, zeros
from smt.runtime.errors import SmtError
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job
from smt.runtime.progress import track

CELL_BYTES = 4 * CELL
MAX_CELLS = 2**32 // CELL

_PIECES_ON_DISK = 6  # For each order. Each takes a pass over the n-grams of the next.


@inlined
def _buckets_for(arcs: Any) -> Any:
    return (arcs > LIST_LIMIT) * (arcs + arcs // 2)


def state_cells(arcs: Int64s) -> Int64s:
    """The cells of states that have so many arcs each."""
    cells: Int64s = 1 + np.maximum(arcs, _buckets_for(arcs))
    return cells


class _Piece(NamedTuple):
    """The states of some n-grams of one order, which lie from `start` to `end`."""

    order: int
    first: int
    stop: int
    start: int
    end: int


def lay_out(levels: Sequence[Level], job: Job) -> tuple[Int32s, list[int]]:
    """The cells, and the size of each order. Every n-gram's context and suffix must be listed."""
    sizes = [len(level.backoffs) for level in levels]
    on_disk = sum(sizes) > MOST_IN_MEMORY
    states, pieces = _placed(levels, _PIECES_ON_DISK if on_disk else 1)
    if (size := pieces[-1].end // CELL if pieces else 0) >= MAX_CELLS:
        raise SmtError("the model would be over 16 GiB; prune it or lower its order")
    job.require_memory(size * CELL_BYTES, "the language model", "use a pruned one")

    root = _headed(sizes[0])
    tables = Tables.of(root[1:])
    tables.keys[::CELL] = np.arange(1, 1 + sizes[0])
    tables.weights[::CELL] = levels[0].log_probabilities
    tables.targets[::CELL] = states[1] if len(levels) > 1 else EMPTY_STATE
    cells = GrowingArray(np.int32, on_disk)
    cells.append(root.reshape(-1))
    # Each thread holds a piece, so more of them would bring the whole model into memory.
    two = replace(job, threads=min(job.threads, 2))
    filled = two.map(partial(_filled, levels, states), pieces)
    for _ in track(range(len(pieces)), "Building the model", len(pieces)):
        cells.append(next(filled))
    cells.append(_headed(0).reshape(-1))
    return cells.finish().reshape(-1, CELL), sizes


def _headed(arcs: int) -> Int32s:
    """A header with no backoff, and room for a list."""
    cells = np.zeros((1 + arcs, CELL), np.int32)
    cells[0, 0] = -1
    return cells


def _placed(levels: Sequence[Level], count: int) -> tuple[list[States], list[_Piece]]:
    """Each n-gram's state, by order from 0; and each order's states cut into `count` pieces."""
    states, pieces = [np.zeros(1, np.uint32)], []
    end = CELL * (1 + len(levels[0].backoffs))
    for order, (level, above) in enumerate(pairwise(levels), 1):
        states.append(zeros(size := len(level.backoffs), np.uint32))
        np.add.at(states[-1], above.ngrams.contexts, np.uint32(1))
        for first, stop in pairwise(size * each // count for each in range(count + 1)):
            start, end = end, _place_states(level, first, stop, states[-2], end, states[-1])
            pieces.append(_Piece(order, first, stop, start, end))
        release(above.ngrams.contexts, level.ngrams.suffixes)
    return states, pieces


def _filled(levels: Sequence[Level], states: Sequence[States], piece: _Piece) -> Int32s:
    order = piece.order
    level, above = levels[order - 1 : order + 1]
    cells = zeros(piece.end - piece.start + CELL, np.int32)
    tables = Tables.of(cells)
    _write_headers(tables, piece, level, states[order], states[order - 1])
    release(level.ngrams.suffixes)
    for block in slices(len(above.log_probabilities)):
        contexts, words, suffixes = (column[block] for column in above.ngrams)
        rows = np.flatnonzero((contexts >= piece.first) & (contexts < piece.stop))
        if order + 1 == len(levels):
            targets = states[order].take(suffixes.take(rows))
        else:
            targets = states[order + 1][block].take(rows)
        sources = states[order].take(contexts.take(rows)) - np.uint32(piece.start)
        weights = above.log_probabilities[block].take(rows)
        _insert_arcs(tables, sources, words.take(rows), weights, targets)
        release(*above.ngrams, above.log_probabilities)
    return cells[:-CELL]


@kernel
def _place_states(
    level: Level, first: int, stop: int, shorter: States, end: int, states: States
) -> int:
    """Turn each n-gram's number of arcs into its state, from `end` on; return the new end.

    One that does not matter as a context takes the state of its suffix.
    """
    for ngram in range(first, stop):
        arcs = signed(states[ngram])
        if arcs == 0 and level.backoffs[ngram] == 0:
            states[ngram] = shorter[level.ngrams.suffixes[ngram]]
        else:
            states[ngram] = end
            end += CELL * (1 + max(arcs, _buckets_for(arcs)))
    return end


@kernel
def _write_headers(
    tables: Tables, piece: _Piece, level: Level, states: States, shorter: States
) -> None:
    """From the last to the first, since a state ends where the next one starts."""
    end = piece.end - piece.start
    for ngram in range(piece.stop - 1, piece.first - 1, -1):
        state = signed(states[ngram]) - piece.start
        if state >= 0:
            room, end = (end - state) // CELL - 1, state
            tables.keys[state] = -1 - room * (room > LIST_LIMIT)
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
