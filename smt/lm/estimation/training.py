"""Train a backoff n-gram model: count, tune, smooth and lay out."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from smt.lm.estimation.backoff import Estimator, Order, estimate, survey
from smt.lm.estimation.counts import count_ngrams
from smt.lm.estimation.pruning import check_fit, check_pruning, thresholds_of
from smt.lm.estimation.smoothing import (
    DEFAULT_SMOOTHING,
    SMOOTHERS,
    STUPID_BACKOFF,
    Census,
    check_smoothing,
)
from smt.lm.estimation.tuning import maximize, needed_for
from smt.lm.ngram.layout import lay_out
from smt.lm.ngram.levels import MAX_ORDER, Level
from smt.lm.ngram.model import NgramModel
from smt.lm.training_text import TrainingText
from smt.runtime.checkpoint import kept
from smt.runtime.errors import SmtError
from smt.text.corpus import Corpus
from smt.text.splitter import WORDS, Splitter

Result = TypeVar("Result")

log = logging.getLogger(__name__)

WORTH_KEEPING = 50_000_000  # Keeping the stages slows a run, and fewer tokens take only seconds.


def train_ngram(
    corpus: Corpus,
    order: int = 5,
    *,
    smoothing: str = DEFAULT_SMOOTHING,
    parameter: float | None = None,
    dev: Corpus | None = None,
    prune: Sequence[int] = (),
    vocabulary: Iterable[str] | int | None = None,
    splitter: Splitter = WORDS,
    threads: int | None = None,
) -> NgramModel:
    """Estimate a model of `corpus`.

    `parameter` is the smoother's α, λ or discount; if it is not given, it is tuned on any `dev`.
    `prune` gives, from unigrams up, the largest count to drop; its last value repeats.
    `vocabulary` lists the words to know, or says how many of the most frequent ones.
    """
    if not 1 <= order <= MAX_ORDER:
        raise SmtError(f"the order must be from 1 to {MAX_ORDER}, not {order}")
    check_smoothing(smoothing, parameter)
    check_pruning(prune, order)
    rare = prune[0] + 1 if prune and prune[0] else 0
    text = TrainingText.of(corpus, dev, splitter, vocabulary, rare)
    recipe = Estimator(smoothing, parameter, thresholds_of(prune, order))
    counted = text.train, len(text.vocabulary), order

    def smoothed() -> list[Level]:
        count = partial(count_ngrams, *counted, threads, _is_long(text))
        counts = _stage(text, ("counts", order), count)
        check_fit(counts, prune)
        surveyed = survey(counts, smoothing, threads)
        return estimate(*surveyed, _tuned(recipe, text, *surveyed, threads), threads)

    cells, sizes = lay_out(_stage(text, recipe, smoothed), threads)
    return NgramModel(text.vocabulary, splitter, cells, sizes, smoothing != STUPID_BACKOFF)


def _tuned(
    recipe: Estimator,
    text: TrainingText,
    orders: list[Order],
    censuses: list[Census],
    threads: int | None,
) -> Estimator:
    name, dev = SMOOTHERS[recipe.smoothing].parameter, text.dev
    if dev is None:
        return recipe
    if name is None or recipe.parameter is not None or recipe.smoothing == STUPID_BACKOFF:
        log.info("There is nothing to tune, so the dev text is not used.")
        return recipe
    needed = needed_for(dev, orders, threads)

    def likelihood(value: float) -> float:
        levels = estimate(needed, censuses, recipe._replace(parameter=value), threads)
        model = NgramModel(text.vocabulary, WORDS, *lay_out(levels, threads))
        return float(model.token_log_probabilities(dev, threads).sum(dtype=np.float64))

    best = maximize(
        lambda value: _stage(text, (recipe, value), partial(likelihood, value)),
        unbounded=name == "alpha",
    )
    log.info("Tuned %s: %.4g", name, best)
    return recipe._replace(parameter=best)


def _is_long(text: TrainingText) -> bool:
    return len(text.train.words) > WORTH_KEEPING


def _stage(text: TrainingText, key: object, compute: Callable[[], Result]) -> Result:
    return kept(("n-grams", text, key), compute) if _is_long(text) else compute()
