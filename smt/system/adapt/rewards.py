"""How much say the lessons have: the rewards for their options and n-grams, in two regimes."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.decode.buffers import Beam
from smt.decode.candidates import Candidates
from smt.decode.decoder import Decoder, Problem
from smt.decode.features.language_model import LANGUAGE_MODEL
from smt.decode.features.wording import Wording
from smt.runtime.arrays import Array, Float32s

LESSONS = "lessons"
_SCALE = 5.1  # The sum of the weights of the log probabilities, for which a reward counts once.


class Clues(NamedTuple):
    """A value for each option that the lessons give. Its `share` is P(target | source) in them."""

    option: Array | float  # 1
    chance: Array | float  # ln share
    share: Array | float
    majority: Array | float  # The share, with no room for doubt.
    occurrences: Array | float  # Their logarithm.
    source_words: Array | float
    target_words: Array | float
    rarity: Array | float  # Of its source words, among the lessons.
    surprise: Array | float  # Of its linked target words, to the language model.
    keyness: Array | float  # How much commoner a word is in the lessons than the model expects.
    similarity: Array | float  # Of its best example.
    top_similarity: Array | float  # Of the sentence's best example.
    relative: Array | float  # The ratio of those two.
    neighbours: Array | float
    latest: Array | float
    other_case: Array | float
    inflected: Array | float  # Source words for which another form stands in.
    unlinked: Array | float
    unlisted: Array | float  # The model does not give it.
    new_words: Array | float
    raised: Array | float  # How much more probable the lessons have made the model's entry.
    minor: Array | float  # Its source has only function words and signs.
    correction: Array | float  # How improbable the model finds it, if it is one content word's.
    emphatic: Array | float  # That, times its latest example's emphasis and freshness.
    emphatic_latest: Array | float
    emphatic_alone: Array | float  # Its target is one word too.
    emphatic_new: Array | float  # The model lacks a word of its target.
    overruling: Array | float  # It is the latest, emphatic, for a word that large batches have.


class Regime(NamedTuple):
    """experiments/learning.py fits them. Those for emphasis and length were then set by hand."""

    examples: int  # For each sentence, besides the latest that has each word.
    sample: int  # Occurrences of each n-gram that vote for them.
    keyness: float  # That a word needs, for a large batch's unlike pairs to translate it.
    guesses: bool  # At other forms of the lessons' words, and at their compounds.
    shifts: dict[str, float]  # Added to the model's weights, in units of the language model's.
    clues: Clues
    ngrams: list[list[float]]  # A `Wording`'s.


_REWARDS = {
    "option": (-0.98, -2.49),
    "chance": (-1.12, -3.05),
    "share": (0.53, 0.08),
    "majority": (-3.64, -1.83),
    "occurrences": (2.94, 0.96),
    "source_words": (0.85, 0.76),
    "target_words": (-3.5, -2.83),
    "rarity": (1.96, 0.34),
    "surprise": (0.98, 1.29),
    "keyness": (0.54, 1.75),
    "similarity": (6.34, 6.31),
    "top_similarity": (2.56, 1.77),
    "relative": (1.05, 0.9),
    "neighbours": (0.64, 0.51),
    "latest": (-0.85, 1.02),
    "other_case": (6.4, -0.21),
    "inflected": (-5.4, 0.0),
    "unlinked": (-2.06, -2.1),
    "unlisted": (-4.44, -5.12),
    "new_words": (-1.17, 0.43),
    "raised": (-1.46, -2.97),
    "minor": (-1.09, -2.59),
    "correction": (1.18, 2.33),
    "emphatic": (0.17, 11.0),
    "emphatic_latest": (1.85, 22.0),
    "emphatic_alone": (-0.78, 9.06),
    "emphatic_new": (6.14, 12.0),
    "overruling": (23.31, 0.0),
}
# For sentences that are more like the lessons than like the training text.
FAMILIAR = Regime(
    examples=40,
    sample=16,
    keyness=0,
    guesses=True,
    shifts={
        "words": -4.2,
        "distortion": 1.49,
        "joint words": -0.67,
        "language model": -0.75,
        "phrases": -0.38,
        "class model": -0.06,
        "joint moves": -0.12,
        "monotone after": 0.59,
        "compound swapped": -3.39,
        "lexical forward": 0.36,
    },
    clues=Clues(**{name: both[0] for name, both in _REWARDS.items()}),
    ngrams=[[1.05, 2.6, 0.53], [0.99, 6.93, 3.8], [2.44, 4.25, 1.85], [-0.89, 2.73, 2.13]],
)
OTHER = Regime(
    examples=2,
    sample=3,
    keyness=8,
    guesses=False,
    shifts={},
    clues=Clues(**{name: both[1] for name, both in _REWARDS.items()}),
    ngrams=[[1.29, 3.2, 0.44], [-1.03, 5.39, -0.21], [-1.77, 1.22, -1.58], [0.43, 1.91, -0.04]],
)


@dataclass(frozen=True)
class Rewards:
    """How the clues make up the values that the decoder weighs. Fitting keeps them apart."""

    regime: Regime
    weights: dict[str, float]
    mixing: Float32s  # [clue, value]

    @classmethod
    def of(cls, regime: Regime, weights: dict[str, float]) -> "Rewards":
        """Only the ratios of a model's weights matter, so the rewards must grow with them."""
        scale = sum(w for n, w in weights.items() if is_chance(n) or n == LANGUAGE_MODEL)
        mixing = np.array([*regime.clues, *chain(*regime.ngrams)], np.float32)
        return cls(regime, {LESSONS: abs(scale) / _SCALE}, mixing.reshape(-1, 1))

    def added_to(self, decoder: Decoder) -> Decoder:
        decoder = decoder.replacing(Wording(values=tuple(self.weights)))
        return replace(decoder, weights=decoder.weights | self.weights)

    def shifted(self, decoder: Decoder) -> Decoder:
        own, shifts = decoder.weights, self.regime.shifts
        if not (shifts and own[LESSONS]):
            return decoder
        unit = own.get(LANGUAGE_MODEL, 0)
        return replace(decoder, weights={n: w + unit * shifts.get(n, 0) for n, w in own.items()})

    def search(self, decoder: Decoder, problem: Problem, beam: Beam, nbest: int) -> Candidates:
        """What the shifts add counts as the lessons' value, so the model's weights still hold."""
        own, shifted = decoder.weights, self.shifted(decoder)
        found = shifted.search(problem, beam, nbest)
        for column, name in enumerate(own):
            if shift := shifted.weights[name] - own[name]:
                added = found.features[:, column] * (shift / own[LESSONS])
                found.features[:, [*own].index(LESSONS)] += added
        return found


def is_chance(name: str) -> bool:
    """Whether a table's score is ln P(one side | the other)."""
    return name.endswith(("forward", "reverse"))
