"""The spans that rules alone can find: things to copy, and values to rewrite."""

import functools
import re
from collections.abc import Container, Sequence
from itertools import chain

from smt.system.protect.copies import LONGEST_PROSE, RAISED_DIGITS, copies, is_note
from smt.system.protect.localised import Localised
from smt.system.protect.span import BLANK, Protected
from smt.system.protect.values.line import TOKEN
from smt.system.protect.values.notation import notation_of
from smt.system.protect.values.reader import ValueReader

_PUNCTUATION = '.,;:!?"”)'
_DIGIT = re.compile("[0-9¼½¾]")
# A word or a number amid punctuation, in which there is nothing to copy.
_WORD = rf"[^\W\d_{RAISED_DIGITS}]{{1,40}}"
_PLAIN = re.compile(rf"""[("”“]*(?:{_WORD}(?:-{_WORD})?|\d+)[.,;:!?"”)]*""")
_MOST_RUNS = 1 << 16  # Remembered at once.


class _Runs:
    """What is known of the runs of characters seen so far. Most lines need nothing more."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.cues: set[str] = set()  # A value may be near.
        self.copies: dict[str, list[Protected]] = {}


class Rules:
    """`learnt` holds the source tokens that the model has seen, in their own case."""

    def __init__(self, source: str | None, target: str | None, learnt: Container[str] = ()) -> None:
        self._languages = source, target
        self._localised = Localised(source, target, learnt)
        self._runs = _Runs()

    def spans(self, lines: Sequence[str]) -> list[list[Protected]]:
        """For each line, in order and with no overlap."""
        split = [line.split() for line in lines]
        known = self._learn(set(chain.from_iterable(split)))
        found = []
        for line, runs in zip(lines, split):
            copied = [] if known.copies.keys().isdisjoint(runs) else _copied(line, runs, known)
            has_cue = not known.cues.isdisjoint(runs)
            spans = [*self._values.spans(_without_notes(line, copied))] if has_cue else []
            found.append(_merged(line, spans + copied) if copied else spans)
        return found

    @functools.cached_property
    def value_words(self) -> frozenset[str]:
        """Target tokens that state a value, which no phrase may add out of nothing."""
        return notation_of(self._languages[1]).value_words()

    @functools.cached_property
    def _values(self) -> ValueReader:
        return ValueReader(*map(notation_of, self._languages))

    def _learn(self, runs: set[str]) -> _Runs:
        if len(self._runs.seen) > _MOST_RUNS:
            self._runs = _Runs()
        known = self._runs
        new = runs - known.seen
        words = {run: run.rstrip(_PUNCTUATION).lower() for run in new}
        cues = self._values.cues(set(words.values()))
        known.cues.update([run for run, word in words.items() if word in cues])
        for run in [r for r, word in words.items() if not word.isalpha() or len(r) > LONGEST_PROSE]:
            if _DIGIT.search(run) or self._values.cues(set(TOKEN.findall(run.lower()))):
                known.cues.add(run)
            if not _PLAIN.fullmatch(run) and (found := [*copies(run)]):
                known.copies[run] = [
                    span
                    for start, end in found
                    for span in self._localised.spans(run[start:end], start)
                ]
        known.seen |= new  # Last, since other threads rely on it.
        return known


def _copied(line: str, runs: list[str], known: _Runs) -> list[Protected]:
    spans, offset = [], 0
    for run in runs:
        offset = line.index(run, offset)
        for span in known.copies.get(run, ()):
            spans.append(span._replace(start=offset + span.start, end=offset + span.end))
        offset += len(run)
    return spans


def _without_notes(line: str, copied: list[Protected]) -> str:
    """So that the unit in "5 kr¹" is known."""
    if not (notes := [span for span in copied if is_note(span.renderings[0])]):
        return line
    letters = list(line)
    for span in notes:
        letters[span.start : span.end] = BLANK * (span.end - span.start)
    return "".join(letters)


def _merged(line: str, spans: list[Protected]) -> list[Protected]:
    """The leftmost and longest, and the first given of equals. The rest of a loser is copied."""
    kept: list[Protected] = []
    end = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start < end < span.end and line[end] in "/⁻":  # "3 m" and "m/h" make one span.
            left, rest = kept.pop(), line[end : span.end]
            span = left._replace(end=span.end, renderings=tuple(r + rest for r in left.renderings))
            end = span.start
        elif span.start < end < span.end:
            start = span.end - len(line[end : span.end].lstrip())
            span = Protected(start, span.end, "copy", (line[start : span.end],))
        if span.start >= end:
            kept.append(span)
            end = span.end
    return kept
