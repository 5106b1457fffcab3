"""Weigh the corpora by how well each predicts the dev set (after Foster and Kuhn 2007)."""

import logging
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.lm.estimation.training import train_ngram
from smt.lm.mixing import Mixture
from smt.phrases.weighting import Weighting
from smt.runtime.arrays import Float64s
from smt.runtime.job import Job
from smt.system.provenance import Origins
from smt.text.corpus import Corpus

log = logging.getLogger(__name__)

_ORDER = 2
_PRIOR = 50  # Dev words. It keeps a small corpus, of which the dev set says little, near average.
_POWER = 0.5  # A corpus says more about translation than about what the dev set talks of.
_FAVOURED, _MOST_FAVOURED = 1.1, 3  # Times the mean weight; and corpora.


class Domains(NamedTuple):
    """What the dev set says of the files. The corpora come first, and any dictionaries last."""

    corpora: int
    weights: Float64s  # [file]
    favoured: list[int]  # The corpora that deserve n-gram models of their own.

    @classmethod
    def learn(
        cls, text: Corpus, origins: Origins, corpora: int, dev: Corpus | None, job: Job
    ) -> "Domains":
        """weight = ((λn + _PRIOR) / (sn + _PRIOR)) ^ _POWER, scaled so that the greatest is 1.

        The dev set has n words, λ is the corpus's share in the mixture that predicts it best, and s
        its share of the text.
        """
        offsets, weights = origins.offsets[: corpora + 1], np.ones(len(origins.files))
        sizes = np.diff(text.sentences.offsets[offsets])
        if dev is None or np.count_nonzero(sizes) < 2:
            return cls(corpora, weights, [])
        texts = (_between(text, start, stop) for start, stop in pairwise(offsets) if start < stop)
        models = [train_ngram(each, _ORDER, threads=job.threads) for each in texts]
        shares, words = np.zeros(corpora), len(dev.sentences.words)
        shares[sizes > 0] = Mixture(models).fit(dev, job).weights
        own = ((shares * words + _PRIOR) / (sizes / sizes.sum() * words + _PRIOR)) ** _POWER
        own /= own.max()
        weights[:] = mean = min(np.average(own, weights=sizes), 1)
        weights[:corpora] = own
        for name, pairs, share, weight in zip(origins.files, np.diff(offsets), shares, own):
            log.info(
                f"{name}: weight {weight:.2f}, for {pairs:,} pairs that explain "
                f"{share:.0%} of the dev set"
            )
        excess = sizes * (own - _FAVOURED * mean)
        most = np.argsort(-excess, kind="stable")[:_MOST_FAVOURED]
        return cls(corpora, weights, most[excess[most] > 0].tolist())

    def weighting(self, origins: Origins) -> Weighting:
        return Weighting(origins.offsets, self.weights)

    def texts(self, text: Corpus, origins: Origins) -> list[Corpus]:
        """What to mix n-gram models of: all the corpora together, then each favoured one."""
        spans = [(0, self.corpora), *((number, number + 1) for number in self.favoured)]
        return [_between(text, *origins.offsets[list(span)]) for span in spans]


def _between(text: Corpus, start: int, stop: int) -> Corpus:
    return text.with_sentences(text.sentences.between(start, stop))
