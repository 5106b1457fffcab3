"""Learn confidence from a dev set: first how much of each word is right, then each line's chrF.

Both steps minimise cross-entropy with a pull toward a prior, which a small dev set hardly leaves.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from smt.decode.decoder import Problem
from smt.decode.tuning import adam
from smt.runtime.arrays import GOLDEN, Array, Float64s, Int64s
from smt.system.options.entries import OutputWords
from smt.system.source import Source
from smt.system.translator import Translator
from smt.system.trust.confidence import Confidence, sigmoid
from smt.system.trust.evidence import WordEvidence

_ORDER, _BETA = 6, 2  # chrF's.
_STEPS = 80
_STEP_SIZE = 0.05
# Against a loss that is summed over characters, and one that is summed over lines.
_NETWORK_PULL, _CALIBRATION_PULL = 300.0, 2.0


class Graded(NamedTuple):
    """Translations that were compared with their references."""

    evidence: WordEvidence
    matched: Float64s  # [word]: the share of its character n-grams that the reference has.
    chrf: Float64s  # [translation], from 0 to 1.

    @classmethod
    def of(
        cls,
        translator: Translator,
        source: Source,
        problem: Problem,
        output: OutputWords,
        references: Sequence[str],
    ) -> "Graded":
        beam, reranker = translator.beam_of(translator.beam), translator.reranker
        found = translator.decoder.search(problem, beam, reranker.candidates if reranker else 1)
        if reranker:
            found = reranker.rerank(found, source.text, output, 1)
        evidence = translator.examiner.evidence(source, problem, found, output)
        words = output.spellings(found.targets.words)
        return cls(evidence, *grades(words, found.targets.lengths, references))

    @classmethod
    def join(cls, parts: Sequence["Graded"]) -> "Graded":
        evidence, matched, chrf = zip(*parts)
        joined = WordEvidence(*map(np.concatenate, zip(*evidence)))
        return cls(joined, np.concatenate(matched), np.concatenate(chrf))


def grades(
    words: list[str], lengths: Int64s, references: Sequence[str]
) -> tuple[Float64s, Float64s]:
    """`Graded.matched` and `Graded.chrf`, for translations with `lengths` of the `words`."""
    wanted = ["".join(reference.split()) for reference in references]
    lines, letters = np.arange(len(wanted)), np.array([*map(len, words)], np.int64)
    given = np.repeat(np.repeat(lines, lengths), letters)
    owners = np.append(given, np.repeat(lines + len(lines), [*map(len, wanted)]))
    codes = np.frombuffer("".join(words + wanted).encode("utf-32-le"), np.uint32)
    keys = (owners % len(lines)).astype(np.uint64) << 32
    hits, chances = np.zeros((2, len(given) + _ORDER))
    precision, recall, orders = np.zeros((3, len(lines)))
    for order in range(1, _ORDER + 1):
        keys = (keys ^ keys >> 29 ^ np.roll(codes, 1 - order)) * GOLDEN
        starts = np.flatnonzero(owners[order - 1 :] == owners[: max(len(owners) - order + 1, 0)])
        own = starts[starts < len(given)]
        shares = _clipped_matches(keys[starts], len(own))
        for place in range(order):
            hits[own + place] += shares / order
            chances[own + place] += 1 / order
        shared = np.bincount(given[own], shares, len(lines))
        totals = np.bincount(owners[starts], minlength=2 * len(lines)).reshape(2, -1)
        precision += shared / np.maximum(totals[0], 1)
        recall += shared / np.maximum(totals[1], 1)
        orders += totals.all(axis=0)
    spelt = np.repeat(np.arange(len(words)), letters)
    matched = np.bincount(spelt, hits[:-_ORDER]) / np.bincount(spelt, chances[:-_ORDER])
    divisor = np.maximum((_BETA**2 * precision + recall) * orders, 1e-9)
    return matched, (1 + _BETA**2) * precision * recall / divisor


def _clipped_matches(ngrams: Array, given: int) -> Float64s:
    """How far the others match each of the first `given` n-grams. Repeats share a match."""
    distinct, kinds = np.unique(ngrams, return_inverse=True)
    own, others = (np.bincount(side, minlength=len(distinct)) for side in np.split(kinds, [given]))
    return np.minimum(others[kinds[:given]] / own[kinds[:given]], 1)


def fit_confidence(
    examples: Graded,
    prior: Confidence,
    start: Confidence | None = None,
    pull: float = _NETWORK_PULL,
) -> Confidence:
    """The descent begins at `start`, or else at the prior."""
    start = start or prior
    evidence = examples.evidence
    clues, matched, letters = (
        each.astype(np.float32) for each in (evidence.clues, examples.matched, evidence.letters)
    )

    def network_slope(weights: Array) -> Array:
        hidden, output = weights[:-1], weights[-1]
        units = np.maximum(clues @ hidden, 0)
        errors = (sigmoid(units @ output) - matched) * letters
        return np.vstack([clues.T @ (errors[:, None] * (units > 0)) * output, errors @ units])

    network = _descend(network_slope, np.vstack(start[:2]), np.vstack(prior[:2]), pull)
    fitted = Confidence(network[:-1], network[-1], start.calibration)
    summaries = fitted.summaries(evidence)

    def calibration_slope(weights: Array) -> Any:
        return (sigmoid(summaries @ weights) - examples.chrf) @ summaries

    calibration = _descend(
        calibration_slope, start.calibration, prior.calibration, _CALIBRATION_PULL
    )
    return fitted._replace(calibration=calibration)


def _descend(slope: Callable[[Array], Array], start: Array, prior: Array, pull: float) -> Float64s:
    def ascent(weights: Float64s) -> Any:
        return pull * (prior - weights) - slope(weights.astype(np.float32))

    return adam(ascent, start, _STEPS, _STEP_SIZE, epsilon=1e-3)
