"""Spell out the n-grams of a model, by walking its states breadth first."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from smt.lm.ngram.automaton import CELL, EMPTY_STATE, States, Tables
from smt.lm.ngram.model import NgramModel
from smt.runtime.arrays import Float32s, Int32s
from smt.runtime.disk import GrowingArray
from smt.runtime.errors import SmtError
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job

Result = TypeVar("Result")

STATES_AT_ONCE = 1 << 12


class Listing(NamedTuple):
    """N-grams of one order, a row of word ids each."""

    rows: Int32s
    log_probabilities: Float32s
    backoffs: Float32s


class _Contexts(NamedTuple):
    rows: Int32s
    states: States


def map_ngrams(
    function: Callable[[Listing], Result], model: NgramModel, job: Job
) -> Iterator[tuple[int, Result]]:
    """Apply a function to runs of n-grams, from unigrams up; yields each order and result."""
    tables = model.tables

    def expand(last_state: int, contexts: _Contexts) -> tuple[Result, int, _Contexts]:
        size = count_arcs(tables, contexts.states)
        rows = np.empty((size, contexts.rows.shape[1] + 1), np.int32)
        listing = Listing(rows, *np.zeros((2, size), np.float32))
        longer = _Contexts(np.empty_like(rows), np.empty(size, np.uint32))
        kept = _list_arcs(tables, contexts, last_state, listing, longer)
        return function(listing), size, _Contexts(longer.rows[:kept], longer.states[:kept])

    frontier = _Contexts(np.zeros((1, 0), np.int32), np.full(1, EMPTY_STATE, np.uint32))
    for length, remaining in enumerate(model.sizes, 1):
        last_state = int(frontier.states.max(initial=0))
        rows, states = GrowingArray(np.int32), GrowingArray(np.uint32)
        runs = job.map(partial(expand, last_state), _runs(frontier))
        for result, size, longer in runs:
            if (remaining := remaining - size) < 0:
                break
            rows.append(longer.rows.ravel())
            states.append(longer.states)
            yield length, result
        if remaining:
            raise SmtError(f"the model is damaged: it has the wrong number of {length}-grams")
        frontier = _Contexts(rows.finish().reshape(-1, length), states.finish())


def _runs(frontier: _Contexts) -> Iterator[_Contexts]:
    for first in range(0, len(frontier.states), STATES_AT_ONCE):
        run = slice(first, first + STATES_AT_ONCE)
        yield _Contexts(frontier.rows[run], frontier.states[run])


@kernel
def count_arcs(tables: Tables, states: States) -> int:
    arcs = 0
    for each in range(len(states)):
        prefetch(tables.keys, states[min(each + AHEAD, len(states) - 1)])
        cell = states[each] + CELL
        while tables.keys[cell] >= 0:
            arcs += tables.keys[cell] > 0
            cell += CELL
    return arcs


@kernel
def _list_arcs(
    tables: Tables, contexts: _Contexts, last_state: int, out: Listing, longer: _Contexts
) -> int:
    """States lie in order of length, so an arc past `last_state` leads to its own n-gram's."""
    arc = kept = 0
    for context, state in enumerate(contexts.states):
        cell = state + CELL
        while tables.keys[cell] >= 0:
            if tables.keys[cell]:
                for column in range(contexts.rows.shape[1]):
                    out.rows[arc, column] = contexts.rows[context, column]
                out.rows[arc, -1] = tables.keys[cell] - 1
                out.log_probabilities[arc] = tables.weights[cell]
                target = tables.targets[cell]
                if target > last_state:
                    out.backoffs[arc] = tables.weights[target]
                    for column in range(out.rows.shape[1]):
                        longer.rows[kept, column] = out.rows[arc, column]
                    longer.states[kept] = target
                    kept += 1
                arc += 1
            cell += CELL
    return kept
