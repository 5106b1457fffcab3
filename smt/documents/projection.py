"""Tag projection: carry inline markup from a source to its translation, through the word links.

The translation is cut into cells: its tokens, and the text that was copied. A mark takes the run of
cells that votes for it (see `smt.align.spans`). It stays in one piece, inside its parent and apart
from its siblings, so the markup is always well formed and no link or id is doubled.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from smt.align.spans import best_run, vote
from smt.documents.layout import Aside, Placed, edges_of
from smt.system.translation import Span, Translation

_SPACE = 0.001  # The vote of white space.
_DIGIT = re.compile(r"\d")
_SEPARATOR = re.compile(r"(?<=\d)\W(?=\d)")


class SourcePart(NamedTuple):
    """A part of the source, and where its translation starts. None means that it was copied."""

    start: int
    end: int
    target_start: int
    translation: Translation | None


class _Cell(NamedTuple):
    start: int
    end: int
    sources: list[Span]
    piece: SourcePart


def project(
    source: str, target: str, pieces: list[SourcePart], marks: list[Placed]
) -> list[Placed]:
    """The source's marks, in their places in the target."""
    cuts = {*edges_of(marks)} - {0, len(source)}
    if any(map(_holds_aside, marks)):
        cuts.add(len(source) - 1)  # So that a last word is found too, as in `m²`.
    if not cuts:  # As in a heading that is one link: no word links are needed.
        return _stretched(marks, len(target))
    projection = _Projection(source, target, pieces, sorted(cuts))
    return projection.place(marks, range(len(projection.cells)), 0, len(target))


def _holds_aside(mark: Placed) -> bool:
    return type(mark.mark.opening) is Aside or any(map(_holds_aside, mark.inner))


def _numbers_in(source: str, start: int, end: int, words: list[str]) -> Iterator[Span | None]:
    """For each word, where its digits stand in this part of the source, if it has any there."""
    places = [place for place in range(start, end) if source[place].isdecimal()]
    digits, done = "".join(source[place] for place in places), 0
    for word in words:
        own = "".join(filter(str.isdecimal, word))
        if own and (first := digits.find(own, done)) >= 0:
            done = first + len(own)
            yield places[first], places[done - 1] + 1
        else:
            yield None


def _alike(source: str, target: str) -> bool:
    """The same but for a number's separators, as in 1,5<sup>2</sup> and 1.5<sup>2</sup>."""
    return _SEPARATOR.sub(" ", source) == _SEPARATOR.sub(" ", target)


def _stretched(marks: list[Placed], size: int) -> list[Placed]:
    return [
        Placed(mark, start and size, end and size, _stretched(inner, size))
        for mark, start, end, inner in marks
    ]


