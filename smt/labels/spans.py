"""Carry labelled spans, such as names, by the rule that carries documents' markup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.align.spans import best_run, vote
from smt.labels.forms import FormModel, Votes
from smt.labels.linked import LinkedWords
from smt.runtime.arrays import Float64s

_FIRM = 0.5  # The confidence that puts a word in a span,
_FIRM_IF_UNLIKELY = 0.9  # and a word of a form that spans seldom hold, as "of" in names.
_NAMES = 0.8  # A label is for names if this share of its spans have a capital in the target,
_FEWEST_NAMES = 20  # and at least so many do.

_Link = tuple[int, int, float]  # Source position, target position and confidence.


class Span(NamedTuple):
    """A labelled part of a sentence: characters of a string, or tokens of a list."""

    start: int  # From 0.
    end: int  # The position after its last.
    label: str  # Such as "PER".


def carry_spans(words: LinkedWords, spans: Sequence[Sequence[Span]]) -> Iterator[list[Span | None]]:
    """For each span of source tokens, its target tokens, or None if no word is firmly linked."""
    needs, links, tokens = _needs(words, spans), words.links, words.target.sentences.offsets
    for pair, own in enumerate(spans):
        if not own:
            yield []
            continue
        span = slice(links.offsets[pair], links.offsets[pair + 1])
        columns = (each[span].tolist() for each in (links.source, links.target, words.confidences))
        yield _place(own, list(zip(*columns)), needs[tokens[pair] : tokens[pair + 1]].tolist())


def common_words(
    words: LinkedWords, spans: Sequence[Sequence[Span]], carried: Sequence[Sequence[Span | None]]
) -> set[tuple[int, int]]:
    """The (sentence, span) numbers of names that lost their capitals, as "UK" in "brittiska"."""
    sizes, names, plain = Counter[str](), Counter[str](), {}
    for sentence, (wanted, found) in enumerate(zip(spans, carried)):
        for number, (old, new) in enumerate(zip(wanted, found)):
            if new:
                text = "".join(words.target[sentence][new.start : new.end])
                sizes[new.label] += 1
                names[new.label] += _has_capital(text)
                if text.islower() and _has_capital(words.source[sentence][old.start : old.end]):
                    plain[sentence, number] = new.label
    return {
        place
        for place, label in plain.items()
        if names[label] >= max(_NAMES * sizes[label], _FEWEST_NAMES)
    }


def _has_capital(words: Sequence[str]) -> bool:
    return any(map(str.isupper, "".join(words)))


def _needs(words: LinkedWords, spans: Sequence[Sequence[Span]]) -> Float64s:
    """The confidence that puts each target token in a span.

    It rises as P(in a span | the token's form) falls below P(in a span).
    """
    in_span = np.zeros(len(words.source.sentences.words), np.bool_)
    for first, own in zip(words.source.sentences.offsets.tolist(), spans):
        for start, end, _ in own:
            in_span[first + start : first + end] = True
    source, target = words.ends()
    weights = words.confidences / np.bincount(target, words.confidences)[target].clip(1)
    model = FormModel(words.target, Votes.summed(target, in_span[source], weights))
    tokens = np.arange(len(words.target.sentences.words))
    here, usual = model.probability(tokens, True), model.probability(tokens, True, depth=1)
    lift = np.minimum((here + 1e-6) / (usual + 1e-6), 1)
    return np.asarray(lift * _FIRM + (1 - lift) * _FIRM_IF_UNLIKELY)


def _place(spans: Sequence[Span], links: list[_Link], needs: list[float]) -> list[Span | None]:
    """Short spans choose first. Only those that overlap in the source may do so in the target."""
    runs: dict[Span, range] = {}
    for span in sorted(spans, key=lambda span: span.end - span.start):
        apart = (other for other in runs if other.end <= span.start or span.end <= other.start)
        taken = {word for other in apart for word in runs[other]}
        votes = list(_votes(span, links, needs))
        linked = [word for word, each in enumerate(votes) if each > 0]
        runs[span] = best_run(linked, range(len(votes)), taken, votes.__getitem__)
    return [Span(run.start, run.stop, s.label) if (run := runs[s]) else None for s in spans]


def _votes(span: Span, links: list[_Link], needs: list[float]) -> Iterator[float]:
    """A word with only weak links votes as one with none."""
    inside, outside = [0.0] * len(needs), [0.0] * len(needs)
    for i, j, confidence in links:
        (inside if span.start <= i < span.end else outside)[j] += confidence
    for own, other, need in zip(inside, outside, needs):
        yield vote(own, own + other) if own >= need else vote(0, other > 0.5)
