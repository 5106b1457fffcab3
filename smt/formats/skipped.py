"""Say what a reader passed over: how many of each kind, and where the first few were."""

import logging
from collections import Counter
from collections.abc import Sequence

log = logging.getLogger(__name__)

PLACES_NAMED = 5

Place = int | str  # A line, from 1, or a place's name in a format without lines, such as "B7".


class Skipped:
    """Gathers what is left out of one file. As a context manager, it reports on a clean exit."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[Place]] = {}

    def add(self, kind: str, place: Place | None = None) -> None:
        """`kind` completes "NAME: …", as in "locked segments, left as they are"."""
        self._counts[kind] += 1
        places = self._places.setdefault(kind, [])
        if place is not None and len(places) < PLACES_NAMED:
            places.append(place)

    def __enter__(self) -> "Skipped":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            self.report()

    def report(self) -> None:
        for kind, count in self._counts.items():
            log.warning(f"{self.name}: {kind}: {counted(count, self._places[kind])}")
        self._counts.clear()
        self._places.clear()


def counted(count: int, places: Sequence[Place]) -> str:
    """A count with the first places: "12 (lines 3, 40, 41, 77, 90, …)"."""
    first = places[:PLACES_NAMED]
    if not first:
        return f"{count:,}"
    are_lines = not any(isinstance(place, str) for place in first)
    unit = ("line " if len(set(first)) == 1 and count <= len(first) else "lines ") * are_lines
    listed = ", ".join(dict.fromkeys(map(str, first)))
    return f"{count:,} ({unit}{listed}{', …' * (count > len(first))})"
