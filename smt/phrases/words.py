"""The word-based noisy channel, as a table for the one decoder.

In the channel P(x | y), each source word x comes from a target word or from NULL, and a target word
may produce nothing. Read from the source, a word is therefore translated, translated with one added
word beside it, or dropped.
"""

import numpy as np

from smt.align.dictionary import TableArrays
from smt.phrases.linked import literal
from smt.phrases.table import Phrases, PhraseTable, best_in_groups
from smt.runtime.arrays import Array, Float32s, Int64s, commonest, owners_of
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences

SCORES = ("word reverse", "word forward", "added", "dropped")

_TRANSLATIONS = 6
_COMMON_WORDS = 60  # Only so many of each language's commonest words may be added or dropped.
_ADDITIONS = 5
_DROPPED = 4  # Those common source words that NULL favours most. With more, outputs are too short.
_FLOOR = 1e-7


class _Lookup:
    """P(word | given word) for arrays of pairs."""

    def __init__(self, table: TableArrays) -> None:
        self.table, self.null = table, len(table.offsets) - 2
        rows = np.repeat(np.arange(self.null + 1), np.diff(table.offsets))
        self._keys = rows << 32 | table.words

    def __call__(self, given: Array | int, words: Array) -> Float32s:
        keys = np.asarray(given, np.int64) << 32 | words
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        found = self.table.probabilities[places] * (self._keys[places] == keys)
        return np.asarray(np.maximum(found, _FLOOR))


def build_word_table(
    corpus: ParallelCorpus, forward: TableArrays, reverse: TableArrays
) -> PhraseTable:
    """`forward` is P(target word | source word), and `reverse` the channel's P(source | target)."""
    direct, channel = _Lookup(forward), _Lookup(reverse)
    x, y = _translations(corpus, direct, channel)
    pair, added, added_chance = _additions(x, _small_words(corpus.target), direct)
    given = np.unique(x)
    dropped = _droppable(given, corpus.source, channel)

    plain = np.log([channel(y, x), direct(x, y)]).T
    with_added = np.c_[plain[pair, 0], plain[pair, 1] + added_chance, np.ones(len(pair))]
    from_null = np.log(channel(channel.null, dropped))
    parts = [
        _entries([y], [1], plain),
        _entries([added, y[pair]], [0, 1], with_added),
        _entries([y[pair], added], [1, 0], with_added),
        _entries([], [], np.column_stack([from_null, *np.outer([0, 0, 1], np.ones(len(dropped)))])),
    ]
    owners = np.concatenate([x, x[pair], x[pair], dropped])
    entries = Phrases.join(parts).take(np.argsort(owners, kind="stable")).narrowed()
    sources = Sentences(given.astype(np.int32), np.arange(len(given) + 1))
    return PhraseTable.of(SCORES, sources, np.bincount(owners)[given], entries)


def _translations(corpus: ParallelCorpus, direct: _Lookup, channel: _Lookup) -> tuple[Array, Array]:
    """Each source word x with its best translations y. No number or address becomes another."""
    table = direct.table
    listed = np.flatnonzero(table.probabilities[: table.offsets[direct.null]] > 0.01)
    x, y = owners_of(table.offsets, listed), table.words[listed]
    source_literals, target_literals = (
        np.array([literal(word) for word in side.vocabulary.words])
        for side in (corpus.source, corpus.target)
    )
    faithful = source_literals[x] == target_literals[y]
    x, y = x[faithful], y[faithful]
    best = best_in_groups(x, np.log(direct(x, y)) + 0.5 * np.log(channel(y, x)), _TRANSLATIONS)
    return x[best], y[best]


def _additions(x: Array, common: Int64s, direct: _Lookup) -> tuple[Int64s, Int64s, Float32s]:
    """A place in `x`, a common word to add beside that translation, and ln of its chance."""
    given, row = np.unique(x, return_inverse=True)
    sources, words = np.repeat(given, len(common)), np.tile(common, len(given))
    chances = (direct(sources, words) + direct(direct.null, words)) / 2
    each = min(len(common), _ADDITIONS)
    chosen = best_in_groups(sources, chances, each).reshape(len(given), each)[row].reshape(-1)
    return np.repeat(np.arange(len(x)), each), words[chosen], np.log(chances[chosen])


def _droppable(given: Array, source: Corpus, channel: _Lookup) -> Int64s:
    common = np.intersect1d(_small_words(source), given)
    frequencies = source.word_counts()[common] / len(source.sentences.words)
    affinities = channel(channel.null, common) / frequencies
    return np.asarray(common[commonest(affinities, _DROPPED)])


def _small_words(corpus: Corpus) -> Int64s:
    """The words that may be added or dropped: no numbers, and no punctuation but the comma."""
    words = corpus.vocabulary.words
    common = commonest(corpus.word_counts(), _COMMON_WORDS).tolist()
    plain = [word for word in common if words[word][-1].isalpha() and not literal(words[word])]
    return np.array(sorted(plain + [word for word in common if words[word] == ","]), np.int64)


def _entries(words: list[Array], links: list[int], features: Array) -> Phrases:
    """Phrases of equal length, given word by word; missing features are 0."""
    size = len(features)
    return Phrases(
        np.array(words, np.int32).T.reshape(-1),
        np.arange(size + 1) * len(words),
        np.tile(np.array(links, np.uint32), size),
        np.pad(features, [(0, 0), (0, len(SCORES) - features.shape[1])]).astype(np.float32),
        np.zeros((size, 0), np.float32),
    )
