"""The E-step of the HMM (Vogel, Ney and Tillmann 1996), in which z_j depends on the link before.

Word j of the generated sentence comes from NULL, and leaves the position as it was, or jumps from
position i (0 at the start, then 1 to n) to position i + d, with probability

    (1 - P(NULL)) * by_word[j, d] * by_state[s, d] * by_origin[i, d] / Z

where Z sums over the jumps that stay inside the sentence. Jumps of REACH or more share one weight
in each direction, which fades with distance, so a cell costs the same in a sentence of any length.
The state s is the kind of the previous jump in the second-order model, and otherwise 0.
"""

from typing import NamedTuple

from smt.align.models.zero_order import Emissions, Posteriors
from smt.align.tables.batches import Side, length_of
from smt.runtime.arrays import Float32s, Int64s
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.runtime.jit.simd import Lanes, add, lane_array, lane_zeros, larger, load, repeat, store

REACH = 5
JUMPS = 2 * REACH + 1  # Jump d is number d + REACH.
_FADING = 4.0  # A long jump's weight falls by n / (n + _FADING) for each further word.

_Step = tuple[int, int, int]  # Batch, word and state.


class Transitions(NamedTuple):
    """The factors of a jump's probability for one chunk, or the expected counts of the same."""

    by_word: Float32s  # [batch, generated position, jump, lane]
    by_origin: Float32s  # [batch, position, jump, lane]
    by_state: Float32s  # [state, jump, lane]
    states: Int64s  # [jump]: the state that it leads to.


class _Trellis(NamedTuple):
    """Working memory for one batch."""

    alpha: Float32s  # [word, state, position]: where we are before that word, summing to 1.
    shares: Float32s  # [word, state, position]: 1 / Z.
    room: Float32s  # [position, jump]: by_origin, times the weight of the words that it can reach.
    beta: Float32s  # [2, state, position], for this word and the one before.
    landing: Float32s  # [state, position]
    leaving: Float32s  # [position]
    weights: Float32s  # [jump]
    counts: Transitions  # For the whole chunk.


@inlined
def _origins(jump: int, n: int) -> tuple[int, int, int]:
    """The range of positions from which this jump lands on a word, far end first if it is long."""
    distance = jump - REACH
    if jump == 0:
        return n, REACH, -1
    return max(0, 1 - distance), min(n, n - distance) + 1, 1


@inlined
def _weigh(moves: Transitions, batch: int, word: int, state: int, work: _Trellis) -> None:
    for jump in range(JUMPS):
        weight = load(moves.by_word, (batch, word, jump)) * load(moves.by_state, (state, jump))
        store(work.weights, jump, weight)


@helper
def _measure_room(moves: Transitions, given: Side, batch: int, work: _Trellis) -> None:
    n, fade = given.longest[batch], _fade(given, batch)
    for jump in range(JUMPS):
        for origin in range(n + 1):
            store(work.room, (origin, jump), 0)
        first, stop, step = _origins(jump, n)
        carried = fade * (jump == 0 or jump == JUMPS - 1)
        reached = repeat(0)
        for origin in range(stop - step, first - step, -step):
            reached = reached * carried + load(given.inside, (batch, origin + jump - REACH - 1))
            store(work.room, (origin, jump), reached * load(moves.by_origin, (batch, origin, jump)))


@inlined
def _fade(given: Side, batch: int) -> Lanes:
    length = length_of(given, batch)
    return length / (length + _FADING)


@inlined
def _depart(moves: Transitions, batch: int, n: int, fade: Lanes, work: _Trellis) -> None:
    """Add to `landing` what every jump brings there from `leaving`."""
    leaving, factors = work.leaving, moves.by_origin[batch]
    for jump in range(JUMPS):
        weight, landing = load(work.weights, jump), work.landing[moves.states[jump]]
        first, stop, step = _origins(jump, n)
        if 0 < jump < JUMPS - 1:
            for origin in range(first, stop):
                flow = load(leaving, origin) * load(factors, (origin, jump))
                add(landing, origin + jump - REACH, weight * flow)
        else:
            flow = repeat(0)
            for origin in range(first, stop, step):
                flow = flow * fade + load(leaving, origin) * load(factors, (origin, jump))
                add(landing, origin + jump - REACH, weight * flow)


