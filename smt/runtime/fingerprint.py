"""A digest of all that some values hold, the same in every run."""

import dataclasses
import hashlib
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
import xxhash

from smt.runtime.arrays import bytes_of
from smt.runtime.disk import blocks
from smt.runtime.job import Job


class Fingerprints:
    """Values that share an array have it hashed once, so they must not change meanwhile."""

    def __init__(self) -> None:
        self._arrays: dict[int, tuple[object, str]] = {}

    def of(self, value: Any) -> str:
        if isinstance(value, str | bytes | int | float | np.generic | None):
            return repr(value)
        if not isinstance(value, np.ndarray):
            return xxhash.xxh3_128_hexdigest(repr([*map(self.of, _parts_of(value))]).encode())
        if id(value) not in self._arrays:
            digest = xxhash.xxh3_128(f"{value.dtype.descr}{value.shape}".encode())
            for block in blocks(bytes_of(value)):
                digest.update(block.data)
            self._arrays[id(value)] = value, digest.hexdigest()
        return self._arrays[id(value)][1]


def fingerprint(value: object) -> str:
    return Fingerprints().of(value)


def _parts_of(value: Any) -> Any:
    match value:
        case Job():
            return []  # No result depends on it.
        case FunctionType() | type():
            if "<" in value.__qualname__:
                raise TypeError(f"{value.__qualname__} may hide an input; define it at top level")
            return value.__module__, value.__qualname__
        case partial():
            return value.func, value.args, value.keywords
        case Path():
            with value.open("rb") as file:
                return value.name, hashlib.file_digest(file, xxhash.xxh3_128).digest()
        case dict():
            return value.items()
        case tuple() | list():
            return value
    if dataclasses.is_dataclass(value):
        return [getattr(value, each.name) for each in dataclasses.fields(value) if each.compare]
    if hasattr(value, "to_bundle"):  # Its other attributes are caches.
        return [value.to_bundle()]
    return [value.bit_generator.state if hasattr(value, "bit_generator") else vars(value)]
