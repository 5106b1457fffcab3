"""Left-to-right beam search over a lattice, with cube pruning.

Stack `c` holds hypotheses that cover `c` source words. It is filled by popping its edges best
first, each pop taking that edge's next option; only then are the language models asked. Hypotheses
with the same future recombine, and the losers stay on as rivals, from which n-best lists are read.
"""

import numpy as np

from smt.decode.buffers import NONE, Buffers, Scorer
from smt.decode.edges import estimate_futures, promise_of, queue_edges, reordering_score
from smt.decode.heap import drop_top, heapify, replace_top
from smt.decode.lattice import Lattice
from smt.lm.ngram.automaton import advance
from smt.nnjm.network import MOVES, begin, move_of, move_score, tell
from smt.phrases.table import AFTER, SWAP, extend_key
from smt.runtime.arrays import Array, Float32s, Record
from smt.runtime.jit.intrinsics import prefetch
from smt.runtime.jit.kernel import helper, inlined
from smt.text.shapes import row_of


@helper
def search(lattice: Lattice, ranked: Array, scorer: Scorer, space: Buffers, sentence: int) -> int:
    """Fill the stacks, and return the best complete hypothesis."""
    first = lattice.sentences[sentence]
    length = lattice.sentences[sentence + 1] - first
    spans = lattice.spans[first * lattice.longest :]
    source = lattice.encoded[first + 2 * sentence :]
    estimate_futures(spans, lattice.longest, ranked, length, space)
    empty = space.hypotheses[0]
    empty.score, empty.future = 0.0, space.tail[0]
    empty.window, empty.gap, empty.start, empty.end = 0, 0, NONE, 0
    empty.option = empty.previous = empty.rival = NONE
    for model in range(len(scorer.model_weights)):
        empty.states[model] = scorer.start_states[model]
    begin(empty)
    space.winners[0].value, winners, used = 0, 1, 1
    for covered in range(length):
        for place in range(_choose(space, winners)):
            best = space.chosen[place]
            reach = min(scorer.distortion_limit, lattice.walls[first + space.hypotheses[best].gap])
            queue_edges(lattice, spans, ranked, scorer, space, source, best, reach, covered, length)
        winners, used = _fill_stack(
            lattice, ranked, scorer, space, source, covered + 1, length, used
        )
    complete: int = space.winners[0].value
    return complete


@helper
def _choose(space: Buffers, winners: int) -> int:
    """Put the hypotheses to extend in `space.chosen`, and return how many there are.

    In a varied beam, one that has a better one's coverage and last two words gives way, if there
    is another to take its place: they would use up pops on the same options.
    """
    heapify(space.winners, winners)
    taken = 0
    while winners and taken < len(space.chosen):
        number, alike = space.winners[0].value, False
        if space.varied and taken + winners > len(space.chosen):
            for better in space.chosen[:taken]:
                alike |= _are_alike(space.hypotheses[better], space.hypotheses[number])
        if not alike:
            space.chosen[taken] = number
            taken += 1
        winners = drop_top(space.winners, winners)
    return taken


@inlined
def _are_alike(one: Record, other: Record) -> bool:
    same_words = one.history[0] == other.history[0] and one.history[1] == other.history[1]
    alike: bool = same_words and one.window == other.window and one.gap == other.gap
    return alike


@helper
def _fill_stack(
    lattice: Lattice,
    ranked: Array,
    scorer: Scorer,
    space: Buffers,
    source: Float32s,
    covered: int,
    length: int,
    used: int,
) -> tuple[int, int]:
    """Return how many winners the stack has, and how many hypotheses are now in use."""
    stack = covered % len(space.queue_sizes)
    queue, size = space.queues[stack], space.queue_sizes[stack]
    space.queue_sizes[stack] = 0
    heapify(queue, size)
    for slot in range(len(space.slots)):
        space.slots[slot] = NONE
    winners = 0
    for _ in range(space.pops):
        if size == 0:
            break
        edge = space.edges[stack, queue[0].value]
        _extend(lattice, ranked[edge.member], scorer, space, edge, used, covered == length)
        if source.shape[1]:
            _add_joint(lattice, scorer, space.hypotheses, source, used, covered == length)
        winners = _recombine(space, used, edge.detour, winners)
        used += 1
        edge.member += 1
        if edge.member < edge.stop:
            replace_top(queue, size, promise_of(lattice, ranked, scorer, edge), queue[0].value)
        else:
            size = drop_top(queue, size)
    return winners, used


