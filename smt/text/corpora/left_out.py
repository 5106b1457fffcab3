"""Say which pairs of some joined corpora were left out: how many, and where the first few stand."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from smt.formats.folder import is_folder
from smt.formats.kinds import kind_named
from smt.formats.skipped import PLACES_NAMED, counted
from smt.runtime.arrays import Bools, Int64s
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)


class Part(NamedTuple):
    """One of the corpora that were joined."""

    name: str
    length: int
    lines: Int64s | None = None  # Each pair's line in its file, from 0, if some were left out.
    is_paired: bool = False  # Whether it was made from documents, whose lines are not its pairs.


Parts = Sequence[Part]


def joined(corpora: Sequence[tuple[str, ParallelCorpus]]) -> tuple[ParallelCorpus, Parts]:
    """Named corpora, end to end."""
    parts = [Part(name, len(corpus)) for name, corpus in corpora]
    return ParallelCorpus.join([corpus for _, corpus in corpora]), parts


class LeftOut:
    """Gathers the pairs of each kind, for one block of pairs after another."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._starts = np.cumsum([0, *(part.length for part in parts[:-1])])
        self._counts: Counter[tuple[int, str]] = Counter()
        self._lines: dict[tuple[int, str], list[int]] = defaultdict(list)

    def add(self, kinds: Mapping[str, Bools], first: int = 0) -> "LeftOut":
        """Each kind marks its pairs in a block, whose first pair has the number `first`."""
        for kind, marked in kinds.items():
            numbers = first + np.flatnonzero(marked)
            by_part = np.split(numbers, np.searchsorted(numbers, self._starts[1:]))
            for part, own in enumerate(by_part):
                self._counts[part, kind] += len(own)
                lines, in_file = self._lines[part, kind], self._parts[part].lines
                places = own[: PLACES_NAMED - len(lines)] - self._starts[part]
                lines += ((places if in_file is None else in_file[places]) + 1).tolist()
        return self

    def report(self, fate: str = "left out") -> None:
        for part, kind in sorted(+self._counts, key=lambda key: key[0]):
            name, lines = self._parts[part].name, self._lines[part, kind]
            # A header or markup puts the pairs of a bilingual format on other lines.
            are_lines = kind_named(name) == "text" and not is_folder(name)
            are_lines &= not self._parts[part].is_paired
            places = lines if are_lines else [f"pair {n}" for n in lines]
            log.info(f"{name}: {fate}, {kind}: {counted(self._counts[part, kind], places)}")
