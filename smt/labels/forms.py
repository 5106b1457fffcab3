"""What a word's spelling says of its label, as learnt from the labels that links carried."""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Float64s, Int64s
from smt.text.corpus import Corpus

_LONGEST_SUFFIX = 3
_SMOOTHING = 2.0
_CANDIDATES = 3
_NO_CLASS = 0  # In place of a suffix that is nearly all of its word.


class Votes(NamedTuple):
    """A sparse table: the weight of each label for each token, or for each class of words."""

    keys: Int64s  # Sorted; row << 32 | label.
    weights: Float64s

    @classmethod
    def summed(cls, rows: Array, labels: Array, weights: Array) -> "Votes":
        keys, places = np.unique(rows.astype(np.int64) << 32 | labels, return_inverse=True)
        return cls(keys, np.asarray(np.bincount(places, weights), np.float64))

    @property
    def rows(self) -> Int64s:
        return self.keys >> 32

    @property
    def labels(self) -> Int64s:
        return self.keys & 0xFFFFFFFF

    def totals(self, rows: int) -> Float64s:
        return np.asarray(np.bincount(self.rows, self.weights, rows), np.float64)

    def at(self, rows: Array, labels: Array | int) -> Float64s:
        if not len(self.keys):
            return np.zeros(len(rows))
        keys = rows.astype(np.int64) << 32 | labels
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.weights[places], 0)


class FormModel:
    """P(label | word), backing off through shorter suffixes to the word's shape (Brants 2000).

    P(l | class) = (c(class, l) + s P(l | wider class)) / (c(class) + s). A token's own votes are
    left out, so that a wrong link cannot vouch for itself.
    """

    def __init__(self, text: Corpus, votes: Votes) -> None:
        self._votes, self._own = votes, votes.totals(len(text.sentences.words))
        self._classes = _classes_of(text)
        classes = self._classes[:, votes.rows]
        labels, weights = (np.broadcast_to(x, classes.shape) for x in (votes.labels, votes.weights))
        real = classes != _NO_CLASS
        self._counts = Votes.summed(classes[real], labels[real], weights[real])
        self._totals = self._counts.totals(int(self._classes.max(initial=0)) + 1)

    def probability(self, tokens: Array, labels: Array | int, depth: int | None = None) -> Float64s:
        """Of a label for each of these tokens, by only its `depth` widest classes if given."""
        probability, own = np.zeros(len(tokens)), self._votes.at(tokens, labels)
        for classes in self._classes[:depth, tokens]:
            count = self._counts.at(classes, labels) - own + _SMOOTHING * probability
            total = self._totals[classes] - self._own[tokens] + _SMOOTHING
            probability = np.where(classes == _NO_CLASS, probability, count / total)
        return probability

    def commonest(self) -> Array:
        """[token, n]: the commonest few labels of each of the token's classes, or -1."""
        rows = self._counts.rows
        ranked = self._counts.labels[np.lexsort((-self._counts.weights, rows))]
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
        best, top = np.full((len(self._totals), _CANDIDATES), -1, np.int32), ranks < _CANDIDATES
        best[rows[top], ranks[top]] = ranked[top]
        return np.hstack([best[classes] for classes in self._classes])


def _classes_of(text: Corpus) -> Array:
    """[n, token]: the numbers of its classes, from that of all words down to the word itself."""
    words, offsets = text.sentences
    is_first = np.isin(np.arange(len(words)), offsets)
    kinds, kind_of = np.unique(2 * words + is_first, return_inverse=True)
    numbers: dict[tuple[str, ...] | None, int] = {None: _NO_CLASS}
    spelt = text.vocabulary.words
    table = [
        [numbers.setdefault(key, len(numbers)) for key in _form(spelt[kind // 2], kind % 2 == 1)]
        for kind in kinds.tolist()
    ]
    return np.array(table, np.int32).reshape(-1, _LONGEST_SUFFIX + 3).T[:, kind_of]


def _form(word: str, is_first: bool) -> list[tuple[str, ...] | None]:
    if word[:1].isupper():
        shape = "first" if is_first else "capital"
    else:
        shape = "digit" if word[:1].isdigit() else "letter" if word[:1].isalpha() else "sign"
    word = word.lower()
    sizes = range(1, _LONGEST_SUFFIX + 1)
    suffixes = ((shape, word[-size:]) if size < len(word) - 1 else None for size in sizes)
    return [(), (shape,), *suffixes, ("word", word, shape * (shape == "capital"))]
