"""BLEU, chrF and TER, as sacreBLEU defines them: counts for each line, and a score from their sum.

Counts are [system, line, count]. A score takes sums with any leading axes, such as resamples.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from smt.runtime.arrays import Array, Float64s, Int32s, Int64s, counts_in, offsets_of

Texts = Sequence[Sequence[str]]  # Several texts of as many lines.

_BLEU_ORDER = 4
_TOKENIZER = BLEU().tokenizer


def _numbered(texts: Texts, split: Callable[[str], Sequence[str]]) -> tuple[Int32s, Int64s]:
    """The ids of all the texts' tokens, end to end, and the lines' lengths as [text, line]."""
    lines = [split(line) for line in chain(*texts)]
    ids: dict[str, int] = {}
    tokens = np.fromiter(map(ids.setdefault, chain(*lines), count()), np.int32)
    return tokens, np.array([*map(len, lines)], np.int64).reshape(len(texts), -1)


def _ngrams(tokens: Int32s, lengths: Int64s, order: int) -> Iterator[tuple[Int64s, Int64s]]:
    """For each n: how often each text has each n-gram of a line, and where each line's begin."""
    texts, lines = lengths.shape
    owners = np.repeat(np.arange(lengths.size), lengths.ravel())
    starts, ends = np.arange(len(tokens)), lengths.cumsum()[owners]
    # An n-gram is numbered by its first n - 1 tokens and its last. The 0-gram is the line.
    text, ngrams = np.divmod(owners, lines)
    offsets, base = np.arange(lines + 1), len(tokens) + 1
    for n in range(order):
        fits = starts + n < ends[starts]
        starts = starts[fits]
        keys, ngrams = np.unique(ngrams[fits] * base + tokens[starts + n], return_inverse=True)
        offsets = np.searchsorted(keys, offsets * base)
        counts = np.bincount(text[starts] * len(keys) + ngrams, minlength=texts * len(keys))
        yield counts.reshape(texts, -1), offsets


def _shared(given: Int64s, wanted: Int64s, offsets: Int64s) -> Int64s:
    """The n-grams that each system shares with a reference, as [system, line]."""
    return np.stack([counts_in(offsets, np.minimum(counts, wanted)) for counts in given])


def _share(part: Array, whole: Array) -> Float64s:
    return np.asarray(part / np.where(whole, whole, 1), np.float64)


def _bleu_tokens(line: str) -> list[str]:
    """No rule of the 13a tokeniser looks past a space, so each distinct word is split only once."""
    return [*chain.from_iterable(map(_word_tokens, line.rstrip().split(" ")))]


@lru_cache(1 << 17)
def _word_tokens(word: str) -> Sequence[str]:
    return (word,) if word.isalnum() else tuple(_TOKENIZER(word).split())


def _bleu_counts(systems: Texts, references: Texts) -> Array:
    """The matched n-grams, all n-grams, and the length of the reference closest in length."""
    tokens, lengths = _numbered([*systems, *references], _bleu_tokens)
    size = len(systems)
    matched = [
        _shared(counts[:size], counts[size:].max(axis=0), offsets)
        for counts, offsets in _ngrams(tokens, lengths, _BLEU_ORDER)
    ]
    given, wanted = lengths[:size], np.sort(lengths[size:], axis=0)
    closest = np.take_along_axis(wanted, abs(given[:, None] - wanted).argmin(axis=1), axis=0)
    return np.stack([*matched, *((given - n).clip(0) for n in range(_BLEU_ORDER)), closest], -1)


def _bleu(sums: Array) -> Float64s:
    """min(1, exp(1 − wanted length / length)) times the geometric mean of the n-gram precisions
    (Papineni et al. 2002). The kth order without a match counts as having 2⁻ᵏ."""
    matched, given = np.split(sums[..., :-1], 2, axis=-1)
    smoothed = np.where(matched, matched, 0.5 ** np.cumsum(matched == 0, axis=-1))
    mean = _share(smoothed, given).prod(axis=-1) ** (1 / _BLEU_ORDER)
    brevity = np.exp(np.minimum(0, 1 - _share(sums[..., -1], given[..., 0])))
    return np.where(matched.any(axis=-1) & given.all(axis=-1), 100 * brevity * mean, 0)


def _chrf_counts(systems: Texts, references: Texts) -> Array:
    """For each order the given, wanted and shared n-grams, against the line's best reference."""
    tokens, lengths = _numbered([*systems, *references], lambda line: "".join(line.split()))
    size = len(systems)
    columns: list[Array] = []  # Each is [reference, system, line].
    for n, (counts, offsets) in enumerate(_ngrams(tokens, lengths, CHRF.CHAR_ORDER)):
        given, wanted = (lengths[:size] - n).clip(0), (lengths[size:, None] - n).clip(0)
        shared = np.array([_shared(counts[:size], own, offsets) for own in counts[size:]])
        columns += np.broadcast_arrays(given * (wanted > 0), wanted, shared)
    each = np.stack(columns, axis=-1)
    return np.take_along_axis(each, _chrf(each).argmax(axis=0)[None, ..., None], 0).squeeze(0)


def _chrf(sums: Array) -> Float64s:
    """(1 + β²) P R / (β² P + R), with P and R averaged over the n-gram orders (Popović 2015)."""
    given, wanted, shared = sums[..., ::3], sums[..., 1::3], sums[..., 2::3]
    orders = np.count_nonzero(given, axis=-1)  # Those that both texts are long enough for.
    precision, recall = (_share(_share(shared, own).sum(-1), orders) for own in (given, wanted))
    weight: int = CHRF.BETA**2
    return 100 * _share((1 + weight) * precision * recall, weight * precision + recall)


def _ter_counts(systems: Texts, references: Texts) -> Array:
    """The edits to the closest reference, and the references' mean length."""
    from smt.evaluate.ter import count_edits

    tokens, lengths = _numbered([*systems, *references], lambda line: line.lower().split())
    words = [tokens[start:end] for start, end in pairwise(offsets_of(lengths.ravel()))]
    size, lines = len(systems), lengths.shape[1]
    edits = [
        min(count_edits(own, wanted) for wanted in words[size * lines + number % lines :: lines])
        for number, own in enumerate(words[: size * lines])
    ]
    columns = np.reshape(edits, (size, lines)), lengths[size:].mean(axis=0)
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def _ter(sums: Array) -> Float64s:
    edits, words = sums[..., 0], sums[..., 1]
    return 100 * np.where(words, _share(edits, words), edits > 0)


class Metric(NamedTuple):
    name: str
    counts: Callable[[Texts, Texts], Array]
    score: Callable[[Array], Float64s]
    original: Any  # sacreBLEU's class.
    lower_is_better: bool = False

    def signature(self, references: int, **more: int) -> str:
        original = self.original()
        original.corpus_score([""], [[""]] * references)  # It learns the number only by scoring.
        signature = original.get_signature()
        for key, value in more.items():
            signature.update(key, value)
        return str(signature)


METRICS = {
    "bleu": Metric("BLEU", _bleu_counts, _bleu, BLEU),
    "chrf": Metric("chrF2", _chrf_counts, _chrf, CHRF),
    "ter": Metric("TER", _ter_counts, _ter, TER, lower_is_better=True),
}
