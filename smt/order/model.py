"""The stored order model, and its verdict on a text."""

from dataclasses import dataclass

import numpy as np

from smt.lm.contexts import ending_rows
from smt.nnjm.quantized import Quantized
from smt.order.network import SIZE, WIDTH, NetworkWeights, forward
from smt.runtime.arrays import Array, Float32s, Int32s, split_work
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

_TOKENS_AT_ONCE = 500  # Their activations stay in the cache.


@dataclass(frozen=True)
class OrderModel:
    endings: Vocabulary
    rows: Int32s  # [source word]: its row of `vectors`. An unseen word takes its ending's.
    vectors: Quantized
    weights: Float32s

    def swap_odds(self, text: Sentences, spelt: Corpus) -> Float32s:
        """[token, distance - 1]: the log odds that the later word is translated first."""
        rows = self.rows.take(text.words, mode="clip")
        if len(new := np.flatnonzero(text.words >= len(self.rows))):
            rows[new] = ending_rows(self.endings, spelt.spellings(new))
        weights = NetworkWeights.within(self.weights)
        blocks = (text.offsets[a : b + 1] for a, b in split_work(text.offsets, _TOKENS_AT_ONCE))
        return np.concatenate(
            [forward(weights, self.vectors.take(rows[b[0] : b[-1]]), b - b[0]).odds for b in blocks]
        )

    def to_bundle(self) -> Bundle:
        arrays: dict[str, Array] = {"rows": self.rows, "weights": self.weights}
        bundle = Bundle(arrays=arrays, parts={"endings": self.endings.to_bundle()})
        self.vectors.store(bundle, "vectors")
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle, source_words: int) -> "OrderModel":
        endings = Vocabulary.from_bundle(bundle.parts["endings"])
        vectors = Quantized.load(bundle, "vectors", None, WIDTH)
        if not 0 < len(endings) <= len(vectors.codes):
            raise ValueError("the order model lacks vectors")
        rows = bundle.array("rows", np.int32, source_words, within=range(len(vectors.codes)))
        return cls(endings, rows, vectors, bundle.array("weights", np.float32, SIZE))
