"""Count the n-grams of every order in one pass.

Tokens are partitioned by the word before them. An n-gram, its suffixes and all that share their
contexts then lie in one partition, which is counted on its own and mostly in cache.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.lm.ngram.levels import MOST_IN_MEMORY, Ngrams
from smt.runtime.arrays import Int32s, Int64s, offsets_of, split_work
from smt.runtime.checkpoint import checkpointed, map_groups
from smt.runtime.disk import GrowingArray, blocks, release, zeros
from smt.runtime.errors import SmtError
from smt.runtime.jit.intrinsics import AHEAD, prefetch
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.runtime.memory import keep_freed_blocks, return_freed_blocks
from smt.text.sentences import Sentences

LONGEST_TEXT = 2**31 - 1
PARTITION_TOKENS = 1 << 15
STAGE_TOKENS = 1 << 20


class Counts(NamedTuple):
    """For each order from 1, its n-grams and how often each occurs.

    N-grams with one context are adjacent, and the suffixes of nearby n-grams are near each other.
    """

    ngrams: list[Ngrams]
    counts: list[Int32s]


class _Found(NamedTuple):
    """N-grams within a partition. Each is known outside it by where in the text it first ends."""

    context_ends: Int32s
    words: Int32s
    suffixes: Int32s
    counts: Int32s
    ends: Int32s


class _Tokens(NamedTuple):
    """Places in the text, sorted so that equal contexts and equal n-grams are adjacent."""

    positions: Int32s
    contexts: Int32s
    ngrams: Int32s


@checkpointed
def count_ngrams(sentences: Sentences, words: int, order: int, job: Job) -> Counts:
    """Count sentences of ids up to `words`, which stands for the unknown word."""
    stop, start = words + 1, words + 2
    if (size := len(sentences.words) + 2 * sentences.size) > LONGEST_TEXT:
        raise SmtError(f"the text has over {LONGEST_TEXT:,} tokens; train on parts and mix them")
    keep_freed_blocks()
    text = zeros(size, np.int32)
    _pad(sentences, start, stop, text)
    unigrams = np.zeros(start + 1, np.int64)
    np.add.at(unigrams, text, 1)
    partitions = _partitions(text, unigrams, stop)
    unigrams[start] = 0

    on_disk = size * (order - 1) > 2 * MOST_IN_MEMORY  # About half of them will be distinct.
    levels = [[GrowingArray(np.int32, on_disk) for _ in _Found._fields] for _ in range(order - 1)]
    spans = split_work(offsets_of(np.array([*map(len, partitions)])), STAGE_TOKENS)
    stages = [partitions[first:stop] for first, stop in spans]
    counted = map_groups(_count_partition, (text, start, order), stages, list, job, "Counting")
    for parts in chain.from_iterable(counted):
        firsts = [0, *(len(columns[0]) for columns in levels)]
        for columns, part, first_suffix in zip(levels, parts, firsts):
            renumbered = part._replace(suffixes=part.suffixes + first_suffix)
            for column, values in zip(columns, renumbered):
                column.append(values)

    counts = Counts([Ngrams.unigrams(start + 1)], [unigrams.astype(np.int32)])
    ending_at = text  # The n-gram of the order below that first ends at each place.
    while levels:
        found = _Found(*(column.finish() for column in levels.pop(0)))
        return_freed_blocks()  # The parts, now joined, were thousands of small blocks.
        contexts = GrowingArray(np.int32, on_disk)
        for numbers in job.map(ending_at.take, blocks(found.context_ends)):
            contexts.append(numbers)
        if levels:
            _note_ends(found.ends, ending_at)
        release(*found)
        counts.ngrams.append(Ngrams(contexts.finish(), found.words, found.suffixes))
        counts.counts.append(found.counts)
    return counts


@kernel
def _pad(sentences: Sentences, start: int, stop: int, text: Int32s) -> None:
    """Write the sentences end to end, each between START and STOP."""
    for sentence in range(len(sentences.offsets) - 1):
        first, last = sentences.offsets[sentence], sentences.offsets[sentence + 1]
        shift = 2 * sentence + 1
        text[first + shift - 1], text[last + shift] = start, stop
        for token in range(first, last):
            text[np.uint64(token + shift)] = sentences.words[np.uint64(token)]


def _partitions(text: Int32s, frequencies: Int64s, stop: int) -> list[Int32s]:
    """The places of all tokens but START, grouped by runs of the preceding word's id."""
    followers = frequencies.copy()
    followers[stop] = 0
    offsets = offsets_of(followers)
    firsts, lasts = np.array(split_work(offsets, PARTITION_TOKENS)).T
    positions = zeros(offsets[-1], np.int32)
    partition_of = np.repeat(np.arange(len(firsts), dtype=np.int32), lasts - firsts)
    _distribute(text, stop, partition_of, offsets[firsts], positions)
    return np.split(positions, offsets[firsts[1:]])


