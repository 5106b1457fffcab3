"""A backoff n-gram model, and scoring with it."""

from typing import Any

import numpy as np

from smt.formats.lines import block_of
from smt.formats.scan import token_end
from smt.lm.model import LanguageModel, shared_parts, token_offsets, with_stops
from smt.lm.ngram.automaton import (
    CELL,
    EMPTY_STATE,
    Tables,
    advance,
    backed_off,
    bucket_count,
    check_cells,
    home,
)
from smt.lm.ngram.levels import MAX_ORDER
from smt.runtime.arrays import Bytes, Float32s, Float64s, Int32s, Int64s, split_work
from smt.runtime.jit.intrinsics import prefetch
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import SERIAL, Job
from smt.runtime.store import Bundle
from smt.text.given import Sentence
from smt.text.sentences import Sentences
from smt.text.splitter import Splitter
from smt.text.vocabulary import Vocabulary, WordIndex, find_word

CHUNK_TOKENS = 1 << 18
INTERLEAVED = 32  # Runs of sentences scored in turn, so that each one's next cell has time to load.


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
        cells, sizes = bundle.array("cells", np.int32, None, CELL), bundle.settings["sizes"]
        are_counts = all(type(size) is int and 0 <= size < len(cells) for size in sizes)
        if not are_counts or len(sizes) > MAX_ORDER or sizes[0] != len(vocabulary) + 3:
            raise ValueError("the numbers of n-grams are wrong")
        check_cells(cells, sizes[0])
        return cls(vocabulary, splitter, cells, sizes, bool(bundle.settings["normalized"]))

    def token_log_probabilities(self, sentences: Sentences, job: Job = SERIAL) -> Float32s:
        self._check_ids(sentences.words)
        offsets = token_offsets(sentences)
        scores = np.empty(offsets[-1], np.float32)

        def score(span: tuple[int, int]) -> None:
            first, last = span
            tokens = with_stops(sentences.between(first, last), self.stop)
            cuts = (
                offsets[first + np.arange(INTERLEAVED + 1) * (last - first) // INTERLEAVED]
                - offsets[first]
            )
            lanes = np.stack([cuts[:-1], cuts[1:], np.full(INTERLEAVED, self.start_state)])
            _score_lanes(self.tables, self.stop, tokens, lanes, scores[offsets[first] :])

        chunks = split_work(offsets, CHUNK_TOKENS)
        list(job.map(score, chunks))
        return scores

    def next_log_probabilities(self, history: Int32s) -> Float64s:
        self._check_ids(history)
        scores = np.full(self.stop + 1, np.nan)
        _score_all(self.tables, self.start_state, history, scores)
        return scores

    def score(self, sentence: Sentence) -> float:
        if self.splitter.unit != "words" or not isinstance(sentence, str):
            return super().score(sentence)
        line = np.frombuffer(block_of([sentence]), np.uint8)
        return _score_line(self.tables, self.vocabulary.table, self.unknown, self.start_state, line)

    def _check_ids(self, words: Int32s) -> None:
        if words.min(initial=0) < 0 or words.max(initial=0) > self.unknown:
            raise ValueError("these are not this model's word ids; see `ids_of`")

    def _own_bundle(self) -> Bundle:
        return Bundle({"sizes": self.sizes}, {"cells": self.cells})


@kernel
def _score_lanes(tables: Tables, stop: int, tokens: Int32s, lanes: Int64s, out: Float32s) -> None:
    places, ends, states = lanes[0], lanes[1], lanes[2]
    start_state = states[0]
    busy = True
    while busy:
        busy = False
        for lane in range(INTERLEAVED):
            if places[lane] < ends[lane]:
                state, word = states[lane], tokens[np.uint64(places[lane])]
                prefetch(tables.keys, home(state, bucket_count(tables, state), word))
        for lane in range(INTERLEAVED):
            if places[lane] < ends[lane]:
                place = np.uint64(places[lane])
                out[place], state = advance(tables, states[lane], tokens[place])
                states[lane] = start_state if tokens[place] == stop else state
                prefetch(tables.keys, state)
                prefetch(tables.keys, state + 2 * CELL)
                places[lane] += 1
                busy = True


@kernel
def _score_all(tables: Tables, state: int, history: Int32s, out: Float64s) -> None:
    """Replace each NaN in `out` from the longest context that has the word."""
    for word in history:
        state = advance(tables, state, word)[1]
    backoff = np.float32(0)
    while True:
        cell = state + CELL
        while tables.keys[np.uint64(cell)] >= 0:
            key = tables.keys[np.uint64(cell)]
            if 0 < key <= len(out) and np.isnan(out[np.uint64(key - 1)]):
                out[np.uint64(key - 1)] = backoff + tables.weights[np.uint64(cell)]
            cell += CELL
        if state == EMPTY_STATE:
            return
        backoff += tables.weights[state]
        state = backed_off(tables, state)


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
