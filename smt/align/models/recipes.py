"""The alignment models: each is a recipe for the one EM loop."""

from dataclasses import dataclass, replace
from typing import Literal

from smt.runtime.errors import SmtError

WHOLE_WORD = 0


@dataclass(frozen=True)
class Recipe:
    """How to train and run a model. The defaults are IBM Model 1's."""

    zero_order_passes: int = 5
    hmm_passes: int = 0
    agreement: bool = False  # Count a link as far as both directions believe in it.
    pruning: float = 1e-4  # A link is counted if it is likelier than this over the pair's cells.
    samples: tuple[float, ...] = ()  # The share of a large corpus that each early pass reads.

    # Where words come from.
    null: float | None = None  # P(NULL); None makes NULL one more position.
    tension: float = 0.0  # The pull of the diagonal in zero-order passes.
    learn_positions: Literal["nothing", "tension", "offsets"] = "nothing"
    second_order: bool = False
    last_words: float = 1.0  # Multiplies the chance that the two sides' last words are linked.
    word_jumps: float = 0.0  # The power given to each word's own taste in jumps.

    # Which words they are. Each form backs off to the next with the weight given in `smoothing`.
    forms: tuple[int, ...] = (WHOLE_WORD,)  # The first n letters or, if negative, the last.
    smoothing: tuple[float, ...] = (1e-6,)
    fold_case: bool = False
    leave_one_out: bool = False
    least_count: float = 0.0  # Pairs with fewer expected links are left out of the tables.
    dirichlet: float | None = None  # Variational Bayes, with this prior.
    null_smoothing: float = 1e-6
    spelling: float = 0.0  # The weight of the bonus for like spellings.

    # From posteriors to links.
    consult: bool = False  # Run each direction again, knowing what the other believes.
    crowding: float = 0.0  # The power of its frequency by which a word resists a second link.
    attach: bool = False  # Let a word without a link share its neighbour's.
    threshold: float = 0.4

    @property
    def is_dense(self) -> bool:
        """Whether the first pass counts nearly every pair of words that meet."""
        return self.pruning < 0.01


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
    if isinstance(model, str) and model not in MODELS:
        raise SmtError(f"unknown alignment model {model!r}; choose from {', '.join(MODELS)}")
    recipe = MODELS[model] if isinstance(model, str) else model
    if agreement is not None:
        recipe = replace(recipe, agreement=agreement)
    if iterations is None:
        return recipe
    if iterations < 1:
        raise SmtError(f"the number of iterations must be at least 1, not {iterations}")
    if recipe.hmm_passes:
        return replace(recipe, hmm_passes=iterations)
    return replace(recipe, zero_order_passes=iterations)
