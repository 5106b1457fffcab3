"""Train the NNJM by noise-contrastive estimation, on one thread and from a fixed seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.nnjm.descent import Embeddings, Schedule, step_size, trained, update_row
from smt.nnjm.events import MOVE, NOISE_DRAWS, Events, Noise, list_events
from smt.nnjm.layers import HIDDEN, WindowEncoder
from smt.nnjm.model import (
    AFFIX_ROWS,
    HISTORY_WINDOW,
    ROLE_ROWS,
    SOURCE_WINDOW,
    Nnjm,
    affix_rows,
    with_roles,
)
from smt.nnjm.network import AVERAGE, END, MOVES, SITUATIONS, START
from smt.nnjm.quantized import Quantized
from smt.nnjm.rearranged import with_links_moved
from smt.phrases.side import LinkedSide
from smt.runtime.arrays import (
    Array,
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    enlarged,
    ranks_of,
    runs_of,
)
from smt.runtime.checkpoint import checkpointed
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.jit.vectors import dot
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES

_PARTS = 3  # A target word is its own row, its class's and its shape's.
_LEAST_COUNT, _MOST_WORDS = 3, 20_000
_BATCH, _LAPS = 32, 20
_OUTPUT_RATE = 0.025
# Training reads about _TOKENS_READ tokens, in at most _MOST_EPOCHS passes. A larger corpus gets two
# passes, over a sample of at most _LARGEST_SAMPLE tokens.
_TOKENS_READ, _MOST_EPOCHS, _LARGEST_SAMPLE = 5_000_000, 6, 6_000_000


class _Head(NamedTuple):
    """All that comes after the two encoders."""

    situations: Embeddings
    outputs: Embeddings
    parts: Int32s  # [output]: the rows of `outputs` that it sums. A move has only the first.
    hidden: Float32s
    by_hidden: Float32s


class _Learner(NamedTuple):
    """All that changes in training."""

    left: WindowEncoder
    right: WindowEncoder
    head: _Head
    random: "np.random.Generator"


class _Examples(NamedTuple):
    source_features: Int32s  # [token]
    source_offsets: Int64s
    target_features: Int32s  # [word]
    target: Sentences
    events: Events


def sample_of(corpus: ParallelCorpus, weights: Float64s) -> Int64s:
    """The pairs to train on. A heavier one is likelier to be taken."""
    size = len(corpus) * _LARGEST_SAMPLE // len(corpus.target.sentences.words)
    shuffled = np.random.default_rng(0).permutation(len(corpus))
    turns = np.arange(1, len(shuffled) + 1) / weights[shuffled]
    return np.sort(shuffled[np.argsort(turns, kind="stable")[:size]])


def epochs_of(
    weights: Float64s, lengths: Int64s, count: int, random: "np.random.Generator"
) -> Int64s:
    """Pairs, in epochs of equal length. The first has each once, and the last by its weight."""
    epochs, draws = [], np.random.default_rng(1)
    for power in np.linspace(0, 1, count):
        rates = weights**power / np.average(weights**power, weights=lengths)
        copies = (rates + draws.random(len(rates))).astype(np.int64)
        epochs.append(random.permutation(np.arange(len(rates)).repeat(copies)))
    return np.concatenate(epochs)


@checkpointed
def train_nnjm(
    corpus: ParallelCorpus,
    linked: LinkedSide,
    places: Int64s,
    classes: Sequence[Int32s],
    tags: Int32s,
    weights: Float64s,
    job: Job,
) -> Nnjm:
    """The source tokens are read at these `places`, and `tags` are those of all the target words.

    `classes[side]` covers each word, and then each shape.
    """
    (source_classes, target_classes), random = classes, np.random.default_rng(0)
    source_rows = _rows(corpus.source, source_classes, END + 1 + AFFIX_ROWS)
    target_features, parts, target_rows = _target_rows(corpus.target, target_classes, tags)
    rows = int(parts.max()) + 1
    affixes = enlarged(affix_rows(corpus.source.vocabulary.words), len(source_rows))
    source_rows = np.hstack([source_rows, affixes])
    source, first_role = corpus.source.sentences, int(source_rows.max()) + 1
    features = with_roles(source_rows[source.words], source, places, first_role)
    left = WindowEncoder(first_role + ROLE_ROWS, SOURCE_WINDOW, random)
    right = WindowEncoder(rows, HISTORY_WINDOW, random)
    moves = np.repeat(rows + np.arange(MOVES, dtype=np.int32), _PARTS).reshape(MOVES, _PARTS)
    head = _Head(
        Embeddings.drawn((SITUATIONS, HIDDEN), 0.05, random),
        Embeddings.drawn((rows + MOVES, HIDDEN), 0.0, random),
        np.vstack([parts, moves]),
        *np.zeros((2, HIDDEN), np.float32),  # Not `empty`: they are part of a checkpoint's key.
    )

    linked = with_links_moved(linked, source, places)
    rearranged = Sentences(source.words[np.argsort(places)], source.offsets)
    events = list_events(rearranged, linked, target_rows, len(parts))
    epochs = max(2, min(round(_TOKENS_READ / len(linked.words)), _MOST_EPOCHS))
    schedule = Schedule(epochs_of(weights, np.diff(linked.offsets), epochs, random), _BATCH, _LAPS)
    examples = _Examples(features, source.offsets, target_features, corpus.target.sentences, events)
    learner = _Learner(left, right, head, random)
    left, right, head, _ = trained(learner, _step, examples, schedule, "the NNJM", job)

    embeddings = right.embeddings.values[parts].sum(axis=1)
    counts = corpus.target.word_counts()
    embeddings[AVERAGE] = np.average(embeddings[target_rows[: len(counts)]], 0, counts)
    outputs = np.vstack([head.outputs.values[parts].sum(axis=1), head.outputs.values[rows:]])
    return Nnjm(
        source_rows,
        Quantized.of(left.embeddings.values),
        left.weights,
        target_rows,
        Quantized.of(embeddings),
        right.weights,
        head.situations.values,
        Quantized.of(outputs),
        events.move_priors,
    )


def _step(learner: _Learner, examples: _Examples, batch: Int64s, rate: float) -> None:
    records, encoded = _encoded(learner, examples, batch)
    gradients = np.zeros_like(encoded[0]), np.zeros_like(encoded[1])
    draws = learner.random.random(len(records))
    _learn(records, examples.events.noise, draws, learner.head, encoded, gradients, rate)
    learner.left.backward(gradients[0], rate)
    learner.right.backward(gradients[1], rate)


def _encoded(
    learner: _Learner, examples: _Examples, batch: Int64s
) -> tuple[Array, tuple[Float32s, Float32s]]:
    """The events of some pairs, and the encodings of source and history that they point into."""
    tokens, offsets = runs_of(examples.source_offsets, batch)
    source, source_offsets = learner.left.forward(examples.source_features[tokens], offsets)
    words, offsets = examples.target.take(batch)
    history, target_offsets = learner.right.forward(examples.target_features[words], offsets)
    events, offsets = runs_of(examples.events.offsets, batch)
    records = examples.events.records.take(events)
    records["anchor"] += np.repeat(source_offsets[:-1], np.diff(offsets))
    records["history"] += np.repeat(target_offsets[:-1], np.diff(offsets))
    return records, (source, history)


def _rows(corpus: Corpus, classes: Int32s, first: int) -> Int32s:
    """Each word's own row and its class's, from `first` on. A rare word's own is its class's."""
    counts = enlarged(corpus.word_counts(), len(classes))
    ranks = ranks_of(counts)
    frequent = (counts >= _LEAST_COUNT) & (ranks < _MOST_WORDS)
    own = np.where(frequent, classes.max() + 1 + ranks, classes)
    return np.column_stack([first + own, first + classes]).astype(np.int32)


def _target_rows(corpus: Corpus, classes: Int32s, tags: Int32s) -> tuple[Int32s, Int32s, Int32s]:
    """Each word's parts; the distinct ones, after those of the marks; and which each word has."""
    shapes = END + 1 + np.append(tags, np.arange(SHAPES, dtype=np.int32))
    features = np.column_stack([_rows(corpus, classes, END + 1 + SHAPES), shapes])
    marks = np.repeat(np.array([[START], [END]], np.int32), _PARTS, axis=1)
    distinct, rows = np.unique(np.vstack([marks, features]), axis=0, return_inverse=True)
    return features, distinct, rows.reshape(-1)[len(marks) :].astype(np.int32)


