"""Extract and score the translations of source phrases, from where they stand in the corpus.

Counts are discounted, as in Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006):

    P(e | f) = (c(f, e) - D) / Σ_e' c(f, e')        P(f | e) = (c(f, e) - D) / c(e)

Where corpora have weights, each occurrence counts as its corpus's weight, and the discount stays
the same share of c(f, e).

Training does this for the frequent phrases, and translating for the rare ones that it meets.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from smt.phrases.counts import Counts, log_count
from smt.phrases.extract import LONGEST_PHRASE, MOST_WIDENINGS, OCCURRENCE, extract_at
from smt.phrases.side import LinkedSide
from smt.phrases.suffixes import Ranges
from smt.phrases.table import AFTER, ORIENTATIONS, Phrases, last_at_most
from smt.runtime.arrays import Array, Float64s, Int32s, Int64s, Record
from smt.runtime.jit.kernel import helper, inlined, kernel

SCORES = "phrase reverse", "lexical reverse", "phrase forward", "lexical forward"
TRANSLATIONS_KEPT = 12
MARGIN = 6.5  # The search hardly ever takes a translation whose promise is further behind the best.
MOST_OCCURRENCES = 2000  # A commoner phrase is judged by an even sample.
DISCOUNT = 0.9

_ORIENTATION_PRIOR = np.array([1.1, 0.1, 0.3] * 2)
_PRIOR_COUNT = 1.5

# A translation, with the occurrence whose links give the highest lexical weights.
_PAIR = np.dtype(
    [
        ("key", np.uint64),
        ("slot", np.int32),
        ("count", np.int32),
        ("weight", np.float64),
        ("orientations", np.int32, len(ORIENTATIONS)),
        ("target_at", np.int64),
        ("target_length", np.int32),
        ("source_start", np.int32),
        ("source_lexical", np.float32),
        ("target_lexical", np.float32),
        ("reverse", np.float32),
        ("forward", np.float32),
        ("promise", np.float32),
    ]
)


class LinkedCorpus(NamedTuple):
    source: LinkedSide
    target: LinkedSide
    positions: Int32s  # Those of the source's suffix array.
    target_counts: Counts
    starts: Int64s  # [corpus]: its first source token.
    weights: Float64s  # [corpus]: the least is 1.


class _Work(NamedTuple):
    found: Array  # One position's OCCURRENCEs.
    pairs: Array
    slots: Int32s  # A hash table of numbers in `pairs`, from 1. It is empty between phrases.
    best: Int32s  # Numbers in `pairs`.


def translations(corpus: LinkedCorpus, phrases: Ranges) -> tuple[Int64s, Phrases]:
    """How many translations each phrase has, and all of them, with each phrase's best first."""
    sampled = np.minimum(phrases.highs - phrases.lows, MOST_OCCURRENCES) * MOST_WIDENINGS
    most, room = int(sampled.max(initial=1)), int(np.minimum(sampled, TRANSLATIONS_KEPT).sum())
    work = _Work(
        np.empty(MOST_WIDENINGS, OCCURRENCE),
        np.empty(most, _PAIR),
        np.zeros(1 << most.bit_length(), np.int32),
        np.empty(TRANSLATIONS_KEPT + 1, np.int32),
    )
    out = Phrases(
        np.empty(room * LONGEST_PHRASE, np.int32),
        np.zeros(room + 1, np.int64),
        np.empty(room * LONGEST_PHRASE, np.uint32),
        np.empty((room, len(SCORES)), np.float32),
        np.empty((room, len(ORIENTATIONS)), np.float32),
    )
    counts = np.empty(len(sampled), np.int64)
    size = _translate(corpus, phrases, work, counts, out)
    words = slice(out.offsets[size])
    return counts, Phrases(
        out.words[words],
        out.offsets[: size + 1],
        out.links[words],
        *(each[:size] for each in out[3:]),
    )


