"""How much say the lessons have: the rewards for their options and n-grams, in two regimes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.decode.candidates import Candidates
from smt.decode.decoder import Decoder
from smt.decode.features.language_model import LANGUAGE_MODEL
from smt.decode.features.wording import WordingFeature
from smt.runtime.arrays import Float32s

LESSONS = "lessons"
_SCALE = 5.1  # The sum of the weights of the log probabilities, for which a reward counts once.


class Regime(NamedTuple):
    """experiments/learning.py fits them. Those for emphasis and length were then set by hand."""

    examples: int  # For each sentence, besides the latest that has each word.
    sample: int  # Occurrences of each n-gram that vote for them.
    keyness: float  # That a word needs, for a large batch's unlike pairs to translate it.
    guesses: bool  # At other forms of the lessons' words, and at their compounds.
    shifts: dict[str, float]  # Added to the model's weights, in units of the language model's.
    rewards: Float32s  # [clue, then a `WordingFeature`'s for n-grams; value]
    values: tuple[str, ...] = (LESSONS,)  # Fitting gives each reward a value of its own.


# What an option from the lessons earns for each clue: in a familiar sentence, and in any other.
# Its share is P(target | source) in the lessons. `Advice` has the formulas.
CLUES = {
    "option": (-0.98, -2.49),
    "chance": (-1.12, -3.05),  # ln share
    "share": (0.53, 0.08),
    "majority": (-3.64, -1.83),  # The share, with no room for doubt.
    "occurrences": (2.94, 0.96),
    "source_words": (0.85, 0.76),
    "target_words": (-3.5, -2.83),
    "rarity": (1.96, 0.34),  # Of its source words, among the lessons.
    "surprise": (0.98, 1.29),  # Of its linked target words, to the language model.
    "keyness": (0.54, 1.75),  # How much commoner a word is in the lessons than the model expects.
    "similarity": (6.34, 6.31),  # Of its best example.
    "top_similarity": (2.56, 1.77),  # Of the sentence's best example.
    "relative": (1.05, 0.9),  # The ratio of those two.
    "neighbours": (0.64, 0.51),
    "latest": (-0.85, 1.02),
    "other_case": (6.4, -0.21),
    "inflected": (-5.4, 0.0),  # Source words for which another form stands in.
    "unlinked": (-2.06, -2.1),
    "unlisted": (-4.44, -5.12),  # The model does not give it.
    "new_words": (-1.17, 0.43),
    "raised": (-1.46, -2.97),  # How much more probable the lessons have made the model's entry.
    "minor": (-1.09, -2.59),  # Its source has only function words and signs.
    "correction": (1.18, 2.33),  # How improbable the model finds it, if it is one content word's.
    "emphatic": (0.17, 11.0),  # That, times its latest example's emphasis and freshness.
    "emphatic_latest": (1.85, 22.0),
    "emphatic_alone": (-0.78, 9.06),  # Its target is one word too.
    "emphatic_new": (6.14, 12.0),  # The model lacks a word of its target.
    "overruling": (23.31, 0.0),  # It is the latest, emphatic, for a word that large batches have.
}
_NGRAMS = (
    [[1.05, 2.6, 0.53], [0.99, 6.93, 3.8], [2.44, 4.25, 1.85], [-0.89, 2.73, 2.13]],
    [[1.29, 3.2, 0.44], [-1.03, 5.39, -0.21], [-1.77, 1.22, -1.58], [0.43, 1.91, -0.04]],
)
_REWARDS = np.vstack([[*CLUES.values()], np.reshape(_NGRAMS, (2, -1)).T]).astype(np.float32)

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
    rewards=_REWARDS[:, [0]],
)
OTHER = Regime(examples=2, sample=3, keyness=8, guesses=False, shifts={}, rewards=_REWARDS[:, [1]])


def lessons_weight(weights: dict[str, float]) -> float:
    """Only the ratios of a model's weights matter, so the rewards must grow with them."""
    scale = sum(w for name, w in weights.items() if is_chance(name) or name == LANGUAGE_MODEL)
    return abs(scale) / _SCALE


def with_wording(decoder: Decoder, wording: WordingFeature | None = None) -> Decoder:
    """A decoder that weighs the wording of lessons and fuzzy matches."""
    wording = wording or WordingFeature(values=(LESSONS,))
    added = dict.fromkeys(wording.names, lessons_weight(decoder.weights))
    return replace(decoder.replacing(wording), weights=decoder.weights | added)


def shifted(decoder: Decoder, regime: Regime) -> Decoder:
    own, shifts = decoder.weights, regime.shifts
    if not (shifts and own[LESSONS]):
        return decoder
    unit = own.get(LANGUAGE_MODEL, 0)
    return replace(decoder, weights={n: w + unit * shifts.get(n, 0) for n, w in own.items()})


def credit_shifts(found: Candidates, own: dict[str, float], used: dict[str, float]) -> None:
    """What the shifts add counts as the lessons' value, so the model's `own` weights hold."""
    for column, name in enumerate(own):
        if shift := used[name] - own[name]:
            added = found.features[:, column] * (shift / own[LESSONS])
            found.features[:, [*own].index(LESSONS)] += added


def is_chance(name: str) -> bool:
    """Whether a table's score is ln P(one side | the other)."""
    return name.endswith(("forward", "reverse"))
