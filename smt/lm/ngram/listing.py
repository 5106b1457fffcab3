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


class Arcs(NamedTuple):
    contexts: Int32s  # For each arc, the number of its state among those asked about.
    words: Int32s
    log_probabilities: Float32s
    targets: States

    @classmethod
    def of(cls, tables: Tables, states: States) -> "Arcs":
        size = _count_arcs(tables, states)
        contexts, words = np.empty((2, size), np.int32)
        arcs = cls(contexts, words, np.empty(size, np.float32), np.empty(size, np.uint32))
        _list_arcs(tables, states, arcs)
        return arcs


def map_ngrams(
    function: Callable[[Listing], Result], model: NgramModel, job: Job
) -> Iterator[tuple[int, Result]]:
    """Apply a function to runs of n-grams, from unigrams up; yields each order and result."""

    def expand(
        contexts: Int32s, states: States, last_state: int, first: int
    ) -> tuple[Result, int, Int32s, States]:
        """States lie in order of length, so an arc past `last_state` leads to its n-gram's own."""
        arcs = Arcs.of(model.tables, states[first : first + STATES_AT_ONCE])
        rows = np.column_stack([contexts[first:].take(arcs.contexts, axis=0), arcs.words])
        longer = np.flatnonzero(arcs.targets > last_state)
        targets, backoffs = arcs.targets.take(longer), np.zeros(len(rows), np.float32)
        backoffs[longer] = model.tables.weights.take(targets)
        result = function(Listing(rows, arcs.log_probabilities, backoffs))
        return result, len(rows), rows.take(longer, axis=0), targets

    contexts, states = np.zeros((1, 0), np.int32), np.full(1, EMPTY_STATE, np.uint32)
    for order, remaining in enumerate(model.sizes, 1):
        expand_run = partial(expand, contexts, states, int(states.max(initial=0)))
        next_contexts, next_states = GrowingArray(np.int32), GrowingArray(np.uint32)
        runs = job.map(expand_run, range(0, len(states), STATES_AT_ONCE))
        for result, size, rows, targets in runs:
            if (remaining := remaining - size) < 0:
                break
            next_contexts.append(rows.ravel())
            next_states.append(targets)
            yield order, result
        if remaining:
            raise SmtError(f"the model is damaged: it has the wrong number of {order}-grams")
        contexts, states = next_contexts.finish().reshape(-1, order), next_states.finish()


@kernel
def _count_arcs(tables: Tables, states: States) -> int:
    arcs = 0
    for each in range(len(states)):
        prefetch(tables.keys, states[min(each + AHEAD, len(states) - 1)])
        cell = states[each] + CELL
        while tables.keys[cell] >= 0:
            arcs += tables.keys[cell] > 0
            cell += CELL
    return arcs


@kernel
def _list_arcs(tables: Tables, states: States, out: Arcs) -> None:
    arc = 0
    for context, state in enumerate(states):
        cell = state + CELL
        while tables.keys[cell] >= 0:
            if tables.keys[cell]:
                out.contexts[arc], out.words[arc] = context, tables.keys[cell] - 1
                out.log_probabilities[arc] = tables.weights[cell]
                out.targets[arc] = tables.targets[cell]
                arc += 1
            cell += CELL