class _Projection:
    def __init__(self, source: str, target: str, pieces: list[SourcePart], cuts: list[int]) -> None:
        self._source, self._target, self._cuts = source, target, cuts
        self.cells = [cell for piece in pieces for cell in self._cells_of(piece)]
        links = sorted(
            (*span, number) for number, cell in enumerate(self.cells) for span in cell.sources
        )
        self._starts = [start for start, _, _ in links]
        self._ends = [end for _, end, _ in links]
        self._linked = [number for _, _, number in links]

    def _cells_of(self, piece: SourcePart) -> Iterator[_Cell]:
        offset, translation = piece.target_start, piece.translation
        if translation is None:
            yield from self._copied(piece.start, piece.end, offset, piece)
            return
        if not self._cuts_within(piece.start, piece.end):  # Most sentences hold no markup.
            yield _Cell(offset, offset + len(translation.text), [(piece.start, piece.end)], piece)
            return
        sources: list[list[Span]] = [[] for _ in translation.target_spans]
        for source_token, target_token in translation.links:
            start, end = translation.source_spans[source_token]
            sources[target_token].append((piece.start + start, piece.start + end))
        if _DIGIT.search(translation.text):
            words = [translation.text[start:end] for start, end in translation.target_spans]
            sources = list(self._narrowed(words, sources))
        for (start, end), spans in zip(translation.target_spans, sources):
            is_cut = len(spans) == 1 and self._cuts_within(*spans[0])
            if is_cut and _alike(self._source[slice(*spans[0])], translation.text[start:end]):
                yield from self._copied(*spans[0], offset + start, piece)
            else:
                yield _Cell(offset + start, offset + end, spans, piece)

    def _narrowed(self, words: list[str], sources: list[list[Span]]) -> Iterator[list[Span]]:
        """Each word of a value such as "1 599 kr" is linked to all of it.

        Where markup cuts it, each number takes its own digits, and the other words the rest.
        """
        for spans, group in groupby(zip(sources, words), itemgetter(0)):
            value = [word for _, word in group]
            start, end = (min(spans)[0], max(spans)[1]) if spans else (0, 0)
            copied = value == [self._source[start:end]]
            if copied or not self._cuts_within(start, end):
                yield from [spans] * len(value)
                continue
            numbers = list(_numbers_in(self._source, start, end, value))
            rest = [
                (first, last)
                for first, last in spans
                if not any(each and each[0] < last and first < each[1] for each in numbers)
            ]
            yield from ([number] if number else rest for number in numbers)

    def _copied(
        self, start: int, end: int, target_start: int, piece: SourcePart
    ) -> Iterator[_Cell]:
        """Unchanged text can be cut wherever a mark starts or ends, as in H<sub>2</sub>O."""
        shift = target_start - start
        for first, last in pairwise([start, *self._cuts_within(start, end), end]):
            yield _Cell(first + shift, last + shift, [(first, last)], piece)

    def _cuts_within(self, start: int, end: int) -> list[int]:
        return self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]

    def place(self, marks: list[Placed], room: range, start: int, end: int) -> list[Placed]:
        """Place siblings in the cells of `room`, which run from character `start` to `end`."""
        runs: dict[int, range] = {}
        taken: set[int] = set()
        # Short marks choose first, since they have the fewest candidate cells.
        for search in (self._best_run, self._nearest_cell):
            for number in sorted(range(len(marks)), key=lambda n: marks[n].end - marks[n].start):
                mark = marks[number]
                wanted = number not in runs and mark.start < mark.end
                if wanted and (run := search(mark, room, taken)):
                    runs[number] = run
                    taken.update(run)
        spans = sorted((self.cells[run[0]].start, self.cells[run[-1]].end) for run in runs.values())
        placed, point = [], start
        for number, mark in enumerate(marks):
            if run := runs.get(number, range(0)):
                first, last = self.cells[run[0]].start, self.cells[run[-1]].end
            else:
                # Points keep their order, since some come in pairs, but a note follows its word.
                is_note = _holds_aside(mark)
                first = min(
                    max(start if is_note else point, self._position(mark.start, is_note)), end
                )
                if before := bisect_left(spans, (first, 0)):  # They stay out of siblings.
                    first = max(first, spans[before - 1][1])
                last, point = first, point if is_note else first
            inner = self.place(mark.inner, run, first, last) if mark.inner else []
            placed.append(Placed(mark.mark, first, last, inner))
        return sorted(placed, key=lambda each: (each.start, each.end))

    def _best_run(self, mark: Placed, room: range, taken: set[int]) -> range:
        first, last = bisect_right(self._ends, mark.start), bisect_left(self._starts, mark.end)
        own = [cell for cell in self._linked[first:last] if cell in room]
        return best_run(own, room, taken, lambda cell: self._vote(cell, mark))

    def _vote(self, number: int, mark: Placed) -> float:
        first, last, sources, piece = self.cells[number]
        weight = _SPACE if self._target[first:last].isspace() else 1.0
        if mark.start <= piece.start and piece.end <= mark.end:
            return weight
        inside = 0
        for start, end in sources:
            inside += start < mark.end and mark.start < end
        return vote(inside, len(sources)) * (weight if inside else 1.0)

    def _nearest_cell(self, mark: Placed, room: range, taken: set[int]) -> range:
        """A mark whose words were dropped takes a neighbour: a link with no text would be lost."""
        if self._source[mark.start : mark.end].isspace() or not room:
            return range(0)
        near = bisect_left(self.cells, self._position(mark.start), key=lambda cell: cell.start)
        near = min(max(near, room[0]), room[-1])
        for number in (near, near - 1, near + 1, near - 2):
            if number in room and number not in taken:
                start, end, _, piece = self.cells[number]
                same_sentence = piece.start < mark.end and mark.start < piece.end
                if same_sentence and not self._target[start:end].isspace():
                    return range(number, number + 1)
        return range(0)

    def _position(self, position: int, is_note: bool = False) -> int:
        """Where an empty mark goes: after the word that it touched, or else before the next."""
        following = bisect_left(self._starts, position)
        if is_note and following == len(self._starts) and self._ends[-1:] == [position]:
            return self.cells[self._linked[-1]].end
        if position == 0 or following == len(self._starts):
            return len(self._target) if position else 0
        after = self.cells[self._linked[following]]
        starts_copy = after.piece.translation is None and after.piece.start == position
        if following and self._ends[following - 1] >= position and not starts_copy:
            return self.cells[self._linked[following - 1]].end
        return after.start
