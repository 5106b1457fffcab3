"""Refuse links that would give a plausible but wrong score: shifted, reversed or misplaced."""

import logging
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.evaluate.alignment.aer import WRONG, grade
from smt.evaluate.alignment.linked_text import LinkedText, PairFile
from smt.formats.lines import name_of
from smt.formats.links.alignments import Alignments
from smt.runtime.arrays import Array, Bools, Int64s
from smt.runtime.errors import SmtError

log = logging.getLogger(__name__)

_PAIRS_SAMPLED = 2000
# The lengths of 48 pairs identify a place in a corpus. Those of under 12 do not.
_PAIRS_SOUGHT, _LEAST_SOUGHT = 48, 12


class Excerpt(NamedTuple):
    """The pairs of a file that are compared."""

    file: Alignments
    rows: Int64s  # Where each lies in the file; -1 for one that it leaves out.
    pairs: Alignments

    @classmethod
    def of(cls, file: Alignments, rows: Int64s) -> "Excerpt":
        return cls(file, rows, file.take(rows))

    def outside(self, lengths: Int64s) -> Bools:
        """The pairs that have a link beyond these lengths."""
        return np.asarray((self.pairs.extents() > lengths).any(axis=1))


class _Mistake(NamedTuple):
    one_based: bool
    swapped: bool

    def advice(self, file: Alignments | None) -> str:
        """The cause and its cure. Without `file`, the options are those that take no value."""
        one_based, swapped = self
        causes = ["count from 1"] * one_based + ["be reversed, with the target first"] * swapped
        options = ["--one-based"] * one_based + ["--reversed"] * swapped
        if file:
            typed = "-" if file.name == name_of("-") else shlex.quote(file.name)
            options = [f"{option} {typed}" for option in options]
        return f"the links seem to {' and to '.join(causes)}: give {' '.join(options)}"


def _possible_mistakes(file: Alignments) -> list[_Mistake]:
    lowest = min(file.links.source.min(initial=1), file.links.target.min(initial=1))
    if lowest == 0 or file.numbers is not None:
        return [_Mistake(False, True)]
    return [_Mistake(True, False), _Mistake(False, True), _Mistake(True, True)]


def as_aligned(text: LinkedText, rows: Int64s, excerpts: Sequence[Excerpt]) -> LinkedText:
    """The text or, if it is raw and every file counts the tokens of `--tokenize`, those."""
    lengths = text.extents()[rows]
    if not (text.files and excerpts and all(each.outside(lengths).any() for each in excerpts)):
        return text
    tokens = text.tokenized()
    longer = tokens.extents()[rows]
    is_raw = 2 * np.count_nonzero((longer != lengths).any(axis=1)) >= len(rows)
    if not is_raw or any(each.outside(longer).any() for each in excerpts):
        return text
    log.info(f"{text.name} is raw text, so it is split as by smt align --tokenize")
    return tokens


def check_fit(
    excerpt: Excerpt, lengths: Int64s, *, only_file: bool = False, hint: str = ""
) -> None:
    """Refuse a file whose links or sentences do not fit these lengths, a row for each pair."""
    file, rows, pairs = excerpt
    extents: Array = pairs.extents()
    fits: np.ufunc = np.less_equal
    if len(misfits := np.flatnonzero((extents > lengths).any(axis=1))):
        source, target = lengths[misfits[0]]
        i, j = next((i, j) for i, j in pairs.links[misfits[0]] if i >= source or j >= target)
        base = int(file.numbers is not None)
        fault = f"the link {i + base}-{j + base} lies outside a pair of {source} and {target} words"
    elif own := LinkedText.inside(file):
        extents, fits = own.extents()[rows], np.equal
        if not len(misfits := np.flatnonzero((extents != lengths).any(axis=1) & (rows >= 0))):
            return
        fault = "its sentences have {} and {} words, but the text's have {} and {}".format(
            *extents[misfits[0]], *lengths[misfits[0]]
        )
    else:
        return
    for mistake in _possible_mistakes(file):
        mended = (extents[:, ::-1] if mistake.swapped else extents) - mistake.one_based
        if fits(mended, lengths)[rows >= 0].all():
            advice = mistake.advice(None if only_file else file)
            break
    else:
        advice = (
            f"{len(misfits):,} of {len(rows):,} pairs do not fit, so the links probably belong to "
            "other sentences, or to other tokens: give --text the very files that were aligned"
            + hint
        )
    raise SmtError(f"{file.place(rows[misfits[0]])}: {fault}; {advice}")


