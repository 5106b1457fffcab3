"""The word-based noisy channel, as a table for the one decoder.

In the channel P(x | y), each source word x comes from a target word or from NULL, and a target word
may produce nothing. Read from the source, a word is therefore translated, translated with one added
word beside it, or dropped.
"""

import numpy as np

from smt.align.dictionary import WordTable
from smt.phrases.linked import literal
from smt.phrases.table import Entries, PhraseTable, best_in_groups
from smt.runtime.arrays import Array, Float32s, Int64s, owners_of
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences

FEATURES = ("word reverse", "word forward", "added", "dropped")


_TRANSLATIONS = 6
_COMMON_WORDS = 60
"""Only so many of each language's commonest words may be added or dropped."""
_ADDITIONS = 5
_DROPPED = 4
"""Of the common source words, those that NULL favours most. With more, outputs fall short."""
_FLOOR = 1e-7


def build_word_table(corpus: ParallelCorpus, forward: WordTable, reverse: WordTable) -> PhraseTable:
    """`forward` is P(target word | source word), and `reverse` the channel's P(source | target)."""
    source_size, target_size = len(corpus.source.vocabulary), len(corpus.target.vocabulary)
    t_forward, t_reverse = _Lookup(forward), _Lookup(reverse)
    listed = np.flatnonzero(forward.probabilities[: forward.offsets[-2]] > 0.01)
    x, y = owners_of(forward.offsets, listed), forward.words[listed]
    source_literals, target_literals = (
        np.array([literal(word) for word in side.vocabulary.words])
        for side in (corpus.source, corpus.target)
    )
    x, y = (side[source_literals[x] == target_literals[y]] for side in (x, y))
    promise = np.log(t_forward(x, y)) + 0.5 * np.log(t_reverse(y, x))
    best = best_in_groups(x, promise, _TRANSLATIONS)
    x, y = x[best], y[best]

    common = _commonest(corpus.target)
    given = np.unique(x)
    grid = np.repeat(given, len(common)), np.tile(common, len(given))
    chances = (t_forward(*grid) + t_forward(source_size, grid[1])) / 2
    chosen = best_in_groups(grid[0], chances, _ADDITIONS).reshape(
        len(given), min(len(common), _ADDITIONS)
    )
    beside = chosen[np.searchsorted(given, x)].reshape(-1)
    pair = np.repeat(np.arange(len(x)), chosen.shape[1])
    added, added_chance = grid[1][beside], np.log(chances[beside])
    dropped = np.intersect1d(_commonest(corpus.source), given)
    frequencies = corpus.source.word_counts()[dropped] / len(corpus.source.sentences.words)
    affinities = t_reverse(target_size, dropped) / frequencies
    dropped = dropped[np.argsort(-affinities, kind="stable")[:_DROPPED]]

    plain = np.log([t_reverse(y, x), t_forward(x, y)]).T
    with_added = np.column_stack(
        [plain[pair, 0], plain[pair, 1] + added_chance, np.ones(len(pair))]
    )
    from_null = np.log(t_reverse(target_size, dropped))
    parts = [
        _entries([y], [1], plain),
        _entries([added, y[pair]], [0, 1], with_added),
        _entries([y[pair], added], [1, 0], with_added),
        _entries([], [], np.column_stack([from_null, *np.outer([0, 0, 1], np.ones(len(dropped)))])),
    ]
    owners = np.concatenate([x, x[pair], x[pair], dropped])
    entries = Entries.join(parts).take(np.argsort(owners, kind="stable"))
    sources = Sentences(given.astype(np.int32), np.arange(len(given) + 1))
    return PhraseTable.of(FEATURES, sources, np.bincount(owners)[given], entries)


class _Lookup:
    """P(word | given word) for arrays of pairs."""

    def __init__(self, table: WordTable) -> None:
        rows = np.repeat(np.arange(len(table.offsets) - 1), np.diff(table.offsets))
        self._keys, self._values = rows << 32 | table.words, table.probabilities

    def __call__(self, given: Array | int, words: Array) -> Float32s:
        keys = np.asarray(given, np.int64) << 32 | words
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        values: Float32s = np.maximum(self._values[places] * (self._keys[places] == keys), _FLOOR)
        return values


def _commonest(corpus: Corpus) -> Int64s:
    """Of the marks only the comma comes and goes, and numbers never do."""
    words = corpus.vocabulary.words
    common = np.argsort(-corpus.word_counts(), kind="stable")[:_COMMON_WORDS].tolist()
    plain = [word for word in common if words[word][-1].isalpha() and not literal(words[word])]
    return np.array(sorted(plain + [word for word in common if words[word] == ","]), np.int64)


def _entries(words: list[Array], links: list[int], features: Array) -> Entries:
    """Entries of equal length, given word by word; missing features are 0."""
    size = len(features)
    return Entries(
        np.array(words, np.int32).T.reshape(-1),
        np.arange(size + 1) * len(words),
        np.tile(np.array(links, np.uint32), size),
        np.pad(features, [(0, 0), (0, len(FEATURES) - features.shape[1])]).astype(np.float32),
        np.zeros((size, 6), np.float32),
    )
