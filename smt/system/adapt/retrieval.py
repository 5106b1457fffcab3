"""Find the learnt pairs that bear on each sentence: its examples.

The latest few occurrences of each of its n-grams vote for their pairs, a rare word's most. So the
work for a sentence does not grow with the number of lessons.
"""

from itertools import compress
from typing import NamedTuple

import numpy as np

from smt.phrases.table import extend_key
from smt.runtime.arrays import Array, Bools, Float32s, Float64s, Int32s, Int64s
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.system.adapt.index import END, ORDERS, Chains, Learnt, or_zero
from smt.system.adapt.rewards import Regime
from smt.system.adapt.stems import stems_of
from smt.system.protect.knowledge import Knowledge
from smt.text.corpus import Corpus
from smt.text.vocabulary import UNKNOWN

_PRIOR_TOKENS = 1000
_UNSEEN = 5e-7  # The probability of a word that training never saw.
_A_FIELD = 40  # Fewer pairs are only some corrections.
_MARGIN = 0.1  # In nats for each token.
_VOTE = np.dtype([("pair", np.int32), ("votes", np.float32), ("latest", np.bool_)], align=True)


class Query(NamedTuple):
    """Some sentences, in the lessons' ids."""

    words: Int32s  # In small letters.
    offsets: Int64s
    rarities: Float32s  # [token]: -ln P(word), among the lessons.
    capitals: Bools  # [token]: it has one that it does not owe to its place.
    inflected: Bools  # [token]: the lessons lack it, and another form stands in for it.
    wanted: Bools  # [token]: even a lesson that is unlike the sentence may translate it.

    @classmethod
    def of(cls, written: Corpus, first: Bools, learnt: Learnt, language: str | None) -> "Query":
        """The `language` is for other forms of words to stand in."""
        spellings, (words, offsets) = written.vocabulary.words, written.sentences
        small = learnt.ids_of([*map(str.lower, spellings)])
        lacking = or_zero(learnt.counts, small) == 0
        if language:
            small[lacking] = learnt.akin(stems_of([*compress(spellings, lacking)], language))
        counts = or_zero(learnt.counts, small)
        rarities = np.log((len(learnt.source.words) + _PRIOR_TOKENS) / (counts + 1), dtype="f4")
        capitals = written.letters.first(str.isupper) & ~first
        wanted = (or_zero(learnt.emphasised, small) > 0)[words]
        return cls(small[words], offsets, rarities[words], capitals, lacking[words], wanted)


def keyness(words: Int32s, occurrences: Int64s, learnt: Learnt, knowledge: Knowledge) -> Float64s:
    """P(word | lessons) / P(word | training text), for words in the model's ids.

    In a model that keeps no training text, it is at most 1 for any word that the model has.
    """
    words = np.where(words < len(knowledge.reader.vocabulary), words, UNKNOWN)
    taught = occurrences / (len(learnt.source.words) + _PRIOR_TOKENS)
    trained = taught
    if knowledge.index:
        buckets = knowledge.index.suffixes.buckets
        trained = (buckets[words + 1] - buckets[words]) / buckets[-1]
    ratios: Float64s = taught / np.maximum(trained * (words != UNKNOWN), _UNSEEN)
    return ratios


def familiar(text: Corpus, learnt: Learnt, knowledge: Knowledge) -> Bools:
    """Which sentences are more like the lessons than like the training text."""
    words = knowledge.reader.vocabulary.ids_of(text.vocabulary)
    ratios = keyness(words, learnt.occurrences(text.vocabulary.words), learnt, knowledge)
    odds = (np.log(0.5 + 0.5 * ratios) - _MARGIN)[text.sentences.words]
    return (np.bincount(text.sentences.owners, odds, len(text)) > 0) & (len(learnt) >= _A_FIELD)


def examples_for(query: Query, learnt: Learnt, regime: Regime) -> tuple[Int32s, Int64s]:
    """Each sentence's pairs, the latest first, and where each sentence's start."""
    lengths, best = np.diff(query.offsets), np.empty(regime.examples, np.float32)
    votes = np.empty(lengths.max(initial=0) * ORDERS * regime.sample, _VOTE)
    pairs = np.empty(len(query.words) + len(best) * len(lengths), np.int32)
    offsets, places = np.zeros(len(lengths) + 1, np.int64), np.zeros(len(learnt), np.int32)
    pool = _Pool(learnt.chains, learnt.current, learnt.source.offsets, regime.sample)
    _retrieve(query, pool, places, votes, best, pairs, offsets)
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
                vote.latest |= order == seen == 0 and query.wanted[token]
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
