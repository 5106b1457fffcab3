"""A text cut up for threads or workers. The cuts depend on the text alone.

A chunk fits the processor's cache; a piece is some chunks, and is one task; a section is some
pieces, and its result is kept in case the run is interrupted.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from smt.align.models.inference import Chunk, Model
from smt.align.tables.batches import Pairs, alignable, cut_chunks
from smt.runtime.arrays import Bools, Int64s, offsets_of
from smt.runtime.cluster import Resident
from smt.runtime.memory import return_freed_blocks

Result = TypeVar("Result")

_FEWEST_PIECES = 32  # So that a small text still keeps every thread busy.
_LONG_SENTENCE = 300
_long_pairs = threading.Lock()


@contextmanager
def _room_for_long_pairs() -> Iterator[None]:
    """A chunk of the longest pairs takes 400 MB, so threads take turns with those."""
    with _long_pairs:
        return_freed_blocks()
        yield


class Piece(NamedTuple):
    numbers: Int64s  # [pair]: its number in the whole text.
    sentences: Pairs
    cuts: Int64s  # Chunk `c` is pairs `cuts[c]:cuts[c + 1]`.

    def map(self, function: Callable[[Chunk], Result], model: Model) -> Iterator[Result]:
        lengths = np.maximum(*(side.lengths for side in self.sentences))
        for numbers in np.split(np.arange(len(self.numbers)), self.cuts[1:-1]):
            is_long = lengths[numbers].max() > _LONG_SENTENCE
            with _room_for_long_pairs() if is_long else nullcontext():
                result = function(Chunk(model, self.sentences, numbers))
            yield result


Pieces = list[Resident[Piece]]


def cut_pieces(
    sentences: Pairs, chosen: Bools | None, window: int, most_chunks: int
) -> list[Pieces]:
    """For each `window` of pairs, the pieces of those that are chosen and can be aligned."""
    windows = []
    for start in range(0, sentences[0].size, window):
        wanted = alignable(*(side.between(start, start + window).lengths for side in sentences))
        if chosen is not None:
            wanted &= chosen[start : start + window]
        windows.append(cut_chunks(start + np.flatnonzero(wanted), *sentences))
    size = min(sum(map(len, windows)) // _FEWEST_PIECES + 1, most_chunks)
    return [
        [
            Resident(partial(_piece, sentences, chunks[first : first + size]))
            for first in range(0, len(chunks), size)
        ]
        for chunks in windows
    ]


def _piece(sentences: Pairs, chunks: list[Int64s]) -> Piece:
    numbers, sizes = np.concatenate(chunks), np.array([*map(len, chunks)])
    source, target = (side.take(numbers) for side in sentences)
    return Piece(numbers, (source, target), offsets_of(sizes))