@kernel
def _learn(
    events: Array,
    noise: Noise,
    draws: Array,
    head: _Head,
    encoded: tuple[Float32s, Float32s],
    gradients: tuple[Float32s, Float32s],
    rate: float,
) -> None:
    """Update the head, event by event, and sum the gradients of the two encodings."""
    hidden, gradient, situations = head.hidden, head.by_hidden, head.situations
    for number in range(len(events)):
        event = events[number]
        source, history = encoded[0][event.anchor], encoded[1][event.history]
        move, coverage = situations.values[event.move], situations.values[event.coverage]
        for unit in range(len(hidden)):
            value = source[unit] + history[unit] + move[unit] + coverage[unit]
            value = value if value > 0 else np.float32(0)
            hidden[unit], gradient[unit] = value, 0
        energy = dot(hidden, hidden)
        first, stop = noise.offsets[event.kind], noise.offsets[event.kind + 1]
        for draw in range(NOISE_DRAWS + 1):
            output, shift = event.output, event.shift
            if draw:  # Evenly spaced draws vary less than independent ones.
                place = first + int((draw - 1 + draws[number]) * (stop - first) / NOISE_DRAWS)
                place = min(place, stop - 1)
                output, shift = noise.outputs[place], noise.shifts[place]
            parts = head.parts[output, : 1 if event.kind == MOVE else _PARTS]
            _classify(head, parts, shift, draw == 0, energy / HIDDEN, rate * _OUTPUT_RATE)
        by_source, by_history = gradients[0][event.anchor], gradients[1][event.history]
        for unit in range(len(hidden)):
            gradient[unit] = gradient[unit] if hidden[unit] > 0 else np.float32(0)
            by_source[unit] += gradient[unit]
            by_history[unit] += gradient[unit]
        update_row(situations, event.move, gradient, rate)
        update_row(situations, event.coverage, gradient, rate)


@inlined
def _classify(
    head: _Head, parts: Int32s, logit: np.float32, real: bool, energy: np.float32, rate: float
) -> None:
    """One step of logistic regression: did this output happen, or is it noise?"""
    hidden, gradient = head.hidden, head.by_hidden
    for part in range(len(parts)):
        logit += dot(head.outputs.values[parts[part]], hidden)
    error = np.float32(real) - np.float32(1) / (np.float32(1) + np.exp(-logit))
    for part in range(len(parts)):
        row = head.outputs.values[parts[part]]
        step = error * step_size(head.outputs, parts[part], error * error * energy, rate)
        for unit in range(len(hidden)):
            gradient[unit] += error * row[unit]
            row[unit] += step * hidden[unit]
