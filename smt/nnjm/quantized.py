"""Matrices at one byte a number, which is ample for the NNJM's scores and kinder to the cache."""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Float32s
from smt.runtime.files.store import Bundle

_LARGEST_CODE = np.float32(127)


class Quantized(NamedTuple):
    """Row `n` is `steps[n] * codes[n]`. Before format 3, codes were float32, with steps of 1."""

    codes: Array
    steps: Float32s

    @classmethod
    def of(cls, values: Float32s) -> "Quantized":
        steps = np.abs(values).max(axis=1, initial=1e-12) / _LARGEST_CODE
        return cls(np.rint(values / steps[:, None]).astype(np.int8), steps)

    @classmethod
    def exact(cls, values: Float32s) -> "Quantized":
        return cls(values, np.ones(len(values), np.float32))

    def take(self, rows: Array) -> Float32s:
        return np.asarray(self.codes.take(rows, axis=0) * self.steps.take(rows)[..., None])

    @classmethod
    def load(cls, bundle: Bundle, name: str, *shape: int | None) -> "Quantized":
        if name in bundle.arrays:
            return cls.exact(bundle.array(name, np.float32, *shape))
        part = bundle.parts[name]
        codes = part.array("codes", np.int8, *shape)
        return cls(codes, part.array("steps", np.float32, len(codes)))

    def store(self, bundle: Bundle, name: str) -> None:
        if self.codes.dtype == np.int8:
            bundle.parts[name] = Bundle(arrays=self._asdict())
        else:
            bundle.arrays[name] = self.codes
