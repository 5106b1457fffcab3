"""Give learnt sentences back exactly, and leave only the rest of each line to the search."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar
from unicodedata import is_normalized, normalize

import numpy as np
import regex

from smt.system.adapt.index import Learnt, key_of
from smt.system.printing import Printer
from smt.system.settings import Settings
from smt.system.translation import Draft, Phrase, Span, Translation
from smt.text.raw.boundaries import SentenceSplitter

if TYPE_CHECKING:
    from smt.system.adapt.batch import Pupil

Result = TypeVar("Result")

_LONGEST_RUN = 8  # Sentences of one lesson, that are found inside a longer line.


def learnt_runs(
    line: str, sentences: list[Span], target_of: Callable[[str], str | None]
) -> dict[Span, str | None]:
    """The sentences, with each run of them that has been learnt as one, and its translation."""
    if (whole := target_of(line)) is not None:
        return {(len(line) - len(line.lstrip()), len(line.rstrip())): whole}
    if sentences == [(0, len(line))]:
        return {sentences[0]: None}
    found: dict[Span, str | None] = {}
    done = 0
    for first, (start, _) in enumerate(sentences):
        if start >= done:
            for _, done in reversed(sentences[first : first + _LONGEST_RUN]):
                if (target := target_of(line[start:done])) is not None:
                    break
            found[start, done] = target
    return found


class LinePart(NamedTuple, Generic[Result]):
    """A part of a line, and its translation."""

    span: Span
    result: Result


class ResultKind(NamedTuple, Generic[Result]):
    """One kind of result: how to make it of a search, of learnt pairs, and of a line's pieces."""

    printed: Callable[[Printer], list[Result]]
    recalled: Callable[[list[tuple[str, str]], Learnt, "Pupil", Settings], list[Result]]
    joined: Callable[[str, list[LinePart[Result]]], Result]


def with_recall(
    lines: Sequence[str],
    search: Callable[[Sequence[str]], list[Result]],
    form: ResultKind[Result],
    learnt: Learnt,
    pupil: "Pupil",
    settings: Settings,
) -> list[Result]:
    lines = [normalize("NFC", line) for line in lines]  # As a Translation's spans count them.
    plans = [_plan(line, pupil.splitters[0], learnt) for line in lines]
    pieces = [(line[a:b], target) for line, plan in zip(lines, plans) for (a, b), target in plan]
    new = [text for text, target in pieces if target is None]
    known = [(text, target) for text, target in pieces if target is not None]
    if not known:
        return search(lines)
    searched = iter(search(new) if new else ())
    recalled = iter(form.recalled(known, learnt, pupil, settings))
    results = []
    for line, plan in zip(lines, plans):
        own = [
            LinePart(span, next(searched if target is None else recalled)) for span, target in plan
        ]
        results.append(own[0].result if own[0].span == (0, len(line)) else form.joined(line, own))
    return results


def _plan(line: str, splitter: SentenceSplitter, learnt: Learnt) -> list[tuple[Span, str | None]]:
    """What lies between learnt sentences is translated in one piece."""
    runs = learnt_runs(line, splitter.spans(line), learnt.target_of)
    if not any(runs.values()):
        return [((0, len(line)), None)]
    plan: list[tuple[Span, str | None]] = []
    for is_learnt, (*own,) in groupby(runs.items(), lambda run: run[1] is not None):
        plan += own if is_learnt else [((own[0][0][0], own[-1][0][1]), None)]
    return plan


def _gaps(line: str, pieces: Sequence[LinePart[Result]]) -> Iterator[str]:
    """What comes before each piece, and is copied: white space, or a bullet."""
    yield line[: pieces[0].span[0]].lstrip()
    for before, piece in pairwise(pieces):
        yield line[before.span[1] : piece.span[0]]


def _joined_text(line: str, pieces: list[LinePart[str]]) -> str:
    return "".join(gap + piece.result for gap, piece in zip(_gaps(line, pieces), pieces))


