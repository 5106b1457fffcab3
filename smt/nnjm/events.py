"""The NNJM's training examples: each move and word of a corpus, and noise to contrast them with.

A word's noise distribution is the other translations of the same source word. So the network need
not relearn the dictionary, and its score stays near 0 where it has seen little.
"""

from typing import NamedTuple

import numpy as np

from smt.nnjm.network import MOVES, NO_MOVE, SITUATION_FIELDS, begin, follow, situation_rows
from smt.phrases.side import LinkedSide
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, Record, offsets_of
from smt.runtime.counting import KeyCounts, places_in
from smt.runtime.disk import blocks, zeros
from smt.runtime.jit.kernel import kernel
from smt.text.sentences import Sentences

_Text = tuple[Sentences, LinkedSide]  # Source and target.

NOISE_DRAWS = 6
MOVE, UNLINKED_WORD, LINKED_WORD = range(3)

_EVENT = np.dtype(
    [
        ("anchor", np.int32),
        ("history", np.int32),  # The position of the target word before.
        ("move", np.int32),
        ("coverage", np.int32),
        ("kind", np.int32),  # For a linked word, LINKED_WORD plus its source word.
        ("output", np.int32),
        ("shift", np.float32),  # As in Noise.
    ]
)


class Noise(NamedTuple):
    """Outputs to draw for each kind of event, each listed about √count times."""

    offsets: Int64s
    outputs: Int32s
    shifts: Float32s  # ln P(output | kind) - ln of its expected count among an event's noise.


class Events(NamedTuple):
    """Sentence `n` has `records[offsets[n]:offsets[n + 1]]`."""

    offsets: Int64s
    records: Array
    noise: Noise
    move_priors: Float32s


def list_events(source: Sentences, target: LinkedSide, rows: Int32s, first_move: int) -> Events:
    """Word `w` is output `rows[w]`; the moves' outputs follow `first_move`."""
    offsets = offsets_of(2 * np.diff(target.offsets) + 1)
    records = zeros(offsets[-1], _EVENT)
    at = np.zeros(1, SITUATION_FIELDS)[0]
    _list((source, target), rows, first_move, at, records)

    keys, counts = KeyCounts.sum(KeyCounts.of(_keys(block)) for block in blocks(records))
    kinds, outputs = keys >> 32, keys.astype(np.int32)
    copies = np.rint(np.sqrt(counts)).astype(np.int64)
    listed = np.bincount(kinds, copies).astype(np.int64)
    priors = counts / np.bincount(kinds, counts)[kinds]
    shifts = np.log(priors / (NOISE_DRAWS * copies / listed[kinds])).astype(np.float32)
    for block in blocks(records):
        block["shift"] = shifts[places_in(keys, _keys(block))]
    noise = Noise(offsets_of(listed), np.repeat(outputs, copies), np.repeat(shifts, copies))
    moves = np.bincount(outputs[kinds == MOVE] - first_move, counts[kinds == MOVE], MOVES) + 0.5
    return Events(offsets, records, noise, np.log(moves / moves.sum()).astype(np.float32))


def _keys(records: Array) -> Int64s:
    return np.asarray(records["kind"].astype(np.int64) << 32 | records["output"])


@kernel
def _list(text: _Text, rows: Int32s, first_move: int, at: Record, events: Array) -> None:
    """A move and a word for each target token, and a last move to the source's end."""
    (source, target), count = text, 0
    for sentence in range(len(source.offsets) - 1):
        begin(at)
        start, end = source.offsets[sentence], source.offsets[sentence + 1]
        first, stop = target.offsets[sentence], target.offsets[sentence + 1]
        for token in range(first, stop + 1):
            for for_word in range(1 + (token < stop)):
                event = events[count]
                count += 1
                event.anchor, event.history = at.anchor, token - first
                event.move, event.coverage = situation_rows(at, for_word)
                if for_word:
                    event.kind, event.output = UNLINKED_WORD, rows[target.words[token]]
                    if at.move != NO_MOVE:
                        event.kind = LINKED_WORD + source.words[start + at.anchor - 1]
                    continue
                if token < stop:
                    follow(at, target.low[token] + 1, np.int64(target.links[token]))
                else:
                    follow(at, end - start + 1, 1)
                event.kind, event.output = MOVE, first_move + at.move
