"""The order model's log odds, summed over the pairs of source words that change places."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Evidence, Feature, Input, Sentence, Sizes
from smt.decode.lattice import Lattice
from smt.order.model import OrderModel
from smt.order.network import FURTHEST
from smt.order.preordering import BOLDNESS
from smt.runtime.arrays import Float32s, Int64s, Record
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.job import Job

SWAPS = "swap odds", "swap chances", "swaps"


class _View(NamedTuple):
    pairs: Float32s  # [token, distance - 1, value]
    inner: Float32s  # [option, value]: the sum for the pairs that swap within it.
    starts: Int64s  # Of the options.


@inlined
def _passed_over(pairs: Float32s, first: int, old: Record, start: int, end: int, value: int) -> Any:
    """The sum for `start:end` with each word before it that is still untranslated."""
    total = np.float32(0)
    for word in range(old.gap, start):
        if not old.window >> (word - old.gap) & 1:
            for gap in range(start - word - 1, min(end - word - 1, FURTHEST)):
                total += pairs[np.uint64(first + word), np.uint64(gap), value]
    return total


@dataclass(frozen=True)
class WordOrder(Feature):
    model: OrderModel | None = None

    WEIGHTS: ClassVar = dict(zip(SWAPS, [1.0, 4.0, 1.5]))
    PART = "order"

    class Scorer(NamedTuple):
        seen: _View
        weighted: Float32s

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            for value in range(len(values)):
                passed = _passed_over(
                    self.seen.pairs, sentence.first, old, new.start, new.end, value
                )
                values[value] = passed + self.seen.inner[new.option, value]

        def preview(self, old: Record, start: int, end: int, option: int) -> Any:
            if start == old.gap:
                return np.float32(0)
            return _passed_over(self.weighted, self.seen.starts[option] - start, old, start, end, 0)

    @property
    def names(self) -> list[str]:
        return list(SWAPS) if self.model else []

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> "WordOrder":
        return cls(evidence.order)

    def read(self, text: Input) -> _View:
        lattice = text.lattice
        if self.model is None:
            return _View(
                np.zeros((0, 0, 0), np.float32), np.zeros((0, 0), np.float32), lattice.starts
            )
        odds = text.swap_odds
        likely = np.clip((odds + BOLDNESS) / 2.5, 0, 1)
        pairs = np.stack([odds, likely, np.ones_like(odds)], axis=-1)
        inner = np.zeros((lattice.options.size, len(SWAPS)), np.float32)
        _sum_inner(lattice, pairs, inner)
        return _View(pairs, inner, lattice.starts)

    def estimate(self, view: _View) -> Float32s:
        return view.inner

    def scorer(self, view: _View, weights: Mapping[str, float]) -> Scorer:
        own = np.array([weights[name] for name in self.names], np.float32)
        return self.Scorer(view, view.pairs @ own[:, None])

    def store(self, decoder: Bundle) -> None:
        if self.model:
            decoder.parts[self.PART] = self.model.to_bundle()

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "WordOrder":
        return cls(OrderModel.from_bundle(decoder.parts[cls.PART], sizes.source_words))


@kernel
def _sum_inner(lattice: Lattice, pairs: Float32s, inner: Float32s) -> None:
    """As in training, a source word's place is that of its last link."""
    options = lattice.options
    for option in range(len(inner)):
        later = 0  # The source words whose last links come after this word.
        for place in range(options.offsets[option + 1] - 1, options.offsets[option] - 1, -1):
            own = int(options.links[place]) & ~later
            if later and own > later & -later:
                _add_swaps(pairs[lattice.starts[option] :], later, own, inner[option])
            later |= own


@inlined
def _add_swaps(pairs: Float32s, later: int, earlier: int, total: Float32s) -> None:
    """Both are sets of source words, as bits."""
    word = 0
    while later >> word:
        for gap in range(FURTHEST if later >> word & 1 else 0):
            if earlier >> (word + gap + 1) & 1:
                for value in range(len(total)):
                    total[value] += pairs[word, gap, value]
        word += 1