def _joined_draft(line: str, pieces: list[LinePart[Draft]]) -> Draft:
    drafts = [draft for _, draft in pieces]
    return Draft(
        _joined_text(line, [LinePart(span, draft.text) for span, draft in pieces]),
        [word for draft in drafts for word in draft.unknown],
        any(draft.flagged for draft in drafts),
        all(draft.remembered for draft in drafts),
    )


def _recalled_translations(
    pairs: list[tuple[str, str]], learnt: Learnt, pupil: "Pupil", settings: Settings
) -> list[list[Translation]]:
    linked = pupil.linked(pairs, settings.pretokenized)
    sides = [(tokens.spans(), tokens.corpus.sentences.offsets) for tokens in linked.written]
    translations = []
    for n, ((source, target), links) in enumerate(zip(pairs, linked.links)):
        own, other = (spans[offsets[n] : offsets[n + 1]] for spans, offsets in sides)
        other = other if is_normalized("NFC", target) else _uncomposed(other, target)
        translation = Translation(target, 0.0, {"memory": 1.0}, own, other, links, [])
        if settings.examples:
            lesson = learnt.example(learnt.by_key[key_of(source)])
            translation.phrases.append(Phrase((0, len(source)), (0, len(target)), [lesson]))
        translations.append([translation])
    return translations


def _uncomposed(spans: list[Span], text: str) -> list[Span]:
    """Where these lie in the text, if they count it with its accents composed."""
    letters = ["", *regex.findall(r"\X", text)]
    composed = np.cumsum([len(normalize("NFC", each)) for each in letters])
    places = np.interp(spans, composed, np.cumsum([*map(len, letters)]))
    return [(start, end) for start, end in places.astype(int).tolist()]


def _joined_translations(line: str, pieces: list[LinePart[list[Translation]]]) -> list[Translation]:
    """The `n`th best has the `n`th best of each piece, or its last."""
    return [
        _joined_translation(
            line, [LinePart(at, own[min(rank, len(own) - 1)]) for at, own in pieces]
        )
        for rank in range(max(len(own) for _, own in pieces))
    ]


def _joined_translation(line: str, pieces: list[LinePart[Translation]]) -> Translation:
    whole = Translation("", 0.0, {}, [], [], [], [])
    features: Counter[str] = Counter()
    for gap, ((start, _), part) in zip(_gaps(line, pieces), pieces):
        shift = len(whole.text + gap)
        tokens, words = len(whole.source_spans), len(whole.target_spans)
        features.update(part.features)
        whole.source_spans.extend(_moved(span, start) for span in part.source_spans)
        whole.target_spans.extend(_moved(span, shift) for span in part.target_spans)
        whole.links.extend((i + tokens, j + words) for i, j in part.links)
        whole.unknown.extend(token + tokens for token in part.unknown)
        whole.phrases.extend(
            Phrase(_moved(source, start), _moved(target, shift), examples)
            for source, target, examples in part.phrases
        )
        whole.warnings.extend(
            each._replace(
                source=each.source and _moved(each.source, start),
                target=each.target and _moved(each.target, shift),
            )
            for each in part.warnings
        )
        whole = replace(whole, text=whole.text + gap + part.text, score=whole.score + part.score)
    if len(features) > 1:  # The search made some of it.
        del features["memory"]
    confidence = min(part.confidence for _, part in pieces)
    return replace(whole, features=dict(features), confidence=confidence)


def _moved(span: Span, by: int) -> Span:
    return span[0] + by, span[1] + by


def _recalled_texts(pairs: list[tuple[str, str]], *_: object) -> list[str]:
    return [target for _, target in pairs]


def _recalled_drafts(pairs: list[tuple[str, str]], *_: object) -> list[Draft]:
    return [Draft(target, [], False, remembered=True) for _, target in pairs]


TEXTS = ResultKind(Printer.texts, _recalled_texts, _joined_text)
DRAFTS = ResultKind(Printer.drafts, _recalled_drafts, _joined_draft)
TRANSLATIONS = ResultKind(Printer.translations, _recalled_translations, _joined_translations)