@helper
def _forward(moves: Transitions, t: Emissions, batch: int, out: Posteriors, work: _Trellis) -> None:
    """Fill `alpha` and `shares`, and `totals` with each word's probability given those before."""
    n, states, fade = t.given.longest[batch], len(moves.by_state), _fade(t.given, batch)
    cells, null, totals = t.words[batch], t.null[batch], out.totals[batch]
    for state in range(states):
        for position in range(n + 1):
            store(work.alpha, (0, state, position), state == 0 and position == 0)
            store(work.landing, (state, position), 0)
    for word in range(t.generated.longest[batch]):
        for state in range(states):
            _weigh(moves, batch, word, state, work)
            for origin in range(n + 1):
                norm = repeat(1e-20)
                for jump in range(JUMPS):
                    norm += load(work.weights, jump) * load(work.room, (origin, jump))
                store(work.shares, (word, state, origin), 1 / norm)
                store(work.leaving, origin, load(work.alpha, (word, state, origin)) * (1 / norm))
            _depart(moves, batch, n, fade, work)
        total = load(null, word)
        for state in range(states):
            for position in range(n):
                linked = load(work.landing, (state, position + 1)) * load(cells, (word, position))
                store(work.landing, (state, position + 1), linked)
                total += linked
        store(totals, word, total)
        scale = 1 / total
        for state in range(states):
            for position in range(n + 1):
                stayed = load(work.alpha, (word, state, position)) * load(null, word)
                linked = load(work.landing, (state, position))
                store(work.alpha, (word + 1, state, position), (stayed + linked) * scale)
                store(work.landing, (state, position), 0)


@inlined
def _return(
    moves: Transitions, at: _Step, n: int, fade: Lanes, beta: Float32s, work: _Trellis
) -> None:
    """Add to `beta` what every jump finds in `landing`, and count the jumps out of `leaving`."""
    (batch, word, state), counts = at, work.counts
    factors, by_origin = moves.by_origin[batch], counts.by_origin[batch]
    counting = len(by_origin) > 0
    for jump in range(JUMPS):
        weight, landing = load(work.weights, jump), work.landing[moves.states[jump]]
        first, stop, step = _origins(jump, n)
        found, count = repeat(0), repeat(0)
        for origin in range(stop - step, first - step, -step):
            here = load(landing, origin + jump - REACH)
            found = here if 0 < jump < JUMPS - 1 else found * fade + here
            flow = found * weight * load(factors, (origin, jump))
            add(beta, origin, flow)
            if counting:
                flow *= load(work.leaving, origin)
                add(by_origin, (origin, jump), flow)
                count += flow
        add(counts.by_word, (batch, word, jump), count)
        add(counts.by_state, (state, jump), count)


@helper
def _backward(
    moves: Transitions, t: Emissions, batch: int, out: Posteriors, work: _Trellis
) -> None:
    n, states, fade = t.given.longest[batch], len(moves.by_state), _fade(t.given, batch)
    cells, null, totals = t.words[batch], t.null[batch], out.totals[batch]
    after, before = work.beta[0], work.beta[1]
    for state in range(states):
        for position in range(n + 1):
            store(after, (state, position), 1)
    for word in range(t.generated.longest[batch] - 1, -1, -1):
        scale = 1 / load(totals, word)
        for position in range(1, n + 1):
            emission, posterior = load(cells, (word, position - 1)) * scale, repeat(0)
            for state in range(states):
                beta = load(after, (state, position))
                store(work.landing, (state, position), beta * emission)
                # The word is linked here in all of the next alpha but what stayed through NULL.
                stayed = load(work.alpha, (word, state, position)) * load(null, word) * scale
                posterior += beta * (load(work.alpha, (word + 1, state, position)) - stayed)
            store(out.links, (batch, word, position - 1), larger(posterior, 0))
        for state in range(states):
            _weigh(moves, batch, word, state, work)
            for origin in range(n + 1):
                share = load(work.shares, (word, state, origin))
                store(work.leaving, origin, load(work.alpha, (word, state, origin)) * share)
                store(before, (state, origin), 0)
            _return(moves, (batch, word, state), n, fade, before[state], work)
            for origin in range(n + 1):
                moved = load(before, (state, origin)) * load(work.shares, (word, state, origin))
                stayed = load(after, (state, origin)) * load(null, word) * scale
                store(before, (state, origin), moved + stayed)
        after, before = before, after


@kernel
def _forward_backward(moves: Transitions, t: Emissions, out: Posteriors, work: _Trellis) -> None:
    for batch in range(len(t.words)):
        _measure_room(moves, t.given, batch, work)
        _forward(moves, t, batch, out, work)
        _backward(moves, t, batch, out, work)


def forward_backward(moves: Transitions, t: Emissions, out: Posteriors, count: bool) -> Transitions:
    """As `zero_order.e_step`. If asked to `count`, it returns the expected jumps."""
    batches, m, n, _ = t.words.shape
    states = len(moves.by_state)
    counts = Transitions(
        lane_zeros(batches, m, JUMPS),
        lane_zeros(batches, n + 1 if count else 0, JUMPS),
        lane_zeros(states, JUMPS),
        moves.states,
    )
    work = _Trellis(
        alpha=lane_array(m + 1, states, n + 1),
        shares=lane_array(m, states, n + 1),
        room=lane_array(n + 1, JUMPS),
        beta=lane_array(2, states, n + 1),
        landing=lane_array(states, n + 1),
        leaving=lane_array(n + 1),
        weights=lane_array(JUMPS),
        counts=counts,
    )
    _forward_backward(moves, t, out, work)
    return counts
