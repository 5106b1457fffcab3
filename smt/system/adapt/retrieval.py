"""Find the learnt pairs that bear on each sentence: its examples.

The latest few occurrences of each of its n-grams vote for their pairs, a rare word's most. So the
work for a sentence does not grow with the number of lessons.
"""

from typing import NamedTuple

import numpy as np

from smt.phrases.table import extend_key
from smt.runtime.arrays import Array, Bools, Float32s, Int32s, Int64s
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.system.adapt.index import END, ORDERS, Chains, Learnt
from smt.text.corpus import Corpus

SAMPLE = 8  # Occurrences of each n-gram.
BEST = 16  # Examples by votes. The latest pair that has each word is one as well.
_PRIOR_TOKENS = 1000
_VOTE = np.dtype([("pair", np.int32), ("votes", np.float32), ("latest", np.bool_)], align=True)


class Query(NamedTuple):
    """Some sentences, in the lessons' ids."""

    words: Int32s  # In small letters.
    written: Int32s
    offsets: Int64s
    rarities: Float32s  # [token]: -ln P(word), among the lessons.

    @classmethod
    def of(cls, written: Corpus, learnt: Learnt) -> "Query":
        spellings, (words, offsets) = written.vocabulary.words, written.sentences
        small = learnt.ids_of([*map(str.lower, spellings)])
        counts = np.where(small < 0, 0, learnt.counts[small])
        rarities = np.log((len(learnt.source.words) + _PRIOR_TOKENS) / (counts + 1))
        own = learnt.ids_of(spellings)
        return cls(small[words], own[words], offsets, rarities.astype(np.float32)[words])


def examples_for(query: Query, learnt: Learnt) -> tuple[Int32s, Int64s]:
    """Each sentence's pairs, the latest first, and where each sentence's start."""
    lengths = np.diff(query.offsets)
    votes = np.empty(lengths.max(initial=0) * ORDERS * SAMPLE, _VOTE)
    pairs = np.empty(len(query.words) + BEST * len(lengths), np.int32)
    offsets, places = np.zeros(len(lengths) + 1, np.int64), np.zeros(len(learnt), np.int32)
    pool = _Pool(learnt.chains, learnt.current, learnt.source.offsets, SAMPLE)
    _retrieve(query, pool, places, votes, np.empty(BEST, np.float32), pairs, offsets)
    return pairs[: offsets[-1]], offsets


class _Pool(NamedTuple):
    chains: Chains
    current: Bools
    offsets: Int64s
    sample: int


@kernel
def _retrieve(
    query: Query,
    pool: _Pool,
    places: Int32s,
    votes: Array,
    best: Float32s,
    pairs: Int32s,
    offsets: Int64s,
) -> None:
    """`places` has each pair's place in `votes`, plus one; or 0."""
    for sentence in range(len(offsets) - 1):
        first, stop, voted = query.offsets[sentence], query.offsets[sentence + 1], 0
        for token in range(first, stop):
            voted = _vote(query, token, stop, pool, places, votes, voted)
        for rank in range(len(best)):
            best[rank] = 0
        for vote in votes[:voted]:
            length = pool.offsets[vote.pair + 1] - pool.offsets[vote.pair]
            vote.votes /= np.sqrt(np.float32(length + stop - first))
            _insert(best, len(best), vote.votes)
        own, taken, room = pairs[offsets[sentence] :], 0, len(best)
        for vote in votes[:voted]:
            places[vote.pair] = 0
            if vote.latest or (room and vote.votes >= best[-1]):
                room -= not vote.latest
                own[taken], taken = END, taken + 1
                _insert(own, taken, vote.pair)
        offsets[sentence + 1] = offsets[sentence] + taken


@helper
def _vote(
    query: Query, token: int, stop: int, pool: _Pool, places: Int32s, votes: Array, voted: int
) -> int:
    """Add the votes of the n-grams that start at this token. Return how many pairs have any."""
    chains, key = pool.chains, np.uint64(0)
    for order in range(min(ORDERS, stop - token)):
        if query.words[token + order] < 0:
            break
        key = extend_key(key, query.words[token + order])
        at, seen, last = chains.heads[order, key & np.uint64(chains.heads.shape[1] - 1)], 0, END
        while at != END and seen < pool.sample:
            same = 0
            while same <= order and chains.words[at + same] == query.words[token + same]:
                same += 1
            pair = chains.owners[at]
            if same > order and pair != last and pool.current[pair]:
                if not places[pair]:
                    votes[voted].pair, votes[voted].votes, votes[voted].latest = pair, 0, False
                    places[pair] = voted = voted + 1
                vote = votes[places[pair] - 1]
                vote.votes += query.rarities[token + order]
                vote.latest |= order == seen == 0
                seen, last = seen + 1, pair
            at = chains.earlier[at, order]
        if not seen:
            break
    return voted


@inlined
def _insert(falling: Array, size: int, value: float) -> None:
    """In place of the last of the first `size`, if it is greater."""
    place = size - 1
    if value > falling[place]:
        while place and falling[place - 1] < value:
            falling[place], place = falling[place - 1], place - 1
        falling[place] = value
