"""Read the best distinct translations off a finished search.

Any derivation is the best one with some hypotheses swapped for arcs that recombined into them. It
is stored as its last swap and the derivation before that swap. Each one taken from the queue adds
just two: itself with one more swap, and with its last swap changed for the next best
(Eppstein 1998).
"""

from typing import NamedTuple

import numpy as np

from smt.decode.buffers import Buffers
from smt.decode.features.registry import Scorers
from smt.decode.heap import ITEM, drop_top, push
from smt.decode.lattice import NONE, Lattice
from smt.decode.search import search
from smt.phrases.table import extend_key
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s, UInt64s
from smt.runtime.jit.kernel import helper, kernel

# Many derivations spell the same words. This many are tried for each translation asked for.
_TRIES = 20

_DERIVATION = np.dtype([("parent", np.int32), ("winner", np.int32), ("arc", np.int32)])


class NBest(NamedTuple):
    """Translation `n` takes the lattice's options `options[offsets[n]:offsets[n + 1]]`."""

    per_sentence: Int64s
    scores: Float64s
    offsets: Int64s
    options: Int64s
    values: Float32s  # Those that depend on context.
    spellings: UInt64s  # A hash of each translation's words.

    @classmethod
    def of(cls, lattice: Lattice, nbest: int, values: int) -> "NBest":
        sentences = len(lattice.sentences) - 1
        return cls(
            np.zeros(sentences, np.int64),
            np.empty(sentences * nbest),
            np.zeros(sentences * nbest + 1, np.int64),
            np.empty(lattice.sentences[-1] * nbest, np.int64),
            np.zeros((sentences * nbest, values), np.float32),
            np.empty(sentences * nbest, np.uint64),
        )


class Queue(NamedTuple):
    """Working memory for the derivations of one sentence at a time."""

    nbest: int
    heap: Array
    derivations: Array
    path: Int32s
    swaps: Int32s

    @classmethod
    def of(cls, lattice: Lattice, nbest: int) -> "Queue":
        size, words = 2 * _TRIES * nbest + 1, np.diff(lattice.sentences).max(initial=0)
        path, swaps = np.empty((2, words), np.int32)
        return cls(nbest, np.empty(size, ITEM), np.empty(size, _DERIVATION), path, swaps)


@kernel
def translate_lattice(
    lattice: Lattice, scorers: Scorers, work: Buffers, queue: Queue, found: NBest
) -> None:
    count = 0
    for sentence in range(len(found.per_sentence)):
        best = search(lattice, scorers, work, sentence)
        found.per_sentence[sentence] = _read_best(lattice, work, best, queue, found, count)
        count += found.per_sentence[sentence]


@helper
def _read_best(
    lattice: Lattice, work: Buffers, best: int, queue: Queue, found: NBest, first: int
) -> int:
    """Write a sentence's translations from number `first` on, and return how many there are."""
    hypotheses = work.hypotheses
    size, made, count = push(queue.heap, 0, hypotheses[best].score, 0), 1, first
    for _ in range(_TRIES * queue.nbest):
        if size == 0:
            break
        score, number = queue.heap[0].priority, queue.heap[0].value
        size = drop_top(queue.heap, size)
        steps = _trace(hypotheses, best, queue, number)
        found.spellings[count] = _spelling(lattice, hypotheses, queue.path, steps)
        new = True
        for earlier in range(first, count):
            new &= found.spellings[earlier] != found.spellings[count]
        if new:
            found.scores[count] = score
            _write(work, queue.path[:steps], found, count)
            count += 1
            if count - first == queue.nbest:
                break
        least = _add_swap(hypotheses, best, queue, made, number, 0.0, NONE)
        if least < np.inf:
            size = push(queue.heap, size, score - least, made)
        if number:
            swap = queue.derivations[number]
            loss = hypotheses[swap.winner].score - hypotheses[swap.arc].score
            least = _add_swap(hypotheses, best, queue, made + 1, swap.parent, loss, swap.arc)
            if least < np.inf:
                size = push(queue.heap, size, score + loss - least, made + 1)
        made += 2
    return count - first


@helper
def _add_swap(
    hypotheses: Array, best: int, queue: Queue, number: int, parent: int, loss: float, last: int
) -> float:
    """Write derivation `number`: `parent`, with its cheapest further swap after (`loss`, `last`).

    Returns what that swap loses, which is infinite if there is none.
    """
    out, least, chosen = queue.derivations[number], np.inf, NONE
    out.parent = parent
    winner = hypotheses[queue.derivations[parent].arc].previous if parent else best
    while winner > 0:
        arc = hypotheses[winner].arc
        while arc != NONE:
            cost = hypotheses[winner].score - hypotheses[arc].score
            later = cost > loss or (cost == loss and arc > last)
            if later and (cost < least or (cost == least and arc < chosen)):
                least, chosen = cost, arc
                out.winner, out.arc = winner, arc
            arc = hypotheses[arc].arc
        winner = hypotheses[winner].previous
    return least


@helper
def _trace(hypotheses: Array, at: int, queue: Queue, number: int) -> int:
    """Put a derivation's hypotheses in `queue.path`, last first, and return how many there are."""
    swaps = steps = 0
    while number != 0:
        queue.swaps[swaps] = number
        swaps, number = swaps + 1, queue.derivations[number].parent
    while at != 0:
        if swaps and queue.derivations[queue.swaps[swaps - 1]].winner == at:
            swaps -= 1
            at = queue.derivations[queue.swaps[swaps]].arc
        queue.path[steps] = at
        steps, at = steps + 1, hypotheses[at].previous
    return steps


@helper
def _spelling(lattice: Lattice, hypotheses: Array, path: Int32s, steps: int) -> np.uint64:
    key = np.uint64(0)
    for step in range(steps - 1, -1, -1):
        option = hypotheses[path[step]].option
        for place in range(lattice.options.offsets[option], lattice.options.offsets[option + 1]):
            key = extend_key(key, lattice.options.words[place])
    return key


@helper
def _write(work: Buffers, path: Int32s, found: NBest, number: int) -> None:
    found.offsets[number + 1] = found.offsets[number] + len(path)
    for step, hypothesis in enumerate(path[::-1]):
        found.options[found.offsets[number] + step] = work.hypotheses[hypothesis].option
        for column in range(work.values.shape[1]):
            found.values[number, column] += work.values[hypothesis, column]
