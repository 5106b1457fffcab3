"""One sentence pair's links as a grid: in a terminal, as SVG, or inline in a notebook."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

from rich.cells import cell_len

from smt.evaluate.systems import printable
from smt.runtime.errors import SmtError, expect_list

Link = tuple[int, int]

WIDEST_GRID = 2000

_CELL, _LETTER = 20, 7.5  # Pixels.
_LINK, _WRONG, _MISSED, _POSSIBLE, _EMPTY = "■×□▫·"
_KEY = f"{_LINK} right  {_WRONG} wrong  {_MISSED} missed  {_POSSIBLE} possible"
_DOT = '<circle cx="10" cy="10" r="5.5" fill="#0072b2"/>'
_CROSS = '<path d="M5 5l10 10m0-10l-10 10" stroke="#d55e00" stroke-width="2.5"/>'
_SURE_BOX = '<path d="M1.5 1.5h17v17h-17z" fill="none" stroke="#222" stroke-width="1.5"/>'
_POSSIBLE_BOX = '<path d="M1.5 1.5h17v17h-17z" fill="none" stroke="#777" stroke-dasharray="2"/>'


def check_drawable(rows: int, columns: int) -> None:
    if max(rows, columns) > WIDEST_GRID:
        raise SmtError(
            f"cannot draw a pair of {rows:,} and {columns:,} words; the limit is {WIDEST_GRID:,}"
        )


class AlignmentGrid:
    """A row for each source word and a column for each target word.

    `print(grid)` draws it as text, and `svg()` as a picture.

    Args:
        source, target: The words, as lists or as strings with spaces between them.
        links: (source position, target position) pairs, from 0.
        sure, possible: The gold links, likewise. With them, errors are marked.
    """

    def __init__(
        self,
        source: Sequence[str],
        target: Sequence[str],
        links: Iterable[Link],
        sure: Iterable[Link] | None = None,
        possible: Iterable[Link] = (),
    ) -> None:
        self.source, self.target = (
            [printable(word) for word in (side.split() if isinstance(side, str) else side)]
            for side in (source, target)
        )
        check_drawable(len(self.source), len(self.target))
        expect_list(links, "links as pairs of positions, such as [(0, 0), (1, 2)]")
        self.links = set(links)
        self.has_gold = sure is not None
        self.sure = set(sure or ())
        self.possible = set(possible) | self.sure
        for i, j in self.links | self.possible:
            if not (0 <= i < len(self.source) and 0 <= j < len(self.target)):
                raise SmtError(
                    f"the link {i}-{j} lies outside a pair of {len(self.source)} and "
                    f"{len(self.target)} words"
                )

    def _mark(self, link: Link) -> str:
        if link in self.links:
            return _WRONG if self.has_gold and link not in self.possible else _LINK
        if link in self.possible:
            return _MISSED if link in self.sure else _POSSIBLE
        return _EMPTY

    def __repr__(self) -> str:
        shape = f"{len(self.source)} × {len(self.target)} words"
        return f"AlignmentGrid({shape}, {len(self.links)} links)"

    def __str__(self) -> str:
        margin = max(map(cell_len, self.source), default=0)
        lines = [f"{'':{margin}} {'│ ' * j}{word}" for j, word in enumerate(self.target)]
        for i, word in enumerate(self.source):
            marks = " ".join(self._mark((i, j)) for j in range(len(self.target)))
            lines.append(f"{' ' * (margin - cell_len(word))}{word} {marks}")
        return "\n".join(lines + [_KEY] * self.has_gold)

    def svg(self) -> str:
        """The grid as a picture."""
        left = round(_LETTER * max(map(cell_len, self.source), default=0)) + 12
        slant = _LETTER * max(map(cell_len, self.target), default=0)
        top = round(0.87 * slant) + 16
        width, height = _CELL * len(self.target), _CELL * len(self.source)
        size = left + width + round(slant / 2) + 2, top + height + 2
        rules = [f"M0 {y}h{width}" for y in range(0, height + 1, _CELL)]
        rules += [f"M{x} 0v{height}" for x in range(0, width + 1, _CELL)]
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
            f'viewBox="0 0 {size[0]} {size[1]}" font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<g transform="translate({left} {top})"><path d="{"".join(rules)}" stroke="#ddd"/>',
        ]
        for i, word in enumerate(map(html.escape, self.source)):
            parts.append(f'<text x="-6" y="{_CELL * i + 14}" text-anchor="end">{word}</text>')
        for j, word in enumerate(map(html.escape, self.target)):
            place = f"translate({_CELL * j + 12} -5) rotate(-60)"
            parts.append(f'<text transform="{place}">{word}</text>')
        for i, j in sorted(self.links | self.possible):
            box = _SURE_BOX if (i, j) in self.sure else _POSSIBLE_BOX * ((i, j) in self.possible)
            mark = {_LINK: _DOT, _WRONG: _CROSS}.get(self._mark((i, j)), "")
            parts.append(f'<g transform="translate({_CELL * j} {_CELL * i})">{box}{mark}</g>')
        return "\n".join([*parts, "</g></svg>"])

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
