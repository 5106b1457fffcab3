"""Which pairs of a corpus to train on."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from smt.runtime.arrays import Array, Bools, UInt64s, ranges
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus

MAX_TOKENS = 120
MAX_LENGTH_RATIO = 2.5
# Added to both lengths, since short sentences differ by more: "Ja." and "Yes, of course."
_LENGTH_SLACK = 15


class Cleaning(NamedTuple):
    keep: Bools
    left_out: dict[str, Bools]  # Pairs of each kind; one of several kinds counts under the first.

    @classmethod
    def of(cls, faults: Mapping[str, Bools]) -> "Cleaning":
        keep, left_out = np.ones_like(next(iter(faults.values()))), {}
        for kind, faulty in faults.items():
            left_out[kind] = faulty & keep
            keep &= ~faulty
        return cls(keep, left_out)

    def summary(self) -> str:
        counts = zip(self.left_out, map(np.count_nonzero, self.left_out.values()))
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts if count)
        kept = f"Kept {np.count_nonzero(self.keep):,} of {len(self.keep):,} pairs"
        return f"{kept}; left out {kinds}" if kinds else kept


def clean(
    corpus: ParallelCorpus, dev: ParallelCorpus | None = None, max_tokens: int = MAX_TOKENS
) -> Cleaning:
    """Sort out pairs that would mislead training. Both corpora are tokenised; case is ignored."""
    sides = corpus.source, corpus.target
    source_keys, target_keys = map(_fingerprints, sides)
    faults = length_faults(corpus, max_tokens)
    in_dev = np.zeros(len(corpus), np.bool_)
    if dev is not None:
        in_dev |= np.isin(source_keys, _fingerprints(dev.source))
        in_dev |= np.isin(target_keys, _fingerprints(dev.target))
    faults |= {
        "untranslated": source_keys == target_keys,
        "mismatched": _mismatched(characters(sides[0]), characters(sides[1]), ~faults["empty"]),
        "in the dev set": in_dev,
    }
    return Cleaning.of(faults)


def length_faults(corpus: ParallelCorpus, max_tokens: int = MAX_TOKENS) -> dict[str, Bools]:
    source, target = corpus.source.sentences.lengths, corpus.target.sentences.lengths
    return {
        "empty": np.minimum(source, target) == 0,
        "overlong": np.maximum(source, target) > max_tokens,
    }


def unrepeated(corpus: ParallelCorpus) -> Bools:
    """Which pairs have sides that occur nowhere else."""
    return np.asarray((copies(corpus.source) == 1) & (copies(corpus.target) == 1))


def copies(corpus: Corpus) -> Array:
    """How often each sentence occurs."""
    _, kinds, counts = np.unique(_fingerprints(corpus), return_inverse=True, return_counts=True)
    return counts[kinds]


def _mismatched(source: Array, target: Array, usable: Bools) -> Bools:
    """Lengths are in characters, relative to this corpus's usual ratio: that suits any script."""
    if not usable.any():
        return usable
    usual = np.median(target[usable] / source[usable]) ** 0.5
    ratio = (target / usual + _LENGTH_SLACK) / (source * usual + _LENGTH_SLACK)
    return np.maximum(ratio, 1 / ratio) > MAX_LENGTH_RATIO


def characters(corpus: Corpus) -> UInt64s:
    return _sums(corpus, np.array([len(word) for word in corpus.vocabulary.words], np.uint64))


def _fingerprints(corpus: Corpus) -> UInt64s:
    """A 64-bit hash of each sentence, the same in any vocabulary."""
    hashes = [xxh3_64_intdigest(word.lower().encode()) for word in corpus.vocabulary.words]
    return _sums(corpus, np.array(hashes, np.uint64), by_position=True)


def _sums(corpus: Corpus, values: UInt64s, by_position: bool = False) -> UInt64s:
    """Each sentence's sum of its words' values, which may be weighted by their positions."""
    sums = np.zeros(len(corpus), np.uint64)
    for span, part in corpus.sentences.parts():
        terms = values[part.words]
        if by_position:
            terms *= 2 * ranges(np.zeros(part.size, np.int64), part.lengths).view(np.uint64) + 1
        sums[span] = np.diff(np.append(np.uint64(0), np.cumsum(terms))[part.offsets])
    return sums
