"""A backoff model as one array of twelve-byte cells: (key, weight, target).

A state is the place of a header cell, which the state's arcs follow at once, so that one cache
line serves most states:

    header  -1 - buckets   ln backoff       the state to back off to
    arc     word + 1       ln probability   the next state

Up to `LIST_LIMIT` arcs are a list, with no buckets. More are a hash table with linear probing, in
which key 0 is a free cell. Keys fall along every probe sequence, so a search stops at the first
key below its own, and a list ends at the next header. State 0 has no context, and its arc for
word `w` is cell `w + 1`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s
from smt.runtime.jit.intrinsics import prefetch
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job

States = NDArray[np.uint32]

CELL = 3
EMPTY_STATE = 0
LIST_LIMIT = 6
INTERLEAVED = 32  # Runs of sentences scored in turn, so that each one's next cell has time to load.
MAX_WEIGHT = 1e5  # Far above any real backoff, and no sum of them overflows.

_CHECKED_AT_ONCE = 1 << 20

signed = cast(Callable[[Any], int], np.int64)


class Tables(NamedTuple):
    """Three views of the cells, so that one index, a multiple of CELL, reads any field."""

    keys: Int32s
    weights: Float32s
    targets: States

    @classmethod
    def of(cls, cells: Int32s) -> "Tables":
        flat = cells.reshape(-1)
        return cls(flat, flat[1:].view(np.float32), flat[2:].view(np.uint32))


@inlined
def home(state: int, buckets: int, word: int) -> int:
    """Where the search for a word among a state's arcs begins."""
    scrambled = (signed(word) * 0x9E3779B1) & 0xFFFFFFFF
    return signed(state) + CELL + CELL * (scrambled * buckets >> 32)


@inlined
def bucket_count(tables: Tables, state: int) -> int:
    buckets: int = -1 - tables.keys[np.uint64(state)]
    return buckets


@inlined
def following(state: int, buckets: int, cell: int) -> int:
    return state + CELL if cell == state + CELL * buckets else cell + CELL


@inlined
def find_arc(tables: Tables, state: int, word: int) -> int:
    """The cell of this word's arc from a state with a context, or 0."""
    buckets = bucket_count(tables, state)
    cell = home(state, buckets, word)
    while tables.keys[np.uint64(cell)] > word + 1:
        cell = following(state, buckets, cell)
    return cell if tables.keys[np.uint64(cell)] == word + 1 else 0


@inlined
def backed_off(tables: Tables, state: int) -> int:
    """A shorter context lies earlier. Insisting on that lets no stored model make a query loop."""
    shorter = signed(tables.targets[np.uint64(state)])
    return shorter if shorter < state else EMPTY_STATE


@inlined
def advance(tables: Tables, state: int, word: int) -> tuple[float, int]:
    """ln P(word | state), and the state after the word."""
    here = signed(state)
    backoff = np.float32(0)
    cell = 0
    while here != EMPTY_STATE:
        cell = find_arc(tables, here, word)
        if cell:
            break
        backoff += tables.weights[np.uint64(here)]
        here = backed_off(tables, here)
    arc = np.uint64(cell if cell else CELL + CELL * signed(word))
    return backoff + tables.weights[arc], signed(tables.targets[arc])


@kernel
def score_lanes(tables: Tables, stop: int, tokens: Int32s, lanes: Int64s, out: Float32s) -> None:
    """`lanes` has each run's first token, its end, and the state that starts a sentence."""
    places, ends, states = lanes[0], lanes[1], lanes[2]
    start_state = states[0]
    busy = True
    while busy:
        busy = False
        for lane in range(INTERLEAVED):
            if places[lane] < ends[lane]:
                state, word = states[lane], tokens[np.uint64(places[lane])]
                prefetch(tables.keys, home(state, bucket_count(tables, state), word))
        for lane in range(INTERLEAVED):
            if places[lane] < ends[lane]:
                place = np.uint64(places[lane])
                out[place], state = advance(tables, states[lane], tokens[place])
                states[lane] = start_state if tokens[place] == stop else state
                prefetch(tables.keys, state)
                prefetch(tables.keys, state + 2 * CELL)
                places[lane] += 1
                busy = True


@kernel
def score_all(tables: Tables, state: int, history: Int32s, out: Float64s) -> None:
    """Replace each NaN in `out` from the longest context that has the word."""
    for word in history:
        state = advance(tables, state, word)[1]
    backoff = np.float32(0)
    while True:
        cell = state + CELL
        while tables.keys[np.uint64(cell)] >= 0:
            key = tables.keys[np.uint64(cell)]
            if 0 < key <= len(out) and np.isnan(out[np.uint64(key - 1)]):
                out[np.uint64(key - 1)] = backoff + tables.weights[np.uint64(cell)]
            cell += CELL
        if state == EMPTY_STATE:
            return
        backoff += tables.weights[state]
        state = backed_off(tables, state)


def check_cells(cells: Int32s, words: int) -> None:
    """Refuse stored cells in which a query could leave the array, never end, or give NaN."""
    tables = Tables.of(cells)

    def faults(first: int) -> int:
        return _faults(tables, words, first, min(first + _CHECKED_AT_ONCE, len(cells)))

    firsts = range(0, len(cells), _CHECKED_AT_ONCE)
    if (
        not np.array_equal(cells[: words + 1, 0], np.r_[-1, 1 : words + 1])
        or cells[-1, 0] != -1
        or any(Job.current().map(faults, firsts))
    ):
        raise ValueError("the cells are not those of a language model")


@kernel
def _faults(tables: Tables, words: int, first: int, last: int) -> int:
    """Whether each target is a header would take random reads, so queries do not rely on that."""
    keys, weights, targets = tables
    end = len(keys) - CELL
    faults = 0
    for number in range(first, last):
        at = np.uint64(CELL * number)
        faults += (keys[at] > words) | np.logical_not(weights[at] < np.float32(MAX_WEIGHT))
        faults += (targets[at] >= end) | (targets[at] % np.uint32(CELL) != 0)
        if keys[at] < -1:  # A search of a hash table must come to a free cell.
            free = CELL * number + CELL
            while keys[free] > 0:
                free += CELL
            faults += not free <= CELL * (number + bucket_count(tables, CELL * number)) < end
    return faults
