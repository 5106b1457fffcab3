"""A sentence aligner that teaches itself: align, learn from the sure groups, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.align.aligner import Aligner
from smt.align.sentences.groups import GroupModel, evidence_of
from smt.align.sentences.guide import guide_path, stem_weights
from smt.align.sentences.lattice import Groups, Path
from smt.align.sentences.lexicon import StemPairs, equal_stems, lexicon_of, linked_stems
from smt.align.sentences.meaning import Encodable, Meaning
from smt.align.sentences.rescoring import Opinions
from smt.align.sentences.search import search, sections_of
from smt.align.sentences.text import Sides
from smt.align.tables.batches import Pairs
from smt.align.training import em
from smt.runtime.arrays import GOLDEN, Float64s, Int64s
from smt.runtime.job import SERIAL, Job
from smt.runtime.progress import muted, track
from smt.text.corpora.cleaning import MAX_TOKENS
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import Vocabulary

SURE = 0.5  # The least confidence of a group that is learnt from.
_FEW, _MANY = 1500, 40_000  # Sentences of each side, that the first lesson and the largest read.
_LEAST_FOR_HMM = 200  # Sure groups. Beside lent words, which it lacks, it needs `_FEW`.
_CLEAR = 0.99  # A mean confidence that leaves the HMM too little to mend, for the time it takes.
_FOR_ENCODER = 200  # Groups that show how its vectors differ between the two languages.
_MOST_LESSONS = 6  # Each aligns a sample, and learns from its sure groups.
_PROGRESS = 1.1  # Lessons go on while the share of sure groups grows by this factor.
_GAP = 4.0  # What a verdict holds against a path for each place where it skips sentences.


class Round(NamedTuple):
    """What one round of self-training has learnt."""

    model: GroupModel
    opinions: Opinions = Opinions()
    share: float = 0.0  # Of the groups in its sample, those that were sure pairs.


@dataclass(frozen=True)
class SentenceAligner:
    sides: Sides
    stems: Vocabulary
    job: Job
    lent: Sequence[StemPairs] = ()  # Translations that are known from elsewhere.
    encodable: Encodable | None = None

    @cached_property
    def counts(self) -> list[Int64s]:
        """[side][stem]"""
        return [Corpus(self.stems, side.stems).word_counts() for side in self.sides]

    def links(self, sure: Groups) -> StemPairs:
        """The stems that the word aligner links in these groups."""
        return linked_stems(self.stems, *self._text_of(sure), self.job)

    def learn(self, sure: Groups) -> GroupModel:
        """The model that these groups teach."""
        known = StemPairs.join(equal_stems(self.counts), *self.lent, self.links(sure))
        return GroupModel.of(self.sides, lexicon_of(known, self.counts), sure)

    def teach(self, spans: Int64s, hopeless: float = 0.0) -> Round:
        """Learn from document pairs, but give up if the lesson's share is `hopeless` or less.

        `spans[pair, first or last, side]` bounds their sentences.
        """
        model = self.learn(Groups.join())
        size, taught = max(int(np.diff(spans, axis=1).sum()) // 2, 1), 0.0
        for turn in range(1, _MOST_LESSONS + 1):
            sample = _FEW if turn == 1 else np.clip(size // 4, 2 * _FEW, _MANY)
            found = Path.join(self.align(spans, Round(model), sample / size))
            model = self.learn(sure := found.sure(SURE))
            share = len(sure.starts) / max(len(found.confidences), 1)
            if turn > 1 and share <= max(_PROGRESS * taught, hopeless):
                break
            taught = share
        is_doubtful = found.confidences.sum() < _CLEAR * len(found.confidences)
        hmm, meaning = self._hmm_of(sure) if sample >= size and is_doubtful else None, None
        if self.encodable:
            meaning = Meaning.learn(
                self.encodable, sample_of(found.sure(0), _FOR_ENCODER), self.job
            )
        return Round(model, Opinions(hmm, meaning), share)

    def _hmm_of(self, sure: Groups) -> Aligner | None:
        text = self._text_of(sure)
        if text[0].size < (_FEW if self.lent else _LEAST_FOR_HMM):
            return None
        with muted(em.log):
            corpus = ParallelCorpus(*(Corpus(self.stems, side) for side in text))
            return Aligner.train(corpus, threads=self.job.threads)

    def align(self, spans: Int64s, lesson: Round, share: float = 1.0) -> list[Path]:
        """The groups of each document pair, or of an evenly spread share of the sections."""
        model, opinions, _ = lesson
        weights = stem_weights(model.lexicon, self.counts[1])

        def sections(span: Int64s) -> list[Int64s]:
            guide = guide_path(self.sides, model.lexicon, weights, span)
            return sections_of(model, self.sides, guide)

        every = [(n, one) for n, own in enumerate(self.job.map(sections, spans)) for one in own]
        chosen = [every[n] for n in spread_sample(len(every), share)]
        job = SERIAL if opinions.meaning else self.job  # The encoder has the threads then.
        searches = job.map(lambda each: search(model, self.sides, each[1], opinions), chosen)
        parts: list[list[Path]] = [[] for _ in spans]
        for path, (n, _) in zip(track(searches, "Aligning sentences", len(chosen)), chosen):
            parts[n].append(path)
        return list(map(Path.join, parts))

    def judge(self, teachers: Groups) -> "Judge":
        """Learn two models, each from half of these groups."""
        halves = (sample_of(teachers.where(_half_of(teachers) == half)) for half in (1, 0))
        return Judge(self.sides, [self.learn(half) for half in halves], self.job)

    def _text_of(self, groups: Groups) -> Pairs:
        """The stems of those groups that are neither empty nor too long for the word aligner."""
        lengths = np.stack([groups.amounts(n, self.sides[n].stems.offsets) for n in (0, 1)])
        usable = groups.where((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_TOKENS))
        return usable.joined(0, self.sides[0].stems), usable.joined(1, self.sides[1].stems)


class Verdict(NamedTuple):
    support: float  # The evidence for a path, less a cost for each place where it skips sentences.
    paired: Groups
    evidence: Float64s  # [paired group, form or words]


class Judge(NamedTuple):
    """Scores a group by a model that did not learn from it.

    Alignment can bend unrelated texts to fit the words that it learns from them, so the verdict on
    whether they are translations needs evidence that is held out.
    """

    sides: Sides
    models: list[GroupModel]
    job: Job

    def evidence(self, groups: Groups) -> Float64s:
        """[group, form or words]: log likelihood ratios. Each group must have both sides."""
        evidence = np.zeros((len(groups.starts), 2))

        def score(half: int) -> None:
            own = _half_of(groups) == half
            evidence[own] = evidence_of(self.models[half], self.sides, groups.where(own))

        list(self.job.map(score, (0, 1)))
        return evidence

    def verdict(self, found: Path) -> Verdict:
        evidence = self.evidence(paired := found.sure(0))
        gaps = np.count_nonzero(found.paired[1:] & ~found.paired[:-1])
        return Verdict(float(evidence.sum() - _GAP * gaps), paired, evidence)


def _half_of(groups: Groups) -> Int64s:
    return groups.starts[:, 0] % 2


def sample_of(groups: Groups, size: int = _FEW) -> Groups:
    """By default, enough groups to learn the commoner words from."""
    return groups.where(spread_sample(len(groups.starts), size / max(len(groups.starts), 1)))


def spread_sample(count: int, share: float) -> Int64s:
    """About this share of the numbers below `count`, evenly but with no period."""
    return np.flatnonzero(np.arange(count, dtype=np.uint64) * GOLDEN <= share * 2.0**64)