@inlined
def _extend(
    lattice: Lattice,
    choice: Record,
    scorer: Scorer,
    space: Buffers,
    edge: Record,
    number: int,
    complete: bool,
) -> None:
    """Write hypothesis `number`: the edge's hypothesis, followed by one option."""
    old, new, option = space.hypotheses[edge.hypothesis], space.hypotheses[number], choice.option
    window, gap = old.window | ((1 << edge.end - edge.start) - 1) << edge.start - old.gap, old.gap
    while window & 1:
        window, gap = window >> 1, gap + 1
    new.window, new.gap, new.start, new.end = window, gap, edge.start, edge.end
    new.option, new.orientation, new.future = option, edge.orientation, edge.future
    new.previous, new.rival = edge.hypothesis, NONE
    new.values[0] = new.values[1] = 0
    score = edge.score + choice.score + reordering_score(lattice, scorer, option, edge.orientation)
    key = extend_key(extend_key(np.uint64(0), window << 32 | gap), edge.end)
    if lattice.options.reordering[option, AFTER] != 0:  # It has a say in the next phrase's place.
        key = extend_key(key, option)
    elif scorer.reordering_weights[SWAP] != 0:
        key = extend_key(key, ~edge.start)
    first, stop = lattice.options.offsets[option], lattice.options.offsets[option + 1]
    for model in range(len(scorer.model_weights)):
        tables, state, total = scorer.models[model], np.int64(old.states[model]), np.float32(0)
        for place in range(first, stop + complete):
            token = scorer.stops[model]
            if place < stop:
                word = row_of(lattice.options.words[np.uint64(place)], len(scorer.tokens))
                token = scorer.tokens[np.uint32(word), model]
            log_probability, state = advance(tables, state, token)  # type: ignore
            total += log_probability
        new.states[model], new.values[2 + model] = state, total
        prefetch(tables.keys, state)
        score += scorer.model_weights[model] * total
        key = extend_key(key, state)
    new.score, new.key = score, np.uint64(0) if complete else key


@inlined
def _add_joint(
    lattice: Lattice,
    scorer: Scorer,
    hypotheses: Array,
    source: Float32s,
    number: int,
    complete: bool,
) -> None:
    """Add the joint model's scores for a hypothesis's last option."""
    new, joint = hypotheses[number], scorer.joint
    old = hypotheses[new.previous]
    for back in range(3):
        new.history[back] = old.history[back]
    new.linked, new.anchor, new.move = old.linked, old.anchor, old.move
    new.values[0], new.values[1] = tell(
        joint, source, new, lattice.options, new.option, new.start + 1
    )
    if complete:
        new.values[0] += move_score(joint, source, new, move_of(new.gap + 1 - new.anchor))
    new.score += scorer.joint_weights[0] * new.values[0] + scorer.joint_weights[1] * new.values[1]
    if not complete:
        key = extend_key(new.key ^ new.linked, new.anchor * MOVES + new.move)
        new.key = extend_key(key, new.history[0] << 40 | new.history[1] << 20 | new.history[2])


@inlined
def _recombine(space: Buffers, number: int, detour: float, winners: int) -> int:
    """Enter a hypothesis in the stack, and return how many winners the stack then has."""
    new, mask = space.hypotheses[number], np.uint64(len(space.slots) - 1)
    slot = new.key & mask
    while space.slots[slot] != NONE:
        winner = space.winners[space.slots[slot]]
        old = space.hypotheses[winner.value]
        if old.key == new.key:
            if new.score > old.score:
                new.rival = winner.value
                winner.priority, winner.value = new.score + new.future + detour, number
            else:
                new.rival, old.rival = old.rival, number
            return winners
        slot = (slot + np.uint64(1)) & mask
    space.slots[slot] = winners
    winner = space.winners[winners]
    winner.priority, winner.value = new.score + new.future + detour, number
    return winners + 1
