"""The commands of fast_align's `atools`, with its output."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from smt.align.symmetrize import MERGES, merge
from smt.evaluate.alignment.aer import GIVEN, WANTED, grade, measures
from smt.evaluate.grid import check_drawable
from smt.formats.in_step import in_step
from smt.formats.lines import name_of, read_blocks
from smt.formats.links.files import lines_of
from smt.formats.links.links import Links, MarkedLinks
from smt.formats.links.pharaoh import format_links, map_parsed
from smt.runtime.arrays import Int64s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, is_standard_stream
from smt.runtime.job import Job

ONE_INPUT = ("convert", "invert", "display")
TWO_INPUTS = (*MERGES, "fmeasure")

_BEFORE_LINKS = re.compile(rb"^.* \|\|\| ", re.MULTILINE)


def atools(
    command: str,
    first: PathLike,
    second: PathLike | None = None,
    *,
    encoding: str | None = None,
    threads: int | None = None,
) -> Iterator[bytes]:
    """The command's output, piece by piece as its input arrives, in constant memory."""
    if command not in ONE_INPUT + TWO_INPUTS:
        choices = ", ".join(ONE_INPUT + TWO_INPUTS)
        raise SmtError(f"unknown command {command!r}; choose from {choices}")
    if (second is None) != (command in ONE_INPUT):
        needed = "two files, -i and -j" if second is None else "one file, -i"
        raise SmtError(f"the command {command} takes {needed}")
    # Threads would read ahead of a pipe, and a program may be waiting for each line.
    job = Job.current(1 if any(map(is_standard_stream, (first, second or first))) else threads)

    paths = [path for path in (first, second) if path is not None]
    names = list(map(name_of, paths))
    streams = [map(_last_fields, read_blocks(path, encoding)) for path in paths]
    shared = second is not None and all(map(is_standard_stream, paths))
    steps = _alternating(streams[0]) if shared else in_step(streams, names)
    if command == "fmeasure":
        return _f_measure(map_parsed(_totals, steps, names, job))
    return map_parsed(partial(_rewritten, command), steps, names, job)


def _last_fields(block: bytes) -> bytes:
    return _BEFORE_LINKS.sub(b"", block) if b"|" in block else block


def _totals(given: MarkedLinks, gold: MarkedLinks) -> Int64s:
    return np.asarray(grade(given.links, gold).counts.sum(axis=0))


def _alternating(blocks: Iterator[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """With `-i - -j -`, the lines of the two inputs take turns."""
    held: list[bytes] = []
    for block in blocks:
        held += [line + b"\n" for line in lines_of([block])]
        paired = len(held) - len(held) % 2
        yield b"".join(held[0:paired:2]), b"".join(held[1:paired:2])
        del held[:paired]
    if held:
        raise SmtError("with -i - and -j -, standard input must have an even number of lines")


def _f_measure(parts: Iterator[Int64s]) -> Iterator[bytes]:
    counts = sum(parts, np.zeros(4, np.int64))
    if not (counts[GIVEN] and counts[WANTED]):
        raise SmtError("an F-measure needs links in both files")
    for letter, value in zip("PRF", measures(counts)):
        yield f"{letter}: {value / 100:g}\n".encode()


def _rewritten(command: str, marked: MarkedLinks, reverse: MarkedLinks | None = None) -> bytes:
    if reverse is not None:
        return format_links(merge(marked.links, reverse.links, command, threads=1))
    marked = marked.inverted() if command == "invert" else marked.ordered()
    if command == "display":
        return b"".join(_display(marked.links.between(n, n + 1)) for n in range(marked.size))
    return format_links(*marked)


def _display(pair: Links) -> bytes:
    shape = int(pair.source.max(initial=0)) + 1, int(pair.target.max(initial=0)) + 1
    check_drawable(*shape)
    grid = np.full(shape, b".")
    grid[pair.source, pair.target] = b"*"
    ruler = b" %s\n" % b"".join(b"%d" % (j % 10) for j in range(grid.shape[1]))
    rows = b"".join(b"%d%s%d\n" % (i % 10, row.tobytes(), i % 10) for i, row in enumerate(grid))
    return ruler + rows + ruler + b"\n" + format_links(pair)
