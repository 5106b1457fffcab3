"""Put a recipe's models together, to find the posteriors of a chunk's links in both directions."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.align.models import zero_order
from smt.align.models.attachment import attach
from smt.align.models.consultation import NULL_FACTOR, consult, fertility_costs
from smt.align.models.hmm import Transitions, forward_backward
from smt.align.models.jumps import Jumps, classes_in, count_jumps, transitions
from smt.align.models.lexicon import back_off
from smt.align.models.positions import count_offsets, favour_last_words, position_prior
from smt.align.models.recipes import Recipe
from smt.align.models.words import BothTraits
from smt.align.models.zero_order import Emissions, Posteriors
from smt.align.tables.batches import Cells, Pairs, side_of
from smt.align.tables.pairs import FormTable
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s
from smt.runtime.jit.simd import lane_zeros


class Parameters(NamedTuple):
    """All that EM learns. The lists hold the forward direction's, then the reverse one's."""

    levels: list[FormTable]
    null_lifts: list[Float32s]  # [generated word]
    positions: list[Float32s]  # [offset]
    jumps: list[Jumps]  # Empty while the model is of zero order.

    @property
    def stage(self) -> str:
        return "HMM" if self.jumps else "zero-order"


class Model(NamedTuple):
    """All that it takes to align a text: the traits are those of the text's own words."""

    parameters: Parameters
    recipe: Recipe
    traits: BothTraits


class Beliefs(NamedTuple):
    """One direction's E-step on a chunk."""

    posteriors: Float32s  # [batch, generated position, given position, lane]
    log_lifts: Float64s  # [pair]: ln P(generated | given, length), less ln P of its words alone.
    position_counts: Sequence[Array]  # If asked for: the HMM's `Jumps`, or a prior's offsets.


class Chunk:
    """Some pairs of a text, with their cells looked up."""

    def __init__(self, model: Model, text: Pairs, numbers: Int64s) -> None:
        self._parameters, self.recipe, self.traits = model
        self.size = len(numbers)
        self.sides = side_of(text[0], numbers), side_of(text[1], numbers)
        cells = back_off(self._parameters.levels, self.sides, self.traits, self.recipe)
        if self.recipe.last_words != 1:
            favour_last_words(self.sides, cells, self.recipe.last_words)
        self._cells = dict(enumerate(cells))
        self._moves: dict[int, Transitions] = {}

    def infer(self, direction: int, *, counting: bool = False) -> Beliefs:
        """Run one direction on its own. `counting` its jumps or offsets too uses its cells up."""
        t = self._emissions(direction, 1.0)
        if counting:
            del self._cells[direction]
        found, counts = self._e_step(direction, t, counting)
        log_lifts = np.log(found.totals).sum(axis=1, dtype=np.float64)
        log_lifts += t.generated.lengths * np.log1p(-self._null_probability(direction))
        return Beliefs(found.links, log_lifts.ravel()[: self.size], counts)

    def consulted(self, forward: Float32s, reverse: Float32s) -> Cells:
        """The posteriors after the recipe's consultation, if any. This uses the cells up."""
        if not self.recipe.consult:
            return forward, reverse
        return self._consult(0, (forward, reverse)), self._consult(1, (reverse, forward))

    def strengths(self, forward: Float32s, reverse: Float32s) -> Float32s:
        """The mean posteriors, after any attachment, as [batch, source, target position, lane]."""
        if not self.recipe.attach:
            return (forward.swapaxes(1, 2) + reverse) * np.float32(0.5)
        leanings = [side.leanings for side in self.traits]
        capacities = [side.capacities for side in self.traits]
        return attach(self.sides, (forward, reverse), leanings, capacities)

    def _e_step(
        self, direction: int, t: Emissions, counting: bool = False
    ) -> tuple[Posteriors, Sequence[Array]]:
        parameters, learns = self._parameters, self.recipe.learn_positions != "nothing"
        found = Posteriors(lane_zeros(*t.words.shape[:-1]), np.ones_like(t.null))
        if parameters.jumps:
            classes = self._classes[direction], self._classes[1 - direction]
            if direction not in self._moves:
                self._moves[direction] = transitions(parameters.jumps[direction], *classes)
            counts = forward_backward(self._moves[direction], t, found, counting)
            return found, count_jumps(counts, *classes) if counting else ()
        if learns or self.recipe.tension:
            prior = position_prior(parameters.positions[direction], t)
            zero_order.e_step(prior.weights, t, found)
            return found, count_offsets(prior, t, found.links) if counting and learns else ()
        zero_order.e_step(zero_order.uniform_prior(t), t, found)
        return found, ()

    def _consult(self, direction: int, posteriors: Cells) -> Float32s:
        t = self._emissions(direction, NULL_FACTOR)
        del self._cells[direction]
        frequencies = self.traits[direction].frequencies.take(t.given.words)
        costs = fertility_costs(frequencies, self.recipe.crowding)
        return consult(lambda t: self._e_step(direction, t)[0].links, t, posteriors, costs)

    def _emissions(self, direction: int, null_factor: float) -> Emissions:
        given, generated = self.sides[direction], self.sides[1 - direction]
        chance = self._null_probability(direction)
        odds = (null_factor * chance / (1 - chance)).astype(np.float32)[:, None]
        ids = self.traits[1 - direction].ids.take(generated.words)
        null = self._parameters.null_lifts[direction].take(ids) * odds
        null[generated.inside == 0] = 1
        return Emissions(given, generated, self._cells[direction], null)

    def _null_probability(self, direction: int) -> Float64s:
        n, null = self.sides[direction].lengths, self.recipe.null
        return 1 / (np.maximum(n, 1) + 1) if null is None else np.full(n.shape, float(null))

    @cached_property
    def _classes(self) -> list[Int32s]:
        return [classes_in(side, traits.classes) for side, traits in zip(self.sides, self.traits)]
