"""Rescore finished translations with models that need the whole sentence, or are slow."""

import operator
from dataclasses import dataclass, replace

import numpy as np

from smt.align.aligner import Aligner
from smt.decode.candidates import Candidates
from smt.decode.decoder import Decoder, checked_weights
from smt.decode.features.language_model import LANGUAGE_MODEL
from smt.lm.loading import model_from_bundle
from smt.lm.model import LanguageModel
from smt.phrases.table import best_in_groups
from smt.runtime.arrays import Float64s
from smt.runtime.files.store import Bundle
from smt.system.noisy_channel import CHANNEL, DIRECT, bayes_rule, channel_terms
from smt.system.options.entries import OutputWords
from smt.system.settings import MAX_NBEST
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

RESCORER = "rescoring model"
# Summing over alignments is quadratic or worse, so longer sentences keep the search's order.
LONGEST = 150
_IMPOSSIBLE = -1e4  # For ln 0, which a weight of 0 would turn into NaN.


@dataclass(frozen=True)
class Reranker:
    aligner: Aligner | None  # The channel of a word-based system.
    model: LanguageModel | None
    candidates: int
    weights: dict[str, float]  # For the decoder's features, then for this one's own.

    @property
    def names(self) -> list[str]:
        return [CHANNEL, DIRECT] * bool(self.aligner) + [RESCORER] * bool(self.model)

    def extend(self, found: Candidates, source: Sentences, output: OutputWords) -> Candidates:
        """The candidates, with this one's features after the decoder's."""
        columns: list[Float64s] = []
        if self.aligner:
            short = np.flatnonzero(source.lengths[found.owners] <= LONGEST)
            pairs = (
                _known_only(source.take(found.owners[short]), self.aligner.source),
                _known_only(found.targets.take(short), self.aligner.target),
            )
            for term in channel_terms(self.aligner, *pairs):
                columns.append(np.zeros(found.targets.size))
                columns[-1][short] = term
        if self.model:
            used, ids = np.unique(found.targets.words, return_inverse=True)
            targets = Sentences(ids.astype(np.int32), found.targets.offsets)
            corpus = Corpus(Vocabulary(output.spellings(used)), targets)
            if self.model.splitter.unit == "characters":
                corpus = self.model.splitter.split(corpus)
            columns.append(np.maximum(self.model.log_probabilities(corpus), _IMPOSSIBLE))
        return replace(
            found, features=np.column_stack([found.features, *columns]).astype(np.float32)
        )

    def rerank(
        self, found: Candidates, source: Sentences, output: OutputWords, keep: int
    ) -> Candidates:
        found = self.extend(found, source, output)
        terms = dict(zip(self.weights, (found.features * [*self.weights.values()]).T))
        # Tuning weighs the two terms of Bayes' rule, and lets the other features add to them.
        channel = terms.pop(CHANNEL, np.zeros(found.targets.size))
        scores = bayes_rule(terms.pop(LANGUAGE_MODEL), channel) + sum(terms.values())
        if self.aligner:
            scores = np.where(source.lengths[found.owners] <= LONGEST, scores, found.scores)
        return replace(found, scores=scores).take(best_in_groups(found.owners, scores, keep))

    def to_bundle(self) -> Bundle:
        models = {"aligner": self.aligner, "model": self.model}
        return Bundle(
            {"candidates": self.candidates, "weights": list(self.weights.items())},
            parts={name: model.to_bundle() for name, model in models.items() if model},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle, decoder: Decoder) -> "Reranker":
        parts = bundle.parts
        reranker = cls(
            Aligner.from_bundle(parts["aligner"]) if "aligner" in parts else None,
            model_from_bundle(parts["model"]) if "model" in parts else None,
            operator.index(bundle.settings["candidates"]),
            checked_weights(bundle.settings["weights"]),
        )
        if not 1 <= reranker.candidates <= MAX_NBEST:
            raise ValueError("the reranker's number of candidates is out of range")
        names = [*decoder.weights, *reranker.names]
        return replace(reranker, weights={name: reranker.weights[name] for name in names})


def _known_only(sentences: Sentences, vocabulary: Vocabulary) -> Sentences:
    """The translator's ids are the aligner's, and then more."""
    words = np.where(sentences.words < len(vocabulary), sentences.words, np.int32(UNKNOWN))
    return Sentences(words, sentences.offsets)
