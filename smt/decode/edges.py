"""List the ways to go on from a hypothesis, and estimate what each will lead to.

An edge is a hypothesis and a span that it may cover next. Its promise counts the best that the
words still uncovered could add, so that hypotheses with different coverage can be compared.
"""

import numpy as np

from smt.decode.buffers import NONE, Buffers, Scorer
from smt.decode.lattice import Lattice
from smt.nnjm.network import move_of, move_score
from smt.phrases.table import AFTER, DISCONTINUOUS, MONOTONE, SWAP
from smt.runtime.arrays import Array, Float32s, Int64s, Record
from smt.runtime.jit.kernel import helper, inlined

_IMPOSSIBLE = -1e30


@helper
def estimate_futures(
    spans: Int64s, longest: int, ranked: Array, length: int, space: Buffers
) -> None:
    space.tail[length] = 0.0
    widest = space.inner.shape[1] - 1
    for start in range(length - 1, -1, -1):
        space.tail[start] = _IMPOSSIBLE
        for width in range(1, widest + 1):
            space.inner[start, width] = _IMPOSSIBLE
        for size in range(1, min(longest, length - start) + 1):
            span = start * longest + size - 1
            if spans[span] < spans[span + 1]:
                best = ranked[spans[span]].estimate
                space.tail[start] = max(space.tail[start], best + space.tail[start + size])
                for width in range(size, min(widest, length - start) + 1):
                    rest = space.inner[start + size, width - size]
                    space.inner[start, width] = max(space.inner[start, width], best + rest)


@inlined
def _future(space: Buffers, start: int, end: int, length: int) -> float:
    future: float = space.tail[start] if end == length else space.inner[start, end - start]
    return future


@inlined
def queue_edges(
    lattice: Lattice,
    spans: Int64s,
    ranked: Array,
    scorer: Scorer,
    space: Buffers,
    source: Float32s,
    number: int,
    reach: int,
    covered: int,
    length: int,
) -> None:
    """Offer a hypothesis to later stacks, with each span that the distortion limit allows.

    A span that leaves the first gap open must end within `reach` of it.
    """
    old, limit = space.hypotheses[number], scorer.distortion_limit
    # A joint model will charge for a jump too, about as much again.
    jump_cost = scorer.distortion_weight * (2 if source.shape[1] else 1)
    run_start = run_end = old.gap  # The run of uncovered words that `start` is in.
    for start in range(old.gap, min(old.gap + max(reach, 1), length)):
        if old.window >> (start - old.gap) & 1:
            continue
        if start >= run_end:
            run_start, run_end = start, start + 1 if old.window >> (start - old.gap) else length
            while run_end < length and not old.window >> (run_end - old.gap) & 1:
                run_end += 1
        if abs(start - old.end) > limit:
            continue
        score = old.score - scorer.distortion_weight * abs(start - old.end)
        surprise = 0.0
        if source.shape[1]:
            move = move_score(scorer.joint, source, old, move_of(start + 1 - old.anchor))
            surprise = scorer.joint_weights[0] * (move - scorer.joint.move_priors[move_of(1)])
        future = old.future - _future(space, run_start, run_end, length)
        future += space.inner[run_start, start - run_start]
        last = min(
            run_end, start + lattice.longest, length if start == old.gap else old.gap + reach
        )
        for end in range(start + 1, last + 1):
            span = np.uint64(start * lattice.longest + end - start - 1)
            member, stop = spans[span], spans[span + np.uint64(1)]
            if member == stop:
                continue
            stack = np.uint32(covered + end - start) % np.uint32(len(space.queue_sizes))
            place = np.uint64(space.queue_sizes[stack])
            space.queue_sizes[stack] += 1
            edge = space.edges[stack, place]
            edge.hypothesis, edge.start, edge.end = number, start, end
            edge.member, edge.stop, edge.surprise = member, stop, surprise
            edge.orientation = _orientation(old, start, end)
            edge.score = score
            if old.option != NONE:
                edge.score += reordering_score(
                    lattice, scorer, old.option, AFTER + edge.orientation
                )
            edge.future = future + _future(space, end, run_end, length)
            edge.detour = -jump_cost * (end - old.gap) * (start != old.gap)
            item = space.queues[stack, place]
            item.priority, item.value = promise_of(lattice, ranked, scorer, edge), place


@inlined
def _orientation(old: Record, start: int, end: int) -> int:
    return MONOTONE if start == old.end else SWAP if end == old.start else DISCONTINUOUS


@inlined
def reordering_score(lattice: Lattice, scorer: Scorer, option: int, column: int) -> float:
    value: float = lattice.options.reordering[np.uint32(option), np.uint32(column)]
    return value * scorer.reordering_weights[np.uint32(column)]  # type: ignore[no-any-return]


@inlined
def promise_of(lattice: Lattice, ranked: Array, scorer: Scorer, edge: Record) -> float:
    """What the edge's next option should lead to, before the language models see its context."""
    option = ranked[np.uint32(edge.member)]
    reordering = reordering_score(lattice, scorer, option.option, edge.orientation)
    promise: float = (
        edge.score + edge.future + edge.detour + edge.surprise + option.estimate + reordering
    )
    return promise