@kernel
def _translate(
    corpus: LinkedCorpus, phrases: Ranges, work: _Work, counts: Int64s, out: Phrases
) -> int:
    size = 0
    for phrase, length in enumerate(phrases.lengths):
        low, occurrences = phrases.lows[phrase], phrases.highs[phrase] - phrases.lows[phrase]
        sampled, distinct, total = min(occurrences, MOST_OCCURRENCES), 0, 0.0
        for draw in range(sampled):
            position = corpus.positions[low + draw * occurrences // sampled]
            found = extract_at(corpus.source, corpus.target, position, length, work.found)
            weight = corpus.weights[last_at_most(corpus.starts, position)]
            for number in range(found):
                distinct = _count(work.found[number], weight, work, distinct)
            total += found * weight
        scale = occurrences / max(sampled, 1)
        counts[phrase] = _rank(corpus, work, distinct, total, scale)
        for number in work.best[: counts[phrase]]:
            _write(corpus.target, work.pairs[number], out, size)
            size += 1
    return size


@inlined
def _count(found: Record, weight: float, work: _Work, distinct: int) -> int:
    """Add an occurrence to its pair, and return how many pairs there now are."""
    mask = len(work.slots) - 1
    slot = np.int64(found.target_key >> np.uint64(40)) & mask
    while work.slots[slot] and work.pairs[work.slots[slot] - 1].key != found.target_key:
        slot = (slot + 1) & mask
    is_new = work.slots[slot] == 0
    if is_new:
        work.slots[slot] = distinct + 1
    pair = work.pairs[work.slots[slot] - 1]
    if is_new:
        pair.key, pair.slot, pair.count, pair.weight = found.target_key, slot, 0, 0
        for kind in range(len(_ORIENTATION_PRIOR)):
            pair.orientations[kind] = 0
    pair.count += 1
    pair.weight += weight
    pair.orientations[found.before] += 1
    pair.orientations[AFTER + found.after] += 1
    lexical = found.source_lexical + found.target_lexical
    if is_new or lexical > pair.source_lexical + pair.target_lexical:
        pair.target_at, pair.target_length = found.target_at, found.target_length
        pair.source_lexical, pair.target_lexical = found.source_lexical, found.target_lexical
        pair.source_start = found.source_start
    return distinct + int(is_new)


@helper
def _rank(corpus: LinkedCorpus, work: _Work, distinct: int, total: float, scale: float) -> int:
    """Score the pairs, list the most promising in `work.best`, and return how many those are."""
    kept = 0
    for number in range(distinct):
        pair = work.pairs[number]
        work.slots[pair.slot] = 0
        mean = pair.weight / pair.count
        discounted = math.log((pair.count - DISCOUNT) * mean)
        pair.forward = discounted - math.log(total)
        in_corpus = discounted + (math.log(scale) if scale > 1 else 0.0)
        # A target phrase that is not listed occurs once, and so has this pair's weight.
        log_target = log_count(corpus.target_counts, pair.key) or math.log(mean)
        pair.reverse = min(in_corpus - log_target, 0.0)
        pair.promise = pair.forward + pair.reverse / 2
        pair.promise += (pair.source_lexical + pair.target_lexical) / 4
        place = kept
        while place and work.pairs[work.best[place - 1]].promise < pair.promise:
            work.best[place] = work.best[place - 1]
            place -= 1
        work.best[place] = number
        kept = min(kept + 1, len(work.best) - 1)
    least = work.pairs[work.best[0]].promise - MARGIN if kept else 0.0
    while kept and work.pairs[work.best[kept - 1]].promise < least:
        kept -= 1
    return kept


@inlined
def _write(target: LinkedSide, pair: Record, out: Phrases, row: int) -> None:
    place: Any = out.offsets[row]
    for token in range(pair.target_at, pair.target_at + pair.target_length):
        out.words[place] = target.words[token]
        out.links[place] = np.int64(target.links[token]) << (
            target.low[token] - pair.source_start & 31
        )
        place += 1
    out.offsets[row + 1] = place
    scores = out.features[row]
    scores[0], scores[1] = pair.reverse, pair.source_lexical
    scores[2], scores[3] = pair.forward, pair.target_lexical
    for kind, prior in enumerate(_ORIENTATION_PRIOR):
        share = (pair.orientations[kind] + prior) / (pair.count + _PRIOR_COUNT)
        out.reordering[row, kind] = math.log(np.float32(share))
