"""How far a segment can be trusted, gathered from the translations of its sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Literal, NamedTuple

from smt.documents import nodes
from smt.documents.layout import Layout, Leaf
from smt.documents.projection import SourcePart
from smt.documents.prose import plain_text
from smt.system.translation import Doubt, Match, Span, Translation

Origin = Literal["memory", "machine", "both", "aligned"]


class Assessment(NamedTuple):
    """A segment's two sides without their markup. The warnings' spans point into these."""

    source: str
    target: str
    origin: Origin
    confidence: float = 1.0
    warnings: Sequence[Doubt] = ()
    context: str = ""
    matches: Sequence[Match] = ()  # Those that its sentences were repaired from.
    sentences: Sequence[Translation] = ()  # If it is editable. Their tokens' spans point here too.

    @classmethod
    def of_line(cls, line: str, best: Translation) -> "Assessment":
        trust = origin_of([best]), best.confidence, best.warnings
        return cls(line, best.text, *trust, matches=[best.match] if best.match else ())

    def entries(self) -> list[str]:
        """Each fuzzy match on one line."""
        lines = (f"{percent}% “{source}” → “{target}”" for percent, source, target in self.matches)
        return [" ".join(line.split()) for line in lines]

    def described(self) -> list[str]:
        """Each warning on one line, with the words that it concerns."""
        lines = []
        for kind, source, target, message in self.warnings:
            sides = (self.source, source), (self.target, target)
            words = dict.fromkeys(f"“{text[slice(*span)]}”" for text, span in sides if span)
            lines.append(f"{kind} {' → '.join(words)}".rstrip() + f": {message}")
        return [" ".join(line.split()) for line in lines]

    def notes(self) -> list[str]:
        """All of it, for the comments of a catalogue."""
        origin = f"origin {self.origin}, confidence {self.confidence:.2f}"
        return [origin, *(f"match {entry}" for entry in self.entries()), *self.described()]


def origin_of(translations: Sequence[Translation]) -> Origin:
    """A repaired sentence is itself the work of both."""
    remembered = {"memory" in each.features for each in translations}
    if len(remembered) == 2 or any(each.match for each in translations):
        return "both"
    return "memory" if True in remembered else "machine"


Row = tuple[str, Assessment]  # With the name of the file that it is from.


def assess(
    source: Layout,
    target: Layout,
    sentences: Sequence[tuple[Span, Translation]],
    pieces: Sequence[SourcePart],
    context: str,
    editable: bool = False,
) -> Assessment:
    """A segment is as sure as its least sure sentence. `pieces` say where each of them went."""
    given, made = _Spelt(source, editable), _Spelt(target, editable)
    warnings, placed = [], []
    for (start, _), translation in sentences:
        piece = pieces[bisect_right(pieces, start, key=lambda piece: piece.start) - 1]
        target_start = piece.target_start + start - piece.start
        warnings += [
            each._replace(
                source=given.span(each.source, start), target=made.span(each.target, target_start)
            )
            for each in translation.warnings
        ]
        if editable:
            left = given.spans(translation.source_spans, start)
            right = made.spans(translation.target_spans, target_start)
            placed.append(replace(translation, source_spans=left, target_spans=right))
    translations = [translation for _, translation in sentences]
    confidence = min((each.confidence for each in translations), default=1.0)
    origin, matches = origin_of(translations), [each.match for each in translations if each.match]
    return Assessment(
        given.text, made.text, origin, confidence, warnings, context, matches, (*placed,)
    )


def spelling_of(leaf: Leaf, editable: bool) -> str:
    """Whoever edits a segment must see its breaks and images, to say where they go."""
    if editable and isinstance(leaf, nodes.Break):
        return "\n"
    if editable and isinstance(leaf, nodes.Literal):
        return leaf.text if leaf.text.strip() else "\N{OBJECT REPLACEMENT CHARACTER}"
    return plain_text([leaf])


class _Spelt:
    """A layout's plain text: its literals are spelt out, and the spaces around it are gone."""

    def __init__(self, layout: Layout, editable: bool) -> None:
        self._places = sorted(layout.leaves)
        spellings = [spelling_of(layout.leaves[place], editable) for place in self._places]
        self._growth = [0, *accumulate(len(spelling) - 1 for spelling in spellings)]
        text = layout.text
        if spellings:
            by_place = dict(zip(self._places, spellings))
            text = "".join(by_place.get(place, character) for place, character in enumerate(text))
        self._indent = len(text) - len(text.lstrip())
        self.text = text.strip()

    def span(self, span: Span | None, offset: int) -> Span | None:
        """Where a span of the sentence that starts at `offset` of the layout lies in `text`."""
        return span and (self._place(offset + span[0]), self._place(offset + span[1]))

    def spans(self, spans: Sequence[Span], offset: int) -> list[Span]:
        return [(self._place(offset + start), self._place(offset + end)) for start, end in spans]

    def _place(self, place: int) -> int:
        place += self._growth[bisect_left(self._places, place)] - self._indent
        return min(max(place, 0), len(self.text))
