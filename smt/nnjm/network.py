"""A small NNJM (after Devlin et al. 2014), whose context crosses phrase boundaries.

Each target word is two events. First a *move* takes the *anchor* to the first source word that the
word is linked to, or nowhere if it has no link. Then the word is chosen. Both are scored by

    output[event] · relu(source[anchor] + history + situation[move] + situation[coverage])

where `source` encodes the words around the anchor, `history` the last three target words, and
coverage says which source words near the anchor have been linked. The score is
ln P(event | context) - ln P(event). Noise-contrastive estimation makes it self-normalised, so no
sum over the vocabulary is needed.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.nnjm.quantized import Quantized
from smt.phrases.table import Phrases
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, Record
from smt.runtime.jit.kernel import inlined, kernel, summing
from smt.text.shapes import row_of

START, END = 0, 1  # The first rows of both embedding tables.
AVERAGE = END  # No word follows END, so in a history its row stands for an average word.

_LONGEST_MOVE = 7
NO_MOVE = 2 * _LONGEST_MOVE + 1
MOVES = NO_MOVE + 1
# Rows of `situations`: the move before a move, the move before a word, then coverage before each.
SITUATIONS = 2 * MOVES + 2 * 256
_ANCHOR_BIT = 24

SITUATION_FIELDS = [
    ("linked", np.uint64),  # Bit _ANCHOR_BIT + k is set if source word anchor + k has a link.
    ("anchor", np.int32),  # Counted from the start mark, which is 0.
    ("move", np.int32),
    ("history", np.uint32, 3),
]


@inlined
def begin(situation: Record) -> None:
    situation.linked, situation.anchor, situation.move = (2 << _ANCHOR_BIT) - 1, 0, NO_MOVE
    for back in range(3):
        situation.history[back] = START


@inlined
def move_of(jump: int) -> int:
    return _LONGEST_MOVE + max(-_LONGEST_MOVE, min(jump, _LONGEST_MOVE))


@inlined
def follow(situation: Record, first: int, links: Any) -> None:
    """Move to a word's links: bit `k` stands for position `first + k`."""
    situation.move = NO_MOVE
    if links:
        while not links & 1:
            first, links = first + 1, links >> 1
        jump = first - situation.anchor
        shift = np.uint64(min(abs(jump), 63))
        linked = situation.linked >> shift if jump > 0 else situation.linked << shift
        situation.linked = linked | np.uint64(links) << np.uint64(_ANCHOR_BIT)
        situation.anchor = first
        situation.move = move_of(jump)


@inlined
def situation_rows(situation: Record, for_word: int) -> tuple[int, int]:
    """The rows for the last move, and for the coverage of four words on each side."""
    near: Any = np.int64(situation.linked >> np.uint64(_ANCHOR_BIT - 4))
    coverage = (near & 0x0F) | (near >> 1 & 0xF0)
    return for_word * MOVES + situation.move, 2 * MOVES + 256 * for_word + coverage


class NnjmTables(NamedTuple):
    """The network as the search uses it. With no hidden units, it scores nothing."""

    rows: Int32s  # [target word, then shape]: its row in `history` and `outputs`.
    history: Quantized  # [3 × row + how far back]: what the word adds to the hidden layer.
    situations: Float32s
    outputs: Quantized  # The words' rows, then the moves'.
    move_priors: Float32s


@inlined
def _row(matrix: Quantized, row: int) -> tuple[Array, np.float32]:
    return matrix.codes[np.uint32(row)], matrix.steps[np.uint32(row)]


@summing
def _event_score(
    nnjm: NnjmTables, around: Float32s, rows: tuple[int, int], history: Array, output: int
) -> np.float32:
    """The score of a move or a word, given its anchor's encoding and its situation's rows."""
    move, coverage = rows
    out, out_step = _row(nnjm.outputs, output)
    moved, covered = nnjm.situations[np.uint32(move)], nnjm.situations[np.uint32(coverage)]
    last, last_step = _row(nnjm.history, 3 * history[0])
    second, second_step = _row(nnjm.history, 3 * history[1] + 1)
    third, third_step = _row(nnjm.history, 3 * history[2] + 2)
    total = np.float32(0)
    for unit in range(len(out)):
        hidden = around[unit] + moved[unit] + covered[unit]
        hidden += last_step * np.float32(last[unit])
        hidden += second_step * np.float32(second[unit])
        hidden += third_step * np.float32(third[unit])
        total += np.float32(out[unit]) * max(hidden, np.float32(0))
    return out_step * total


@inlined
def move_score(nnjm: NnjmTables, source: Float32s, at: Record, move: int) -> np.float32:
    """About ln P(move | situation)."""
    output = len(nnjm.outputs.codes) - MOVES + move
    score = _event_score(nnjm, source[at.anchor], situation_rows(at, 0), at.history, output)
    return nnjm.move_priors[move] + score  # type: ignore[no-any-return]


@inlined
def advance(
    nnjm: NnjmTables, source: Float32s, at: Record, options: Phrases, option: int, first: int
) -> tuple[float, float]:
    """Advance `at` over an option whose phrase starts at `first`. Score its moves and its words."""
    moves = words = 0.0
    for place in range(options.offsets[option], options.offsets[option + 1]):
        anchor, rows = at.anchor, situation_rows(at, 0)
        follow(at, first, np.int64(options.links[place]))
        output = len(nnjm.outputs.codes) - MOVES + at.move
        move = _event_score(nnjm, source[anchor], rows, at.history, output)
        moves += nnjm.move_priors[at.move] + move
        row = nnjm.rows[row_of(options.words[place], len(nnjm.rows))]
        word = _event_score(nnjm, source[at.anchor], situation_rows(at, 1), at.history, row)
        words += float(word)
        at.history[2], at.history[1], at.history[0] = at.history[1], at.history[0], row
    return moves, words


@kernel
def estimate_options(
    nnjm: NnjmTables, source: Float32s, options: Phrases, firsts: Int64s, at: Record, out: Float32s
) -> None:
    """Score each option as if it followed on monotonically, after average words."""
    for option in range(len(firsts)):
        begin(at)
        at.anchor, at.move = firsts[option] - 1, move_of(1)
        for back in range(3):
            at.history[back] = AVERAGE
        out[option, 0], out[option, 1] = advance(nnjm, source, at, options, option, firsts[option])


NO_TABLES = NnjmTables(
    np.zeros(0, np.int32),
    Quantized.of(np.zeros((0, 0), np.float32)),
    np.zeros((0, 0), np.float32),
    Quantized.of(np.zeros((0, 0), np.float32)),
    np.zeros(0, np.float32),
)
