"""List the ways to go on from a hypothesis, and estimate what each will lead to.

An edge is a hypothesis and a span that it may cover next. Its promise, or priority, includes the
future cost of the uncovered words, so that hypotheses with different coverage can be compared.
"""

import numpy as np

from smt.decode.buffers import Buffers
from smt.decode.features.base import Sentence
from smt.decode.features.registry import Scorers, future, preview, preview_jump
from smt.decode.lattice import Lattice
from smt.runtime.arrays import Array, Int64s, Record
from smt.runtime.jit.kernel import helper, inlined

_IMPOSSIBLE = -1e30


@helper
def estimate_futures(spans: Int64s, longest: int, length: int, work: Buffers) -> None:
    """Future costs (Koehn 2004): the best score of each run of source words, out of context."""
    work.tail[length] = 0.0
    widest = work.inner.shape[1] - 1
    for start in range(length - 1, -1, -1):
        work.tail[start] = _IMPOSSIBLE
        for width in range(1, widest + 1):
            work.inner[start, width] = _IMPOSSIBLE
        for size in range(1, min(longest, length - start) + 1):
            span = start * longest + size - 1
            if spans[span] < spans[span + 1]:
                best = work.ranked[spans[span]].estimate
                work.tail[start] = max(work.tail[start], best + work.tail[start + size])
                for width in range(size, min(widest, length - start) + 1):
                    rest = work.inner[start + size, width - size]
                    work.inner[start, width] = max(work.inner[start, width], best + rest)


@inlined
def _future(work: Buffers, start: int, end: int, length: int) -> float:
    return float(work.tail[start] if end == length else work.inner[start, end - start])


@inlined
def queue_edges(
    lattice: Lattice, scorers: Scorers, work: Buffers, sentence: Sentence, number: int, covered: int
) -> None:
    """Offer a hypothesis to later stacks, with each span that the distortion limit allows.

    A span that leaves the first gap open must end within `reach` of it.
    """
    old, length = work.hypotheses[number], sentence.length
    spans = lattice.spans[sentence.first * lattice.longest :]
    reach = min(work.distortion_limit, lattice.reach[sentence.first + old.gap])
    run_start = run_end = old.gap  # The run of uncovered words that `start` is in.
    for start in range(old.gap, min(old.gap + max(reach, 1), length)):
        if old.window >> (start - old.gap) & 1:
            continue
        if start >= run_end:
            run_start, run_end = start, start + 1 if old.window >> (start - old.gap) else length
            while run_end < length and not old.window >> (run_end - old.gap) & 1:
                run_end += 1
        if abs(start - old.end) > work.distortion_limit:
            continue
        score = old.score + preview_jump(scorers, sentence, old, start)
        around = old.future - _future(work, run_start, run_end, length)
        around += work.inner[run_start, start - run_start]
        last = length if start == old.gap else old.gap + reach
        for end in range(start + 1, min(run_end, start + lattice.longest, last) + 1):
            span = np.uint64(start * lattice.longest + end - start - 1)
            member, stop = spans[span], spans[span + np.uint64(1)]
            if member == stop:
                continue
            stack = np.uint32(covered + end - start) % np.uint32(len(work.queue_sizes))
            place = np.uint64(work.queue_sizes[stack])
            work.queue_sizes[stack] += 1
            edge = work.edges[stack, place]
            edge.hypothesis, edge.start, edge.end = number, start, end
            edge.member, edge.stop = member, stop
            edge.future = around + _future(work, end, run_end, length)
            edge.detour = future(scorers, old.gap, end) if start != old.gap else 0.0
            edge.outlook = score + edge.future + edge.detour
            item = work.queues[stack, place]
            item.priority, item.value = promise_of(work.ranked, scorers, old, edge), place


@inlined
def promise_of(ranked: Array, scorers: Scorers, old: Record, edge: Record) -> float:
    """The estimated final score after the edge's next option, before it is scored in context."""
    choice = ranked[np.uint32(edge.member)]
    in_context = preview(scorers, old, edge.start, edge.end, choice.option)
    return float(edge.outlook + choice.estimate + in_context)
