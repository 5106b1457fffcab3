"""Options that are not in the phrase table: for unknown words, numbers and glossary terms."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smt.phrases.table import Matches, Options, Phrases
from smt.runtime.arrays import Int32s, counts_in
from smt.text.languages.tagger import Tagger
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES, shapes_of
from smt.text.vocabulary import UNKNOWN, Vocabulary

COPIED = "copied"
# Older models have no weights for these two.
DROPPED, FOREIGN = "dropped words", "foreign words"
COPIED_PLAIN = "copied in small letters"
COPIED_FIRST = "copied first"
NEW_WORDS = "new words"
# How far down its span's list a rendering is, with the weight that every system starts from.
RANK = "rendering rank"
RANK_WEIGHT = {RANK: -1.5}


class Option(NamedTuple):
    words: tuple[str, ...]
    features: dict[str, float]


class SpanOptions(NamedTuple):
    """Options for the `length` tokens from token `start` of a text."""

    start: int
    length: int
    options: list[Option]


class OutputWords:
    """The model's target words, and after them those that one job adds. Threads may share it."""

    def __init__(self, known: Vocabulary, tagger: Tagger | None = None) -> None:
        self.known, self._shapes_of = known, tagger.tags if tagger else shapes_of
        self._added = Vocabulary()
        self._lock = threading.Lock()

    def ids(self, words: list[str]) -> Int32s:
        ids = self.known.ids(words)
        new = np.flatnonzero(ids == UNKNOWN)
        added = [words[place] for place in new.tolist()]
        shapes = self._shapes_of(added) if added else 0
        with self._lock:
            ids[new] = len(self.known) + SHAPES * self._added.add(added) + shapes
        return ids

    def encode(self, texts: Sequence[str]) -> Sentences:
        own = Vocabulary()
        return own.encode("\n".join([*texts, ""]).encode(), grow=True).mapped(self.ids(own.words))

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


class OptionColumns(NamedTuple):
    """What turns options into arrays: the names of the decoder's static values, and word ids."""

    names: list[str]
    output: OutputWords

    def phrases(self, texts: Sequence[str], values: Mapping[str, ArrayLike]) -> Phrases:
        """Options for one token each. A text has spaces between its words."""
        targets = self.output.encode(texts)
        features = np.zeros((len(texts), len(self.names)), np.float32)
        for name, column in values.items():
            features[:, self.names.index(name)] = column
        if NEW_WORDS in self.names:
            new = counts_in(targets.offsets, targets.words >= len(self.output.known))
            features[:, self.names.index(NEW_WORDS)] = new
        orientations = np.zeros((len(texts), 0), np.float32)
        return Phrases(*targets, np.ones(len(targets.words), np.uint32), features, orientations)

    def listed(self, options: Sequence[Option]) -> Phrases:
        names = {name for option in options for name in option.features}
        values = {name: [option.features.get(name, 0) for option in options] for name in names}
        return self.phrases([" ".join(option.words) for option in options], values)

    def options(self, spans: Sequence[SpanOptions]) -> Options:
        """Each option's words are linked to all of its span."""
        runs = np.array([(span.start, span.length, len(span.options)) for span in spans], np.int64)
        matches = Matches(*runs.reshape(-1, 3).T)
        phrases = self.listed([option for span in spans for option in span.options])
        whole_spans = (1 << np.repeat(matches.lengths, matches.counts)) - 1
        phrases.links[:] = np.repeat(whole_spans, phrases.targets.lengths)
        return Options(matches, phrases)
