"""Word links as flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import index
from typing import NamedTuple

import numpy as np

from smt.formats.listlike import ListLike
from smt.runtime.arrays import Array, Bools, Int32s, Int64s, offsets_of, ranges
from smt.runtime.errors import SmtError
from smt.runtime.jit.kernel import inlined, kernel

POSITION_BITS = 16
MAX_POSITION = (1 << POSITION_BITS) - 1


class LinkArrays(NamedTuple):
    """`Links` or `MarkedLinks`, as kernels take them."""

    source: Int32s
    target: Int32s
    offsets: Int64s
    sure: Bools = np.zeros(0, np.bool_)


@dataclass(frozen=True, repr=False, eq=False)
class Links(ListLike[list[tuple[int, int]]]):
    """`links[n]` lists the (source, target) positions that pair `n` links, counted from 0."""

    source: Int32s  # Each link's source position.
    target: Int32s  # Each link's target position.
    offsets: Int64s  # Where each pair's links start in those two.

    @classmethod
    def of(cls, pairs: Iterable[Iterable[tuple[int, int]]]) -> "Links":
        """From Python's lists.

        Args:
            pairs: For each sentence pair, its (source, target) positions.
        """
        try:
            lists = [[(index(i), index(j)) for i, j in links] for links in pairs]
        except (TypeError, ValueError):
            raise TypeError("expected a list of (source, target) positions for each pair") from None
        flat = np.array([link for links in lists for link in links], np.int32).reshape(-1, 2)
        lengths = np.array([len(links) for links in lists], np.int64)
        return cls(flat[:, 0].copy(), flat[:, 1].copy(), offsets_of(lengths))

    @classmethod
    def join(cls, parts: Sequence["Links"]) -> "Links":
        if not parts:
            return cls.of([])
        return cls(
            np.concatenate([part.source for part in parts]),
            np.concatenate([part.target for part in parts]),
            offsets_of(np.concatenate([part.lengths for part in parts])),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def _item(self, number: int) -> list[tuple[int, int]]:
        span = slice(self.offsets[number], self.offsets[number + 1])
        return list(zip(self.source[span].tolist(), self.target[span].tolist()))

    @property
    def arrays(self) -> LinkArrays:
        return LinkArrays(self.source, self.target, self.offsets)

    @property
    def lengths(self) -> Int64s:
        """The number of links in each pair."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> Int64s:
        """For each link, the number of its pair."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def extents(self) -> Int32s:
        """A row for each pair: the fewest source and target words that could hold its links."""
        extents = np.zeros((len(self), 2), np.int32)
        linked = self.lengths > 0
        for side, positions in enumerate((self.source, self.target)):
            extents[linked, side] = np.maximum.reduceat(positions, self.offsets[:-1][linked]) + 1
        return extents

    def inverted(self) -> "Links":
        """Source and target swapped. The links keep their order."""
        return Links(self.target, self.source, self.offsets)

    def between(self, start: int, stop: int) -> "Links":
        """The links of pairs `start` to `stop`, sharing their memory with these."""
        offsets = self.offsets[start : stop + 1]
        span = slice(offsets[0], offsets[-1])
        return Links(self.source[span], self.target[span], offsets - offsets[0])

    def take(self, numbers: Array) -> "Links":
        """The links of the pairs with these numbers, in this order. Pair -1 has none."""
        lengths = np.maximum(self.offsets[numbers + 1] - self.offsets[numbers], 0)
        chosen = ranges(self.offsets[numbers], lengths)
        return Links(self.source[chosen], self.target[chosen], offsets_of(lengths))

    def only(self, keep: Bools) -> "Links":
        """The same pairs, with just the links for which `keep` is true."""
        return Links(self.source[keep], self.target[keep], offsets_of(keep)[self.offsets])

    def checked(self) -> "Links":
        """The same links, in the types and within the bounds that kernels count on."""
        for positions in (self.source, self.target):
            if len(positions) and not 0 <= positions.min() <= positions.max() <= MAX_POSITION:
                raise SmtError(f"the positions of a link must be from 0 to {MAX_POSITION:,}")
        ends = self.offsets[0], self.offsets[-1], len(self.target)
        if ends != (0, len(self.source), len(self.source)) or (self.lengths < 0).any():
            raise SmtError("the offsets of links must rise from 0 to the number of links")
        return Links(*map(np.ascontiguousarray, self.arrays, (np.int32, np.int32, np.int64)))

    def ordered(self) -> "Links":
        """Each pair's links by source position and then target position, without repeats."""
        return MarkedLinks.all_sure(self).ordered().links


