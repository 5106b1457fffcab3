"""Where the errors lie: by word frequency, sentence length and jump, by word, and by threshold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from smt.evaluate.alignment.aer import SURE, WANTED, WRONG, error_rate, grade, measures
from smt.evaluate.alignment.comparison import Comparison
from smt.formats.links.links import POSITION_BITS, Links, MarkedLinks
from smt.runtime.arrays import Array, Bytes, Float32s, Float64s, Int64s
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus

# The least value in each bin.
_FREQUENCIES = (1, 2, 5, 20, 100, 1000)
_LENGTHS = (1, 11, 21, 31, 41)
_JUMPS = (-(1 << POSITION_BITS), -3, 0, 1, 2, 4)
_JUMP_LABELS = ("≤ −4", "−3 to −1", "0", "+1", "+2, +3", "≥ +4")
_WORDS_LISTED = 15


class Breakdown(NamedTuple):
    """AER in each bin that holds sure gold links."""

    labels: list[str]
    sure_links: list[int]
    aer: Float64s  # [system, bin]


class MislinkedWord(NamedTuple):
    word: str
    occurrences: int
    mislinked: list[int]  # For each system, the occurrences with a wrong or a missed link.
    mistaken_for: str  # The word that it is most often wrongly linked to, if any.


def _counts_by_bin(grades: Bytes, bins: Array, gold_bins: Array, size: int) -> Int64s:
    """The four counts of each bin, given the bin of each link and of each sure gold link."""
    columns = bins, gold_bins, bins[grades != WRONG], bins[grades == SURE]
    return np.stack([np.bincount(column, minlength=size)[:size] for column in columns], axis=-1)


class Errors:
    """The errors of a comparison's systems against its gold."""

    def __init__(self, comparison: Comparison, gold: MarkedLinks) -> None:
        self._comparison = comparison
        self._sure = gold.links.only(gold.sure)
        links = (system.links for system in comparison.systems)
        self._graded = [*zip(links, (grading.grades for grading in comparison.gradings))]

    def by_frequency(self, text: ParallelCorpus, corpus: ParallelCorpus) -> Breakdown:
        """By how often a link's source word occurs in `corpus`, which has the text's word ids."""
        bins = np.digitize(corpus.source.word_counts(), _FREQUENCIES[1:])
        by_token, labels = bins[text.source.sentences.words], _range_labels(_FREQUENCIES)
        return self._split(labels, lambda links: by_token[_tokens(text.source, links)])

    def by_length(self) -> Breakdown:
        """By the number of words in the source sentence."""
        bins = np.digitize(self._comparison.lengths[:, 0], _LENGTHS[1:])
        return self._split(_range_labels(_LENGTHS), lambda links: bins[links.owners])

    def by_jump(self) -> Breakdown:
        """By the gold's jump at a link's target word j: z(j) - z(j'), where z is the lowest source
        position among a word's sure links, and j' is the previous target word that has one.

        Links to a target word without sure links are in no bin.
        """
        by_target = self._sure.inverted().ordered().inverted()
        words, first = np.unique(_target_words(by_target), return_index=True)
        source, owners = by_target.source[first], by_target.owners[first]
        previous = np.where(np.diff(owners, prepend=-1) == 0, np.roll(source, 1), -1)
        bins = np.digitize(source - previous, _JUMPS[1:])

        def bins_of(links: Links) -> Array:
            sought = _target_words(links)
            places = np.searchsorted(words, sought).clip(max=len(words) - 1)
            return np.where(words[places] == sought, bins[places], len(_JUMPS))

        return self._split(_JUMP_LABELS, bins_of)

    def _split(self, labels: Sequence[str], bins_of: Callable[[Links], Array]) -> Breakdown:
        gold_bins, size = bins_of(self._sure), len(labels)
        rows = [
            _counts_by_bin(grades, bins_of(links), gold_bins, size)
            for links, grades in self._graded
        ]
        counts = np.array(rows)
        used = np.flatnonzero(counts[0, :, WANTED])
        names = [labels[index] for index in used.tolist()]
        return Breakdown(names, counts[0, used, WANTED].tolist(), error_rate(counts[:, used]))

    def mislinked_words(self, text: ParallelCorpus, target_side: bool) -> list[MislinkedWord]:
        """The words of one side whose occurrences have the most errors, over all systems."""
        own, other = (text.target, text.source) if target_side else (text.source, text.target)
        ids, size = own.sentences.words, len(own.vocabulary)
        counts, confusions = [], []
        for links, grades in self._graded:
            found = grade(self._sure, MarkedLinks.all_sure(links)).grades != WRONG
            wrong, missed = links.only(grades == WRONG), self._sure.only(~found)
            if target_side:
                wrong, missed = wrong.inverted(), missed.inverted()
            tokens = np.union1d(_tokens(own, wrong), _tokens(own, missed))
            counts.append(np.bincount(ids[tokens], minlength=size))
            partners = other.sentences.words[_tokens(other, wrong.inverted())]
            confusions.append(np.stack([ids[_tokens(own, wrong)], partners]))
        mislinked, occurrences = np.array(counts), own.word_counts()
        words, partners = np.concatenate(confusions, axis=1)
        worst = np.argsort(-mislinked.sum(axis=0), kind="stable")[:_WORDS_LISTED]
        listed = []
        for word in worst[mislinked[:, worst].any(axis=0)].tolist():
            votes = np.bincount(partners[words == word])
            partner = other.vocabulary[int(votes.argmax())] if len(votes) else ""
            figures = int(occurrences[word]), mislinked[:, word].tolist()
            listed.append(MislinkedWord(own.vocabulary[word], *figures, partner))
        return listed


def _tokens(side: Corpus, links: Links) -> Int64s:
    """Where each link's first position lies in the side's flat array of words."""
    return side.sentences.offsets[links.owners] + links.source


def _target_words(links: Links) -> Int64s:
    """For each link, one number for its pair and its target position."""
    return links.owners << POSITION_BITS | links.target


def _range_labels(bounds: Sequence[int]) -> list[str]:
    spans = zip(bounds, (bound - 1 for bound in bounds[1:]))
    return [f"{a}–{b}" if a < b else str(a) for a, b in spans] + [f"≥ {bounds[-1]:,}"]


def precision_recall(links: Links, posteriors: Float32s, gold: MarkedLinks) -> Float64s:
    """Rows of (recall, precision) for the links above each threshold, from 0.99 down."""
    steps = 100
    bins = ((1 - posteriors) * steps).astype(np.int64).clip(0, steps - 1)
    counts = _counts_by_bin(grade(links, gold).grades, bins, bins[:0], steps).cumsum(axis=0)
    counts = counts[counts.any(axis=1)]
    counts[:, WANTED] = gold.sure.sum()
    return measures(counts)[:, [1, 0]]
