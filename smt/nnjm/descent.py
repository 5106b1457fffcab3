"""Stochastic gradient training, on one thread, for the NNJM and the order model.

Gradients are of the log-likelihood, so updates add them.
"""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from smt.runtime.arrays import Float32s, Int32s, Int64s
from smt.runtime.checkpoint import checkpointed
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.jit.vectors import dot
from smt.runtime.job import Job
from smt.runtime.progress import track

Learner = TypeVar("Learner")
Step = Callable[[Learner, Any, Int64s, float], None]  # Also the examples, a batch, and the rate.

ROW_RATE = 0.1
_DENSE_RATE = 0.003
_WARM_UP = 50  # Batches.


class Schedule(NamedTuple):
    order: Int64s  # The examples' numbers, for one epoch after another.
    batch: int
    laps: int  # Training is checkpointed this many times, in case it is interrupted.


def trained(
    learner: Learner, step: Step[Learner], examples: Any, schedule: Schedule, name: str, job: Job
) -> Learner:
    """After a `step` on each batch, at a rate that rises to 1 and falls linearly to 0."""
    laps = np.array_split(np.arange(0, len(schedule.order), schedule.batch), schedule.laps)
    for starts in track(laps, f"Training {name}"):
        learner = _lap(learner, step, examples, schedule, starts, job)
    return learner


@checkpointed
def _lap(
    learner: Any, step: Step[Any], examples: Any, schedule: Schedule, starts: Int64s, job: Job
) -> Any:
    """A copy that has also learnt from the batches that start at these places in the order."""
    learner, (order, batch, _) = copy.deepcopy(learner), schedule
    for start in starts.tolist():
        rate = min(1 - start / len(order), (start / batch + 1) / _WARM_UP)
        step(learner, examples, order[start : start + batch], rate)
    return learner


def dropout_mask(shape: tuple[int, ...], share: float, random: "np.random.Generator") -> Float32s:
    return (random.random(shape, np.float32) > share) * np.float32(1 / (1 - share))


@kernel
def adam(weights: Float32s, gradient: Float32s, moments: Float32s, rate: float) -> None:
    """For dense weights (Kingma and Ba 2015). The warm-up stands in for its bias correction."""
    mean, square = moments[0], moments[1]
    for place in range(len(weights)):
        mean[place] += np.float32(0.1) * (gradient[place] - mean[place])
        square[place] += np.float32(0.02) * (gradient[place] * gradient[place] - square[place])
        spread = np.sqrt(square[place]) + np.float32(1e-6)
        weights[place] += np.float32(rate * _DENSE_RATE) * mean[place] / spread


class Embeddings(NamedTuple):
    """A table of which each batch updates a few rows, by AdaGrad with one rate for each row."""

    values: Float32s
    squares: Float32s

    @classmethod
    def of(cls, values: Float32s) -> Self:
        return cls(values, np.full(len(values), 0.01, np.float32))

    @classmethod
    def drawn(cls, shape: tuple[int, int], scale: float, random: "np.random.Generator") -> Self:
        return cls.of(scale * random.standard_normal(shape, np.float32))


@inlined
def step_size(table: Embeddings, row: int, square: float, rate: float) -> np.float32:
    """AdaGrad: add a gradient's mean square to the row's sum, and return rate / √sum."""
    table.squares[row] += square
    return np.float32(np.float32(rate) / np.sqrt(table.squares[row]))


@inlined
def update_row(table: Embeddings, row: int, gradient: Float32s, rate: float) -> None:
    square = float(dot(gradient, gradient)) / len(gradient)
    step, values = step_size(table, row, square, rate * ROW_RATE), table.values[row]
    for unit in range(len(gradient)):
        values[unit] += step * gradient[unit]


@kernel
def update_rows(table: Embeddings, rows: Int32s, by_token: Float32s, rate: float) -> None:
    """Each token's gradient goes to all of `rows[token]`."""
    for token in range(len(rows)):
        for place in range(rows.shape[1]):
            update_row(table, rows[token, place], by_token[token], rate)
