"""Expected link counts as word tables, and a user's dictionary as counts."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from smt.align.tables.batches import LONGEST_SENTENCE
from smt.align.tables.counts import COUNT
from smt.formats.models.dictionaries import Rendering
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, offsets_of
from smt.runtime.disk import blocks, joined
from smt.runtime.errors import SmtError, expect
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

ENTRY_WEIGHT = 5.0  # A dictionary entry counts as this many links.


class LinkCounts(NamedTuple):
    """How often each pair of words was linked in the last pass, as each direction counts it."""

    source: Int32s
    target: Int32s
    forward: Float32s
    reverse: Float32s

    @classmethod
    def of(cls, records: Array) -> "LinkCounts":
        columns = zip(cls._fields, (np.int32, np.int32, np.float32, np.float32))
        return cls(*(joined(blocks(records[name]), kind) for name, kind in columns))

    def probabilities(self, direction: int) -> Float32s:
        """P(generated word | given word) for each pair."""
        given, counts = (self.target, self.reverse) if direction else (self.source, self.forward)
        totals = np.maximum(np.bincount(given, counts), 1e-30)
        return (counts / totals[given]).astype(np.float32)


class TableArrays(NamedTuple):
    """P(`words[k]` | w) = `probabilities[k]` for k in `offsets[w]:offsets[w + 1]`. NULL is last."""

    offsets: Int64s
    words: Int32s
    probabilities: Float32s


class _Row(dict[str, float]):
    def __missing__(self, word: str) -> float:
        return 0.0


@dataclass(frozen=True, repr=False, eq=False)
class WordTable(Mapping[str, dict[str, float]]):
    """`table["hus"]["house"]` is P(house | hus), or 0 if the two were never linked.

    A row has the likeliest word first. An unknown word's is empty, and `table[None]` is NULL's.
    """

    arrays: TableArrays
    given: Vocabulary
    generated: Vocabulary

    def __getitem__(self, word: str | None) -> dict[str, float]:
        expect(word, str | None, 'a word, as in table["hus"]["house"]')
        offsets, words, probabilities = self.arrays
        row = len(self) if word is None else self._rows.get(normalize("NFC", word))
        span = np.arange(0) if row is None else np.arange(offsets[row], offsets[row + 1])
        span = span[np.argsort(-probabilities[span], kind="stable")]
        return _Row(zip(self.generated.decode(words[span]), probabilities[span].tolist()))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self)}

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.given.words)

    def __len__(self) -> int:
        return len(self.given)

    def __repr__(self) -> str:
        return f"<WordTable of {len(self):,} words and {len(self.arrays.words):,} entries>"


def table_arrays(counts: LinkCounts, direction: int, rows: int, null: Float32s) -> TableArrays:
    """One direction's table, with each row in order of word. `null` weighs each word from NULL."""
    probabilities = counts.probabilities(direction)
    listed = np.flatnonzero(probabilities)
    given, generated = counts[direction][listed], counts[1 - direction][listed]
    order = np.argsort(given.astype(np.int64) << 32 | generated.astype(np.int64))
    from_null = null / null.sum(dtype=np.float64)
    return TableArrays(
        offsets_of(np.append(np.bincount(given, minlength=rows), len(null))),
        np.concatenate([generated[order], np.arange(len(null), dtype=np.int32)]),
        np.concatenate([probabilities[listed[order]], from_null], dtype=np.float32),
    )


def prior_counts(entries: ParallelCorpus, source: Vocabulary, target: Vocabulary) -> Array:
    """COUNT records for a dictionary, whose new words are added to the vocabularies.

    An entry of several words shares its weight among their pairs.
    """
    sides = entries.source, entries.target
    if any(side.sentences.lengths.max(initial=0) > LONGEST_SENTENCE for side in sides):
        raise SmtError(f"the dictionary has an entry of over {LONGEST_SENTENCE:,} words")
    known = len(source), len(target)
    left, right = (
        side.sentences.mapped(vocabulary.ids_of(side.vocabulary, grow=True))
        for side, vocabulary in zip(sides, (source, target))
    )
    sizes = left.lengths * right.lengths
    entry = np.repeat(np.arange(len(entries)), sizes)
    row, column = np.divmod(np.arange(len(entry)) - offsets_of(sizes)[entry], right.lengths[entry])
    counts = np.empty(len(entry), COUNT)
    counts["source"] = left.words[left.offsets[entry] + row]
    counts["target"] = right.words[right.offsets[entry] + column]
    counts["forward"] = counts["reverse"] = ENTRY_WEIGHT / sizes[entry]
    counts["squares"] = 1e-9  # No sentence pair owes these counts to itself.
    if entries:
        useful = np.unique(entry[(counts["source"] < known[0]) & (counts["target"] < known[1])])
        log.info(
            f"Dictionary entries with words of this corpus: {len(useful):,} of {len(entries):,}"
        )
    return counts


def renderings(table: WordTable, power: float = 4.0) -> Iterator[Rendering]:
    """The entries that reach their row's best probability, raised to `power`."""
    offsets, ids, probabilities = table.arrays
    rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    best = np.zeros(len(offsets))
    np.maximum.at(best, rows, probabilities.astype(np.float64))
    kept = (probabilities >= best[rows] ** power) & (probabilities > 0)
    conditions, words = [*table, None], table.generated.decode(ids[kept])
    for row, word, chance in zip(rows[kept].tolist(), words, probabilities[kept].tolist()):
        yield Rendering(conditions[row], word, chance)
