"""Count keys a chunk at a time, in memory that grows only with the number of different keys."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Int64s


class KeyCounts(NamedTuple):
    """Different keys, sorted, and how often each occurs."""

    keys: Int64s
    counts: Int64s

    @classmethod
    def of(cls, keys: Int64s) -> "KeyCounts":
        return cls(*np.unique(keys, return_counts=True))

    @classmethod
    def sum(cls, parts: Iterable["KeyCounts"]) -> "KeyCounts":
        runs, waiting = [cls.of(np.zeros(0, np.int64))], 0
        for part in parts:
            runs.append(part)
            waiting += len(part.keys)
            if waiting > len(runs[0].keys):  # So merging costs a constant for each key given.
                runs, waiting = [_merged(runs)], 0
        return _merged(runs)


def places_in(listed: Array, keys: Array) -> Int64s:
    """`np.searchsorted`, but the keys are sought in order, which keeps the search in cache."""
    order = np.argsort(keys)
    places = np.empty_like(order)
    places[order] = np.searchsorted(listed, keys[order])
    return places


def _merged(runs: Sequence[KeyCounts]) -> KeyCounts:
    keys, counts = map(np.concatenate, zip(*runs))
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return KeyCounts(keys[firsts], np.add.reduceat(counts[order], firsts))
