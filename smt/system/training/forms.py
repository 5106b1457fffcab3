"""Learn from the links how the target's words change their form, join, and absorb small words."""

from collections import Counter, defaultdict
from itertools import permutations
from typing import NamedTuple

import numpy as np

from smt.phrases.side import LinkedSide
from smt.phrases.table import best_in_groups
from smt.runtime.arrays import Array, Bools, Float32s, Int32s, Int64s, commonest
from smt.system.options.forms import ENDING, WordForms, base_of
from smt.text.languages.lookup import language_named
from smt.text.languages.tagger import FIRST_TAG, Edit, Tagger, edit_between
from smt.text.languages.word_list import word_list
from smt.text.parallel import ParallelCorpus
from smt.text.shapes import SHAPES

_MOST_CHANGES, _LEAST_CHANGE = 4, 0.03
_SMALL_WORDS, _LEAST_ABSORBING = 40, 0.1
_MOST_TOKENS = 2_000_000
_SMOOTHING = 5  # Counts that are added to each total.


class _Pairs(NamedTuple):
    """The target tokens that have a tag, each with its last source token, which is not a first."""

    targets: Int32s
    sources: Int32s
    before: Int32s  # The source word before that one.
    shared: Bools  # Whether that is linked to this target token too.
    unlinked: Bools  # Whether it is linked to none.


def learn_forms(
    corpus: ParallelCorpus,
    sides: tuple[LinkedSide, LinkedSide],
    tagger: Tagger,
    tags: Int32s,
) -> WordForms:
    if language_named(tagger.language).few_forms:
        return WordForms.none(tagger, tags.astype(np.int16))
    sample = np.arange(0, len(corpus), 1 + len(corpus.target.sentences.words) // _MOST_TOKENS)
    source, target = (side.take(sample) for side in sides)
    tokens = np.flatnonzero((target.high > 0) & (tags[target.words] >= FIRST_TAG))
    last = np.repeat(source.offsets[:-1], np.diff(target.offsets))[tokens] + target.high[tokens]
    pairs = _Pairs(
        target.words[tokens],
        source.words[last],
        source.words[last - 1],
        target.low[tokens] < target.high[tokens],
        source.high[last - 1] < 0,
    )
    words = corpus.target.vocabulary.words
    lemmas = [*map(word_list(tagger.language).lemma, words)]
    keys, counts = np.unique(
        pairs.sources.astype(np.int64) << 32 | pairs.targets, return_counts=True
    )
    sources, targets = keys >> 32, keys & 0xFFFFFFFF

    small = np.sort(commonest(corpus.source.word_counts(), _SMALL_WORDS))
    usual, best = np.full(len(corpus.source.vocabulary), -1), best_in_groups(sources, counts, 1)
    usual[sources[best]], usual[small] = targets[best], -1
    return WordForms(
        tagger,
        tags.astype(np.int16),
        *_changes(sources, targets, counts, words, lemmas, tags),
        *_joining(pairs, usual[pairs.before], words, lemmas, tags, tagger.language),
        small.astype(np.int32),
        _absorbing(pairs, small, tags),
    )


def _changes(
    sources: Int64s,
    targets: Int64s,
    counts: Int64s,
    words: list[str],
    lemmas: list[str | None],
    tags: Int32s,
) -> tuple[list[Edit], Int32s, Float32s]:
    """Of two links from one source word to one lemma, how often the second is to each other form.

    Every such word and lemma has the same say, since the odds are for rare ones.
    """
    groups = defaultdict(list)
    for source, target, count in zip(sources.tolist(), targets.tolist(), counts.tolist()):
        if lemmas[target]:
            groups[source, lemmas[target]].append((target, count))
    totals, tag_of = [float(_SMOOTHING)] * SHAPES, tags.tolist()
    changes: dict[int, dict[Edit, float]] = defaultdict(lambda: defaultdict(float))
    for forms in groups.values():
        if (size := sum(count for _, count in forms)) > 1:
            for word, count in forms:
                totals[tag_of[word]] += count / size
            for (old, m), (new, n) in permutations(forms, 2):
                changes[tag_of[old]][edit_between(words[old], words[new])] += (
                    m * n / size / (size - 1)
                )
    edits: dict[Edit, int] = {}
    numbers = np.full((SHAPES, _MOST_CHANGES), -1, np.int32)
    odds = np.zeros(numbers.shape, np.float32)
    for tag, own in changes.items():
        for rank, (edit, count) in enumerate(Counter(own).most_common(_MOST_CHANGES)):
            if (share := count / totals[tag]) >= _LEAST_CHANGE:
                numbers[tag, rank] = edits.setdefault(edit, len(edits))
                odds[tag, rank] = np.log(share)
    return list(edits), numbers, odds


def _joining(
    pairs: _Pairs,
    modifiers: Array,
    words: list[str],
    lemmas: list[str | None],
    tags: Int32s,
    language: str | None,
) -> tuple[Float32s, Float32s, dict[str, Edit]]:
    """`modifiers` are the usual translations of the words `before`, or -1."""
    possible, listed = language_named(language).joints, word_list(language)
    rows = np.flatnonzero((modifiers >= 0) & bool(possible))
    keys, each = np.unique(modifiers[rows] << 32 | pairs.targets[rows], return_inverse=True)
    modifiers, heads, joined = keys >> 32, keys & 0xFFFFFFFF, np.zeros(len(keys), np.bool_)
    votes: dict[str, Counter[Edit]] = defaultdict(Counter)
    for n in np.unique(each[(pairs.shared | pairs.unlinked)[rows]]).tolist():
        lemma, word = base_of(words[modifiers[n]], lemmas[modifiers[n]]), words[heads[n]]
        for inside, alone in possible if len(lemma) >= ENDING else ():
            start = lemma.removesuffix(alone) + inside
            fits = lemma.endswith(alone) and word.startswith(start)
            if fits and len(word) - len(start) >= ENDING and word[len(start) :] in listed:
                joined[n] = True
                votes[lemma][alone, inside] += 1
    for lemma, own in list(votes.items()):
        votes["-" + lemma[-ENDING:]][own.most_common(1)[0][0]] += 1
    mean = (joined.sum() + 1) / (len(joined) + 1)
    by_tag = _rates(tags[modifiers], joined, np.full(SHAPES, mean))
    by_word = _rates(modifiers, joined, by_tag[tags])
    by_head = _rates(tags[heads], joined, np.full(SHAPES, mean)) / mean
    joints = {key: own.most_common(1)[0][0] for key, own in votes.items()}
    return np.log(by_word, dtype=np.float32), np.log(by_head, dtype=np.float32), joints


def _rates(groups: Array, hits: Bools, priors: Array) -> Array:
    counts, totals = (np.bincount(groups, weights, len(priors)) for weights in (hits, None))
    rates: Array = (counts + _SMOOTHING * priors) / (totals + _SMOOTHING)
    return rates


def _absorbing(pairs: _Pairs, small: Int64s, tags: Int32s) -> Float32s:
    """Minus infinity where it is too rare to offer."""
    own = tags[pairs.targets]
    absorbed = np.isin(pairs.before, small) & (pairs.shared | pairs.unlinked)
    counts = np.zeros((len(small), SHAPES))
    np.add.at(counts, (np.searchsorted(small, pairs.before[absorbed]), own[absorbed]), 1)
    shares = counts / (np.bincount(own, minlength=SHAPES) + _SMOOTHING)
    odds = np.full(shares.shape, -np.inf, np.float32)
    return np.log(shares, out=odds, where=shares >= _LEAST_ABSORBING)
