"""Train a backoff n-gram model: count, tune, smooth and lay out."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from smt.lm.estimation.backoff import Estimator, Order, estimate, survey
from smt.lm.estimation.counts import count_ngrams
from smt.lm.estimation.pruning import check_fit, check_pruning, thresholds_of
from smt.lm.estimation.smoothing import (
    DEFAULT_SMOOTHING,
    FALLBACK_DISCOUNTS,
    STUPID_BACKOFF,
    Census,
    smoother_for,
)
from smt.lm.estimation.tuning import maximize, needed_for
from smt.lm.ngram.layout import lay_out
from smt.lm.ngram.levels import MAX_ORDER, Level
from smt.lm.ngram.model import NgramModel
from smt.lm.training_text import TrainingText
from smt.runtime.checkpoint import checkpointed
from smt.runtime.errors import expect_integer
from smt.runtime.job import Job
from smt.text.given import Text, listed
from smt.text.sentences import Sentences
from smt.text.splitter import WORDS, Splitter
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

WORTH_KEEPING = 50_000_000  # Keeping the stages slows a run, and fewer tokens take only seconds.


def train_ngram(
    corpus: Text,
    order: int = 5,
    *,
    smoothing: str = DEFAULT_SMOOTHING,
    parameter: float | None = None,
    dev: Text | None = None,
    prune: Sequence[int] = (),
    vocabulary: Iterable[str] | int | None = None,
    splitter: Splitter = WORDS,
    threads: int | None = None,
    warn: bool = False,
) -> NgramModel:
    """Count n-grams and smooth them.

    Args:
        corpus, order, smoothing, dev, prune, threads: Those of `train`.
        parameter: The smoother's α, λ or discount.
        vocabulary: The words to know, or how many of the most frequent ones.
        splitter: How the model turns a line into tokens.
        warn: Say if the text is too small for modified Kneser-Ney to estimate its discounts.
    """
    job = Job.current(threads)
    expect_integer(order, "the order", 1, MAX_ORDER)
    smoother_for(smoothing, parameter)
    check_pruning(prune := listed(prune, "a list of counts to prune, such as [0, 0, 1]"), order)
    rare = prune[0] + 1 if prune and prune[0] else 0
    text = TrainingText.of(corpus, dev, splitter, vocabulary, rare)
    estimator = Estimator(smoothing, parameter, thresholds_of(prune, order))
    if len(text.train.words) <= WORTH_KEEPING:
        job = replace(job, folder=None)
    cells, sizes = lay_out(_estimated(text, estimator, warn, job), job)
    return NgramModel(text.vocabulary, splitter, cells, sizes, smoothing != STUPID_BACKOFF)


@checkpointed
def _estimated(text: TrainingText, estimator: Estimator, warn: bool, job: Job) -> list[Level]:
    counts = count_ngrams(text.train, len(text.vocabulary), len(estimator.thresholds), job)
    check_fit(counts, estimator.thresholds, job)
    surveyed = survey(counts, estimator.smoothing, job)
    if warn and estimator.smoothing == DEFAULT_SMOOTHING:
        _report_fallbacks(surveyed[1])
    return estimate(*surveyed, _tuned(estimator, text, *surveyed, job), job)


def _report_fallbacks(censuses: list[Census]) -> None:
    orders = [
        n for n, each in enumerate(censuses, 1) if each.contexts and not each.has_three_discounts
    ]
    if orders:
        log.warning(
            "The text is too small or repetitive to estimate the discounts of order "
            f"{', '.join(map(str, orders))}; using the fallback discounts {FALLBACK_DISCOUNTS}"
        )


def _tuned(
    estimator: Estimator, text: TrainingText, orders: list[Order], censuses: list[Census], job: Job
) -> Estimator:
    name, dev = smoother_for(estimator.smoothing).parameter, text.dev
    if dev is None:
        return estimator
    if name is None or estimator.parameter is not None or estimator.smoothing == STUPID_BACKOFF:
        log.info("There is nothing to tune, so the dev text is not used.")
        return estimator
    in_dev = count_ngrams(dev, len(text.vocabulary), len(orders), replace(job, folder=None))
    needed = needed_for(in_dev.ngrams, orders)
    likelihood = partial(_likelihood, text.vocabulary, dev, needed, censuses, job=job)
    best = maximize(lambda value: likelihood(estimator._replace(parameter=value)), name == "alpha")
    log.info("Tuned %s: %.4g", name, best)
    return estimator._replace(parameter=best)


@checkpointed
def _likelihood(
    vocabulary: Vocabulary,
    dev: Sentences,
    orders: list[Order],
    censuses: list[Census],
    estimator: Estimator,
    job: Job,
) -> float:
    model = NgramModel(vocabulary, WORDS, *lay_out(estimate(orders, censuses, estimator, job), job))
    return float(model.token_log_probabilities(dev, job).sum(dtype=np.float64))
