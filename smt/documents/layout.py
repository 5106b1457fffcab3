"""A passage as the bare text that the translator sees, and where its markup lay."""

import re
from collections.abc import Iterator
from itertools import chain, cycle
from typing import NamedTuple
from unicodedata import normalize

from smt.documents.nodes import Break, Literal, Mark, Node, Wrap

Leaf = Literal | Break | Wrap

_PRIVATE_USE = range(0xE000, 0xF900)
_SPACE_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^\S\n](?=\d)")


class Placed(NamedTuple):
    mark: Mark
    start: int
    end: int
    inner: list["Placed"]


class Layout(NamedTuple):
    text: str
    leaves: dict[int, Leaf]  # By the position of the character that stands for each in `text`.
    marks: list[Placed]


def lay_out(nodes: list[Node]) -> Layout:
    """A wrap becomes a space, a break a line feed, and a literal a private-use character."""
    if len(nodes) == 1 and isinstance(nodes[0], str):
        return Layout(normalize("NFC", nodes[0]), {}, [])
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
    marks = []
    for node in nodes:
        if isinstance(node, str):
            parts.append(normalize("NFC", node))
            position += len(parts[-1])
        elif isinstance(node, Mark):
            inner, end = _flatten(node.content, position, parts, leaves)
            marks.append(Placed(node, position, end, inner))
            position = end
        else:
            leaves[position] = node
            parts.append("\n" if isinstance(node, Break) else " ")
            position += 1
    return marks, position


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
    if not (leaves or marks):
        return [text]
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
        if mark is not None:
            content = _build(layout, positions, inner, first, last) if first < last or inner else []
            nodes.append(Mark(mark.opening, mark.closing, content))
        start = last
    return nodes
