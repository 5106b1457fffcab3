"""Line up gold links, other links and text pair by pair."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.evaluate.alignment.checks import (
    Excerpt,
    as_aligned,
    check_conventions,
    check_fit,
    check_place,
    number_of,
)
from smt.evaluate.alignment.linked_text import LinkedText, PairFile, lengths_of
from smt.formats.links.alignments import Alignments
from smt.formats.skipped import PLACES_NAMED, counted
from smt.runtime.arrays import Bools, Int64s
from smt.runtime.errors import SmtError
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)

_MOST_SLIPS = 0.1
_SKIP_HINT = "; --skip-misfits leaves out a few faulty pairs"


class Matched(NamedTuple):
    """Links and text of the same pairs."""

    numbers: Int64s  # Each pair's number in the gold, or else in the first file.
    gold: Alignments | None
    systems: list[Alignments]
    text: ParallelCorpus | None
    whole: LinkedText | None  # All the text, in the tokens that the links count.


def match(
    gold: Alignments | None,
    systems: list[Alignments],
    text: LinkedText | None,
    start: int | None,
    skip_misfits: bool = False,
) -> Matched:
    """Find the gold's pairs in every file. In longer files they begin at line `start`."""
    if start is not None and (start < 1 or gold is None):
        raise SmtError("--start is the line, from 1, at which the pairs of --gold begin")
    if skip_misfits and not (gold and text):
        raise SmtError("--skip-misfits needs --gold, and the sentences: give --text")
    files: list[PairFile] = [*systems, text] if text else [*systems]
    numbers = _gold_numbers(gold, files) if gold else shared_numbers(files)
    if not len(numbers):
        lack = "sure links" if gold else "sentence pairs"
        raise SmtError(f"{(gold or files[0]).name} has no {lack}")
    excerpts = [Excerpt.of(gold, rows_of(gold, numbers))] if gold else []

    def locate(file: PairFile) -> Int64s:
        rows = rows_of(file, numbers, start)
        if gold and file.size > len(numbers):
            if start is None:
                check_place(file, rows, excerpts[0].pairs, has_text=text is not None)
            first, last = number_of(file, rows[rows >= 0].min()), number_of(file, rows.max())
            log.info(f"{file.name}: using pairs {first:,} to {last:,} of its {file.size:,}")
        return rows

    excerpts += [Excerpt.of(system, locate(system)) for system in systems]
    corpus = None
    if text:
        text_rows = locate(text)
        if (text_rows < 0).any():
            raise SmtError(f"there is no sentence {numbers[text_rows.argmin()]} in {text.name}")
        text = as_aligned(text, text_rows, excerpts)
        if skip_misfits:
            keep = _fitting(excerpts[0], text.extents()[text_rows], numbers)
            numbers, text_rows = numbers[keep], text_rows[keep]
            excerpts = [Excerpt.of(each.file, each.rows[keep]) for each in excerpts]
        corpus = text.take(text_rows)
        for each in excerpts:
            may_skip = each.file is gold and not skip_misfits
            check_fit(each, lengths_of(corpus), hint=_SKIP_HINT if may_skip else "")
    for other in excerpts[1:]:
        check_conventions(other, excerpts[0], doubt_both=text is None)
    taken = [each.pairs for each in excerpts]
    return Matched(numbers, taken.pop(0) if gold else None, taken, corpus, text)


def _fitting(gold: Excerpt, lengths: Int64s, numbers: Int64s) -> Bools:
    """The pairs to keep. Many misfits are no slips, so they stay, for `check_fit` to explain."""
    misfits = gold.outside(lengths)
    count = int(np.count_nonzero(misfits))
    if count > max(1, _MOST_SLIPS * len(numbers)) or count in (0, len(numbers)):
        return np.ones(len(numbers), np.bool_)
    places = [f"pair {number}" for number in numbers[misfits][:PLACES_NAMED]]
    log.warning(f"{gold.file.name}: left out, with links out of range: {counted(count, places)}")
    return ~misfits


def _gold_numbers(file: Alignments, others: Sequence[PairFile]) -> Int64s:
    """The numbers of the gold's pairs, inferred with the help of the other files' sizes.

    A NAACL file leaves out a pair that has no links, and blank lines may trail after any other.
    """
    sizes = {other.size for other in others}
    if file.numbers is None:
        least = int(np.searchsorted(file.links.offsets, file.links.offsets[-1]))
        sizes = {other.size for other in others if isinstance(other, Alignments)} or sizes
        return np.arange(max((n for n in sizes if least <= n <= file.size), default=least)) + 1
    if file.size and file.size not in sizes:
        for text in (other for other in others if isinstance(other, LinkedText)):
            if text.numbers is not None and text.size < 2 * file.size:
                return np.append(text.numbers, np.setdiff1d(file.numbers, text.numbers))
        first, last = file.numbers[[0, -1]]
        for span in range(1, last + 1), range(first, last + 1):
            if len(span) in sizes and len(span) < 2 * file.size:
                return np.array(span)
    return file.numbers


def shared_numbers(files: Sequence[PairFile]) -> Int64s:
    """The numbers of the pairs in files that must all hold the same ones. Any text comes last."""
    named = [file.numbers for file in files if file.numbers is not None]
    complete = [file for file in files if file.numbers is None or isinstance(file, LinkedText)]
    if not complete:
        return np.unique(np.concatenate(named))
    shortest = min(complete, key=lambda file: file.size)
    fitting = (each for each in reversed(named) if len(each) == shortest.size)
    numbers = next(fitting, np.arange(1, shortest.size + 1))
    for file in files:
        rows = rows_of(file, numbers)
        left_out = np.ones(file.size, np.bool_)
        left_out[rows[rows >= 0]] = False
        if left_out.any() and (left_out := left_out & file.extents().any(axis=1)).any():
            raise SmtError(
                f"{file.name} has a pair {number_of(file, int(left_out.argmax())):,} that is not "
                f"among the {shortest.size:,} of {shortest.name}; they must match line for line"
            )
    return numbers


def rows_of(file: PairFile, numbers: Int64s, start: int | None = None) -> Int64s:
    """Where the pairs with these numbers lie in a file; -1 for one that it leaves out."""
    if not (count := len(numbers)):
        return numbers
    from_start = start is not None and file.size > count
    if start is not None and from_start:
        numbers = np.arange(start, start + count)
    if file.numbers is not None:
        row_of = dict(zip(file.numbers.tolist(), range(file.size)))
        rows = np.array([row_of.get(number, -1) for number in numbers.tolist()], np.int64)
        renumbered = (rows < 0).any() and file.size == count
        if renumbered and _are_lines(numbers) != _are_lines(file.numbers):
            return np.arange(count)
        if (rows < 0).all():
            raise SmtError(
                f"{file.name} has none of the sentences {numbers[0]} to {numbers[-1]}; if they "
                "have other numbers there, give the first as --start"
            )
        return rows
    if file.size < count or (from_start and numbers[-1] > file.size):
        needed = numbers[-1] if from_start else count
        raise SmtError(f"{file.name} has {file.size:,} lines, but {needed:,} are needed")
    if file.size > count and 1 <= numbers.min() <= numbers.max() <= file.size:
        return numbers - 1
    return np.arange(count)


def _are_lines(numbers: Int64s) -> bool:
    return bool(numbers[0] == 1 and numbers[-1] == len(numbers))
