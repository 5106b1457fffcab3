"""The list of features, and each hook of the search as one compiled call to them all."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from smt.decode.features.base import Feature, Sentence
from smt.phrases.table import extend_key
from smt.runtime.arrays import Float32s, Float64s, Int64s, Record
from smt.runtime.jit.kernel import inlined

_LISTED = [
    "smt.decode.features.distortion:Distortion",
    "smt.decode.features.reordering:Reordering",
    "smt.decode.features.word_order:WordOrder",
    "smt.decode.features.nnjm:NnjmFeature",
    "smt.decode.features.language_model:LanguageModels",
    "smt.decode.features.agreement:Agreement",
    "smt.decode.features.wording:Wording",
]
FEATURES: list[type[Feature]] = [*map(resolve_name, _LISTED)]

Hook = Callable[..., Any]


class Scorers(NamedTuple):
    """Every feature's, even if the model lacks it, so that the search is compiled only once."""

    each: tuple[Any, ...]
    columns: Int64s  # Feature `n` has the values `columns[n]:columns[n + 1]`; if none, it is idle.
    weights: Float64s  # Products are then exact, so equal scores stay equal in any order.


def _chained(name: str, link: Callable[[Hook, int, Hook], Hook], empty: Any) -> Hook:
    """Numba caches no kernel that takes functions, so the loop over features is unrolled here."""
    chain: Hook = inlined(lambda scorers, *arguments: empty)
    for number, kind in enumerate(FEATURES):
        if method := getattr(kind.Scorer, name, None):
            chain = inlined(link(chain, number, inlined(method)))
    return chain


def _folding(combine: Hook) -> Callable[[Hook, int, Hook], Hook]:
    def link(earlier: Hook, number: int, method: Hook) -> Hook:
        def call(scorers: Scorers, *arguments: Any) -> Any:
            total = earlier(scorers, *arguments)
            if scorers.columns[number] == scorers.columns[number + 1]:
                return total
            return combine(total, method(scorers.each[number], *arguments))

        return call

    return link


def _extending(earlier: Hook, number: int, method: Hook) -> Hook:
    def call(scorers: Scorers, at: Sentence, old: Record, new: Record, values: Float32s) -> None:
        earlier(scorers, at, old, new, values)
        own = values[scorers.columns[number] : scorers.columns[number + 1]]
        if len(own):
            method(scorers.each[number], at, old, new, own)

    return call


_summing = _folding(inlined(lambda total, share: total + share))
_hashing = _folding(extend_key)

begin = _chained("begin", _folding(inlined(lambda _, __: None)), None)
extend = _chained("extend", _extending, None)
key = _chained("key", _hashing, np.uint64(0))
likeness = _chained("likeness", _hashing, np.uint64(0))
preview_jump = _chained("preview_jump", _summing, 0.0)
preview = _chained("preview", _summing, 0.0)
future = _chained("future", _summing, 0.0)
