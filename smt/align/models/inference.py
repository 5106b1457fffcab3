"""The posteriors of a chunk's links, in both directions, under a model's parameters."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.align.models.batches import Pairs, Side, side_of
from smt.align.models.hmm import Transitions, forward_backward
from smt.align.models.jumps import Jumps, classes_in, count_jumps, transitions
from smt.align.models.lexicon import FormTable
from smt.align.models.lookup import look_up
from smt.align.models.positions import infer_positions
from smt.align.models.recipes import Recipe
from smt.align.models.words import Traits
from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s
from smt.runtime.jit.kernel import kernel
from smt.runtime.jit.simd import load, repeat, store

_DOUBT = 0.02  # The support left for a link that the other direction rules out.
_NULL_SUPPORT = 0.1
_NEIGHBOURS = 0.5
_MIDDLING_FREQUENCY = 1 / 4000
_REVISION = 0.6  # How far a direction moves from its first belief to its second.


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
    traits: tuple[Traits, Traits]


class Beliefs(NamedTuple):
    """What one direction makes of a chunk."""

    posteriors: Float32s  # [batch, generated position, given position, lane]
    log_lifts: Float64s  # [pair]: ln P(generated | given, length), less ln P of its words alone.
    jumps: Jumps | None = None
    offsets: Float64s | None = None


@kernel
def _support(
    given: Side, generated: Side, own: Float32s, other: Float32s, costs: Float32s, cells: Float32s
) -> None:
    """Weigh each cell by the other direction's belief in it, and by how free its source still is.

    The other direction can give a word only one link, so its belief in a neighbour counts too.
    """
    for batch, m in enumerate(generated.longest):
        for i in range(given.longest[batch]):
            fertility = repeat(0)
            for j in range(m):
                fertility += load(own, (batch, j, i))
            for j in range(m):
                belief = _DOUBT + load(other, (batch, i, j))
                if j > 0:
                    belief += _NEIGHBOURS * load(other, (batch, i, j - 1))
                if j + 1 < m:
                    belief += _NEIGHBOURS * load(other, (batch, i, j + 1))
                crowding = 1 + load(costs, (batch, i)) * (fertility - load(own, (batch, j, i)))
                weighed = load(cells, (batch, j, i)) * belief / (crowding * crowding)
                store(cells, (batch, j, i), weighed)


class Chunk:
    """Some pairs of a text, with their cells looked up."""

    def __init__(self, model: Model, text: Pairs, numbers: Int64s) -> None:
        self._parameters, self.recipe, self.traits = model
        self.size = len(numbers)
        self.sides = side_of(text[0], numbers), side_of(text[1], numbers)
        self._cells = dict(
            enumerate(look_up(self._parameters.levels, self.sides, self.traits, self.recipe))
        )
        self._moves: dict[int, Transitions] = {}

    def infer(self, direction: int, *, counting: bool = False) -> Beliefs:
        """Run one direction on its own; when `counting`, also count its jumps or offsets."""
        return self._infer(direction, self._cells[direction], 1.0, counting)

    def consult(self, beliefs: list[Beliefs]) -> list[Float32s]:
        """Both directions' posteriors, after each has run again in the light of the other's.

        This uses the cells up.
        """
        posteriors = [each.posteriors for each in beliefs]
        if not self.recipe.consult:
            return posteriors
        return [self._supported(direction, posteriors) for direction in (0, 1)]

    @cached_property
    def _classes(self) -> list[Int32s]:
        return [classes_in(side, traits.classes) for side, traits in zip(self.sides, self.traits)]

    def _supported(self, direction: int, posteriors: list[Float32s]) -> Float32s:
        own, other = posteriors[direction], posteriors[1 - direction]
        given, generated = self.sides[direction], self.sides[1 - direction]
        frequencies = self.traits[direction].frequencies.take(given.words)
        costs = np.power(frequencies / _MIDDLING_FREQUENCY, self.recipe.crowding) / 2
        cells = self._cells.pop(direction)
        _support(given, generated, own, other, costs, cells)
        revised = self._infer(direction, cells, _NULL_SUPPORT, counting=False).posteriors
        revised -= own
        revised *= _REVISION
        revised += own
        return revised

    def _infer(self, direction: int, cells: Float32s, support: float, counting: bool) -> Beliefs:
        parameters, recipe = self._parameters, self.recipe
        given, generated = self.sides[direction], self.sides[1 - direction]
        one_more = 1 / (np.maximum(given.lengths, 1) + 1)
        chance = one_more if recipe.null is None else np.full_like(one_more, recipe.null)
        odds = (support * chance / (1 - chance)).astype(np.float32)[:, None]
        ids = self.traits[1 - direction].ids.take(generated.words)
        null = parameters.null_lifts[direction].take(ids) * odds
        null[generated.inside == 0] = 1
        jumps = offsets = None
        if parameters.jumps:
            classes = self._classes[direction], self._classes[1 - direction]
            if direction not in self._moves:
                self._moves[direction] = transitions(parameters.jumps[direction], *classes)
            moves = self._moves[direction]
            posteriors, totals, counts = forward_backward(
                moves, given, generated, cells, null, counting
            )
            jumps = count_jumps(counts, *classes) if counting else None
        else:
            counting &= recipe.learn_positions != "nothing"
            posteriors, totals, offsets = infer_positions(
                parameters.positions[direction], given, generated, cells, null, counting
            )
        log_lifts = np.log(totals).sum(axis=1, dtype=np.float64)
        log_lifts += generated.lengths * np.log1p(-chance)
        return Beliefs(posteriors, log_lifts.ravel()[: self.size], jumps, offsets)