class MarkedLinks(NamedTuple):
    """Links, each of them sure or only possible, as in a gold alignment."""

    links: Links  # Both kinds.
    sure: Bools  # For each link in turn, whether it is sure.

    def __repr__(self) -> str:
        return f"<MarkedLinks: {self.links}, {self.sure.sum():,} links sure>"

    @classmethod
    def all_sure(cls, links: Links) -> "MarkedLinks":
        return cls(links, np.ones(len(links.source), np.bool_))

    @classmethod
    def room_for(cls, links: int, pairs: int) -> "MarkedLinks":
        """For a kernel to write at most so many links in. Then take what it has `filled`."""
        source, target = np.empty((2, links), np.int32)
        return cls(Links(source, target, np.zeros(pairs + 1, np.int64)), np.empty(links, np.bool_))

    def filled(self) -> "MarkedLinks":
        return MarkedLinks(self.links.between(0, self.size), self.sure[: self.links.offsets[-1]])

    @classmethod
    def join(cls, parts: Iterable["MarkedLinks"]) -> "MarkedLinks":
        # Byte arrays grow in place, so a large file is never held twice.
        source, target, lengths, sure = (bytearray() for _ in range(4))
        for part in parts:
            source += part.links.source.data
            target += part.links.target.data
            lengths += part.links.lengths.data
            sure += part.sure.data
        positions = np.frombuffer(source, np.int32), np.frombuffer(target, np.int32)
        links = Links(*positions, offsets_of(np.frombuffer(lengths, np.int64)))
        return cls(links, np.frombuffer(sure, np.bool_))

    @property
    def size(self) -> int:
        return len(self.links)

    @property
    def arrays(self) -> LinkArrays:
        return self.links.arrays._replace(sure=self.sure)

    def take(self, numbers: Array) -> "MarkedLinks":
        links = self.links.take(numbers)
        return MarkedLinks(links, self.sure[ranges(self.links.offsets[numbers], links.lengths)])

    def only(self, keep: Bools) -> "MarkedLinks":
        return MarkedLinks(self.links.only(keep), self.sure[keep])

    def inverted(self) -> "MarkedLinks":
        """Source and target swapped, and the links ordered anew."""
        return MarkedLinks(self.links.inverted(), self.sure).ordered()

    def shifted(self, step: int) -> "MarkedLinks":
        """`step` added to every position."""
        links = self.links
        return self._replace(links=Links(links.source + step, links.target + step, links.offsets))

    def ordered(self) -> "MarkedLinks":
        """As `Links.ordered`. A link given as both sure and possible is sure."""
        out = MarkedLinks.room_for(len(self.sure), self.size)
        keys = np.empty(self.links.lengths.max(initial=0), np.int64)
        _order(MarkedLinks(self.links.checked(), self.sure).arrays, keys, out.arrays)
        return out.filled()


@inlined
def key_of(links: LinkArrays, link: int) -> int:
    """One number for a link, which sorts by source position and then target position."""
    at = np.uint64(link)
    return int(links.source[at]) << POSITION_BITS | int(links.target[at])


@inlined
def put_link(out: LinkArrays, link: int, source: int, target: int, sure: bool) -> None:
    at = np.uint64(link)
    out.source[at], out.target[at], out.sure[at] = source, target, sure


@inlined
def _insertion_sort(keys: Int64s, size: int, gap: int) -> None:
    for unsorted in range(gap, size):
        key, place = keys[np.uint64(unsorted)], unsorted
        while place >= gap and keys[np.uint64(place - gap)] > key:
            keys[np.uint64(place)] = keys[np.uint64(place - gap)]
            place -= gap
        keys[np.uint64(place)] = key


@inlined
def _sort(keys: Int64s, size: int) -> None:
    """Shell sort. The few, nearly ordered links of a normal sentence need only its last pass."""
    gap = size // 128
    while gap > 1:
        _insertion_sort(keys, size, gap)
        gap //= 3
    _insertion_sort(keys, size, 1)


@kernel
def _order(given: LinkArrays, keys: Int64s, out: LinkArrays) -> None:
    written = 0
    for pair in range(len(given.offsets) - 1):
        start, stop = given.offsets[pair], given.offsets[pair + 1]
        for link in range(start, stop):  # The last bit puts a sure link before its possible twin.
            is_possible = not given.sure[np.uint64(link)]
            keys[np.uint64(link - start)] = key_of(given, link) << 1 | is_possible
        _sort(keys, stop - start)
        previous = -1
        for place in range(stop - start):
            key = keys[np.uint64(place)]
            put_link(out, written, key >> POSITION_BITS + 1, key >> 1 & MAX_POSITION, key & 1 == 0)
            written += key >> 1 != previous
            previous = key >> 1
        out.offsets[pair + 1] = written
