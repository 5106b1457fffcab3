"""A backoff n-gram model, and scoring with it."""

from typing import Any

import numpy as np

from smt.formats.lines import block_of
from smt.formats.scan import token_end
from smt.lm.model import LanguageModel, shared_parts, token_offsets, with_stops
from smt.lm.ngram import automaton
from smt.lm.ngram.automaton import CELL, EMPTY_STATE, INTERLEAVED, Tables, advance
from smt.lm.ngram.levels import MAX_ORDER
from smt.runtime.arrays import Bytes, Float32s, Float64s, Int32s, split_work
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import SERIAL, Job
from smt.text.given import Sentence
from smt.text.sentences import Sentences
from smt.text.splitter import Splitter
from smt.text.vocabulary import Vocabulary, WordIndex, find_word

CHUNK_TOKENS = 1 << 18


class NgramModel(LanguageModel):
    """A backoff model. Kernels score with `advance(tables, state, word)`, from `start_state`."""

    kind = "n-gram"
    empty_state = EMPTY_STATE

    def __init__(
        self,
        vocabulary: Vocabulary,
        splitter: Splitter,
        cells: Int32s,
        sizes: list[int],
        normalized: bool = True,
    ) -> None:
        super().__init__(vocabulary, splitter, normalized)
        self.cells = cells
        self.sizes = sizes  # How many n-grams there are of each order.
        self.order = len(sizes)
        self.tables = Tables.of(cells)
        self.start_state = int(self.tables.targets[CELL + CELL * self.start])

    def __str__(self) -> str:
        return f"order {self.order}, {len(self.vocabulary):,} words, {sum(self.sizes):,} n-grams"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle of `tables` would hold the cells three times."""
        return type(self), (self.vocabulary, self.splitter, self.cells, self.sizes, self.normalized)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "NgramModel":
        vocabulary, splitter = shared_parts(bundle)
        cells, sizes = bundle.array("cells", np.int32, None, CELL), stored_sizes(bundle, vocabulary)
        if max(sizes) >= len(cells):
            raise ValueError("there are more n-grams than cells")
        automaton.check_cells(cells, sizes[0])
        return cls(vocabulary, splitter, cells, sizes, bool(bundle.settings["normalized"]))

    def token_log_probabilities(self, sentences: Sentences, job: Job = SERIAL) -> Float32s:
        self._check_ids(sentences.words)
        offsets = token_offsets(sentences)
        scores = np.empty(offsets[-1], np.float32)

        def score(span: tuple[int, int]) -> None:
            first, last = span
            tokens = with_stops(sentences.between(first, last), self.stop)
            starts = first + np.arange(INTERLEAVED + 1) * (last - first) // INTERLEAVED
            cuts = offsets[starts] - offsets[first]
            lanes = np.stack([cuts[:-1], cuts[1:], np.full(INTERLEAVED, self.start_state)])
            automaton.score_lanes(self.tables, self.stop, tokens, lanes, scores[offsets[first] :])

        list(job.map(score, split_work(offsets, CHUNK_TOKENS)))
        return scores

    def next_log_probabilities(self, history: Int32s) -> Float64s:
        self._check_ids(history)
        scores = np.full(self.stop + 1, np.nan)
        automaton.score_all(self.tables, self.start_state, history, scores)
        return scores

    def score(self, sentence: Sentence) -> float:
        if self.splitter.unit != "words" or not isinstance(sentence, str):
            return super().score(sentence)
        line = np.frombuffer(block_of([sentence]), np.uint8)
        return _score_line(self.tables, self.vocabulary.table, self.unknown, self.start_state, line)

    def _own_bundle(self) -> Bundle:
        return Bundle({"sizes": self.sizes}, {"cells": self.cells})


def stored_sizes(bundle: Bundle, vocabulary: Vocabulary) -> list[int]:
    sizes: list[int] = bundle.settings["sizes"]
    are_counts = all(type(size) is int and size >= 0 for size in sizes)
    if not are_counts or len(sizes) > MAX_ORDER or sizes[0] != len(vocabulary) + 3:
        raise ValueError("the numbers of n-grams are wrong")
    return sizes


@kernel
def _score_line(tables: Tables, words: WordIndex, unknown: int, state: int, line: Bytes) -> float:
    total, start = 0.0, 0
    while start < len(line):
        end = token_end(line, start)
        if end > start:
            word = find_word(words, line, start, end)
            score, state = advance(tables, state, unknown if word < 0 else word)
            total += score
        start = end + 1
    return total + advance(tables, state, unknown + 1)[0]
