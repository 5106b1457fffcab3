"""Train our aligners for a comparison, timing them and scoring each iteration."""

import logging
import time
from typing import NamedTuple

import numpy as np

from smt.align.aligner import Aligner
from smt.align.encoder.model import Encoder
from smt.align.training import em
from smt.evaluate.alignment.aer import score_links
from smt.evaluate.alignment.scores import Iteration
from smt.formats.links.links import Links, MarkedLinks
from smt.runtime.arrays import Float32s, Int64s
from smt.runtime.job import Job
from smt.runtime.progress import muted
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)

LEAST_POSTERIOR = 0.02


class Trial(NamedTuple):
    aligner: Aligner
    links: Links
    seconds: float
    iterations: list[Iteration]
    encoder: Encoder | None = None

    def posteriors(self, text: ParallelCorpus, pairs: Int64s) -> tuple[Links, Float32s]:
        """These pairs' links whose posterior is above `LEAST_POSTERIOR`, and their posteriors."""
        chosen = text.where(np.isin(np.arange(len(text)), pairs))
        explained = self.aligner.explain(chosen, threshold=LEAST_POSTERIOR, encoder=self.encoder)
        return explained.links, explained.confidences


def run_trial(
    model: str,
    encoder: Encoder | None,
    corpus: ParallelCorpus,
    text: ParallelCorpus,
    gold: MarkedLinks | None,
    job: Job,
) -> Trial:
    """Train on `corpus` and align `text`. The time leaves out loading kernels, and scoring."""
    log.info(f"Training {model} on {len(corpus):,} pairs")
    _load_kernels(model)
    text = text.where(np.ones(len(text), np.bool_))  # Drops the words that only `corpus` has.
    iterations = []
    seconds, resumed = 0.0, time.perf_counter()
    for step in Aligner.steps(corpus, model, threads=job.threads):
        seconds += time.perf_counter() - resumed
        aer = score_links(step.aligner.align(text, threads=job.threads), gold).aer if gold else None
        iterations.append(Iteration(step.stage, float(np.mean(step.log_likelihoods)), aer))
        resumed = time.perf_counter()
    links = step.aligner.align(text, encoder=encoder, threads=job.threads).ordered()
    return Trial(step.aligner, links, seconds + time.perf_counter() - resumed, iterations, encoder)


def _load_kernels(model: str) -> None:
    """Run the model quietly on one pair, or the first model timed would pay for the others."""
    pair = ParallelCorpus.from_lines(["one two"], ["one two"])
    with muted(em.log):
        Aligner.train(pair, model).align(pair)
