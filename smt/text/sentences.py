"""Sentences as one flat array of word ids."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Bools, Int32s, Int64s, offsets_of, ranges, split_work
from smt.runtime.disk import BLOCK, GrowingArray, blocks, zeros
from smt.runtime.files.store import Bundle


class Sentences(NamedTuple):
    """Sentence `n` is `words[offsets[n]:offsets[n + 1]]`. Large results are kept on disk."""

    words: Int32s
    offsets: Int64s

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> "Sentences":
        words = np.array([word for sentence in sentences for word in sentence], np.int32)
        return cls(words, offsets_of(np.array([len(each) for each in sentences], np.int64)))

    @classmethod
    def join(cls, parts: Iterable["Sentences"]) -> "Sentences":
        whole = GrowingSentences()
        for part in parts:
            whole.append(part)
        return whole.finish()

    @classmethod
    def from_bundle(cls, bundle: Bundle, vocabulary: int) -> "Sentences":
        words = bundle.array("words", np.int32, within=range(vocabulary))
        return cls(words, checked_offsets(bundle, len(words)))

    @property
    def size(self) -> int:
        """The number of sentences."""
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Int64s:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Int64s:
        """Each word's sentence."""
        return np.repeat(np.arange(self.size), self.lengths)

    @property
    def places(self) -> Int64s:
        """Each word's place in its sentence."""
        return np.arange(len(self.words)) - np.repeat(self.offsets[:-1], self.lengths)

    def after(self, flagged: Bools) -> Bools:
        """Whether each word follows one of these in its sentence."""
        following = np.append(False, flagged)
        following[self.offsets] = False
        return following[:-1]

    def before(self, flagged: Bools) -> Bools:
        """Whether one of these follows each word in its sentence."""
        followed = np.append(flagged, False)
        followed[self.offsets] = False
        return followed[1:]

    def sentence(self, number: int) -> Int32s:
        return self.words[self.offsets[number] : self.offsets[number + 1]]

    def between(self, start: int, stop: int) -> "Sentences":
        """Sentences `start` to `stop`, sharing their words with these."""
        offsets = self.offsets[start : stop + 1]
        return Sentences(self.words[offsets[0] : offsets[-1]], offsets - offsets[0])

    def parts(self) -> Iterator[tuple[slice, "Sentences"]]:
        """Runs of about a million words, each with the numbers of its sentences."""
        for start, stop in split_work(self.offsets, BLOCK):
            yield slice(start, stop), self.between(start, stop)

    def take(self, numbers: Array) -> "Sentences":
        """The sentences with these numbers, in this order."""
        lengths = self.offsets[1:][numbers] - self.offsets[numbers]
        return Sentences(self.words[ranges(self.offsets[numbers], lengths)], offsets_of(lengths))

    def where(self, keep: Array) -> "Sentences":
        """The sentences for which `keep` is true."""
        return Sentences.join(
            Sentences(
                part.words[np.repeat(keep[span], part.lengths)],
                offsets_of(part.lengths[keep[span]]),
            )
            for span, part in self.parts()
        )

    def mapped(self, new_ids: Int32s) -> "Sentences":
        """The same sentences with word `w` replaced by `new_ids[w]`."""
        words = zeros(len(self.words), new_ids.dtype)
        for new, old in zip(blocks(words), blocks(self.words)):
            new[:] = new_ids[old]
        return Sentences(words, self.offsets)


def checked_offsets(
    bundle: Bundle, total: int, empty_runs: bool = True, name: str = "offsets"
) -> Int64s:
    """A bundle's offsets, which must cut `total` items into runs."""
    offsets: Int64s = bundle.array(name, np.int64)
    rising = offsets[1:] >= offsets[:-1] if empty_runs else offsets[1:] > offsets[:-1]
    if offsets[0] != 0 or offsets[-1] != total or not rising.all():
        raise ValueError(f"{name} are out of order")
    return offsets


class GrowingSentences:
    """Sentences that are written a part at a time."""

    def __init__(self) -> None:
        self._words, self._offsets = GrowingArray(np.int32), GrowingArray(np.int64)
        self._offsets.append(np.zeros(1, np.int64))

    def append(self, part: Sentences) -> None:
        self._offsets.append(part.offsets[1:] + len(self._words))
        self._words.append(part.words)

    def finish(self) -> Sentences:
        return Sentences(self._words.finish(), self._offsets.finish())
