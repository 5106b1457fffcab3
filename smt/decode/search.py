"""Left-to-right beam search over a lattice, with cube pruning (Huang and Chiang 2007).

Stack `c` holds hypotheses that cover `c` source words. It is filled by popping its edges best
first, each pop taking that edge's next option; only then do the features score it. Hypotheses with
the same future recombine, and the losers stay on as arcs, from which n-best lists are read.
"""

import numpy as np

from smt.decode.buffers import Buffers
from smt.decode.edges import estimate_futures, promise_of, queue_edges
from smt.decode.features.base import Sentence
from smt.decode.features.registry import Scorers, begin, extend, key, likeness
from smt.decode.heap import drop_top, heapify, replace_top
from smt.decode.lattice import NONE, Lattice
from smt.phrases.table import extend_key
from smt.runtime.arrays import Record
from smt.runtime.jit.kernel import helper, inlined


@helper
def search(lattice: Lattice, scorers: Scorers, work: Buffers, number: int) -> int:
    """Fill one sentence's stacks, and return the best complete hypothesis."""
    first = lattice.sentences[number]
    sentence = Sentence(number, first, lattice.sentences[number + 1] - first)
    spans = lattice.spans[first * lattice.longest :]
    estimate_futures(spans, lattice.longest, sentence.length, work)
    empty = work.hypotheses[0]
    empty.score, empty.future = 0.0, work.tail[0]
    empty.window, empty.gap, empty.start, empty.end = 0, 0, NONE, 0
    empty.option = empty.previous = empty.arc = NONE
    begin(scorers, sentence, empty)
    work.winners[0].value, winners, used = 0, 1, 1
    for covered in range(sentence.length):
        for place in range(_choose(scorers, work, winners)):
            queue_edges(lattice, scorers, work, sentence, work.chosen[place], covered)
        winners, used = _fill_stack(scorers, work, sentence, covered + 1, used)
    return int(work.winners[0].value)


@inlined
def _choose(scorers: Scorers, work: Buffers, winners: int) -> int:
    """Put the hypotheses to extend in `work.chosen`, and return how many there are.

    A varied beam passes over one that is like a better one, if there is another to take its place:
    the two would use up pops on the same options.
    """
    heapify(work.winners, winners)
    taken = 0
    while winners and taken < len(work.chosen):
        number, alike = work.winners[0].value, False
        if work.beam.varied and taken + winners > len(work.chosen):
            for better in work.chosen[:taken]:
                alike |= _are_alike(scorers, work.hypotheses[better], work.hypotheses[number])
        if not alike:
            work.chosen[taken] = number
            taken += 1
        winners = drop_top(work.winners, winners)
    return taken


@inlined
def _are_alike(scorers: Scorers, one: Record, other: Record) -> bool:
    """A likeness of 0 means that no feature has a coarser key."""
    same_coverage = one.window == other.window and one.gap == other.gap
    return bool(same_coverage and 0 != likeness(scorers, one) == likeness(scorers, other))


@helper
def _fill_stack(
    scorers: Scorers, work: Buffers, sentence: Sentence, covered: int, used: int
) -> tuple[int, int]:
    """Return how many winners the stack has, and how many hypotheses are now in use."""
    stack = covered % len(work.queue_sizes)
    queue, size = work.queues[stack], work.queue_sizes[stack]
    work.queue_sizes[stack] = 0
    heapify(queue, size)
    for slot in range(len(work.slots)):
        work.slots[slot] = NONE
    winners = 0
    for _ in range(work.beam.pops):
        if size == 0:
            break
        edge = work.edges[stack, queue[0].value]
        _extend(scorers, work, sentence, edge, used)
        winners = _recombine(work, used, edge.detour, winners)
        used += 1
        edge.member += 1
        if edge.member < edge.stop:
            promise = promise_of(work.ranked, scorers, work.hypotheses[edge.hypothesis], edge)
            replace_top(queue, size, promise, queue[0].value)
        else:
            size = drop_top(queue, size)
    return winners, used


@inlined
def _extend(scorers: Scorers, work: Buffers, sentence: Sentence, edge: Record, number: int) -> None:
    """Write hypothesis `number`: the edge's hypothesis, followed by its next option."""
    choice = work.ranked[edge.member]
    old, new = work.hypotheses[edge.hypothesis], work.hypotheses[number]
    window, gap = old.window | ((1 << edge.end - edge.start) - 1) << edge.start - old.gap, old.gap
    while window & 1:
        window, gap = window >> 1, gap + 1
    new.window, new.gap, new.start, new.end = window, gap, edge.start, edge.end
    new.option, new.future = choice.option, edge.future
    new.previous, new.arc = edge.hypothesis, NONE
    values, score = work.values[number], old.score + choice.score
    for column in range(len(values)):
        values[column] = 0
    extend(scorers, sentence, old, new, values)
    for column in range(len(values)):
        score += scorers.weights[column] * values[column]
    # The distortion limit depends on `end`. Complete hypotheses have no future, and all recombine.
    state = extend_key(extend_key(key(scorers, new), window << 32 | gap), edge.end)
    new.score, new.key = score, np.uint64(0) if gap == sentence.length else state


@inlined
def _recombine(work: Buffers, number: int, detour: float, winners: int) -> int:
    """Enter a hypothesis in the stack, and return how many winners the stack then has."""
    new, mask = work.hypotheses[number], np.uint64(len(work.slots) - 1)
    slot = new.key & mask
    while work.slots[slot] != NONE:
        winner = work.winners[work.slots[slot]]
        old = work.hypotheses[winner.value]
        if old.key == new.key:
            if new.score > old.score:
                new.arc = winner.value
                winner.priority, winner.value = new.score + new.future + detour, number
            else:
                new.arc, old.arc = old.arc, number
            return winners
        slot = (slot + np.uint64(1)) & mask
    work.slots[slot] = winners
    winner = work.winners[winners]
    winner.priority, winner.value = new.score + new.future + detour, number
    return winners + 1
