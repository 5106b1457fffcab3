"""What a file of word alignments holds, whatever its format."""

from dataclasses import dataclass, replace

import numpy as np

from smt.formats.links.links import Links, MarkedLinks
from smt.runtime.arrays import Array, Int32s, Int64s
from smt.runtime.errors import SmtError


@dataclass(frozen=True)
class Alignments:
    """Ordered links, and whatever else their format carries."""

    name: str
    marked: MarkedLinks
    numbers: Int64s | None = None  # Each pair's, rising, where the format names (or skips) pairs.
    nulls: MarkedLinks | None = None  # Links to no word. Positions count from 1, and NULL is 0.
    text: tuple[bytes, bytes] | None = None  # The source and target sentences, a line each.
    lines: Int64s | None = None  # Each pair's line, where headings and blank lines hold no pair.

    @classmethod
    def from_one_based(
        cls, name: str, numbers: Int64s, given: MarkedLinks, text: tuple[bytes, bytes] | None = None
    ) -> "Alignments":
        """From links whose positions count from 1, with 0 as NULL."""
        marked = given.ordered()
        null = (marked.links.source == 0) | (marked.links.target == 0)
        nulls = marked.only(null) if null.any() else None
        return cls(name, marked.only(~null).shifted(-1), numbers, nulls, text)

    @property
    def links(self) -> Links:
        return self.marked.links

    @property
    def size(self) -> int:
        return len(self.links)

    def extents(self) -> Int32s:
        return self.links.extents()

    def place(self, pair: int) -> str:
        """What a message calls this pair."""
        if self.numbers is None:
            return f"{self.name}, line {pair + 1 if self.lines is None else self.lines[pair]}"
        return f"{self.name}, sentence {self.numbers[pair]}"

    def take(self, pairs: Array) -> "Alignments":
        """The links of these pairs alone. A pair given as -1 has none."""
        if len(pairs) == self.size and (pairs == np.arange(self.size)).all():
            return Alignments(self.name, self.marked, nulls=self.nulls)
        nulls = self.nulls and self.nulls.take(pairs)
        return Alignments(self.name, self.marked.take(pairs), nulls=nulls)

    def mended(self, one_based: bool, reversed: bool) -> "Alignments":
        """The links meant by a file that counts positions from 1, or has the target first."""
        file = self._counted_from_zero() if one_based else self
        if not reversed:
            return file
        nulls, text = file.nulls and file.nulls.inverted(), file.text and file.text[::-1]
        return replace(file, marked=file.marked.inverted(), nulls=nulls, text=text)

    def _counted_from_zero(self) -> "Alignments":
        if self.numbers is not None:
            raise SmtError(f"{self.name} needs no --one-based: its format always counts from 1")
        zeros = np.flatnonzero((self.links.source == 0) | (self.links.target == 0))
        if len(zeros):
            place = self.place(self.links.owners[zeros[0]])
            raise SmtError(f"{place}: a link has position 0, so --one-based does not fit this file")
        return replace(self, marked=self.marked.shifted(-1))
