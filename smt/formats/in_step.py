"""Read several files side by side, a block of lines at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from smt.runtime.arrays import Bools
from smt.runtime.errors import SmtError

_STRIDE = 1 << 16


def count_lines(block: bytes) -> int:
    """The number of line feeds. Several times as quick as `block.count`."""
    return int(np.count_nonzero(_line_ends(block)))


def _line_ends(block: bytes) -> Bools:
    return np.asarray(np.frombuffer(block, np.uint8) == ord("\n"))


def _length_of(lines: int, block: bytes) -> int:
    """The bytes in the first lines of a block. Counting line ends is quicker than listing them."""
    start = 0
    while (found := count_lines(stretch := block[start : start + _STRIDE])) < lines:
        start, lines = start + _STRIDE, lines - found
    return start + int(np.flatnonzero(_line_ends(stretch))[lines - 1]) + 1


def in_step(
    streams: Sequence[Iterator[bytes]], names: Sequence[str]
) -> Iterator[tuple[bytes, ...]]:
    """Streams of blocks of whole lines, recut so that all give the same lines at each step."""
    blocks, counts, done = [b""] * len(streams), [0] * len(streams), 0
    while True:
        for index, stream in enumerate(streams):
            if not counts[index]:
                blocks[index] = next(stream, b"")
                counts[index] = count_lines(blocks[index])
        if not (lines := min(counts)):
            break
        cuts = [_length_of(lines, b) if n > lines else len(b) for b, n in zip(blocks, counts)]
        yield tuple(block[:cut] for block, cut in zip(blocks, cuts))
        blocks = [block[cut:] for block, cut in zip(blocks, cuts)]
        counts, done = [count - lines for count in counts], done + lines
    totals = [done + n + sum(map(count_lines, stream)) for n, stream in zip(counts, streams)]
    for name, total in zip(names, totals):
        check_same_length(names[0], totals[0], name, total)


def check_same_length(first: str, first_lines: int, second: str, second_lines: int) -> None:
    if first_lines != second_lines:
        raise SmtError(
            f"{first} has {first_lines:,} lines but {second} has {second_lines:,}; "
            "they must match line for line, or be paired first with `smt pair`"
        )