def number_of(file: PairFile, row: int) -> int:
    return int(row + 1 if file.numbers is None else file.numbers[row])


def check_place(file: PairFile, rows: Int64s, gold: Alignments, has_text: bool) -> None:
    """Refuse the lines chosen from a longer file if their sentence lengths differ from the gold's.

    The right lines' lengths differ by a few per cent, and other lines' by a third or more.
    """
    if len(rows) < _LEAST_SOUGHT:
        return
    # The sum of the two sides is the same for reversed links.
    words, wanted = file.extents().sum(axis=1), gold.extents().sum(axis=1)
    misfit = np.abs(np.where(rows < 0, 0, words[rows]) - wanted)
    head, tail = slice(_PAIRS_SOUGHT), slice(-_PAIRS_SOUGHT, None)
    distances = np.zeros(file.size - len(rows) + 1, np.int64)
    for offset, length in enumerate(wanted[head]):
        distances += np.abs(words[offset : offset + len(distances)] - length)
    doubt = f"{file.name} has {file.size:,} pairs, and the {len(rows):,} of {gold.name} seem"
    least = distances.min()
    if 2 * least + len(wanted[head]) < misfit[head].sum() and 8 * least < wanted[head].sum():
        line = number_of(file, int(distances.argmin()))
        raise SmtError(f"{doubt} to begin at its pair {line:,}: give --start {line}")
    # With text, `check_fit` tells for certain.
    if not has_text and any(4 * misfit[end].sum() > wanted[end].sum() for end in (head, tail)):
        raise SmtError(
            f"{doubt} not to be among them line for line; if they are, give the first as --start"
        )


def check_conventions(system: Excerpt, reference: Excerpt, doubt_both: bool) -> None:
    """Refuse links that agree with the reference far better once shifted or reversed.

    `doubt_both` means that there is no text, so the reference may be the reversed one.
    """
    found = [*_cures(system, reference, doubt_both), *_cures(reference, system, doubt_both)]
    if found:
        raise SmtError(max(found, key=lambda cure: cure[0])[1])


def _cures(suspect: Excerpt, witness: Excerpt, doubt_both: bool) -> Iterator[tuple[int, str]]:
    """For each shift or reversal that clearly helps: the links then shared, and a message."""
    file, rows, other = suspect.file, suspect.rows, witness.pairs
    sample = np.linspace(0, len(rows) - 1, min(len(rows), _PAIRS_SAMPLED)).round().astype(np.int64)
    marked, sought = suspect.pairs.marked.take(sample), other.links.take(sample)
    before = grade(sought, marked).grades != WRONG
    for mistake in _possible_mistakes(file):
        one_based, swapped = mistake
        mended = marked.shifted(-one_based)
        after = grade(sought, mended.inverted() if swapped else mended).grades != WRONG
        gained, lost = after & ~before, np.count_nonzero(before & ~after)
        gain = np.count_nonzero(gained) - lost
        if swapped:  # A sign test at three standard deviations, and a large effect too.
            clear = gain > lost and gain**2 >= 9 * (gain + 2 * lost)
        else:  # A shift along the diagonal changes little, but first words are never all unlinked.
            clear = gain >= 0 and (gained & ((sought.source == 0) | (sought.target == 0))).sum() > 2
        if clear:
            place = file.place(rows[sample[sought.owners[gained.argmax()]]])
            message = (
                f"{place}: here and elsewhere the links fit {other.name} better once mended "
                f"({after.sum():,} matches, not {before.sum():,}); "
                + mistake.advice(file)
                + f" (unless {other.name} is the reversed one)" * (swapped and doubt_both)
            )
            yield int(after.sum()), message
