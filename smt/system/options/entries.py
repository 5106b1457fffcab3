"""Options that are not in the phrase table: for unknown words, numbers and glossary terms."""

import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smt.phrases.table import Matches, Phrases
from smt.runtime.arrays import Int32s, offsets_of
from smt.text.shapes import SHAPES, shapes_of
from smt.text.vocabulary import UNKNOWN, Vocabulary

COPIED = "copied"
COPIED_PLAIN = "copied in small letters"
COPIED_FIRST = "copied first"
NEW_WORDS = "new words"
# How far down its span's list a rendering is, with the weight that every system starts from.
RANK = "rendering rank"
RANK_WEIGHT = {RANK: -1.5}


class Option(NamedTuple):
    words: tuple[str, ...]
    features: dict[str, float]
    rows: tuple[int, ...] = ()  # Entries of the phrase table whose scores it takes on as well.


class SpanOptions(NamedTuple):
    """Options for the `length` tokens from token `start` of a text."""

    start: int
    length: int
    options: list[Option]


class OutputWords:
    """The model's target words, and after them those that one job adds. Threads may share it."""

    def __init__(self, known: Vocabulary) -> None:
        self.known = known
        self._added = Vocabulary()
        self._lock = threading.Lock()

    def ids(self, words: list[str]) -> Int32s:
        ids = self.known.ids(words)
        new = np.flatnonzero(ids == UNKNOWN)
        added = [words[place] for place in new.tolist()]
        with self._lock:
            ids[new] = len(self.known) + SHAPES * self._added.add(added) + shapes_of(added)
        return ids

    def spellings(self, ids: Int32s) -> list[str]:
        known, size = self.known.words, len(self.known)
        with self._lock:
            added = self._added.words
        return [known[w] if w < size else added[(w - size) // SHAPES] for w in ids.tolist()]


def checked_words(words: Iterable[str]) -> tuple[str, ...]:
    """Stored words that an option may hold."""
    words = tuple(words)
    if not all(word.encode().split() == [word.encode()] for word in words):
        raise ValueError("a word is empty, or holds white space")
    return words


def as_entries(
    extras: Sequence[SpanOptions],
    names: list[str],
    table: Phrases,
    output: OutputWords,
) -> tuple[Matches, Phrases]:
    """The options as arrays. Each option's words are linked to all of its span."""
    spans = np.array([(o.start, o.length, len(o.options)) for o in extras], np.int64)
    matches = Matches(*spans.reshape(-1, 3).T)
    options = [option for span in extras for option in span.options]
    words = output.ids([word for option in options for word in option.words])
    lengths = np.array([len(option.words) for option in options], np.int64)
    owners = np.repeat(np.arange(len(options)), lengths)

    features = np.zeros((len(options), len(names)), np.float32)
    columns = {name: column for column, name in enumerate(names)}
    cells = [
        (number, columns[name], value)
        for number, option in enumerate(options)
        for name, value in option.features.items()
    ]
    if cells:
        numbers, places, values = zip(*cells)
        features[numbers, places] = values
    taken = [(number, row) for number, option in enumerate(options) for row in option.rows]
    takers, rows = np.array(taken, np.int64).reshape(-1, 2).T
    np.add.at(features[:, : table.features.shape[1]], takers, table.features[rows])
    if NEW_WORDS in columns:
        features[:, columns[NEW_WORDS]] = np.bincount(
            owners, words >= len(output.known), len(options)
        )

    whole_spans = (1 << np.repeat(matches.lengths, matches.counts)) - 1
    links = whole_spans[owners].astype(np.uint32)
    orientations = np.zeros((len(options), table.reordering.shape[1]), np.float32)
    return matches, Phrases(words, offsets_of(lengths), links, features, orientations)
