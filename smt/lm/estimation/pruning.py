"""Drop rare n-grams, and work out the size of the model that is left."""

from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from smt.lm.estimation.counts import Counts
from smt.lm.ngram.layout import CELL_BYTES, state_cells
from smt.lm.ngram.levels import MOST_IN_MEMORY, Level, Ngrams, slices
from smt.runtime.arrays import Array, Int32s
from smt.runtime.disk import GrowingArray, release, zeros
from smt.runtime.errors import SmtError, expect
from smt.runtime.job import Job
from smt.runtime.memory import format_size

_MOST_CELLS_AN_NGRAM = 2  # Its arc, and a header or half a free bucket.
_SUGGESTIONS = [(0, 0, 0, 1), (0, 0, 1), (0, 1), (0, 2), (0, 5), (0, 20)]


class Pruning(NamedTuple):
    """A translator's rule. Rare long n-grams are most of a model, but a small text needs them."""

    counts: tuple[int, ...]  # As for `--prune`.
    above: int = 400_000  # A text of no more tokens is left whole.

    def for_text(self, tokens: int, order: int) -> tuple[int, ...]:
        return self.counts[:order] if tokens > self.above else ()


def check_pruning(prune: Sequence[int], order: int) -> None:
    for count in prune:
        expect(count, Real, "numbers as the counts to prune")
    if len(prune) > order or list(prune) != sorted(prune) or min(prune, default=0) < 0:
        raise SmtError("give at most one pruning count for each order, from 0 up and never falling")


def thresholds_of(prune: Sequence[int], order: int) -> list[int]:
    """The largest count to drop from each order. Unigrams are pruned as part of the vocabulary."""
    return [0, *prune[1:], *[max(prune, default=0)] * order][:order]


def model_bytes(counts: Counts, prune: Sequence[int]) -> int:
    """The size of the model's cells, to within a few for each block."""
    cells = len(counts.counts[0])
    thresholds = thresholds_of(prune, len(counts.counts))
    for ngrams, occurrences, threshold in list(zip(*counts, thresholds))[1:]:
        for block in slices(len(occurrences)):
            contexts = ngrams.contexts[block][occurrences[block] > threshold]
            edges = np.flatnonzero(np.diff(contexts, prepend=-1, append=-1))
            cells += int(state_cells(np.diff(edges)).sum())
    return cells * CELL_BYTES


def check_fit(counts: Counts, prune: Sequence[int], job: Job) -> None:
    """Refuse a model that is larger than the memory allowed, and name the pruning that helps."""
    order = len(counts.counts)
    if job.fits(sum(map(len, counts.counts)) * _MOST_CELLS_AN_NGRAM * CELL_BYTES):
        return
    if job.fits(needed := model_bytes(counts, prune)):
        return
    cure = "lower its --order"
    for suggestion in _SUGGESTIONS:
        if len(suggestion) <= order and job.fits(size := model_bytes(counts, suggestion)):
            option = ",".join(map(str, suggestion))
            cure = f"cut the model to {format_size(size)} with `smt lm train --prune {option}`"
            break
    job.require_memory(needed, "the language model", cure)


def pruned(levels: list[Level], counts: list[Int32s], thresholds: Sequence[int]) -> list[Level]:
    """Thresholds never fall with the order, so a kept n-gram's context and suffix are kept."""
    lowest = next((below for below, each in enumerate(thresholds) if each), len(levels))
    kept = levels[:lowest]
    numbers = None
    for level, occurrences, threshold in list(zip(levels, counts, thresholds))[lowest:]:
        level, numbers = _pruned_level(level, occurrences, threshold, numbers)
        kept.append(level)
    return kept


def _pruned_level(
    level: Level, occurrences: Int32s, threshold: int, shorter: Int32s | None
) -> tuple[Level, Int32s]:
    """Also the new number of each n-gram; `shorter` has those of the order below, if it changed."""
    columns: list[Array] = [*level.ngrams, level.log_probabilities, level.backoffs]
    kept = [GrowingArray(column.dtype, len(occurrences) > MOST_IN_MEMORY) for column in columns]
    numbers = zeros(len(occurrences), np.int32)
    for block in slices(len(occurrences)):
        rows = np.flatnonzero(occurrences[block] > threshold)
        numbers[block][rows] = len(kept[0]) + np.arange(len(rows))
        contexts, words, suffixes, *weights = (column[block][rows] for column in columns)
        if shorter is not None:
            contexts, suffixes = shorter[contexts], shorter[suffixes]
        for column, values in zip(kept, [contexts, words, suffixes, *weights]):
            column.append(values)
        release(*level.ngrams, level.log_probabilities, occurrences)
    contexts, words, suffixes, *weights = (column.finish() for column in kept)
    return Level(Ngrams(contexts, words, suffixes), *weights), numbers
