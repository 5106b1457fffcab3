"""Refuse a word table that cannot fit in memory, as early as its size can be told."""

import numpy as np

from smt.align.models.recipes import Recipe
from smt.align.tables.batches import Pairs, cells_in
from smt.runtime.arrays import Int64s, offsets_of, split_work
from smt.runtime.counting import KeyCounts
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job

_ENTRY_BYTES = 13.4
_ONE_IN = 128
_CELLS_AT_ONCE = 1 << 22


def require_table(size: int, job: Job) -> None:
    job.require_memory(size, "the word table", "leave out rare pairs with smt align --prune")


@kernel
def _sample(text: Pairs, start: int, stop: int, keys: Int64s) -> int:
    """Sample one pair of words in _ONE_IN: those whose ids add up to a multiple of it."""
    (source, target), size = text, 0
    for pair in range(start, stop):
        for one in source.words[source.offsets[pair] : source.offsets[pair + 1]]:
            for other in target.words[target.offsets[pair] : target.offsets[pair + 1]]:
                if (one + other) % _ONE_IN == 0:
                    keys[size] = np.int64(one) << 32 | other
                    size += 1
    return size


def forecast_table(text: Pairs, recipe: Recipe, job: Job) -> None:
    """Before any pass, `require_table` for a model that will list all the words that meet."""
    lists_all = recipe.is_dense and not (recipe.least_count or recipe.leave_one_out)
    if not lists_all or job.fits(int(_ENTRY_BYTES * cells_in(text))):
        return
    cells = offsets_of(text[0].lengths * text[1].lengths)

    def sample(span: tuple[int, int]) -> KeyCounts:
        keys = np.empty(cells[span[1]] - cells[span[0]], np.int64)
        return KeyCounts.of(keys[: _sample(text, *span, keys)])

    found = KeyCounts.sum(job.map(sample, split_work(cells, _CELLS_AT_ONCE)))
    require_table(int(_ENTRY_BYTES * _ONE_IN * len(found.keys)), job)