@kernel
def _distribute(text: Int32s, stop: int, partition_of: Int32s, free: Int64s, out: Int32s) -> None:
    for position in range(1, len(text)):
        previous = text[position - 1]
        if previous != stop:
            partition = np.uint32(partition_of[np.uint32(previous)])
            out[np.uint64(free[partition])] = position
            free[partition] += 1


def _count_partition(text: Int32s, start: int, order: int, positions: Int32s) -> list[_Found]:
    """The n-grams of orders from 2 that end at these places: one stable sort for each word."""
    size = len(positions)
    keys = np.empty(size, np.int64)
    _sort_keys(text, positions, 0, keys)
    keys.sort()
    words = (keys >> 32).astype(np.int32)
    tokens = _Tokens(positions[keys & 0xFFFFFFFF], np.zeros(size, np.int32), words)
    levels: list[_Found] = []
    for distance in range(1, order):
        keys = keys[:size]
        _sort_keys(text, tokens.positions, distance, keys)
        keys.sort()
        shorter, tokens = tokens, _Tokens(*np.empty((3, size), np.int32))
        found = _Found(*np.empty((5, size), np.int32))
        size, ngrams = _lengthen(start, keys, shorter, tokens, found)
        suffixes = found.suffixes[:ngrams]
        found.words[:ngrams] = levels[-1].words.take(suffixes) if levels else suffixes
        levels.append(_Found(*(column[:ngrams].copy() for column in found)))
    return levels


@kernel
def _sort_keys(text: Int32s, positions: Int32s, distance: int, keys: Int64s) -> None:
    for token in range(len(keys)):
        prefetch(text, positions[min(token + AHEAD, len(keys) - 1)] - distance)
        keys[token] = np.int64(text[np.uint32(positions[token] - distance)]) << 32 | token


@kernel
def _lengthen(
    start: int, keys: Int64s, shorter: _Tokens, longer: _Tokens, found: _Found
) -> tuple[int, int]:
    """Put each key's word before its token's n-gram; count the tokens that go on, and n-grams."""
    ngram = context = ngram_key = context_key = -1
    kept = context_end = 0
    for key in keys:
        token, word = np.uint32(key), key >> 32
        position, suffix = shorter.positions[token], shorter.ngrams[token]
        if word << 32 | suffix != ngram_key:
            ngram, ngram_key = ngram + 1, word << 32 | suffix
            if word << 32 | shorter.contexts[token] != context_key:
                context, context_key = ngram, word << 32 | shorter.contexts[token]
                context_end = position - 1
            context_end = min(context_end, position - 1)
            found.context_ends[ngram] = context - ngram
            found.context_ends[context] = context_end
            found.suffixes[ngram], found.counts[ngram], found.ends[ngram] = suffix, 0, position
        found.counts[ngram] += 1
        longer.positions[kept] = position
        longer.contexts[kept], longer.ngrams[kept] = context, ngram
        kept += word != start
    # Only a context's first n-gram has its end so far; the others say how far back that one is.
    for each in range(ngram + 1):
        found.context_ends[each] = found.context_ends[each + min(found.context_ends[each], 0)]
    return kept, ngram + 1


@kernel
def _note_ends(ends: Int32s, ending_at: Int32s) -> None:
    for ngram, end in enumerate(ends):
        ending_at[np.uint32(end)] = ngram
