"""The order model's log odds, summed over the pairs of source words that change places."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Evidence, Feature, Input, Sentence, Sizes
from smt.decode.lattice import Lattice
from smt.order.model import OrderModel
from smt.order.network import FURTHEST
from smt.runtime.arrays import Float32s, Int64s, Record
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job

WORD_ORDER = "word order"


class _View(NamedTuple):
    odds: Float32s
    inner: Float32s  # [option]: the sum for the pairs that change places within it.
    starts: Int64s  # [option]


@inlined
def _overtaking(seen: _View, old: Record, start: int, end: int, option: int) -> Any:
    """The sum for `start:end` with each word before it that is still untranslated."""
    total = np.float32(0)
    for word in range(old.gap, start):
        if not old.window >> (word - old.gap) & 1:
            odds = seen.odds[np.uint64(seen.starts[option] - start + word)]
            for gap in range(start - word - 1, min(end - word - 1, FURTHEST)):
                total += odds[np.uint64(gap)]
    return total


@dataclass(frozen=True)
class WordOrder(Feature):
    model: OrderModel | None = None

    WEIGHTS: ClassVar = {WORD_ORDER: 1.0}
    PART = "order"

    class Scorer(NamedTuple):
        seen: _View
        weight: float

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            outer = _overtaking(self.seen, old, new.start, new.end, new.option)
            values[0] = outer + self.seen.inner[new.option]

        def preview(self, old: Record, start: int, end: int, option: int) -> Any:
            return self.weight * _overtaking(self.seen, old, start, end, option)

    @property
    def names(self) -> list[str]:
        return [WORD_ORDER] if self.model else []

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> "WordOrder":
        return cls(evidence.order)

    def read(self, text: Input) -> _View:
        inner = np.zeros(text.lattice.options.size if self.model else 0, np.float32)
        _sum_inner(text.lattice, text.swap_odds, inner)
        return _View(text.swap_odds, inner, text.lattice.starts)

    def estimate(self, view: _View) -> Float32s:
        return view.inner[:, None]

    def scorer(self, view: _View, weights: Mapping[str, float]) -> Scorer:
        return self.Scorer(view, weights[WORD_ORDER])

    def store(self, decoder: Bundle) -> None:
        if self.model:
            decoder.parts[self.PART] = self.model.to_bundle()

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "WordOrder":
        return cls(OrderModel.from_bundle(decoder.parts[cls.PART], sizes.source_words))


@kernel
def _sum_inner(lattice: Lattice, odds: Float32s, inner: Float32s) -> None:
    """As in training, a source word's place is that of its last link."""
    options = lattice.options
    for option in range(len(inner)):
        later = 0  # A bit for each source word whose last link comes after this target word.
        for place in range(options.offsets[option + 1] - 1, options.offsets[option] - 1, -1):
            own = int(options.links[place]) & ~later
            if later and own > later & -later:
                inner[option] += _swapped(odds[lattice.starts[option] :], later, own)
            later |= own


@inlined
def _swapped(odds: Float32s, later: int, earlier: int) -> np.float32:
    word, total = 0, np.float32(0)
    while later >> word:
        for gap in range(FURTHEST if later >> word & 1 else 0):
            if earlier >> (word + gap + 1) & 1:
                total += odds[word, gap]
        word += 1
    return total
