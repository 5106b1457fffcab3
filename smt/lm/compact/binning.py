"""Log probabilities and backoffs at one byte each (Federico and Bertoldi 2006)."""

from typing import NamedTuple

import numpy as np

from smt.lm.ngram.automaton import MAX_WEIGHT
from smt.runtime.arrays import Bytes, Float32s, Int32s, enlarged
from smt.runtime.disk import blocks, joined
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job

_CODES = 256


class Binned(NamedTuple):
    """Value `n` is `centres[codes[n]]`."""

    codes: Bytes
    centres: Float32s

    @classmethod
    def of(cls, values: Float32s, job: Job) -> "Binned":
        centres = _centres(np.sort(values))
        borders = (centres[:-1].astype(np.float64) + centres[1:]) / 2
        codes = joined(job.map(borders.searchsorted, blocks(values)), np.uint8)
        return cls(codes, enlarged(centres, _CODES))

    def take(self, indices: Int32s) -> Float32s:
        return self.centres.take(self.codes.take(indices))

    def between(self, first: int, stop: int) -> Float32s:
        return self.centres[self.codes[first:stop]]

    def to_bundle(self) -> Bundle:
        return Bundle(arrays=self._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle, size: int) -> "Binned":
        centres = checked_weights(bundle, "centres", _CODES)
        return cls(bundle.array("codes", np.uint8, size), centres)


def checked_weights(bundle: Bundle, name: str, *shape: int) -> Float32s:
    weights = bundle.array(name, np.float32, *shape)
    if not (weights < MAX_WEIGHT).all():
        raise ValueError(f"{name} holds a value out of range")
    return weights


def _centres(ordered: Float32s) -> Float32s:
    """The means of bins that hold equally many values, with 0 and -inf; or all, if they are few."""
    is_new = np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)]
    if np.count_nonzero(is_new) <= _CODES:
        return ordered.compress(is_new)
    is_exact = (ordered == 0) | (ordered == -np.inf)
    exact, rest = ordered[is_new & is_exact], ordered[~is_exact]
    bins = _CODES - len(exact)
    cuts = np.arange(1, bins) * len(rest) // bins
    means = [each.mean(dtype=np.float64) for each in np.split(rest, cuts)]
    return np.union1d(exact, np.array(means, np.float32))
