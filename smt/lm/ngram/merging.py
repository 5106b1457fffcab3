"""Mix n-gram models into one backoff model, which the decoder can use and ARPA can hold."""

import logging
from collections.abc import Sequence
from itertools import zip_longest
from numbers import Real
from typing import Any, cast

import numpy as np

from smt.lm.compact.model import CompactModel
from smt.lm.mixing import Mixture
from smt.lm.model import LanguageModel
from smt.lm.ngram.index import Located, NgramIndex, Weights
from smt.lm.ngram.layout import lay_out
from smt.lm.ngram.levels import Level, Ngrams, logarithms, slices
from smt.lm.ngram.listing import Listing, map_ngrams
from smt.lm.ngram.model import NgramModel
from smt.runtime.arrays import Float64s
from smt.runtime.disk import zeros
from smt.runtime.job import SERIAL, Job
from smt.runtime.progress import track
from smt.text.corpora.sources import read_monolingual
from smt.text.corpus import Corpus
from smt.text.given import Text, is_file, listed

log = logging.getLogger(__name__)


def mix_models(
    models: Sequence[LanguageModel], weights: Text | Sequence[float], threads: int | None = None
) -> LanguageModel:
    """Interpolate models of any kind. N-gram models are merged into one backoff model.

    Args:
        models: A list of language models.
        weights: One for each model, or a held-out text to learn them from.
        threads: How many to use.
    """
    job = Job.current(threads)
    given: Any = weights
    if not (is_file(given) or isinstance(given, Corpus)):
        given = listed(given, "weights, or a held-out text")
    if isinstance(given, list) and all(isinstance(weight, Real) for weight in given):
        mixture = Mixture(models, given)
    else:
        mixture = Mixture(models).fit(read_monolingual(given), job)
        log.info("Mixture weights: %s", ", ".join(f"{weight:.3f}" for weight in mixture.weights))
    backs_off = all(isinstance(model, NgramModel | CompactModel) for model in mixture.models)
    return merged(mixture, job) if backs_off else mixture


def merged(mixture: Mixture, job: Job = SERIAL) -> NgramModel:
    """Exact for the n-grams that any of these n-gram models lists, and close elsewhere."""
    models = cast(list[NgramModel], [model.expanded(job.threads) for model in mixture.models])
    # The models are read at random, and so is the merged one, which may be as large again.
    size = sum(model.cells.nbytes for model in models)
    job.require_memory(2 * size, "merging the language models", "mix smaller ones")
    index = NgramIndex(mixture.start + 1)
    for sizes in zip_longest(*(model.sizes[1:] for model in models), fillvalue=0):
        index.add_order(sum(sizes))
    weights = [_enter(model, mixture, index, job) for model in models]
    ngrams = index.finish()
    mixed = [zeros(len(each.words), np.float64) for each in ngrams]
    for weight in mixture.weights:
        for sums, level in zip(mixed, weights.pop(0).levels(ngrams)):
            for block in slices(len(sums)):
                # Rounding, or a file that does not sum to 1, can leave a probability above 1.
                scores = np.minimum(level.log_probabilities[block], 0)
                sums[block] += weight * np.exp(scores, dtype=np.float64)
    levels = _normalized(ngrams, mixed)
    return NgramModel(mixture.vocabulary, mixture.splitter, *lay_out(levels, job))


def _enter(model: NgramModel, mixture: Mixture, index: NgramIndex, job: Job) -> Weights:
    """Add a model's n-grams to the index, and note its weights for them."""
    markers = np.arange(mixture.unknown, mixture.start + 1, dtype=np.int32)
    ids = np.append(mixture.ids_of(model.vocabulary), markers)
    log_share = -np.log(mixture.stop - model.unknown, dtype=np.float32)

    def locate(listing: Listing) -> tuple[Listing, Located]:
        listing.log_probabilities[listing.rows[:, -1] == model.unknown] += log_share
        return listing, index.locate(ids[listing.rows])

    weights = Weights()
    for order, (listing, located) in track(map_ngrams(locate, model, job), "Merging"):
        weights.set(order, index.add(located), listing.log_probabilities, listing.backoffs)
        if order == 1:
            lacking = np.setdiff1d(np.arange(mixture.start, dtype=np.int32), ids)
            unknown = np.full(len(lacking), listing.log_probabilities[model.unknown])
            weights.set(1, lacking, unknown, np.zeros_like(unknown))
    return weights


def _normalized(ngrams: list[Ngrams], probabilities: list[Float64s]) -> list[Level]:
    """Choose each backoff weight so that its context's distribution sums to 1."""
    levels = []
    for below, own in enumerate(probabilities):
        level = Level(ngrams[below], *(zeros(len(own), np.float32) for _ in range(2)))
        spent, spent_below = zeros((2, len(own)), np.float64)
        if below + 1 < len(ngrams):
            contexts, _, suffixes = ngrams[below + 1]
            for block in slices(len(contexts)):
                np.add.at(spent, contexts[block], probabilities[below + 1][block])
                np.add.at(spent_below, contexts[block], own[suffixes[block]])
        for block in slices(len(own)):
            # Under a millionth, what is spare is mostly rounding error.
            ratios = np.maximum(1 - spent[block], 1e-12) / np.maximum(1 - spent_below[block], 1e-6)
            level.log_probabilities[block] = logarithms(own[block])
            level.backoffs[block] = logarithms(ratios)
        levels.append(level)
    return levels
