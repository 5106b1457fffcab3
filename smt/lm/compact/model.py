"""A backoff model in its compact form, which scores many tokens at once, an order at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.lm.compact.binning import checked_weights
from smt.lm.compact.packed import MISSING
from smt.lm.compact.trie import Tier, levels_of, tiers_of, unigram_weights
from smt.lm.model import LanguageModel, shared_parts, token_offsets
from smt.lm.ngram.layout import lay_out
from smt.lm.ngram.model import NgramModel, stored_sizes
from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s, split_work
from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle
from smt.runtime.job import SERIAL, Job
from smt.runtime.progress import track
from smt.text.sentences import Sentences
from smt.text.splitter import Splitter
from smt.text.vocabulary import Vocabulary

_CHUNK_TOKENS = 1 << 15


class _Matches(NamedTuple):
    """The n-grams of one order that are in a text."""

    ends: Int64s
    ngrams: Int32s
    log_probabilities: Float32s
    backoffs: Float32s


class CompactModel(LanguageModel):
    """An n-gram model at about a sixth of the size, with its weights rounded to one byte."""

    kind = "compact n-gram"

    def __init__(
        self,
        vocabulary: Vocabulary,
        splitter: Splitter,
        unigrams: Float32s,
        tiers: list[Tier],
        normalized: bool,
    ) -> None:
        super().__init__(vocabulary, splitter, normalized)
        self._unigrams, self._tiers = unigrams, tiers
        self.sizes = [len(unigrams), *(tier.size for tier in tiers)]
        self.order = len(self.sizes)

    def __str__(self) -> str:
        words, ngrams = len(self.vocabulary), sum(self.sizes)
        return f"order {self.order}, {words:,} words, {ngrams:,} n-grams, compact"

    @classmethod
    def of(cls, model: LanguageModel, threads: int | None = None) -> "CompactModel":
        """The compact form of a model.

        Args:
            model: An n-gram model.
            threads: How many to use.
        """
        if isinstance(model, cls):
            return model
        if not isinstance(model, NgramModel):
            raise SmtError("only an n-gram model has a compact form")
        tiers = list(track(tiers_of(model, Job.current(threads)), "Compacting", model.order - 1))
        unigrams = unigram_weights(model)
        return cls(model.vocabulary, model.splitter, unigrams, tiers, model.normalized)

    def expanded(self, threads: int | None = None) -> NgramModel:
        cells, sizes = lay_out(levels_of(self._unigrams, self._tiers), Job.current(threads))
        return NgramModel(self.vocabulary, self.splitter, cells, sizes, self.normalized)

    def token_log_probabilities(self, sentences: Sentences, job: Job = SERIAL) -> Float32s:
        """P(w | h) is listed for h w, or else it is backoff(h) P(w | h less its first word)."""
        self._check_ids(sentences.words)

        def score(span: tuple[int, int]) -> Float32s:
            words, offsets = sentences.between(*span)
            marks = np.tile(np.array([self.start, self.stop], np.int32), len(offsets) - 1)
            tokens = np.insert(words, np.repeat(offsets, 2)[1:-1], marks)
            scores = np.zeros(len(tokens) + 1, np.float32)
            for order, found in enumerate(self._matches(tokens), 1):
                scores[found.ends] = found.log_probabilities
                if order < self.order:
                    np.add.at(scores[1:], found.ends, found.backoffs)
            return scores.compress(tokens != self.start)

        parts = job.map(score, split_work(token_offsets(sentences), _CHUNK_TOKENS))
        return np.concatenate([np.zeros(0, np.float32), *parts])

    def next_log_probabilities(self, history: Int32s) -> Float64s:
        self._check_ids(history)
        scores, words = self._unigrams[:, 0].copy(), np.arange(self.start + 1)
        tokens = np.insert(history, 0, self.start)[-self.order :]
        for tier, (ends, contexts, _, backoffs) in zip(self._tiers, self._matches(tokens)):
            if len(tokens) - 1 not in ends:
                break
            scores += backoffs[-1]
            [first], [stop] = tier.children(contexts[-1:])
            if len(words):
                words = words.take(tier.keys.between(first, stop), mode="clip")
                scores[words] = tier.log_probabilities.between(first, stop)
        return scores[: self.start].astype(np.float64)

    def _matches(self, tokens: Int32s) -> Iterator[_Matches]:
        """From unigrams up. An n-gram can be listed only if its context and its suffix are."""
        ends, ngrams = np.arange(len(tokens)), tokens
        yield _Matches(ends, ngrams, *self._unigrams.take(tokens, axis=0).T)
        keys = np.where(tokens == self.start, np.int32(MISSING), tokens)
        for tier in self._tiers:
            pairs = np.flatnonzero(np.diff(ends) == 1)
            firsts, stops = tier.children(ngrams.take(pairs))
            ngrams = tier.keys.find(keys[1:].take(pairs), firsts, stops)
            found = np.flatnonzero(ngrams != MISSING)
            ends, ngrams = ends[1:].take(pairs.take(found)), ngrams.take(found)
            keys = ngrams - firsts.take(found)
            backoffs = tier.backoffs.take(ngrams[:0] if tier is self._tiers[-1] else ngrams)
            yield _Matches(ends, ngrams, tier.log_probabilities.take(ngrams), backoffs)

    def _own_bundle(self) -> Bundle:
        parts = {str(order): tier.to_bundle() for order, tier in enumerate(self._tiers, 2)}
        return Bundle({"sizes": self.sizes}, {"unigrams": self._unigrams}, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "CompactModel":
        vocabulary, splitter = shared_parts(bundle)
        sizes = stored_sizes(bundle, vocabulary)
        tiers = [
            Tier.from_bundle(bundle.parts[str(order)], contexts, size, order == len(sizes))
            for order, (contexts, size) in enumerate(pairwise(sizes), 2)
        ]
        unigrams = checked_weights(bundle, "unigrams", sizes[0], 2)
        return cls(vocabulary, splitter, unigrams, tiers, bool(bundle.settings["normalized"]))
