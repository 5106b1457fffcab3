"""The list of features, and each hook of the search as one compiled call to them all."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple, cast

import numpy as np

from smt.decode.features.base import Feature
from smt.phrases.table import extend_key
from smt.runtime.arrays import Float64s, Int64s
from smt.runtime.jit.kernel import inlined

_LISTED = [
    "smt.decode.features.distortion:Distortion",
    "smt.decode.features.reordering:Reordering",
    "smt.decode.features.word_order:WordOrder",
    "smt.decode.features.nnjm:NnjmFeature",
    "smt.decode.features.language_model:LanguageModels",
    "smt.decode.features.agreement:Agreement",
    "smt.decode.features.wording:WordingFeature",
]
FEATURES: list[type[Feature]] = [*map(resolve_name, _LISTED)]

Hook = Callable[..., Any]


class Scorers(NamedTuple):
    """Every feature's, even if the model lacks it, so that the search is compiled only once."""

    each: tuple[Any, ...]
    columns: Int64s  # Feature `n` has the values `columns[n]:columns[n + 1]`; if none, it is idle.
    weights: Float64s  # Products are then exact, so equal scores stay equal in any order.


def _unrolled(name: str, start: str, step: str) -> Hook:
    """One `step` for each feature that has this hook, and is not idle.

    Numba can neither loop over functions nor cache a kernel that takes them, so the loop is
    written out as source. A chain of closures would take seconds longer to compile.
    """
    scope = {"np": np, "extend_key": extend_key, "__name__": __name__}
    lines = [f"def {name}(scorers, *arguments):", "each, columns, _ = scorers", f"total = {start}"]
    for n, kind in enumerate(FEATURES):
        if method := getattr(kind.Scorer, name, None):
            scope[f"hook{n}"] = inlined(method)
            lines.append(f"if columns[{n}] < columns[{n} + 1]: {step.format(n=n)}")
    exec("\n    ".join([*lines, "return total"]), scope)
    return inlined(cast(Hook, scope[name]))


_CALL = "hook{n}(each[{n}], *arguments)"
_SUM = "0.0", f"total += {_CALL}"
_HASH = "np.uint64(0)", f"total = extend_key(total, {_CALL})"
_OWN_VALUES = "hook{n}(each[{n}], *arguments[:3], arguments[3][columns[{n}] : columns[{n} + 1]])"

begin = _unrolled("begin", "None", _CALL)
extend = _unrolled("extend", "None", _OWN_VALUES)
key = _unrolled("key", *_HASH)
likeness = _unrolled("likeness", *_HASH)
preview_jump = _unrolled("preview_jump", *_SUM)
preview = _unrolled("preview", *_SUM)
future = _unrolled("future", *_SUM)
