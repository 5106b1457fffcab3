"""The alignment models: each is a recipe for the one EM loop."""

from dataclasses import dataclass, replace
from typing import Literal

from smt.runtime.errors import expect_choice, expect_integer

WHOLE_WORD = 0


@dataclass(frozen=True)
class Recipe:
    """How to train and run a model. The defaults are IBM Model 1's.

    docs/alignment.md has the formulas, as has the file of `smt.align.models` that is named.
    """

    zero_order_passes: int = 5  # EM passes without jumps. See `zero_order`.
    hmm_passes: int = 0  # These follow the zero-order passes. See `hmm`.
    agreement: bool = False  # Count the product of both directions' posteriors. See `agreement`.
    pruning: float = 1e-4  # Count a link if that product, or else the sum, is above pruning / nm.
    samples: tuple[float, ...] = ()  # The share of a large corpus that each early pass reads.

    # P(z_j). See `positions` and `jumps`.
    null: float | None = None  # P(NULL); None makes it 1 / (n + 1).
    tension: float = 0.0  # Of the diagonal prior, in zero-order passes.
    learn_positions: Literal["nothing", "tension", "offsets"] = "nothing"  # By the M-step.
    second_order: bool = False  # Condition a jump on the kind of the previous jump.
    last_words: float = 1.0  # The factor on t(y_m | x_n), for the two sides' last words.
    word_jumps: float = 0.0  # The exponent on the lexicalised jump factors.

    # t(y | x). See `lexicon` and `spelling`.
    forms: tuple[int, ...] = (WHOLE_WORD,)  # Back-off: the first n letters, or the last -n.
    smoothing: tuple[float, ...] = (1e-6,)  # For each form, the pseudo-count of backing off.
    fold_case: bool = False  # Take the forms of the case-folded word.
    leave_one_out: bool = False  # Subtract one occurrence's own share from each c(x, y).
    least_count: float = 0.0  # Pairs with fewer expected links are left out of the tables.
    dirichlet: float | None = None  # Variational Bayes, with this prior.
    null_smoothing: float = 1e-6  # The pseudo-count that smooths t(y | NULL).
    spelling: float = 0.0  # The weight of the spelling bonus.

    # From posteriors to links. See `consultation` and `attachment`.
    consult: bool = False  # Run each direction again, weighted by the other's posteriors.
    crowding: float = 0.0  # The exponent on word frequency in consultation's fertility penalty.
    attach: bool = False  # Let a word without a link share its neighbour's.
    threshold: float = 0.4  # Link where the mean posterior, after attachment, is above this.

    @property
    def is_dense(self) -> bool:
        """Whether the first pass counts nearly every pair of words that meet."""
        return self.pruning < 0.01

    @property
    def is_model_one(self) -> bool:
        """Whether it adds nothing to IBM Model 1."""
        return self == Recipe(self.zero_order_passes)


_HMM = Recipe(zero_order_passes=3, hmm_passes=4, null=0.15, agreement=True)

DEFAULT_MODEL = "joint"
MODELS = {
    "joint": replace(
        _HMM,
        pruning=0.03,
        zero_order_passes=2,
        samples=(0.001, 0.004, 0.015, 0.1),
        null=0.04,
        tension=3.0,
        last_words=5.0,
        word_jumps=0.8,
        forms=(WHOLE_WORD, 4, -2),
        smoothing=(5, 5, 50),
        fold_case=True,
        leave_one_out=True,
        null_smoothing=50,
        spelling=1.0,
        consult=True,
        crowding=0.5,
        attach=True,
        threshold=0.55,
    ),
    "ibm1": Recipe(),
    "ibm2": Recipe(null=0.08, learn_positions="offsets"),
    "diagonal": Recipe(
        zero_order_passes=4, null=0.08, tension=4.0, learn_positions="tension", dirichlet=0.01
    ),
    "hmm": _HMM,
    "hmm2": replace(_HMM, second_order=True),
}


def recipe_for(
    model: str | Recipe, agreement: bool | None = None, iterations: int | None = None
) -> Recipe:
    """A model's recipe; `iterations` sets the number of passes in its last stage."""
    if isinstance(model, str):
        expect_choice(model, "alignment model", MODELS)
    recipe = MODELS[model] if isinstance(model, str) else model
    if agreement is not None:
        recipe = replace(recipe, agreement=agreement)
    if iterations is None:
        return recipe
    expect_integer(iterations, "the number of iterations", 1)
    if recipe.hmm_passes:
        return replace(recipe, hmm_passes=iterations)
    return replace(recipe, zero_order_passes=iterations)
