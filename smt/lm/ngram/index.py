"""Number n-grams that arrive spelt out in any order, as they do from a file or several models.

An n-gram is known by a 64-bit hash of its words, as in KenLM.
"""

from typing import NamedTuple

import numpy as np

from smt.lm.ngram.levels import MAX_ORDER, Level, Ngrams, slices
from smt.runtime.arrays import GOLDEN, Bools, Float32s, Int32s, UInt64s
from smt.runtime.disk import zeros
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import inlined, kernel

MISSING = -1


class Located(NamedTuple):
    """Rows of word ids, each with its hash and the numbers of its context and suffix."""

    rows: Int32s
    hashes: UInt64s
    contexts: Int32s
    suffixes: Int32s


class _Table:
    """Slot `n` is (hash, number + 1) at `slots[2n:2n + 2]`, with linear probing."""

    def __init__(self, capacity: int) -> None:
        self.size = 0
        self.slots = zeros(2 * (capacity + capacity // 2 + 1), np.uint64)
        self.ngrams = Ngrams(*(zeros(capacity, np.int32) for _ in Ngrams._fields))

    def grown(self, capacity: int) -> "_Table":
        hashes, numbers = self.slots.reshape(-1, 2).T
        by_number = zeros(self.size + 1, np.uint64)
        for block in slices(len(numbers)):
            by_number[numbers[block]] = hashes[block]
        contexts, words, suffixes = (column[: self.size] for column in self.ngrams)
        larger = _Table(capacity)
        larger.add(Located(words.reshape(-1, 1), by_number[1:], contexts, suffixes))
        return larger

    def add(self, located: Located) -> Int32s:
        numbers = np.empty(len(located.rows), np.int32)
        self.size = _insert(self.slots, self.ngrams, self.size, located, numbers)
        return numbers


class NgramIndex:
    """N-grams of every order. Adding one adds its context and its suffix, if they are missing."""

    def __init__(self, ids: int) -> None:
        self._unigrams = Ngrams.unigrams(ids)
        self._tables: list[_Table] = []

    def add_order(self, likely_size: int) -> None:
        self._tables.append(_Table(likely_size))

    def locate(self, rows: Int32s) -> Located:
        """The slow half of adding. Other threads may run it while one thread adds."""
        order = rows.shape[1]
        hashes = np.empty(len(rows), np.uint64)
        ends = [rows[:, 0].copy(), rows[:, -1].copy()]
        if order > 2:
            for first, numbers in enumerate(ends):
                _hash(rows, first, first + order - 1, hashes)
                _find(self._tables[order - 3].slots, hashes, numbers)
        _hash(rows, 0, order, hashes)
        return Located(rows, hashes, *ends)

    def add(self, located: Located) -> Int32s:
        """The number of each n-gram, new or not."""
        rows = located.rows
        if rows.shape[1] == 1:
            return located.contexts
        for numbers, shorter in (located.contexts, rows[:, :-1]), (located.suffixes, rows[:, 1:]):
            if (missing := numbers == MISSING).any():
                numbers[missing] = self.add(self.locate(np.ascontiguousarray(shorter[missing])))
        table: _Table = self._tables[rows.shape[1] - 2]
        if (needed := table.size + len(rows)) > len(table.ngrams.words):
            table = self._tables[rows.shape[1] - 2] = table.grown(needed + needed // 2)
        return table.add(located)

    def finish(self) -> list[Ngrams]:
        """All the n-grams. The hash tables are freed."""
        tables, self._tables = self._tables, []
        longer = (Ngrams(*(column[: each.size] for column in each.ngrams)) for each in tables)
        return [self._unigrams, *longer]


class _Entries(NamedTuple):
    is_listed: Bools
    log_probabilities: Float32s
    backoffs: Float32s

    @classmethod
    def blank(cls, size: int) -> "_Entries":
        return cls(zeros(size, np.bool_), zeros(size, np.float32), zeros(size, np.float32))


class Weights:
    """One model's weights for some of the n-grams of an index."""

    def __init__(self) -> None:
        self._orders = [_Entries.blank(0)] * MAX_ORDER

    def reserve(self, order: int, size: int) -> _Entries:
        if size > len((entries := self._orders[order - 1]).is_listed):
            self._orders[order - 1] = larger = _Entries.blank(size)
            for new, old in zip(larger, entries):
                new[: len(old)] = old
        return self._orders[order - 1]

    def set(
        self, order: int, numbers: Int32s, log_probabilities: Float32s, backoffs: Float32s
    ) -> int:
        """Returns how many n-grams came a second time. Each keeps its likelier entry."""
        if (last := int(numbers.max(initial=0))) >= len(self._orders[order - 1].is_listed):
            self.reserve(order, 2 * last + 1)
        return _set(self._orders[order - 1], numbers, log_probabilities, backoffs)

    def unigram(self, word: int) -> float | None:
        is_listed, log_probabilities, _ = self._orders[0]
        return float(log_probabilities[word]) if is_listed[word] else None

    def levels(self, ngrams: list[Ngrams]) -> list[Level]:
        """The model over all these n-grams: any that it lacks gets the result of backing off."""
        levels: list[Level] = []
        for order, each in enumerate(ngrams, 1):
            size = len(each.words)
            is_listed, scores, backoffs = self.reserve(order, size)
            for block in slices(size if levels else 0):
                gaps = block.start + np.flatnonzero(~is_listed[:size][block])
                _, shorter, weights = levels[-1]
                scores[gaps] = weights[each.contexts[gaps]] + shorter[each.suffixes[gaps]]
            levels.append(Level(each, scores[:size], backoffs[:size]))
        return levels


@kernel
def _hash(rows: Int32s, first: int, last: int, hashes: UInt64s) -> None:
    for row in range(len(rows)):
        value = GOLDEN
        for column in range(first, last):
            value = (value ^ value >> np.uint64(29) ^ np.uint64(rows[row, column])) * GOLDEN
        hashes[row] = value


@inlined
def _home(slots: UInt64s, value: np.uint64) -> np.uint64:
    return (value >> np.uint64(32)) * np.uint64(len(slots) >> 1) >> np.uint64(32) << np.uint64(1)


@inlined
def _slot(slots: UInt64s, hashes: UInt64s, row: int) -> np.uint64:
    """The slot with this row's hash, or the free one where it belongs."""
    coming = _home(slots, hashes[min(row + AHEAD, len(hashes) - 1)])
    prefetch(slots, coming)
    prefetch(slots, coming + np.uint64(6))  # Probing often runs into the next cache line.
    slot = _home(slots, hashes[row])
    while slots[slot] != hashes[row] and slots[slot + np.uint64(1)]:
        slot += np.uint64(2)
        if slot == len(slots):
            slot = np.uint64(0)
    return slot


@kernel
def _find(slots: UInt64s, hashes: UInt64s, numbers: Int32s) -> None:
    for row in range(len(hashes)):
        slot = _slot(slots, hashes, row)
        # Another thread may be filling this very slot; a miss is only looked up again.
        found = slots[slot] == hashes[row]
        numbers[row] = np.int64(slots[slot + np.uint64(1)]) - 1 if found else MISSING


@kernel
def _insert(slots: UInt64s, ngrams: Ngrams, size: int, new: Located, numbers: Int32s) -> int:
    for row in range(len(numbers)):
        slot = _slot(slots, new.hashes, row)
        if not slots[slot + np.uint64(1)]:
            ngrams.contexts[size], ngrams.suffixes[size] = new.contexts[row], new.suffixes[row]
            ngrams.words[size] = new.rows[row, -1]
            size += 1
            slots[slot], slots[slot + np.uint64(1)] = new.hashes[row], size
        numbers[row] = np.int64(slots[slot + np.uint64(1)]) - 1
    return size


@kernel
def _set(entries: _Entries, numbers: Int32s, scores: Float32s, backoffs: Float32s) -> int:
    repeats = 0
    for row, number in enumerate(numbers):
        if not entries.is_listed[number] or scores[row] > entries.log_probabilities[number]:
            entries.log_probabilities[number], entries.backoffs[number] = scores[row], backoffs[row]
        repeats += entries.is_listed[number]
        entries.is_listed[number] = True
    return repeats
