"""Linear mixtures of language models, with weights learnt by EM on held-out text."""

from collections.abc import Sequence

import numpy as np

from smt.lm.model import LanguageModel, checked_models, with_stops
from smt.lm.ngram.levels import logarithms
from smt.runtime.arrays import Float32s, Float64s, Int32s
from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle
from smt.runtime.job import SERIAL, Job
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

MAX_ITERATIONS = 200


class Mixture(LanguageModel):
    """Σ weight × P(word | history), over all the models' words.

    A model shares its probability of the unknown word equally among the words that it lacks.

    Args:
        models, weights: The models, and a weight for each. By default these are equal.
    """

    kind = "mixture"

    def __init__(
        self, models: Sequence[LanguageModel], weights: Sequence[float] | None = None
    ) -> None:
        models = checked_models(models)
        given = np.ones(len(models)) if weights is None else np.array(weights, np.float64)
        if given.shape != (len(models),) or (given < 0).any() or not 0 < given.sum() < np.inf:
            raise SmtError("give one weight for each model: none negative, and not all 0")
        if not all(model.normalized for model in models):
            raise SmtError("stupid backoff gives scores, not probabilities, so it cannot be mixed")
        if len({model.splitter.unit == "characters" for model in models}) > 1:
            raise SmtError("models of characters cannot be mixed with models of words")
        vocabulary = Vocabulary()
        for model in models:
            vocabulary.ids_of(model.vocabulary, grow=True)
        # An ARPA file may not say that it holds tokens, so another model may know better.
        splitters = (model.splitter for model in models)
        super().__init__(vocabulary, min(splitters, key=lambda each: each.unit == "words"))
        self.models = models
        self.weights: Float64s = given / given.sum()
        self._ids = [
            np.append(model.ids_of(vocabulary), np.array([model.unknown, model.stop], np.int32))
            for model in models
        ]
        self._log_shares = [
            np.where(ids == model.unknown, -np.log(self.stop - model.unknown), 0)
            for model, ids in zip(models, self._ids)
        ]

    def __str__(self) -> str:
        return " + ".join(f"{share:.3f} ({each})" for share, each in zip(self.weights, self.models))

    def fit(self, dev: Corpus, job: Job = SERIAL) -> "Mixture":
        """The same models, weighted to predict the known words of `dev` best."""
        if not len(dev.sentences.words):
            raise SmtError("the dev text has no words")
        sentences = self.encode(dev)
        scores = self._each_model(sentences, job)
        scores = scores[:, with_stops(sentences, self.stop) != self.unknown]
        scores = scores[:, np.isfinite(scores).any(axis=0)]
        probabilities = np.exp(scores - scores.max(axis=0))
        weights = np.full(len(self.models), 1 / len(self.models))
        for _ in range(MAX_ITERATIONS if scores.size else 0):
            factors = (probabilities / (weights @ probabilities)).mean(axis=1)
            weights *= factors
            if np.abs(factors - 1) @ weights < 1e-6:
                break
        return Mixture(self.models, weights.tolist())

    def token_log_probabilities(self, sentences: Sentences, job: Job = SERIAL) -> Float32s:
        return self._weighted(self._each_model(sentences, job)).astype(np.float32)

    def next_log_probabilities(self, history: Int32s) -> Float64s:
        scores = [
            model.next_log_probabilities(ids[history])[ids] + shares
            for model, ids, shares in zip(self.models, self._ids, self._log_shares)
        ]
        return self._weighted(np.array(scores))

    def _each_model(self, sentences: Sentences, job: Job) -> Float64s:
        tokens = with_stops(sentences, self.stop)
        scores = [
            model.token_log_probabilities(sentences.mapped(ids), job) + shares[tokens]
            for model, ids, shares in zip(self.models, self._ids, self._log_shares)
        ]
        return np.array(scores)

    def _weighted(self, scores: Float64s) -> Float64s:
        mixed: Float64s = np.logaddexp.reduce(scores + logarithms(self.weights)[:, None])
        return mixed

    def _own_bundle(self) -> Bundle:
        parts = {f"model{number}": model.to_bundle() for number, model in enumerate(self.models)}
        return Bundle({"weights": self.weights.tolist()}, parts=parts)
