"""A passage as the bare text that the translator sees, and where its markup lay."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, cycle
from typing import NamedTuple
from unicodedata import normalize

import regex

from smt.documents.nodes import Break, Literal, Mark, Node, Wrap
from smt.system.translation import Span

Leaf = Literal | Break | Wrap

_PRIVATE_USE = range(0xE000, 0xF900)
_SPACE_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^\S\n](?=\d)")
# A footnote's number, and the end of a word or clause that it may follow. A word in capitals must
# have four letters, so that CO₂ stays whole.
_NUMBER = regex.compile(r"[\[(]?\d\P{L}*+(?<!\s)")
_AFTER_WORD = regex.compile(r"""(?<=(?:\p{Ll}|\p{L}{4}|\d{4}\.)[.,;!?)"”»]{0,3})""")
_AFTER_YEAR = regex.compile(r"(?<=\d{4})")
_RAISED_SIGN = regex.compile(r"(?!\s)\P{L}*+\p{L}{0,2}\P{L}*+(?<!\s)")
# The model sees "-" for a non-breaking hyphen. A mark follows it, so that it can be restored.
_NO_BREAK_HYPHEN = "\u2011"
_UNBROKEN = Mark(_NO_BREAK_HYPHEN, "", ["-"])


class Placed(NamedTuple):
    mark: Mark
    start: int
    end: int
    inner: list["Placed"]


class Layout(NamedTuple):
    text: str
    leaves: dict[int, Leaf]  # By the position of the character that stands for each in `text`.
    marks: list[Placed]

    def whole(self) -> Span:
        """All of the text, less the white space around it."""
        return len(self.text) - len(self.text.lstrip()), len(self.text.rstrip())

    def literals(self, span: Span) -> dict[str, str]:
        """The text that each placeholder in the span stands for."""
        leaves = ((n, self.leaves.get(n)) for n in range(*span)) if self.leaves else ()
        return {self.text[n]: leaf.text for n, leaf in leaves if isinstance(leaf, Literal)}


class Aside(NamedTuple):
    """The markup of a point that stands for a whole mark, whose text the model does not see."""

    mark: Mark


def lay_out(nodes: list[Node]) -> Layout:
    """A wrap becomes a space, a break a line feed, and a literal a private-use character."""
    if len(nodes) == 1 and isinstance(nodes[0], str) and _NO_BREAK_HYPHEN not in nodes[0]:
        return Layout(normalize("NFC", nodes[0]), {}, [])
    layout = _laid_out(nodes)
    notes = set(map(id, _notes(layout.text, layout.marks))) if layout.marks else None
    return _laid_out(_set_aside(nodes, notes)) if notes else layout


def _laid_out(nodes: list[Node]) -> Layout:
    parts: list[str] = []
    leaves: dict[int, Leaf] = {}
    marks, _ = _flatten(nodes, 0, parts, leaves)
    text = "".join(parts)
    if literals := [position for position, leaf in leaves.items() if type(leaf) is Literal]:
        characters, taken = list(text), set(text)
        free = (each for each in map(chr, _PRIVATE_USE) if each not in taken)
        # Placeholders recycle. A sentence that gets one twice is translated piece by piece.
        for position, placeholder in zip(literals, chain(cycle(free), cycle("\ue000"))):
            characters[position] = placeholder
        text = "".join(characters)
    return Layout(text, leaves, marks)


def _flatten(
    nodes: list[Node], position: int, parts: list[str], leaves: dict[int, Leaf]
) -> tuple[list[Placed], int]:
    marks: list[Placed] = []
    for node in nodes:
        if isinstance(node, str):
            text = normalize("NFC", node)
            if _NO_BREAK_HYPHEN in text:
                places = (n for n, sign in enumerate(text, position) if sign == _NO_BREAK_HYPHEN)
                marks += (Placed(_UNBROKEN, place, place + 1, []) for place in places)
                text = text.replace(_NO_BREAK_HYPHEN, "-")
            parts.append(text)
            position += len(text)
        elif isinstance(node, Mark):
            inner, end = _flatten(node.content, position, parts, leaves)
            marks.append(Placed(node, position, end, inner))
            position = end
        else:
            leaves[position] = node
            parts.append("\n" if isinstance(node, Break) else " ")
            position += 1
    return marks, position


def _notes(text: str, marks: list[Placed]) -> Iterator[Mark]:
    """Marks that touch a word but are no part of it, as in `huset<sup>1</sup>`."""
    for mark, start, end, inner in marks:
        before, after = text[start - 1 : start].strip(), text[end : end + 1]
        if mark.raised and _RAISED_SIGN.fullmatch(text, start, end):
            # After a digit it is an exponent or a price's cents, unless a link or after a year.
            in_number = before.isdecimal() and not (inner or _AFTER_YEAR.match(text, start))
            is_note = not (in_number or after.isalnum()) if before else after.isalpha()
        else:
            is_number = not after.isalnum() and _NUMBER.fullmatch(text, start, end)
            is_note = bool(is_number and _AFTER_WORD.match(text, start))
        if is_note:
            yield mark
        elif inner:
            yield from _notes(text, inner)


def _set_aside(nodes: list[Node], notes: set[int]) -> list[Node]:
    """`notes` holds the marks' identities, since equal marks may stand in other places."""
    result = list(nodes)
    for number, node in enumerate(nodes):
        if isinstance(node, Mark) and id(node) in notes:
            result[number] = Mark(Aside(node))
        elif isinstance(node, Mark):
            result[number] = replace(node, content=_set_aside(node.content, notes))
    return result


def parted(layout: Layout) -> str:
    """The text for the model, with a tab where markup ends between digits: `<s>499</s> 299`."""
    if not layout.marks:
        return layout.text
    edges = {*edges_of(layout.marks, points=False)}
    return _SPACE_BETWEEN_DIGITS.sub(
        lambda space: space[0] if edges.isdisjoint(space.span()) else "\t", layout.text
    )


def edges_of(marks: list[Placed], points: bool = True) -> Iterator[int]:
    for mark in marks:
        if points or mark.start < mark.end:
            yield from (mark.start, mark.end)
            yield from edges_of(mark.inner, points)


def nodes_of(layout: Layout) -> list[Node]:
    """The inverse of `lay_out`."""
    text, leaves, marks = layout
    return _build(layout, sorted(leaves, reverse=True), marks, 0, len(text))


def _build(
    layout: Layout, positions: list[int], marks: list[Placed], start: int, end: int
) -> list[Node]:
    """`positions` holds those of the leaves that are still to come, the next one last."""
    nodes: list[Node] = []
    for mark, first, last, inner in [*marks, (None, end, end, [])]:
        while positions and positions[-1] < first:
            position = positions.pop()
            if start < position:
                nodes.append(layout.text[start:position])
            nodes.append(layout.leaves[position])
            start = position + 1
        if start < first:
            nodes.append(layout.text[start:first])
        if mark is _UNBROKEN:
            words = _build(layout, positions, [], first, last)
            nodes += (w.replace("-", _NO_BREAK_HYPHEN) if type(w) is str else w for w in words)
        elif mark is not None and type(mark.opening) is Aside:
            nodes.append(mark.opening.mark)
        elif mark is not None:
            content = _build(layout, positions, inner, first, last) if first < last or inner else []
            nodes.append(Mark(mark.opening, mark.closing, content, mark.raised))
        start = last
    return nodes
