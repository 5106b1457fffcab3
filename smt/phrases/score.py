"""Count and score phrase pairs, one part of the corpus's phrases at a time.

All occurrences of a phrase fall in one part, so a part's counts are complete and only its
occurrences need be in memory. A first pass, from the target side, counts the target phrases.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from smt.phrases.extract import LONGEST_PHRASE, Spans, extract, split_spans
from smt.phrases.linked import LinkedSide
from smt.phrases.table import ORIENTATIONS, Phrases, PhraseTable, best_in_groups
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, UInt64s, offsets_of, ranges
from smt.runtime.checkpoint import checkpointed, map_groups
from smt.runtime.counting import places_in
from smt.runtime.disk import GrowingArray, blocks, joined
from smt.runtime.job import Job, Result
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import GrowingSentences, Sentences

SCORES = "phrase reverse", "lexical reverse", "phrase forward", "lexical forward"
TRANSLATIONS_KEPT = 12

# Pairs seen once are most of a table, and the larger the corpus, the less they add. Past so many
# tokens, their source phrases may have only so many words.
_LONGEST_SEEN_ONCE = {5_000_000: 2, 15_000_000: 1}
_BYTES_A_TOKEN = 18  # Read at random: 13 for its LinkedSide, and its share of the TargetCounts.
_ORIENTATION_PRIOR = np.array([1.1, 0.1, 0.3] * 2)


class TargetCounts(NamedTuple):
    """The target phrases that occur more than once, by sorted key, and totals over all pairs."""

    keys: UInt64s
    occurrences: Int32s
    partners: Int32s
    pairs_by_count: Int64s  # How many distinct pairs occur 0, 1, 2, 3, 4 and more times.


class ScoredPart(NamedTuple):
    """Source phrases, how many translations each keeps, and those translations."""

    sources: Sentences
    sizes: Int64s
    entries: Phrases


def check_table_fits(corpus: ParallelCorpus, job: Job) -> None:
    """Refuse a corpus whose phrases cannot be scored in the memory allowed. Call it early."""
    tokens = len(corpus.source.sentences.words) + len(corpus.target.sentences.words)
    job.require_memory(tokens * _BYTES_A_TOKEN, "the phrase table", "train on fewer sentence pairs")


@checkpointed
def build_table(source: LinkedSide, target: LinkedSide, job: Job) -> PhraseTable:
    counts = _summed(_over_parts(count_part, (target, source), "Counting", job))
    scored = _over_parts(score_part, (source, target, counts), "Scoring", job)
    return PhraseTable.of(SCORES, *_joined(scored))


def _over_parts(
    function: Callable[..., Result], shared: tuple[Any, ...], verb: str, job: Job
) -> Iterator[Result]:
    """`function(*shared, part)` for each part of the side that comes first in `shared`."""
    groups = [[part] for part in split_spans(shared[0])]
    return chain.from_iterable(map_groups(function, shared, groups, list, job, f"{verb} phrases"))


def _summed(parts: Iterable[TargetCounts]) -> TargetCounts:
    columns = [GrowingArray(dtype) for dtype in (np.uint64, np.int32, np.int32)]
    totals = np.zeros(6, np.int64)
    for part in parts:
        totals += part.pairs_by_count
        for field, column in enumerate(columns):
            column.append(part[field])
    unsorted = [column.finish() for column in columns]
    order = np.argsort(unsorted[0])
    keys, occurrences, partners = (
        joined(map(column.take, blocks(order)), column.dtype) for column in unsorted
    )
    return TargetCounts(keys, occurrences, partners, totals)


def _joined(parts: Iterable[ScoredPart]) -> ScoredPart:
    sources, targets, sizes = GrowingSentences(), GrowingSentences(), GrowingArray(np.int64)
    links, features, reordering = map(GrowingArray, (np.uint32, np.float32, np.float32))
    for part in parts:
        sources.append(part.sources)
        sizes.append(part.sizes)
        targets.append(part.entries.targets)
        links.append(part.entries.links)
        features.append(part.entries.features.ravel())
        reordering.append(part.entries.reordering.ravel())
    entries = Phrases(
        *targets.finish(),
        links.finish(),
        features.finish().reshape(-1, len(SCORES)),
        reordering.finish().reshape(-1, len(ORIENTATIONS)),
    )
    return ScoredPart(sources.finish(), sizes.finish(), entries)


def _group_pairs(found: Array) -> tuple[Int64s, Int64s]:
    """The number of each occurrence's pair, and each pair's count."""
    keys = found["source_key"] * np.uint64(3) + found["target_key"]
    return np.unique(keys, return_inverse=True, return_counts=True)[1:]


def count_part(target: LinkedSide, source: LinkedSide, spans: Spans) -> TargetCounts:
    found = extract(target, source, spans)
    pair_of, counts = _group_pairs(found)
    pair_keys = np.empty(len(counts), np.uint64)
    pair_keys[pair_of] = found["source_key"]
    keys, phrase_of, partners = np.unique(pair_keys, return_inverse=True, return_counts=True)
    occurrences = np.bincount(phrase_of, counts).astype(np.int32)
    repeated = occurrences > 1
    return TargetCounts(
        keys[repeated],
        occurrences[repeated],
        partners[repeated].astype(np.int32),
        np.bincount(counts.clip(max=5), minlength=6),
    )


def score_part(
    source: LinkedSide, target: LinkedSide, targets: TargetCounts, spans: Spans
) -> ScoredPart:
    found = extract(source, target, spans)
    pair_of, counts = _group_pairs(found)
    examples = _best_linked(found, pair_of, len(counts))
    _, phrase_of = np.unique(found["source_key"][examples], return_inverse=True)
    source_counts, source_partners = np.bincount(phrase_of, counts), np.bincount(phrase_of)

    is_short = found["source_length"][examples] <= _longest_seen_once(len(source.words))
    worthy = np.flatnonzero((counts > 1) | is_short)
    pairs, phrase_of = found.take(examples[worthy]), phrase_of[worthy]
    features = _features(
        pairs, counts[worthy], source_counts[phrase_of], source_partners[phrase_of], targets
    )
    promise = features @ np.array([0.5, 0.25, 1, 0.25], np.float32)
    best = best_in_groups(phrase_of, promise, TRANSLATIONS_KEPT)
    pairs = pairs.take(best)

    tokens = ranges(pairs["target_at"], pairs["target_length"])
    shifts = target.low[tokens] - np.repeat(pairs["source_start"], pairs["target_length"])
    entries = Phrases(
        target.words[tokens],
        offsets_of(pairs["target_length"]),
        target.links[tokens].astype(np.uint32) << shifts.astype(np.uint32),
        features[best],
        _reordering(found, pair_of, counts, worthy[best]),
    )
    _, first, sizes = np.unique(phrase_of[best], return_index=True, return_counts=True)
    at, lengths = pairs["source_at"][first], pairs["source_length"][first]
    sources = Sentences(source.words[ranges(at, lengths)], offsets_of(lengths))
    return ScoredPart(sources, sizes, entries)


def _longest_seen_once(tokens: int) -> int:
    limits = (words for size, words in _LONGEST_SEEN_ONCE.items() if tokens > size)
    return min(limits, default=LONGEST_PHRASE)


def _reordering(found: Array, pair_of: Int64s, counts: Int64s, kept: Int64s) -> Float32s:
    """ln P of each orientation, for the pairs that are kept."""
    seen = [
        np.bincount(3 * pair_of + found[side], minlength=3 * len(counts)).reshape(-1, 3)[kept]
        for side in ("before", "after")
    ]
    totals = counts[kept, None] + _ORIENTATION_PRIOR[:3].sum()
    return np.asarray(np.log((np.hstack(seen) + _ORIENTATION_PRIOR) / totals), np.float32)


def _best_linked(found: Array, pair_of: Int64s, pairs: int) -> Int64s:
    """For each pair, the first occurrence whose links give the highest lexical weights."""
    weights = found["source_lexical"] + found["target_lexical"]
    best = np.full(pairs, -np.inf, np.float32)
    np.maximum.at(best, pair_of, weights)
    winners = np.flatnonzero(weights == best[pair_of])
    first = np.full(pairs, len(found))
    np.minimum.at(first, pair_of[winners], winners)
    return first


def _features(
    pairs: Array, counts: Int64s, source_count: Array, source_partners: Array, targets: TargetCounts
) -> Float32s:
    """Phrase probabilities take Kneser-Ney smoothing (Foster et al. 2006):

    P(e | f) = (c(f, e) - D) / c(f) + D n(f) / c(f) * n(e) / n

    where n(f) and n(e) count a phrase's distinct partners, and n all distinct pairs.
    """
    target_count, target_partners = np.ones((2, len(pairs)))
    if len(targets.keys):
        places = places_in(targets.keys, pairs["target_key"]).clip(max=len(targets.keys) - 1)
        repeated = targets.keys[places] == pairs["target_key"]
        target_count[repeated] = targets.occurrences[places[repeated]]
        target_partners[repeated] = targets.partners[places[repeated]]
    once, twice = targets.pairs_by_count[1:3]
    discount = min(once / max(once + 2 * twice, 1), 0.9)
    lower_order = source_partners * target_partners / max(targets.pairs_by_count.sum(), 1)
    smoothed = counts - discount + discount * lower_order
    reverse, forward = np.log(smoothed / target_count), np.log(smoothed / source_count)
    columns = reverse, pairs["source_lexical"], forward, pairs["target_lexical"]
    return np.stack(columns, axis=1, dtype=np.float32)
