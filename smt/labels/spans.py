"""Carry labelled spans, such as names, by the rule that carries documents' markup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smt.align.spans import best_run, vote
from smt.labels.forms import Form, FormModel, Pair, forms_of

_FIRM = 0.5  # The confidence that puts a word in a span,
_FIRM_IF_UNLIKELY = 0.9  # and a word of a form that spans seldom hold, as "of" in names.
_NAMES = 0.8  # A label is for names if this share of its spans have a capital in the target,
_FEWEST_NAMES = 20  # and at least so many do.


class Span(NamedTuple):
    """A labelled part of a sentence: characters of a string, or tokens of a list."""

    start: int  # From 0.
    end: int  # The position after its last.
    label: str  # Such as "PER".


def carry_spans(
    pairs: Sequence[Pair], spans: Sequence[Sequence[Span]]
) -> Iterator[list[Span | None]]:
    """For each span of source tokens, its target tokens, or None if no word is firmly linked."""
    votes = [list(_coverage(pair, own)) for pair, own in zip(pairs, spans)]
    model = FormModel()
    for pair, own in zip(pairs, votes):
        for form, weights in zip(forms_of(pair.target), own):
            model.add(form, weights)
    for pair, own, wanted in zip(pairs, votes, spans):
        forms = zip(forms_of(pair.target), own) if wanted else ()
        yield _place(pair, wanted, [_need(model, *each) for each in forms])


def common_words(
    pairs: Sequence[Pair], spans: Sequence[Sequence[Span]], carried: Sequence[Sequence[Span | None]]
) -> set[tuple[int, int]]:
    """The (sentence, span) numbers of names that lost their capitals, as "UK" in "brittiska"."""
    sizes, names, plain = Counter[str](), Counter[str](), {}
    for sentence, (pair, wanted, found) in enumerate(zip(pairs, spans, carried)):
        for number, (old, new) in enumerate(zip(wanted, found)):
            if new:
                sizes[new.label] += 1
                names[new.label] += _has_capital(pair.target, new)
                is_plain = "".join(pair.target[new.start : new.end]).islower()
                if is_plain and _has_capital(pair.source, old):
                    plain[sentence, number] = new.label
    return {
        place
        for place, label in plain.items()
        if names[label] >= max(_NAMES * sizes[label], _FEWEST_NAMES)
    }


def _has_capital(words: Sequence[str], span: Span) -> bool:
    return any(map(str.isupper, "".join(words[span.start : span.end])))


def _need(model: FormModel, form: Form, own: dict[str, float]) -> float:
    """Higher as P(in a span | this form) falls below P(in a span)."""
    here, usual = (model.probability("in", classes, own) for classes in (form, form[:1]))
    lift = min((here + 1e-6) / (usual + 1e-6), 1)
    return lift * _FIRM + (1 - lift) * _FIRM_IF_UNLIKELY


def _coverage(pair: Pair, spans: Sequence[Span]) -> Iterator[dict[str, float]]:
    """How strongly each target word is linked into any span, and out of all."""
    covered = {i for span in spans for i in range(span.start, span.end)}
    sums = [{"in": 0.0, "out": 0.0} for _ in pair.target]
    for i, j, confidence in pair.links:
        sums[j]["in" if i in covered else "out"] += confidence
    return ({k: v / max(sum(own.values()), 1) for k, v in own.items()} for own in sums)


def _place(pair: Pair, spans: Sequence[Span], needs: list[float]) -> list[Span | None]:
    """Short spans choose first. Only those that overlap in the source may do so in the target."""
    runs: dict[Span, range] = {}
    for span in sorted(spans, key=lambda span: span.end - span.start):
        apart = (other for other in runs if other.end <= span.start or span.end <= other.start)
        taken = {word for other in apart for word in runs[other]}
        votes = list(_votes(pair, span, needs))
        linked = [word for word, each in enumerate(votes) if each > 0]
        runs[span] = best_run(linked, range(len(votes)), taken, votes.__getitem__)
    return [Span(run.start, run.stop, s.label) if (run := runs[s]) else None for s in spans]


def _votes(pair: Pair, span: Span, needs: list[float]) -> Iterator[float]:
    """A word with only weak links votes as one with none."""
    inside, outside = [0.0] * len(needs), [0.0] * len(needs)
    for i, j, confidence in pair.links:
        (inside if span.start <= i < span.end else outside)[j] += confidence
    for own, other, need in zip(inside, outside, needs):
        yield vote(own, own + other) if own >= need else vote(0, other > 0.5)
